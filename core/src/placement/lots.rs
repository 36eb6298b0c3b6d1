//! A lot: the place of one building.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::LotSettings;
use crate::geometry::{Id, Rectangle};
use crate::roads::Pad;

pub(super) const STOREY_HEIGHT: f64 = 3.2;

/// How far a floor lies over its levelled ground, in metres.
const FLOOR_OVER_GROUND: f64 = 0.1;

/// A place for one building.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Lot {
    /// Its name, which outlives edits elsewhere.
    #[serde(default)]
    pub id: Id,
    /// The building's corners as `[x, z]`, after setbacks. The first two are on its front.
    pub footprint: [[f64; 2]; 4],
    /// The height of its floor.
    pub y: f64,
    /// From its floor to its eaves.
    #[serde(default = "one_storey")]
    pub height: f64,
    /// The point of the road that it faces, as `[x, y, z]`.
    #[serde(default)]
    pub entrance: [f64; 3],
    /// Whether it reaches over water.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shoreline: bool,
    /// Whether it is built into a hillside at the back of the pavement, with the ground left as it is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub terraced: bool,
}

fn one_storey() -> f64 {
    STOREY_HEIGHT
}

impl Lot {
    /// The same lot, moved.
    pub fn translated(&self, offset: DVec3) -> Self {
        Self {
            footprint: self.corners().map(|corner| (corner + offset.xz()).into()),
            y: self.y + offset.y,
            entrance: (DVec3::from(self.entrance) + offset).into(),
            ..*self
        }
    }

    pub(crate) fn corners(&self) -> [DVec2; 4] {
        self.footprint.map(DVec2::from)
    }

    /// The ground that is levelled for it, unless it stands over water or on a hillside.
    pub(crate) fn pad(&self) -> Option<Pad> {
        (!self.shoreline && !self.terraced).then(|| (self.frame(), self.y - FLOOR_OVER_GROUND))
    }

    /// `along` runs by the street, and its `perp` away from it.
    pub(crate) fn frame(&self) -> Rectangle {
        let [left, right, _, back] = self.corners();
        let half = DVec2::new(left.distance(right), left.distance(back)) / 2.0;
        Rectangle {
            centre: right.midpoint(back),
            along: (right - left).normalize_or(DVec2::X),
            half,
        }
    }

    /// Its building with the side and rear yards.
    pub(super) fn plot(&self, rules: &LotSettings) -> Rectangle {
        let Rectangle { centre, along, half } = self.frame();
        let centre = centre + along.perp() * rules.rear_setback / 2.0;
        Rectangle {
            centre,
            along,
            half: half + DVec2::new(rules.side_setback, rules.rear_setback / 2.0),
        }
    }
}
