//! Ground that tilts evenly.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// The plane through a point that has some rise over run.
#[derive(Clone, Copy)]
pub(crate) struct Slope {
    pub point: DVec3,
    pub rise: DVec2,
}

impl Slope {
    pub(crate) fn at(&self, point: DVec2) -> f64 {
        self.point.y + self.rise.dot(point - self.point.xz())
    }
}
