//! Writes a model as binary glTF.

use std::borrow::Cow;

use bytemuck::cast_slice;
use glam::{DQuat, Vec3};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Material, Mesh, Model, Texture, TextureFormat};
use crate::InvalidValue;
use crate::error::check_range;

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const WEBP: &str = "EXT_texture_webp";

const _: () = assert!(cfg!(target_endian = "little"), "arrays are written as they lie in memory");

/// The binary chunk, and the JSON that describes it. Each accessor has a view of its own.
#[derive(Default)]
struct Buffer<'a> {
    /// Nothing is copied until the whole is known to fit in a file.
    parts: Vec<Cow<'a, [u8]>>,
    length: usize,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    textures: Vec<Value>,
    /// Materials that share a picture share its bytes in the file.
    written: FxHashMap<(&'a str, &'a [u8]), usize>,
    /// The same by address, so that each picture is hashed once.
    seen: FxHashMap<(&'a str, *const u8), usize>,
}

impl<'a> Buffer<'a> {
    fn add_view(&mut self, bytes: Cow<'a, [u8]>) -> usize {
        self.views
            .push(json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() }));
        self.length += bytes.len().next_multiple_of(4);
        self.parts.push(bytes);
        self.views.len() - 1
    }

    fn add(&mut self, bytes: Cow<'a, [u8]>, target: u32, mut accessor: Value) -> usize {
        let view = self.add_view(bytes);
        self.views[view]["target"] = target.into();
        accessor["bufferView"] = view.into();
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn add_floats(&mut self, bytes: Cow<'a, [u8]>, width: usize) -> usize {
        let count = bytes.len() / (width * size_of::<f32>());
        let accessor =
            json!({ "componentType": FLOAT, "type": format!("VEC{width}"), "count": count });
        self.add(bytes, VERTEX_BUFFER, accessor)
    }

    fn add_vectors<const N: usize>(&mut self, vectors: &'a [[f32; N]]) -> usize {
        self.add_floats(cast_slice(vectors.as_flattened()).into(), N)
    }

    fn add_texture(&mut self, texture: &'a Texture) -> usize {
        let next = self.textures.len();
        let by_content = || *self.written.entry((&texture.name, &texture.bytes)).or_insert(next);
        let index =
            *self.seen.entry((&texture.name, texture.bytes.as_ptr())).or_insert_with(by_content);
        if index == next {
            let view = self.add_view(Cow::Borrowed(&texture.bytes));
            self.images.push(json!({ "name": texture.name, "mimeType": texture.format.mime_type(), "bufferView": view }));
            self.textures.push(match texture.format {
                TextureFormat::WebP => json!({ "extensions": { WEBP: { "source": index } } }),
                TextureFormat::Png | TextureFormat::Jpeg => json!({ "source": index }),
            });
        }
        index
    }

    fn add_material(&mut self, material: &'a Material) -> Value {
        let [red, green, blue] = material.colour;
        let mut surface =
            json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
        if let Some(texture) = &material.texture {
            surface["baseColorTexture"] = json!({ "index": self.add_texture(texture) });
        }
        json!({ "name": material.name, "pbrMetallicRoughness": surface })
    }

    fn add_mesh(&mut self, mesh: &'a Mesh, textured: bool) -> Value {
        let positions = self.add_vectors(&mesh.positions);
        for (key, pick) in [("min", Vec3::min as fn(Vec3, Vec3) -> Vec3), ("max", Vec3::max)] {
            let limit =
                mesh.positions.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default();
            self.accessors[positions][key] = json!(limit.to_array());
        }
        let mut attributes =
            json!({ "POSITION": positions, "NORMAL": self.add_vectors(&mesh.normals) });
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.add_vectors(&mesh.uvs).into();
        } else if textured {
            // glTF demands the coordinates that a material samples with.
            let zeros = vec![0; size_of::<[f32; 2]>() * mesh.positions.len()];
            attributes["TEXCOORD_0"] = self.add_floats(zeros.into(), 2).into();
        }
        if !mesh.colours.is_empty() {
            attributes["COLOR_0"] = self.add_vectors(&mesh.colours).into();
        }
        if !mesh.blend.is_empty() {
            let count = mesh.blend.len();
            let accessor = json!({ "componentType": UNSIGNED_BYTE, "normalized": true, "type": "VEC4", "count": count });
            attributes["_BLEND"] =
                self.add(mesh.blend.as_flattened().into(), VERTEX_BUFFER, accessor).into();
        }
        let indices = mesh.triangles.as_flattened();
        let accessor =
            json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        let indices = self.add(cast_slice(indices).into(), INDEX_BUFFER, accessor);
        json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": mesh.material }], "extras": { "convex": mesh.convex } })
    }
}

impl Model {
    /// The model as a GLB file, with a node for each instance and marker. An instance has `solid`
    /// in its extras, and a mesh `convex`. Textures are embedded.
    pub fn to_glb(&self) -> Result<Vec<u8>, InvalidValue> {
        self.to_glb_with_extras(None)
    }

    /// The extras are those of the file's `asset`.
    pub(crate) fn to_glb_with_extras(
        &self,
        extras: Option<Value>,
    ) -> Result<Vec<u8>, InvalidValue> {
        self.validate()?;
        let mut buffer = Buffer::default();
        let textured = |mesh: &Mesh| self.materials[mesh.material].texture.is_some();
        let meshes = self.meshes.iter().map(|mesh| buffer.add_mesh(mesh, textured(mesh))).collect();
        let materials =
            self.materials.iter().map(|material| buffer.add_material(material)).collect();
        let has_webp = buffer.textures.iter().any(|texture| texture.get("extensions").is_some());
        let extensions = Vec::from_iter(has_webp.then(|| json!(WEBP)));
        let nodes = self.nodes();
        let scene = if nodes.is_empty() {
            json!({})
        } else {
            json!({ "nodes": Vec::from_iter(0..nodes.len()) })
        };
        let buffers =
            Vec::from_iter((buffer.length > 0).then(|| json!({ "byteLength": buffer.length })));

        let mut document = json!({ "asset": { "version": "2.0", "generator": "Groundwork" }, "scene": 0, "scenes": [scene] });
        if let Some(extras) = extras {
            document["asset"]["extras"] = extras;
        }
        if !self.credits.is_empty() {
            document["asset"]["extras"][super::credits::LIST] = self.credits.clone().into();
        }
        let lists = [
            ("meshes", meshes),
            ("materials", materials),
            ("textures", buffer.textures),
            ("images", buffer.images),
            ("extensionsUsed", extensions.clone()),
            ("extensionsRequired", extensions),
            ("accessors", buffer.accessors),
            ("bufferViews", buffer.views),
            ("buffers", buffers),
        ];
        // glTF forbids an empty list.
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            document[key] = list.into();
        }
        let text = serde_json::to_vec(&Document { rest: document, nodes });
        container(text.expect("its keys are strings"), &buffer.parts)
    }

    fn nodes(&self) -> Vec<Node<'_>> {
        let instances = self.instances.iter().map(|instance| Node::Instance {
            name: &instance.name,
            mesh: instance.mesh,
            translation: instance.position.into(),
            rotation: instance.rotation.normalize().into(),
            scale: instance.scale.into(),
            extras: InstanceExtras { solid: instance.solid },
        });
        let markers = self.markers.iter().map(|marker| Node::Marker {
            name: &marker.name,
            translation: marker.position.into(),
            rotation: DQuat::from_rotation_y(marker.yaw).into(),
        });
        instances.chain(markers).collect()
    }
}

/// Nodes are most of a city's JSON, so they are written with no `Value` between.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    rest: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<Node<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Node<'a> {
    Instance {
        name: &'a str,
        mesh: usize,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: [f64; 3],
        extras: InstanceExtras,
    },
    Marker {
        name: &'a str,
        translation: [f64; 3],
        rotation: [f64; 4],
    },
}

#[derive(Serialize)]
struct InstanceExtras {
    solid: bool,
}

/// Each part of the binary chunk starts at a multiple of four bytes.
pub(super) fn container(
    mut text: Vec<u8>,
    parts: &[impl AsRef<[u8]>],
) -> Result<Vec<u8>, InvalidValue> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let binary: usize = parts.iter().map(|part| part.as_ref().len().next_multiple_of(4)).sum();
    let length = 20 + text.len() + if binary > 0 { 8 + binary } else { 0 };
    check_range("the GLB's size in bytes", length, 0..=u32::MAX as usize)?;

    let word = |number: usize| (number as u32).to_le_bytes();
    let mut file = Vec::with_capacity(length);
    file.extend([*b"glTF", word(2), word(length), word(text.len()), *b"JSON"].as_flattened());
    file.extend(text);
    if binary > 0 {
        file.extend([word(binary), *b"BIN\0"].as_flattened());
    }
    for part in parts {
        file.extend_from_slice(part.as_ref());
        file.resize(file.len().next_multiple_of(4), 0);
    }
    Ok(file)
}
