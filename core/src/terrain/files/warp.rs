//! Resamples a file's heights onto another grid.

use glam::DVec2;

use super::FileError;
use super::raster::Region;
use crate::terrain::heightfield::GridSize;

/// The spans along each side between points that are projected exactly. On a tile of one degree, what
/// lies between them is within 25 cm of its place.
const SPANS: usize = 32;

/// Those points are rounded to this share of a cell, which hides how platforms differ in the last bit.
const PRECISION: f64 = 1.0 / 1024.0;

/// For each sample of a new grid, the column and row of the file at which it lies.
pub struct Warp {
    size: GridSize,
    /// A lattice over the new grid, row by row.
    controls: Vec<DVec2>,
}

impl Warp {
    /// `locate` takes a point of the new grid, from 0 to 1 each way.
    pub fn new(
        size: GridSize,
        locate: impl Fn(DVec2) -> Result<DVec2, FileError>,
    ) -> Result<Self, FileError> {
        let mut controls = Vec::new();
        for row in 0..=SPANS {
            for column in 0..=SPANS {
                let exact = locate(DVec2::new(column as f64, row as f64) / SPANS as f64)?;
                controls.push((exact / PRECISION).round() * PRECISION);
            }
        }
        Ok(Self { size, controls })
    }

    /// The least and the greatest column and row that are used.
    pub fn bounds(&self) -> [DVec2; 2] {
        crate::geometry::plane::bounds(&self.controls)
    }

    /// Interpolates the heights of a region. A sample over a cell outside it is NaN.
    pub fn apply(&self, heights: &[f32], region: &Region) -> Vec<f32> {
        let first = DVec2::new(region.columns.start as f64, region.rows.start as f64);
        let counts = [region.columns.len(), region.rows.len()];
        let last = DVec2::new(counts[0] as f64, counts[1] as f64) - 1.0;
        let height = |index: usize| {
            let at = self.source_of(index) - first;
            let inside = at.clamp(DVec2::ZERO, last);
            if (at - inside).abs().max_element() > 1.0 {
                return f32::NAN;
            }
            bilinear(|index| f64::from(heights[index]), counts, inside) as f32
        };
        (0..self.size.columns * self.size.rows).map(height).collect()
    }

    /// The index of the new sample that is nearest to a column and row of the file.
    pub fn nearest_to(&self, source: DVec2) -> usize {
        let distance = |&index: &usize| self.source_of(index).distance_squared(source);
        let indices = 0..self.size.columns * self.size.rows;
        indices.min_by_key(|index| distance(index).to_bits()).unwrap_or_default()
    }

    fn source_of(&self, index: usize) -> DVec2 {
        let GridSize { columns, rows, .. } = self.size;
        let place = DVec2::new((index % columns) as f64, (index / columns) as f64);
        let share = place / DVec2::new((columns - 1) as f64, (rows - 1) as f64);
        bilinear(|index| self.controls[index], [SPANS + 1; 2], share * SPANS as f64)
    }
}

/// Blends the four values round a point of a grid that is at least 2 × 2.
fn bilinear<T>(value: impl Fn(usize) -> T, [columns, rows]: [usize; 2], at: DVec2) -> T
where
    T: std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
{
    let column = (at.x as usize).min(columns - 2);
    let row = (at.y as usize).min(rows - 2);
    let share = at - DVec2::new(column as f64, row as f64);
    let along = |first: usize| value(first) * (1.0 - share.x) + value(first + 1) * share.x;
    let first = row * columns + column;
    along(first) * (1.0 - share.y) + along(first + columns) * share.y
}
