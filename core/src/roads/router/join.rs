//! Routing a road to those that are there already.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Course, End, Meeting, Router};
use crate::geometry::Grid;
use crate::geometry::plane::distance_to_segment;
use crate::roads::{Edge, HalfEdge, Roads};
use crate::{Job, JobError};

/// The cosine of the sharpest bend at which a road may be joined.
const STRAIGHT_ENOUGH: f64 = 0.96;
/// A bend is judged so many metres each way. It is tight if it turns by about so many radians there.
const BEND_REACH: f64 = 10.0;
const MOST_CURL: f64 = 0.45;
/// No more edges are followed, since a tiny ring would go on for ever.
const MOST_BEND_EDGES: usize = 16;

impl Router<'_> {
    /// Joins each end in turn, nearest first, to the roads so far, unless one passes `served_within`
    /// of it. Also returns the ends that could be joined to nothing before them.
    pub(crate) fn join_all(
        &self,
        ends: &[End],
        mut roads: Roads,
        served_within: f64,
        edges_of: impl Fn(&Course) -> Vec<([DVec3; 2], Edge)>,
        job: Job,
    ) -> Result<(Roads, Vec<End>), JobError> {
        let mut waiting = Vec::from(ends);
        let mut alone = Vec::<End>::new();
        let mut failed = Vec::new();
        while !waiting.is_empty() {
            let distance = |end: &End| {
                let nodes = roads.nodes().iter().map(|node| node.xz());
                let others = nodes.chain(alone.iter().map(|other| other.point));
                others.map(|other| other.distance(end.point)).fold(f64::MAX, f64::min)
            };
            let nearest = (0..waiting.len())
                .min_by(|&a, &b| distance(&waiting[a]).total_cmp(&distance(&waiting[b])));
            let end = waiting.remove(nearest.unwrap_or(0));
            if distance(&end) <= served_within {
                continue;
            }
            // A road must not take the room that a later end needs.
            let is_free = |point: DVec2| {
                let fixed = waiting.iter().filter(|other| other.meeting != Meeting::Freely);
                (self.is_open)(point)
                    && fixed
                        .into_iter()
                        .all(|other| other.point.distance(point) > 1.5 * self.clearance())
            };
            if let Some(course) =
                (Router { is_open: &is_free, ..*self }).join(end, &roads, &alone, job)?
            {
                let last = course.points[course.points.len() - 1].xz();
                alone.retain(|other| other.point != last);
                roads = roads.with(edges_of(&course));
            } else {
                failed.extend((distance(&end) < f64::MAX).then_some(end));
                alone.push(end);
            }
            job.reached(ends.len() - waiting.len(), ends.len())?;
        }
        Ok((roads, failed))
    }

    /// A course from `start` to a new junction on `roads`, or to one of the `other_goals`. It stays clear
    /// of those roads on the way.
    pub(crate) fn join(
        &self,
        start: End,
        roads: &Roads,
        other_goals: &[End],
        job: Job,
    ) -> Result<Option<Course>, JobError> {
        let edges = roads.edge_grid();
        let clearance = self.clearance();
        let is_near = |point: DVec2, edge: u32| {
            let [from, to] = roads.outline(edge as usize);
            let wider = (roads.edges()[edge as usize].width - self.width).max(0.0);
            distance_to_segment(point, from, to) < clearance + wider / 2.0
        };
        let is_open = |point: DVec2| {
            (self.is_open)(point)
                && !edges.near([point; 2], clearance).any(|edge| is_near(point, edge))
        };
        let goals = junction_places(roads, clearance, self.settings.room_to_turn());
        let goals = [&goals, other_goals].concat();
        Router { is_open: &is_open, ..*self }.route(start, &[], &goals, job)
    }
}

/// The side that a road curls towards round one of its nodes, or zero if it hardly does. A road that
/// joined from there would lie too close to it for their heights to part.
fn inside_of_bend(roads: &Roads, node: usize) -> DVec2 {
    let point = |node: usize| roads.nodes()[node].xz();
    let towards = |&half: &HalfEdge| {
        let mut halves = std::iter::successors(Some(half), |&half| roads.only_way_on(half))
            .take(MOST_BEND_EDGES);
        let is_far = |&half: &HalfEdge| point(roads.end(half)).distance(point(node)) > BEND_REACH;
        let far = halves.find(is_far).unwrap_or(half);
        (point(roads.end(far)) - point(node)).normalize_or_zero()
    };
    let curl: DVec2 = roads.fan(node).iter().map(towards).sum();
    if curl.length() > MOST_CURL { curl } else { DVec2::ZERO }
}

/// The nodes on the ground where a road is straight or ends, `apart` from every junction. None would
/// leave a dead end that is under `room_to_turn`.
fn junction_places(roads: &Roads, apart: f64, room_to_turn: f64) -> Vec<End> {
    let is_plain = |node: usize| match *roads.fan(node) {
        [first, second] => roads.heading(first).dot(roads.heading(second)) < -STRAIGHT_ENOUGH,
        ref fan => fan.len() == 1,
    };
    let mut junctions = Grid::new(roads.bounds(), 4.0 * apart);
    for (node, point) in roads.nodes().iter().enumerate() {
        if roads.fan(node).len() > 2 {
            junctions.insert([point.xz(); 2], point.xz());
        }
    }
    let is_by_dead_end = roads.nodes_by_dead_ends(room_to_turn);
    let place = |node: usize| {
        let point = roads.nodes()[node];
        let is_on_ground = roads.fan(node).iter().all(|half| !roads.edges()[half / 2].bridge);
        let is_apart =
            junctions.near([point.xz(); 2], apart).all(|other| other.distance(point.xz()) > apart);
        let meeting = match *roads.fan(node) {
            [only] => Meeting::Along(roads.heading(only)),
            ref fan => {
                Meeting::Across { road: roads.heading(fan[0]), inside: inside_of_bend(roads, node) }
            }
        };
        let is_free = is_on_ground && is_apart && !is_by_dead_end[node];
        is_free.then_some(End { point: point.xz(), y: Some(point.y), meeting })
    };
    (0..roads.nodes().len()).filter(|&node| is_plain(node)).filter_map(place).collect()
}
