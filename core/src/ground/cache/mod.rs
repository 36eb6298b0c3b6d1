//! Filled tiles: any thread reads a [`Store`], and its one [`Cache`] writes it.

mod directory;
mod grid;
mod patch;
mod quick;
mod store;
mod words;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::grid::{Location, Offset, TileGrid, TileKey, TileRange};
pub use self::patch::{Fold, Patch, Plane};
pub use self::quick::Query;
pub use self::store::{Reading, Store, StoredTile, Tile};
use self::words::Lease;
pub use self::words::{load, load_half, paired};
use super::Settings;

struct Resident {
    start: usize,
    words: Lease,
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
    words_in_use: usize,
    now: u64,
}

impl Cache {
    pub fn new(settings: &Settings, now: u64) -> Self {
        let store = Store::new(settings);
        store.directory.set_tick(now);
        Self {
            store: Arc::new(store),
            residents: FxHashMap::default(),
            by_age: BTreeSet::new(),
            free_starts: Vec::new(),
            words_in_use: 0,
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
        self.cells() * Store::BYTES_PER_CELL + self.words_in_use * size_of::<u64>()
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
        let reading =
            resident.and_then(|tile| self.store.height_in(tile.start, &at, self.store.top));
        reading.unwrap_or(Reading::NoTile)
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
    pub fn insert(&mut self, key: TileKey, tile: StoredTile) {
        let start = self.free_starts.pop().unwrap_or(self.cells());
        let words = self.store.write(start, tile);
        self.store.directory.insert(key, start);
        self.words_in_use += words.length;
        self.by_age.insert((self.now, key));
        self.residents.insert(key, Resident { start, words, stamp: self.now });
    }

    pub fn remove(&mut self, tile: TileKey) {
        let Some(resident) = self.residents.remove(&tile) else { return };
        self.store.directory.remove(tile);
        self.by_age.remove(&(resident.stamp, tile));
        self.free_starts.push(resident.start);
        self.words_in_use -= resident.words.length;
    }

    /// Ticks since a tile that is held was read or added.
    pub fn idle_ticks(&self, tile: TileKey) -> Option<u32> {
        self.store.directory.idle_ticks(tile)
    }

    /// The least recently read tile that is not pinned, and the tick of that read.
    pub fn oldest(&mut self, is_pinned: impl Fn(TileKey) -> bool) -> Option<(TileKey, u64)> {
        while let Some(&(stamp, tile)) = self.by_age.first().filter(|first| first.0 != PINNED) {
            let idle = u64::from(self.idle_ticks(tile)?);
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

    fn cells(&self) -> usize {
        self.len() * self.store.grid.tile_cells.pow(2)
    }

    fn restamp(&mut self, tile: TileKey, stamp: u64) {
        if let Some(resident) = self.residents.get_mut(&tile) {
            self.by_age.remove(&(resident.stamp, tile));
            self.by_age.insert((stamp, tile));
            resident.stamp = stamp;
        }
    }
}
