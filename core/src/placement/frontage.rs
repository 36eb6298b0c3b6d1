//! Laying lots side by side along each kerb, so that every one faces a street.
//!
//! Lots in different blocks cannot meet, so each block is filled alone. Each side of a street takes
//! its luck from its own place.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lots::STOREY_HEIGHT;
use super::settings::{FRONTAGE_SHARE, MAX_DEPTH_RATIO};
use super::{ByWater, Lot, LotSettings};
use crate::geometry::plane::{bounds, range};
use crate::geometry::random::{Random, mix};
use crate::geometry::{Grid, Id, Rectangle};
use crate::roads::{HalfEdge, MAX_WIDTH, RoadClass, RoadSettings, Roads};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// How far along the kerb to try again when a lot does not fit, in metres.
const RETRY_DISTANCE: f64 = 2.5;
/// The cosine of the sharpest bend that a row of lots goes round.
const GENTLE_BEND: f64 = 0.8;
/// The ground under a building may be this many times the deepest earthwork from its floor.
const LEVELLED_SHARE: f64 = 1.2;
/// Likewise under one that is built into a hillside.
const TERRACED_SHARE: f64 = 2.4;

/// Lays lots along some roads.
pub(crate) struct Frontage<'a> {
    pub roads: &'a Roads,
    pub land: &'a Heightfield,
    pub settings: &'a RoadSettings,
    pub rules: &'a LotSettings,
    /// From 0 in the outskirts to 1 downtown.
    pub centrality: &'a (dyn Fn(DVec2) -> f64 + Sync),
    /// Whether a lot with these corners is wanted, on a road of this class.
    pub admits: &'a (dyn Fn([DVec2; 4], RoadClass) -> bool + Sync),
}

/// Half-edges that follow one another along one kerb.
type Row = Vec<HalfEdge>;

impl Frontage<'_> {
    /// Lots along every road.
    pub(crate) fn lots(&self, job: Job) -> Result<Vec<Lot>, JobError> {
        let threads = &self.settings.threads;
        let (edges, (blocks, outsides)) = threads.join(
            || self.roads.edge_grid(),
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
                &edges,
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
    pub(crate) fn more_lots(&self, open: impl Fn(usize) -> bool, standing: &[Lot]) -> Vec<Lot> {
        let rows =
            Vec::from_iter(self.roads.faces().iter().flat_map(|face| self.rows(face, &open)));
        if rows.is_empty() {
            Vec::new()
        } else {
            self.fill(rows, &self.roads.edge_grid(), standing)
        }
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
        let face = [&face[first..], &face[..first]].concat();
        face.chunk_by(goes_on).filter(|row| open(row[0] / 2)).map(Vec::from).collect()
    }

    fn fill(&self, mut rows: Vec<Row>, edges: &Grid<u32>, standing: &[Lot]) -> Vec<Lot> {
        let roads = self.roads;
        let start_of = |row: &Row| roads.ends(row[0])[0].xz();
        // Major roads come first. The rest of the order depends only on places.
        rows.sort_by_cached_key(|row| {
            (roads.edges()[row[0] / 2].class, Id::at(start_of(row)).bits())
        });
        let corners = Vec::from_iter(rows.iter().flatten().map(|&half| roads.ends(half)[0].xz()));
        let [min, max] = bounds(&corners);
        let reach = self.rules.longest_diagonal() + self.rules.front_setback;
        let mut plots = Grid::new([min - reach, max + reach], 24.0);
        for plot in standing.iter().map(|lot| lot.plot(self.rules)) {
            let is_near =
                plot.centre.distance(plot.centre.clamp(min, max)) < 2.0 * reach + MAX_WIDTH;
            is_near.then(|| plots.insert(bounds(&plot.corners()), plot));
        }
        let mut fitter = LotFitter { frontage: self, edges, plots, lots: Vec::new() };
        for row in &rows {
            let place = Id::at(roads.ends(row[0])[0].lerp(roads.ends(row[0])[1], 0.25).xz());
            fitter.line(row, Random::new(self.settings.seed ^ mix(place.bits()), "lots"));
        }
        fitter.lots
    }
}

/// Why a lot does not fit.
enum Misfit {
    Steep,
    Other,
}

struct LotFitter<'a> {
    frontage: &'a Frontage<'a>,
    edges: &'a Grid<u32>,
    /// The lots so far, with their side and rear setbacks.
    plots: Grid<Rectangle>,
    lots: Vec<Lot>,
}

impl LotFitter<'_> {
    /// Fills one side of a street.
    fn line(&mut self, street: &[HalfEdge], mut random: Random) {
        let Frontage { roads, rules, .. } = *self.frontage;
        let class = roads.edges()[street[0] / 2].class;
        let ends: Vec<_> = street
            .iter()
            .scan(0.0, |walked, &half| {
                Some(*walked + roads.length(half / 2)).inspect(|end| *walked = *end)
            })
            .collect();
        let station = |along: f64| {
            let at = ends.partition_point(|&end| end < along).min(street.len() - 1);
            let [from, to] = roads.ends(street[at]);
            (
                to.lerp(from, (ends[at] - along) / roads.length(street[at] / 2)),
                &roads.edges()[street[at] / 2],
            )
        };
        let total = ends[ends.len() - 1];
        let narrowest = (rules.min_width + 2.0 * rules.side_setback)
            .max((FRONTAGE_SHARE * rules.min_area).sqrt());
        let mut along = 0.0;
        let mut luck = random.share();
        while along + narrowest <= total {
            let centrality = (self.frontage.centrality)(station(along).0.xz());
            let least = rules
                .min_area
                .max(narrowest * (rules.min_depth + rules.front_setback + rules.rear_setback));
            let area =
                least + (rules.max_area - least) * (0.2 + 0.4 * luck + 0.4 * centrality).min(1.0);
            let full = (FRONTAGE_SHARE * area).sqrt().max(narrowest).min(total - along);
            let attempt = |width: f64, is_terraced: bool| {
                let [(from, first), (entrance, edge), (to, last)] =
                    [0.0, 0.5, 1.0].map(|share| station(along + share * width));
                let on_ground = !(first.bridge || edge.bridge || last.bridge);
                on_ground
                    .then(|| {
                        self.fit(
                            [from, entrance, to],
                            edge.width,
                            area.min(MAX_DEPTH_RATIO * width * width + least / 2.0),
                            is_terraced,
                        )
                    })
                    .ok_or(Misfit::Other)?
                    .map(|lot| (width, lot))
            };
            // On a bend, the chord of the narrowest frontage would be too short.
            let narrow = (1.03 * narrowest).min(full);
            let fitted = match attempt(narrow, false) {
                Ok(narrow) => Ok(attempt(full, false).unwrap_or(narrow)),
                Err(Misfit::Steep) => attempt(narrow, true),
                crowded => crowded,
            };
            match fitted {
                Ok((width, (plot, lot))) => {
                    self.plots.insert(bounds(&plot.corners()), plot);
                    let height = self.height(centrality, &mut random).max(lot.height);
                    self.lots.extend(
                        (self.frontage.admits)(plot.corners(), class)
                            .then_some(Lot { height, ..lot }),
                    );
                    along += width;
                    luck = random.share();
                }
                Err(_) => along += RETRY_DISTANCE,
            }
        }
    }

    /// The deepest building of up to `area` that fits behind a stretch of road, and its plot.
    fn fit(
        &self,
        [from, entrance, to]: [DVec3; 3],
        road_width: f64,
        area: f64,
        is_terraced: bool,
    ) -> Result<(Rectangle, Lot), Misfit> {
        let Frontage { roads, rules, settings, .. } = *self.frontage;
        let chord = (to - from).xz();
        let middle = from.midpoint(to).xz();
        let along = chord.try_normalize().ok_or(Misfit::Other)?;
        let width = chord.length();
        let bulge = (entrance.xz() - middle).dot(along.perp());
        let front_yard = if is_terraced { 0.0 } else { rules.front_setback };
        let setback = front_yard.max(settings.mesh.pavement_width);
        let front =
            middle + along.perp() * (road_width / 2.0 + setback + 1.3 * bulge.max(0.0) + 0.15);
        let yards = rules.front_setback + rules.rear_setback;
        let frame = |depth: f64, side: f64, rear: f64| Rectangle {
            centre: front + along.perp() * (depth + rear) / 2.0,
            along,
            half: DVec2::new(width / 2.0 - rules.side_setback + side, (depth + rear) / 2.0),
        };
        let is_free = |depth: f64| {
            let building = frame(depth, 0.0, 0.0);
            let plot = frame(depth, rules.side_setback, rules.rear_setback);
            let around = bounds(&plot.corners());
            let on_road = |edge: u32| {
                building.is_near(
                    roads.outline(edge as usize),
                    roads.edges()[edge as usize].width / 2.0 + setback,
                )
            };
            // Neighbours on the inside of a bend may share a little of their side yards.
            let overlaps = |other: Rectangle| {
                plot.overlap(&other) > 0.5 * rules.side_setback.min(rules.rear_setback) + 1e-6
            };
            !self.plots.near(around, 0.0).any(overlaps)
                && !self.edges.near(around, SQRT_2 * (roads.widest() / 2.0 + setback)).any(on_road)
        };
        let shallowest = rules.min_depth.max(rules.min_area / width - yards);
        let deepest = area.min(rules.max_area) / width - yards;
        let too_small = width - 2.0 * rules.side_setback < rules.min_width - 1e-9
            || shallowest > rules.max_area / width - yards + 1e-9;
        if too_small || !is_free(shallowest) {
            return Err(Misfit::Other);
        }
        let depths = [1.0, 0.6, 0.3]
            .map(|share| shallowest + (deepest - shallowest).max(0.0) * share)
            .into_iter();
        let at_depth = |depth: f64| {
            let lot = self.on_land(frame(depth, 0.0, 0.0), entrance, is_terraced)?;
            Ok((frame(depth, rules.side_setback, rules.rear_setback), lot))
        };
        let mut deeper = depths.filter(|&depth| !is_terraced && is_free(depth));
        deeper.find_map(|depth| at_depth(depth).ok()).map_or_else(|| at_depth(shallowest), Ok)
    }

    /// A lot level with its pavement, if the ground there can take one.
    fn on_land(&self, building: Rectangle, entrance: DVec3, terraced: bool) -> Result<Lot, Misfit> {
        let Frontage { land, rules, settings, .. } = *self.frontage;
        let corners = building.corners();
        let y = entrance.y + settings.mesh.kerb_height;
        let ground: Option<Vec<_>> = corners
            .iter()
            .chain([&building.centre])
            .map(|point| land.height(point.x, point.y))
            .collect();
        let [low, high] = range(ground.ok_or(Misfit::Other)?);
        let is_wet = low < settings.water();
        let is_kept_out = settings
            .trace
            .keep_out
            .iter()
            .any(|disc| building.distance_to(disc.centre.into()) < disc.radius);
        if is_kept_out || is_wet && rules.by_water == ByWater::Skip || high <= settings.water() {
            return Err(Misfit::Other);
        }
        let share = if terraced { TERRACED_SHARE } else { LEVELLED_SHARE };
        // Its eaves must clear the hill behind it.
        let storeys = if terraced { ((high - y) / STOREY_HEIGHT).ceil().max(1.0) } else { 0.0 };
        let is_too_steep = (y - low).max(high - y) >= share * settings.rationalize.max_earthwork;
        if is_too_steep || storeys * STOREY_HEIGHT > rules.max_height {
            return Err(Misfit::Steep);
        }
        Ok(Lot {
            id: Id::at(building.centre),
            footprint: corners.map(Into::into),
            y,
            height: storeys * STOREY_HEIGHT,
            entrance: entrance.into(),
            shoreline: is_wet && rules.by_water == ByWater::Shoreline,
            terraced,
        })
    }

    fn height(&self, centrality: f64, random: &mut Random) -> f64 {
        let rules = self.frontage.rules;
        let most = (rules.max_height / STOREY_HEIGHT).floor().max(1.0);
        let luck = random.share();
        let storeys =
            1.0 + 1.6 * random.share() + most * centrality * centrality * (0.3 + 0.8 * luck * luck);
        (STOREY_HEIGHT * storeys.floor().min(most)).min(rules.max_height)
    }
}
