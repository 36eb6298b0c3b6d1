//! A cell, or a part of one, while its tile is being surveyed.
//!
//! A sample on a border reaches the squares on both sides. Whatever makes one square split is
//! thereby followed into a neighbour whose own samples missed it.

use super::solve::{Sample, Shape, Solver, Verdict};
use super::square::{CELL, Square};
use crate::ground::ShapeBox;
use crate::ground::cache::{Cell, MAX_DEPTH};

/// Bounds the rays that noise or a moving level can draw from one square.
const MAX_SAMPLES: usize = 48;

enum State {
    Open,
    Settled(Shape),
    Casts,
    Split(Box<[Node; 4]>),
}

pub struct Node {
    square: Square,
    samples: Vec<Sample>,
    state: State,
}

impl Node {
    pub fn new(square: Square) -> Self {
        Self { square, samples: Vec::with_capacity(8), state: State::Open }
    }

    /// Makes the smallest squares under a shape cast, whatever their samples would say.
    pub fn cast_under(&mut self, shape: &ShapeBox, solver: &Solver) {
        let half = self.square.side / 2;
        if !shape
            .covers_part_of(solver.world(self.square.corner + half), f64::from(half) * solver.unit)
        {
            return;
        }
        if matches!(self.state, State::Open) {
            self.give_up();
        }
        if let State::Split(quarters) = &mut self.state {
            quarters.iter_mut().for_each(|quarter| quarter.cast_under(shape, solver));
        }
    }

    /// Takes a sample, and says whether anything must be judged again.
    pub fn add(&mut self, sample: &Sample, solver: &Solver) -> bool {
        if !self.square.can_use(sample.spot) {
            return false;
        }
        match &mut self.state {
            State::Casts => return false,
            State::Split(quarters) => {
                return quarters
                    .iter_mut()
                    .fold(false, |any, quarter| quarter.add(sample, solver) | any);
            }
            State::Settled(shape) if solver.agrees(self.square, sample, shape) => {}
            State::Settled(_) | State::Open => self.state = State::Open,
        }
        self.samples.push(*sample);
        matches!(self.state, State::Open)
    }

    pub fn judge(&mut self, solver: &mut Solver) {
        if matches!(self.state, State::Open) {
            let has_had_enough = self.samples.len() > MAX_SAMPLES;
            match if has_had_enough {
                Verdict::Unfit
            } else {
                solver.judge(self.square, &self.samples)
            } {
                Verdict::Is(shape) => self.state = State::Settled(shape),
                Verdict::NeedsSamples => {}
                Verdict::Unfit => self.give_up(),
            }
        }
        if let State::Split(quarters) = &mut self.state {
            quarters.iter_mut().for_each(|quarter| quarter.judge(solver));
        }
    }

    pub fn cell(&self, solver: &Solver) -> Cell {
        match &self.state {
            State::Open | State::Casts => Cell::Casts,
            State::Settled(shape) => solver.cell(self.square, &self.samples, shape),
            State::Split(quarters) => match quarters.each_ref().map(|quarter| quarter.cell(solver))
            {
                [Cell::Casts, Cell::Casts, Cell::Casts, Cell::Casts] => Cell::Casts,
                cells => Cell::Split(Box::new(cells)),
            },
        }
    }

    /// Hands the square over to its quarters, or to rays if it is of the smallest size.
    fn give_up(&mut self) {
        let samples = std::mem::take(&mut self.samples);
        let quarter = |square: Square| {
            let mut node = Self::new(square);
            node.samples.extend(samples.iter().filter(|sample| square.can_use(sample.spot)));
            node
        };
        self.state = if self.square.side == CELL >> MAX_DEPTH {
            State::Casts
        } else {
            State::Split(Box::new(self.square.quarters().map(quarter)))
        };
    }
}
