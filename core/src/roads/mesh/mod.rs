//! Carriageways, pavements, shoulders, verges, walls and bridges.
//!
//! Each half of a road is paved from its middle line out to the kerb of the face beside it. Halves meet
//! along that line and faces at its nodes, so there is nowhere for a gap.

mod bridges;
mod chunks;
mod inset;
mod walls;

use glam::{DVec2, DVec3, Vec2};

use self::chunks::{Chunk, Chunks, Surface};
use self::inset::inset;
pub(super) use self::inset::{Side, kerb_of};
use self::walls::Neighbours;
use super::{Edge, HalfEdge, RoadClass, RoadSettings, Roads};
use crate::geometry::plane::at_height;
use crate::model::Model;
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// Only the edges whose anchors are `owned`.
pub(crate) fn meshes_of(
    roads: &Roads,
    terrain: &Heightfield,
    settings: &RoadSettings,
    owned: &(dyn Fn(DVec2) -> bool + Sync),
    has_verges: bool,
    job: Job,
) -> Result<Model, JobError> {
    let paver =
        Paver { roads, terrain, settings, owned, has_verges, neighbours: Neighbours::new(roads) };
    let faces = roads.faces();
    let pave_run = |run: std::ops::Range<usize>| {
        let mut chunks = Chunks::default();
        for face in &faces[run] {
            job.go_on()?;
            paver.face(face, &mut chunks);
        }
        Ok(chunks)
    };
    let mut parts = settings
        .threads
        .map_runs(faces.len(), pave_run)
        .into_iter()
        .collect::<Result<Vec<_>, JobError>>()?;
    parts.push(paver.piers());
    job.reached(1, 1)?;
    Ok(Chunks::into_model(parts, &settings.threads))
}

fn lifted(line: [DVec3; 2], by: f64) -> [DVec3; 2] {
    line.map(|point| point + DVec3::Y * by)
}

struct Paver<'a> {
    roads: &'a Roads,
    terrain: &'a Heightfield,
    settings: &'a RoadSettings,
    owned: &'a (dyn Fn(DVec2) -> bool + Sync),
    has_verges: bool,
    neighbours: Neighbours<'a>,
}

impl Paver<'_> {
    fn face(&self, face: &[HalfEdge], chunks: &mut Chunks) {
        if !face.iter().any(|half| (self.owned)(self.roads.anchor(half / 2))) {
            return;
        }
        let rules = &self.settings.mesh;
        let kerb = kerb_of(face, self.roads, self.settings);
        let pavement = inset(&kerb, |_| rules.pavement_width);
        let verge =
            if self.has_verges { inset(&pavement, |_| rules.skirt_width) } else { Vec::new() };
        let mut pave = |ring: &[Side], strip: fn(&Self, &mut Chunk, &Side)| {
            for side in ring {
                let anchor = self.roads.anchor(side.half / 2);
                if (self.owned)(anchor) {
                    strip(self, &mut chunks.at(at_height(anchor, 0.0)), side);
                }
            }
        };
        pave(&kerb, Self::carriageway);
        pave(&pavement, Self::pavement);
        pave(&verge, Self::verge);
    }

    fn edge(&self, side: &Side) -> &Edge {
        &self.roads.edges()[side.half / 2]
    }

    /// Each edge holds a whole number of repeats, so markings meet with no count kept along the road.
    fn uvs(&self, side: &Side, across: [f32; 2]) -> [Vec2; 2] {
        let repeats = (self.roads.length(side.half / 2) / self.settings.mesh.texture_scale)
            .round()
            .max(1.0) as f32;
        let along = if side.half.is_multiple_of(2) { [0.0, repeats] } else { [repeats, 0.0] };
        [0, 1].map(|end| Vec2::new(across[end], along[end]))
    }

    /// One of a strip's lines, raised to the top of the kerb. A country road has no kerb, except that
    /// its shoulder rises to meet a pavement.
    fn on_kerb(&self, side: &Side, line: [DVec3; 2]) -> [DVec3; 2] {
        let height = self.settings.mesh.kerb_height;
        if self.edge(side).class != RoadClass::Country {
            return lifted(line, height);
        }
        let has_kerb = |node: usize| {
            self.roads
                .fan(node)
                .iter()
                .any(|half| self.roads.edges()[half / 2].class != RoadClass::Country)
        };
        let nodes = [self.roads.start(side.half), self.roads.end(side.half)];
        [0, 1].map(|end| {
            line[end]
                + DVec3::Y
                    * if has_kerb(nodes[if side.is_fan { 1 } else { end }]) { height } else { 0.0 }
        })
    }

    fn carriageway(&self, chunk: &mut Chunk, side: &Side) {
        let edge = self.edge(side);
        let is_at_junction = [edge.a, edge.b].iter().any(|&node| self.roads.fan(node).len() != 2);
        let surface = match edge.class {
            _ if side.is_fan || is_at_junction => Surface::Junction,
            RoadClass::Major | RoadClass::Country => Surface::Major,
            RoadClass::Minor => Surface::Minor,
        };
        let uvs = self.uvs(side, [0.5, f32::from(side.half.is_multiple_of(2))]);
        chunk.floor(surface, side.inner, side.outer, uvs);
        if edge.bridge {
            bridges::underside(chunk, side, uvs);
        }
    }

    fn pavement(&self, chunk: &mut Chunk, side: &Side) {
        if self.neighbours.are_under(side) {
            return self.wall_down_from(chunk, side, side.inner);
        }
        let uvs = self.uvs(side, [0.0, 1.0]);
        let surface = if self.edge(side).class == RoadClass::Country {
            Surface::Shoulder
        } else {
            Surface::Pavement
        };
        let [front, back] = [side.inner, side.outer].map(|line| self.on_kerb(side, line));
        chunk.face(surface, side.inner, front, uvs);
        chunk.floor(surface, front, back, uvs);
        if self.edge(side).bridge {
            self.parapet(chunk, side, back);
        }
    }

    fn verge(&self, chunk: &mut Chunk, side: &Side) {
        if self.edge(side).bridge {
            return;
        }
        let top = self.on_kerb(side, side.inner);
        if self.neighbours.are_under(side) {
            let is_paved = !self.neighbours.are_under(&Side { outer: side.inner, ..*side });
            return is_paved.then(|| self.wall_down_from(chunk, side, top)).unwrap_or_default();
        }
        let foot = lifted(self.on_kerb(side, side.outer), -self.settings.mesh.skirt_depth);
        chunk.floor(Surface::Verge, top, foot, self.uvs(side, [0.0, 1.0]));
        if self.edge(side).class == RoadClass::Country {
            self.hillside_walls(chunk, side, top);
        }
    }
}
