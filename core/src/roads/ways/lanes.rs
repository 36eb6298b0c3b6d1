//! The lanes along each stretch, and the choice of those that lead through each intersection.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::rules::{self, Movement, Signal};
use super::turns::{Course, PIECE_TURN, course};
use super::{Way, WayKind};
use crate::geometry::curves::{Ray, filleted};
use crate::geometry::plane::{at_height, flattened};
use crate::roads::layout::{Intersection, Layout, Stretch};
use crate::threads::Threads;

// In metres.
/// The radius with which a lane takes a slight bend, where there is room.
const BEND_RADIUS: f64 = 40.0;
/// How far apart the surface is measured along a street, and through a junction.
const STREET_STEP: f64 = 3.5;
const JUNCTION_STEP: f64 = 1.0;
/// A point this near the line between its neighbours is left out.
const TOLERANCE: f64 = 0.01;

/// The sideways acceleration that a driver accepts, in m/s².
const CORNERING: f64 = 2.5;
const LEAST_SPEED: f64 = 2.0;
/// Easing only ever approaches an ease of 1, and a car can follow a curve that has this much.
const EASED_ENOUGH: f64 = 0.94;
/// A movement that turns by fewer radians goes straight on.
pub(super) const STRAIGHT_ON: f64 = 0.7;

/// Where a lane enters or leaves an intersection.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub arm: usize,
    /// Counted from the middle of the road, of so many in its direction.
    lane: usize,
    lanes: usize,
    /// In the direction of travel.
    pub ray: Ray,
}

impl Port {
    /// The like lane of a road with so many.
    pub(super) fn lane_within(&self, lanes: usize) -> usize {
        if self.lane + 1 == self.lanes { lanes - 1 } else { self.lane.min(lanes - 1) }
    }
}

pub(super) fn all(
    layout: &Layout,
    owns: &(dyn Fn(DVec2) -> bool + Sync),
    threads: &Threads,
) -> (Vec<Way>, Vec<Signal>) {
    let outer = layout.stretches.iter().filter(|stretch| !stretch.is_inner);
    let mut lanes = threads.map(outer, |stretch| along(stretch, layout, owns)).concat();
    let mut signals = Vec::new();
    let own = layout.intersections.iter().filter(|intersection| owns(intersection.anchor));
    for (mut ways, signal) in threads.map(own, |intersection| through(intersection, layout)) {
        let first = lanes.len() as u32;
        for way in &mut ways {
            way.crosses.iter_mut().chain(&mut way.gives_way).for_each(|index| *index += first);
            way.signal = signal.as_ref().map(|_| signals.len() as u32);
        }
        lanes.extend(ways);
        signals.extend(signal.map(|signal| signal.renumbered(first)));
    }
    (lanes, signals)
}

/// The spans of a stretch that lie in a tile. One ends halfway along the edge by which it leaves.
fn owned_spans(
    stretch: &Stretch,
    layout: &Layout,
    owns: impl Fn(DVec2) -> bool,
) -> Vec<Range<f64>> {
    let Stretch { halves, stations, .. } = stretch;
    let point = |node: usize| match halves.get(node) {
        Some(&half) => layout.roads.ends(half)[0].xz(),
        None => layout.roads.ends(halves[node - 1])[1].xz(),
    };
    let is_owned = Vec::from_iter((0..stations.len()).map(|node| owns(point(node))));
    let halfway =
        |node: usize| stations[node.saturating_sub(1)].midpoint(stations[node.min(halves.len())]);
    let whole = stretch.span();
    let mut first = 0;
    let span_of = |run: &[bool]| {
        let span = halfway(first).max(whole.start)..halfway(first + run.len()).min(whole.end);
        first += run.len();
        (run[0] && !span.is_empty()).then_some(span)
    };
    is_owned.chunk_by(|a, b| a == b).filter_map(span_of).collect()
}

fn along(stretch: &Stretch, layout: &Layout, owns: impl Fn(DVec2) -> bool) -> Vec<Way> {
    let Layout { roads, design, .. } = layout;
    let edge = roads.edge_of(stretch.halves[0]);
    let width = edge.width / f64::from(design.lanes(edge));
    let mut lanes = Vec::new();
    for span in owned_spans(stretch, layout, owns) {
        for from_end in (0..2).filter(|&end| roads.allows(stretch.leaving(end))) {
            for offset in design.lane_offsets(edge) {
                let mut corners = stretch.line(&span, sideways(offset, from_end, layout), roads);
                if from_end == 1 {
                    corners.reverse();
                }
                let (line, radius) = filleted(&flattened(&corners), |_| BEND_RADIUS, PIECE_TURN);
                // A slight bend is given a smaller radius than a car would take.
                let radius = if radius < BEND_RADIUS / 2.0 { radius } else { f64::INFINITY };
                let speed = speed_on(radius, design.section(edge.class).speed);
                let points = draped(&line, STREET_STEP, corners[0].y, layout);
                lanes.extend(Way::new(WayKind::Lane, points, width, speed));
            }
        }
    }
    lanes
}

/// How far to a stretch's `perp` side the lane with an offset lies, that sets out from one of its ends.
pub(super) fn sideways(offset: f64, from_end: usize, layout: &Layout) -> f64 {
    layout.design.kept_side() * if from_end == 0 { offset } else { -offset }
}

fn speed_on(radius: f64, limit: f64) -> f64 {
    ((CORNERING * radius).sqrt().max(LEAST_SPEED).min(limit) * 10.0).round() / 10.0
}

/// A line laid on the carriageway, with as few points as follow that.
fn draped(line: &[DVec2], step: f64, first_y: f64, layout: &Layout) -> Vec<DVec3> {
    let mut y = first_y;
    let mut lift = |point: DVec2| {
        y = layout.height(point).unwrap_or(y);
        at_height(point, y)
    };
    let mut dense = vec![lift(line[0])];
    for &[from, to] in line.array_windows() {
        let pieces = (from.distance(to) / step).ceil();
        dense.extend(
            (1..=pieces as u32).map(|piece| lift(from.lerp(to, f64::from(piece) / pieces))),
        );
    }
    simplified(&dense)
}

/// Keeps the first and last segments, since their headings meet those of other ways.
pub(super) fn simplified(dense: &[DVec3]) -> Vec<DVec3> {
    /// The most points in a row that are left out, which bounds the work.
    const LONGEST_RUN: usize = 16;
    let mut kept = vec![dense[0]];
    let mut last = 0;
    for at in 1..dense.len().max(1) - 1 {
        let chord = (dense[at + 1] - dense[last]).normalize_or_zero();
        let strays = |point: &DVec3| (point - dense[last]).cross(chord).length() > TOLERANCE;
        let turns_at_end = [1, dense.len() - 2].contains(&at)
            && (dense[at] - dense[at - 1])
                .xz()
                .normalize_or_zero()
                .dot((dense[at + 1] - dense[at]).xz().normalize_or_zero())
                < 0.9999;
        if at - last == LONGEST_RUN || turns_at_end || dense[last + 1..=at].iter().any(strays) {
            kept.push(dense[at]);
            last = at;
        }
    }
    kept.extend(dense[1..].last());
    kept
}

/// The ports by which lanes enter an intersection, and those by which they leave.
fn ports(intersection: &Intersection, layout: &Layout) -> [Vec<Port>; 2] {
    let Layout { roads, design, .. } = layout;
    [true, false].map(|enters| {
        let mut ports = Vec::new();
        for (index, arm) in intersection.arms.iter().enumerate() {
            let stretch = &layout.stretches[arm.stretch];
            let from_end = if enters { 1 - arm.end } else { arm.end };
            let offsets = Vec::from_iter(design.lane_offsets(&arm.edge));
            for (lane, &offset) in
                offsets.iter().enumerate().filter(|_| roads.allows(stretch.leaving(from_end)))
            {
                let ray = stretch.line_end(arm.end, sideways(offset, from_end, layout), roads);
                let ray = if enters { ray.reversed() } else { ray };
                ports.push(Port { arm: index, lane, lanes: offsets.len(), ray });
            }
        }
        ports
    })
}

/// Whether drivers expect a lane to lead to another: straight on in lane, or turning from the nearest.
fn is_usual(entry: &Port, exit: &Port, arms: usize, kept_side: f64) -> bool {
    let turn = kept_side * entry.ray.heading.angle_to(exit.ray.heading);
    let is_outermost = |port: &Port| port.lane + 1 == port.lanes;
    match turn {
        _ if entry.arm == exit.arm => arms == 1 && entry.lane == exit.lane,
        _ if arms == 2 || turn.abs() < STRAIGHT_ON => {
            entry.lane == exit.lane
                || is_outermost(entry) && exit.lane > entry.lane
                || is_outermost(exit) && entry.lane > exit.lane
        }
        0.0.. => is_outermost(entry) && is_outermost(exit),
        _ => entry.lane == 0 && exit.lane == 0,
    }
}

/// The usual movements that a car can make. A lane that this leaves with none gets the easiest other.
fn movements(intersection: &Intersection, layout: &Layout) -> Vec<(Port, Port, Course)> {
    let [entries, exits] = ports(intersection, layout);
    let arms = intersection.arms.len();
    let pairs = || entries.iter().flat_map(|entry| exits.iter().map(move |exit| (entry, exit)));
    let plan = |(entry, exit): (&Port, &Port)| {
        Some((*entry, *exit, course(entry, exit, intersection, layout)?))
    };
    let usual =
        pairs().filter(|(entry, exit)| is_usual(entry, exit, arms, layout.design.kept_side()));
    // A fork that lacks one turn can trap cars in a loop of road, so there each is worth easing.
    let drivable = |(entry, exit, course): (Port, Port, Course)| {
        if course.ease >= 1.0 {
            return Some((entry, exit, course));
        }
        let eased = (arms == 3).then(|| course.eased([&entry, &exit], intersection, layout))?;
        (eased.ease >= EASED_ENOUGH).then_some((entry, exit, eased))
    };
    let mut chosen = Vec::from_iter(usual.filter_map(plan).filter_map(drivable));
    for port in entries.iter().chain(&exits) {
        let uses = |entry: &Port, exit: &Port| {
            [entry, exit].iter().any(|each| each.ray.point == port.ray.point)
        };
        if !chosen.iter().any(|(entry, exit, _)| uses(entry, exit)) {
            let others = pairs().filter(|(entry, exit)| uses(entry, exit)).filter_map(plan);
            let others = Vec::from_iter(others);
            let has_easy_way = others.iter().any(|(_, _, course)| course.ease >= 1.0);
            let others = others.into_iter().map(|(entry, exit, course)| match has_easy_way {
                true => (entry, exit, course),
                false => (entry, exit, course.eased([&entry, &exit], intersection, layout)),
            });
            chosen.extend(others.max_by(|a, b| a.2.ease.total_cmp(&b.2.ease)));
        }
    }
    chosen
}

/// An intersection's lanes, with indices that count from the first of them, and its lights.
fn through(intersection: &Intersection, layout: &Layout) -> (Vec<Way>, Option<Signal>) {
    let design = layout.design;
    let mut made = Vec::new();
    for (entry, exit, Course { line, radius, .. }) in movements(intersection, layout) {
        let [from, to] = [entry, exit].map(|port| &intersection.arms[port.arm]);
        let limit = design.section(from.edge.class).speed.min(design.section(to.edge.class).speed);
        let y = layout.roads.nodes()[layout.stretches[from.stretch].node(from.end, layout.roads)].y;
        let points = draped(&line, JUNCTION_STEP, y, layout);
        let width = from.edge.width / f64::from(design.lanes(&from.edge));
        let way = Way::new(WayKind::JunctionLane, points, width, speed_on(radius, limit));
        let turn = design.kept_side() * entry.ray.heading.angle_to(exit.ray.heading);
        made.extend(way.map(|way| Movement {
            way,
            arm: entry.arm,
            turn,
            has_priority: from.has_priority,
        }));
    }
    let signal = intersection.has_lights.then(|| rules::signal(intersection, &made, layout));
    (rules::with_conflicts(made), signal)
}
