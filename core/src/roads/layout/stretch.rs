//! The road between two intersections, and places along it.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Kerbs;
use crate::geometry::curves::Ray;
use crate::geometry::plane::{at_height, range};
use crate::roads::kerbs::SHARP_COSINE;
use crate::roads::{Design, EDGE_LENGTH, HalfEdge, Roads};
use crate::threads::Threads;

// In metres.
pub(crate) const CROSSING_WIDTH: f64 = 3.0;
/// From a crossing to the stop line.
const STOP_GAP: f64 = 1.0;
/// An intersection reaches at least this far along each road.
const LEAST_MOUTH: f64 = 4.0;
/// A stretch has lanes of its own only if a car can wait in them, clear of both intersections.
const WAITING_ROOM: f64 = 6.5;
/// What is left of one that must have lanes without that room.
const SQUEEZED_ROOM: f64 = 0.6;
/// A line beside a road leaves out the bends that are this near its ends.
const END_MARGIN: f64 = 1.0;

/// A car starts to swing out this many of a turning circle's radii before its middle.
const SWING_RADII: f64 = 1.5;
/// It needs this many times as much if the road bends within so many radii, to a heading with less than
/// this cosine.
const BENT_SWING: f64 = 2.0;
const BEND_RADII: f64 = 2.3;
const BENT_COSINE: f64 = 0.97;

/// A station is a distance along it from its first node.
pub(crate) struct Stretch {
    pub halves: Vec<HalfEdge>,
    /// The station of each node.
    pub stations: Vec<f64>,
    /// How far from each end its kerbs become straight.
    mouths: [f64; 2],
    pub(super) has_crossing: [bool; 2],
    /// Whether it is so short that it lies inside one intersection.
    pub is_inner: bool,
}

/// Stretches end at junctions, dead ends, corners, and wherever the road's section changes.
pub(super) fn all(
    roads: &Roads,
    kerbs: &Kerbs,
    design: &Design,
    threads: &Threads,
) -> Vec<Stretch> {
    // A corner just before a turning circle is part of the way round it.
    let is_by_dead_end = roads.nodes_by_dead_ends(BEND_RADII * design.turning_radius);
    let onward = |half: HalfEdge| {
        let least_cosine = if is_by_dead_end[roads.end(half)] { 0.0 } else { SHARP_COSINE };
        roads
            .way_on_alike(half)
            .filter(|&next| roads.heading(half).dot(roads.heading(next)) >= least_cosine)
    };
    let mut stretches =
        threads.map(roads.chains(onward), |halves| Stretch::new(halves, roads, kerbs, design));

    let mut short_at = vec![Vec::new(); roads.nodes().len()];
    let short =
        Vec::from_iter((0..stretches.len()).filter(|&at| stretches[at].room() < WAITING_ROOM));
    for &index in &short {
        (0..2).for_each(|end| short_at[stretches[index].node(end, roads)].push((index, end)));
    }
    // The middle of a long row of short stretches keeps its lanes, which bounds an intersection's size.
    let beyond = |(index, end): (usize, usize)| {
        let others =
            short_at[stretches[index].node(end, roads)].iter().filter(move |arm| arm.0 != index);
        others.map(|&(other, at)| (other, 1 - at))
    };
    let leads_on = |arm| beyond(arm).any(|next| beyond(next).next().is_some());
    let keeps_lanes = |index: usize| {
        let stretch = &stretches[index];
        let is_cul_de_sac = (0..2).any(|end| stretch.is_dead_end(end, roads))
            && stretch.length() > design.turning_radius;
        is_cul_de_sac || leads_on((index, 0)) && leads_on((index, 1))
    };
    let is_inner = Vec::from_iter(short.iter().map(|&index| !keeps_lanes(index)));
    for (index, is_inner) in short.into_iter().zip(is_inner) {
        let stretch = &mut stretches[index];
        stretch.is_inner = is_inner;
        let share =
            (stretch.length() - SQUEEZED_ROOM).max(0.0) / (stretch.mouths[0] + stretch.mouths[1]);
        stretch.mouths = stretch.mouths.map(|mouth| mouth * share.min(1.0));
    }
    stretches
}

impl Stretch {
    fn new(halves: Vec<HalfEdge>, roads: &Roads, kerbs: &Kerbs, design: &Design) -> Self {
        let mut stations = vec![0.0];
        halves
            .iter()
            .for_each(|half| stations.push(stations[stations.len() - 1] + roads.length(half / 2)));
        let length = stations[halves.len()];
        // The stations between which the kerb on one side is straight.
        let straight = |flip: usize| {
            let of_edge = |(at, &half): (usize, &HalfEdge)| {
                let start = roads.ends(half)[0].xz();
                let heading = roads.heading(half);
                let first = stations[at];
                let sides = kerbs.sides_of(half ^ flip).iter().filter(|side| !side.is_fan);
                sides
                    .flat_map(|side| side.outline())
                    .map(move |point| first + (point - start).dot(heading))
            };
            range(halves.iter().enumerate().flat_map(of_edge))
        };
        let [own, other] = [0, 1].map(straight);
        let mouths = [own[0].max(other[0]), length - own[1].min(other[1])];
        let mut stretch =
            Self { halves, stations, mouths, has_crossing: [false; 2], is_inner: false };
        stretch.mouths = [0, 1].map(|end| {
            let least = match *roads.fan(stretch.node(end, roads)) {
                [_] => stretch.swing(end, roads, design),
                // Where a road narrows, its lanes need room to move across.
                [a, b] => LEAST_MOUTH + (roads.edge_of(a).width - roads.edge_of(b).width).abs(),
                _ => 0.0,
            };
            mouths[end].max(least).min(length).max(LEAST_MOUTH)
        });
        stretch
    }

    /// How far from a dead end a car starts to swing into its circle.
    fn swing(&self, end: usize, roads: &Roads, design: &Design) -> f64 {
        let usual = SWING_RADII * design.turning_radius;
        let from_tip = |at: usize| {
            if end == 0 { self.stations[at] } else { self.length() - self.stations[at + 1] }
        };
        let last = roads.heading(self.halves[end * (self.halves.len() - 1)]);
        let is_bent = |at: usize| roads.heading(self.halves[at]).dot(last) < BENT_COSINE;
        let reach = BEND_RADII * design.turning_radius;
        let needs_more = (0..self.halves.len()).any(|at| from_tip(at) < reach && is_bent(at));
        if needs_more { BENT_SWING * usual } else { usual }
    }

    fn is_dead_end(&self, end: usize, roads: &Roads) -> bool {
        roads.fan(self.node(end, roads)).len() == 1
    }

    pub(crate) fn length(&self) -> f64 {
        self.stations[self.halves.len()]
    }

    /// The half-edge by which it leaves one of its ends.
    pub(crate) fn leaving(&self, end: usize) -> HalfEdge {
        if end == 0 { self.halves[0] } else { self.halves[self.halves.len() - 1] ^ 1 }
    }

    pub(crate) fn node(&self, end: usize, roads: &Roads) -> usize {
        roads.start(self.leaving(end))
    }

    /// The station so far from one of its ends.
    pub(crate) fn station_from(&self, end: usize, distance: f64) -> f64 {
        if end == 0 { distance } else { self.length() - distance }
    }

    /// The stations between its stop lines, which are where its lanes end.
    pub(crate) fn span(&self) -> Range<f64> {
        let [first, last] = [0, 1].map(|end| {
            let crossing = if self.has_crossing[end] { CROSSING_WIDTH + STOP_GAP } else { 0.0 };
            self.station_from(end, self.mouths[end] + crossing)
        });
        first..last
    }

    fn room(&self) -> f64 {
        self.span().end - self.span().start
    }

    pub(super) fn has_room_for_crossing(&self) -> bool {
        self.room() >= WAITING_ROOM + CROSSING_WIDTH + STOP_GAP
    }

    /// The station of the middle of each crossing, and which end it is at.
    pub(crate) fn crossings(&self) -> impl Iterator<Item = (f64, usize)> {
        let ends = (0..2).filter(|&end| self.has_crossing[end]);
        ends.map(|end| (self.station_from(end, self.mouths[end] + CROSSING_WIDTH / 2.0), end))
    }

    /// The index in `halves` of the edge at a station.
    pub(crate) fn edge_at(&self, station: f64) -> usize {
        self.stations[1..].partition_point(|&end| end < station).min(self.halves.len() - 1)
    }

    /// The middle of the road at a station, and its heading.
    pub(crate) fn at(&self, station: f64, roads: &Roads) -> (DVec3, DVec2) {
        let at = self.edge_at(station);
        let [from, to] = roads.ends(self.halves[at]);
        let share = (station - self.stations[at]) / (self.stations[at + 1] - self.stations[at]);
        (from.lerp(to, share), roads.heading(self.halves[at]))
    }

    /// The point so far to the `perp` side at a station, at the height of the road's middle.
    pub(crate) fn beside(&self, station: f64, offset: f64, roads: &Roads) -> DVec3 {
        let (middle, heading) = self.at(station, roads);
        middle + at_height(heading.perp() * offset, 0.0)
    }

    /// The corners of a line that runs so far to the `perp` side, between two stations.
    pub(crate) fn line(&self, span: &Range<f64>, offset: f64, roads: &Roads) -> Vec<DVec3> {
        let nodes =
            self.edge_at(span.start + END_MARGIN) + 1..self.edge_at(span.end - END_MARGIN) + 1;
        let mitre = |node: usize| {
            let [before, after] = [node - 1, node].map(|at| roads.heading(self.halves[at]));
            let aside = (before + after).perp() * offset / (1.0 + before.dot(after));
            roads.ends(self.halves[node])[0] + at_height(aside, 0.0)
        };
        let [first, last] =
            [span.start, span.end].map(|station| self.beside(station, offset, roads));
        [first].into_iter().chain(nodes.map(mitre)).chain([last]).collect()
    }

    /// Where such a line has its end at one of the stop lines, heading away from that end.
    pub(crate) fn line_end(&self, end: usize, offset: f64, roads: &Roads) -> Ray {
        let Range { start, end: last } = self.span();
        let enough = 2.0 * EDGE_LENGTH;
        let span =
            if end == 0 { start..last.min(start + enough) } else { start.max(last - enough)..last };
        let mut line = self.line(&span, offset, roads);
        if end == 1 {
            line.reverse();
        }
        Ray::through([line[0].xz(), line[1].xz()])
    }
}
