//! The tensor field that says which way roads run.
//!
//! A direction θ is stored as (cos 2θ, sin 2θ), so that opposite headings add instead of cancelling
//! (Chen et al., "Interactive Procedural Street Modeling", 2008).

use glam::DVec2;

use super::{BasisField, RoadSettings};
use crate::geometry::plane::smoothstep;
use crate::terrain::Heightfield;

/// The pull of the plain grid, which decides only where nothing else does.
const GRID_WEIGHT: f64 = 0.02;

/// How far from a road that was there before the streets line up with it, and how strongly.
const ALIGNMENT_REACH: f64 = 110.0;
const ALIGNMENT_WEIGHT: f64 = 6.0;

/// Values on a lattice over the land.
struct Samples<T> {
    origin: DVec2,
    cell: f64,
    columns: usize,
    values: Vec<T>,
}

pub(super) struct Field {
    tensors: Samples<DVec2>,
    /// The slope of the smoothed land.
    slopes: Samples<DVec2>,
}

impl Field {
    pub(super) fn new(land: &Heightfield, roads: &RoadSettings) -> Self {
        let settings = &roads.field;
        let slopes = smoothed_slopes(land, settings.smoothing);
        let tensor = |(index, &slope): (usize, &DVec2)| {
            let steepness = slope.length() / settings.flat_threshold.max(1e-9);
            let contour =
                doubled(slope.perp().normalize_or_zero()) * smoothstep((steepness - 1.0) / 2.0);
            let bases: DVec2 =
                settings.bases.iter().map(|basis| basis.tensor(slopes.point(index))).sum();
            contour * settings.terrain_weight + bases + DVec2::X * GRID_WEIGHT
        };
        Self {
            tensors: slopes.with(slopes.values.iter().enumerate().map(tensor).collect()),
            slopes,
        }
    }

    /// Turns the field near some roads to run along or across them, whichever is the lesser turn.
    pub(super) fn align_with(&mut self, roads: impl Iterator<Item = [DVec2; 2]>) {
        let Samples { origin, cell, columns, .. } = self.tensors;
        // As (cos 4θ, sin 4θ), along and across are the same.
        let mut pulls = self.tensors.with(vec![DVec2::ZERO; self.tensors.values.len()]);
        for [from, to] in roads {
            let middle = from.midpoint(to);
            let pull = doubled(doubled((to - from).normalize_or_zero())) * from.distance(to)
                / ALIGNMENT_REACH;
            let [first, end] = [-ALIGNMENT_REACH, ALIGNMENT_REACH + cell]
                .map(|reach| (middle + reach - origin) / cell);
            for row in first.y as usize..(end.y as usize).min(pulls.values.len() / columns) {
                for index in
                    row * columns + first.x as usize..row * columns + (end.x as usize).min(columns)
                {
                    let nearness =
                        (1.0 - pulls.point(index).distance(middle) / ALIGNMENT_REACH).max(0.0);
                    pulls.values[index] += pull * nearness * nearness;
                }
            }
        }
        for (tensor, pull) in self
            .tensors
            .values
            .iter_mut()
            .zip(pulls.values)
            .filter(|(_, pull)| *pull != DVec2::ZERO)
        {
            let along = halved(pull);
            *tensor += along
                * along.dot(*tensor).signum()
                * pull.length()
                * ALIGNMENT_WEIGHT
                * tensor.length();
        }
    }

    /// One of the two headings of a major road.
    pub(super) fn major(&self, point: DVec2) -> DVec2 {
        halved(self.tensors.at(point))
    }

    pub(super) fn slope(&self, point: DVec2) -> DVec2 {
        self.slopes.at(point)
    }
}

fn doubled(direction: DVec2) -> DVec2 {
    direction.rotate(direction)
}

/// A unit vector at half the angle.
fn halved(tensor: DVec2) -> DVec2 {
    let length = tensor.length();
    let halved = if tensor.x >= 0.0 {
        DVec2::new(length + tensor.x, tensor.y)
    } else {
        DVec2::new(tensor.y, length - tensor.x)
    };
    halved.normalize_or(DVec2::X)
}

impl BasisField {
    fn tensor(&self, point: DVec2) -> DVec2 {
        let (Self::Radial { centre, radius, weight } | Self::Grid { centre, radius, weight, .. }) =
            *self;
        let out = point - DVec2::from(centre);
        if out.length_squared() >= radius * radius {
            return DVec2::ZERO;
        }
        let heading = match *self {
            Self::Radial { .. } => out.perp().normalize_or_zero(),
            Self::Grid { angle, .. } => DVec2::from_angle(angle),
        };
        doubled(heading) * weight * smoothstep(2.0 * (1.0 - out.length() / radius))
    }
}

/// Three box blurs along each axis come close to a Gaussian, at a cost that ignores its width.
fn smoothed_slopes(land: &Heightfield, smoothing: f64) -> Samples<DVec2> {
    let [min, max] = land.corners();
    let cell = (smoothing / 8.0).clamp(8.0, 16.0).max((max - min).max_element() / 2048.0);
    let [columns, rows] = ((max - min) / cell).to_array().map(|cells| (cells as usize).max(1) + 1);
    let mut lattice = Samples { origin: min, cell, columns, values: Vec::new() };
    lattice.values =
        (0..columns * rows).map(|index| land.height_near(lattice.point(index))).collect();
    let mut values = lattice.slopes().values;
    let radius = (0.6 * smoothing / cell).round() as usize;
    for _ in 0..3 {
        values =
            blurred_and_transposed(&blurred_and_transposed(&values, columns, radius), rows, radius);
    }
    lattice.with(values)
}

fn blurred_and_transposed(values: &[DVec2], columns: usize, radius: usize) -> Vec<DVec2> {
    let rows = values.len() / columns;
    let mut blurred = values.to_vec();
    let mut sums = vec![DVec2::ZERO; columns + 1];
    for (row, line) in values.chunks(columns).enumerate() {
        (0..columns).for_each(|column| sums[column + 1] = sums[column] + line[column]);
        for column in 0..columns {
            let first = column.saturating_sub(radius);
            let end = (column + radius + 1).min(columns);
            blurred[column * rows + row] = (sums[end] - sums[first]) / (end - first) as f64;
        }
    }
    blurred
}

impl<T> Samples<T> {
    fn with<U>(&self, values: Vec<U>) -> Samples<U> {
        Samples { origin: self.origin, cell: self.cell, columns: self.columns, values }
    }

    fn point(&self, index: usize) -> DVec2 {
        self.origin
            + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.cell
    }
}

impl Samples<f64> {
    fn slopes(&self) -> Samples<DVec2> {
        let columns = self.columns;
        let rows = self.values.len() / self.columns;
        let along = |index: usize, at: usize, count: usize, stride: usize| {
            let back = usize::from(at > 0);
            let on = usize::from(at + 1 < count);
            (self.values[index + on * stride] - self.values[index - back * stride])
                / ((back + on) as f64 * self.cell)
        };
        let slope = |index| {
            DVec2::new(
                along(index, index % columns, columns, 1),
                along(index, index / columns, rows, columns),
            )
        };
        self.with((0..self.values.len()).map(slope).collect())
    }
}

impl Samples<DVec2> {
    fn at(&self, point: DVec2) -> DVec2 {
        let scaled = ((point - self.origin) / self.cell).max(DVec2::ZERO);
        let column = (scaled.x as usize).min(self.columns - 2);
        let row = (scaled.y as usize).min(self.values.len() / self.columns - 2);
        let inside = (scaled - DVec2::new(column as f64, row as f64)).min(DVec2::ONE);
        let line = |first: usize| self.values[first].lerp(self.values[first + 1], inside.x);
        let first = row * self.columns + column;
        line(first).lerp(line(first + self.columns), inside.y)
    }
}
