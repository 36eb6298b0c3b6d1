//! Boxes around shapes, and how they look from above.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::InvalidValue;
use crate::ground::{Area, MAX_COORDINATE};

/// A box around one shape of a collider, turned as the shape is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeBox {
    /// The box's centre.
    pub centre: DVec3,
    /// From the centre to the middle of three faces.
    pub half_axes: [DVec3; 3],
    /// Any number that changes when the shape does while its box stays the same.
    pub revision: u64,
}

impl ShapeBox {
    /// The box between two corners, along the world's axes.
    pub fn between(min: DVec3, max: DVec3) -> Self {
        let half = (max - min) / 2.0;
        Self { centre: min + half, half_axes: DVec3::AXES.map(|axis| axis * half), revision: 0 }
    }

    pub(in crate::ground) fn validate(&self) -> Result<(), InvalidValue> {
        let limit = 100.0 * MAX_COORDINATE;
        let mut vectors = self.half_axes.iter().chain([&self.centre]);
        match vectors.find(|vector| !vector.abs().cmple(DVec3::splat(limit)).all()) {
            Some(vector) => Err(InvalidValue::new("shape", vector, format!("within ±{limit}"))),
            None => Ok(()),
        }
    }

    pub(in crate::ground) fn area(&self) -> Area {
        let min = self.centre - self.reach();
        let max = self.centre + self.reach();
        Area::new(min.x, min.z, max.x, max.z)
    }

    /// The height of the box's highest corner.
    pub(in crate::ground) fn top(&self) -> f64 {
        self.centre.y + self.reach().y
    }

    /// Whether the box, seen from above, is less than `width` across in some direction.
    pub(super) fn is_narrower_than(&self, width: f64) -> bool {
        // A box exactly one cell wide is not narrow, whatever single precision made of it.
        self.directions().any(|direction| 2.0 * self.reach_along(direction) < 0.999 * width)
    }

    /// Whether the box, seen from above, meets a square.
    pub(super) fn covers_part_of(&self, centre: DVec2, half_side: f64) -> bool {
        let apart = self.centre.xz() - centre;
        self.directions().all(|direction| {
            let square_reach = half_side * direction.abs().element_sum();
            apart.dot(direction).abs() <= self.reach_along(direction) + square_reach
        })
    }

    fn reach(&self) -> DVec3 {
        self.half_axes.iter().map(|axis| axis.abs()).sum()
    }

    fn reach_along(&self, direction: DVec2) -> f64 {
        self.half_axes.iter().map(|axis| axis.xz().dot(direction).abs()).sum()
    }

    /// The normals of the footprint's sides and of a cell's.
    fn directions(&self) -> impl Iterator<Item = DVec2> {
        let sides = self.half_axes.into_iter().filter_map(|axis| axis.xz().perp().try_normalize());
        DVec2::AXES.into_iter().chain(sides)
    }

    pub(super) fn bits(&self) -> ([[u64; 3]; 4], u64) {
        let [a, b, c] = self.half_axes;
        ([self.centre, a, b, c].map(|vector| vector.to_array().map(f64::to_bits)), self.revision)
    }
}
