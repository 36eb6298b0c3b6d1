//! Rewrites a checked file as one GLB that names no other file.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::edit::{items, push, remove, retain};
use super::hierarchy::roots;
use super::{Asset, CHECKED_EXTENSIONS};
use crate::InvalidValue;
use crate::model::glb::container;
use crate::model::{Texture, TextureFormat};

const WEBP: &str = "EXT_texture_webp";
const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

/// A document with one buffer. Nodes and materials have the indices that they had.
pub(crate) struct Packed {
    json: Value,
    binary: Vec<u8>,
    /// The textures that `repaint` added, by name.
    added: FxHashMap<String, usize>,
}

impl Asset {
    /// Extensions that were not checked are left out: they may name files or hold wild indices.
    pub(crate) fn pack(self) -> Packed {
        let all_roots = Vec::from_iter(roots(&self.parents().unwrap_or_default()));
        let Self { mut json, document, buffers, images } = self;
        if document.scenes.is_empty() {
            json["scenes"] = json!([{ "nodes": all_roots }]);
        }
        json["scene"] = document.scene.unwrap_or(0).into();
        drop_unchecked_extensions(&mut json);
        for list in ["extensionsUsed", "extensionsRequired"] {
            retain(&mut json, list, |name| name.as_str().is_some_and(is_checked));
        }
        let mut packed = Packed { json, binary: Vec::new(), added: FxHashMap::default() };

        // A buffer that only held compressed views is left out.
        let used = FxHashSet::from_iter(document.buffer_views.iter().map(|view| view.buffer));
        let append = |(index, bytes): (usize, Vec<u8>)| {
            packed.append(if used.contains(&index) { &bytes } else { &[] })
        };
        let starts = Vec::from_iter(buffers.into_iter().enumerate().map(append));
        for (index, view) in document.buffer_views.iter().enumerate() {
            let json = &mut packed.json["bufferViews"][index];
            json["buffer"] = 0.into();
            json["byteOffset"] = (starts[view.buffer] + view.byte_offset).into();
        }

        let listed = packed.json.as_object_mut().and_then(|members| members.remove("images"));
        let mut renumbered = Vec::new();
        for (index, picture) in images.iter().enumerate() {
            renumbered.push(picture.as_ref().map(|picture| {
                let view = document.images[index].buffer_view;
                let extras = listed.as_ref().and_then(|listed| listed[index].get("extras"));
                packed.add_image(picture, view, extras)
            }));
        }
        for texture in items(&mut packed.json, "textures") {
            for pointer in ["/source", "/extensions/EXT_texture_webp/source"] {
                if let Some(source) = texture.pointer_mut(pointer) {
                    *source = source.as_u64().and_then(|old| renumbered[old as usize]).into();
                }
            }
        }
        packed
    }
}

impl Packed {
    /// Replaces a material's base colour, its picture, or both. Pictures of one name are stored once.
    pub(crate) fn repaint(
        &mut self,
        material: usize,
        colour: Option<[f32; 3]>,
        map: Option<&Texture>,
    ) {
        let texture = map.map(|map| self.texture(map));
        let material = &mut self.json["materials"][material];
        let is_glossy = material["extensions"][GLOSSY].is_object();
        let (surface, factor, slot) = if is_glossy {
            (&mut material["extensions"][GLOSSY], "diffuseFactor", "diffuseTexture")
        } else {
            (&mut material["pbrMetallicRoughness"], "baseColorFactor", "baseColorTexture")
        };
        if !surface.is_object() {
            *surface = json!({});
        }
        if let Some([red, green, blue]) = colour {
            surface[factor] = json!([red, green, blue, surface[factor][3].as_f64().unwrap_or(1.0)]);
        }
        if let Some(texture) = texture {
            surface[slot]["index"] = texture.into();
        }
    }

    /// Moves the default scene by giving it one new root, and drops the others, which may share its nodes.
    pub(crate) fn translate(&mut self, offset: DVec3) {
        let index = self.json["scene"].as_u64().unwrap_or(0) as usize;
        let mut scene = self.json["scenes"][index].take();
        let children = remove(&mut scene, "nodes");
        let root =
            json!({ "name": "origin", "translation": offset.to_array(), "children": children });
        scene["nodes"] = json!([self.push("nodes", root)]);
        self.json["scenes"] = json!([scene]);
        self.json["scene"] = 0.into();
    }

    /// Stores credits in the file, so that they stay with it when it is taken out of its bundle.
    pub(crate) fn credit(&mut self, credits: &[Value]) {
        if credits.is_empty() {
            return;
        }
        let extras = &mut self.json["asset"]["extras"];
        if !extras.is_object() && !extras.is_null() {
            *extras = json!({ "notes": extras.take() });
        }
        extras[crate::model::credits::LIST] = credits.into();
    }

    pub(crate) fn into_glb(mut self) -> Result<Vec<u8>, InvalidValue> {
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        retain(&mut self.json, "buffers", |_| !self.binary.is_empty());
        container(self.json.to_string().into_bytes(), &[self.binary])
    }

    fn texture(&mut self, picture: &Texture) -> usize {
        if let Some(&index) = self.added.get(&picture.name) {
            return index;
        }
        let mut texture = json!({ "source": self.add_image(picture, None, None) });
        if picture.format == TextureFormat::WebP {
            texture = json!({ "extensions": { WEBP: texture } });
            retain(&mut self.json, "extensionsUsed", |name| name != WEBP);
            self.push("extensionsUsed", WEBP.into());
        }
        let index = self.push("textures", texture);
        self.added.insert(picture.name.clone(), index);
        index
    }

    fn add_image(
        &mut self,
        picture: &Texture,
        view: Option<usize>,
        extras: Option<&Value>,
    ) -> usize {
        let view = view.unwrap_or_else(|| {
            let start = self.append(&picture.bytes);
            let length = picture.bytes.len();
            self.push(
                "bufferViews",
                json!({ "buffer": 0, "byteOffset": start, "byteLength": length }),
            )
        });
        // Some importers make a file name of it.
        let name = picture.name.replace(['/', '\\', ':'], "_");
        let mut image =
            json!({ "name": name, "mimeType": picture.format.mime_type(), "bufferView": view });
        if let Some(extras) = extras {
            image["extras"] = extras.clone();
        }
        self.push("images", image)
    }

    fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len();
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        start
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json, list, item)
    }
}

fn is_checked(extension: &str) -> bool {
    CHECKED_EXTENSIONS.iter().any(|known| extension.starts_with(known))
}

fn drop_unchecked_extensions(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_unchecked_extensions),
        Value::Object(members) => {
            if let Some(Value::Object(mut extensions)) = members.remove("extensions") {
                extensions.retain(|name, _| is_checked(name));
                if !extensions.is_empty() {
                    members.insert("extensions".into(), extensions.into());
                }
            }
            let inner = members.iter_mut().filter(|(key, _)| *key != "extras");
            inner.for_each(|(_, member)| drop_unchecked_extensions(member));
        }
        _ => {}
    }
}
