//! A heightmap as a collider has it: in its own space, and perhaps with holes.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};

use super::{Buffer, QUICK_TO_MEASURE};
use crate::InvalidValue;

/// Which two corners of each cell its triangles meet between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Diagonal {
    /// (i + 1, j) and (i, j + 1), as in Godot and in Groundwork's own terrain.
    #[default]
    Anti,
    /// (i, j) and (i + 1, j + 1).
    Main,
}

/// Heights row by row. Sample (i, j) lies at x = i and z = j, and the front is the side toward +y.
///
/// A triangle is a hole if one of its heights is NaN or as large as 1e30. A grid equals only itself.
pub struct HeightGrid {
    columns: usize,
    heights: Buffer<f32>,
    diagonal: Diagonal,
    /// One for each cell, or none.
    holes: Vec<bool>,
    height_range: OnceLock<[f32; 2]>,
}

impl HeightGrid {
    /// Takes at least 2 × 2 heights. It takes the same short time for any number of them.
    pub fn new(
        columns: usize,
        heights: Buffer<f32>,
        diagonal: Diagonal,
    ) -> Result<Self, InvalidValue> {
        let count = (*heights).as_ref().len();
        if columns < 2 || count / columns < 2 || !count.is_multiple_of(columns) {
            let found = format!("{count} heights in {columns} columns");
            return Err(InvalidValue::new("a heightmap", found, "whole rows, and at least 2 × 2"));
        }
        Ok(Self { columns, heights, diagonal, holes: Vec::new(), height_range: OnceLock::new() })
    }

    /// Takes out whole cells. `holes` has a flag for each cell, row by row.
    pub fn with_holes(self, holes: Vec<bool>) -> Result<Self, InvalidValue> {
        let [across, down] = self.cells();
        if holes.len() != across * down {
            return Err(InvalidValue::new("the number of hole flags", holes.len(), across * down));
        }
        Ok(Self { holes, ..self })
    }

    /// The samples, row by row.
    pub fn heights(&self) -> &[f32] {
        (*self.heights).as_ref()
    }

    /// The number of cells along x and z.
    pub fn cells(&self) -> [usize; 2] {
        [self.columns - 1, self.heights().len() / self.columns - 1]
    }

    pub(crate) fn diagonal(&self) -> Diagonal {
        self.diagonal
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &self.heights()[row * self.columns..][..self.columns]
    }

    /// Whether a block of cells has no hole.
    pub(crate) fn is_whole(&self, [columns, rows]: &[Range<usize>; 2]) -> bool {
        let is_whole = |row| self.row(row)[columns.start..=columns.end].iter().all(is_solid);
        let has_hole = |row| columns.clone().any(|column| self.is_hole(column, row));
        (rows.start..=rows.end).all(is_whole) && !rows.clone().any(has_hole)
    }

    /// The cells that touch a box in the grid's own space.
    pub(crate) fn cells_in(&self, [min, max]: [DVec3; 2]) -> [Range<usize>; 2] {
        let span = |min: f64, max: f64, cells: usize| {
            (min.ceil() - 1.0) as usize..((max + 1.0) as usize).min(cells)
        };
        let [across, down] = self.cells();
        [span(min.x, max.x, across), span(min.z, max.z, down)]
    }

    pub(crate) fn triangles(&self, column: usize, row: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
            let y = self.row(row + down)[column + right];
            Vec3::new((column + right) as f32, y, (row + down) as f32)
        });
        let both = match self.diagonal {
            Diagonal::Anti => [[a, c, b], [b, c, d]],
            Diagonal::Main => [[a, c, d], [a, d, b]],
        };
        let is_hole = self.is_hole(column, row);
        both.into_iter().filter(move |corners| !is_hole && corners.iter().all(|at| is_solid(&at.y)))
    }

    pub(super) fn is_quick_to_measure(&self) -> bool {
        self.height_range.get().is_some() || self.heights().len() <= QUICK_TO_MEASURE
    }

    pub(super) fn bounds(&self) -> [DVec3; 2] {
        let [low, high] = *self.height_range.get_or_init(|| {
            let solid = self.heights().iter().filter(|y| is_solid(y));
            solid.fold([f32::MAX, f32::MIN], |[low, high], &y| [low.min(y), high.max(y)])
        });
        let [across, down] = self.cells().map(|cells| cells as f64);
        [DVec3::new(0.0, low.into(), 0.0), DVec3::new(across, high.into(), down)]
    }

    fn is_hole(&self, column: usize, row: usize) -> bool {
        self.holes.get(row * (self.columns - 1) + column) == Some(&true)
    }
}

/// Engines mark a hole with NaN or with the largest float.
fn is_solid(height: &f32) -> bool {
    height.abs() < 1e30
}

impl PartialEq for HeightGrid {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for HeightGrid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?} cells", self.cells())
    }
}
