//! The roads of the loaded tiles, as one network.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Tile;
use crate::ground::RoadSource;
use crate::level::Plan;
use crate::roads::{EDGE_LENGTH, Welder};

/// The tiles that were loaded at one time.
#[derive(Default)]
pub(super) struct LoadedRoads {
    tiles: Vec<Arc<Tile>>,
    /// Joined only when a route is asked for.
    joined: OnceLock<Plan>,
}

impl LoadedRoads {
    pub(super) fn new(tiles: Vec<Arc<Tile>>) -> Self {
        Self { tiles, joined: OnceLock::new() }
    }

    pub(super) fn route(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec3>> {
        let joined = self.joined.get_or_init(|| {
            let mut welder = Welder::default();
            self.tiles.iter().for_each(|tile| welder.extend(tile.plan().roads().segments()));
            Plan::new(welder.finish(), Vec::new(), Vec::new())
        });
        joined.route_between(self.nearest(from)?, self.nearest(to)?)
    }

    /// The nearest point on a road, and its edge's index among the edges of all the tiles. The tiles'
    /// own indices find it, since one for the joined roads would take longer to build than all else.
    fn nearest(&self, from: DVec2) -> Option<(usize, DVec3)> {
        let mut edges = 0;
        let mut tiles = Vec::from_iter(self.tiles.iter().map(|tile| {
            let [min, max] = tile.terrain().corners();
            let first_edge = edges;
            edges += tile.plan().roads().edges().len();
            (from.distance(from.clamp(min, max)), first_edge, tile)
        }));
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest = None;
        let mut least = f64::MAX;
        for (distance, first_edge, tile) in tiles {
            // A tile's roads reach at most one edge past its rim.
            if distance - EDGE_LENGTH > least {
                break;
            }
            if let Some((edge, found)) = tile.plan().nearest_on_road(from)
                && found.xz().distance(from) < least
            {
                (nearest, least) = (Some((first_edge + edge, found)), found.xz().distance(from));
            }
        }
        nearest
    }
}

impl RoadSource for LoadedRoads {
    fn nearest_road_point(&self, point: [f64; 2]) -> Option<DVec3> {
        self.nearest(point.into()).map(|(_, point)| point)
    }
}
