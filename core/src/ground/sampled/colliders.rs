//! The colliders that a host watches: what changed, and what lies over an area.

use rstar::{AABB, RTree, RTreeObject};
use rustc_hash::FxHashMap;

use super::ShapeBox;
use crate::ground::Area;

#[derive(PartialEq)]
struct Indexed {
    collider: u64,
    shape: ShapeBox,
}

impl Indexed {
    fn new(collider: u64, shape: ShapeBox) -> Self {
        Self { collider, shape: unrevised(shape) }
    }
}

/// The index holds no revisions, so a shape that is edited where it stands need not move in it.
fn unrevised(shape: ShapeBox) -> ShapeBox {
    ShapeBox { revision: 0, ..shape }
}

impl RTreeObject for Indexed {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        envelope(&self.shape.area())
    }
}

fn envelope(area: &Area) -> AABB<[f64; 2]> {
    AABB::from_corners([area.min_x, area.min_z], [area.max_x, area.max_z])
}

#[derive(Default)]
pub struct Colliders {
    shapes: FxHashMap<u64, Vec<ShapeBox>>,
    index: RTree<Indexed>,
}

impl Colliders {
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    /// Replaces a collider's shapes, and returns those that came, went or were edited.
    pub fn set(&mut self, collider: u64, shapes: &[ShapeBox]) -> Vec<ShapeBox> {
        if self.shapes.get(&collider).map_or(&[][..], Vec::as_slice) == shapes {
            return Vec::new();
        }
        let before = self.shapes.remove(&collider).unwrap_or_default();
        let (old, new) = differing_parts(&before, shapes);
        if !shapes.is_empty() {
            self.shapes.insert(collider, shapes.to_vec());
        }
        if old.iter().copied().map(unrevised).eq(new.iter().copied().map(unrevised)) {
            return old.iter().zip(new).filter(|(a, b)| a != b).map(|pair| *pair.1).collect();
        }
        let gone = only_in(old, new);
        let come = only_in(new, old);
        if gone.len() + come.len() > self.index.size() / 4 + 64 {
            let all = self.shapes.iter().flat_map(|(&collider, shapes)| {
                shapes.iter().map(move |&shape| Indexed::new(collider, shape))
            });
            self.index = RTree::bulk_load(all.collect());
        } else {
            gone.iter().for_each(|&shape| _ = self.index.remove(&Indexed::new(collider, shape)));
            come.iter().for_each(|&shape| self.index.insert(Indexed::new(collider, shape)));
        }
        [gone, come].concat()
    }

    /// The shapes that may lie over an area.
    pub fn over(&self, area: &Area) -> impl Iterator<Item = &ShapeBox> + use<'_> {
        self.index.locate_in_envelope_intersecting(&envelope(area)).map(|found| &found.shape)
    }
}

/// Two lists without the start and end that they share: for one edit in a large level, nearly all.
fn differing_parts<'a>(a: &'a [ShapeBox], b: &'a [ShapeBox]) -> (&'a [ShapeBox], &'a [ShapeBox]) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let a = &a[start..];
    let b = &b[start..];
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    (&a[..a.len() - end], &b[..b.len() - end])
}

/// The shapes of `these` that are left when each of `those` has cancelled one like it.
fn only_in(these: &[ShapeBox], those: &[ShapeBox]) -> Vec<ShapeBox> {
    let mut spare = FxHashMap::<_, isize>::default();
    those.iter().for_each(|shape| *spare.entry(shape.bits()).or_default() += 1);
    let is_left = |shape: &ShapeBox| {
        spare.get_mut(&shape.bits()).is_none_or(|count| {
            *count -= 1;
            *count < 0
        })
    };
    these.iter().copied().filter(is_left).collect()
}
