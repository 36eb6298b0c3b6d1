//! Retaining walls: beside a country road on a hillside, and between roads too close for a bank.

use glam::{DVec3, Vec3Swizzles};

use super::surfaces::{VERGE, WALL};
use super::{Paver, Side, lifted};
use crate::geometry::Grid;
use crate::geometry::plane::gap_between;
use crate::model::Chunk;
use crate::roads::{Design, Roads};

// Lengths are metres.
/// How far beyond the shoulder the hillside is measured.
const HILLSIDE_DISTANCE: f64 = 6.0;
/// A hillside this much higher there is held back by a wall, and one this much lower gets a guard wall.
const LEAST_RISE: f64 = 1.5;
const LEAST_DROP: f64 = 2.0;
/// A retaining wall's height, as a share of the rise and at most.
const WALL_SHARE: f64 = 0.7;
const MAX_WALL: f64 = 3.5;
const GUARD_HEIGHT: f64 = 0.7;
const WALL_WIDTH: f64 = 0.4;
/// How far a wall reaches into the ground.
const FOOTING: f64 = 0.5;
/// A road this far over another passes above it.
const HEADROOM: f64 = 5.0;
/// A strip may lap over a carriageway by this much, which allows for rounding.
const LAP: f64 = 0.05;

/// Finds the strips that would lie on another road. Only drawn and routed roads come so close.
pub(super) struct Neighbours<'a> {
    roads: &'a Roads,
    design: &'a Design,
    /// `None` if there are no such roads.
    edges: Option<Grid<u32>>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(roads: &'a Roads, design: &'a Design) -> Self {
        let mut neighbours = Self { roads, design, edges: None };
        let is_needed = (0..roads.edges().len()).any(|edge| neighbours.may_crowd(edge));
        neighbours.edges = is_needed.then(|| roads.edge_grid());
        neighbours
    }

    fn may_crowd(&self, edge: usize) -> bool {
        self.roads.edges()[edge].drawn || self.design.is_rural(&self.roads.edges()[edge])
    }

    pub(super) fn are_under(&self, side: &Side) -> bool {
        let Some(edges) = &self.edges else { return false };
        let outer = side.outer.map(DVec3::xz);
        let middle = [0, 1].map(|end| side.inner[end].midpoint(side.outer[end]).xz());
        let is_under = |other: usize| {
            let is_near = |line| {
                gap_between(line, self.roads.outline(other))
                    < self.roads.edges()[other].width / 2.0 - LAP
            };
            let is_bridged = self.roads.edges()[side.half / 2].bridge
                && side.outer[0].y - self.roads.ends(2 * other)[0].y > HEADROOM;
            (self.may_crowd(other) || self.may_crowd(side.half / 2))
                && !is_bridged
                && (is_near(outer) || is_near(middle))
        };
        edges
            .near(outer, self.roads.widest() / 2.0 + outer[0].distance(middle[0]))
            .any(|other| is_under(other as usize))
    }
}

impl Paver<'_> {
    /// Takes the place of a strip that would lie on another road.
    pub(super) fn wall_down_from(&self, chunk: &mut Chunk, side: &Side, top: [DVec3; 2]) {
        let ground = |end: usize| {
            self.terrain
                .height_near(top[end].xz())
                .min(self.terrain.height_near(side.outer[end].xz()))
        };
        let foot = [0, 1].map(|end| top[end].with_y(ground(end).min(top[end].y) - FOOTING));
        chunk.face(&WALL, top, foot);
    }

    /// `edge` is the back of the shoulder.
    pub(super) fn hillside_walls(&self, chunk: &mut Chunk, side: &Side, edge: [DVec3; 2]) {
        let hillside = self
            .beside(side, edge, HILLSIDE_DISTANCE)
            .map(|at| at.with_y(self.terrain.height_near(at.xz())));
        let rises = [0, 1].map(|end| hillside[end].y - edge[end].y);
        let is_cut = rises.iter().any(|&rise| rise > LEAST_RISE);
        // Each end has a height of its own, so that a wall rises out of the ground and sinks back.
        let height = |rise: f64| match is_cut {
            true if rise > LEAST_RISE => (WALL_SHARE * rise).min(MAX_WALL),
            false if rise < -LEAST_DROP => GUARD_HEIGHT,
            _ => 0.0,
        };
        let top = [0, 1].map(|end| edge[end] + DVec3::Y * height(rises[end]));
        if top == edge {
            return;
        }
        let back = self.beside(side, top, WALL_WIDTH);
        chunk.face(&WALL, edge, top);
        chunk.face(&WALL, top, back);
        if is_cut {
            chunk.floor(&VERGE, back, lifted(hillside, -FOOTING));
        } else {
            chunk.face(&WALL, back, lifted(self.beside(side, edge, WALL_WIDTH), -FOOTING));
        }
    }
}
