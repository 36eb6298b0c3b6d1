//! Writes a model as one mesh in binary PLY.

use glam::Vec3;

use super::Model;
use super::srgb::Encoder;
use crate::InvalidValue;
use crate::error::check_range;

impl Model {
    /// Every placed triangle, with normals and sRGB colours. Textures and markers are left out.
    pub fn to_ply(&self) -> Result<Vec<u8>, InvalidValue> {
        self.validate()?;
        let placed =
            || self.instances.iter().map(|instance| (instance, &self.meshes[instance.mesh]));
        let vertices: usize = placed().map(|(_, mesh)| mesh.positions.len()).sum();
        let faces: usize = placed().map(|(_, mesh)| mesh.triangles.len()).sum();
        check_range("the number of vertices in a PLY", vertices, 0..=i32::MAX as usize)?;
        let mut file = format!(
            "ply\nformat binary_little_endian 1.0\ncomment Written by Groundwork, in metres with y up\n\
             element vertex {vertices}\nproperty float x\nproperty float y\nproperty float z\n\
             property float nx\nproperty float ny\nproperty float nz\n\
             property uchar red\nproperty uchar green\nproperty uchar blue\n\
             element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        .into_bytes();
        let encoder = Encoder::new();
        let mut face_bytes = Vec::new();
        let mut first = 0;
        for (instance, mesh) in placed() {
            let paint = Vec3::from(self.materials[mesh.material].colour);
            let mesh = mesh.transformed(instance.transform().matrix3);
            for (index, (&position, normal)) in mesh.positions.iter().zip(&mesh.normals).enumerate()
            {
                let position = (Vec3::from(position).as_dvec3() + instance.position).as_vec3();
                file.extend(
                    position.to_array().iter().chain(normal).flat_map(|each| each.to_le_bytes()),
                );
                file.extend(
                    encoder.encode(
                        mesh.colours.get(index).map_or(paint, |&own| paint * Vec3::from(own)),
                    ),
                );
            }
            for triangle in &mesh.triangles {
                face_bytes.push(3);
                face_bytes
                    .extend(triangle.iter().flat_map(|corner| (first + corner).to_le_bytes()));
            }
            first += mesh.positions.len() as u32;
        }
        file.extend(face_bytes);
        Ok(file)
    }
}
