//! The hot path: heights in cells that are a single patch. Anything else is left to `Store::read`.

use super::Store;
use super::grid::{Offset, TileKey};
use super::patch::Patch;

/// Points worked on together: enough to overlap their cache misses, few enough to stay in L1.
const CHUNK: usize = 128;

impl Store {
    #[inline(always)]
    pub fn quick_height(&self, x: f64, z: f64) -> Option<f64> {
        let at = self.grid.locate(x, z);
        let patch = self.directory.try_read(|| {
            Some(
                self.fitted.patches().get(self.directory.table().visit(at.tile)? + at.cell)?.load(),
            )
        })?;
        patch.special().is_none().then(|| patch.height(at.offset).into())
    }

    /// Calls `each` with every point's index and its height, or else the point. Returns how many
    /// heights there were.
    #[inline(always)]
    pub fn quick_heights(
        &self,
        points: impl IntoIterator<Item = [f64; 2]>,
        mut each: impl FnMut(usize, Result<f64, [f64; 2]>),
    ) -> u64 {
        let mut points = points.into_iter();
        let (mut chunk, mut heights) = ([[0.0; 2]; CHUNK], [0.0; CHUNK]);
        let (mut done, mut missed) = (0, 0);
        loop {
            let mut count = 0;
            for (slot, point) in chunk.iter_mut().zip(&mut points) {
                *slot = point;
                count += 1;
            }
            let found = self.chunk_heights(&chunk[..count], &mut heights);
            let heights = (done..).zip(&heights[..count]);
            if found {
                heights.for_each(|(index, &y)| each(index, Ok(y.into())));
            } else {
                for ((index, &y), &point) in heights.zip(&chunk) {
                    missed += usize::from(y.is_nan());
                    each(index, if y.is_nan() { Err(point) } else { Ok(y.into()) });
                }
            }
            done += count;
            if count < CHUNK {
                return (done - missed) as u64;
            }
        }
    }

    /// Writes NaN for a point that it cannot answer, and says whether it answered all.
    ///
    /// The work is cut into short loops so that arithmetic is vectorised and loads overlap. It is
    /// inlined so that a host can build it for wider vectors.
    #[inline(always)]
    fn chunk_heights(&self, points: &[[f64; 2]], heights: &mut [f32; CHUNK]) -> bool {
        let (grid, count) = (self.grid, points.len().min(CHUNK));
        let (mut tiles, mut cells) = ([TileKey(0); CHUNK], [0u32; CHUNK]);
        let (mut us, mut vs) = ([0; CHUNK], [0; CHUNK]);
        for (index, &[x, z]) in points[..count].iter().enumerate() {
            let at = grid.locate(x, z);
            (tiles[index], cells[index]) = (at.tile, at.cell as u32);
            (us[index], vs[index]) = (at.offset.u, at.offset.v);
        }

        let mut words = [[0; CHUNK]; 4];
        let loaded = self.directory.try_read(|| {
            let (table, stored) = (self.directory.table(), self.fitted.patches());
            for (cell, &tile) in cells.iter_mut().zip(&tiles[..count]) {
                *cell = table.visit(tile).map_or(u32::MAX, |start| start as u32 + *cell);
            }
            for (index, &cell) in cells[..count].iter().enumerate() {
                if let Some(patch) = stored.get(cell as usize) {
                    words.iter_mut().zip(patch.load().0).for_each(|(all, word)| all[index] = word);
                }
            }
            Some(())
        });
        if loaded.is_none() {
            heights.fill(f32::NAN);
            return false;
        }

        for index in 0..count {
            let (patch, at) = (
                Patch(words.each_ref().map(|all| all[index])),
                Offset { u: us[index], v: vs[index] },
            );
            let height = patch.height_in_loop(at);
            heights[index] = if patch.special().is_none() { height } else { f32::NAN };
        }
        heights[..count].iter().fold(true, |all, y| all & !y.is_nan())
    }
}
