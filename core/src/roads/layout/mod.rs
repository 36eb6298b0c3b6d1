//! A road graph as it is paved: its kerbs, the stretches between intersections, and the crossings.
//!
//! Meshes, markings, lanes and footways are all made from this, so they agree.

mod dropped_kerbs;
mod intersections;
mod stretch;

use glam::{DVec2, DVec3, Vec3Swizzles};

pub(crate) use self::intersections::Intersection;
pub(crate) use self::stretch::{CROSSING_WIDTH, Stretch};
use super::kerbs::{Side, kerb_of};
use super::{Design, HalfEdge, Roads};
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, distance_to_segment, nearest_share};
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
    /// Each side of each kerb, wherever its carriageway reaches.
    sides: Grid<[u32; 2]>,
}

/// The kerbs, before any is dropped.
struct Kerbs {
    rings: Vec<Vec<Side>>,
    /// For each half-edge, its face and its first side there.
    places: Vec<Option<[usize; 2]>>,
}

impl Kerbs {
    fn new(roads: &Roads, design: &Design, threads: &Threads) -> Self {
        let rings = threads.map(roads.faces(), |face| kerb_of(&face, roads, design));
        let mut places = vec![None; 2 * roads.edges().len()];
        for (face, ring) in rings.iter().enumerate() {
            ring.iter()
                .enumerate()
                .for_each(|(at, side)| _ = places[side.half].get_or_insert([face, at]));
        }
        Self { rings, places }
    }

    fn sides_of(&self, half: HalfEdge) -> &[Side] {
        let Some([face, first]) = self.places[half] else { return &[] };
        let rest = &self.rings[face][first..];
        &rest[..rest.iter().take_while(|side| side.half == half).count()]
    }
}

impl<'a> Layout<'a> {
    pub(crate) fn new(roads: &'a Roads, design: &'a Design, threads: &Threads) -> Self {
        let kerbs = Kerbs::new(roads, design, threads);
        let mut stretches = stretch::all(roads, &kerbs, design, threads);
        let intersections = intersections::all(&mut stretches, roads, design);
        let kerbs = dropped_kerbs::lowered(kerbs, &stretches, roads, design, threads);
        let mut sides = Grid::new(roads.bounds(), 8.0);
        for (face, ring) in kerbs.iter().enumerate() {
            for (at, side) in ring.iter().enumerate() {
                let corners = [side.inner, side.outer].map(|line| line.map(DVec3::xz));
                sides.insert(bounds(corners.as_flattened()), [face as u32, at as u32]);
            }
        }
        Self { roads, design, kerbs, stretches, intersections, sides }
    }

    fn sides_near(&self, point: DVec2, margin: f64) -> impl Iterator<Item = &Side> {
        self.sides
            .near([point; 2], margin)
            .map(|[face, at]| &self.kerbs[face as usize][at as usize])
    }

    /// The height of the carriageway, if it covers a point.
    pub(crate) fn height(&self, point: DVec2) -> Option<f64> {
        let may_cover = |side: &&Side| {
            let [a, b] = side.inner.map(DVec3::xz);
            let [c, d] = side.outline();
            point == point.clamp(a.min(b).min(c).min(d) - ON_EDGE, a.max(b).max(c).max(d) + ON_EDGE)
        };
        let triangles = self.sides_near(point, 0.0).filter(may_cover).flat_map(Side::triangles);
        triangles.filter_map(|triangle| height_on(triangle, point)).max_by(f64::total_cmp)
    }

    /// How far a point is from the nearest kerb, up to `most`.
    pub(crate) fn distance_to_kerb(&self, point: DVec2, most: f64) -> f64 {
        let kerbs = self.sides_near(point, most).filter(|side| !side.is_gone()).map(Side::outline);
        kerbs.map(|[from, to]| distance_to_segment(point, from, to)).fold(most, f64::min)
    }

    /// A point of the carriageway, moved until it is `room` from the nearest kerb.
    pub(crate) fn clear_of_kerb(&self, point: DVec2, room: f64) -> DVec2 {
        let kerbs = self.sides_near(point, room).filter(|side| !side.is_gone()).map(Side::outline);
        let nearest =
            kerbs.map(|[from, to]| (from.lerp(to, nearest_share(point, from, to)), to - from));
        let distance = |(on_kerb, _): &(DVec2, DVec2)| on_kerb.distance(point);
        let close = nearest
            .filter(|each| distance(each) < room)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        close.map_or(point, |(on_kerb, along)| {
            let away = (point - on_kerb).normalize_or_zero();
            // A face lies to the `perp` side of its kerb.
            on_kerb + if away.dot(along.perp()) > 0.0 { -away } else { away } * room
        })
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
