//! What one tile's ways are made from. They are slow to make, and a tile that is baked needs none.

use glam::{DVec2, IVec2};

use super::{Door, Share, Ways};
use crate::roads::{Design, Roads};

/// A tile keeps its neighbours' footways that have a point within this many metres.
const FRINGE: f64 = 16.0;

/// The roads and doors in a tile, and a little way round it.
#[derive(Debug)]
pub(crate) struct Surroundings {
    pub roads: Roads,
    pub doors: Vec<Door>,
    pub tile: IVec2,
    pub tile_size: f64,
}

impl Surroundings {
    pub(crate) fn ways(&self, design: &Design) -> Ways {
        let [min, max] = [0.0, 1.0].map(|step| (self.tile.as_dvec2() + step) * self.tile_size);
        let share = Share {
            owns: &|point: DVec2| (point / self.tile_size).floor().as_ivec2() == self.tile,
            is_near: &|point: DVec2| point.distance(point.clamp(min, max)) < FRINGE,
        };
        Ways::of(&self.roads, design, &self.doors, share)
    }
}
