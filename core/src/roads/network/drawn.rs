//! The heights that drawn roads must have: those that were given, and the ground's at a free end.

use glam::{DVec3, Vec3Swizzles};

use super::heights::limits_of_nodes;
use super::{Freedom, Network, SHORTEST_DRAWN_EDGE};
use crate::geometry::Grid;
use crate::roads::RoadSettings;
use crate::roads::profile::{Profile, Relaxation};
use crate::terrain::Heightfield;

/// A road that cannot reach its heights is allowed this much more grade, up to this many times.
const STEEPENING: f64 = 1.05;
const MAX_STEEPENINGS: usize = 200;

impl Network {
    /// Pins those heights in the profiles. A road that is too short to climb between two of them is
    /// made steeper there, which the check reports.
    pub(super) fn settle_drawn(
        &self,
        profiles: &mut [Profile],
        given: &[DVec3],
        land: &Heightfield,
        settings: &RoadSettings,
    ) {
        self.pin_heights(profiles, given, land, settings);
        let (graph, numbers) = self.to_graph();
        let fixed = profiles
            .iter()
            .zip(&numbers)
            .zip(&self.streets)
            .filter(|(_, street)| street.is_fixed());
        let limits = limits_of_nodes(graph.nodes().len(), fixed.map(|(pair, _)| pair));
        let mut rises = Vec::from_iter(profiles.iter_mut().flat_map(|profile| &mut profile.rises));
        let is_drawn = |edge: usize| graph.edges()[edge].drawn;
        for _ in 0..MAX_STEEPENINGS {
            let neighbours = |node: usize| {
                let drawn = graph.fan(node).iter().filter(|&&half| is_drawn(half / 2));
                drawn.map(|&half| (graph.end(half), *rises[half / 2]))
            };
            let [floors, ceilings] = Relaxation { neighbours }.narrowed(&limits);
            let is_stuck = |edge: &usize| {
                [2 * edge, 2 * edge + 1]
                    .map(|half| graph.start(half))
                    .iter()
                    .all(|&node| floors[node] > ceilings[node])
            };
            let stuck =
                Vec::from_iter((0..rises.len()).filter(|&edge| is_drawn(edge)).filter(is_stuck));
            if stuck.is_empty() {
                break;
            }
            stuck.into_iter().for_each(|edge| *rises[edge] *= STEEPENING);
        }
    }

    fn pin_heights(
        &self,
        profiles: &mut [Profile],
        given: &[DVec3],
        land: &Heightfield,
        settings: &RoadSettings,
    ) {
        let arms = self.arms();
        let mut grid = Grid::new(land.corners(), 32.0);
        given.iter().for_each(|&point| grid.insert([point.xz(); 2], point));
        // A junction with a pinned road has that road's height.
        let is_pinned = |junction: usize| {
            arms[junction].iter().any(|arm| self.streets[arm.0].line.freedom == Freedom::Pinned)
        };
        for (street, profile) in self.streets.iter().zip(profiles) {
            let points = &street.line.points;
            for (at, point) in
                points.iter().enumerate().filter(|_| street.line.freedom == Freedom::Drawn)
            {
                let junction = [0, points.len() - 1]
                    .iter()
                    .position(|&end| end == at)
                    .map(|end| street.ends[end]);
                let is_here =
                    |other: &DVec3| other.xz().distance(point.xz()) < SHORTEST_DRAWN_EDGE / 2.0;
                let own = grid
                    .near([point.xz(); 2], SHORTEST_DRAWN_EDGE)
                    .find(is_here)
                    .map(|given| given.y);
                let ground = Some(land.height_near(point.xz())).filter(|&y| y > settings.water());
                let at_free_end =
                    ground.filter(|_| junction.is_some_and(|junction| arms[junction].len() == 1));
                let height = own.or(at_free_end.map(|y| y.max(profile.limits[at][0])));
                if let Some(y) = height.filter(|_| !junction.is_some_and(is_pinned)) {
                    profile.limits[at] = [y; 2];
                }
            }
        }
    }
}
