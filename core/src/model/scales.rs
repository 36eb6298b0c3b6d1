//! Keeps the scales of instances within what physics engines can take.

use glam::{DMat3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Mesh, Model};
use crate::InvalidValue;

/// Unreal makes no body under a scale of 0.0001, and this leaves room for the user's own scale.
const LEAST_SCALE: f64 = 0.01;

/// Physics engines drop a triangle that is under about a millimetre in its mesh, however it is scaled.
const TINY_TRIANGLE_SIDE: f64 = 0.002;

impl Model {
    /// Moves an extreme scale out of each instance, and into a copy of its mesh. Only powers of two are
    /// moved, which is exact, and lets instances of about one size still share a mesh. `admit` may refuse
    /// each copy.
    pub(crate) fn bake_extreme_scales(
        &mut self,
        mut admit: impl FnMut(&Mesh) -> Result<(), InvalidValue>,
    ) -> Result<(), InvalidValue> {
        let has_tiny_triangles = Vec::from_iter(self.meshes.iter().map(Mesh::has_tiny_triangles));
        let mut copies = FxHashMap::default();
        for instance in &mut self.instances {
            let size = instance.scale.abs();
            let is_extreme = size.min_element() < LEAST_SCALE
                || (size.max_element() > 2.0 && has_tiny_triangles[instance.mesh]);
            if !is_extreme || size.min_element() == 0.0 {
                continue;
            }
            let exponents = size.to_array().map(|axis| libm::log2(axis).round() as i32);
            let baked = DVec3::from(exponents.map(|exponent| libm::ldexp(1.0, exponent)));
            let key = (instance.mesh, exponents);
            if !copies.contains_key(&key) {
                admit(&self.meshes[instance.mesh])?;
                self.meshes
                    .push(self.meshes[instance.mesh].transformed(DMat3::from_diagonal(baked)));
            }
            instance.mesh = *copies.entry(key).or_insert(self.meshes.len() - 1);
            instance.scale /= baked;
        }
        Ok(())
    }
}

impl Model {
    pub(crate) fn drop_unused_meshes(&mut self) {
        let mut old = Vec::from_iter(std::mem::take(&mut self.meshes).into_iter().map(Some));
        let mut numbers = vec![0; old.len()];
        for instance in &mut self.instances {
            if let Some(mesh) = old[instance.mesh].take() {
                numbers[instance.mesh] = self.meshes.len();
                self.meshes.push(mesh);
            }
            instance.mesh = numbers[instance.mesh];
        }
    }
}

impl Mesh {
    fn has_tiny_triangles(&self) -> bool {
        self.triangles.iter().any(|triangle| {
            let [a, b, c] = triangle.map(|at| Vec3::from(self.positions[at as usize]).as_dvec3());
            let twice_the_area = (b - a).cross(c - a).length();
            0.0 < twice_the_area && twice_the_area < TINY_TRIANGLE_SIDE * TINY_TRIANGLE_SIDE
        })
    }
}
