//! The pieces that a course is made of: what each allows, and what it costs.

use glam::DVec2;

use super::{End, Router};
use crate::roads::profile::{FREEBOARD, HEADROOM};

/// The length of a piece, in metres.
pub(super) const STEP: f64 = 7.0;

// A cost is in metres of straight, level road.
pub(super) const BRIDGE_COST: f64 = 10.0;
/// A metre of the sharpest bend costs this much more.
const BEND_COST: f64 = 1.0;
/// For a change from straight to the sharpest bend. It keeps a road from wriggling.
const STEERING_COST: f64 = 5.0;
/// Cut or fill this deep, in metres, doubles the cost.
const COSTLY_EARTHWORK: f64 = 4.0;

/// At a kerb, where a wall holds it, the earthwork may pass the limit by this many metres.
const WALLED_EARTHWORK: f64 = 0.8;

/// The bends that a piece may have, as shares of the sharpest.
pub(super) const BENDS: [f64; 7] = [0.0, 0.14, -0.14, 0.45, -0.45, 1.0, -1.0];
/// The sharpest bend climbs this much less, since its inner lane is steeper than its middle.
const BEND_EASING: f64 = 0.2;
/// Leaves room for rounding.
const GRADE_SHARE: f64 = 0.99;

pub(super) fn earthwork_cost(depth: f64) -> f64 {
    (depth / COSTLY_EARTHWORK) * (depth / COSTLY_EARTHWORK)
}

/// The end of a course so far.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    pub point: DVec2,
    pub heading: DVec2,
    /// The lowest and highest that the road can be here, given all that it has passed.
    pub heights: [f64; 2],
    /// The most that the last piece may rise or fall.
    pub rise: f64,
    /// Its height if it had followed the ground as closely as it could, which prices its earthwork.
    pub y: f64,
    /// From `y` to the ground.
    pub earthwork: f32,
    pub cost: f32,
    /// The metres of bridge that end here.
    pub span: f32,
    pub bend: f32,
}

/// One of [`BENDS`], and the turn from a piece's first heading to its chord.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    share: f64,
    half_turn: DVec2,
}

impl Router<'_> {
    pub(super) fn bends(&self) -> [Bend; BENDS.len()] {
        BENDS.map(|share| {
            let sine = share * STEP / (2.0 * self.settings.rationalize.min_radius);
            Bend { share, half_turn: DVec2::new((1.0 - sine * sine).sqrt(), sine) }
        })
    }

    pub(super) fn start(&self, end: End, heading: DVec2) -> Tip {
        let ground = self.land.height_near(end.point);
        let slack = self.settings.rationalize.max_earthwork / 2.0;
        let lowest = self.settings.water() + FREEBOARD;
        let heights =
            end.y.map_or([ground - slack, ground + slack].map(|y| y.max(lowest)), |y| [y; 2]);
        let y = ground.clamp(heights[0], heights[1]);
        let (rise, earthwork, cost, span, bend) = Default::default();
        Tip { point: end.point, heading, heights, rise, y, earthwork, cost, span, bend }
    }

    /// The tip after one more piece, if that can be built. `grade` is a share of the steepest.
    pub(super) fn step(&self, from: &Tip, bend: Bend, grade: f64) -> Option<Tip> {
        let chord = from.heading.rotate(bend.half_turn);
        let grade = grade * (1.0 - BEND_EASING * bend.share * bend.share);
        let heading = chord.rotate(bend.half_turn);
        let mut tip = self.advance(from, from.point + chord * STEP, heading, grade)?;
        let steering = (bend.share - f64::from(from.bend)).abs();
        tip.cost += (STEP * BEND_COST * bend.share * bend.share + STEERING_COST * steering) as f32;
        tip.bend = bend.share as f32;
        Some(tip)
    }

    /// The tip after a straight piece to `point`.
    pub(super) fn advance(
        &self,
        from: &Tip,
        point: DVec2,
        heading: DVec2,
        grade: f64,
    ) -> Option<Tip> {
        let rules = &self.settings.rationalize;
        let length = from.point.distance(point);
        let rise = GRADE_SHARE * grade * rules.max_grade * length;
        let (ground, slope) = self.land.plane_near(point);
        // How far the ground at each kerb is from that in the middle.
        let tilt = slope.perp_dot(heading).abs() * self.width / 2.0;
        let is_wet = ground < self.settings.water();
        let over_water = self.settings.water() + if is_wet { HEADROOM } else { FREEBOARD };

        let slack = rules.max_earthwork - (tilt - WALLED_EARTHWORK).max(0.0);
        let low = (from.heights[0] - rise).max(ground - slack).max(over_water);
        let highest_fill = ground + slack;
        let is_bridge = is_wet || low > highest_fill;
        let high = (from.heights[1] + rise).min(if is_bridge { f64::MAX } else { highest_fill });
        let span = if is_bridge { f64::from(from.span) + length } else { 0.0 };
        if low > high || span > self.settings.trace.max_bridge {
            return None;
        }
        let y = ground.clamp(from.y - rise, from.y + rise).clamp(low, high);
        let earthwork = if is_bridge { 0.0 } else { (y - ground).abs() };
        let per_metre =
            if is_bridge { BRIDGE_COST } else { 1.0 + earthwork_cost(earthwork + tilt) };
        Some(Tip {
            point,
            heading,
            heights: [low, high],
            rise,
            y,
            earthwork: earthwork as f32,
            cost: from.cost + (length * per_metre) as f32,
            span: span as f32,
            bend: 0.0,
        })
    }
}
