//! Filled tiles: any thread reads a [`Store`], and its one [`Cache`] writes it.

mod directory;
mod fitted;
mod grid;
mod patch;
mod plain;
mod quick;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::directory::Directory;
pub use self::fitted::{Cell, MAX_DEPTH};
use self::fitted::{FittedCells, QuadPool};
use self::grid::Offset;
pub use self::grid::{Grid, TileKey, TileRange};
pub use self::patch::{Fold, Patch, Plane};
use self::plain::PlainCells;
pub use self::plain::PlainTile;
use super::{Answer, Settings, Surface};

/// A cell's samples lie up to this far inside its border, in metres.
pub const BORDER: f64 = 0.003;

pub enum Tile {
    Fitted(Vec<Cell>),
    Plain(PlainTile),
}

/// What the cache holds for one point.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    NoTile,
    Casts,
    Empty,
    Height(f64),
    Patch { patch: Patch, at: Offset, size: f64, collider: Option<u64> },
}

impl Reading {
    /// A point in an empty square. The ground next door may end exactly on the border, and its rim
    /// is ground, so a point there casts.
    fn empty(at: Offset, size: f64) -> Self {
        let from_border = f64::from(at.u.min(!at.u).min(at.v).min(!at.v)) / Offset::ONE * size;
        if from_border < BORDER { Self::Casts } else { Self::Empty }
    }

    pub fn height(&self) -> Option<Answer> {
        match *self {
            Self::NoTile | Self::Casts => None,
            Self::Empty => Some(Answer::NoGround),
            Self::Height(y) => Some(Answer::Ground(y)),
            Self::Patch { patch, at, .. } => Some(Answer::Ground(patch.height(at).into())),
        }
    }

    pub fn surface(&self) -> Option<Answer<Surface>> {
        match *self {
            Self::Empty => Some(Answer::NoGround),
            Self::Patch { patch, at, size, collider: Some(collider) } => {
                let normal = patch.normal(at, size);
                Some(Answer::Ground(Surface { y: patch.height(at).into(), normal, collider }))
            }
            _ => None,
        }
    }
}

pub struct Store {
    pub grid: Grid,
    /// The settings that the tiles were filled under, for readers.
    pub settings: Settings,
    directory: Directory,
    /// Empty on the plain grid, which keeps the test for it out of [`Store::quick_height`].
    fitted: FittedCells,
    plain: Option<PlainCells>,
}

impl Store {
    pub fn read(&self, x: f64, z: f64) -> Reading {
        let at = self.grid.locate(x, z);
        let reading =
            self.directory.read(|| self.read_in(self.directory.table().visit(at.tile)?, &at));
        reading.unwrap_or(Reading::NoTile)
    }

    fn read_in(&self, start: usize, at: &grid::Location) -> Option<Reading> {
        match &self.plain {
            Some(plain) => plain.read(start, at, self.grid.cell_size),
            None => self.fitted.read(start + at.cell, at.offset, self.grid.cell_size),
        }
    }
}

struct Resident {
    start: usize,
    quads: Vec<u32>,
    /// The tile's place in `by_age`: at or before its last read.
    stamp: u64,
}

const PINNED: u64 = u64::MAX;

pub struct Cache {
    pub store: Arc<Store>,
    residents: FxHashMap<TileKey, Resident>,
    /// Readers cannot keep this in order, so it is put right lazily, when a tile must go.
    by_age: BTreeSet<(u64, TileKey)>,
    free_starts: Vec<usize>,
    quads: QuadPool,
    tile_stride: usize,
    tile_bytes: usize,
    now: u64,
}

impl Cache {
    pub fn new(settings: &Settings, now: u64) -> Self {
        let grid = Grid::new(settings);
        let tiles = if settings.cache { settings.max_tiles as usize } else { 0 };
        let is_plain = settings.accuracy == 0.0;
        let (tile_stride, item_bytes) = if is_plain {
            (PlainCells::words_per_tile(grid.tile_cells), size_of::<u32>())
        } else {
            (grid.tile_cells.pow(2), FittedCells::BYTES_PER_CELL)
        };
        let store = Store {
            grid,
            settings: settings.clone(),
            directory: Directory::new(tiles.max(1)),
            fitted: FittedCells::new(if is_plain { 0 } else { tiles * tile_stride }),
            plain: is_plain.then(|| PlainCells::new(grid.tile_cells, tiles)),
        };
        store.directory.set_tick(now);
        Self {
            store: Arc::new(store),
            residents: FxHashMap::default(),
            by_age: BTreeSet::new(),
            free_starts: Vec::new(),
            quads: QuadPool::default(),
            tile_stride,
            tile_bytes: tile_stride * item_bytes,
            now,
        }
    }

    pub fn set_tick(&mut self, now: u64) {
        self.now = now;
        self.store.directory.set_tick(now);
    }

    pub fn len(&self) -> usize {
        self.residents.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.tile_bytes + self.quads.bytes_in_use()
    }

    pub fn holds(&self, tile: TileKey) -> bool {
        self.residents.contains_key(&tile)
    }

    /// Marks a tile as read, and says whether it is here.
    pub fn touch(&self, tile: TileKey) -> bool {
        self.store.directory.table().visit(tile).is_some()
    }

    /// Reads a point without keeping its tile alive.
    pub fn peek(&self, x: f64, z: f64) -> Reading {
        let at = self.store.grid.locate(x, z);
        let resident = self.residents.get(&at.tile);
        resident.and_then(|tile| self.store.read_in(tile.start, &at)).unwrap_or(Reading::NoTile)
    }

    /// The tiles held in a range, found by walking whichever of the two is smaller.
    pub fn held_in(&self, range: Option<TileRange>) -> Vec<TileKey> {
        match range {
            Some(range) if range.count() < self.len() as u64 => {
                range.tiles().filter(|&tile| self.holds(tile)).collect()
            }
            _ => (self.by_age.iter().map(|&(_, tile)| tile))
                .filter(|&tile| range.is_none_or(|range| range.contains(tile)))
                .collect(),
        }
    }

    /// Adds a tile that is not held. The caller has made room.
    pub fn insert(&mut self, key: TileKey, tile: &Tile) {
        let start = self.free_starts.pop().unwrap_or(self.len() * self.tile_stride);
        let mut quads = Vec::new();
        match (tile, &self.store.plain) {
            (Tile::Fitted(cells), None) => {
                quads = self.store.fitted.write(start, cells, &mut self.quads)
            }
            (Tile::Plain(tile), Some(plain)) => plain.write(start, tile),
            _ => unreachable!("a change of accuracy replaces the cache and its fills together"),
        }
        self.store.directory.insert(key, start);
        self.by_age.insert((self.now, key));
        self.residents.insert(key, Resident { start, quads, stamp: self.now });
    }

    pub fn remove(&mut self, tile: TileKey) {
        let Some(resident) = self.residents.remove(&tile) else { return };
        self.store.directory.remove(tile);
        self.by_age.remove(&(resident.stamp, tile));
        self.free_starts.push(resident.start);
        self.quads.give_back(resident.quads);
    }

    /// The least recently read tile that is not pinned, and the tick of that read.
    pub fn oldest(&mut self, is_pinned: impl Fn(TileKey) -> bool) -> Option<(TileKey, u64)> {
        while let Some(&(stamp, tile)) = self.by_age.first().filter(|first| first.0 != PINNED) {
            let idle = u64::from(self.store.directory.idle_ticks(tile)?);
            let read_at = if is_pinned(tile) { PINNED } else { self.now.saturating_sub(idle) };
            if read_at <= stamp {
                return Some((tile, stamp));
            }
            self.restamp(tile, read_at);
        }
        None
    }

    /// Lets a tile that was pinned age again, from now.
    pub fn unpin(&mut self, tile: TileKey) {
        self.restamp(tile, self.now);
    }

    fn restamp(&mut self, tile: TileKey, stamp: u64) {
        if let Some(resident) = self.residents.get_mut(&tile) {
            self.by_age.remove(&(resident.stamp, tile));
            self.by_age.insert((stamp, tile));
            resident.stamp = stamp;
        }
    }
}
