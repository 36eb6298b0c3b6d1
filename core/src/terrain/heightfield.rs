//! Heights on a regular grid.

use std::ops::Range;

use glam::{DVec2, DVec3, IVec2};

use super::gaps::FilledGaps;
use crate::InvalidValue;
use crate::error::check_range;

/// The most samples that a heightfield may have: 8,193².
pub const MAX_SAMPLES: usize = 8193 * 8193;

/// Coordinates and heights stay within this, in metres.
pub(super) const MAX_EXTENT: f64 = 1e7;

/// One welded surface. Sample (i, j) lies at `origin` + (i, j) × `cell_size`.
///
/// Each cell is two triangles that meet between its corners (i + 1, j) and (i, j + 1), as in Godot's
/// `HeightMapShape3D`. [`height`](Self::height) reads those very triangles.
#[derive(Clone, Debug, PartialEq)]
pub struct Heightfield {
    pub(super) origin: DVec2,
    pub(super) cell_size: f64,
    pub(super) columns: usize,
    pub(super) heights: Vec<f32>,
    /// It travels with the heights, so that whatever is built on them can report it.
    pub(super) filled_gaps: Option<FilledGaps>,
}

/// The size of a heightfield, which is known before its heights are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridSize {
    pub columns: usize,
    pub rows: usize,
    pub cell_size: f64,
}

impl GridSize {
    /// The metres from the first sample to the last, along x and z.
    pub(crate) fn extent(self) -> DVec2 {
        (DVec2::new(self.columns as f64, self.rows as f64) - 1.0) * self.cell_size
    }

    /// The size once each cell is cut into `parts` a side.
    pub(crate) fn subdivided(self, parts: usize) -> Self {
        let [columns, rows] = [self.columns, self.rows].map(|count| (count - 1) * parts + 1);
        Self { columns, rows, cell_size: self.cell_size / parts as f64 }
    }

    pub(crate) fn check(self) -> Result<(), InvalidValue> {
        check_range("cell_size", self.cell_size, 0.01..=1000.0)?;
        check_samples(self.columns, self.rows)
    }
}

impl Heightfield {
    /// Takes heights row by row, at least 2 × 2 of them, with the first at the world's origin.
    pub fn new(columns: usize, cell_size: f64, heights: Vec<f32>) -> Result<Self, InvalidValue> {
        GridSize { columns, rows: heights.len() / columns.max(1), cell_size }.check()?;
        if !heights.len().is_multiple_of(columns) {
            return Err(InvalidValue::new(
                "the number of heights",
                heights.len(),
                format!("a multiple of {columns}"),
            ));
        }
        heights.iter().try_for_each(|&y| check_coordinate("a height", y.into()))?;
        Ok(Self { origin: DVec2::ZERO, cell_size, columns, heights, filled_gaps: None })
    }

    /// Moves the first sample to `[x, z]`.
    pub fn with_origin(self, origin: [f64; 2]) -> Result<Self, InvalidValue> {
        origin.iter().try_for_each(|&axis| check_coordinate("origin", axis))?;
        Ok(Self { origin: origin.into(), ..self })
    }

    /// Where the first sample lies, as `[x, z]`.
    pub fn origin(&self) -> [f64; 2] {
        self.origin.into()
    }

    /// Where the last sample lies, as `[x, z]`.
    pub fn far_corner(&self) -> [f64; 2] {
        self.point(self.heights.len() - 1).into()
    }

    /// The distance between two samples.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// Samples along x.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Samples along z.
    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    /// The samples, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The lowest and the highest sample.
    pub fn height_range(&self) -> [f64; 2] {
        self.heights
            .iter()
            .fold([f64::MAX, f64::MIN], |[low, high], &y| [low.min(y.into()), high.max(y.into())])
    }

    /// The height at a point, or `None` off the field. The rim is on it.
    pub fn height(&self, x: f64, z: f64) -> Option<f64> {
        self.plane_at(DVec2::new(x, z)).map(|(y, _)| y)
    }

    /// The unit normal of the triangle at a point, or `None` off the field.
    pub fn normal(&self, x: f64, z: f64) -> Option<DVec3> {
        self.plane_at(DVec2::new(x, z))
            .map(|(_, slope)| DVec3::new(-slope.x, 1.0, -slope.y).normalize())
    }

    pub(crate) fn size(&self) -> GridSize {
        GridSize { columns: self.columns, rows: self.rows(), cell_size: self.cell_size }
    }

    /// The same grid with other heights.
    pub(crate) fn with_heights(&self, heights: Vec<f32>) -> Self {
        Self { heights, ..*self }
    }

    /// Visits the samples in a box, each with its index and its place.
    #[inline]
    pub(crate) fn for_samples_in(&self, min: DVec2, max: DVec2, visit: impl FnMut(usize, DVec2)) {
        self.for_samples_of(0..self.rows(), [min, max], visit);
    }

    /// The same, in some rows only.
    #[inline]
    pub(crate) fn for_samples_of(
        &self,
        rows: Range<usize>,
        [min, max]: [DVec2; 2],
        mut visit: impl FnMut(usize, DVec2),
    ) {
        let [first, end] = [min + self.cell_size * 0.999_999, max + self.cell_size]
            .map(|at| (at - self.origin) / self.cell_size);
        for row in rows.start.max(first.y as usize)..rows.end.min(end.y as usize).min(self.rows()) {
            for column in first.x as usize..(end.x as usize).min(self.columns) {
                let point = self.origin
                    + DVec2::new(column as i32 as f64, row as i32 as f64) * self.cell_size;
                visit(row * self.columns + column, point);
            }
        }
    }

    /// The first and the last sample's places.
    pub(crate) fn corners(&self) -> [DVec2; 2] {
        [self.origin, self.far_corner().into()]
    }

    /// The height and the slope at the point of the field nearest to `point`.
    #[inline(always)]
    pub(crate) fn plane_near(&self, point: DVec2) -> (f64, DVec2) {
        // Narrow integers convert and divide faster, and every generator's inner loop is here.
        let cells =
            IVec2::new(self.columns as i32, self.heights.len() as i32 / self.columns as i32) - 1;
        let scaled =
            ((point - self.origin) / self.cell_size).max(DVec2::ZERO).min(cells.as_dvec2());
        let cell = scaled.as_ivec2().min(cells - 1);
        self.plane_in(cell.y as usize * self.columns + cell.x as usize, scaled - cell.as_dvec2())
    }

    #[inline]
    pub(crate) fn height_near(&self, point: DVec2) -> f64 {
        self.plane_near(point).0
    }

    pub(crate) fn point(&self, index: usize) -> DVec2 {
        self.origin
            + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64)
                * self.cell_size
    }

    /// The first sample of the cell that holds a point, and the point's place in that cell.
    pub(super) fn cell_at(&self, point: DVec2) -> Option<(usize, DVec2)> {
        let on_field =
            point.cmpge(self.origin).all() && point.cmple(self.far_corner().into()).all();
        let scaled = (point - self.origin) / self.cell_size;
        let column = (scaled.x as usize).min(self.columns - 2);
        let row = (scaled.y as usize).min(self.rows() - 2);
        on_field
            .then(|| (row * self.columns + column, scaled - DVec2::new(column as f64, row as f64)))
    }

    pub(super) fn cell_corners(&self, first: usize) -> [usize; 4] {
        [0, 1, self.columns, self.columns + 1].map(|step| first + step)
    }

    /// The samples beside one, along the axes.
    pub(super) fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        neighbours(index, self.columns, self.heights.len())
    }

    /// The height and the slope.
    fn plane_at(&self, point: DVec2) -> Option<(f64, DVec2)> {
        self.cell_at(point).map(|(first, inside)| self.plane_in(first, inside))
    }

    #[inline]
    fn plane_in(&self, first: usize, inside: DVec2) -> (f64, DVec2) {
        let [a, b, c, d] = self.cell_corners(first).map(|index| f64::from(self.heights[index]));
        let (base, rise, from_base) = if inside.element_sum() <= 1.0 {
            (a, DVec2::new(b - a, c - a), inside)
        } else {
            (d, DVec2::new(d - c, d - b), inside - 1.0)
        };
        (base + rise.dot(from_base), rise / self.cell_size)
    }
}

impl AsRef<[f32]> for Heightfield {
    fn as_ref(&self) -> &[f32] {
        &self.heights
    }
}

pub(super) fn neighbours(
    index: usize,
    columns: usize,
    count: usize,
) -> impl Iterator<Item = usize> {
    let column = index % columns;
    let along_x = [(column > 0).then(|| index - 1), (column + 1 < columns).then_some(index + 1)];
    let along_z = [index.checked_sub(columns), Some(index + columns).filter(|&next| next < count)];
    along_x.into_iter().chain(along_z).flatten()
}

pub(crate) fn check_coordinate(field: &'static str, value: f64) -> Result<(), InvalidValue> {
    check_range(field, value, -MAX_EXTENT..=MAX_EXTENT)
}

pub(super) fn check_samples(columns: usize, rows: usize) -> Result<(), InvalidValue> {
    if columns >= 2 && rows >= 2 && columns.saturating_mul(rows) <= MAX_SAMPLES {
        return Ok(());
    }
    let allowed = format!("at least 2 × 2 and at most {MAX_SAMPLES} samples");
    Err(InvalidValue::new("the heightfield", format!("{columns} × {rows}"), allowed))
}
