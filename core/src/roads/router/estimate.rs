//! A rough cost from anywhere to the goals, which steers the search. It ignores headings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use super::steps::{BRIDGE_COST, earthwork_cost};
use super::{End, Router};

/// The side of a cell in metres, unless that would make more cells along a side than the second.
const CELL: f64 = 16.0;
const MAX_CELLS: f64 = 384.0;

/// A climbing road averages this share of the steepest grade.
const CLIMB_SHARE: f64 = 0.8;
/// Ground that is closed is not ruled out, since a road may pass between the middles of two cells.
const CLOSED_COST: f64 = 8.0;

pub(super) struct Estimate {
    pub area: [DVec2; 2],
    cell: f64,
    size: IVec2,
    costs: Vec<f32>,
}

impl Estimate {
    /// Dijkstra's search outwards from the goals, with the moves of a king and a knight.
    pub(super) fn new(router: &Router, area: [DVec2; 2], goals: &[End]) -> Self {
        let cell = CELL.max((area[1] - area[0]).max_element() / MAX_CELLS);
        let size = ((area[1] - area[0]) / cell).as_ivec2().max(IVec2::ZERO) + 2;
        let count = size.element_product() as usize;
        let mut field = Self { area, cell, size, costs: vec![f32::MAX; count] };
        let ground = Vec::from_iter((0..count).map(|index| router.ground(field.point(index))));

        let mut waiting = BinaryHeap::new();
        for goal in goals.iter().filter(|goal| goal.point == goal.point.clamp(area[0], area[1])) {
            let index = field.index(((goal.point - area[0]) / cell).round().as_ivec2());
            field.costs[index] = 0.0;
            waiting.push((Reverse(0), index));
        }
        let moves = [[1, 0], [1, 1], [2, 1], [1, 2]].map(IVec2::from);
        let moves = moves.map(|step| [step, step.perp(), -step, -step.perp()]);
        let grade = CLIMB_SHARE * router.settings.rationalize.max_grade;
        // The bits of positive floats sort as the floats do.
        while let Some((Reverse(bits), index)) = waiting.pop() {
            if bits != field.costs[index].to_bits() {
                continue;
            }
            let (y, per_metre) = ground[index];
            let here = field.cell_of(index);
            for &step in moves.as_flattened() {
                if (here + step).cmplt(IVec2::ZERO).any() || (here + step).cmpge(size).any() {
                    continue;
                }
                let next = field.index(here + step);
                let metres =
                    (cell * step.as_dvec2().length()).max((ground[next].0 - y).abs() / grade);
                let cost =
                    field.costs[index] + (metres * per_metre.midpoint(ground[next].1)) as f32;
                if cost < field.costs[next] {
                    field.costs[next] = cost;
                    waiting.push((Reverse(cost.to_bits()), next));
                }
            }
        }
        field
    }

    /// For a point in its area.
    pub(super) fn at(&self, point: DVec2) -> f64 {
        let scaled = (point - self.area[0]) / self.cell;
        let cell = scaled.as_ivec2().clamp(IVec2::ZERO, self.size - 2);
        let inside = scaled - cell.as_dvec2();
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let line =
            |first: usize| blend(self.costs[first].into(), self.costs[first + 1].into(), inside.x);
        blend(line(self.index(cell)), line(self.index(cell + IVec2::Y)), inside.y)
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn cell_of(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn point(&self, index: usize) -> DVec2 {
        self.area[0] + self.cell_of(index).as_dvec2() * self.cell
    }
}

impl Router<'_> {
    /// The height that a road would have at a point, and what a metre of it would cost there.
    fn ground(&self, point: DVec2) -> (f64, f64) {
        let (y, slope) = self.land.plane_near(point);
        let cost = match y < self.settings.water() {
            _ if !(self.is_open)(point) => CLOSED_COST,
            true => BRIDGE_COST,
            false => 1.0 + earthwork_cost(slope.length() * self.width / 2.0),
        };
        (y.max(self.settings.water()), cost)
    }
}
