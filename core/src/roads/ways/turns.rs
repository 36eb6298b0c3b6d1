//! The curve from one lane to another through an intersection.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};

use super::easing::eased;
use super::lanes::{Port, sideways};
use crate::geometry::curves::{Ray, filleted, least_radius, loop_round};
use crate::geometry::plane::{flattened, resampled};
use crate::roads::layout::{Intersection, Layout};

/// The most that one piece of a curve turns, in radians.
pub(super) const PIECE_TURN: f64 = 0.15;
/// Two lines that differ by fewer radians run the same way.
const PARALLEL: f64 = 0.35;

// In metres.
/// The tightest that a car turns, and the room that its middle needs from a kerb.
const LEAST_RADIUS: f64 = 4.6;
const KERB_ROOM: f64 = 1.15;
/// A turn beside a kerb is this much wider than the kerb's own.
const BESIDE_KERB: f64 = 1.2;
const ACROSS_RADIUS: f64 = 9.0;
const SLIGHT_BEND_RADIUS: f64 = 40.0;
/// From the line round a turning circle to its kerb, from the most wanted to the least.
const CIRCLE_GAPS: [f64; 4] = [2.0, 1.5, 2.4, 3.2];
const PROBE_STEP: f64 = 1.2;
const SHORTEST_LEG: f64 = 0.5;
const FURTHEST_CORNER: f64 = 200.0;

pub(super) struct Course {
    pub line: Vec<DVec2>,
    /// That of its tightest bend.
    pub radius: f64,
    /// 1 or more if a car can follow it, and less the further it is from that.
    pub ease: f64,
}

impl Course {
    fn judged((line, radius): (Vec<DVec2>, f64), room: f64, layout: &Layout) -> Self {
        let probes = resampled(&line, PROBE_STEP);
        let gap =
            probes.iter().map(|&point| layout.distance_to_kerb(point, room)).fold(room, f64::min);
        let is_paved = gap == room || probes.iter().all(|&point| layout.height(point).is_some());
        let ease = (gap / room).min(radius / LEAST_RADIUS) - f64::from(!is_paved);
        Self { line, radius, ease }
    }

    /// Itself bent to suit a car, if that makes it easier. This is slow, so it is kept for turns that are needed.
    pub(super) fn eased(
        self,
        [entry, exit]: [&Port; 2],
        intersection: &Intersection,
        layout: &Layout,
    ) -> Self {
        let room = room_from_kerb(entry, intersection, layout);
        let rays = [entry.ray, exit.ray];
        let bend = |line: &[DVec2]| {
            Self::judged(eased(line, rays, LEAST_RADIUS, room, layout), room, layout)
        };
        let easier = |a: Self, b: Self| std::cmp::max_by(a, b, |a, b| a.ease.total_cmp(&b.ease));
        let looped = (entry.arm == exit.arm).then(|| bend(&rough_loop(rays, intersection, layout)));
        [bend(&self.line)].into_iter().chain(looped).fold(self, easier)
    }
}

/// The corners of a way round a turning circle, for a road that bends too near it for an exact one.
fn rough_loop([entry, exit]: [Ray; 2], intersection: &Intersection, layout: &Layout) -> Vec<DVec2> {
    const EIGHTHS: u8 = 8;
    let centre = intersection.anchor;
    let radius = layout.design.turning_radius - CIRCLE_GAPS[0];
    let [way_in, way_out] = [entry, exit].map(|ray| up_to_circle(ray.point, intersection, layout));
    let neck = way_in[way_in.len() - 1].midpoint(way_out[way_out.len() - 1]);
    let to_mouth = (neck - centre).normalize_or_zero() * radius;
    let step = -layout.design.kept_side() * TAU / f64::from(EIGHTHS);
    let round =
        (1..EIGHTHS).map(|at| centre + DVec2::from_angle(step * f64::from(at)).rotate(to_mouth));
    way_in.into_iter().chain(round).chain(way_out.into_iter().rev()).collect()
}

/// The line from the end of a lane to the rim of the turning circle, keeping its place across the road.
fn up_to_circle(from: DVec2, intersection: &Intersection, layout: &Layout) -> Vec<DVec2> {
    let ([arm], []) = (&intersection.arms[..], &intersection.inner[..]) else { return vec![from] };
    let stretch = &layout.stretches[arm.stretch];
    let rim = stretch.station_from(arm.end, layout.design.turning_radius + CIRCLE_GAPS[0]);
    let aside = (from - arm.mouth).dot(arm.heading.perp());
    let (span, offset) = match arm.end {
        0 => (rim..stretch.span().start, aside),
        _ => (stretch.span().end..rim, -aside),
    };
    if span.end - span.start < LEAST_RADIUS {
        return vec![from];
    }
    let mut line = flattened(&stretch.line(&span, offset, layout.roads));
    if arm.end == 0 {
        line.reverse();
    }
    line[0] = from;
    line
}

fn room_from_kerb(entry: &Port, intersection: &Intersection, layout: &Layout) -> f64 {
    let edge = &intersection.arms[entry.arm].edge;
    KERB_ROOM.min(0.45 * edge.width / f64::from(layout.design.lanes(edge)))
}

/// The first curve that a car can follow, or else the nearest to one. It is `None` if one-way roads
/// allow no way.
pub(super) fn course(
    entry: &Port,
    exit: &Port,
    intersection: &Intersection,
    layout: &Layout,
) -> Option<Course> {
    let rays = [entry.ray, exit.ray];
    let room = room_from_kerb(entry, intersection, layout);
    let kept_side = layout.design.kept_side();
    let curves = |corners: Vec<DVec2>| {
        let usual = move |turn: f64| match turn * kept_side {
            turn if turn.abs() < PARALLEL => SLIGHT_BEND_RADIUS,
            0.0.. => (layout.design.kerb_radius + BESIDE_KERB).max(LEAST_RADIUS),
            _ => ACROSS_RADIUS,
        };
        [1.0, 0.7, 0.0].into_iter().map(move |share| {
            filleted(&corners, |turn| (share * usual(turn)).max(LEAST_RADIUS), PIECE_TURN)
        })
    };
    let is_turning_round = entry.arm == exit.arm;
    let loops =
        if is_turning_round { turning_loops(rays, intersection, layout) } else { Vec::new() };
    let by_lanes = match is_turning_round {
        true => None,
        false => corners_along(rays, &inner_lines(entry, exit, intersection, layout)?),
    };
    let gap = entry.ray.point.distance(exit.ray.point);
    let shares = if is_turning_round { [0.52, 0.7, 1.0] } else { [0.3, 0.42, 0.2] };
    let direct = shares.map(|share| {
        vec![rays[0].point, rays[0].at(share * gap), rays[1].at(-share * gap), rays[1].point]
    });

    let mut best: Option<Course> = None;
    for course in loops
        .into_iter()
        .chain(by_lanes.into_iter().chain(direct).flat_map(curves))
        .map(|curve| Course::judged(curve, room, layout))
    {
        if course.ease >= 1.0 {
            return Some(course);
        }
        best = best.filter(|best| best.ease >= course.ease).or(Some(course));
    }
    best
}

/// Curves round the turning circle of a dead end, or round any node of a larger intersection.
fn turning_loops(
    rays: [Ray; 2],
    intersection: &Intersection,
    layout: &Layout,
) -> Vec<(Vec<DVec2>, f64)> {
    let roads = layout.roads;
    let stretch_ends = intersection.arms.iter().map(|arm| (arm.stretch, arm.end));
    let stretch_ends =
        stretch_ends.chain(intersection.inner.iter().flat_map(|&inner| [(inner, 0), (inner, 1)]));
    let nodes = stretch_ends.map(|(stretch, end)| layout.stretches[stretch].node(end, roads));
    let keeps_right = layout.design.kept_side() > 0.0;
    let rays = if keeps_right { rays } else { [rays[1].reversed(), rays[0].reversed()] };
    let round = |(node, gap): (usize, f64)| {
        let centre = roads.nodes()[node].xz();
        let outer = layout.design.turning_radius.max(roads.edge_of(roads.fan(node)[0]).width / 2.0);
        let offsets = rays.map(|ray| (ray.point - centre).dot(ray.heading.perp()));
        let radius = (outer - gap).max(offsets[0].max(offsets[1]) + 0.05);
        let mut line = loop_round(centre, radius, rays, PIECE_TURN)?;
        if !keeps_right {
            line.reverse();
        }
        // The curves into the circle may be tighter than the circle.
        let least = least_radius(&line).min(radius);
        Some((line, least))
    };
    nodes.flat_map(|node| CIRCLE_GAPS.map(|gap| (node, gap))).filter_map(round).collect()
}

/// The lane's line along each edge by which the shortest way inside an intersection goes.
fn inner_lines(
    entry: &Port,
    exit: &Port,
    intersection: &Intersection,
    layout: &Layout,
) -> Option<Vec<[DVec2; 2]>> {
    let Layout { roads, stretches, design, .. } = layout;
    let [first, last] = [entry, exit].map(|port| {
        let arm = &intersection.arms[port.arm];
        stretches[arm.stretch].node(arm.end, roads)
    });
    let mut seen = vec![first];
    let mut waiting = VecDeque::from([(first, Vec::new())]);
    loop {
        let (node, lines) = waiting.pop_front()?;
        if node == last {
            return Some(lines);
        }
        for (stretch, end) in
            intersection.inner.iter().flat_map(|&at| [(&stretches[at], 0), (&stretches[at], 1)])
        {
            let far = stretch.node(1 - end, roads);
            if stretch.node(end, roads) != node
                || !roads.allows(stretch.leaving(end))
                || seen.contains(&far)
            {
                continue;
            }
            let offsets = Vec::from_iter(design.lane_offsets(roads.edge_of(stretch.halves[0])));
            let offset = sideways(offsets[entry.lane_within(offsets.len())], end, layout);
            let mut corners = stretch.line(&(0.0..stretch.length()), offset, roads);
            if end == 1 {
                corners.reverse();
            }
            let more = corners.array_windows().map(|[from, to]| [from.xz(), to.xz()]);
            seen.push(far);
            waiting.push_back((far, lines.iter().copied().chain(more).collect()));
        }
    }
}

/// The corners of a path that keeps to the entry's line, then to each inner line, and then to the exit's.
fn corners_along([entry, exit]: [Ray; 2], inner: &[[DVec2; 2]]) -> Option<Vec<DVec2>> {
    let rays = Vec::from_iter(
        [entry].into_iter().chain(inner.iter().copied().map(Ray::through)).chain([exit]),
    );
    let mut corners = vec![entry.point];
    for (at, &[from, to]) in rays.array_windows().enumerate() {
        let is_last = at == inner.len();
        corners.push(match from.heading.angle_to(to.heading).abs() > PARALLEL {
            true => from.at(from.distance_to_line(to)),
            false if at == 0 && is_last => return None,
            false if at == 0 => from.at((to.point - from.point).dot(from.heading) / 2.0),
            false if is_last => to.at((inner[at - 1][1] - to.point).dot(to.heading) / 2.0),
            false => inner[at - 1][1].midpoint(to.point),
        });
    }
    corners.push(exit.point);
    let goes_forward =
        |leg: usize| (corners[leg + 1] - corners[leg]).dot(rays[leg].heading) > SHORTEST_LEG;
    let last = rays.len() - 1;
    // A corner may overtake a slight bend of an inner line.
    let is_kept = |&at: &usize| at <= 1 || at >= last || goes_forward(at - 1) && goes_forward(at);
    let mut kept = Vec::from_iter((0..corners.len()).filter(is_kept).map(|at| corners[at]));
    kept.dedup_by(|a, b| a.distance(*b) < 0.01);
    // Lines that are nearly opposite meet far away, or never.
    let is_near =
        |corner: &DVec2| rays.iter().any(|ray| ray.point.distance(*corner) < FURTHEST_CORNER);
    (goes_forward(0) && goes_forward(last) && corners.iter().all(is_near)).then_some(kept)
}
