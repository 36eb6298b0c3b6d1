//! Finding what is near a place, in time that does not grow with the map.

use glam::{DVec2, UVec2};

const NONE: u32 = u32::MAX;

/// Larger bounds get larger cells, so that far-flung roads cannot exhaust memory.
const MAX_CELLS_A_SIDE: f64 = 2048.0;

/// Items in square cells. What lies outside the bounds goes in the nearest cell.
#[derive(Debug)]
pub(crate) struct Grid<T> {
    origin: DVec2,
    per_metre: f64,
    last: UVec2,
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
        let last = (size * per_metre).as_uvec2();
        Self {
            origin: min,
            per_metre,
            last,
            heads: vec![NONE; (last + 1).element_product() as usize],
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
        let mut cells = self.cells(from.min(to) - margin, from.max(to) + margin);
        let mut next = NONE;
        std::iter::from_fn(move || {
            while next == NONE {
                next = self.heads[cells.next()?];
            }
            let (item, after) = self.items[next as usize];
            next = after;
            Some(item)
        })
    }

    /// Row by row. Nested `flat_map`s would cost more than the work that callers do on each item.
    #[inline]
    fn cells(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> + use<T> {
        let cell_of =
            |point: DVec2| ((point - self.origin) * self.per_metre).as_uvec2().min(self.last);
        let (low, high) = (cell_of(min), cell_of(max));
        let width = self.last.x as usize + 1;
        let mut next = low;
        std::iter::from_fn(move || {
            let cell = next;
            next = if cell.x < high.x { cell + UVec2::X } else { UVec2::new(low.x, cell.y + 1) };
            cell.cmple(high).all().then_some(cell.y as usize * width + cell.x as usize)
        })
    }
}
