//! Geometry on the ground plane. A point's `y` is the world's z.

use glam::{DVec2, DVec3, Vec3Swizzles};

pub(crate) fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(crate) fn at_height(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

/// The turn about +Y that points a thing's front, +Z, along `direction`.
pub(crate) fn yaw_towards(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

/// Where the front of a thing turned by `yaw` points.
pub(crate) fn facing(yaw: f64) -> DVec2 {
    DVec2::new(libm::sin(yaw), libm::cos(yaw))
}

/// How far along a segment, from 0 to 1, it comes nearest to a point.
pub(crate) fn nearest_share(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE))
        .clamp(0.0, 1.0)
}

pub(crate) fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    point.distance(from.lerp(to, nearest_share(point, from, to)))
}

/// Each side of a polygon, as its two ends.
#[inline]
pub(crate) fn sides<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    (0..polygon.len()).map(|at| (polygon[at], *polygon.get(at + 1).unwrap_or(&polygon[0])))
}

/// Whether a convex polygon of either winding holds a point.
pub(crate) fn convex_contains(polygon: &[DVec2], point: DVec2) -> bool {
    let turns = || sides(polygon).map(|(from, to)| (to - from).perp_dot(point - from));
    turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0)
}

/// The widest gap between two convex polygons along any side's normal. It is negative by the depth
/// of an overlap, and never more than their true distance.
pub(crate) fn separation(first: &[DVec2], second: &[DVec2]) -> f64 {
    let extent =
        |polygon: &[DVec2], axis: DVec2| range(polygon.iter().map(|point| point.dot(axis)));
    sides(first)
        .chain(sides(second))
        .filter_map(|(from, to)| (to - from).perp().try_normalize())
        .map(|axis| {
            let [low, high] = extent(first, axis);
            let [start, end] = extent(second, axis);
            (start - high).max(low - end)
        })
        .fold(f64::MIN, f64::max)
}

/// The least and the greatest.
pub(crate) fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values
        .into_iter()
        .fold([f64::MAX, f64::MIN], |[low, high], each| [low.min(each), high.max(each)])
}

/// The corners of the box around some points.
pub(crate) fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &each| [min.min(each), max.max(each)])
}

pub(crate) fn length(path: &[DVec2]) -> f64 {
    // `sum` would give a lone point a length of -0, which messages would show.
    path.windows(2).fold(0.0, |total, pair| total + pair[0].distance(pair[1]))
}

/// Points evenly spread along a path, at most `spacing` apart, with both its ends.
pub(crate) fn resampled(path: &[DVec2], spacing: f64) -> Vec<DVec2> {
    let total = length(path);
    let step = total / (total / spacing).ceil().max(1.0);
    let mut points: Vec<_> = path.first().copied().into_iter().collect();
    let mut walked = 0.0;
    for pair in path.windows(2).filter(|pair| pair[0] != pair[1]) {
        let stretch = pair[0].distance(pair[1]);
        while points.len() as f64 * step < (walked + stretch).min(total - step / 2.0) {
            points.push(pair[0].lerp(pair[1], (points.len() as f64 * step - walked) / stretch));
        }
        walked += stretch;
    }
    points.extend(path.last().filter(|_| total > 0.0));
    points
}

/// Averages each inner value with its neighbours, `passes` times.
pub(crate) fn smooth<T>(values: &mut [T], passes: usize)
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
{
    for _ in 0..passes {
        let Some(&(mut before)) = values.first() else { return };
        for at in 1..values.len() - 1 {
            let mean = (before + values[at + 1]) * 0.25 + values[at] * 0.5;
            before = std::mem::replace(&mut values[at], mean);
        }
    }
}

pub(crate) fn flattened(path: &[DVec3]) -> Vec<DVec2> {
    path.iter().map(|point| point.xz()).collect()
}

/// How far along each of two segments they cross, if they do.
pub(crate) fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<[f64; 2]> {
    let area = (b - a).perp_dot(d - c);
    let shares = [(c - a).perp_dot(d - c) / area, (c - a).perp_dot(b - a) / area];
    // Rounding gives segments on one line a crossing anywhere along it.
    let parallel = area * area <= 1e-16 * a.distance_squared(b) * c.distance_squared(d);
    (!parallel && shares.iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share)))
        .then(|| shares.map(|share| share.clamp(0.0, 1.0)))
}

/// The distance between two segments.
pub(crate) fn gap_between(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    if crossing(first, second).is_some() {
        return 0.0;
    }
    let from_ends = |ends: [DVec2; 2], [from, to]: [DVec2; 2]| {
        distance_to_segment(ends[0], from, to).min(distance_to_segment(ends[1], from, to))
    };
    from_ends(first, second).min(from_ends(second, first))
}

/// Where a segment crosses the lines of a lattice, along whichever axis it runs more: how far along it
/// each is, from 0 to 1, and the line's number. Things spaced so along a road need no count from its start.
pub(crate) fn lattice_crossings(
    [from, to]: [DVec2; 2],
    pitch: f64,
) -> impl Iterator<Item = (f64, i64)> {
    let axis = (to - from).abs().max_position();
    let [start, end] = [from, to].map(|point| point[axis] / pitch);
    let lines = start.min(end).ceil() as i64..start.max(end).ceil() as i64;
    lines.map(move |line| ((line as f64 - start) / (end - start), line))
}

/// Whether a polygon of any shape holds a point, by the even-odd rule.
pub(crate) fn polygon_contains(sides: impl Iterator<Item = (DVec2, DVec2)>, point: DVec2) -> bool {
    let crosses = |&(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y)
            && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    sides.filter(crosses).count() % 2 == 1
}
