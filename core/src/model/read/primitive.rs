//! Turns a checked primitive into a mesh.

use glam::{Affine2, DMat3, DVec3, Vec2, Vec3};

use super::Asset;
use super::document::{FAN, Primitive, STRIP, Slot, TRIANGLES};
use crate::model::Mesh;

impl Asset {
    /// `None` for points and lines. With `trim`, only the vertices that it uses are kept.
    pub(super) fn mesh(&self, primitive: &Primitive, trim: bool) -> Option<Mesh> {
        let attribute = |name: &str| primitive.attributes.get(name).copied();
        let positions = attribute("POSITION")?;
        let mut mesh = Mesh {
            triangles: self.triangles(primitive)?,
            positions: self.vectors(positions),
            normals: attribute("NORMAL").map(|at| self.vectors(at)).unwrap_or_default(),
            colours: attribute("COLOR_0").map(|at| self.vectors(at)).unwrap_or_default(),
            uvs: self.uvs(primitive),
            ..Mesh::default()
        };
        mesh.colours.iter_mut().for_each(|colour| *colour = colour.map(clamp_colour));
        if mesh.normals.is_empty() {
            // glTF asks for flat shading, so no two triangles may share a vertex.
            let corners = mesh.triangles.as_flattened().to_vec();
            mesh.keep_vertices(&corners);
            mesh.triangles
                .as_flattened_mut()
                .iter_mut()
                .zip(0..)
                .for_each(|(corner, next)| *corner = next);
            mesh.normals = vec![[0.0; 3]; corners.len()];
        } else if trim {
            let mut used = mesh.triangles.as_flattened().to_vec();
            used.sort_unstable();
            used.dedup();
            mesh.keep_vertices(&used);
            for corner in mesh.triangles.as_flattened_mut() {
                *corner = used.partition_point(|vertex| vertex < corner) as u32;
            }
        }
        mesh.mend_normals();
        Some(mesh)
    }

    /// The vertices in the order that they are drawn.
    pub(super) fn corners(&self, primitive: &Primitive) -> Vec<u32> {
        let vertices = self.document.accessors[primitive.attributes["POSITION"]].count;
        let mut corners = Vec::new();
        match primitive.indices {
            Some(indices) => self.for_each_element(indices, |index| corners.push(index[0] as u32)),
            None => corners.extend(0..vertices as u32),
        }
        corners
    }

    pub(super) fn triangles(&self, primitive: &Primitive) -> Option<Vec<[u32; 3]>> {
        let corners = self.corners(primitive);
        let windows = corners.windows(3);
        Some(match primitive.mode() {
            TRIANGLES => corners.as_chunks().0.to_vec(),
            STRIP => windows
                .enumerate()
                .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
                .collect(),
            FAN => windows.map(|three| [three[1], three[2], corners[0]]).collect(),
            _ => return None,
        })
    }

    /// The coordinates that the base colour is sampled with.
    fn uvs(&self, primitive: &Primitive) -> Vec<[f32; 2]> {
        let material = primitive.material.map(|at| &self.document.materials[at]);
        let plain = Slot::default();
        let slot = material
            .and_then(|material| material.surface().base_color_texture.as_ref())
            .unwrap_or(&plain);
        let transform = slot.extensions.transform.as_ref();
        let set = transform.and_then(|transform| transform.tex_coord).unwrap_or(slot.tex_coord);
        let Some(&accessor) = primitive.attributes.get(&format!("TEXCOORD_{set}")) else {
            return Vec::new();
        };
        let transform = transform.map_or(Affine2::IDENTITY, |transform| {
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            )
        });
        let uvs =
            self.vectors(accessor).into_iter().map(|uv| transform.transform_point2(uv.into()));
        uvs.map(|uv| if uv.is_finite() { uv.into() } else { [0.0; 2] }).collect()
    }
}

pub(super) fn clamp_colour(part: f32) -> f32 {
    if part > 0.0 { part.min(1.0) } else { 0.0 }
}

impl Mesh {
    fn keep_vertices(&mut self, kept: &[u32]) {
        fn keep<T: Copy>(values: &mut Vec<T>, kept: &[u32]) {
            if !values.is_empty() {
                *values = kept.iter().map(|&vertex| values[vertex as usize]).collect();
            }
        }
        keep(&mut self.positions, kept);
        keep(&mut self.normals, kept);
        keep(&mut self.uvs, kept);
        keep(&mut self.colours, kept);
    }

    /// Makes normals unit. One that has no direction takes that of a triangle it belongs to.
    fn mend_normals(&mut self) {
        for corners in &self.triangles {
            for &corner in corners {
                let normal = &mut self.normals[corner as usize];
                if Vec3::from(*normal).try_normalize().is_none() {
                    let [a, b, c] =
                        corners.map(|at| Vec3::from(self.positions[at as usize]).as_dvec3());
                    *normal = (b - a).cross(c - a).normalize_or_zero().as_vec3().into();
                }
            }
        }
        for normal in self.normals.iter_mut().filter(|normal| !Vec3::from(**normal).is_normalized())
        {
            *normal = Vec3::from(*normal).as_dvec3().normalize_or(DVec3::Y).as_vec3().into();
        }
    }

    /// Whether it has an inside. The hull of a flat mesh is no collider.
    pub(super) fn has_volume(&self) -> bool {
        let points = || self.positions.iter().map(|&position| Vec3::from(position).as_dvec3());
        let origin = points().next().unwrap_or_default();
        let longest =
            |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let span = points().map(|point| point - origin).fold(DVec3::ZERO, longest);
        let normal = points().map(|point| span.cross(point - origin)).fold(DVec3::ZERO, longest);
        let least = 1e-6 * normal.length() * span.length();
        points().any(|point| normal.dot(point - origin).abs() > least)
    }

    /// A copy that has been through a matrix, with its fronts still outside.
    pub(in crate::model) fn transformed(&self, matrix: DMat3) -> Self {
        let mut mesh = self.clone();
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
        // The cofactors turn normals as the inverse transpose does, and exist for a flat matrix too.
        let mut cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        if matrix.determinant() < 0.0 {
            cofactors = -cofactors;
            let simpler = mesh.lod.iter_mut().flat_map(|lod| &mut lod.triangles);
            mesh.triangles.iter_mut().chain(simpler).for_each(|corners| corners.swap(1, 2));
        }
        for position in &mut mesh.positions {
            *position = (matrix * Vec3::from(*position).as_dvec3()).as_vec3().into();
        }
        for normal in &mut mesh.normals {
            *normal =
                (cofactors * Vec3::from(*normal).as_dvec3()).normalize_or_zero().as_vec3().into();
        }
        mesh.mend_normals();
        mesh
    }
}
