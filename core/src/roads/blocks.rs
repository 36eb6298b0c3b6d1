//! The land that roads enclose.

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{HalfEdge, Roads};
use crate::geometry::plane::{polygon_contains, sides};

/// Anything smaller is only a traffic island.
const MIN_AREA: f64 = 20.0;

/// Land with roads all round it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// The middle lines of those roads, as `[x, z]`. It never touches itself.
    pub outline: Vec<[f64; 2]>,
}

impl Block {
    /// Whether it is too small to be worth keeping.
    pub(crate) fn is_sliver(&self) -> bool {
        self.area() < MIN_AREA
    }

    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        let corners = self.outline.iter().copied().map(DVec2::from);
        corners
            .fold([DVec2::MAX, DVec2::MIN], |[min, max], corner| [min.min(corner), max.max(corner)])
    }

    pub(crate) fn contains(&self, point: DVec2) -> bool {
        polygon_contains(sides(&self.outline).map(|(from, to)| (from.into(), to.into())), point)
    }

    /// The land inside a face's roads.
    pub(crate) fn inside(face: &[HalfEdge], roads: &Roads) -> Self {
        Self { outline: face.iter().map(|&half| roads.ends(half)[0].xz().into()).collect() }
    }

    pub(crate) fn area(&self) -> f64 {
        let from_first = |point: [f64; 2]| DVec2::from(point) - DVec2::from(self.outline[0]);
        sides(&self.outline)
            .map(|(from, to)| from_first(from).perp_dot(from_first(to)))
            .sum::<f64>()
            / 2.0
    }
}

/// Every block of at least 20 m². Dead ends and loops that reach into one are not part of its outline.
pub fn blocks(roads: &Roads) -> Vec<Block> {
    let mut found = Vec::new();
    let mut places = vec![None; roads.nodes().len()];
    for face in roads.faces() {
        // Coming back to a node closes a loop: a dead end has no area, and an inner ring's is negative.
        let mut trail = Vec::<usize>::new();
        for node in face.iter().chain(face.first()).map(|&half| roads.start(half)) {
            if let Some(place) = places[node] {
                let corners = trail.drain(place..).inspect(|&node| places[node] = None);
                let block = Block {
                    outline: corners.map(|node| roads.nodes()[node].xz().into()).collect(),
                };
                found.extend((!block.is_sliver()).then_some(block));
            }
            places[node] = Some(trail.len());
            trail.push(node);
        }
        trail.into_iter().for_each(|node| places[node] = None);
    }
    found
}
