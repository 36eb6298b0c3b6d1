//! Boxes around shapes, and how they look from above.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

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

    /// A close box around some points, turned about whichever axis makes it smallest, so that a wall
    /// modelled at an angle is still seen to be thin. `None` without any finite point.
    pub fn around(points: &[DVec3]) -> Option<Self> {
        let finite = || points.iter().copied().filter(|point| point.is_finite());
        let mean = finite().sum::<DVec3>() / finite().count() as f64;
        let fit = |axes: DMat3| {
            let local = || finite().map(|point| axes.transpose() * point);
            let (min, max) = (local().reduce(DVec3::min)?, local().reduce(DVec3::max)?);
            let upright = Self::between(min, max);
            let half_axes = upright.half_axes.map(|half| axes * half);
            // The padding lets flat boxes be compared by their area.
            Some((
                (max - min + 0.01).element_product(),
                Self { centre: axes * upright.centre, half_axes, revision: 0 },
            ))
        };
        let principal = |axis: usize| {
            let [pivot, a, b] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
            // Squaring as a complex number doubles the angle, so opposite points agree.
            let squared = |point: DVec3| {
                let flat = DVec2::new((point - mean).dot(a), (point - mean).dot(b));
                flat.rotate(flat)
            };
            DMat3::from_axis_angle(pivot, finite().map(squared).sum::<DVec2>().to_angle() / 2.0)
        };
        let fits =
            [DMat3::IDENTITY, principal(0), principal(1), principal(2)].into_iter().filter_map(fit);
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shape)| shape)
    }

    /// A box around each connected piece of a mesh, so that a fence inside it is found. A mesh of
    /// over 200,000 triangles or 4,096 pieces gets one box.
    pub fn around_pieces(triangles: &[[DVec3; 3]]) -> Vec<Self> {
        let pieces =
            if triangles.len() <= 200_000 { connected_pieces(triangles) } else { Vec::new() };
        if !(1..=4096).contains(&pieces.len()) {
            return Vec::from_iter(Self::around(triangles.as_flattened()));
        }
        pieces.iter().filter_map(|piece| Self::around(piece)).collect()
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

    pub(super) fn bits(&self) -> ([[u64; 3]; 4], u64) {
        let [a, b, c] = self.half_axes;
        ([self.centre, a, b, c].map(|vector| vector.to_array().map(f64::to_bits)), self.revision)
    }
}

/// The distinct vertices of each group of triangles that share any.
fn connected_pieces(triangles: &[[DVec3; 3]]) -> Vec<Vec<DVec3>> {
    let (mut ids, mut vertices) = (FxHashMap::default(), Vec::new());
    let mut groups = UnionFind::<usize>::new(3 * triangles.len());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| {
            *ids.entry((vertex + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() - 1
            })
        });
        groups.union(a, b);
        groups.union(a, c);
    }
    let mut pieces = vec![Vec::new(); vertices.len()];
    for (id, &vertex) in vertices.iter().enumerate() {
        pieces[groups.find_mut(id)].push(vertex);
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
