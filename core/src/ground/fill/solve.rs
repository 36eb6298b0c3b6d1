//! Decides what a square is from its samples, or which samples it still needs.

use glam::DVec2;

use super::fit::{Point, crease_checks, fit};
use super::square::{Spot, Square};
use crate::ground::cache::{Cell, Fold, Patch};
use crate::ground::rays::Finding;

/// The shares of `accuracy` spent at the samples and on packing. The rest is for what lies between.
const FIT_SHARE: f64 = 0.7;
const PACKING_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub spot: Spot,
    pub finding: Finding,
}

/// What a square's samples agree on.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Empty,
    Surface(Fold),
}

pub enum Verdict {
    /// It holds until a later sample disagrees.
    Is(Shape),
    NeedsSamples,
    Unfit,
}

pub struct Solver {
    origin: DVec2,
    /// Metres from one spot to the next.
    pub unit: f64,
    accuracy: f64,
    /// Samples that the squares judged so far still need.
    pub wanted: Vec<Spot>,
    points: Vec<Point>,
}

impl Solver {
    pub fn new(origin: DVec2, unit: f64, accuracy: f64) -> Self {
        Self { origin, unit, accuracy, wanted: Vec::new(), points: Vec::new() }
    }

    pub fn world(&self, spot: Spot) -> DVec2 {
        self.origin + spot.as_dvec2() * self.unit
    }

    pub fn spot(&self, world: DVec2) -> Spot {
        ((world - self.origin) / self.unit).as_ivec2()
    }

    pub fn judge(&mut self, square: Square, samples: &[Sample]) -> Verdict {
        if self.want(square.first_spots(), samples) {
            return Verdict::NeedsSamples;
        }
        let own = samples.iter().filter(|sample| square.holds(sample.spot));
        let borrowed = samples.iter().filter(|sample| {
            !square.holds(sample.spot) && !is_sampled(square.twin(sample.spot), samples)
        });
        let shape = match self.shape_of(square, own.clone().chain(borrowed.clone())) {
            Some(shape) => shape,
            None => {
                // A step may run along the border itself: ask again from this side of it.
                let Some(shape) = self.shape_of(square, own) else { return Verdict::Unfit };
                let doubtful = borrowed.filter(|sample| !self.agrees(square, sample, &shape));
                let twins: Vec<_> = doubtful.map(|sample| square.twin(sample.spot)).collect();
                if self.want(twins.into_iter(), samples) {
                    return Verdict::NeedsSamples;
                }
                shape
            }
        };
        if let Shape::Surface(fold) = shape {
            if self.pack(&fold).is_none() {
                return Verdict::Unfit;
            }
            let checks = crease_checks(&fold, &self.points, self.tolerance());
            self.want(checks.into_iter().map(|at| square.spot_at(at)), samples);
        }
        Verdict::Is(shape)
    }

    pub fn agrees(&self, square: Square, sample: &Sample, shape: &Shape) -> bool {
        match shape {
            Shape::Empty => sample.finding == Finding::Nothing,
            Shape::Surface(fold) => (self.point(square, sample))
                .is_some_and(|point| point.error(fold, self.tolerance()) <= self.tolerance()),
        }
    }

    pub fn cell(&self, square: Square, samples: &[Sample], shape: &Shape) -> Cell {
        let Shape::Surface(fold) = shape else { return Cell::Empty };
        let mut colliders = (samples.iter())
            .filter(|sample| {
                square.holds(sample.spot) || !is_sampled(square.twin(sample.spot), samples)
            })
            .filter_map(|sample| Some(sample.finding.answer().ground()?.collider));
        let collider = colliders.next().filter(|&first| colliders.all(|other| other == first));
        self.pack(fold).map_or(Cell::Casts, |patch| Cell::Surface { patch, collider })
    }

    /// Leaves the samples in `points`.
    fn shape_of<'a>(
        &mut self,
        square: Square,
        samples: impl Iterator<Item = &'a Sample> + Clone,
    ) -> Option<Shape> {
        if samples.clone().all(|sample| sample.finding == Finding::Nothing) {
            return Some(Shape::Empty);
        }
        self.points.clear();
        for sample in samples {
            self.points.push(self.point(square, sample)?);
        }
        fit(&self.points, self.tolerance()).map(Shape::Surface)
    }

    fn point(&self, square: Square, sample: &Sample) -> Option<Point> {
        let Finding::Ground(surface) = sample.finding else { return None };
        let (normal, size) = (surface.normal, f64::from(square.side) * self.unit);
        let rise =
            (normal.y.abs() > 1e-4).then(|| DVec2::new(normal.x, normal.z) * (-size / normal.y));
        let (at, inner) = (square.unit_point(sample.spot), square.holds_well(sample.spot));
        Some(Point { at, y: surface.y, rise, inner })
    }

    /// Asks for the spots not yet sampled, and says whether there were any.
    fn want(&mut self, spots: impl Iterator<Item = Spot>, samples: &[Sample]) -> bool {
        let before = self.wanted.len();
        self.wanted.extend(spots.filter(|&spot| !is_sampled(spot, samples)));
        self.wanted.len() > before
    }

    fn pack(&self, fold: &Fold) -> Option<Patch> {
        Patch::pack(fold, PACKING_SHARE * self.accuracy)
    }

    fn tolerance(&self) -> f64 {
        FIT_SHARE * self.accuracy
    }
}

fn is_sampled(spot: Spot, samples: &[Sample]) -> bool {
    samples.iter().any(|sample| sample.spot == spot)
}
