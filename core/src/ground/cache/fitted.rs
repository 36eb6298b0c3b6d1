//! Storage for tiles of fitted cells, each a patch or a small quadtree of patches.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Zeroable, zeroed_slice_box};

use super::Reading;
use super::grid::Offset;
use super::patch::{Patch, SharedPatch, Special};

/// How often a cell can be halved.
pub const MAX_DEPTH: u32 = 2;

const QUADS_PER_PAGE: usize = 1024;
const MAX_QUADS_PER_CELL: usize = (4usize.pow(MAX_DEPTH) - 1) / 3;

/// Stands for the collider of a patch that spans several.
const MIXED: u64 = u64::MAX;

/// What a cell, or a part of one, was found to be.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Casts,
    Empty,
    Surface { patch: Patch, collider: Option<u64> },
    Split(Box<[Cell; 4]>),
}

#[derive(Zeroable)]
struct Quad {
    patches: [SharedPatch; 4],
    colliders: [AtomicU64; 4],
}

/// Hands out the quads of a [`FittedCells`].
#[derive(Default)]
pub struct QuadPool {
    free: Vec<u32>,
    created: u32,
}

impl QuadPool {
    fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.created += 1;
            self.created - 1
        })
    }

    pub fn give_back(&mut self, quads: Vec<u32>) {
        self.free.extend(quads);
    }

    pub fn bytes_in_use(&self) -> usize {
        (self.created as usize - self.free.len()) * size_of::<Quad>()
    }
}

/// The arrays start as untouched zero pages, so memory is spent only as tiles are filled.
pub struct FittedCells {
    patches: Box<[SharedPatch]>,
    /// Apart from the patches, so that height queries do not pull them into the CPU's cache.
    colliders: Box<[AtomicU64]>,
    pages: Box<[OnceLock<Box<[Quad]>>]>,
}

impl FittedCells {
    pub const BYTES_PER_CELL: usize = size_of::<SharedPatch>() + size_of::<AtomicU64>();

    pub fn new(cells: usize) -> Self {
        let pages = (cells * MAX_QUADS_PER_CELL).div_ceil(QUADS_PER_PAGE);
        Self {
            patches: zeroed_slice_box(cells),
            colliders: zeroed_slice_box(cells),
            pages: (0..pages).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Each cell's own patch, which for a split cell is not its surface.
    #[inline(always)]
    pub fn patches(&self) -> &[SharedPatch] {
        &self.patches
    }

    /// Reads any cell. A torn read may lead anywhere, so every step is checked and bounded.
    pub fn read(&self, cell: usize, mut at: Offset, mut size: f64) -> Option<Reading> {
        let (mut shared, mut collider) = (self.patches.get(cell)?, self.colliders.get(cell)?);
        for _ in 0..=MAX_DEPTH {
            let patch = shared.load();
            match patch.special() {
                None => {
                    let collider = Some(collider.load(Relaxed)).filter(|&id| id != MIXED);
                    return Some(Reading::Patch { patch, at, size, collider });
                }
                Some(Special::Casts) => break,
                Some(Special::Empty) => return Some(Reading::empty(at, size)),
                Some(Special::Split(index)) => {
                    let (quad, (quarter, inside)) = (self.quad(index)?, at.descend());
                    (shared, collider) = (&quad.patches[quarter], &quad.colliders[quarter]);
                    (at, size) = (inside, size / 2.0);
                }
            }
        }
        Some(Reading::Casts)
    }

    /// Stores a tile's cells and returns the quads they use.
    pub fn write(&self, start: usize, cells: &[Cell], pool: &mut QuadPool) -> Vec<u32> {
        let mut quads = Vec::new();
        for (index, cell) in (start..).zip(cells) {
            self.write_cell(cell, &self.patches[index], &self.colliders[index], pool, &mut quads);
        }
        quads
    }

    fn write_cell(
        &self,
        cell: &Cell,
        shared: &SharedPatch,
        shared_collider: &AtomicU64,
        pool: &mut QuadPool,
        quads: &mut Vec<u32>,
    ) {
        shared.store(match cell {
            Cell::Casts => Patch::from_special(Special::Casts),
            Cell::Empty => Patch::from_special(Special::Empty),
            Cell::Surface { patch, collider } => {
                shared_collider.store(collider.unwrap_or(MIXED), Relaxed);
                *patch
            }
            Cell::Split(quarters) => {
                let index = pool.take();
                quads.push(index);
                let page = self.pages[index as usize / QUADS_PER_PAGE]
                    .get_or_init(|| zeroed_slice_box(QUADS_PER_PAGE));
                let quad = &page[index as usize % QUADS_PER_PAGE];
                for (at, quarter) in quarters.iter().enumerate() {
                    self.write_cell(quarter, &quad.patches[at], &quad.colliders[at], pool, quads);
                }
                Patch::from_special(Special::Split(index))
            }
        });
    }

    fn quad(&self, index: u32) -> Option<&Quad> {
        let page = self.pages.get(index as usize / QUADS_PER_PAGE)?.get()?;
        page.get(index as usize % QUADS_PER_PAGE)
    }
}
