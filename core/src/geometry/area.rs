//! Rectangles on the XZ plane.

use glam::DVec3;

use crate::InvalidValue;

/// A rectangle on the XZ plane, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The least x.
    pub min_x: f64,
    /// The least z.
    pub min_z: f64,
    /// The greatest x.
    pub max_x: f64,
    /// The greatest z.
    pub max_z: f64,
}

impl Area {
    /// The rectangle with these limits.
    pub const fn new(min_x: f64, min_z: f64, max_x: f64, max_z: f64) -> Self {
        Self { min_x, min_z, max_x, max_z }
    }

    /// Whether the point lies in the rectangle or on its edge.
    pub fn contains(&self, x: f64, z: f64) -> bool {
        (self.min_x..=self.max_x).contains(&x) && (self.min_z..=self.max_z).contains(&z)
    }

    pub(crate) fn around(x: f64, z: f64, reach: f64) -> Self {
        Self::new(x, z, x, z).grown(reach)
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self::new(self.min_x - by, self.min_z - by, self.max_x + by, self.max_z + by)
    }

    /// The rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.min_x.min(other.min_x),
            self.min_z.min(other.min_z),
            self.max_x.max(other.max_x),
            self.max_z.max(other.max_z),
        )
    }

    /// Whether the two have any point in common.
    pub fn touches(&self, other: &Self) -> bool {
        self.min_x <= other.max_x
            && other.min_x <= self.max_x
            && self.min_z <= other.max_z
            && other.min_z <= self.max_z
    }

    /// The part inside another rectangle, which this one touches.
    pub(crate) fn within(self, other: &Self) -> Self {
        Self::new(
            self.min_x.max(other.min_x),
            self.min_z.max(other.min_z),
            self.max_x.min(other.max_x),
            self.max_z.min(other.max_z),
        )
    }

    /// A box with these two corners, seen from above.
    pub fn under([min, max]: [DVec3; 2]) -> Self {
        Self::new(min.x, min.z, max.x, max.z)
    }

    /// The middle, as `[x, z]`.
    pub fn centre(&self) -> [f64; 2] {
        [self.min_x.midpoint(self.max_x), self.min_z.midpoint(self.max_z)]
    }

    pub(crate) fn distance_to(&self, x: f64, z: f64) -> f64 {
        let dx = (self.min_x - x).max(x - self.max_x).max(0.0);
        let dz = (self.min_z - z).max(z - self.max_z).max(0.0);
        (dx * dx + dz * dz).sqrt()
    }

    pub(crate) fn validate(&self, field: &'static str) -> Result<(), InvalidValue> {
        let Self { min_x, min_z, max_x, max_z } = *self;
        let finite = [min_x, min_z, max_x, max_z].iter().all(|limit| limit.is_finite());
        if finite && min_x <= max_x && min_z <= max_z {
            return Ok(());
        }
        Err(InvalidValue::new(
            field,
            format_args!("({min_x}, {min_z}) to ({max_x}, {max_z})"),
            "finite, with each minimum at most its maximum",
        ))
    }
}
