//! A model made ready to draw.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::paint::Paint;
use crate::InvalidValue;
use crate::error::check_range;
use crate::model::{Mesh, Model};

const MAX_PLACED: u64 = 1 << 28;

pub(super) struct Scene<'a> {
    pub objects: Vec<Object<'a>>,
    pub bounds: [DVec3; 2],
    pub paints: Vec<Paint>,
}

pub(super) struct Object<'a> {
    pub mesh: &'a Mesh,
    pub transform: DAffine3,
    /// Turns the mesh's normals, without keeping their length.
    pub normal_matrix: DMat3,
    pub mirrored: bool,
    pub casts_shadow: bool,
    pub bounds: [DVec3; 2],
    pub colour: Vec3,
    /// An index into the scene's paints.
    pub paint: Option<usize>,
}

impl Object<'_> {
    pub fn vertex(&self, index: u32) -> DVec3 {
        self.transform.transform_point3(Vec3::from(self.mesh.positions[index as usize]).as_dvec3())
    }

    pub fn vertices(&self) -> impl Iterator<Item = DVec3> {
        (0..self.mesh.positions.len() as u32).map(|index| self.vertex(index))
    }
}

impl<'a> Scene<'a> {
    pub fn new(model: &'a Model) -> Result<Self, InvalidValue> {
        model.validate()?;
        let meshes = model.instances.iter().map(|instance| &model.meshes[instance.mesh]);
        let placed = meshes.map(|mesh| mesh.triangles.len().max(mesh.positions.len()) as u64).sum();
        check_range("the number of triangles or vertices to draw", placed, 0..=MAX_PLACED)?;

        let textured = model.materials.iter().filter(|material| material.texture.is_some()).count();
        let mut objects = Vec::new();
        let mut paints = Vec::new();
        let mut decoded = FxHashMap::default();
        for instance in &model.instances {
            let mesh = &model.meshes[instance.mesh];
            let material = &model.materials[mesh.material];
            let paint = material.texture.as_ref().map(|texture| {
                let index = *decoded.entry(texture.bytes.as_ptr()).or_insert(paints.len());
                if index == paints.len() {
                    paints.push(Paint::new(texture, textured)?);
                }
                Ok(index)
            });
            let transform = instance.transform();
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
            let mirrored = transform.matrix3.determinant() < 0.0;
            let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let mut object = Object {
                mesh,
                transform,
                normal_matrix: if mirrored { -cofactors } else { cofactors },
                mirrored,
                casts_shadow: material.casts_shadow,
                bounds: [DVec3::ZERO; 2],
                colour: material.colour.into(),
                paint: paint.transpose()?,
            };
            object.bounds = enclose(object.vertices());
            objects.push(object);
        }
        let bounds = enclose(objects.iter().flat_map(|object| object.bounds));
        Ok(Self { objects, bounds, paints })
    }

    pub fn centre(&self) -> DVec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }

    /// The length of the box's diagonal, and never zero.
    pub fn span(&self) -> f64 {
        self.bounds[0].distance(self.bounds[1]).max(1e-6)
    }
}

/// The box around some points, or the origin if there are none.
pub(super) fn enclose(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points
        .map(|point| [point; 2])
        .reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
        .unwrap_or_default()
}

pub(super) fn corners(bounds: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|at| DVec3::new(bounds[at & 1].x, bounds[at >> 1 & 1].y, bounds[at >> 2].z))
}
