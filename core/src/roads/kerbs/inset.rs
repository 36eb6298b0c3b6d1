//! Moving a face's outline inwards from the middle of its roads: to the kerb, then past the pavement.
//!
//! Each side moves parallel to itself. One that its neighbours overtake shrinks to their corner, which
//! is how sharp forks and junctions close together get one clean outline.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3Swizzles};

use super::Side;
use crate::geometry::plane::at_height;

/// A side shorter than this many metres is overtaken.
const SLIVER: f64 = 0.01;
/// So is one that has shrunk to this share of its length, if it runs under so many metres for each
/// that it climbs.
const SHRUNK_SHARE: f64 = 0.6;
const RUN_FOR_A_CLIMB: f64 = 4.0;
/// A square corner moves a little less than this many widths.
const FURTHEST_CORNER_WIDTHS: f64 = 1.5;

/// Moves the sides that are left by a further distance each.
///
/// A corner lies on the higher of its two surfaces.
pub(crate) fn inset(ring: &[Side], distance: impl Fn(&Side) -> f64) -> Vec<Side> {
    inset_with(ring, distance, f64::max)
}

/// The same for the outermost strip, whose edge nothing else must meet. In a gap too narrow for two
/// such strips, a corner can land far along the gap or outside it, so there each vertex moves straight out.
pub(crate) fn skirt(ring: &[Side], width: f64) -> Vec<Side> {
    let mut moved = inset(ring, |_| width);
    for at in 0..moved.len() {
        let Side { inner: [from, _], outer: [to, _], heading, .. } = moved[at];
        let step = (to - from).xz();
        if step.length() > FURTHEST_CORNER_WIDTHS * width || heading.perp_dot(step) < 0.0 {
            let before = at.checked_sub(1).unwrap_or(moved.len() - 1);
            moved[at].outer[0] = from + at_height(heading.perp() * width, 0.0);
            moved[before].outer[1] = moved[at].outer[0];
        }
    }
    moved
}

/// `height` gives a corner's height from those of the two surfaces that meet there.
pub(super) fn inset_with(
    ring: &[Side],
    distance: impl Fn(&Side) -> f64,
    height: fn(f64, f64) -> f64,
) -> Vec<Side> {
    let is_new_cap = |side: &Side| side.is_fan && side.inner == side.outer;
    let left = ring.iter().filter(|side| !side.is_gone() || is_new_cap(side));
    let mut moved = Vec::with_capacity(ring.len());
    moved.extend(left.map(|side| Side { inner: side.outer, ..*side }));
    if moved.len() < 3 {
        return Vec::new();
    }
    let distances = Vec::from_iter(moved.iter().map(distance));
    let Some(corners) = Outline::new(&moved, &distances, height).without_overtaken() else {
        return filled(moved);
    };
    let first = corners.iter().position(|corner| corner.is_left).unwrap_or(0);
    let mut start = corners[corners[first].before].end;
    for at in (first..moved.len()).chain(0..first) {
        let end = if corners[at].is_left { corners[at].end } else { start };
        moved[at].is_fan |= !corners[at].is_left;
        moved[at].outer = [start, end];
        start = end;
    }
    moved
}

/// A side's neighbours among those that are left, and its corner with the one after it.
#[derive(Clone, Copy)]
struct Corner {
    before: usize,
    after: usize,
    end: DVec3,
    is_left: bool,
}

/// A ring of sides that have moved, from which those that were overtaken are taken one at a time.
struct Outline<'a> {
    sides: &'a [Side],
    distances: &'a [f64],
    height: fn(f64, f64) -> f64,
    corners: Vec<Corner>,
}

impl<'a> Outline<'a> {
    fn new(sides: &'a [Side], distances: &'a [f64], height: fn(f64, f64) -> f64) -> Self {
        let outline = Self { sides, distances, height, corners: Vec::new() };
        let last = sides.len() - 1;
        let corner = |at: usize| {
            let before = if at == 0 { last } else { at - 1 };
            let after = if at == last { 0 } else { at + 1 };
            let end = outline.meeting(at, after).unwrap_or(sides[at].inner[1]);
            Corner { before, after, end, is_left: true }
        };
        Self { corners: (0..sides.len()).map(corner).collect(), ..outline }
    }

    /// `None` if too few sides would be left to enclose anything.
    fn without_overtaken(mut self) -> Option<Vec<Corner>> {
        let mut left = self.sides.len();
        // The first to vanish as the outline moves goes first.
        let mut queue = BinaryHeap::from_iter((0..left).filter_map(|at| self.turn_of(at)));
        while let Some(turn @ Reverse((_, at))) = queue.pop() {
            let is_outdated = self.turn_of(at) != Some(turn);
            if is_outdated {
                continue;
            }
            let Corner { before, after, .. } = self.corners[at];
            let [heading, onward] = [before, after].map(|at| self.sides[at].heading);
            let closes = heading.dot(onward) > 0.0 || heading.perp_dot(onward) > 0.0;
            match self.meeting(before, after).filter(|_| closes) {
                _ if left == 3 => return None,
                None if left == 4 => return None,
                None => {}
                Some(end) => {
                    self.corners[at].is_left = false;
                    self.corners[before] = Corner { after, end, ..self.corners[before] };
                    self.corners[after].before = before;
                    queue.extend([before, after].into_iter().filter_map(|at| self.turn_of(at)));
                    left -= 1;
                }
            }
        }
        Some(self.corners)
    }

    /// A side's place in the queue. Numbers that are not negative sort as their bits do.
    fn turn_of(&self, at: usize) -> Option<Reverse<(u64, usize)>> {
        self.vanishes_at(at).map(|share| Reverse((share.max(0.0).abs().to_bits(), at)))
    }

    /// If its neighbours overtake a side that is left, the share of the move at which they do.
    fn vanishes_at(&self, at: usize) -> Option<f64> {
        let Corner { before, end, is_left, .. } = self.corners[at];
        let Side { inner, heading, .. } = &self.sides[at];
        let run = end - self.corners[before].end;
        let now = run.xz().dot(*heading);
        let then = (inner[1] - inner[0]).xz().dot(*heading);
        // A sliver that had to climb to a higher road's corner would be a step.
        let least = SLIVER + (RUN_FOR_A_CLIMB * run.y.abs()).min(SHRUNK_SHARE * then);
        (is_left && now < least && now < then).then(|| then / (then - now))
    }

    /// Where two sides meet once each has moved. Opposite sides do not.
    fn meeting(&self, before: usize, after: usize) -> Option<DVec3> {
        let (first, second) = (self.distances[before], self.distances[after]);
        let (before, after) = (&self.sides[before], &self.sides[after]);
        let sine = before.heading.perp_dot(after.heading);
        let cosine = before.heading.dot(after.heading);
        let normals = [before.heading.perp(), after.heading.perp()];
        let from = before.inner[1].xz();
        let to = after.inner[0].xz();
        let point = if cosine > 0.0 && sine.abs() < 0.5 {
            // Roads of two widths that nearly line up would meet far off, so the narrower one flares.
            from.midpoint(to) + (normals[0] + normals[1]) * first.max(second) / (1.0 + cosine)
        } else if sine.abs() > 0.01 {
            let start = from + normals[0] * first;
            start
                + before.heading * (to + normals[1] * second - start).perp_dot(after.heading) / sine
        } else {
            return None;
        };
        Some(at_height(point, (self.height)(before.surface.at(point), after.surface.at(point))))
    }
}

/// A face too small to keep any outline is paved right across.
fn filled(mut ring: Vec<Side>) -> Vec<Side> {
    let middle = ring.iter().map(|side| side.inner[0]).sum::<DVec3>() / ring.len() as f64;
    ring.iter_mut().for_each(|side| (side.outer, side.is_fan) = ([middle; 2], true));
    ring
}
