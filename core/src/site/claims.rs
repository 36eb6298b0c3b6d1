//! The ground that props and ways have taken.

use std::cell::Cell;

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::plane::{bounds, separation};

type Entry = GeomWithData<Rectangle<[f64; 2]>, Claim>;

/// One piece of taken ground.
#[derive(Debug)]
pub(super) struct Claim {
    pub outline: Vec<DVec2>,
    /// The prop that stands there, if it is not merely kept clear.
    pub prop: Option<usize>,
}

/// Claims that can be searched by place.
#[derive(Debug, Default)]
pub(super) struct Claims {
    tree: RTree<Entry>,
    /// How many all searches have looked at.
    looked_at: Cell<usize>,
}

impl Claims {
    pub(super) fn insert(&mut self, claim: Claim) {
        let [min, max] = bounds(&claim.outline);
        self.tree.insert(Entry::new(Rectangle::from_corners(min.into(), max.into()), claim));
    }

    /// Those whose bounds come within `gap` of an outline's.
    pub(super) fn around(&self, outline: &[DVec2], gap: f64) -> impl Iterator<Item = &Claim> {
        let [min, max] = bounds(outline);
        let around = AABB::from_corners((min - gap).into(), (max + gap).into());
        let found = self.tree.locate_in_envelope_intersecting(&around).map(|entry| &entry.data);
        found.inspect(|_| self.looked_at.set(self.looked_at.get() + 1))
    }

    /// Whether all keep `gap` from an outline, but for those that are `exempt`.
    pub(super) fn clear_of(
        &self,
        outline: &[DVec2],
        gap: f64,
        exempt: impl Fn(&Claim) -> bool,
    ) -> bool {
        self.around(outline, gap)
            .all(|claim| exempt(claim) || separation(&claim.outline, outline) >= gap)
    }

    pub(super) fn looked_at(&self) -> usize {
        self.looked_at.get()
    }

    /// Follows the removal of some props, given in order, from the site's list.
    pub(super) fn forget(&mut self, removed: &[usize]) {
        let renumbered = |mut entry: Entry| {
            if let Some(prop) = &mut entry.data.prop {
                *prop -= removed.binary_search(prop).err()?;
            }
            Some(entry)
        };
        let kept = std::mem::take(&mut self.tree).into_iter().filter_map(renumbered);
        self.tree = RTree::bulk_load(kept.collect());
    }
}
