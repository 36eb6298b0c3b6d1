//! The table from tiles to their storage, with one writer and readers that take no lock.
//!
//! A reader notes the version, reads, and keeps what it read only if the version is unchanged.
//! Adding a tile publishes it with one store; only removal, which lets storage be reused, changes
//! the version.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::grid::TileKey;

/// No point is located in this tile: arithmetic never yields a signalling NaN.
const VACANT: u64 = 0x7ff0_0001_7ff0_0001;

/// The two steps of the R2 sequence, which spread any block of tiles with almost no collision.
const SPREAD: u64 = 0xC13F_A9A9_91E1_0DA5;

struct Entry {
    key: AtomicU64,
    start: AtomicU32,
    read_at: AtomicU32,
}

impl Entry {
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
            entries: (0..size)
                .map(|_| Entry { key: VACANT.into(), start: 0.into(), read_at: 0.into() })
                .collect(),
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
    #[inline(always)]
    pub fn read<T>(&self, read: impl Fn() -> T) -> T {
        let backoff = crossbeam::utils::Backoff::new();
        loop {
            if let Some(result) = self.try_read(|| Some(read())) {
                return result;
            }
            backoff.snooze();
        }
    }

    #[inline(always)]
    pub fn table(&self) -> Table<'_> {
        Table { entries: &self.entries, shift: self.shift, now: self.now.load(Relaxed) }
    }

    /// Ticks since a tile was read or added.
    pub fn idle_ticks(&self, tile: TileKey) -> Option<u32> {
        let (_, entry) = self.table().find(tile)?;
        Some(self.now.load(Relaxed).wrapping_sub(entry.read_at.load(Relaxed)))
    }

    pub fn set_tick(&self, tick: u64) {
        self.now.store(tick as u32, Relaxed);
    }

    pub fn insert(&self, tile: TileKey, start: usize) {
        let mut index = self.table().home(tile.0);
        while self.entries[index].key.load(Relaxed) != VACANT {
            index = self.table().after(index);
        }
        self.entries[index].set(tile.0, start as u32, self.now.load(Relaxed));
    }

    /// Removes a tile and closes the gap, so that a search can stop at the first vacant entry.
    pub fn remove(&self, tile: TileKey) {
        let Some((mut gap, _)) = self.table().find(tile) else { return };
        self.version.fetch_add(1, Relaxed);
        fence(Release);
        let mask = self.entries.len() - 1;
        let mut index = self.table().after(gap);
        while let entry = &self.entries[index]
            && let key = entry.key.load(Relaxed)
            && key != VACANT
        {
            if index.wrapping_sub(self.table().home(key)) & mask >= index.wrapping_sub(gap) & mask {
                self.entries[gap].set(key, entry.start.load(Relaxed), entry.read_at.load(Relaxed));
                gap = index;
            }
            index = self.table().after(index);
        }
        self.entries[gap].key.store(VACANT, Relaxed);
        self.version.fetch_add(1, Release);
        // Orders the new version before whatever next overwrites the tile's storage.
        fence(Release);
    }
}

/// The directory's fields by value, so that a loop of lookups keeps them in registers.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    entries: &'a [Entry],
    shift: u32,
    now: u32,
}

impl<'a> Table<'a> {
    /// Marks a tile as read, and returns where its data starts in its storage.
    #[inline(always)]
    pub fn visit(self, tile: TileKey) -> Option<usize> {
        let (_, entry) = self.find(tile)?;
        // Storing only a change keeps the cache line shared between reading threads.
        if entry.read_at.load(Relaxed) != self.now {
            std::hint::cold_path();
            entry.read_at.store(self.now, Relaxed);
        }
        Some(entry.start.load(Relaxed) as usize)
    }

    #[inline(always)]
    fn find(self, tile: TileKey) -> Option<(usize, &'a Entry)> {
        let mut index = self.home(tile.0);
        loop {
            let entry = self.entries.get(index)?;
            let key = entry.key.load(Acquire);
            if key == tile.0 {
                return Some((index, entry));
            }
            std::hint::cold_path();
            if key == VACANT {
                return None;
            }
            index = self.after(index);
        }
    }

    #[inline(always)]
    fn home(self, key: u64) -> usize {
        (key.wrapping_mul(SPREAD) >> self.shift) as usize
    }

    #[inline(always)]
    fn after(self, index: usize) -> usize {
        (index + 1) & (self.entries.len() - 1)
    }
}
