//! Storage for tiles of the plain grid: corner heights, and one bit for each cell that casts.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::zeroed_slice_box;

use super::Reading;
use super::grid::{Location, Offset};

pub struct PlainTile {
    /// Row by row, NaN where there is no ground.
    pub heights: Vec<f32>,
    pub casts: Vec<bool>,
}

pub struct PlainCells {
    words: Box<[AtomicU32]>,
    tile_cells: usize,
}

impl PlainCells {
    pub fn new(tile_cells: usize, tiles: usize) -> Self {
        Self { words: zeroed_slice_box(tiles * Self::words_per_tile(tile_cells)), tile_cells }
    }

    pub fn words_per_tile(tile_cells: usize) -> usize {
        (tile_cells + 1).pow(2) + tile_cells.pow(2).div_ceil(32)
    }

    pub fn read(&self, start: usize, at: &Location, size: f64) -> Option<Reading> {
        let side = self.tile_cells + 1;
        let words = self.words.get(start..start + Self::words_per_tile(self.tile_cells))?;
        let cell = at.cell;
        if words[side * side + cell / 32].load(Relaxed) >> (cell % 32) & 1 == 1 {
            return Some(Reading::Casts);
        }
        let corner = cell + cell / self.tile_cells;
        let [a, b, c, d] = [0, 1, side, side + 1]
            .map(|step| f64::from(f32::from_bits(words[corner + step].load(Relaxed))));
        let [u, v] = [at.offset.u, at.offset.v].map(|axis| f64::from(axis) / Offset::ONE);
        let (near, far) = (a + (b - a) * u, c + (d - c) * u);
        let height = near + (far - near) * v;
        Some(if height.is_nan() {
            Reading::empty(at.offset, size)
        } else {
            Reading::Height(height)
        })
    }

    pub fn write(&self, start: usize, tile: &PlainTile) {
        let bits = |cells: &[bool]| cells.iter().rfold(0, |word, &set| word << 1 | u32::from(set));
        let words = tile.heights.iter().map(|y| y.to_bits()).chain(tile.casts.chunks(32).map(bits));
        for (shared, word) in self.words[start..].iter().zip(words) {
            shared.store(word, Relaxed);
        }
    }
}
