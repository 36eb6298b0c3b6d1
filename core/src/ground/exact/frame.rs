//! A tile's own space.

use glam::{DAffine3, DVec3};

use super::RIM;
use crate::geometry::Area;

/// Where a tile lies. In its own space it runs from 0 to 1, and heights count from `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: DVec3,
    pub side: f64,
}

impl Frame {
    pub fn to_world(self) -> DAffine3 {
        DAffine3::from_translation(self.origin) * DAffine3::from_scale(self.scale())
    }

    /// The tile, and the rim around it.
    pub fn area(&self) -> Area {
        Area::under([self.origin, self.origin + self.side]).grown(RIM * self.side)
    }

    pub fn to_tile(self, point: DVec3) -> DVec3 {
        (point - self.origin) / self.scale()
    }

    pub fn scale(&self) -> DVec3 {
        DVec3::new(self.side, 1.0, self.side)
    }
}
