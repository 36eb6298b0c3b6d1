//! Heights for many points at once.
//!
//! The work is cut into short loops, so that arithmetic is vectorised and loads overlap. All of it is
//! inlined, so that a host can build it for wider vectors.

use super::Store;
use super::grid::{Offset, TileKey};
use super::patch::Patch;
use super::store::Reading;
use crate::ground::Answer;
use crate::ground::exact::{Floors, fine_top};

/// Points worked on together: enough to overlap their cache misses, few enough to stay in L1.
const CHUNK: usize = 128;
const NO_CELL: u32 = u32::MAX;

/// Where a height is wanted: the highest floor at (`x`, `z`) that is not over `top`.
pub trait Query: Copy + Default {
    fn x_z(&self) -> [f64; 2];
    fn top(&self, store: &Store) -> f32;
}

impl Query for [f64; 2] {
    #[inline(always)]
    fn x_z(&self) -> [f64; 2] {
        *self
    }

    #[inline(always)]
    fn top(&self, store: &Store) -> f32 {
        store.top
    }
}

impl Query for glam::DVec3 {
    #[inline(always)]
    fn x_z(&self) -> [f64; 2] {
        [self.x, self.z]
    }

    #[inline(always)]
    fn top(&self, store: &Store) -> f32 {
        store.top_over(self.y)
    }
}

impl Store {
    /// Calls `each` with every query's index and its answer, or else the query. Returns how many
    /// answers there were.
    #[inline(always)]
    pub fn heights<Q: Query>(
        &self,
        queries: impl IntoIterator<Item = Q>,
        mut each: impl FnMut(usize, Result<Answer, Q>),
    ) -> u64 {
        let mut queries = queries.into_iter();
        let mut chunk = [Q::default(); CHUNK];
        let mut heights = [0.0; CHUNK];
        let mut done = 0;
        let mut missed = 0;
        loop {
            let mut count = 0;
            for (slot, query) in chunk.iter_mut().zip(&mut queries) {
                *slot = query;
                count += 1;
            }
            if self
                .directory
                .try_read(|| self.chunk_heights(&chunk[..count], &mut heights))
                .is_none()
            {
                heights.fill(f32::NAN);
            }
            let is_all_ground = heights[..count].iter().fold(true, |all, y| all & y.is_finite());
            let heights = (done..).zip(&heights[..count]);
            if is_all_ground {
                heights.for_each(|(index, &y)| each(index, Ok(Answer::Ground(y.into()))));
            } else {
                for ((index, &y), &query) in heights.zip(&chunk) {
                    let answer =
                        if y.is_finite() { Answer::Ground(y.into()) } else { Answer::NoGround };
                    missed += usize::from(y.is_nan());
                    each(index, if y.is_nan() { Err(query) } else { Ok(answer) });
                }
            }
            done += count;
            if count < CHUNK {
                return (done - missed) as u64;
            }
        }
    }

    /// Writes minus infinity where there is no ground, and NaN for a query that it cannot answer.
    #[inline(always)]
    fn chunk_heights<Q: Query>(&self, queries: &[Q], heights: &mut [f32; CHUNK]) -> Option<()> {
        let grid = self.grid;
        let count = queries.len().min(CHUNK);
        let mut tiles = [TileKey(0); CHUNK];
        let [mut cells, mut us, mut vs] = [[0u32; CHUNK]; 3];
        for (index, query) in queries[..count].iter().enumerate() {
            let [x, z] = query.x_z();
            let at = grid.locate(x, z);
            tiles[index] = at.tile;
            cells[index] = at.cell as u32;
            us[index] = at.offset.u;
            vs[index] = at.offset.v;
        }

        let table = self.directory.table();
        for (cell, &tile) in cells.iter_mut().zip(&tiles[..count]) {
            *cell = table.visit(tile).map_or(NO_CELL, |start| start as u32 + *cell);
        }
        let patches = &*self.patches;
        let mut words = [[0; CHUNK]; 4];
        for (index, &cell) in cells[..count].iter().enumerate() {
            if let Some(patch) = patches.get(cell as usize) {
                words.iter_mut().zip(patch.load().0).for_each(|(all, word)| all[index] = word);
            }
        }

        for index in 0..count {
            let patch = Patch(words.each_ref().map(|all| all[index]));
            let y = patch.height_in_loop(Offset { u: us[index], v: vs[index] });
            let is_found = patch.is_some() & (y <= queries[index].top(self));
            heights[index] = if is_found { y } else { f32::NAN };
        }
        let is_done = heights[..count].iter().fold(true, |all, y| all & !y.is_nan());
        if !is_done && !self.settings.sampling {
            self.search_cells(&queries[..count], &cells, [&us, &vs], heights);
        }
        Some(())
    }

    /// Answers the queries that their cells' patches did not: by the patches of smaller squares, and
    /// failing those by the lists of floors.
    #[inline(always)]
    fn search_cells<Q: Query>(
        &self,
        queries: &[Q],
        cells: &[u32; CHUNK],
        [us, vs]: [&[u32; CHUNK]; 2],
        heights: &mut [f32; CHUNK],
    ) {
        let mut open = Indices::NONE;
        for (index, query) in queries.iter().enumerate() {
            open.push_if(heights[index].is_nan() & (query.top(self) > self.bottom), index);
        }
        let mut links = [(&[][..], 0); CHUNK];
        for index in open.iter() {
            links[index] = self.words_of(cells[index] as usize).unwrap_or_default();
        }
        let mut patches = [(Patch::NONE, Offset { u: 0, v: 0 }); CHUNK];
        for (patch, index) in patches.iter_mut().zip(open.iter()) {
            let (words, link) = links[index];
            *patch = fine_top(words, link, Offset { u: us[index], v: vs[index] });
        }
        let mut left = Indices::NONE;
        for (&(patch, offset), index) in patches.iter().zip(open.iter()) {
            heights[index] = patch.height(offset);
            left.push_if(!(patch.is_some() & (heights[index] <= queries[index].top(self))), index);
        }

        let mut lists = [Floors::NONE; CHUNK];
        for (list, index) in lists.iter_mut().zip(left.iter()) {
            let [x, z] = queries[index].x_z();
            let (words, link) = links[index];
            *list = Floors::at(words, link, &self.grid.locate(x, z)).unwrap_or(Floors::NONE);
        }
        for (list, index) in lists.iter().zip(left.iter()) {
            heights[index] = match list.height(self.bottom, queries[index].top(self)) {
                Some(Reading::Found(y)) => y,
                Some(Reading::Empty) => f32::NEG_INFINITY,
                _ => f32::NAN,
            };
        }
    }
}

/// Some places in a chunk, gathered without a branch.
struct Indices {
    all: [u8; CHUNK],
    count: usize,
}

impl Indices {
    const NONE: Self = Self { all: [0; CHUNK], count: 0 };

    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, index: usize) {
        self.all[self.count % CHUNK] = index as u8;
        self.count += usize::from(is_wanted);
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.all[..self.count].iter().map(|&index| usize::from(index) % CHUNK)
    }
}
