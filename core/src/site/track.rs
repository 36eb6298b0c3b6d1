//! Tracks: finding an easy way over the land, and cutting it so that it can be walked.

use glam::{DVec2, DVec3, Vec3Swizzles};
use petgraph::graph::{NodeIndex, UnGraph};

use super::Earthworks;
use crate::geometry::plane::{at_height, flattened, resampled, smooth};
use crate::geometry::random::mix;
use crate::roads::heights_along;

const MAX_GRADE: f64 = 0.25;
/// A spur climbs to one building, and may be steeper.
pub(super) const MAX_SPUR_GRADE: f64 = 0.5;
/// The most that a spur turns in two steps, in radians.
const MAX_SPUR_BEND: f64 = 0.6;
const STEP: f64 = 2.0;
/// How many steps from its start a track stays level.
const LEVEL_STEPS: f64 = 1.5;
const BANK_WIDTH: f64 = 3.0;

/// Points along each side of the lattice that ways are searched on.
const LATTICE: i32 = 41;

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub path: Vec<DVec3>,
    pub width: f64,
}

impl Track {
    pub(super) fn outline(&self) -> Vec<DVec2> {
        flattened(&self.path)
    }
}

impl Earthworks {
    /// Cuts a track that starts on the ground, and returns where it ends.
    pub(super) fn cut_track(&mut self, path: &[DVec2], width: f64) -> DVec3 {
        self.cut_track_up_to(MAX_GRADE, path, width)
    }

    pub(super) fn cut_track_up_to(&mut self, grade: f64, path: &[DVec2], width: f64) -> DVec3 {
        let points = resampled(path, STEP);
        let mut heights: Vec<_> = points.iter().map(|&point| self.dry_height(point)).collect();
        smooth(&mut heights, 6);
        let run = points.get(1).map_or(0.0, |next| next.distance(points[0]));
        let heights = grade_limited(heights, grade * run);
        let path: Vec<_> =
            points.iter().zip(heights).map(|(&point, y)| at_height(point, y)).collect();
        self.terrain.grade_along(&path, width, BANK_WIDTH);
        let end = path[path.len() - 1];
        self.tracks.push(Track { path, width });
        end
    }

    /// Cuts a track from the nearest of those there are to a point.
    pub(super) fn branch_to(&mut self, end: DVec2, width: f64) -> DVec3 {
        self.cut_track(&self.way_from_tracks(end), width)
    }

    /// It starts where it last leaves them, since two tracks side by side would part in height.
    pub(super) fn way_from_tracks(&self, end: DVec2) -> Vec<DVec2> {
        let junction = |point: DVec2| self.nearest_on_tracks(point).map_or(point, DVec3::xz);
        let way = self.easy_way(junction(end), end);
        let leaves = way.iter().rposition(|&point| junction(point).distance(point) < 2.0 * STEP);
        let rest = &way[leaves.unwrap_or(0)..];
        [&[junction(rest[0])], rest].concat()
    }

    pub(super) fn nearest_on_tracks(&self, point: DVec2) -> Option<DVec3> {
        let points = self.tracks.iter().flat_map(|track| &track.path).copied();
        points.min_by(|a, b| {
            a.xz().distance_squared(point).total_cmp(&b.xz().distance_squared(point))
        })
    }

    /// Undoes what later cuts did to the tracks. Where two cross, the earlier wins.
    pub(super) fn mend_tracks(&mut self) {
        self.tracks
            .iter()
            .rev()
            .for_each(|track| self.terrain.grade_along(&track.path, track.width, 1.5));
    }

    /// A smooth way that avoids climbs and water, and wanders where the land is level.
    pub(super) fn easy_way(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        let [min, max] = self.terrain.corners();
        let min = min + 4.0;
        let max = max - 4.0;
        let cell = (max - min) / f64::from(LATTICE - 1);
        let mut graph = UnGraph::<DVec3, f64>::default();
        let node = |column: i32, row: i32| NodeIndex::new((row * LATTICE + column) as usize);
        for at in 0..LATTICE * LATTICE {
            let point = min + cell * DVec2::new((at % LATTICE).into(), (at / LATTICE).into());
            graph.add_node(at_height(point, self.terrain.height_near(point)));
        }
        for (column, row) in (0..LATTICE * LATTICE).map(|at| (at % LATTICE, at / LATTICE)) {
            let patch = mix(self.seed ^ mix((row / 5 * LATTICE + column / 5) as u64));
            let roughness = 1.0 + (patch % 100) as f64 / 90.0;
            for (right, down) in [(1, 0), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-1, 2), (-2, 1)]
            {
                if (0..LATTICE).contains(&(column + right)) && row + down < LATTICE {
                    let ends = [node(column, row), node(column + right, row + down)];
                    graph.add_edge(
                        ends[0],
                        ends[1],
                        roughness * self.effort(graph[ends[0]], graph[ends[1]]),
                    );
                }
            }
        }
        let [start, goal] = [from, to].map(|point| {
            let at = ((point - min) / cell)
                .round()
                .as_ivec2()
                .clamp(glam::IVec2::ZERO, glam::IVec2::splat(LATTICE - 1));
            node(at.x, at.y)
        });
        let found = petgraph::algo::astar(
            &graph,
            start,
            |at| at == goal,
            |edge| *edge.weight(),
            |at| graph[at].xz().distance(graph[goal].xz()),
        );
        let nodes = found.map(|(_, nodes)| nodes).unwrap_or_default();
        let inner = nodes.get(1..nodes.len().saturating_sub(1)).unwrap_or_default();
        let way: Vec<_> =
            [from].into_iter().chain(inner.iter().map(|&at| graph[at].xz())).chain([to]).collect();
        let mut way = resampled(&way, cell.min_element().max(STEP));
        smooth(&mut way, 5);
        let mut way = resampled(&way, STEP);
        smooth(&mut way, 4);
        way
    }

    fn effort(&self, from: DVec3, to: DVec3) -> f64 {
        let run = from.xz().distance(to.xz());
        let steepness = (to.y - from.y) / run / MAX_GRADE;
        let wet = self.water_level.is_some_and(|level| from.y.min(to.y) < level + 0.3);
        run * (1.0 + 2.0 * steepness * steepness + if wet { 30.0 } else { 0.0 })
    }
}

/// Eases a way's bends until none is tight. On a steep climb, the two legs of a hairpin would each
/// cut the ground from under the other.
pub(super) fn without_hairpins(mut way: Vec<DVec2>) -> Vec<DVec2> {
    let tight = |points: &[DVec2]| {
        (points[1] - points[0]).angle_to(points[3] - points[2]).abs() > MAX_SPUR_BEND
    };
    for _ in 0..100 {
        let even = resampled(&way, STEP);
        if !even.windows(4).any(tight) {
            break;
        }
        way = even;
        smooth(&mut way, 2);
    }
    way
}

/// The nearest heights that change by at most `rise` a step. The first is kept, and the next stays
/// near it, so that a junction is level.
fn grade_limited(heights: Vec<f64>, rise: f64) -> Vec<f64> {
    let limits = Vec::from_iter((0..heights.len()).map(|step| {
        let room = rise * (step as f64 - LEVEL_STEPS).max(0.0);
        [heights[0] - room, heights[0] + room]
    }));
    heights_along(&limits, heights, &vec![rise; limits.len() - 1], 0)
}
