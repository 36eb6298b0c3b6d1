//! Runs of words that any thread can read without a lock, and that are reused but never freed.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

const SHORTEST_RUN: usize = 64;

#[derive(Default)]
pub struct Pool {
    runs: boxcar::Vec<Box<[AtomicU64]>>,
    /// The numbers of the unused runs, by their length.
    unused: Mutex<FxHashMap<usize, Vec<usize>>>,
}

impl Pool {
    #[inline(always)]
    pub fn run(&self, number: usize) -> Option<&[AtomicU64]> {
        self.runs.get(number).map(|run| &**run)
    }

    pub fn lease(self: &Arc<Self>, words: &[u64]) -> Lease {
        // Four lengths to each doubling, so that a run soon fits another tile and wastes little.
        let least = words.len().max(SHORTEST_RUN);
        let length = least.next_multiple_of(1 << (least.ilog2() - 2));
        let unused = self.unused.lock().get_mut(&length).and_then(Vec::pop);
        let number = unused.unwrap_or_else(|| self.runs.push(bytemuck::zeroed_slice_box(length)));
        // A reader that sees any of these words then also sees that their last tile was removed.
        fence(Release);
        self.runs[number].iter().zip(words).for_each(|(shared, &word)| shared.store(word, Relaxed));
        Lease { pool: self.clone(), number, length }
    }
}

/// A run that is in use. Dropping it lets another tile have the run.
pub struct Lease {
    pool: Arc<Pool>,
    pub number: usize,
    pub length: usize,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.unused.lock().entry(self.length).or_default().push(self.number);
    }
}

#[inline(always)]
pub fn load<const N: usize>(words: &[AtomicU64], at: usize) -> Option<[u64; N]> {
    let shared: &[AtomicU64; N] = words.get(at..)?.first_chunk()?;
    Some(shared.each_ref().map(|word| word.load(Relaxed)))
}

/// Reads what [`paired`] packed.
#[inline(always)]
pub fn load_half(words: &[AtomicU64], at: usize) -> Option<u32> {
    Some((words.get(at / 2)?.load(Relaxed) >> (at % 2 * 32)) as u32)
}

/// Packs two numbers into each word.
pub fn paired(mut halves: impl Iterator<Item = u32>) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        Some(u64::from(halves.next()?) | u64::from(halves.next().unwrap_or(0)) << 32)
    })
}
