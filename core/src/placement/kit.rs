//! The user's own models: how a recipe lists them, and how they are measured and chosen.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Zone;
use crate::error::check_range;
use crate::model::{Instance, KitKey, Material, Mesh, Model, Solid};
use crate::recipe::settings;
use crate::terrain::check_coordinate;
use crate::{Files, InvalidValue, RecipeError};

const MAX_ENTRIES: usize = 256;
const MAX_PARTS: usize = 256;

// In metres.
const LONGEST_SIDE: f64 = 1000.0;
const NARROWEST_BUILDING: f64 = 2.0;
/// From how far away a building, a piece of furniture and a plant are drawn.
const VISIBLE_WITHIN: [f32; 3] = [f32::INFINITY, 160.0, 700.0];

settings! {
    /// Models that take the place of the greybox. A list that is empty leaves its greybox as it is.
    Kit {
        /// Up to 256 buildings. Lots are cut to fit them.
        buildings: Vec<KitEntry> = Vec::new();
        /// Up to 256 things that line the streets, in place of lamps.
        furniture: Vec<KitEntry> = Vec::new();
        /// Up to 256 plants, for streets, gardens, parks and the country.
        plants: Vec<KitEntry> = Vec::new();
    }
}

/// One model. It stands on its lowest point, and its +Z faces the street.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KitEntry {
    /// A .glb or .gltf file, from the recipe's folder.
    pub file: Option<String>,
    /// In place of a file, a model that the engine has. An engine's own kit fills this in.
    pub host: Option<HostModel>,
    /// It is scaled evenly by this: 0.0001 to 10,000.
    pub scale: f64,
    /// How often it is chosen beside the others: 0 to 1,000,000.
    pub weight: f64,
    /// A turn about +Y, in radians, that brings its front to +Z.
    pub yaw: f64,
    /// Where it belongs. With none, it belongs everywhere.
    pub zones: Vec<Zone>,
    /// Whether it collides. Unless this is given, only buildings do.
    pub solid: Option<bool>,
}

impl Default for KitEntry {
    fn default() -> Self {
        Self {
            file: None,
            host: None,
            scale: 1.0,
            weight: 1.0,
            yaw: 0.0,
            zones: Vec::new(),
            solid: None,
        }
    }
}

/// A model that only the engine can draw, and the box that it has measured round it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostModel {
    /// The number by which the steps will ask for it.
    pub key: u32,
    /// What messages and `city.json` call it.
    pub name: String,
    /// The box's least corner, in the model's own space.
    pub min: [f64; 3],
    /// Its greatest.
    pub max: [f64; 3],
    /// Whether each place gets a whole copy, with its scripts and its own colliders.
    #[serde(default)]
    pub whole: bool,
}

/// An entry that has been read and measured.
#[derive(Debug)]
pub(crate) struct Piece {
    pub name: Arc<str>,
    /// Where the recipe has it, such as `kit.buildings[2]`.
    pub label: String,
    /// Scaled and turned, with the middle of its base on the origin.
    pub model: Model,
    pub size: DVec3,
    weight: f64,
    zones: Vec<Zone>,
}

impl Piece {
    /// All that decides the lots that it gets.
    pub(super) fn measures(&self) -> (&str, DVec3, f64, &[Zone]) {
        (&self.name, self.size, self.weight, &self.zones)
    }

    pub(crate) fn belongs_in(&self, zone: Zone) -> bool {
        self.zones.is_empty() || self.zones.contains(&zone)
    }
}

/// One of a kit's lists. Entries of weight 0 are left out.
#[derive(Debug, Default)]
pub(crate) struct Pieces(pub Vec<Piece>);

impl Pieces {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_any_for(&self, zone: Zone) -> bool {
        self.0.iter().any(|piece| piece.belongs_in(zone))
    }

    /// A piece's weight, as a share of them all.
    pub(super) fn share_of(&self, piece: &Piece) -> f64 {
        piece.weight / self.0.iter().map(|each| each.weight).sum::<f64>()
    }

    /// One of those that `suit`, by weight. `luck` is from 0 to 1.
    pub(crate) fn choose(&self, luck: f64, suit: impl Fn(&Piece) -> bool) -> Option<&Piece> {
        let suitable = || self.0.iter().filter(|piece| suit(piece));
        let mut left = luck * suitable().map(|piece| piece.weight).sum::<f64>();
        let is_reached = |piece: &&Piece| {
            left -= piece.weight;
            left < 0.0
        };
        suitable().find(is_reached).or_else(|| suitable().next_back())
    }

    /// A building for a zone that is no wider or deeper than `room`. A zone that has none of its own
    /// takes any.
    pub(crate) fn building(&self, zone: Zone, room: DVec2, luck: f64) -> Option<&Piece> {
        let takes_any = !self.has_any_for(zone);
        self.choose(luck, |piece| {
            (takes_any || piece.belongs_in(zone)) && piece.size.xz().cmple(room).all()
        })
    }
}

impl Kit {
    /// Whether it lists nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Its buildings, furniture and plants.
    pub(crate) fn read(&self, files: &dyn Files) -> Result<[Pieces; 3], RecipeError> {
        self.check_ranges()?;
        let lists = [
            ("buildings", &self.buildings),
            ("furniture", &self.furniture),
            ("plants", &self.plants),
        ];
        let mut read = <[Pieces; 3]>::default();
        for (list, (name, entries)) in lists.into_iter().enumerate() {
            check_range("the number of entries in a kit's list", entries.len(), 0..=MAX_ENTRIES)?;
            for (index, entry) in entries.iter().enumerate() {
                let label = format!("kit.{name}[{index}]");
                let title = entry.name().map_or(label.clone(), |name| format!("{label} ({name})"));
                let piece = entry.read(label, list == 0, VISIBLE_WITHIN[list], files);
                let piece =
                    piece.map_err(|cause| RecipeError::Malformed(format!("{title}: {cause}")))?;
                read[list].0.extend((entry.weight > 0.0).then_some(piece));
            }
        }
        Ok(read)
    }
}

impl KitEntry {
    /// One that names a file.
    pub fn file(path: impl Into<String>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    fn name(&self) -> Option<&str> {
        self.file.as_deref().or(self.host.as_ref().map(|host| &*host.name))
    }

    fn read(
        &self,
        label: String,
        is_building: bool,
        visible_within: f32,
        files: &dyn Files,
    ) -> Result<Piece, Box<dyn std::error::Error>> {
        check_range("scale", self.scale, 1e-4..=1e4)?;
        check_range("weight", self.weight, 0.0..=1e6)?;
        check_coordinate("yaw", self.yaw)?;
        let mut model = match (&self.file, &self.host) {
            (Some(file), None) => Model::read(file, files)?,
            (None, Some(host)) => host.as_box(),
            (None, None) => Err("it needs a file")?,
            _ => Err("it has both a file and a host's model")?,
        };
        check_range("the number of its parts", model.instances.len(), 0..=MAX_PARTS)?;
        model.markers.clear();
        let turn = DQuat::from_rotation_y(self.yaw);
        let has_own_colliders = self.host.as_ref().is_some_and(|host| host.whole);
        for part in &mut model.instances {
            part.position = turn * part.position * self.scale;
            part.rotation = (turn * part.rotation).normalize();
            part.scale *= self.scale;
            part.solid &= self.solid.unwrap_or(is_building) && !has_own_colliders;
        }
        let [min, max] = model
            .bounds()
            .filter(|[min, max]| min.cmplt(*max).bitmask().count_ones() > 1)
            .ok_or("the model is empty")?;
        let size = max - min;
        check_range("its longest side in metres", size.max_element(), 0.0..=LONGEST_SIDE)?;
        if is_building && size.xz().min_element() < NARROWEST_BUILDING {
            let allowed = format!("at least {NARROWEST_BUILDING} m each way: raise its scale");
            Err(InvalidValue::new(
                "its footprint",
                format!("{:.2} × {:.2} m", size.x, size.z),
                allowed,
            ))?;
        }
        model.translate(-min.midpoint(max).with_y(min.y));
        if self.file.is_some() {
            model.bake_extreme_scales(|_| Ok(()))?;
            model.drop_unused_meshes();
        }
        for part in &model.instances {
            model.meshes[part.mesh].make_lod(part.scale.abs().max_element());
        }
        model.materials.iter_mut().for_each(|material| material.visible_within = visible_within);
        let name = self.name().unwrap_or_default().into();
        Ok(Piece { name, label, model, size, weight: self.weight, zones: self.zones.clone() })
    }
}

impl HostModel {
    /// What stands for it wherever the host does not, such as in a GLB.
    fn as_box(&self) -> Model {
        let [min, max] = [self.min, self.max].map(DVec3::from);
        if !(min.is_finite() && max.is_finite() && min.cmple(max).all() && min != max) {
            return Model::default();
        }
        // A flat picture of a plant still needs a box.
        let mut mesh = Solid::Box.mesh((max - min).max(DVec3::splat(0.01)), None);
        let foot = min.midpoint(max).with_y(min.y).as_vec3();
        mesh.positions
            .iter_mut()
            .for_each(|position| *position = (Vec3::from(*position) + foot).into());
        Model {
            meshes: vec![Mesh {
                key: Some(KitKey { key: self.key, is_whole: self.whole }),
                ..mesh
            }],
            materials: vec![Material::new(&self.name, [0.5; 3])],
            instances: vec![Instance::new(&self.name, 0, DVec3::ZERO)],
            ..Model::default()
        }
    }
}
