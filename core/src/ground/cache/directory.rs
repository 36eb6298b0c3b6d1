//! The table from tiles to their storage, with one writer and readers that take no lock.
//!
//! A reader notes the version, reads, and keeps what it read only if the version is unchanged.
//! Adding a tile publishes it with one store; only removal, which lets storage be reused, changes
//! the version.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::grid::TileKey;

const VACANT: u64 = 0;

/// The two steps of the R2 sequence, which spread any block of tiles with almost no collision.
const SPREAD: u64 = 0xC13F_A9A9_91E1_0DA5;

#[derive(Default)]
pub struct Entry {
    key: AtomicU64,
    start: AtomicU32,
    read_at: AtomicU32,
}

impl Entry {
    /// Where the tile's data starts in its storage.
    #[inline(always)]
    pub fn start(&self) -> usize {
        self.start.load(Relaxed) as usize
    }

    fn set(&self, key: u64, start: u32, read_at: u32) {
        self.start.store(start, Relaxed);
        self.read_at.store(read_at, Relaxed);
        self.key.store(key, Release);
    }
}

pub struct Directory {
    entries: Box<[Entry]>,
    shift: u32,
    /// Odd during a removal.
    version: AtomicU64,
    now: AtomicU32,
}

impl Directory {
    pub fn new(max_tiles: usize) -> Self {
        let size = (4 * max_tiles).next_power_of_two();
        Self {
            entries: (0..size).map(|_| Entry::default()).collect(),
            shift: 64 - size.ilog2(),
            version: AtomicU64::new(0),
            now: AtomicU32::new(0),
        }
    }

    /// Runs `read` once, and returns `None` if a removal may have spoilt its result.
    #[inline(always)]
    pub fn try_read<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let version = self.version.load(Acquire) & !1;
        let result = read()?;
        fence(Acquire);
        (self.version.load(Relaxed) == version).then_some(result)
    }

    /// Runs `read` until no removal overlaps it.
    pub fn read<T>(&self, read: impl Fn() -> T) -> T {
        let backoff = crossbeam::utils::Backoff::new();
        loop {
            if let Some(result) = self.try_read(|| Some(read())) {
                return result;
            }
            backoff.snooze();
        }
    }

    /// Finds a tile and marks it as read.
    #[inline(always)]
    pub fn visit(&self, tile: TileKey) -> Option<&Entry> {
        let (_, entry) = self.find(tile)?;
        let now = self.now.load(Relaxed);
        // Storing only a change keeps the cache line shared between reading threads.
        if entry.read_at.load(Relaxed) != now {
            entry.read_at.store(now, Relaxed);
        }
        Some(entry)
    }

    /// Ticks since a tile was read or added.
    pub fn idle_ticks(&self, tile: TileKey) -> Option<u32> {
        let (_, entry) = self.find(tile)?;
        Some(self.now.load(Relaxed).wrapping_sub(entry.read_at.load(Relaxed)))
    }

    pub fn set_tick(&self, tick: u64) {
        self.now.store(tick as u32, Relaxed);
    }

    pub fn insert(&self, tile: TileKey, start: usize) {
        let mut index = self.home(tile.0);
        while self.entries[index].key.load(Relaxed) != VACANT {
            index = self.after(index);
        }
        self.entries[index].set(tile.0, start as u32, self.now.load(Relaxed));
    }

    /// Removes a tile and closes the gap, so that a search can stop at the first vacant entry.
    pub fn remove(&self, tile: TileKey) {
        let Some((mut gap, _)) = self.find(tile) else { return };
        self.version.fetch_add(1, Relaxed);
        fence(Release);
        let mask = self.entries.len() - 1;
        let mut index = self.after(gap);
        while let entry = &self.entries[index]
            && let key = entry.key.load(Relaxed)
            && key != VACANT
        {
            if index.wrapping_sub(self.home(key)) & mask >= index.wrapping_sub(gap) & mask {
                self.entries[gap].set(key, entry.start.load(Relaxed), entry.read_at.load(Relaxed));
                gap = index;
            }
            index = self.after(index);
        }
        self.entries[gap].key.store(VACANT, Relaxed);
        self.version.fetch_add(1, Release);
        // Orders the new version before whatever next overwrites the tile's storage.
        fence(Release);
    }

    #[inline(always)]
    fn find(&self, tile: TileKey) -> Option<(usize, &Entry)> {
        let mut index = self.home(tile.0);
        loop {
            let entry = self.entries.get(index)?;
            match entry.key.load(Acquire) {
                VACANT => return None,
                key if key == tile.0 => return Some((index, entry)),
                _ => index = self.after(index),
            }
        }
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(SPREAD) >> self.shift) as usize
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        (index + 1) & (self.entries.len() - 1)
    }
}
