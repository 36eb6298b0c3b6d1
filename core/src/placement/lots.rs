//! Lots, laid side by side along each kerb so that every one faces a street.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::settings::{FRONTAGE_SHARE, MAX_DEPTH_RATIO};
use super::{ByWater, LotSettings};
use crate::geometry::plane::{bounds, range};
use crate::geometry::random::Random;
use crate::geometry::{Grid, Rectangle};
use crate::roads::{HalfEdge, Pad, RoadSettings, Roads};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

pub(super) const STOREY_HEIGHT: f64 = 3.2;

/// How far a floor lies over its levelled ground, in metres.
const FLOOR_OVER_GROUND: f64 = 0.1;

/// How far along the kerb to try again when a lot does not fit.
const RETRY_DISTANCE: f64 = 2.5;

/// A place for one building.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Lot {
    /// The building's corners as `[x, z]`, after setbacks. The first two are on its front.
    pub footprint: [[f64; 2]; 4],
    /// The height of its floor.
    pub y: f64,
    /// From its floor to its eaves.
    #[serde(default = "one_storey")]
    pub height: f64,
    /// The point of the road that it faces, as `[x, y, z]`.
    #[serde(default)]
    pub entrance: [f64; 3],
    /// Whether it reaches over water.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shoreline: bool,
}

fn one_storey() -> f64 {
    STOREY_HEIGHT
}

impl Lot {
    /// The same lot, moved.
    pub fn translated(&self, offset: DVec3) -> Self {
        Self {
            footprint: self.corners().map(|corner| (corner + offset.xz()).into()),
            y: self.y + offset.y,
            entrance: (DVec3::from(self.entrance) + offset).into(),
            ..*self
        }
    }

    pub(crate) fn corners(&self) -> [DVec2; 4] {
        self.footprint.map(DVec2::from)
    }

    /// The ground that is levelled for it, unless it stands over water.
    pub(crate) fn pad(&self) -> Option<Pad> {
        (!self.shoreline).then(|| (self.frame(), self.y - FLOOR_OVER_GROUND))
    }

    /// `along` runs by the street, and its `perp` away from it.
    pub(crate) fn frame(&self) -> Rectangle {
        let [left, right, _, back] = self.corners();
        let half = DVec2::new(left.distance(right), left.distance(back)) / 2.0;
        Rectangle {
            centre: right.midpoint(back),
            along: (right - left).normalize_or(DVec2::X),
            half,
        }
    }
}

/// What lies round a city's lots, which a streamed world varies from place to place.
pub(crate) struct Surroundings<'a> {
    /// From 0 in the outskirts to 1 downtown.
    pub centrality: &'a dyn Fn(DVec2) -> f64,
    /// Whether a lot with these corners is wanted.
    pub admits: &'a dyn Fn([DVec2; 4]) -> bool,
}

/// The stage `city::lots`, which describes it.
pub(crate) fn lots(
    roads: &Roads,
    land: &Heightfield,
    settings: &RoadSettings,
    rules: &LotSettings,
    job: Job,
) -> Result<Vec<Lot>, JobError> {
    let points = || roads.nodes().iter().map(|node| node.xz());
    let count = roads.nodes().len() as f64;
    let mean = points().sum::<DVec2>() / count;
    let radius = (1.3
        * (points().map(|point| point.distance_squared(mean)).sum::<f64>() / count).sqrt())
    .max(150.0);
    let centre = rules.centre.map_or(mean, DVec2::from);
    let centrality = |point: DVec2| (1.0 - point.distance(centre) / radius).max(0.0);
    lots_in(
        roads,
        land,
        settings,
        rules,
        &Surroundings { centrality: &centrality, admits: &|_| true },
        job,
    )
}

pub(crate) fn lots_in(
    roads: &Roads,
    land: &Heightfield,
    settings: &RoadSettings,
    rules: &LotSettings,
    around: &Surroundings,
    job: Job,
) -> Result<Vec<Lot>, JobError> {
    let onward = |half: HalfEdge| {
        roads.only_way_on(half).filter(|&next| roads.heading(half).dot(roads.heading(next)) > 0.8)
    };
    let mut streets = roads.chains(onward);
    streets.sort_by_key(|street| roads.edges()[street[0] / 2].class);
    let mut fitter = LotFitter {
        roads,
        land,
        settings,
        rules,
        around,
        widest: roads.edges().iter().map(|edge| edge.width).fold(0.0, f64::max),
        edges: roads.edge_grid(),
        plots: Grid::new(roads.bounds(), 24.0),
        random: Random::new(settings.seed, "lots"),
        lots: Vec::new(),
    };
    for (index, street) in streets.iter().enumerate() {
        fitter.line(street);
        fitter.line(&street.iter().rev().map(|half| half ^ 1).collect::<Vec<_>>());
        job.reached(index + 1, streets.len())?;
    }
    Ok(fitter.lots)
}

struct LotFitter<'a> {
    roads: &'a Roads,
    land: &'a Heightfield,
    settings: &'a RoadSettings,
    rules: &'a LotSettings,
    around: &'a Surroundings<'a>,
    widest: f64,
    edges: Grid<u32>,
    /// The lots so far, with their side and rear setbacks.
    plots: Grid<Rectangle>,
    random: Random,
    lots: Vec<Lot>,
}

impl LotFitter<'_> {
    /// Fills one side of a street.
    fn line(&mut self, street: &[HalfEdge]) {
        let roads = self.roads;
        let rules = self.rules;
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
        let mut luck = self.random.share();
        while along + narrowest <= total {
            let centrality = (self.around.centrality)(station(along).0.xz());
            let least = rules
                .min_area
                .max(narrowest * (rules.min_depth + rules.front_setback + rules.rear_setback));
            let area =
                least + (rules.max_area - least) * (0.2 + 0.4 * luck + 0.4 * centrality).min(1.0);
            let full = (FRONTAGE_SHARE * area).sqrt().max(narrowest).min(total - along);
            let attempt = |width: f64| {
                let [(from, first), (entrance, edge), (to, last)] =
                    [0.0, 0.5, 1.0].map(|share| station(along + share * width));
                let on_ground = !(first.bridge || edge.bridge || last.bridge);
                on_ground
                    .then(|| {
                        self.fit(
                            [from, entrance, to],
                            edge.width,
                            area.min(MAX_DEPTH_RATIO * width * width + least / 2.0),
                        )
                    })?
                    .map(|lot| (width, lot))
            };
            // On a bend, the chord of the narrowest frontage would be too short.
            let narrow = attempt((1.03 * narrowest).min(full));
            let fitted = narrow.map(|narrow| attempt(full).unwrap_or(narrow));
            match fitted {
                Some((width, (plot, lot))) => {
                    self.plots.insert(bounds(&plot.corners()), plot);
                    let height = self.height(centrality);
                    self.lots.extend(
                        (self.around.admits)(plot.corners()).then_some(Lot { height, ..lot }),
                    );
                    (along, luck) = (along + width, self.random.share());
                }
                None => along += RETRY_DISTANCE,
            }
        }
    }

    /// The deepest building of up to `area` that fits behind a stretch of road, and its plot.
    fn fit(
        &self,
        [from, entrance, to]: [DVec3; 3],
        road_width: f64,
        area: f64,
    ) -> Option<(Rectangle, Lot)> {
        let rules = self.rules;
        let chord = (to - from).xz();
        let middle = from.midpoint(to).xz();
        let along = chord.try_normalize()?;
        let width = chord.length();
        let bulge = (entrance.xz() - middle).dot(along.perp());
        let setback = rules.front_setback.max(self.settings.mesh.pavement_width);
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
                    self.roads.outline(edge as usize),
                    self.roads.edges()[edge as usize].width / 2.0 + setback,
                )
            };
            // Neighbours on the inside of a bend may share a little of their side yards.
            let overlaps = |other: Rectangle| {
                plot.overlap(&other) > 0.5 * rules.side_setback.min(rules.rear_setback) + 1e-6
            };
            !self.plots.near(around, 0.0).any(overlaps)
                && !self.edges.near(around, 1.42 * (self.widest / 2.0 + setback)).any(on_road)
        };
        let shallowest = rules.min_depth.max(rules.min_area / width - yards);
        let deepest = area.min(rules.max_area) / width - yards;
        let too_small = width - 2.0 * rules.side_setback < rules.min_width - 1e-9
            || shallowest > rules.max_area / width - yards + 1e-9;
        if too_small || !is_free(shallowest) {
            return None;
        }
        let mut depths = [1.0, 0.6, 0.3]
            .map(|share| shallowest + (deepest - shallowest).max(0.0) * share)
            .into_iter();
        let depth = depths.find(|&depth| is_free(depth)).unwrap_or(shallowest);
        Some((
            frame(depth, rules.side_setback, rules.rear_setback),
            self.on_land(frame(depth, 0.0, 0.0), entrance)?,
        ))
    }

    /// A lot level with its pavement, if the ground there can take one.
    fn on_land(&self, building: Rectangle, entrance: DVec3) -> Option<Lot> {
        let settings = self.settings;
        let corners = building.corners();
        let y = entrance.y + settings.mesh.kerb_height;
        let ground: Option<Vec<_>> = corners
            .iter()
            .chain([&building.centre])
            .map(|point| self.land.height(point.x, point.y))
            .collect();
        let [low, high] = range(ground?);
        let wet = low < settings.water();
        let slack = 1.2 * settings.rationalize.max_earthwork;
        let kept_out = settings
            .trace
            .keep_out
            .iter()
            .any(|disc| building.distance_to(disc.centre.into()) < disc.radius);
        let fit = !(kept_out || wet && self.rules.by_water == ByWater::Skip)
            && high > settings.water()
            && y - low < slack
            && high - y < slack;
        let shoreline = wet && self.rules.by_water == ByWater::Shoreline;
        fit.then(|| Lot {
            footprint: corners.map(Into::into),
            y,
            height: STOREY_HEIGHT,
            entrance: entrance.into(),
            shoreline,
        })
    }

    fn height(&mut self, centrality: f64) -> f64 {
        let most = (self.rules.max_height / STOREY_HEIGHT).floor().max(1.0);
        let luck = self.random.share();
        let storeys = 1.0
            + 1.6 * self.random.share()
            + most * centrality * centrality * (0.3 + 0.8 * luck * luck);
        (STOREY_HEIGHT * storeys.floor().min(most)).min(self.rules.max_height)
    }
}
