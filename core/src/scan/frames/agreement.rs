//! Compares frames with one another, to find poses that drift and depth in the wrong unit.

use std::iter::Sum;

use glam::{Vec2, Vec3};

use super::capture::Frame;
use super::guards::Tangent;
use super::lens::{Pinhole, Pose};
use super::view::View;
use crate::Problem;
use crate::threads::Threads;

/// A sketch has about so many pixels along its longer side.
const SKETCH_SIDE: u32 = 32;
/// Two pixels may show the same surface if the cosine between their normals is above this.
const PARALLEL: f32 = 0.8;
/// They agree if they are within this share of their depth of one plane.
const TOLERANCE: f32 = 0.02;
/// Fewer comparisons than this prove nothing.
const LEAST_COMPARISONS: u32 = 100;

/// Each frame is compared with the next few, and with this many from all over the capture.
const NEIGHBOURS: usize = 4;
const STRANGERS: usize = 24;
/// A frame has drifted if this share of its comparisons conflict.
const DRIFTING_SHARE: f32 = 0.15;

/// Another unit is sought if this share of all comparisons conflict, and found if it cuts that to a fifth.
const SUSPECT_SHARE: f32 = 0.25;
const CURED_SHARE: f32 = SUSPECT_SHARE / 5.0;
/// The scales that are tried are powers of this, from a twentieth to twenty.
const SCALE_STEP: f32 = 1.015;
const SCALE_STEPS: i32 = 200;

/// The little that is kept of a frame once it has been fused.
pub struct Sketch {
    pose: Pose,
    pinhole: Pinhole,
    pixels: Vec<(Vec3, Tangent)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    agreeing: u32,
    /// Points of one frame that the other looked through.
    conflicting: u32,
}

impl Tally {
    fn conflicting_share(self) -> Option<f32> {
        let count = self.agreeing + self.conflicting;
        (count >= LEAST_COMPARISONS).then(|| self.conflicting as f32 / count as f32)
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, each| Self {
            agreeing: sum.agreeing + each.agreeing,
            conflicting: sum.conflicting + each.conflicting,
        })
    }
}

impl Sketch {
    pub fn of(view: &View) -> Self {
        let side = view.pinhole.size.max_element().div_ceil(SKETCH_SIDE);
        let pinhole = view.pinhole.reduced(side);
        let pixel = |place: Vec2| {
            let source = (place * side as f32).as_uvec2();
            let tangent = view.tangents[(source.x + view.pinhole.size.x * source.y) as usize];
            (view.pinhole.ray(source.as_vec2() + 0.5) * tangent.depth, tangent)
        };
        Self { pose: view.pose, pinhole, pixels: pinhole.middles().map(pixel).collect() }
    }

    /// Both ways round, with all depth multiplied by `scale`.
    fn compare(&self, other: &Self, scale: f32) -> Tally {
        [self.seen_from(other, scale), other.seen_from(self, scale)].into_iter().sum()
    }

    fn seen_from(&self, other: &Self, scale: f32) -> Tally {
        let mut to_other = other.pose.inverse().after(&self.pose);
        // Shrinking the step between the cameras is the same as enlarging what they saw.
        to_other.position /= scale;
        let mut tally = Tally::default();
        for (point, own) in self.pixels.iter().filter(|(_, tangent)| !tangent.is_dropped()) {
            let point = to_other.apply(*point);
            let Some(pixel) = other.pinhole.pixel_of(point) else { continue };
            let theirs = &other.pixels[pixel].1;
            if theirs.normal.dot(to_other.turn * own.normal) > PARALLEL {
                let tolerance = TOLERANCE * own.depth.max(theirs.depth);
                let gap = theirs.distance_to(point);
                tally.agreeing += u32::from(gap.abs() <= tolerance);
                tally.conflicting += u32::from(gap > tolerance);
            }
        }
        tally
    }
}

pub fn drift(sketches: &[Sketch], frames: &[Frame], threads: &Threads) -> Option<Problem> {
    let count = sketches.len();
    let shares = threads.map(0..count, |index| {
        let near = index.saturating_sub(NEIGHBOURS)..count.min(index + NEIGHBOURS + 1);
        let far = (0..count).step_by(count.div_ceil(STRANGERS)).map(|step| (index + step) % count);
        let others = far.filter(|other| !near.contains(other)).chain(near.clone());
        let tallies = others
            .filter(|&other| other != index)
            .map(|other| sketches[index].compare(&sketches[other], 1.0));
        tallies.sum::<Tally>().conflicting_share().unwrap_or(0.0)
    });
    let drifting = shares.iter().zip(frames).filter(|(share, _)| **share > DRIFTING_SHARE);
    let (_, worst) = drifting.clone().max_by(|a, b| a.0.total_cmp(b.0))?;
    let message = format!(
        "{} of {count} frames disagree with the others on where surfaces are, and {} most of all. Their \
         poses or their depth have drifted, so walls may be doubled: leave them out, or capture again",
        drifting.count(),
        worst.depth
    );
    Some(Problem::new("frames_drift", message).into_warning())
}

/// If the frames disagree, the scale of their depth at which they would agree.
pub fn better_scale(sketches: &[Sketch]) -> Option<f32> {
    let tally_at = |scale: f32| -> Tally {
        let pairs =
            (0..sketches.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        pairs.map(|[first, second]| sketches[first].compare(&sketches[second], scale)).sum()
    };
    // With depth that is far too small, the frames hardly overlap.
    if tally_at(1.0).conflicting_share().is_some_and(|share| share <= SUSPECT_SHARE) {
        return None;
    }
    let scales = (-SCALE_STEPS..=SCALE_STEPS).map(|steps| libm::powf(SCALE_STEP, steps as f32));
    let tallies = scales.map(|scale| (scale, tally_at(scale)));
    let cured = tallies
        .filter(|(_, tally)| tally.conflicting_share().is_some_and(|share| share < CURED_SHARE));
    cured.max_by_key(|(_, tally)| tally.agreeing).map(|(scale, _)| scale)
}
