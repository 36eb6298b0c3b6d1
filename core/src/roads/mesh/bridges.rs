//! A bridge's underside, parapets and piers.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::surfaces::BRIDGE;
use super::{Paver, Side, lifted};
use crate::geometry::Rectangle;
use crate::geometry::plane::{at_height, sides};
use crate::model::{Chunk, Chunks};

// In metres.
const PARAPET_HEIGHT: f64 = 0.95;
const PARAPET_WIDTH: f64 = 0.3;
const DECK_DEPTH: f64 = 0.8;
const PIER_LENGTH: f64 = 1.2;
const PIER_FOOTING: f64 = 0.5;

/// A pier's width, as a share of the road's.
const PIER_SHARE: f64 = 0.7;

pub(super) fn underside(chunk: &mut Chunk, side: &Side) {
    chunk.face(&BRIDGE, lifted(side.outer, -DECK_DEPTH), lifted(side.inner, -DECK_DEPTH));
}

impl Paver<'_> {
    /// It stands on the line `back`, and its outer face runs on under the pavement.
    pub(super) fn parapet(&self, chunk: &mut Chunk, side: &Side, back: [DVec3; 2]) {
        let outside = self.beside(side, back, PARAPET_WIDTH);
        let under =
            |line: [DVec3; 2]| [0, 1].map(|end| line[end].with_y(side.outer[end].y - DECK_DEPTH));
        let section = [
            back,
            lifted(back, PARAPET_HEIGHT),
            lifted(outside, PARAPET_HEIGHT),
            under(outside),
            lifted(side.inner, -DECK_DEPTH),
        ];
        for &[first, second] in section.array_windows() {
            chunk.face(&BRIDGE, first, second);
        }
    }

    /// A line moved so many metres away from the road.
    pub(super) fn beside(&self, side: &Side, line: [DVec3; 2], distance: f64) -> [DVec3; 2] {
        let square = at_height(self.roads.heading(side.half).perp(), 0.0);
        [0, 1].map(|end| {
            line[end]
                + (side.outer[end] - side.inner[end]).with_y(0.0).normalize_or(square) * distance
        })
    }

    pub(super) fn piers(&self) -> Chunks {
        let mut chunks = Chunks::new(self.settings.mesh.texture_scale);
        for (node, &point) in self.roads.nodes().iter().enumerate() {
            let fan = self.roads.fan(node);
            if fan.len() < 2
                || fan.iter().any(|half| !self.roads.edges()[half / 2].bridge)
                || !(self.owns)(point.xz())
            {
                continue;
            }
            let size = DVec2::new(PIER_LENGTH, PIER_SHARE * self.roads.edges()[fan[0] / 2].width);
            let outline = Rectangle {
                centre: point.xz(),
                along: self.roads.heading(fan[0]),
                half: size / 2.0,
            }
            .corners();
            let foot = self.terrain.range_under(&outline)[0] - PIER_FOOTING;
            let head = point.y - DECK_DEPTH / 2.0;
            for (from, to) in sides(&outline).filter(|_| foot < head) {
                let [low, high] = [foot, head].map(|y| [at_height(from, y), at_height(to, y)]);
                chunks.at(point.xz()).face(&BRIDGE, low, high);
            }
        }
        chunks
    }
}
