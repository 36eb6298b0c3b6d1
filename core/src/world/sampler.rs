//! Asking a height source for boxes of samples, and pinning its faults on tiles.

use std::num::NonZero;
use std::sync::Arc;

use glam::DVec2;
use lru::LruCache;
use parking_lot::Mutex;

use super::{HeightSource, TileError};
use crate::terrain::Heightfield;

const FAULTS_KEPT: NonZero<usize> = NonZero::new(4096).unwrap();

pub(super) struct Sampler {
    source: Arc<dyn HeightSource>,
    cell_size: f64,
    tile_cells: f64,
    /// A fault may cost a district its streets and then pass, so its tile must still report it.
    faults: Mutex<LruCache<[i32; 2], TileError>>,
}

impl Sampler {
    pub(super) fn new(source: Arc<dyn HeightSource>, cell_size: f64, tile_size: f64) -> Self {
        let tile_cells = (tile_size / cell_size).round().max(1.0);
        Self { source, cell_size, tile_cells, faults: LruCache::new(FAULTS_KEPT).into() }
    }

    /// The samples of a box, as counts of cells from the origin, with both ends. If the source fails,
    /// it is asked again for each tile's part, which either mends the fault or finds its tile.
    pub(super) fn samples(&self, cells: [DVec2; 2]) -> Result<Heightfield, TileError> {
        let heights = self.ask(cells, self.cell_size).or_else(|_| self.ask_by_tile(cells))?;
        let field = Heightfield::new(size(cells)[0], self.cell_size, heights)?;
        Ok(field.with_origin((cells[0] * self.cell_size).into())?)
    }

    pub(super) fn fault_in(&self, tile: [i32; 2]) -> Option<TileError> {
        self.faults.lock().get(&tile).cloned()
    }

    pub(super) fn forget_faults(&self) {
        self.faults.lock().clear();
    }

    fn ask_by_tile(&self, [first, last]: [DVec2; 2]) -> Result<Vec<f32>, TileError> {
        let [columns, rows] = size([first, last]);
        let mut heights = vec![0.0; columns * rows];
        let low = (first / self.tile_cells).floor().as_ivec2();
        let high = (last / self.tile_cells).ceil().as_ivec2();
        for tile in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| [x, z])) {
            let corner = DVec2::from(tile.map(f64::from)) * self.tile_cells;
            let part = [corner.max(first), (corner + self.tile_cells).min(last)];
            let found = self
                .ask(part, self.cell_size)
                .inspect_err(|fault| _ = self.faults.lock().put(tile, fault.clone()))?;
            let [column, row] = (part[0] - first).to_array().map(|at| at as usize);
            for (line, row) in found.chunks(size(part)[0]).zip(row..) {
                heights[row * columns + column..][..line.len()].copy_from_slice(line);
            }
        }
        Ok(heights)
    }

    /// The same with wider cells. A fault is pinned on no tile.
    pub(super) fn coarse_samples(
        &self,
        cells: [DVec2; 2],
        cell_size: f64,
    ) -> Result<Heightfield, TileError> {
        let field = Heightfield::new(size(cells)[0], cell_size, self.ask(cells, cell_size)?)?;
        Ok(field.with_origin((cells[0] * cell_size).into())?)
    }

    fn ask(&self, cells: [DVec2; 2], cell_size: f64) -> Result<Vec<f32>, TileError> {
        let [columns, rows] = size(cells);
        let origin = cells[0] * cell_size;
        let mut heights = vec![f32::NAN; columns * rows];
        self.source
            .heights(origin.into(), cell_size, columns, &mut heights)
            .map_err(TileError::Heights)?;
        if let Some(at) = heights.iter().position(|y| !(-1e7..=1e7).contains(y)) {
            let point =
                origin + DVec2::new((at % columns) as f64, (at / columns) as f64) * cell_size;
            return Err(TileError::Heights(format!("the height at {point} is {}", heights[at])));
        }
        Ok(heights)
    }
}

fn size([first, last]: [DVec2; 2]) -> [usize; 2] {
    (last - first + 1.0).to_array().map(|count| count as usize)
}
