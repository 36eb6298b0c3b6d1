//! Reads glTF that anyone may have written.
//!
//! [`Asset::open`] mends what is harmless, and refuses whatever else could crash a loader, this one or an engine's. The code after it
//! indexes freely, because every index has been checked.

mod accessor;
mod animation;
mod document;
mod edit;
mod flatten;
mod geometry;
mod hierarchy;
mod instancing;
mod meshopt;
mod motion;
mod optics;
mod pack;
mod primitive;
mod references;
mod simplify;
mod slips;
mod source;
mod unused;

use std::fmt::Display;

use serde_json::Value;

use self::document::Document;
pub use self::motion::MovingNode;
use self::source::Source;
use super::credits;
use super::{Model, Texture, TextureFormat};
use crate::error::check_range;
use crate::{Files, InvalidValue};

/// The model and every file that it names, together.
const MAX_CREDITS: usize = 1024;
const MAX_BYTES: u64 = 1 << 30;
const MAX_JSON_OBJECTS: u64 = 1 << 20;
const MAX_JSON_VALUES: u64 = 1 << 24;
/// Engines walk nodes by recursion.
const MAX_DEPTH: u64 = 256;
const MAX_INSTANCES: u64 = 1 << 20;
const MAX_PLACED_VERTICES: u64 = 1 << 31;
const MAX_PIXELS: u64 = 1 << 30;

/// Extensions that are checked, and so are passed on to an engine. The last stands for all that start so.
const CHECKED_EXTENSIONS: [&str; 6] = [
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_materials_",
];

/// Others that may be required: they are undone when the file is opened, or the scene is whole without
/// them.
const DISPENSABLE_EXTENSIONS: [&str; 10] = [
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_meshopt_compression",
    "KHR_xmp",
    "MSFT_lod",
    "OMI_collider",
    "OMI_physics_",
];

/// Why a model was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The model, or a file that it names, could not be read.
    #[error("{path}: {cause}")]
    Io {
        /// The file.
        path: String,
        /// The system's error.
        cause: std::io::Error,
    },
    /// The file is not sound glTF.
    #[error("{place}: {cause}")]
    Malformed {
        /// A JSON pointer such as `/nodes/3/mesh`, or the part of the file.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A URI is absolute or has a scheme. Nothing was fetched.
    #[error("the URI {0:?} must be a path relative to the model")]
    ForeignUri(String),
    /// The file cannot be read without an extension that Groundwork lacks.
    #[error("the extension {0:?} is not supported: export the model without it")]
    Unsupported(String),
    /// A size or value is past its limit.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
}

type Result<T, E = ModelError> = std::result::Result<T, E>;

fn malformed(place: impl Display, cause: impl Display) -> ModelError {
    ModelError::Malformed { place: place.to_string(), cause: cause.to_string() }
}

fn require(holds: bool, place: impl Display, cause: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(malformed(place, cause)) }
}

/// A running total that is charged before the work it stands for is done.
struct Budget {
    what: &'static str,
    spent: u64,
    limit: u64,
}

impl Budget {
    fn new(what: &'static str, limit: u64) -> Self {
        Self { what, spent: 0, limit }
    }

    fn spend(&mut self, amount: usize) -> Result<(), InvalidValue> {
        self.spent = self.spent.saturating_add(amount as u64);
        if self.spent > self.limit {
            let found = format!("{} or more", self.spent);
            let allowed = format!("at most {}", self.limit);
            return Err(InvalidValue::new(self.what, found, allowed));
        }
        Ok(())
    }
}

/// A glTF file and all that it names, found to be sound.
pub(crate) struct Asset {
    /// The whole document, for what a [`Model`] does not hold.
    pub(crate) json: Value,
    document: Document,
    buffers: Vec<Vec<u8>>,
    /// `None` for a picture in a format that only an unread extension uses.
    images: Vec<Option<Texture>>,
}

impl Asset {
    /// Reads and checks a `.glb` or `.gltf`. Paths reach `files` decoded and with `.` and `..`
    /// folded, so one that leaves the starting folder begins with `..`; refusing it is up to `files`.
    pub(crate) fn open(path: &str, files: &dyn Files) -> Result<Self> {
        let mut source = Source::new(path, files);
        let (mut json, binary) = source.model()?;
        slips::mend(&mut json);
        references::check(&json)?;
        let document = Document::from_json(&json)?;
        document.check_extensions()?;
        let buffers = source.buffers(&document, binary)?;
        let mut asset = Self { json, document, buffers, images: Vec::new() };
        asset.inflate_views()?;
        asset.check_views()?;
        asset.load_images(&mut source)?;
        let ranges = asset.check_accessors()?;
        if asset.expand_instances(&ranges)? {
            asset.reread()?;
        }
        unused::drop_unused(&mut asset.json, &asset.document);
        asset.reread()?;
        let joints = asset.check_meshes(&ranges)?;
        asset.check_nodes()?;
        asset.check_skins(&ranges, &joints)?;
        asset.check_animations(&ranges)?;
        Ok(asset)
    }

    /// Its static geometry, with the credits in it and those of any bundle that it is the model of.
    pub(crate) fn to_credited_model(&self, path: &str, files: &dyn Files) -> Result<Model> {
        let mut model = self.to_model()?;
        let own = credits::in_extras(&self.json["asset"]["extras"]);
        let credits = [credits::of_bundle_around(path, files), own].concat();
        check_range("the number of credits", credits.len(), 0..=MAX_CREDITS)?;
        model.add_credits(credits);
        Ok(model)
    }

    /// Follows a change to the JSON.
    fn reread(&mut self) -> Result<()> {
        self.document = Document::from_json(&self.json)?;
        Ok(())
    }

    fn stored_bytes(&self) -> u64 {
        self.buffers.iter().map(|buffer| buffer.len() as u64).sum()
    }

    /// Every picture in a format that is read.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = &Texture> {
        self.images.iter().flatten()
    }

    /// The picture that one of the file's textures shows.
    pub(crate) fn picture(&self, texture: usize) -> Option<&Texture> {
        self.images[self.document.textures.get(texture)?.images().next()?].as_ref()
    }

    /// Keeps a small file from unpacking into a huge one, by sharing data or by storing none.
    fn number_budget(&self) -> Budget {
        Budget::new(
            "the count of numbers in the unpacked model",
            ((1 << 24) + 32 * self.stored_bytes()).min(1 << 28),
        )
    }

    fn load_images(&mut self, source: &mut Source) -> Result<()> {
        let mut pixels = Budget::new("the number of pixels in the textures", MAX_PIXELS);
        for (index, image) in self.document.images.iter().enumerate() {
            let place = format!("/images/{index}");
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), None) => source.fetch(uri, &place)?,
                (None, Some(view)) => source.copy(self.view(view))?,
                _ => return Err(malformed(place, "an image needs either a uri or a bufferView")),
            };
            let file = image.uri.as_deref().filter(|uri| !source::is_data(uri));
            let name =
                image.name.clone().or(file.map(source::stem)).unwrap_or(format!("image-{index}"));
            let texture = TextureFormat::of(&bytes).map(|format| Texture {
                name,
                format,
                bytes: bytes.into(),
            });
            if let Some(texture) = &texture {
                let [width, height] = texture.size()?;
                pixels.spend(width as usize * height as usize)?;
            }
            self.images.push(texture);
        }
        for index in self.document.textures.iter().flat_map(document::Texture::images) {
            require(
                self.images[index].is_some(),
                format_args!("/images/{index}"),
                "it is not a PNG, JPEG or WebP file",
            )?;
        }
        Ok(())
    }
}

impl Document {
    fn check_extensions(&self) -> Result<()> {
        let is_known = |name: &&String| {
            CHECKED_EXTENSIONS
                .iter()
                .chain(&DISPENSABLE_EXTENSIONS)
                .any(|known| name.starts_with(known))
        };
        let required = self.extensions_required.iter().filter(|name| !is_known(name));
        // A texture that only an extension has a picture for requires it, whatever the file says.
        let needed = self.textures.iter().filter_map(document::Texture::unread_extension);
        required
            .chain(needed)
            .next()
            .map_or(Ok(()), |name| Err(ModelError::Unsupported(name.clone())))
    }
}

impl Model {
    /// Reads the static geometry of a `.glb` or `.gltf` file, which need not be trusted.
    ///
    /// Each triangle primitive becomes a mesh, each placement of one an instance, and each named
    /// empty leaf a marker. Buffers and images come from `files`, by paths relative to `path`.
    pub fn read(path: &str, files: &dyn Files) -> Result<Self, ModelError> {
        Asset::open(path, files)?.to_credited_model(path, files)
    }
}
