//! Laying lots side by side along each kerb, so that every one faces a street.
//!
//! Lots in different blocks cannot meet, so each block is filled alone. Each side of a street takes
//! its luck from its own place.

use glam::{DVec2, Vec3Swizzles};

use super::fitter::LotFitter;
use super::{Look, Lot, LotSettings, Zone, Zoning};
use crate::geometry::plane::bounds;
use crate::geometry::random::{Random, mix};
use crate::geometry::{Grid, Id};
use crate::roads::{Block, Clearances, Edge, HalfEdge, MAX_WIDTH, RoadSettings, Roads};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// The cosine of the sharpest bend that a row of lots goes round.
const GENTLE_BEND: f64 = 0.8;

/// Lays lots along some roads.
pub(crate) struct Frontage<'a> {
    pub roads: &'a Roads,
    pub land: &'a Heightfield,
    pub settings: &'a RoadSettings,
    pub rules: &'a LotSettings,
    pub zoning: Zoning<'a>,
    pub look: &'a Look,
    /// Whether a lot with these corners is wanted, on this road.
    pub admits: &'a (dyn Fn([DVec2; 4], &Edge) -> bool + Sync),
}

/// Half-edges that follow one another along one kerb, and the zone of their block.
type Row = (Vec<HalfEdge>, Zone);

impl Frontage<'_> {
    /// Lots along every road.
    pub(crate) fn lots(&self, job: Job) -> Result<Vec<Lot>, JobError> {
        let threads = &self.settings.threads;
        let (clearances, (blocks, outsides)) = threads.join(
            || Clearances::new(self.roads, &self.settings.design),
            || {
                self.roads
                    .faces()
                    .into_iter()
                    .partition::<Vec<_>, _>(|face| self.roads.encloses(face))
            },
        );
        let fill = |faces: &[Vec<HalfEdge>], standing: &[Lot]| {
            job.go_on()?;
            Ok(self.fill(
                faces.iter().flat_map(|face| self.rows(face, |_| true)).collect(),
                &clearances,
                standing,
            ))
        };
        // With several networks, one's outside may lie in another's block.
        let (alone, last) =
            if outsides.len() == 1 { (outsides, Vec::new()) } else { (Vec::new(), outsides) };
        let filled = threads.map(alone.chunks(1).chain(blocks.chunks(1)), |face| fill(face, &[]));
        let mut lots = filled.into_iter().collect::<Result<Vec<_>, JobError>>()?.concat();
        if !last.is_empty() {
            lots.extend(fill(&last, &lots)?);
        }
        job.reached(1, 1).map(|()| lots)
    }

    /// More lots along the edges that are `open`, clear of those that are `standing`.
    pub(crate) fn more_lots(
        &self,
        open: impl Fn(usize) -> bool,
        clearances: &Clearances,
        standing: &[Lot],
    ) -> Vec<Lot> {
        let faces =
            self.roads.faces().into_iter().filter(|face| face.iter().any(|half| open(half / 2)));
        let rows = Vec::from_iter(faces.flat_map(|face| self.rows(&face, &open)));
        if rows.is_empty() { Vec::new() } else { self.fill(rows, clearances, standing) }
    }

    /// Cuts a face's kerb at each junction and sharp bend.
    fn rows(&self, face: &[HalfEdge], open: impl Fn(usize) -> bool) -> Vec<Row> {
        let roads = self.roads;
        let goes_on = |&half: &HalfEdge, &next: &HalfEdge| {
            roads.way_on_alike(half) == Some(next)
                && open(half / 2) == open(next / 2)
                && roads.heading(half).dot(roads.heading(next)) > GENTLE_BEND
        };
        let first = face
            .array_windows()
            .position(|[half, next]| !goes_on(half, next))
            .map_or(0, |at| at + 1);
        let zone = match roads.encloses(face) {
            true => self.zoning.of_block(&Block::inside(face, roads)),
            false => Zone::Country,
        };
        let face = [&face[first..], &face[..first]].concat();
        face.chunk_by(goes_on)
            .filter(|row| open(row[0] / 2))
            .map(|row| (row.into(), zone))
            .collect()
    }

    fn fill(&self, mut rows: Vec<Row>, clearances: &Clearances, standing: &[Lot]) -> Vec<Lot> {
        let roads = self.roads;
        let start_of = |row: &[HalfEdge]| roads.ends(row[0])[0].xz();
        // Major roads come first. The rest of the order depends only on places.
        rows.sort_by_cached_key(|(row, _)| {
            (roads.edges()[row[0] / 2].class, Id::at(start_of(row)).bits())
        });
        let corners = Vec::from_iter(
            rows.iter().flat_map(|row| &row.0).map(|&half| roads.ends(half)[0].xz()),
        );
        let [min, max] = bounds(&corners);
        let reach = self.look.longest_diagonal(self.rules) + self.rules.front_setback;
        let mut plots = Grid::new([min - reach, max + reach], 24.0);
        for plot in standing.iter().map(|lot| lot.plot(self.rules)) {
            let is_near =
                plot.centre.distance(plot.centre.clamp(min, max)) < 2.0 * reach + MAX_WIDTH;
            is_near.then(|| plots.insert(bounds(&plot.corners()), plot));
        }
        let mut fitter = LotFitter { frontage: self, clearances, plots, lots: Vec::new() };
        for (row, zone) in &rows {
            let place = Id::at(roads.ends(row[0])[0].lerp(roads.ends(row[0])[1], 0.25).xz());
            fitter.line(row, *zone, Random::new(self.settings.seed ^ mix(place.bits()), "lots"));
        }
        fitter.lots
    }
}
