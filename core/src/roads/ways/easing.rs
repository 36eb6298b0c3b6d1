//! Bending a curve that a car cannot follow until it can, as if it were a stiff rope between the kerbs.

use glam::DVec2;

use crate::geometry::curves::{Ray, least_radius};
use crate::geometry::plane::{distance_to_segment, nearest_share, resampled};
use crate::roads::layout::Layout;

// In metres.
/// The distance between the rope's points.
const SPACING: f64 = 0.7;
/// A point looks for kerbs again once it has moved this far.
const KERB_SEARCH_SLACK: f64 = 0.3;
/// The rope has settled when a round moves no point further than this.
const SETTLED: f64 = 1e-4;

/// Each round straightens the rope a few times, and then pushes it off the kerbs.
const MAX_ROUNDS: usize = 375;
const PASSES_IN_A_ROUND: usize = 4;
/// The points at each end that hold its place and its heading.
const HELD: usize = 2;

/// A line with the same ends, whose bends are wider than `radius` and which keeps `room` from the kerbs,
/// as nearly as those allow. Also returns its least radius.
pub(super) fn eased(
    line: &[DVec2],
    ends: [Ray; 2],
    radius: f64,
    room: f64,
    layout: &Layout,
) -> (Vec<DVec2>, f64) {
    let mut rope = resampled(line, SPACING);
    let free = HELD..rope.len().saturating_sub(HELD);
    let mut kerbs = vec![NearKerbs::UNKNOWN; free.len()];
    let mut before = rope.clone();
    for _ in (0..MAX_ROUNDS).take_while(|_| !free.is_empty()) {
        straighten(&mut rope, ends, radius);
        for (point, kerbs) in rope[free.clone()].iter_mut().zip(&mut kerbs) {
            *point = kerbs.cleared(*point, room, layout);
        }
        (1..PASSES_IN_A_ROUND).for_each(|_| straighten(&mut rope, ends, radius));
        if rope.iter().zip(&before).all(|(now, then)| now.abs_diff_eq(*then, SETTLED)) {
            break;
        }
        before.copy_from_slice(&rope);
    }
    let least = least_radius(&rope);
    (rope, least)
}

/// Opens each bend that is tighter than `radius`, and spaces the points evenly.
fn straighten(rope: &mut [DVec2], [entry, exit]: [Ray; 2], radius: f64) {
    let last = rope.len() - 1;
    rope[1] = entry.at(rope[0].distance(rope[2]) / 2.0);
    rope[last - 1] = exit.at(-rope[last].distance(rope[last - 2]) / 2.0);
    let curvature = radius.recip();
    for at in 1..last {
        let chord = rope[at + 1] - rope[at - 1];
        let squared = chord.length_squared();
        let to_middle = rope[at - 1].midpoint(rope[at + 1]) - rope[at];
        // These three are shares of the chord.
        let along = to_middle.dot(chord) / squared;
        let bulge = to_middle.dot(chord.perp()) / squared;
        let allowed = squared.sqrt() * curvature / 8.0;
        let push = chord.perp() * (bulge - bulge.max(-allowed).min(allowed)) * (1.0 / 3.0);
        for (index, by) in [(at - 1, -push), (at, 2.0 * push + chord * along), (at + 1, -push)] {
            if (HELD..=last - HELD).contains(&index) {
                rope[index] += by;
            }
        }
    }
}

/// The few pieces of kerb that one point of the rope can touch while it stays near a place.
#[derive(Clone)]
struct NearKerbs {
    place: DVec2,
    pieces: Vec<[DVec2; 2]>,
}

impl NearKerbs {
    const UNKNOWN: Self = Self { place: DVec2::INFINITY, pieces: Vec::new() };

    /// A point of the carriageway, moved until it is `room` from the nearest kerb.
    fn cleared(&mut self, point: DVec2, room: f64, layout: &Layout) -> DVec2 {
        if point.distance(self.place) > KERB_SEARCH_SLACK {
            let reach = room + KERB_SEARCH_SLACK;
            let is_near = |&[from, to]: &[DVec2; 2]| distance_to_segment(point, from, to) < reach;
            self.place = point;
            self.pieces = layout.kerbs_near(point, reach).filter(is_near).collect();
        }
        let nearest_on = |&[from, to]: &[DVec2; 2]| {
            let on_kerb = from.lerp(to, nearest_share(point, from, to));
            (on_kerb.distance_squared(point), on_kerb, (to - from).perp())
        };
        let nearest = self.pieces.iter().map(nearest_on).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, on_kerb, off_road)) = nearest.filter(|found| found.0 < room * room) else {
            return point;
        };
        let away = (point - on_kerb).normalize_or_zero();
        on_kerb + if away.dot(off_road) > 0.0 { -away } else { away } * room
    }
}
