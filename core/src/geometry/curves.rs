//! Arcs on the ground plane, as lists of points. A positive turn is towards `perp`.

use std::f64::consts::TAU;

use glam::DVec2;

/// A turn of fewer radians is left as a corner.
const LEAST_TURN: f64 = 0.03;
/// A fillet leaves this share of a path's first and last legs, so that their headings stand.
const KEPT_SHARE: f64 = 0.05;

/// A point, and a heading of length 1.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub point: DVec2,
    pub heading: DVec2,
}

impl Ray {
    pub(crate) fn through([from, to]: [DVec2; 2]) -> Self {
        Self { point: from, heading: (to - from).normalize_or(DVec2::X) }
    }

    pub(crate) fn at(self, distance: f64) -> DVec2 {
        self.point + self.heading * distance
    }

    pub(crate) fn reversed(self) -> Self {
        Self { heading: -self.heading, ..self }
    }

    /// How far along it another's line crosses, unless they are parallel.
    pub(crate) fn distance_to_line(self, other: Self) -> f64 {
        (other.point - self.point).perp_dot(other.heading) / self.heading.perp_dot(other.heading)
    }
}

/// The points after `from` on its way round a centre, with no piece turning more than `piece_turn`.
fn arc(centre: DVec2, from: DVec2, turn: f64, piece_turn: f64) -> impl Iterator<Item = DVec2> {
    let pieces = (turn.abs() / piece_turn).ceil().max(1.0);
    let step = DVec2::from_angle(turn / pieces);
    let spokes = std::iter::successors(Some(from - centre), move |&spoke| Some(step.rotate(spoke)));
    spokes.skip(1).take(pieces as usize).map(move |spoke| centre + spoke)
}

/// The radius of a line's tightest bend, as length over turn. A circle through three points would
/// take a line that doubles back for a straight one.
pub(crate) fn least_radius(line: &[DVec2]) -> f64 {
    let radius = |[a, b, c]: &[DVec2; 3]| {
        a.distance(*b).midpoint(b.distance(*c)) / (b - a).angle_to(c - b).abs()
    };
    line.array_windows().map(radius).fold(f64::MAX, f64::min)
}

/// A curve that turns positively from one ray into another. It is close to a circle's arc if one fits.
pub(crate) fn arc_between([start, end]: [Ray; 2], piece_turn: f64) -> Option<Vec<DVec2>> {
    let turn = Some(start.heading.angle_to(end.heading)).filter(|&turn| turn > LEAST_TURN)?;
    let cosine = libm::cos(turn / 4.0);
    // The handles with which a cubic Bézier curve is nearest to an arc.
    let handle = start.point.distance(end.point) / (3.0 * cosine * cosine);
    let [a, b, c, d] = [start.point, start.at(handle), end.at(-handle), end.point];
    // An even count puts a point in the middle.
    let pieces = 2.0 * (turn / piece_turn / 2.0).ceil();
    let point = |piece: u32| {
        let share = f64::from(piece) / pieces;
        let middle = b.lerp(c, share);
        a.lerp(b, share).lerp(middle, share).lerp(middle.lerp(c.lerp(d, share), share), share)
    };
    Some((0..=pieces as u32).map(point).collect())
}

/// A path that swings out from one ray, turns negatively round a circle, and swings back into another.
pub(crate) fn loop_round(
    centre: DVec2,
    radius: f64,
    [start, end]: [Ray; 2],
    piece_turn: f64,
) -> Option<Vec<DVec2>> {
    // The centre of the arc that leaves a ray and touches the circle from outside, and where it touches.
    let neck = |ray: Ray| {
        let offset = ray.point - centre;
        let room = radius - offset.dot(ray.heading.perp());
        let own_radius = (offset.length_squared() - radius * radius) / (2.0 * room);
        let own_centre = ray.point + ray.heading.perp() * own_radius;
        let touch = centre + (own_centre - centre).normalize_or_zero() * radius;
        (room > 0.01 && own_radius > 0.01).then_some((own_centre, touch))
    };
    let (first_centre, entry) = neck(start)?;
    let (last_centre, exit) = neck(end)?;
    let turn = |centre: DVec2, from: DVec2, to: DVec2| (from - centre).angle_to(to - centre);
    let mut points = vec![start.point];
    points.extend(arc(
        first_centre,
        start.point,
        turn(first_centre, start.point, entry),
        piece_turn,
    ));
    points.extend(arc(centre, entry, turn(centre, entry, exit).rem_euclid(TAU) - TAU, piece_turn));
    points.extend(arc(last_centre, exit, turn(last_centre, exit, end.point), piece_turn));
    *points.last_mut()? = end.point;
    Some(points)
}

/// A path with an arc at each corner, and the least radius of those. `radius_for` gives the radius that a
/// turn should have, which is reduced where the legs are too short.
pub(crate) fn filleted(
    path: &[DVec2],
    radius_for: impl Fn(f64) -> f64,
    piece_turn: f64,
) -> (Vec<DVec2>, f64) {
    let legs =
        Vec::from_iter(path.array_windows().map(|[from, to]| (to - from).normalize_and_length()));
    let corner = |[before, after]: &[(DVec2, f64); 2]| {
        let turn = if before.0 == after.0 { 0.0 } else { before.0.angle_to(after.0) };
        let tangent = if turn.abs() > LEAST_TURN { libm::tan(turn.abs() / 2.0) } else { 0.0 };
        (turn, tangent)
    };
    let ends = (0.0, 0.0);
    let corners =
        Vec::from_iter([ends].into_iter().chain(legs.array_windows().map(corner)).chain([ends]));
    // The radius that the corners at both ends of a leg could share.
    let room =
        |leg: usize| (1.0 - KEPT_SHARE) * legs[leg].1 / (corners[leg].1 + corners[leg + 1].1);
    let mut points = vec![path[0]];
    let mut least_radius = f64::INFINITY;
    for (at, &(turn, tangent)) in corners.iter().enumerate().take(path.len()).skip(1) {
        if tangent == 0.0 {
            points.push(path[at]);
            continue;
        }
        let radius = radius_for(turn).min(room(at - 1)).min(room(at));
        let heading = legs[at - 1].0;
        let start = path[at] - heading * radius * tangent;
        points.push(start);
        let piece_turn = piece_turn.min(0.51 * turn.abs());
        points.extend(arc(
            start + heading.perp() * radius * turn.signum(),
            start,
            turn,
            piece_turn,
        ));
        least_radius = least_radius.min(radius);
    }
    (points, least_radius)
}
