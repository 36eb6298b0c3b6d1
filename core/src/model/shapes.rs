//! A model's colliders as the ground reads them.

use std::sync::Arc;

use super::{Mesh, Model};
use crate::InvalidValue;
use crate::geometry::{Form, Shape, TriangleMesh};

impl Mesh {
    /// Itself and another with the same kinds of attribute.
    pub(crate) fn with(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.uvs.extend(other.uvs);
        self.colours.extend(other.colours);
        self.blend.extend(other.blend);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|at| first + at)));
        self
    }

    /// Its triangles, for a [`Shape`].
    pub fn triangle_mesh(&self) -> Result<TriangleMesh, InvalidValue> {
        TriangleMesh::new(self.positions.clone(), self.triangles.clone())
    }
}

impl Model {
    /// A shape for each solid instance, with the instance's index as its collider.
    pub fn shapes(&self) -> Result<Vec<Shape>, InvalidValue> {
        let mut shapes = self.shapes_of_all()?;
        shapes.retain(|shape| self.instances[shape.collider as usize].solid);
        Ok(shapes)
    }

    pub(crate) fn shapes_of_all(&self) -> Result<Vec<Shape>, InvalidValue> {
        let meshes = self.meshes.iter().map(|mesh| mesh.triangle_mesh().map(Arc::new));
        let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        let shape_of = |(index, instance): (usize, &super::Instance)| {
            let mesh = meshes.get(instance.mesh).ok_or_else(|| {
                let allowed = format!("less than {}", meshes.len());
                InvalidValue::new("an instance's mesh", instance.mesh, allowed)
            })?;
            Ok(Shape::new(index as u64, instance.transform(), Form::Mesh(mesh.clone())))
        };
        self.instances.iter().enumerate().map(shape_of).collect()
    }
}
