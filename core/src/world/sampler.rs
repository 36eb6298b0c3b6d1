//! Asking a height source for boxes of samples, and pinning its faults on tiles.

use std::num::NonZero;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use lru::LruCache;
use parking_lot::Mutex;

use super::tile::cached;
use super::{HeightSource, TileError};
use crate::terrain::Heightfield;

const FAULTS_KEPT: NonZero<usize> = NonZero::new(4096).unwrap();

/// Arterials, districts and tiles all want the same land, so it is asked for once, in blocks of this
/// many cells a side.
const BLOCK_CELLS: usize = 64;
/// At 17 kB each, and with 4 m cells, these are the land under a row of districts 10 km long.
const BLOCKS_KEPT: NonZero<usize> = NonZero::new(256).unwrap();
const FEWEST_BLOCKS_KEPT: NonZero<usize> = NonZero::new(64).unwrap();

pub(super) struct Sampler {
    source: Arc<dyn HeightSource>,
    cell_size: f64,
    tile_cells: f64,
    blocks: Mutex<LruCache<IVec2, Arc<Vec<f32>>>>,
    /// A fault may cost a district its streets and then pass, so its tile must still report it.
    faults: Mutex<LruCache<[i32; 2], TileError>>,
}

impl Sampler {
    pub(super) fn new(source: Arc<dyn HeightSource>, cell_size: f64, tile_size: f64) -> Self {
        let tile_cells = (tile_size / cell_size).round().max(1.0);
        let blocks = LruCache::new(BLOCKS_KEPT).into();
        Self { source, cell_size, tile_cells, blocks, faults: LruCache::new(FAULTS_KEPT).into() }
    }

    /// The samples of a box, as counts of cells from the origin, with both ends. If the source fails,
    /// it is asked again for each tile's part, which either mends the fault or finds its tile.
    pub(super) fn samples(&self, cells: [DVec2; 2]) -> Result<Heightfield, TileError> {
        let heights = self.ask_by_block(cells).or_else(|_| self.ask_by_tile(cells))?;
        let field = Heightfield::new(size(cells)[0], self.cell_size, heights)?;
        Ok(field.with_origin((cells[0] * self.cell_size).into())?)
    }

    pub(super) fn fault_in(&self, tile: [i32; 2]) -> Option<TileError> {
        self.faults.lock().get(&tile).cloned()
    }

    pub(super) fn forget(&self) {
        self.blocks.lock().clear();
        self.faults.lock().clear();
    }

    /// Sizes the cache of blocks for about so many samples.
    pub(super) fn keep_samples(&self, samples: usize) {
        let blocks = NonZero::<usize>::MIN.saturating_add(samples / BLOCK_CELLS.pow(2));
        self.blocks.lock().resize(blocks.clamp(FEWEST_BLOCKS_KEPT, BLOCKS_KEPT));
    }

    fn ask_by_block(&self, cells: [DVec2; 2]) -> Result<Vec<f32>, TileError> {
        joined(cells, BLOCK_CELLS as f64, |block, whole| {
            Ok((whole, cached(&self.blocks, block, || self.ask(whole, self.cell_size))?))
        })
    }

    fn ask_by_tile(&self, cells @ [first, last]: [DVec2; 2]) -> Result<Vec<f32>, TileError> {
        joined(cells, self.tile_cells, |tile, [near, far]| {
            let part = [near.max(first), far.min(last)];
            let note = |fault: &TileError| _ = self.faults.lock().put(tile.into(), fault.clone());
            Ok((part, self.ask(part, self.cell_size).inspect_err(note)?.into()))
        })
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

/// A box of samples, and their heights.
type Samples = ([DVec2; 2], Arc<Vec<f32>>);

/// Fills a box from the squares of a lattice. `ask` gets each square's coordinates and box, and gives
/// at least the samples that it shares with the whole.
fn joined(
    [first, last]: [DVec2; 2],
    side: f64,
    ask: impl Fn(IVec2, [DVec2; 2]) -> Result<Samples, TileError>,
) -> Result<Vec<f32>, TileError> {
    let [columns, rows] = size([first, last]);
    let mut heights = vec![0.0; columns * rows];
    let low = (first / side).floor().as_ivec2();
    let high = (last / side).ceil().as_ivec2();
    for square in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| IVec2::new(x, z))) {
        let corner = square.as_dvec2() * side;
        let (given, found) = ask(square, [corner, corner + side])?;
        let start = corner.max(first);
        let [width, depth] = size([start, (corner + side).min(last)]);
        let [from, to] = [given[0], first].map(|origin| (start - origin).as_usizevec2());
        let sources = found.chunks(size(given)[0]).skip(from.y).take(depth);
        for (source, line) in sources.zip(heights.chunks_mut(columns).skip(to.y)) {
            line[to.x..][..width].copy_from_slice(&source[from.x..][..width]);
        }
    }
    Ok(heights)
}

fn size([first, last]: [DVec2; 2]) -> [usize; 2] {
    (last - first + 1.0).to_array().map(|count| count as usize)
}
