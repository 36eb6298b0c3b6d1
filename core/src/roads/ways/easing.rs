//! Bending a curve that a car cannot follow until it can, as if it were a stiff rope between the kerbs.

use glam::DVec2;

use crate::geometry::curves::Ray;
use crate::geometry::plane::resampled;
use crate::roads::layout::Layout;

/// The distance between the rope's points, in metres.
const SPACING: f64 = 0.7;
const PASSES: usize = 1500;

/// The radius of the circle through three points.
fn radius_at([before, middle, after]: [DVec2; 3]) -> f64 {
    let twice_area = (middle - before).perp_dot(after - before).abs();
    before.distance(middle) * middle.distance(after) * after.distance(before) / (2.0 * twice_area)
}

/// A line with the same ends, whose bends are wider than `radius` and which keeps `room` from the kerbs,
/// as nearly as those allow. Also returns its least radius.
pub(super) fn eased(
    line: &[DVec2],
    [entry, exit]: [Ray; 2],
    radius: f64,
    room: f64,
    layout: &Layout,
) -> (Vec<DVec2>, f64) {
    let mut rope = resampled(line, SPACING);
    let count = rope.len();
    for pass in 0..PASSES * usize::from(count > 4) {
        // The second point from each end holds that end's heading.
        rope[1] = entry.at(rope[0].distance(rope[2]) / 2.0);
        rope[count - 2] = exit.at(-rope[count - 1].distance(rope[count - 3]) / 2.0);
        for at in 1..count - 1 {
            let (chord, length) = (rope[at + 1] - rope[at - 1]).normalize_and_length();
            let to_middle = rope[at - 1].midpoint(rope[at + 1]) - rope[at];
            let bulge = to_middle.dot(chord.perp());
            let allowed = length * length / (8.0 * radius);
            let excess = chord.perp() * (bulge - bulge.clamp(-allowed, allowed));
            let moves =
                [-excess / 3.0, excess * 2.0 / 3.0 + chord * to_middle.dot(chord), -excess / 3.0];
            for (index, by) in
                (at - 1..).zip(moves).filter(|(index, _)| (2..count - 2).contains(index))
            {
                rope[index] += by;
            }
        }
        if pass % 4 == 0 {
            rope[2..count - 2]
                .iter_mut()
                .for_each(|point| *point = layout.clear_of_kerb(*point, room));
        }
    }
    let least = rope.array_windows().copied().map(radius_at).fold(f64::MAX, f64::min);
    (rope, least)
}
