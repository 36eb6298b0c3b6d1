//! The quickest way from one place to another, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::snapshot::{Place, Snapshot};
use super::{Mode, Way, WayKind};
use crate::geometry::Id;

/// What waiting to cross a road costs a walker, in seconds.
const CROSSING_WAIT: f64 = 4.0;
const NONE: u32 = u32::MAX;

/// Ways that lead into one another, from a place on the first to a place on the last.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// In order.
    pub ways: Vec<Id>,
    /// How far along the first way it starts.
    pub start: f64,
    /// How far along the last way it ends.
    pub end: f64,
    /// Its whole line.
    pub points: Vec<DVec3>,
}

/// The ways of one mode, packed for searching.
pub(super) struct Graph {
    nodes: Vec<Node>,
    /// Each node's successors, one node after another.
    successors: Vec<u32>,
    places: Vec<Place>,
    /// For each plan, what to add to a way's index to get its node's.
    offsets: Vec<u32>,
    top_speed: f32,
}

struct Node {
    /// Measured from the first way's start, which keeps it precise.
    end: Vec2,
    seconds: f32,
    successors: [u32; 2],
}

impl Graph {
    fn new(snapshot: &Snapshot, mode: Mode) -> Self {
        let mut places = Vec::new();
        let mut offsets = Vec::new();
        for (plan, own) in (0..).zip(&snapshot.plans) {
            let lanes = own.ways().lanes().len() as u32;
            let indices =
                if mode == Mode::Driving { 0..lanes } else { lanes..own.ways().all().len() as u32 };
            offsets.push((places.len() as u32).wrapping_sub(indices.start));
            places.extend(indices.map(|index| Place { plan, index }));
        }
        let mut graph =
            Self { nodes: Vec::new(), successors: Vec::new(), places, offsets, top_speed: 0.0 };
        let origin =
            graph.places.first().map_or(DVec3::ZERO, |&place| snapshot.way(place).points[0]);
        for at in 0..graph.places.len() {
            let way = snapshot.way(graph.places[at]);
            let first = graph.successors.len() as u32;
            for next in snapshot.next(graph.places[at]) {
                graph.successors.push(graph.node_of(next));
            }
            let wait = if way.kind == WayKind::Crossing { CROSSING_WAIT } else { 0.0 };
            graph.top_speed = graph.top_speed.max(way.speed as f32);
            graph.nodes.push(Node {
                end: (way.last_point() - origin).xz().as_vec2(),
                seconds: (way.length / way.speed + wait) as f32,
                successors: [first, graph.successors.len() as u32],
            });
        }
        graph
    }

    fn node_of(&self, place: Place) -> u32 {
        self.offsets[place.plan as usize].wrapping_add(place.index)
    }

    fn successors(&self, node: u32) -> &[u32] {
        let [first, end] = self.nodes[node as usize].successors;
        &self.successors[first as usize..end as usize]
    }

    /// The nodes from a start to a goal. Each start comes with the seconds to its end, and each goal with
    /// those from its start.
    fn search(&self, starts: &[(u32, f32)], goals: &[(u32, f32)]) -> Option<Vec<u32>> {
        let target = self.nodes[goals[0].0 as usize].end;
        let slack = self.nodes[goals[0].0 as usize].seconds;
        let estimate = |node: u32| {
            (self.nodes[node as usize].end.distance(target) / self.top_speed - slack).max(0.0)
        };
        // For each node, the seconds to its end and the node before it.
        let mut found = vec![(f32::MAX, NONE); self.nodes.len()];
        let mut waiting = BinaryHeap::new();
        for &(node, seconds) in starts {
            found[node as usize].0 = seconds;
            // The bits of positive floats sort as the floats do.
            waiting.push(Reverse(((seconds + estimate(node)).to_bits(), node)));
        }
        let mut best = (f32::MAX, NONE, NONE);
        while let Some(Reverse((bits, node))) =
            waiting.pop().filter(|entry| f32::from_bits(entry.0.0) < best.0)
        {
            if bits != (found[node as usize].0 + estimate(node)).to_bits() {
                continue;
            }
            for &first in self.successors(node) {
                let mut step = (node, first);
                // A way with one successor needs no turn in the queue.
                loop {
                    let (from, to) = step;
                    let so_far = found[from as usize].0;
                    let arrival = goals
                        .iter()
                        .find(|goal| goal.0 == to)
                        .map_or(f32::MAX, |goal| so_far + goal.1);
                    best = if arrival < best.0 { (arrival, from, to) } else { best };
                    let seconds = so_far + self.nodes[to as usize].seconds;
                    if seconds >= found[to as usize].0 {
                        break;
                    }
                    found[to as usize] = (seconds, from);
                    match *self.successors(to) {
                        [only] => step = (to, only),
                        _ => break waiting.push(Reverse(((seconds + estimate(to)).to_bits(), to))),
                    }
                }
            }
        }
        let (_, before, goal) = Some(best).filter(|best| best.1 != NONE)?;
        let back = std::iter::successors(Some(before), |&node| {
            Some(found[node as usize].1).filter(|&node| node != NONE)
        });
        let mut nodes = Vec::from_iter([goal].into_iter().chain(back));
        nodes.reverse();
        Some(nodes)
    }
}

impl Snapshot {
    pub(super) fn route(&self, mode: Mode, from: DVec3, to: DVec3) -> Option<Route> {
        // A walker may set out or arrive in either direction.
        let spots_near = |point: DVec3| {
            let (place, spot) = self.nearest(mode, point, DVec3::ZERO)?;
            let reverse = self
                .reverse_of(place)
                .map(|other| (other, (self.way(other).length - spot.along).max(0.0)));
            Some(Vec::from_iter([(place, spot.along)].into_iter().chain(reverse)))
        };
        let starts = spots_near(from)?;
        let goals = spots_near(to)?;
        let along = |spots: &[(Place, f64)], place: Place| {
            spots.iter().find(|spot| spot.0 == place).map(|spot| spot.1)
        };
        let is_ahead =
            |&&(place, start): &&(Place, f64)| along(&goals, place).is_some_and(|end| start <= end);
        let places = match starts.iter().find(is_ahead) {
            Some(&(place, _)) => vec![place],
            None => {
                let graph = self.graphs[mode as usize].get_or_init(|| Graph::new(self, mode));
                let timed = |place: Place, metres: f64| {
                    (graph.node_of(place), (metres.max(0.0) / self.way(place).speed) as f32)
                };
                let firsts = Vec::from_iter(
                    starts
                        .iter()
                        .map(|&(place, along)| timed(place, self.way(place).length - along)),
                );
                let lasts = Vec::from_iter(goals.iter().map(|&(place, along)| timed(place, along)));
                graph
                    .search(&firsts, &lasts)?
                    .into_iter()
                    .map(|node| graph.places[node as usize])
                    .collect()
            }
        };
        let start = along(&starts, places[0])?;
        let end = along(&goals, places[places.len() - 1])?;
        let mut points = Vec::new();
        for (at, &place) in places.iter().enumerate() {
            let span = [
                if at == 0 { start } else { 0.0 },
                if at + 1 == places.len() { end } else { f64::MAX },
            ];
            add_part(self.way(place), span, &mut points);
        }
        points.dedup();
        points.iter_mut().for_each(|point| *point = self.to_host.transform_point3(*point));
        Some(Route {
            ways: places.iter().map(|&place| self.way(place).id).collect(),
            start,
            end,
            points,
        })
    }
}

/// Adds a way's points between two distances along it.
fn add_part(way: &Way, [start, end]: [f64; 2], points: &mut Vec<DVec3>) {
    let mut walked = 0.0;
    for &[from, to] in way.points.array_windows() {
        let length = from.distance(to);
        let point = |along: f64| match (along - walked) / length {
            ..=0.0 => from,
            1.0.. => to,
            share => from.lerp(to, share),
        };
        if start <= walked + length && end >= walked {
            points.extend([point(start), point(end)]);
        }
        walked += length;
    }
}
