//! The filled tiles as any thread reads them.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::zeroed_slice_box;

use super::directory::Directory;
use super::grid::{Location, TileGrid};
use super::patch::{Patch, SharedPatch};
use super::words::{Lease, Pool};
use crate::ground::exact::{Floors, fine_top};
use crate::ground::{Answer, Settings, Surface, sampled};

/// A floor this far over the top of a search is still found, in metres. Rounding is less, so a
/// position at the height that a query gave finds that floor again.
const TOP_SLACK: f64 = 0.001;

/// A filled tile. Its cells count row by row.
pub struct Tile {
    /// Each cell's highest floor, where that is simple.
    pub patches: Vec<Patch>,
    /// What each cell needs to find itself in `words`.
    pub links: Vec<u32>,
    /// The floors of an exact tile, or the lattice of a sampled one.
    pub words: Vec<u64>,
}

/// A tile whose words are in place, so that it is quick to add to the cache.
pub struct StoredTile {
    patches: Vec<Patch>,
    links: Vec<u32>,
    words: Lease,
}

/// What the cache holds for one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading<T = f32> {
    NoTile,
    Casts,
    Empty,
    Found(T),
}

impl<T> Reading<T> {
    #[inline(always)]
    pub fn answer<U: From<T>>(self) -> Option<Answer<U>> {
        match self {
            Self::NoTile | Self::Casts => None,
            Self::Empty => Some(Answer::NoGround),
            Self::Found(found) => Some(Answer::Ground(found.into())),
        }
    }
}

pub struct Store {
    pub grid: TileGrid,
    /// The settings that the tiles were filled under, for readers.
    pub settings: Settings,
    /// The least and greatest height of ground.
    pub bottom: f32,
    pub top: f32,
    pub(super) directory: Directory,
    pub(super) patches: Box<[SharedPatch]>,
    /// For each cell, the number of its tile's run of words, and under that its own link.
    links: Box<[AtomicU64]>,
    pool: Arc<Pool>,
}

impl Store {
    pub const BYTES_PER_CELL: usize = size_of::<SharedPatch>() + size_of::<AtomicU64>();

    pub fn new(settings: &Settings) -> Self {
        let grid = TileGrid::new(settings);
        let tiles = if settings.cache { settings.max_tiles as usize } else { 0 };
        let [bottom, top] = settings.height_range();
        Self {
            grid,
            settings: settings.clone(),
            bottom: (bottom - TOP_SLACK) as f32,
            top: (top + TOP_SLACK) as f32,
            directory: Directory::new(tiles.max(1)),
            patches: zeroed_slice_box(tiles * grid.tile_cells.pow(2)),
            links: zeroed_slice_box(tiles * grid.tile_cells.pow(2)),
            pool: Arc::default(),
        }
    }

    /// The top of the search for the floor under a height. NaN if the height is not finite.
    #[inline(always)]
    pub fn top_over(&self, y: f64) -> f32 {
        let top = (y + (self.settings.step_height + TOP_SLACK)) as f32;
        if y.is_finite() { top.min(self.top) } else { f32::NAN }
    }

    /// The highest floor at a point. Open ground needs only its cell's patch, which is little enough
    /// code to go in a caller's loop.
    #[inline(always)]
    pub fn top_height(&self, x: f64, z: f64) -> Reading {
        let at = self.grid.locate(x, z);
        let read = || self.patch_height(self.directory.table().visit(at.tile)?, &at, self.top);
        self.directory.try_read(read).map_or_else(|| self.search_from_top(x, z), Reading::Found)
    }

    #[inline(never)]
    fn search_from_top(&self, x: f64, z: f64) -> Reading {
        self.height(x, z, self.top)
    }

    /// The highest floor at a point that is not over `top`.
    #[inline(always)]
    pub fn height(&self, x: f64, z: f64, top: f32) -> Reading {
        let at = self.grid.locate(x, z);
        let read = || self.height_in(self.directory.table().visit(at.tile)?, &at, top);
        self.directory.read(read).unwrap_or(Reading::NoTile)
    }

    pub fn surface(&self, x: f64, z: f64) -> Reading<Surface> {
        let at = self.grid.locate(x, z);
        let read = || {
            let cell = self.directory.table().visit(at.tile)? + at.cell;
            if self.settings.sampling {
                return Some(Reading::Casts);
            }
            let (words, link) = self.words_of(cell)?;
            Floors::at(words, link, &at)?.surface(self.bottom, self.top, self.grid.tile_size())
        };
        self.directory.read(read).unwrap_or(Reading::NoTile)
    }

    /// Does the slow part of adding a tile, on any thread.
    pub fn prepare(&self, tile: Tile) -> StoredTile {
        StoredTile { words: self.pool.lease(&tile.words), patches: tile.patches, links: tile.links }
    }

    /// Writes a tile's cells, and returns its words, which must outlive its place in the directory.
    pub(super) fn write(&self, start: usize, tile: StoredTile) -> Lease {
        for (cell, (&patch, &link)) in (start..).zip(tile.patches.iter().zip(&tile.links)) {
            self.patches[cell].store(patch);
            self.links[cell].store((tile.words.number as u64) << 32 | u64::from(link), Relaxed);
        }
        tile.words
    }

    #[inline(always)]
    fn patch_height(&self, start: usize, at: &Location, top: f32) -> Option<f32> {
        self.patches.get(start + at.cell)?.load().height_up_to(at.offset, top)
    }

    #[inline(always)]
    pub(super) fn height_in(&self, start: usize, at: &Location, top: f32) -> Option<Reading> {
        if let Some(y) = self.patch_height(start, at, top) {
            return Some(Reading::Found(y));
        }
        let (words, link) = self.words_of(start + at.cell)?;
        if self.settings.sampling {
            return sampled::read(words, link, at, &self.grid, top);
        }
        let (patch, offset) = fine_top(words, link, at.offset);
        if let Some(y) = patch.height_up_to(offset, top) {
            return Some(Reading::Found(y));
        }
        Floors::at(words, link, at)?.height(self.bottom, top)
    }

    #[inline(always)]
    pub(super) fn words_of(&self, cell: usize) -> Option<(&[AtomicU64], u32)> {
        let link = self.links.get(cell)?.load(Relaxed);
        Some((self.pool.run((link >> 32) as usize)?, link as u32))
    }
}
