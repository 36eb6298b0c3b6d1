//! A road graph as it is paved: its kerbs, the stretches between intersections, and the crossings.
//!
//! Meshes, markings, lanes and footways are all made from this, so they agree.

mod dropped_kerbs;
mod intersections;
mod stretch;

use glam::{DVec2, DVec3, Vec3Swizzles};

pub(crate) use self::intersections::Intersection;
pub(crate) use self::stretch::{CROSSING_WIDTH, Stretch};
use super::kerbs::{Kerbs, Side};
use super::{Design, Roads};
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, distance_to_segment};
use crate::threads::Threads;

/// A point this far outside a triangle, as a share of it, is still on it.
const ON_EDGE: f64 = 1e-6;

pub(crate) struct Layout<'a> {
    pub roads: &'a Roads,
    pub design: &'a Design,
    /// The kerb round each face.
    pub kerbs: Vec<Vec<Side>>,
    pub stretches: Vec<Stretch>,
    pub intersections: Vec<Intersection>,
    sides: Grid<SideEntry>,
}

/// A side of a kerb, and the box round its strip of carriageway.
#[derive(Clone, Copy)]
struct SideEntry {
    bounds: [DVec2; 2],
    face: u32,
    at: u32,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(roads: &'a Roads, design: &'a Design, threads: &Threads) -> Self {
        Self::with_kerbs(Kerbs::new(roads, design, threads), roads, design, threads)
    }

    pub(crate) fn with_kerbs(
        kerbs: Kerbs,
        roads: &'a Roads,
        design: &'a Design,
        threads: &Threads,
    ) -> Self {
        let mut stretches = stretch::all(roads, &kerbs, design, threads);
        let intersections = intersections::all(&mut stretches, roads, design);
        let kerbs = dropped_kerbs::lowered(kerbs, &stretches, roads, design, threads);
        let mut sides = Grid::new(roads.bounds(), 8.0);
        for (face, ring) in kerbs.iter().enumerate() {
            for (at, side) in ring.iter().enumerate() {
                let corners = [side.inner, side.outer].map(|line| line.map(DVec3::xz));
                let bounds = bounds(corners.as_flattened());
                sides.insert(bounds, SideEntry { bounds, face: face as u32, at: at as u32 });
            }
        }
        Self { roads, design, kerbs, stretches, intersections, sides }
    }

    fn sides_near(&self, point: DVec2, margin: f64) -> impl Iterator<Item = &Side> {
        let is_near = move |SideEntry { bounds: [min, max], .. }: &SideEntry| {
            (min - point).max(point - max).max_element() <= margin
        };
        let entries = self.sides.near([point; 2], margin).filter(is_near);
        entries.map(|entry| &self.kerbs[entry.face as usize][entry.at as usize])
    }

    /// The height of the carriageway, if it covers a point.
    pub(crate) fn height(&self, point: DVec2) -> Option<f64> {
        let triangles = self.sides_near(point, ON_EDGE).flat_map(Side::triangles);
        triangles.filter_map(|triangle| height_on(triangle, point)).max_by(f64::total_cmp)
    }

    /// The pieces of kerb within `margin` of a point, and some further off. Each has its face to its
    /// `perp` side.
    pub(crate) fn kerbs_near(&self, point: DVec2, margin: f64) -> impl Iterator<Item = [DVec2; 2]> {
        self.sides_near(point, margin).filter(|side| !side.is_gone()).map(Side::outline)
    }

    /// How far a point is from the nearest kerb, up to `most`.
    pub(crate) fn distance_to_kerb(&self, point: DVec2, most: f64) -> f64 {
        let kerbs = self.kerbs_near(point, most);
        kerbs.map(|[from, to]| distance_to_segment(point, from, to)).fold(most, f64::min)
    }
}

/// Only a triangle that faces up has a height.
fn height_on([a, b, c]: [DVec3; 3], point: DVec2) -> Option<f64> {
    let [to_b, to_c, offset] = [(b - a).xz(), (c - a).xz(), point - a.xz()];
    let area = Some(to_c.perp_dot(to_b)).filter(|&area| area > 1e-7)?;
    let shares = [to_c.perp_dot(offset) / area, offset.perp_dot(to_b) / area];
    let is_inside = shares[0].min(shares[1]).min(1.0 - shares[0] - shares[1]) >= -ON_EDGE;
    is_inside.then_some(a.y + (b.y - a.y) * shares[0] + (c.y - a.y) * shares[1])
}
