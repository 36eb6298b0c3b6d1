//! Fills one tile of fitted cells, in rounds of samples.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::node::Node;
use super::solve::{Sample, Solver};
use super::square::{CELL, Spot, Square};
use crate::ground::cache::{BORDER, Cell, Grid};
use crate::ground::rays::Finding;
use crate::ground::{Area, ShapeBox};

/// How far inside a watched shape its corners are sampled, in metres.
const CORNER_INSET: f64 = 0.02;

pub struct Survey {
    solver: Solver,
    side: i32,
    inset: IVec2,
    cells: Vec<Node>,
    needs_judging: Vec<bool>,
    round: Vec<Spot>,
}

impl Survey {
    pub fn new<'a>(
        grid: &Grid,
        area: &Area,
        accuracy: f64,
        shapes: impl Iterator<Item = &'a ShapeBox>,
    ) -> Self {
        let (side, unit) = (grid.tile_cells as i32, grid.cell_size / f64::from(CELL));
        // Unequal, to keep off the diagonals as well.
        let inset = IVec2::new(2, 3) * ((BORDER / unit) as i32).clamp(3, CELL / 256) / 3;
        let cell = |index| Square {
            corner: IVec2::new(index % side, index / side) * CELL,
            side: CELL,
            inset,
        };
        let mut survey = Self {
            solver: Solver::new(DVec2::new(area.min_x, area.min_z), unit, accuracy),
            side,
            inset,
            cells: (0..side * side).map(cell).map(Node::new).collect(),
            needs_judging: vec![true; grid.tile_cells.pow(2)],
            round: Vec::new(),
        };
        for shape in shapes {
            if shape.is_narrower_than(grid.cell_size) {
                for cell in super::cells_under(shape, grid, area) {
                    survey.cells[cell].cast_under(shape, &survey.solver);
                }
            } else {
                survey.sample_corners(shape, area);
            }
        }
        survey
    }

    /// A corner can reach far into a cell between its samples, unless it is on one.
    fn sample_corners(&mut self, shape: &ShapeBox, area: &Area) {
        for corner in shape.corners(CORNER_INSET).filter(|corner| area.contains(corner.x, corner.y))
        {
            let spot = self.solver.spot(corner);
            let lattice = (spot + CELL / 2) / CELL * CELL;
            if self.solver.world(lattice).distance(corner) > 2.0 * CORNER_INSET {
                self.solver.wanted.push(spot);
            }
        }
    }

    /// Takes the findings for the last round's points, and returns the next round's.
    pub fn next_round(&mut self, findings: &[Finding]) -> Vec<DVec2> {
        for (spot, &finding) in std::mem::take(&mut self.round).into_iter().zip(findings) {
            self.record(&Sample { spot, finding });
        }
        for (cell, needs_judging) in self.cells.iter_mut().zip(&mut self.needs_judging) {
            if std::mem::take(needs_judging) {
                cell.judge(&mut self.solver);
            }
        }
        let mut seen =
            FxHashSet::with_capacity_and_hasher(self.solver.wanted.len(), <_>::default());
        self.round.extend(self.solver.wanted.drain(..).filter(|&spot| seen.insert(spot)));
        self.round.iter().map(|&spot| self.solver.world(spot)).collect()
    }

    /// Gives a sample to its own cell and to those whose far border it lies just past.
    fn record(&mut self, sample: &Sample) {
        let first = ((sample.spot - self.inset - 1) / CELL).max(IVec2::ZERO);
        let last = (sample.spot / CELL).min(IVec2::splat(self.side - 1));
        for row in first.y..=last.y {
            for index in (first.x..=last.x).map(|column| (row * self.side + column) as usize) {
                self.needs_judging[index] |= self.cells[index].add(sample, &self.solver);
            }
        }
    }

    /// The cells, once a round has come back empty.
    pub fn finish(self) -> Vec<Cell> {
        self.cells.iter().map(|cell| cell.cell(&self.solver)).collect()
    }
}
