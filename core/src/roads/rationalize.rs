//! Traced lines become roads that an engineer would build.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::network::{Freedom, Line, Network, tightest_bend};
use super::{RoadClass, RoadSettings, Roads};
use crate::geometry::curves::Ray;
use crate::geometry::plane::{at_height, distance_to_segment};
use crate::roads::HalfEdge;
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// The cosine of the sharpest turn that an artery takes through a junction.
const STRAIGHT_ON: f64 = 0.8;

/// The most that one piece of a fillet turns.
const FILLET_TURN: f64 = 0.16;

/// Bends are made this many times as wide as a car needs, since their points are spaced again later.
const BEND_MARGIN: f64 = 1.4;

/// The stage `city::rationalize`, which describes it.
pub(crate) fn rationalize(
    traced: &Roads,
    land: &Heightfield,
    settings: &RoadSettings,
    job: Job,
) -> Result<Roads, JobError> {
    let straighten = |chain: Vec<HalfEdge>| {
        let freedom =
            if traced.edges()[chain[0] / 2].drawn { Freedom::Drawn } else { Freedom::Traced };
        let mut line = Line::along(traced, &chain, freedom);
        line.points.iter_mut().for_each(|point| point.y = f64::NAN);
        let ends = [traced.start(chain[0]), traced.end(chain[chain.len() - 1])];
        straightened(line, ends.map(|node| traced.fan(node).len() > 1), settings)
    };
    let mut lines =
        settings.threads.map(traced.chains(|half| artery_onward(traced, half)), straighten);
    super::network::join_ends(&mut lines, 0.1);
    build(&lines, &[], land, settings, job)
}

/// Joins lines into streets, and gives heights to those that can be built. Drawn ones pass through the
/// `given` points. Pinned lines shape the others, and are not in the result.
pub(super) fn build(
    lines: &[Line],
    given: &[DVec3],
    land: &Heightfield,
    settings: &RoadSettings,
    job: Job,
) -> Result<Roads, JobError> {
    job.reached(1, 5)?;
    let mut network = Network::planarize(lines, settings);
    job.reached(2, 5)?;
    network.space_points(settings);
    network.remove_clashes(land, settings);
    network.open_small_blocks(settings);
    job.reached(3, 5)?;
    let roads = network.lift(given, land, settings);
    job.reached(5, 5)?;
    Ok(roads)
}

/// The like road that goes most nearly straight on, if the choice is mutual.
fn artery_onward(roads: &Roads, half: HalfEdge) -> Option<HalfEdge> {
    let straightest = |arriving: HalfEdge| {
        let kind = |half: HalfEdge| {
            roads.edges().get(half / 2).map(|edge| (edge.class, edge.width, edge.drawn))
        };
        let alike = roads
            .fan(roads.end(arriving))
            .iter()
            .copied()
            .filter(|&out| out != arriving ^ 1 && kind(out) == kind(arriving));
        let through_junction = roads.fan(roads.end(arriving)).len() > 2;
        if !through_junction {
            return alike.min();
        }
        let alignment = |out: &HalfEdge| roads.heading(arriving).dot(roads.heading(*out));
        alike
            .filter(|out| alignment(out) > STRAIGHT_ON)
            .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
    };
    straightest(half).filter(|&out| straightest(out ^ 1) == Some(half ^ 1))
}

/// `ends_on_road` says which of its ends must still meet a road once that has moved.
pub(super) fn straightened(line: Line, ends_on_road: [bool; 2], settings: &RoadSettings) -> Line {
    let rules = &settings.rationalize;
    let path = match line.freedom {
        Freedom::Pinned => return line,
        Freedom::Drawn if line.points.iter().any(|point| point.is_finite()) => return line,
        Freedom::Drawn => decimated(&line.outline(), 0.001),
        Freedom::Traced => {
            let reach = if line.class != RoadClass::Minor {
                rules.major_fillet
            } else {
                rules.minor_fillet
            };
            let mut path = decimated(&line.outline(), rules.tolerance);
            let radius = BEND_MARGIN * tightest_bend(line.width);
            merge_crowded_corners(&mut path, radius);
            path = filleted(&path, reach, radius);
            let last = path.len() - 1;
            if last > 0 && line.points[0].xz() != line.points[line.points.len() - 1].xz() {
                for ([end, inner], _) in
                    [[0, 1], [last, last - 1]].into_iter().zip(ends_on_road).filter(|each| each.1)
                {
                    let outwards = (path[end] - path[inner]).normalize_or_zero();
                    path[end] += outwards * (2.0 * rules.tolerance + 1.0);
                }
            }
            path
        }
    };
    Line { points: path.into_iter().map(|point| at_height(point, f64::NAN)).collect(), ..line }
}

/// Ramer, Douglas and Peucker.
pub(crate) fn decimated(path: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    // Long lines go in pieces, which bounds the worst case.
    let pieces = (0..path.len() - 1)
        .step_by(256)
        .rev()
        .map(|first| (first, (first + 256).min(path.len() - 1)));
    let (mut kept, mut waiting): (_, Vec<_>) = (vec![path[0]], pieces.collect());
    while let Some((first, last)) = waiting.pop() {
        let strays = (first + 1..last)
            .map(|at| (at, distance_to_segment(path[at], path[first], path[last])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, distance)) if distance > tolerance => {
                waiting.extend([(at, last), (first, at)])
            }
            _ => kept.push(path[last]),
        }
    }
    kept
}

/// How far before a corner a quadratic Bézier curve must start, to be nowhere tighter than `radius`.
fn reach_for(radius: f64, [before, corner, after]: [DVec2; 3]) -> f64 {
    let cosine = (corner - before).normalize_or_zero().dot((after - corner).normalize_or_zero());
    radius * (2.0 * (1.0 - cosine).max(0.0)).sqrt() / (1.0 + cosine)
}

/// Makes one corner of each two that are too close for curves of some radius.
fn merge_crowded_corners(path: &mut Vec<DVec2>, radius: f64) {
    let mut at = 0;
    while let Some(&[a, b, c, d]) = path.get(at..).and_then(<[_]>::first_chunk) {
        let needed = reach_for(radius, [a, b, c]).max(reach_for(radius, [b, c, d]));
        if 2.0 * needed <= b.distance(c) {
            at += 1;
            continue;
        }
        // Where the outer legs meet nearby, neither has to move.
        let into = Ray::through([a, b]);
        let meeting = into.at(into.distance_to_line(Ray::through([c, d])));
        let middle = b.midpoint(c);
        let is_near =
            meeting.distance(middle) < b.distance(c) && (meeting - b).dot(c - meeting) > 0.0;
        path[at + 1] = if is_near { meeting } else { middle };
        path.remove(at + 2);
        at = at.saturating_sub(2);
    }
}

/// Turns each corner into a quadratic Bézier curve that starts up to `reach` before it, or further if
/// it would be tighter than `radius`.
fn filleted(path: &[DVec2], reach: f64, radius: f64) -> Vec<DVec2> {
    let mut rounded = vec![path[0]];
    for &[before, corner, after] in path.array_windows() {
        let reach = reach.max(reach_for(radius, [before, corner, after]));
        let reach = reach.min(corner.distance(before) / 2.0).min(corner.distance(after) / 2.0);
        let [from, to] =
            [before, after].map(|towards| corner + (towards - corner).normalize_or_zero() * reach);
        let pieces = ((corner - before).angle_to(after - corner).abs() / FILLET_TURN)
            .min(reach / 1.5)
            .max(1.0)
            .ceil();
        let shares = (0..=pieces as u32).map(|piece| f64::from(piece) / pieces);
        rounded.extend(
            shares.map(|share| from.lerp(corner, share).lerp(corner.lerp(to, share), share)),
        );
    }
    rounded.extend(path[1..].last());
    rounded.dedup_by(|a, b| a.distance_squared(*b) < 1e-6);
    rounded
}
