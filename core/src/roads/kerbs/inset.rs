//! Moving a face's outline inwards from the middle of its roads: to the kerb, then past the pavement.
//!
//! Each side moves parallel to itself. One that its neighbours overtake shrinks to their corner, which
//! is how sharp forks and junctions close together get one clean outline.

use glam::{DVec3, Vec3Swizzles};

use super::Side;
use crate::geometry::plane::at_height;

/// Moves the sides that are left by a further distance each.
///
/// A corner lies on the higher of its two surfaces.
pub(crate) fn inset(ring: &[Side], distance: impl Fn(&Side) -> f64) -> Vec<Side> {
    inset_with(ring, distance, f64::max)
}

/// `height` gives a corner's height from those of the two surfaces that meet there.
pub(super) fn inset_with(
    ring: &[Side],
    distance: impl Fn(&Side) -> f64,
    height: fn(f64, f64) -> f64,
) -> Vec<Side> {
    let is_new_cap = |side: &Side| side.is_fan && side.inner == side.outer;
    let left = ring.iter().filter(|side| !side.is_gone() || is_new_cap(side));
    let mut ring: Vec<_> = left.map(|side| Side { inner: side.outer, ..*side }).collect();
    let count = ring.len();
    if count < 3 {
        return Vec::new();
    }
    let corner = |ring: &[Side], before: usize, after: usize| {
        corner([&ring[before], &ring[after]].map(|side| (side, distance(side))), height)
    };
    // Each side's corner with the next one that is left.
    let mut ends: Vec<_> = (0..count)
        .map(|at| corner(&ring, at, (at + 1) % count).unwrap_or(ring[at].inner[1]))
        .collect();
    let mut links: Vec<_> =
        (0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])).collect();
    let overtaken = |ends: &[DVec3], at: usize, before: usize| {
        let [now, then] = [ends[at] - ends[before], ring[at].inner[1] - ring[at].inner[0]]
            .map(|run| run.xz().dot(ring[at].heading));
        // A sliver that had to climb to a higher road's corner would be a step.
        let least = 0.01 + 4.0 * (ends[at].y - ends[before].y).abs();
        (now < least.min(0.01 + 0.6 * then) && now < then).then(|| then / (then - now))
    };
    let (mut left, mut suspects): (_, Vec<_>) = (
        count,
        (0..count).filter(|&at| overtaken(&ends, at, (at + count - 1) % count).is_some()).collect(),
    );
    while !suspects.is_empty() {
        // The first to vanish as the outline moves goes first.
        let when = |&at: &usize| {
            links[at].and_then(|[before, _]| overtaken(&ends, at, before)).unwrap_or(-1.0)
        };
        let first = (0..suspects.len().min(64))
            .min_by(|&a, &b| when(&suspects[a]).total_cmp(&when(&suspects[b])))
            .unwrap_or(0);
        let at = suspects.swap_remove(first);
        let Some([before, after]) =
            links[at].filter(|&[before, _]| overtaken(&ends, at, before).is_some())
        else {
            continue;
        };
        if left == 3 {
            return filled(ring);
        }
        let closes = ring[before].heading.dot(ring[after].heading) > 0.0
            || ring[before].heading.perp_dot(ring[after].heading) > 0.0;
        if let Some(point) = corner(&ring, before, after).filter(|_| closes) {
            (ends[before], links[at], left) = (point, None, left - 1);
            links[before] = links[before].map(|[earlier, _]| [earlier, after]);
            links[after] = links[after].map(|[_, later]| [before, later]);
            suspects.extend([before, after]);
        } else if left <= 4 {
            return filled(ring);
        }
    }
    let first = links.iter().position(Option::is_some).unwrap_or(0);
    let mut start = ends[links[first].map_or(first, |[before, _]| before)];
    for at in (first..count).chain(0..first) {
        let end = if links[at].is_some() { ends[at] } else { start };
        ring[at].is_fan |= links[at].is_none();
        (ring[at].outer, start) = ([start, end], end);
    }
    ring
}

/// A face too small to keep any outline is paved right across.
fn filled(mut ring: Vec<Side>) -> Vec<Side> {
    let middle = ring.iter().map(|side| side.inner[0]).sum::<DVec3>() / ring.len() as f64;
    ring.iter_mut().for_each(|side| (side.outer, side.is_fan) = ([middle; 2], true));
    ring
}

/// Where two sides meet once each has moved. Opposite sides do not.
fn corner(
    [(before, first), (after, second)]: [(&Side, f64); 2],
    height: fn(f64, f64) -> f64,
) -> Option<DVec3> {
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
        start + before.heading * (to + normals[1] * second - start).perp_dot(after.heading) / sine
    } else {
        return None;
    };
    Some(at_height(point, height(before.surface(point), after.surface(point))))
}
