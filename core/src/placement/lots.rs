//! A lot: the place of one building.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{LotSettings, Zone};
use crate::geometry::plane::at_height;
use crate::geometry::{Id, Rectangle};
use crate::roads::{Door, Pad};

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
    /// What it is for.
    #[serde(default)]
    pub zone: Zone,
    /// The file or name of the kit's building that stands on it, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Arc<str>>,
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
            ..self.clone()
        }
    }

    pub(crate) fn corners(&self) -> [DVec2; 4] {
        self.footprint.map(DVec2::from)
    }

    /// It is in the middle of the front.
    pub(crate) fn door(&self) -> Door {
        let [left, right, ..] = self.corners();
        Door {
            sill: at_height(left.midpoint(right), self.y),
            road: DVec3::from(self.entrance).xz(),
        }
    }

    /// The least distance from its building to a kerb, if a pavement does not keep it further off.
    pub(crate) fn setback(&self, rules: &LotSettings) -> f64 {
        if self.terraced { 0.0 } else { rules.yards(self.zone).front }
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
        let yards = rules.yards(self.zone);
        let centre = centre + along.perp() * yards.rear / 2.0;
        Rectangle { centre, along, half: half + DVec2::new(yards.side, yards.rear / 2.0) }
    }
}
