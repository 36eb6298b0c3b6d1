//! Roads through mountains. No road could follow a district's border there, so each border has a pass
//! at which a road crosses it, and each district routes roads between its own passes.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::land::Land;
use crate::geometry::plane::{at_height, range, resampled};
use crate::roads::{Course, Edge, End, Meeting, RoadClass, RoadSettings, Roads, Router};
use crate::{Job, JobError};

/// Land is mountainous if its mean slope is this many times the steepest grade.
const MOUNTAIN_GRADES: f64 = 2.2;
/// A border is looked at this many metres apart.
const PITCH: f64 = 8.0;
/// A pass lies at least this share of its border's length from both ends.
const END_SHARE: f64 = 0.15;
/// What a metre between a pass and the land's mean height counts, beside a metre of earthwork.
const HEIGHT_WEIGHT: f64 = 0.15;
/// The road is straight and level for this many times its reach on each side of the border.
const STRAIGHT_REACHES: f64 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Pass {
    middle: DVec3,
    /// From its middle to one end of its straight.
    half: DVec2,
}

pub(super) fn is_mountainous(border: [DVec2; 2], land: &Land, settings: &RoadSettings) -> bool {
    let spots = resampled(&border, 4.0 * PITCH);
    let slope = |&spot: &DVec2| Some(land.around([spot; 2], 1.0)?.plane_near(spot).1.length());
    let mean = spots.iter().filter_map(slope).sum::<f64>() / spots.len() as f64;
    mean > MOUNTAIN_GRADES * settings.rationalize.max_grade
}

impl Pass {
    /// Passes that are all near the land's mean height are the likeliest to be within reach of one another.
    pub(super) fn find(
        [from, to]: [DVec2; 2],
        land: &Land,
        settings: &RoadSettings,
    ) -> Option<Self> {
        let field = land.around([from.min(to), from.max(to)], from.distance(to) / 2.0)?;
        let heights = field.heights().iter().map(|&y| f64::from(y));
        let mean = heights.sum::<f64>() / field.heights().len() as f64;
        let half = (to - from).perp().normalize() * STRAIGHT_REACHES * settings.reach();
        let judge = |spot: DVec2| {
            let shares = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5];
            let [low, high] = range(shares.map(|share| field.height_near(spot + half * share)));
            let y = low.midpoint(high);
            let is_fit = high - y < settings.rationalize.max_earthwork / 2.0
                && low > settings.water() + 1.0
                && !settings.keeps_out(spot, 2.0 * half.length());
            let tilt = field.plane_near(spot).1.length() * settings.reach();
            let effort = high - y + tilt + HEIGHT_WEIGHT * (y - mean).abs();
            is_fit.then_some((effort, Self { middle: at_height(spot, y), half }))
        };
        let spots = resampled(&[from.lerp(to, END_SHARE), to.lerp(from, END_SHARE)], PITCH);
        spots.into_iter().filter_map(judge).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// The end of its straight that a district's router can reach.
    fn end_within(&self, router: &Router) -> Option<End> {
        let inwards = [self.half, -self.half]
            .into_iter()
            .find(|&half| (router.is_open)(self.middle.xz() + half))?;
        let meeting = Meeting::Along(-inwards.normalize());
        Some(End { point: self.middle.xz() + inwards, y: Some(self.middle.y), meeting })
    }
}

/// Adds roads that join a district's passes to one another, and to those that it has.
pub(super) fn joined(
    roads: Roads,
    passes: &[Pass],
    router: &Router,
    job: Job,
) -> Result<Roads, JobError> {
    let (ends, middles): (Vec<_>, Vec<_>) =
        passes.iter().filter_map(|pass| Some((pass.end_within(router)?, pass.middle))).unzip();
    let edge = Edge::new(0, 0, RoadClass::Country, router.width);
    let edges_of = |course: &Course| course.edges(edge).collect();
    let (roads, _) = router.join_all(&ends, roads, 0.0, edges_of, job)?;
    let straight = |(end, middle): (&End, DVec3)| {
        let node = *roads.nodes().iter().find(|node| node.xz() == end.point)?;
        let halfway = node.midpoint(middle);
        Some([([node, halfway], edge), ([halfway, middle], edge)])
    };
    Ok(roads.with(ends.iter().zip(middles).filter_map(straight).flatten()))
}
