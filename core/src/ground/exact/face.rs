//! Flat floors, and the squares and polygons that they are compared on.
//!
//! Positions are in a tile's own space, where it runs from 0 to 1. Heights are in metres.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::RIM;
use crate::ground::cache::Plane;

/// A sharp corner reaches at most twice this past its tip, though its sides are moved out.
const MAX_OVERSHOOT: f64 = 1e-4;

/// The most faces that are tested together for covering a square.
pub const MAX_COVERING_FACES: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub centre: DVec2,
    pub half_side: f64,
}

impl Square {
    /// Counting row by row.
    pub fn quarter(&self, index: usize) -> Self {
        let half_side = self.half_side / 2.0;
        let signs = 2.0 * DVec2::new((index % 2) as f64, (index / 2) as f64) - 1.0;
        Self { centre: self.centre + signs * half_side, half_side }
    }

    pub fn shrunk(&self, by: f64) -> Self {
        Self { half_side: self.half_side - by, ..*self }
    }

    pub fn corners(&self) -> [DVec2; 4] {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        signs.map(|signs| self.centre + DVec2::from(signs) * self.half_side)
    }

    pub fn touches(&self, [min, max]: [DVec2; 2]) -> bool {
        (min - self.half_side).cmple(self.centre).all()
            && self.centre.cmple(max + self.half_side).all()
    }

    /// The least and the greatest value of a plane here.
    pub fn range_of(&self, plane: &Plane) -> [f64; 2] {
        let middle = plane.at(self.centre);
        let reach = self.half_side * plane.rise.abs().element_sum();
        [middle - reach, middle + reach]
    }

    /// Whether some faces, seen from above, leave no part of it bare.
    pub fn is_covered_by(&self, faces: &[&Face]) -> bool {
        let holds = |point: &DVec2| faces.iter().any(|face| face.holds(*point, 0.0));
        faces.len() <= MAX_COVERING_FACES
            && self.corners().iter().all(holds)
            && Polygon::from(self).lies_under(faces)
    }
}

/// A triangle that looks up.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// The distance inside each edge.
    pub edges: [Plane; 3],
    pub height: Plane,
}

impl Face {
    /// Takes corners that go counter-clockwise from above. `None` if they lie on one line.
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let sides = [[a, b], [b, c], [c, a]].map(|ends| ends.map(|end| end.xz()));
        let longest_squared = sides.iter().map(|[a, b]| a.distance_squared(*b)).fold(0.0, f64::max);
        let rim = RIM.min(MAX_OVERSHOOT * normal.y / longest_squared);
        // Two faces get exactly opposite numbers for the edge that they share, so no rounding can
        // open a crack between them.
        let edges = sides.map(|[from, to]| {
            Plane::through((from + to) / 2.0, rim, (from - to).perp().normalize())
        });
        let height = Plane::through(a.xz(), a.y, -normal.xz() / normal.y);
        (normal.y > 0.0).then_some(Self { edges, height })
    }

    pub fn endless(height: Plane) -> Self {
        Self { edges: [Plane { at_origin: 1.0, rise: DVec2::ZERO }; 3], height }
    }

    pub fn holds(&self, point: DVec2, slack: f64) -> bool {
        self.edges.iter().all(|edge| edge.at(point) >= -slack)
    }

    /// The corners of the part that lies over a square.
    pub fn outline_in(&self, square: &Square) -> Polygon {
        self.edges.iter().fold(square.into(), |outline: Polygon, edge| outline.clipped(edge, 1.0))
    }
}

/// A convex polygon.
pub struct Polygon(pub ArrayVec<DVec2, 16>);

impl From<&Square> for Polygon {
    fn from(square: &Square) -> Self {
        Self(square.corners().into_iter().collect())
    }
}

impl Polygon {
    /// The part where `sign × edge` is positive. A polygon with no room for more corners is kept
    /// whole, which errs toward slower answers and never toward wrong ones.
    fn clipped(&self, edge: &Plane, sign: f64) -> Self {
        let mut kept = ArrayVec::new();
        let Some(mut from) = self.0.last().copied() else { return Self(kept) };
        let mut from_depth = sign * edge.at(from);
        for &to in &self.0 {
            if kept.remaining_capacity() < 2 {
                return Self(self.0.clone());
            }
            let to_depth = sign * edge.at(to);
            if (from_depth > 0.0) != (to_depth > 0.0) {
                kept.push(from.lerp(to, from_depth / (from_depth - to_depth)));
            }
            if to_depth > 0.0 {
                kept.push(to);
            }
            (from, from_depth) = (to, to_depth);
        }
        Self(kept)
    }

    fn lies_under(mut self, faces: &[&Face]) -> bool {
        let Some((first, others)) = faces.split_first() else { return false };
        let is_outside = |edge: &Plane| self.0.iter().all(|&corner| edge.at(corner) <= 0.0);
        if first.edges.iter().any(is_outside) {
            return self.lies_under(others);
        }
        first.edges.iter().all(|edge| {
            let outside = self.clipped(edge, -1.0);
            self = self.clipped(edge, 1.0);
            outside.0.is_empty() || outside.lies_under(others)
        })
    }
}
