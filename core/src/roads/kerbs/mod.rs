//! The kerb round each face of the road graph, with its rounded corners and turning circles.

mod inset;
mod rounding;

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3Swizzles};

pub(crate) use self::inset::{inset, skirt};
pub(crate) use self::rounding::{SHARP_COSINE, corner_lead};
use super::{Design, HalfEdge, Roads};
use crate::geometry::Slope;
use crate::geometry::plane::sides;
use crate::threads::Threads;

/// The cosine of the sharpest outward bend that is mitred. Sharper ones are rounded.
const MITRE_COSINE: f64 = 0.825;
/// A strip that reaches this many metres past an end of its edge does not lie on that edge's plane.
const OVERHANG: f64 = 0.6;
/// Nor does one with a corner this many metres below the middle of its road.
const SAG: f64 = 0.02;
/// A kerb is at most this many times as steep as its road, plus this much rise over run.
const KERB_GRADES: f64 = 2.0;
const KERB_TWIST: f64 = 0.25;

/// The strip that one side of an outline sweeps as it moves away from the middle of its road.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub half: HalfEdge,
    /// Where it was, and where it is.
    pub inner: [DVec3; 2],
    pub outer: [DVec3; 2],
    heading: DVec2,
    /// The road's surface.
    surface: Slope,
    /// Whether it is part of a curve, or has been overtaken.
    pub is_fan: bool,
    /// The share of its height that the kerb has at each end. It is 0 at a crossing.
    pub kerb: [f64; 2],
}

impl Side {
    pub(crate) fn is_gone(&self) -> bool {
        self.outer[0] == self.outer[1]
    }

    pub(crate) fn outline(&self) -> [DVec2; 2] {
        self.outer.map(DVec3::xz)
    }

    /// Its two triangles, split as its mesh is.
    pub(crate) fn triangles(&self) -> [[DVec3; 3]; 2] {
        let [a, b, c, d] = [self.inner[0], self.outer[0], self.outer[1], self.inner[1]];
        let is_folded = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).y < 0.0;
        match [[a, b, c], [a, c, d]] {
            halves if halves.into_iter().any(is_folded) => [[a, b, d], [b, c, d]],
            halves => halves,
        }
    }

    /// Those of its triangles that do not lie on or over its own edge's rectangle.
    pub(crate) fn strays(&self, roads: &Roads) -> impl Iterator<Item = [DVec3; 3]> {
        let Self { inner, outer, .. } = *self;
        let sags = |point: &DVec3| point.y < roads.nearest_on(self.half / 2, point.xz()).y - SAG;
        let overhangs = (outer[0] - inner[0]).xz().dot(self.heading) < -OVERHANG
            || (outer[1] - inner[1]).xz().dot(self.heading) > OVERHANG;
        let is_straight_piece = !self.is_fan && inner[0] == inner[1];
        let strays = self.is_fan || overhangs && !is_straight_piece || outer.iter().any(sags);
        strays.then(|| self.triangles()).into_iter().flatten()
    }

    /// The sides between the same inner line and some points, which take the place of its outer line.
    /// One has the whole inner line, and the others fan out from its ends, so no vertex is added there.
    pub(crate) fn along(self, points: &[DVec3]) -> impl Iterator<Item = Self> {
        let pieces = points.len() - 1;
        let sees = |end: usize, piece: usize| {
            let [from, to] = [piece, piece + 1].map(|at| (points[at] - self.inner[end]).xz());
            from.perp_dot(to) <= 0.0
        };
        let middle = self.inner[0].midpoint(self.inner[1]).xz();
        let unfitness = |whole: usize| {
            let hidden =
                (0..pieces).filter(|&at| at != whole && !sees(usize::from(at > whole), at));
            (hidden.count(), points[whole].midpoint(points[whole + 1]).xz().distance(middle))
        };
        let judged = (0..pieces).map(|whole| (unfitness(whole), whole));
        let best = judged.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let whole = best.map_or(0, |(_, whole)| whole);
        points.array_windows().enumerate().map(move |(piece, &outer)| {
            let inner =
                [self.inner[usize::from(piece > whole)], self.inner[usize::from(piece >= whole)]];
            let (heading, length) = (outer[1] - outer[0]).xz().normalize_and_length();
            if length < 1e-6 {
                return Self { inner, outer: [outer[0]; 2], is_fan: true, ..self };
            }
            let rise = heading * (outer[1].y - outer[0].y) / length;
            Self { inner, outer, heading, surface: Slope { point: outer[0], rise }, ..self }
        })
    }
}

/// The kerb round each face, before any is dropped for a crossing.
pub(crate) struct Kerbs {
    pub(super) rings: Vec<Vec<Side>>,
    /// For each half-edge, its face and its first side there.
    places: Vec<Option<[usize; 2]>>,
}

impl Kerbs {
    pub(crate) fn new(roads: &Roads, design: &Design, threads: &Threads) -> Self {
        let rings = threads.map(roads.faces(), |face| kerb_of(&face, roads, design));
        let mut places = vec![None; 2 * roads.edges().len()];
        for (face, ring) in rings.iter().enumerate() {
            ring.iter()
                .enumerate()
                .for_each(|(at, side)| _ = places[side.half].get_or_insert([face, at]));
        }
        Self { rings, places }
    }

    pub(super) fn sides_of(&self, half: HalfEdge) -> &[Side] {
        let Some([face, first]) = self.places[half] else { return &[] };
        let rest = &self.rings[face][first..];
        &rest[..rest.iter().take_while(|side| side.half == half).count()]
    }
}

/// A face's sides, moved from the middle of the road to the kerb.
fn kerb_of(face: &[HalfEdge], roads: &Roads, design: &Design) -> Vec<Side> {
    let cap_turn = PI / f64::from(design.cap_segments);
    let mut ring = Vec::with_capacity(face.len());
    for (half, next) in sides(face) {
        let ends = roads.ends(half);
        let heading = roads.heading(half);
        let onward = roads.heading(next);
        let rise = heading * (ends[1].y - ends[0].y) / roads.length(half / 2);
        let side = Side {
            half,
            inner: ends,
            outer: ends,
            heading,
            surface: Slope { point: ends[0], rise },
            is_fan: false,
            kerb: [1.0; 2],
        };
        ring.push(side);
        let is_dead_end = next == half ^ 1;
        if is_dead_end || heading.perp_dot(onward) < 0.0 && heading.dot(onward) < MITRE_COSINE {
            let turn = if is_dead_end { -PI } else { heading.angle_to(onward) };
            let pieces = (-turn / cap_turn - 1e-9).ceil().max(2.0);
            let end = [ends[1]; 2];
            let cap = Side {
                inner: end,
                outer: end,
                surface: Slope { point: ends[1], rise: DVec2::ZERO },
                is_fan: true,
                ..side
            };
            let turned =
                |piece: u32| DVec2::from_angle(turn * f64::from(piece) / pieces).rotate(heading);
            ring.extend((1..pieces as u32).map(|piece| Side { heading: turned(piece), ..cap }));
        }
    }
    // Two roads share the twist where their grades differ, so each has half as much.
    let mut square =
        inset::inset_with(&ring, |side| roads.edge_of(side.half).width / 2.0, f64::midpoint);
    spread_steps(&mut square);
    rounding::rounded(square, roads, design)
}

/// At a narrow fork, a corner's share of the twist can fall on a very short side. This spreads it over
/// the sides round it, by taking the mean of the highest and the lowest kerb that are not too steep.
fn spread_steps(ring: &mut [Side]) {
    let count = ring.len();
    let most_rise = |side: &Side| {
        let [from, to] = side.outline();
        (KERB_GRADES * side.surface.rise.length() + KERB_TWIST) * from.distance(to)
    };
    let rises = Vec::from_iter(ring.iter().map(most_rise));
    let envelope = |sign: f64| {
        let mut heights = Vec::from_iter(ring.iter().map(|side| sign * side.outer[0].y));
        let twice_round = || (0..2 * count).map(|at| (at % count, (at + 1) % count));
        for (at, next) in twice_round() {
            heights[next] = heights[next].min(heights[at] + rises[at]);
        }
        for (at, next) in twice_round().rev() {
            heights[at] = heights[at].min(heights[next] + rises[at]);
        }
        heights
    };
    let [lowest, highest] = [1.0, -1.0].map(envelope);
    for at in 0..count {
        let y = lowest[at].midpoint(-highest[at]);
        ring[at].outer[0].y = y;
        ring[(at + count - 1) % count].outer[1].y = y;
    }
}
