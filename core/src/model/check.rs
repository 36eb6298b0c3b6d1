//! Refuses a model that would make a broken file or crash an engine.

use std::fmt::Debug;

use glam::Vec3;

use super::{Mesh, Model};
use crate::InvalidValue;

fn require<T: Debug>(
    field: &'static str,
    values: impl IntoIterator<Item = T>,
    allowed: &str,
    test: impl Fn(&T) -> bool,
) -> Result<(), InvalidValue> {
    match values.into_iter().find(|value| !test(value)) {
        Some(value) => Err(InvalidValue::new(field, format!("{value:?}"), allowed)),
        None => Ok(()),
    }
}

fn require_colours<'a>(
    colours: impl IntoIterator<Item = &'a [f32; 3]>,
) -> Result<(), InvalidValue> {
    require("a colour", colours, "from 0 to 1", |colour| {
        colour.iter().all(|part| (0.0..=1.0).contains(part))
    })
}

impl Model {
    /// Checks that every index points at something and that every number can be drawn.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.validate_with(self.meshes.iter())
    }

    /// Looks inside only some of its meshes.
    pub(super) fn validate_with<'a>(
        &self,
        mut some: impl Iterator<Item = &'a Mesh>,
    ) -> Result<(), InvalidValue> {
        let Self { meshes, materials, instances, markers, credits: _ } = self;
        some.try_for_each(Mesh::validate)?;
        require_colours(materials.iter().map(|material| &material.colour))?;
        require(
            "a mesh's material",
            meshes.iter().map(|mesh| mesh.material),
            "an index of one",
            |&at| at < materials.len(),
        )?;
        require(
            "an instance's mesh",
            instances.iter().map(|each| each.mesh),
            "an index of one",
            |&at| at < meshes.len(),
        )?;
        require(
            "a rotation",
            instances.iter().map(|each| each.rotation),
            "of unit length",
            |turn| turn.is_normalized(),
        )?;
        let placements = instances.iter().flat_map(|each| [each.position, each.scale]);
        let placements = placements.chain(markers.iter().map(|marker| marker.position));
        require("a position or scale", placements, "finite", |vector| {
            vector.as_vec3().is_finite()
        })?;
        require("a yaw", markers.iter().map(|marker| marker.yaw), "finite", |yaw| yaw.is_finite())
    }
}

impl Mesh {
    fn validate(&self) -> Result<(), InvalidValue> {
        let count = self.positions.len();
        require("the number of triangles", [self.triangles.len()], "at least 1", |&triangles| {
            triangles > 0
        })?;
        let simpler = self.lod.iter().flat_map(|lod| lod.triangles.as_flattened());
        require(
            "an index",
            self.triangles.as_flattened().iter().chain(simpler),
            "that of a vertex",
            |&&index| (index as usize) < count,
        )?;
        require(
            "the number of normals",
            [self.normals.len()],
            "that of the positions",
            |&found| found == count,
        )?;
        let optional = [self.uvs.len(), self.colours.len(), self.blend.len()];
        require(
            "the number of UVs, colours or blend weights",
            optional,
            "0 or that of the positions",
            |found| [0, count].contains(found),
        )?;
        let coordinates = self.positions.as_flattened().iter().chain(self.uvs.as_flattened());
        require("a coordinate", coordinates, "finite", |value| value.is_finite())?;
        require("a normal", &self.normals, "of unit length", |&&normal| {
            Vec3::from(normal).is_normalized()
        })?;
        require_colours(&self.colours)
    }
}
