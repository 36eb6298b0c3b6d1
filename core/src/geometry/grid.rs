//! Finding what is near a place, in time that does not grow with the map.

use glam::DVec2;

const NONE: u32 = u32::MAX;

/// Larger bounds get larger cells, so that far-flung roads cannot exhaust memory.
const MAX_CELLS_A_SIDE: f64 = 2048.0;

/// Items in square cells. What lies outside the bounds goes in the nearest cell.
#[derive(Debug)]
pub(crate) struct Grid<T> {
    origin: DVec2,
    per_metre: f64,
    last: [usize; 2],
    heads: Vec<u32>,
    /// Each item, and the next in its cell.
    items: Vec<(T, u32)>,
}

impl<T: Copy> Default for Grid<T> {
    fn default() -> Self {
        Self::new([DVec2::ZERO; 2], 1.0)
    }
}

impl<T: Copy> Grid<T> {
    pub(crate) fn new([min, max]: [DVec2; 2], cell: f64) -> Self {
        let size = (max - min).max(DVec2::ZERO);
        let per_metre = 1.0 / cell.max(size.max_element() / MAX_CELLS_A_SIDE);
        let last = (size * per_metre).to_array().map(|cells| cells as usize);
        Self {
            origin: min,
            per_metre,
            last,
            heads: vec![NONE; (last[0] + 1) * (last[1] + 1)],
            items: Vec::new(),
        }
    }

    /// Puts an item in every cell that the box between two points touches.
    pub(crate) fn insert(&mut self, [from, to]: [DVec2; 2], item: T) {
        for cell in self.cells(from.min(to), from.max(to)) {
            self.items.push((item, self.heads[cell]));
            self.heads[cell] = self.items.len() as u32 - 1;
        }
    }

    /// The items within `margin` of such a box, and some further off. One may come several times.
    #[inline]
    pub(crate) fn near(&self, [from, to]: [DVec2; 2], margin: f64) -> impl Iterator<Item = T> {
        self.cells(from.min(to) - margin, from.max(to) + margin).flat_map(move |cell| {
            let mut next = self.heads[cell];
            std::iter::from_fn(move || {
                let &(item, after) = self.items.get(next as usize)?;
                next = after;
                Some(item)
            })
        })
    }

    #[inline]
    fn cells(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> + use<T> {
        let [low, high] = [min, max].map(|point| {
            let scaled = (point - self.origin) * self.per_metre;
            [0, 1].map(|axis| (scaled[axis] as u32 as usize).min(self.last[axis]))
        });
        let width = self.last[0] + 1;
        (low[1]..high[1] + 1).flat_map(move |row| row * width + low[0]..row * width + high[0] + 1)
    }
}
