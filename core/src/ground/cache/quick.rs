//! Heights for many points at once.
//!
//! The work is cut into short loops, so that arithmetic is vectorised and loads overlap. All of it is
//! inlined, so that a host can build it for wider vectors.

use super::Store;
use super::grid::{Location, Offset, TileKey};
use super::patch::Patch;
use super::store::Reading;
use crate::ground::Answer;
use crate::ground::exact::Floors;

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
            self.search_floors(&queries[..count], &cells, heights);
        }
        Some(())
    }

    /// Answers the queries that their cells' patches did not.
    #[inline(always)]
    fn search_floors<Q: Query>(
        &self,
        queries: &[Q],
        cells: &[u32; CHUNK],
        heights: &mut [f32; CHUNK],
    ) {
        let mut open = [0u8; CHUNK];
        let mut count = 0;
        for (index, query) in queries.iter().enumerate() {
            open[count % CHUNK] = index as u8;
            count += usize::from(heights[index].is_nan() & (query.top(self) > self.bottom));
        }
        let open = open[..count].iter().map(|&index| usize::from(index) % CHUNK);

        let mut lists = [Floors::NONE; CHUNK];
        for (list, index) in lists.iter_mut().zip(open.clone()) {
            let [x, z] = queries[index].x_z();
            let at: Location = self.grid.locate(x, z);
            *list = self.floors(cells[index] as usize, &at).unwrap_or(Floors::NONE);
        }
        for (list, index) in lists.iter().zip(open) {
            heights[index] = match list.height(self.bottom, queries[index].top(self)) {
                Some(Reading::Found(y)) => y,
                Some(Reading::Empty) => f32::NEG_INFINITY,
                _ => f32::NAN,
            };
        }
    }
}
