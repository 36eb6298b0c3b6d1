//! Carriageways, pavements, shoulders, verges, walls, bridges and markings.
//!
//! Each half of a road is paved from its middle line out to the kerb of the face beside it. Halves meet
//! along that line and faces at its nodes, so there is nowhere for a gap.

mod bridges;
mod markings;
pub(crate) mod surfaces;
mod walls;

use glam::{DVec2, DVec3, Vec3Swizzles};

use self::surfaces::{JUNCTION, MAJOR, MINOR, PAVEMENT, PAVING, SHOULDER, VERGE};
use self::walls::Neighbours;
use super::kerbs::{Side, inset, skirt};
use super::layout::Layout;
use super::{Design, Edge, RoadSettings, Roads};
use crate::geometry::plane::nearest_share;
use crate::model::{Chunk, Chunks, Model};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// Makes the meshes of a layout.
pub(crate) struct Paver<'a> {
    layout: &'a Layout<'a>,
    roads: &'a Roads,
    design: &'a Design,
    terrain: &'a Heightfield,
    settings: &'a RoadSettings,
    neighbours: Neighbours<'a>,
    /// Only the edges whose anchors it owns are meshed.
    pub owns: &'a (dyn Fn(DVec2) -> bool + Sync),
    /// Whether the ground at a point is paved, so that a verge there should be too.
    pub is_paved: &'a (dyn Fn(DVec2) -> bool + Sync),
    /// Without it there are no verges or markings.
    pub has_detail: bool,
}

fn lifted(line: [DVec3; 2], by: f64) -> [DVec3; 2] {
    line.map(|point| point + DVec3::Y * by)
}

impl<'a> Paver<'a> {
    /// One that meshes everything.
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        terrain: &'a Heightfield,
        settings: &'a RoadSettings,
    ) -> Self {
        let Layout { roads, design, .. } = *layout;
        let neighbours = Neighbours::new(roads, design);
        Self {
            layout,
            roads,
            design,
            terrain,
            settings,
            neighbours,
            owns: &|_| true,
            is_paved: &|_| false,
            has_detail: true,
        }
    }

    pub(crate) fn model(&self, job: Job) -> Result<Model, JobError> {
        let Layout { kerbs, stretches, intersections, .. } = self.layout;
        let mut parts = self.chunks_of(kerbs, Self::face, job)?;
        if self.has_detail {
            parts.extend(self.chunks_of(stretches, Self::mark_stretch, job)?);
            parts.extend(self.chunks_of(intersections, Self::mark_intersection, job)?);
        }
        parts.push(self.piers());
        job.reached(1, 1)?;
        Ok(Chunks::into_model(parts, &self.settings.threads))
    }

    fn chunks_of<T: Sync>(
        &self,
        items: &[T],
        add: impl Fn(&Self, &T, &mut Chunks) + Send + Sync,
        job: Job,
    ) -> Result<Vec<Chunks>, JobError> {
        let runs = self.settings.threads.map_runs(items.len(), |run| {
            let mut chunks = Chunks::new(self.settings.mesh.texture_scale);
            for item in &items[run] {
                job.go_on()?;
                add(self, item, &mut chunks);
            }
            Ok(chunks)
        });
        runs.into_iter().collect()
    }

    #[expect(clippy::ptr_arg, reason = "it is given each item of a list of vectors")]
    fn face(&self, kerb: &Vec<Side>, chunks: &mut Chunks) {
        if !kerb.iter().any(|side| (self.owns)(self.roads.anchor(side.half / 2))) {
            return;
        }
        let pavement = inset(kerb, |side| self.design.pavement(self.edge(side)));
        let verge = if self.has_detail {
            skirt(&pavement, self.settings.mesh.skirt_width)
        } else {
            Vec::new()
        };
        let mut pave = |ring: &[Side], strip: fn(&Self, &mut Chunk, &Side)| {
            for sides in ring.chunk_by(|a, b| a.half == b.half) {
                let anchor = self.roads.anchor(sides[0].half / 2);
                if (self.owns)(anchor) {
                    let mut chunk = chunks.at(anchor);
                    sides.iter().for_each(|side| strip(self, &mut chunk, side));
                }
            }
        };
        pave(kerb, Self::carriageway);
        pave(&pavement, Self::pavement);
        pave(&verge, Self::verge);
    }

    fn edge(&self, side: &Side) -> &Edge {
        self.roads.edge_of(side.half)
    }

    /// The kerb's full height at each end of a side. A country road has no kerb, except that its shoulder
    /// rises to meet a pavement.
    fn kerb_heights(&self, side: &Side) -> [f64; 2] {
        let height = self.design.kerb_height;
        if !self.design.is_rural(self.edge(side)) {
            return [height; 2];
        }
        let has_kerb = |node: usize| {
            self.roads.fan(node).iter().any(|&half| !self.design.is_rural(self.roads.edge_of(half)))
        };
        let [first, last] =
            [side.half, side.half ^ 1].map(|half| f64::from(has_kerb(self.roads.start(half))));
        let [from, to] = self.roads.ends(side.half).map(DVec3::xz);
        side.inner.map(|point| {
            let share = nearest_share(point.xz(), from, to);
            height * (first + (last - first) * share)
        })
    }

    /// One of a strip's lines, raised to the top of a full kerb.
    fn on_kerb(&self, side: &Side, line: [DVec3; 2]) -> [DVec3; 2] {
        let heights = self.kerb_heights(side);
        [0, 1].map(|end| line[end] + DVec3::Y * heights[end])
    }

    fn carriageway(&self, chunk: &mut Chunk, side: &Side) {
        let edge = self.edge(side);
        let is_at_junction = [edge.a, edge.b].iter().any(|&node| self.roads.fan(node).len() != 2);
        let surface = match edge.class {
            _ if side.is_fan || is_at_junction => &JUNCTION,
            class if class.is_main() || self.design.is_rural(edge) => &MAJOR,
            _ => &MINOR,
        };
        chunk.floor(surface, side.inner, side.outer);
        if edge.bridge {
            bridges::underside(chunk, side);
        }
    }

    fn pavement(&self, chunk: &mut Chunk, side: &Side) {
        if self.neighbours.are_under(side) {
            return self.wall_down_from(chunk, side, side.inner);
        }
        let surface = if self.design.is_rural(self.edge(side)) { &SHOULDER } else { &PAVEMENT };
        let heights = self.kerb_heights(side);
        let front = [0, 1].map(|end| side.inner[end] + DVec3::Y * heights[end] * side.kerb[end]);
        let back = self.on_kerb(side, side.outer);
        if self.has_detail {
            chunk.face(surface, side.inner, front);
        }
        chunk.floor(surface, if self.has_detail { front } else { side.inner }, back);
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
            let mut pavement_back = *side;
            pavement_back.outer = side.inner;
            let is_paved = !self.neighbours.are_under(&pavement_back);
            if is_paved {
                self.wall_down_from(chunk, side, top);
            }
            return;
        }
        let foot = lifted(self.on_kerb(side, side.outer), -self.settings.mesh.skirt_depth);
        chunk.floor(if (self.is_paved)(side.outline()[0]) { &PAVING } else { &VERGE }, top, foot);
        if self.design.is_rural(self.edge(side)) {
            self.hillside_walls(chunk, side, top);
        }
    }
}
