//! Writes a model as binary glTF.

use glam::{DQuat, Vec3};
use serde_json::{Value, json};

use super::{Mesh, Model};
use crate::InvalidValue;
use crate::error::check_range;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// The binary chunk, and the JSON that describes it. Each accessor has a view of its own.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add(
        &mut self,
        words: impl Iterator<Item = [u8; 4]>,
        target: u32,
        mut accessor: Value,
    ) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flatten());
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start, "target": target }));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn add_vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let accessor =
            json!({ "componentType": FLOAT, "type": format!("VEC{N}"), "count": vectors.len() });
        self.add(
            vectors.as_flattened().iter().map(|value| value.to_le_bytes()),
            VERTEX_BUFFER,
            accessor,
        )
    }

    fn add_mesh(&mut self, mesh: &Mesh) -> Value {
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
        }
        if !mesh.colours.is_empty() {
            attributes["COLOR_0"] = self.add_vectors(&mesh.colours).into();
        }
        let indices = mesh.triangles.as_flattened();
        let accessor =
            json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        let indices =
            self.add(indices.iter().map(|index| index.to_le_bytes()), INDEX_BUFFER, accessor);
        json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": mesh.material }] })
    }
}

impl Model {
    /// The model as a GLB file, with a node for each instance and marker. A solid instance has
    /// `"solid": true` in its extras.
    pub fn to_glb(&self) -> Result<Vec<u8>, InvalidValue> {
        self.validate()?;
        let mut buffer = Buffer::default();
        let meshes = self.meshes.iter().map(|mesh| buffer.add_mesh(mesh)).collect();
        let materials = self.materials.iter().map(|material| {
            let [red, green, blue] = material.colour;
            json!({ "name": material.name, "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 } })
        });
        let nodes = self.nodes();
        let scene = if nodes.is_empty() {
            json!({})
        } else {
            json!({ "nodes": Vec::from_iter(0..nodes.len()) })
        };
        let buffers = Vec::from_iter(
            (!buffer.bytes.is_empty()).then(|| json!({ "byteLength": buffer.bytes.len() })),
        );

        let mut document = json!({ "asset": { "version": "2.0", "generator": "Groundwork" }, "scene": 0, "scenes": [scene] });
        let lists = [
            ("nodes", nodes),
            ("meshes", meshes),
            ("materials", materials.collect()),
            ("accessors", buffer.accessors),
            ("bufferViews", buffer.views),
            ("buffers", buffers),
        ];
        // glTF forbids an empty list.
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            document[key] = list.into();
        }
        container(document.to_string().into_bytes(), &buffer.bytes)
    }

    fn nodes(&self) -> Vec<Value> {
        let instances = self.instances.iter().map(|instance| {
            json!({
                "name": instance.name,
                "mesh": instance.mesh,
                "translation": instance.position.to_array(),
                "rotation": instance.rotation.normalize().to_array(),
                "scale": instance.scale.to_array(),
                "extras": { "solid": instance.solid },
            })
        });
        let markers = self.markers.iter().map(|marker| {
            let rotation = DQuat::from_rotation_y(marker.yaw).to_array();
            json!({ "name": marker.name, "translation": marker.position.to_array(), "rotation": rotation })
        });
        instances.chain(markers).collect()
    }
}

fn container(mut text: Vec<u8>, binary: &[u8]) -> Result<Vec<u8>, InvalidValue> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", &text[..]), (b"BIN\0", binary)]
        .into_iter()
        .filter(|(_, bytes)| !bytes.is_empty());
    let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
    check_range("the GLB's size in bytes", length, 0..=u32::MAX as usize)?;

    let mut file = [*b"glTF", 2u32.to_le_bytes(), (length as u32).to_le_bytes()].concat();
    for (kind, bytes) in chunks {
        file.extend((bytes.len() as u32).to_le_bytes());
        file.extend(kind);
        file.extend(bytes);
    }
    Ok(file)
}
