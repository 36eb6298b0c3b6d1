//! Hubs, ribbons, pavements, skirts and bridges.
//!
//! Each half of a road is paved from its middle line out to the kerb of the face beside it. Halves meet
//! along that line and faces at its nodes, so there is nowhere for a gap.

mod chunks;
mod inset;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use self::chunks::{Chunk, Chunks, Surface};
use self::inset::inset;
pub(super) use self::inset::{Side, kerbs};
use super::{RoadClass, RoadSettings, Roads};
use crate::geometry::Rectangle;
use crate::geometry::plane::at_height;
use crate::model::Model;
use crate::terrain::Heightfield;
use crate::{Job, JobError};

// A bridge's parts, in metres.
const PARAPET_HEIGHT: f64 = 0.95;
const PARAPET_WIDTH: f64 = 0.3;
const DECK_DEPTH: f64 = 0.8;
const PIER_LENGTH: f64 = 1.2;

/// Only the edges whose anchors are `owned`.
pub(crate) fn meshes_of(
    roads: &Roads,
    terrain: &Heightfield,
    settings: &RoadSettings,
    owned: &dyn Fn(DVec2) -> bool,
    verges: bool,
    job: Job,
) -> Result<Model, JobError> {
    let rules = &settings.mesh;
    let mut chunks = Chunks::default();
    let mut done = 0;
    let anchor = |side: &Side| at_height(roads.anchor(side.half / 2), 0.0);
    let is_owned = |side: &&Side| owned(anchor(side).xz());
    let on_bridge = |side: &Side| roads.edges()[side.half / 2].bridge;
    for kerb in kerbs(roads, settings) {
        done += kerb.len();
        if !kerb.iter().any(|side| is_owned(&side)) {
            continue;
        }
        let pavement = inset(&kerb, |_| rules.pavement_width);
        let skirt = if verges { inset(&pavement, |_| rules.skirt_width) } else { Vec::new() };
        let paver = Paver { roads, settings };
        kerb.iter()
            .filter(is_owned)
            .for_each(|side| paver.roadway(&mut chunks.at(anchor(side)), side));
        pavement
            .iter()
            .filter(is_owned)
            .for_each(|side| paver.pavement(&mut chunks.at(anchor(side)), side));
        for side in skirt.iter().filter(is_owned).filter(|side| !on_bridge(side)) {
            let [top, foot] = [
                lifted(side.inner, rules.kerb_height),
                lifted(side.outer, rules.kerb_height - rules.skirt_depth),
            ];
            chunks.at(anchor(side)).floor(Surface::Verge, top, foot, paver.uvs(side, [0.0, 1.0]));
        }
        job.reached(done.min(2 * roads.edges().len()), 2 * roads.edges().len())?;
    }
    for (node, &point) in roads.nodes().iter().enumerate().filter(|(_, point)| owned(point.xz())) {
        let fan = roads.fan(node);
        if fan.len() > 1 && fan.iter().all(|half| roads.edges()[half / 2].bridge) {
            pier(
                &mut chunks.at(point),
                point,
                roads.heading(fan[0]),
                roads.edges()[fan[0] / 2].width,
                terrain,
            );
        }
    }
    Ok(chunks.into_model())
}

fn lifted(line: [DVec3; 2], by: f64) -> [DVec3; 2] {
    line.map(|point| point + DVec3::Y * by)
}

struct Paver<'a> {
    roads: &'a Roads,
    settings: &'a RoadSettings,
}

impl Paver<'_> {
    /// Each edge holds a whole number of repeats, so markings meet with no count kept along the road.
    fn uvs(&self, side: &Side, across: [f32; 2]) -> [Vec2; 2] {
        let repeats = (self.roads.length(side.half / 2) / self.settings.mesh.texture_scale)
            .round()
            .max(1.0) as f32;
        let along = if side.half.is_multiple_of(2) { [0.0, repeats] } else { [repeats, 0.0] };
        [0, 1].map(|end| Vec2::new(across[end], along[end]))
    }

    fn roadway(&self, chunk: &mut Chunk, side: &Side) {
        let edge = &self.roads.edges()[side.half / 2];
        let surface = match edge.class {
            _ if side.is_fan
                || [edge.a, edge.b].iter().any(|&node| self.roads.fan(node).len() != 2) =>
            {
                Surface::Junction
            }
            RoadClass::Major => Surface::Major,
            RoadClass::Minor => Surface::Minor,
        };
        let uvs = self.uvs(side, [0.5, f32::from(side.half.is_multiple_of(2))]);
        chunk.floor(surface, side.inner, side.outer, uvs);
        if edge.bridge {
            chunk.face(
                Surface::Bridge,
                lifted(side.outer, -DECK_DEPTH),
                lifted(side.inner, -DECK_DEPTH),
                uvs,
            );
        }
    }

    fn pavement(&self, chunk: &mut Chunk, side: &Side) {
        let kerb = self.settings.mesh.kerb_height;
        let uvs = self.uvs(side, [0.0, 1.0]);
        let [front, back] = [side.inner, side.outer].map(|line| lifted(line, kerb));
        chunk.face(Surface::Pavement, side.inner, front, uvs);
        chunk.floor(Surface::Pavement, front, back, uvs);
        if self.roads.edges()[side.half / 2].bridge {
            let outwards = |end: usize| {
                (side.outer[end] - side.inner[end])
                    .with_y(0.0)
                    .normalize_or(at_height(self.roads.heading(side.half).perp(), 0.0))
            };
            let outside = [0, 1].map(|end| side.outer[end] + outwards(end) * PARAPET_WIDTH);
            let top = kerb + PARAPET_HEIGHT;
            let section = [
                back,
                lifted(side.outer, top),
                lifted(outside, top),
                lifted(outside, -DECK_DEPTH),
                lifted(side.inner, -DECK_DEPTH),
            ];
            section
                .array_windows()
                .for_each(|&[first, second]| chunk.face(Surface::Bridge, first, second, uvs));
        }
    }
}

fn pier(chunk: &mut Chunk, top: DVec3, heading: DVec2, width: f64, terrain: &Heightfield) {
    let outline = Rectangle {
        centre: top.xz(),
        along: heading,
        half: DVec2::new(PIER_LENGTH, 0.7 * width) / 2.0,
    }
    .corners();
    let foot = terrain.range_under(&outline)[0] - 0.5;
    let head = top.y - DECK_DEPTH / 2.0;
    for (from, to) in crate::geometry::plane::sides(&outline).filter(|_| foot < head) {
        let [low, high] = [foot, head].map(|y| [at_height(from, y), at_height(to, y)]);
        chunk.face(Surface::Bridge, low, high, [Vec2::ZERO, Vec2::ONE]);
    }
}
