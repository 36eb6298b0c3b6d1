//! Cutting and filling the land under roads and lots.
//!
//! A sample's height depends only on the roads and lots near it, so tiles that overlap agree.

use std::borrow::Cow;
use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::kerbs::{Kerbs, Side};
use super::{RoadSettings, Roads};
use crate::geometry::plane::{bounds, convex_contains, sides, smoothstep};
use crate::geometry::{Rectangle, Slope};
use crate::terrain::{Heightfield, Levelling};
use crate::{InvalidValue, Job, JobError};

/// Ground that rises through a road by less than this, in metres, is lowered cell by cell.
const SLIGHT_RISE: f64 = 0.35;

/// Level ground reaches this many cells past a pavement or a building.
const APRON_CELLS: f64 = 0.75;
/// Past a bridge's end, each metre counts as this many more of bank.
const ABUTMENT_STEEPNESS: f64 = 1.5;
/// At a bend, a road's surface reaches this share of its width past the end of an edge.
const MITRE_SHARE: f64 = 0.16;
/// The ground is kept under this share of a pavement, and the kerb lifts the rest clear.
const SUNK_PAVEMENT_SHARE: f64 = 0.75;
/// The rows of samples that one thread levels at a time.
const BAND_ROWS: usize = 32;

/// A wider cell cannot hold a road's bed, and the road would stand above the ground on slopes.
const MAX_CELL_SIZE: f64 = 5.0;

/// How many parts each side of a cell must be cut into before roads are carved in it.
pub(crate) fn parts_for_roads(cell_size: f64) -> usize {
    (cell_size / MAX_CELL_SIZE - 1e-9).ceil().max(1.0) as usize
}

/// The same surface, on cells that can hold a road.
pub(crate) fn fine_enough_for_roads(
    land: &Heightfield,
) -> Result<Cow<'_, Heightfield>, InvalidValue> {
    match parts_for_roads(land.cell_size()) {
        1 => Ok(Cow::Borrowed(land)),
        parts => land.subdivided(parts).map(Cow::Owned),
    }
}

/// Land that has been cut to carry a city.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Carved {
    /// The new heights.
    pub terrain: Heightfield,
    /// For each sample, whether a road or its pavement lies on it.
    pub road_mask: Vec<bool>,
}

/// Ground that must be level for something beside a road, and its height.
pub(crate) type Pad = (Rectangle, f64);

/// The stage `city::carve`, which describes it.
pub(crate) fn carve(
    land: &Heightfield,
    roads: &Roads,
    pads: impl Iterator<Item = Pad>,
    settings: &RoadSettings,
    job: Job,
) -> Result<Carved, JobError> {
    let kerbs = Kerbs::new(roads, &settings.design, &settings.threads);
    carve_with_kerbs(land, roads, &kerbs, pads, settings, job)
}

pub(crate) fn carve_with_kerbs(
    land: &Heightfield,
    roads: &Roads,
    kerbs: &Kerbs,
    pads: impl Iterator<Item = Pad>,
    settings: &RoadSettings,
    job: Job,
) -> Result<Carved, JobError> {
    let land = &*fine_enough_for_roads(land)?;
    let carver = Carver { land, roads, settings, apron: APRON_CELLS * land.cell_size() };
    let mut heights = land.heights().to_vec();
    let mut road_mask = vec![false; heights.len()];
    let pads = Vec::from_iter(pads);
    let bands = carver.bands(&pads);
    let samples = BAND_ROWS * land.columns();
    let each_band =
        bands.into_iter().zip(heights.chunks_mut(samples).zip(road_mask.chunks_mut(samples)));
    let level = |(band, (heights, mask))| job.go_on().map(|()| carver.level(&band, heights, mask));
    settings.threads.map(each_band, level).into_iter().collect::<Result<(), _>>()?;
    job.reached(1, 2)?;
    let terrain = sunk_under_roads(land.with_heights(heights), roads, kerbs, settings);
    job.reached(2, 2)?;
    Ok(Carved { terrain, road_mask })
}

/// Some rows of samples, and what may reach them.
#[derive(Default)]
struct Band {
    first_row: usize,
    pads: Vec<Pad>,
    edges: Vec<usize>,
}

struct Carver<'a> {
    land: &'a Heightfield,
    roads: &'a Roads,
    settings: &'a RoadSettings,
    /// How far level ground reaches past a pavement or a building.
    apron: f64,
}

impl Carver<'_> {
    fn bands(&self, pads: &[Pad]) -> Vec<Band> {
        let firsts = (0..self.land.rows()).step_by(BAND_ROWS);
        let mut bands =
            Vec::from_iter(firsts.map(|first_row| Band { first_row, ..Band::default() }));
        let count = bands.len();
        let reached = |[min, max]: [DVec2; 2]| {
            let row = |z: f64| (z - self.land.origin()[1]) / self.land.cell_size();
            (row(min.y) as usize / BAND_ROWS).min(count)
                ..((row(max.y) + 1.0) as usize / BAND_ROWS + 1).min(count)
        };
        for pad in pads {
            bands[reached(self.around_pad(pad))].iter_mut().for_each(|band| band.pads.push(*pad));
        }
        for edge in (0..self.roads.edges().len()).filter(|&edge| !self.roads.edges()[edge].bridge) {
            bands[reached(self.around_edge(edge))]
                .iter_mut()
                .for_each(|band| band.edges.push(edge));
        }
        bands
    }

    fn around_pad(&self, (pad, _): &Pad) -> [DVec2; 2] {
        let [min, max] = bounds(&pad.corners());
        let reach = self.apron + self.settings.carve.lot_blend;
        [min - reach, max + reach]
    }

    fn around_edge(&self, edge: usize) -> [DVec2; 2] {
        let [start, end] = self.roads.outline(edge);
        let reach = self.paved(edge) + self.apron + self.settings.carve.road_blend;
        [start.min(end) - reach, start.max(end) + reach]
    }

    /// From an edge's middle to the back of its pavement, which at a dead end goes round a turning circle.
    fn paved(&self, index: usize) -> f64 {
        let design = &self.settings.design;
        let edge = &self.roads.edges()[index];
        let is_dead_end = [edge.a, edge.b].iter().any(|&node| self.roads.fan(node).len() == 1);
        (edge.width / 2.0).max(if is_dead_end { design.turning_radius } else { 0.0 })
            + design.pavement(edge)
    }

    fn level(&self, band: &Band, heights: &mut [f32], road_mask: &mut [bool]) {
        let Self { land, roads, apron, .. } = *self;
        let rules = &self.settings.carve;
        let rows = band.first_row..band.first_row + BAND_ROWS;
        let first = band.first_row * land.columns();
        let mut under_lots = vec![Levelling::NONE; heights.len()];
        for pad @ (outline, y) in &band.pads {
            land.for_samples_of(rows.clone(), self.around_pad(pad), |index, point| {
                under_lots[index - first].add(
                    outline.distance_to(point) - apron,
                    *y,
                    rules.lot_blend,
                    heights[index - first],
                );
            });
        }
        let mut under_roads = vec![Levelling::NONE; heights.len()];
        for &edge in &band.edges {
            let [from, to] = roads.ends(2 * edge);
            let paved = self.paved(edge);
            let reach = paved + apron + rules.road_blend;
            // A bank falls away quickly under a bridge, which would otherwise dam what it crosses.
            let [before, after] = [2 * edge, 2 * edge + 1].map(|half| {
                let is_abutment =
                    roads.fan(roads.start(half)).iter().any(|half| roads.edges()[half / 2].bridge);
                if is_abutment { ABUTMENT_STEEPNESS * roads.length(edge) } else { 0.0 }
            });
            let per_metre = (to - from).xz() / (to - from).xz().length_squared();
            land.for_samples_of(rows.clone(), self.around_edge(edge), |index, point| {
                let along = (point - from.xz()).dot(per_metre);
                let on_road = from + (to - from) * along.clamp(0.0, 1.0);
                let squared = point.distance_squared(on_road.xz());
                if squared < reach * reach {
                    road_mask[index - first] |= squared <= paved * paved;
                    let past_abutment = (-along * before).max((along - 1.0) * after).max(0.0);
                    let outside = squared.sqrt() - paved - apron + past_abutment;
                    let bed = on_road.y - rules.depth_bias;
                    under_roads[index - first].add(
                        outside,
                        bed,
                        rules.road_blend,
                        heights[index - first],
                    );
                }
            });
        }
        // A road's bank gives way to a lot, but its bed does not.
        for ((height, road), lot) in heights.iter_mut().zip(&under_roads).zip(&under_lots) {
            let ground = *height;
            *height = road.height(ground, ground, rules.road_blend);
            let off_bed = smoothstep(f64::from(road.outside) / apron.max(1.0)) as f32;
            *height += (lot.height(ground, *height, rules.lot_blend) - *height) * off_bed;
        }
    }
}

/// Between samples the ground can still rise through a road, where the grade changes or a higher road
/// is near. If it does so slightly, its cells are lowered by just that much. Otherwise that would
/// undermine the road, and only the corners that are too high come down.
fn sunk_under_roads(
    terrain: Heightfield,
    roads: &Roads,
    kerbs: &Kerbs,
    settings: &RoadSettings,
) -> Heightfield {
    let clearance = 0.8 * settings.carve.depth_bias;
    let cell = terrain.cell_size();
    let [first_sample, last_sample] = terrain.corners();
    let sink = |drops: &mut Vec<(usize, f32)>, outline: &[DVec2], plane: Slope| {
        let [min, max] = bounds(outline);
        // A tile's roads reach past its land.
        if (first_sample - max).max(min - last_sample).max_element() > cell {
            return;
        }
        let excess = terrain.range_over_plane(outline, |point| plane.at(point))[1] + clearance;
        if excess > 0.0 {
            terrain.for_samples_in(min - cell, max + cell, |index, point| {
                if touches(outline, point, cell) {
                    let own = f64::from(terrain.heights()[index]) - plane.at(point) + clearance;
                    let drop = if excess < SLIGHT_RISE { excess } else { own };
                    drops.push((index, drop as f32 + 1e-4));
                }
            });
        }
    };
    let under_edges = |edges: Range<usize>| {
        let mut drops = Vec::new();
        for index in edges {
            let edge = &roads.edges()[index];
            let [from, to] = roads.ends(2 * index);
            let heading = roads.heading(2 * index);
            let mitre = heading * MITRE_SHARE * edge.width;
            let aside = heading.perp()
                * (edge.width / 2.0 + SUNK_PAVEMENT_SHARE * settings.design.pavement(edge));
            let start = from.xz() - mitre;
            let end = to.xz() + mitre;
            let plane =
                Slope { point: from, rise: heading * (to.y - from.y) / roads.length(index) };
            sink(&mut drops, &[start - aside, end - aside, end + aside, start + aside], plane);
        }
        drops
    };
    let under_corners = |kerb: &Vec<Side>| {
        let mut drops = Vec::new();
        for triangle in kerb.iter().flat_map(|side| side.strays(roads)) {
            let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
            if normal.y.abs() > 1e-6 {
                let plane = Slope { point: triangle[0], rise: -normal.xz() / normal.y };
                sink(&mut drops, &triangle.map(DVec3::xz), plane);
            }
        }
        drops
    };
    let mut drops = settings.threads.map_runs(roads.edges().len(), under_edges);
    drops.extend(settings.threads.map(&kerbs.rings, under_corners));
    let mut heights = terrain.heights().to_vec();
    for (index, drop) in drops.into_iter().flatten() {
        heights[index] = heights[index].min(terrain.heights()[index] - drop);
    }
    terrain.with_heights(heights)
}

/// Whether a convex outline reaches into any of the four cells round a sample.
fn touches(outline: &[DVec2], sample: DVec2, cell: f64) -> bool {
    let around = Rectangle { centre: sample, along: DVec2::X, half: DVec2::splat(cell) };
    sides(outline).any(|(from, to)| around.is_near([from, to], 0.0))
        || convex_contains(outline, sample)
}
