//! The colliders that a host watches: what changed, and what is too thin for samples to find.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::{AABB, RTree, RTreeObject};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Area, MAX_COORDINATE};
use crate::InvalidValue;

/// A box around one shape of a collider, turned as the shape is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeBox {
    /// The box's centre.
    pub centre: DVec3,
    /// From the centre to the middle of three faces.
    pub half_axes: [DVec3; 3],
    /// Any number that changes when the shape does while its box stays the same.
    pub revision: u64,
}

impl ShapeBox {
    /// The box between two corners, along the world's axes.
    pub fn between(min: DVec3, max: DVec3) -> Self {
        let half = (max - min) / 2.0;
        Self { centre: min + half, half_axes: DVec3::AXES.map(|axis| axis * half), revision: 0 }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        let limit = 100.0 * MAX_COORDINATE;
        let mut vectors = self.half_axes.iter().chain([&self.centre]);
        match vectors.find(|vector| !vector.abs().cmple(DVec3::splat(limit)).all()) {
            Some(vector) => Err(InvalidValue::new("shape", vector, format!("within ±{limit}"))),
            None => Ok(()),
        }
    }

    pub(super) fn area(&self) -> Area {
        let (min, max) = (self.centre - self.reach(), self.centre + self.reach());
        Area::new(min.x, min.z, max.x, max.z)
    }

    /// The height of the box's highest corner.
    pub fn top(&self) -> f64 {
        self.centre.y + self.reach().y
    }

    /// Whether the box, seen from above, is less than `width` across in some direction.
    pub(super) fn is_narrower_than(&self, width: f64) -> bool {
        // A box exactly one cell wide is not narrow, whatever single precision made of it.
        self.directions().any(|direction| 2.0 * self.reach_along(direction) < 0.999 * width)
    }

    /// Whether the box, seen from above, meets a square.
    pub(super) fn covers_part_of(&self, centre: DVec2, half_side: f64) -> bool {
        let apart = self.centre.xz() - centre;
        self.directions().all(|direction| {
            let square_reach = half_side * direction.abs().element_sum();
            apart.dot(direction).abs() <= self.reach_along(direction) + square_reach
        })
    }

    /// The corners seen from above, each moved a little way into the box.
    pub(super) fn corners(&self, inset: f64) -> impl Iterator<Item = DVec2> {
        let [a, b, c] = self.half_axes.map(|axis| axis.xz() - axis.xz().clamp_length_max(inset));
        let centre = self.centre.xz();
        [a + b + c, a + b - c, a - b + c, a - b - c]
            .into_iter()
            .flat_map(move |corner| [centre + corner, centre - corner])
    }

    fn reach(&self) -> DVec3 {
        self.half_axes.iter().map(|axis| axis.abs()).sum()
    }

    fn reach_along(&self, direction: DVec2) -> f64 {
        self.half_axes.iter().map(|axis| axis.xz().dot(direction).abs()).sum()
    }

    /// The normals of the footprint's sides and of a cell's.
    fn directions(&self) -> impl Iterator<Item = DVec2> {
        let sides = self.half_axes.into_iter().filter_map(|axis| axis.xz().perp().try_normalize());
        DVec2::AXES.into_iter().chain(sides)
    }

    fn bits(&self) -> ([[u64; 3]; 4], u64) {
        let [a, b, c] = self.half_axes;
        ([self.centre, a, b, c].map(|vector| vector.to_array().map(f64::to_bits)), self.revision)
    }
}

#[derive(PartialEq)]
struct Indexed {
    collider: u64,
    shape: ShapeBox,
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
pub(super) struct Colliders {
    shapes: FxHashMap<u64, Vec<ShapeBox>>,
    index: RTree<Indexed>,
}

impl Colliders {
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    /// Replaces a collider's shapes, and returns those that came or went.
    pub fn set(&mut self, collider: u64, shapes: &[ShapeBox]) -> Vec<ShapeBox> {
        if self.shapes.get(&collider).map_or(&[][..], Vec::as_slice) == shapes {
            return Vec::new();
        }
        let before = self.shapes.remove(&collider).unwrap_or_default();
        let (gone, come) = (only_in(&before, shapes), only_in(shapes, &before));
        for &shape in &gone {
            self.index.remove(&Indexed { collider, shape });
        }
        for &shape in &come {
            self.index.insert(Indexed { collider, shape });
        }
        if !shapes.is_empty() {
            self.shapes.insert(collider, shapes.to_vec());
        }
        [gone, come].concat()
    }

    pub fn over(&self, area: &Area) -> impl Iterator<Item = &ShapeBox> {
        self.index.locate_in_envelope_intersecting(&envelope(area)).map(|indexed| &indexed.shape)
    }
}

/// The distinct shapes of `these` that `those` lacks.
fn only_in(these: &[ShapeBox], those: &[ShapeBox]) -> Vec<ShapeBox> {
    let mut seen: FxHashSet<_> = those.iter().map(ShapeBox::bits).collect();
    these.iter().filter(|shape| seen.insert(shape.bits())).copied().collect()
}
