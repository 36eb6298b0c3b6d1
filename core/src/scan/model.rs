//! A finished surface as a model.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::surface::{Surface, VertexLists};
use crate::model::{Instance, Material, Mesh, Model, srgb};

/// Each cube of this side, in metres, is a mesh of its own, so that it can be culled.
const CHUNK_SIDE: f32 = 8.0;
/// Faces are shaded as one if the cosine between their normals is above this.
const SMOOTH: f32 = 0.8;

impl Surface {
    pub fn to_model(&self, origin: DVec3) -> Model {
        // Its colours already hold the room's shadows, and its ceiling would keep out the sun.
        let material = Material { casts_shadow: false, ..Material::new("scan", [1.0; 3]) };
        let mut model = Model { materials: vec![material], ..Model::default() };
        let fans = self.fans();
        for triangles in self.by_cube(CHUNK_SIDE) {
            let index = model.meshes.len();
            model.instances.push(Instance::new(format!("scan_{index}"), index, origin));
            model.meshes.push(self.mesh_of(&triangles, &fans));
        }
        model
    }

    /// A vertex on a crease is repeated, with a normal for each side.
    fn mesh_of(&self, triangles: &[[u32; 3]], fans: &VertexLists) -> Mesh {
        let linear = srgb::linear_table();
        let mut mesh = Mesh::default();
        let mut numbers = FxHashMap::default();
        for &triangle in triangles {
            let own = self.area_vector(triangle).normalize_or(Vec3::Y);
            let corners = triangle.map(|vertex| {
                let around = fans.of(vertex).iter().map(|&index| self.triangles[index as usize]);
                let areas = around.map(|other| self.area_vector(other));
                let smooth = areas.filter(|area| area.dot(own) > SMOOTH * area.length());
                let normal = smooth.sum::<Vec3>().normalize_or(own).to_array();
                *numbers.entry((vertex, normal.map(f32::to_bits))).or_insert_with(|| {
                    let colour = self.colours[vertex as usize].round().to_array();
                    mesh.positions.push(self.positions[vertex as usize].into());
                    mesh.normals.push(normal);
                    mesh.colours.push(colour.map(|byte| linear[usize::from(byte as u8)]));
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(corners);
        }
        mesh
    }
}
