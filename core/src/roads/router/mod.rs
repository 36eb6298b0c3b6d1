//! Finding a road's course over any land, within limits on grade, turning radius and earthwork.
//!
//! It is a shortest-path search over position and heading, after Galin et al., "Procedural Generation
//! of Roads", 2010. Hairpins and bridges are not special: they are what is cheapest on a steep slope
//! or over a ravine.

mod estimate;
mod join;
mod search;
mod steps;

use glam::{DVec2, DVec3};

use self::estimate::Estimate;
use self::search::{Care, Search};
use super::{Edge, RoadSettings};
use crate::geometry::plane::bounds;
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// A road may stray this far outside the box around its ends, in metres and as a share of their distance.
const LEAST_DETOUR: f64 = 250.0;
const DETOUR_SHARE: f64 = 1.0;
const MAX_DETOUR: f64 = 1500.0;

/// Where a road starts, passes or ends.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub point: DVec2,
    /// The road's height there, if that is settled.
    pub y: Option<f64>,
    pub meeting: Meeting,
}

/// How a road must arrive.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meeting {
    Freely,
    /// Squarely, at another road with this heading.
    Across {
        road: DVec2,
        /// The side that this road curls towards, from which it cannot be joined, or else zero.
        inside: DVec2,
    },
    /// In line with a dead end, which leads on with this heading.
    Along(DVec2),
}

impl End {
    pub(crate) fn at(point: DVec2, y: Option<f64>) -> Self {
        Self { point, y, meeting: Meeting::Freely }
    }
}

/// A road's middle line.
pub(crate) struct Course {
    pub points: Vec<DVec3>,
    /// For each segment.
    pub bridges: Vec<bool>,
}

impl Course {
    /// Its segments, each with a copy of `edge` that says whether it is a bridge.
    pub(crate) fn edges(&self, edge: Edge) -> impl Iterator<Item = ([DVec3; 2], Edge)> {
        let segments = self.points.array_windows().zip(&self.bridges);
        segments.map(move |(&ends, &bridge)| (ends, Edge { bridge, ..edge }))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pub land: &'a Heightfield,
    pub settings: &'a RoadSettings,
    pub width: f64,
    /// Whether a user asked for this road, so that it is worth a slower search if a quick one fails.
    pub is_wanted: bool,
    /// Where the middle line may go, besides the land's own limits.
    pub is_open: &'a dyn Fn(DVec2) -> bool,
}

impl Router<'_> {
    /// A course from `start`, close by each point of `via`, to the easiest of the `goals`. It is `None`
    /// if the limits allow none.
    pub(crate) fn route(
        &self,
        start: End,
        via: &[End],
        goals: &[End],
        job: Job,
    ) -> Result<Option<Course>, JobError> {
        match self.search(start, via, goals, Care::Quick, job)? {
            None if self.is_wanted => self.search(start, via, goals, Care::Thorough, job),
            found => Ok(found),
        }
    }

    fn search(
        &self,
        start: End,
        via: &[End],
        goals: &[End],
        care: Care,
        job: Job,
    ) -> Result<Option<Course>, JobError> {
        let mut search = Search::new(self, start, care);
        let mut from = start.point;
        for waypoint in via {
            let estimate = Estimate::new(self, self.area(from, waypoint.point), &[*waypoint]);
            search.pass(*waypoint, &estimate, job)?;
            from = waypoint.point;
        }
        let distance = |goal: &&End| goal.point.distance_squared(from);
        let Some(nearest) = goals.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return Ok(None);
        };
        let estimate = Estimate::new(self, self.area(from, nearest.point), goals);
        search.finish(goals, &estimate, job)
    }

    /// How far outside the box around two points a road between them may go.
    pub(crate) fn detour(from: DVec2, to: DVec2) -> f64 {
        (DETOUR_SHARE * from.distance(to)).clamp(LEAST_DETOUR, MAX_DETOUR)
    }

    fn area(&self, from: DVec2, to: DVec2) -> [DVec2; 2] {
        let [min, max] = bounds(&[from, to]);
        let [first, last] = self.land.corners();
        let detour = Self::detour(from, to);
        [(min - detour).max(first), (max + detour).min(last)]
    }

    /// From the middle line to the back of the pavement or shoulder.
    fn reach(&self) -> f64 {
        self.width / 2.0 + self.settings.pavement
    }

    /// The least distance between two stretches at different heights. Each needs a level bed that
    /// reaches a cell past its shoulder.
    fn clearance(&self) -> f64 {
        2.0 * (self.reach() + self.land.cell_size().max(2.0))
    }
}
