//! A heightfield somewhere else, or on another grid.

use glam::{DVec2, DVec3};

use super::Heightfield;
use super::heightfield::{GridSize, check_samples};
use crate::InvalidValue;

impl Heightfield {
    /// The same surface, moved by `offset`.
    pub fn translated(&self, offset: DVec3) -> Result<Self, InvalidValue> {
        let heights = self.heights.iter().map(|&y| (f64::from(y) + offset.y) as f32).collect();
        Self { filled_gaps: self.filled_gaps, ..Self::new(self.columns, self.cell_size, heights)? }
            .with_origin([self.origin.x + offset.x, self.origin.y + offset.z])
    }

    /// The heights, row by row, of a grid that spans the field from rim to rim. Its cells need not
    /// be square.
    pub fn resample(&self, columns: usize, rows: usize) -> Result<Vec<f32>, InvalidValue> {
        check_samples(columns, rows)?;
        let far = DVec2::from(self.far_corner());
        let step = (far - self.origin) / DVec2::new((columns - 1) as f64, (rows - 1) as f64);
        let height = |index: usize| {
            let place = DVec2::new((index % columns) as f64, (index / columns) as f64);
            // Rounding may carry the last sample past the rim.
            let point = (self.origin + place * step).min(far);
            self.height(point.x, point.y).expect("the point is on the field") as f32
        };
        Ok((0..columns * rows).map(height).collect())
    }

    /// The same surface, with each cell cut into `parts` a side.
    pub(crate) fn subdivided(&self, parts: usize) -> Result<Self, InvalidValue> {
        let GridSize { columns, rows, cell_size } = self.size().subdivided(parts);
        Ok(Self { columns, cell_size, heights: self.resample(columns, rows)?, ..*self })
    }
}
