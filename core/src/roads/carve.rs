//! Cutting and filling the land under roads and lots.
//!
//! A sample's height depends only on the roads and lots near it, so tiles that overlap agree.

use std::borrow::Cow;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::Side;
use super::{RoadSettings, Roads};
use crate::geometry::Rectangle;
use crate::geometry::plane::{bounds, convex_contains, sides, smoothstep};
use crate::terrain::{Heightfield, Levelling};
use crate::{InvalidValue, Job, JobError};

/// Ground that rises through a road by less than this, in metres, is lowered cell by cell.
const SLIGHT_RISE: f64 = 0.35;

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
    let land = &*fine_enough_for_roads(land)?;
    let rules = &settings.carve;
    let ground = land.heights();
    let apron = 0.75 * land.cell_size();
    let mut heights = ground.to_vec();
    let mut levellings = vec![Levelling::NONE; ground.len()];
    for (pad, y) in pads {
        let [min, max] = bounds(&pad.corners());
        let reach = apron + rules.lot_blend;
        land.for_samples_in(min - reach, max + reach, |index, point| {
            levellings[index].add(
                pad.distance_to(point) - apron,
                y,
                rules.lot_blend,
                ground[index],
            );
        });
    }
    let under_lots = std::mem::replace(&mut levellings, vec![Levelling::NONE; ground.len()]);
    job.reached(1, 4)?;

    let mut road_mask = vec![false; ground.len()];
    for (index, edge) in roads.edges().iter().enumerate().filter(|(_, edge)| !edge.bridge) {
        let [from, to] = roads.ends(2 * index);
        let paved = edge.width / 2.0 + settings.mesh.pavement_width;
        let start = from.xz();
        let end = to.xz();
        let reach = paved + apron + rules.road_blend;
        // A bank falls away quickly under a bridge, which would otherwise dam what it crosses.
        let abutments = [edge.a, edge.b].map(|node| {
            f64::from(roads.fan(node).iter().any(|half| roads.edges()[half / 2].bridge))
        });
        let [before, after] = abutments.map(|abutment| 1.5 * abutment * start.distance(end));
        let per_metre = (end - start) / start.distance_squared(end);
        land.for_samples_in(start.min(end) - reach, start.max(end) + reach, |index, point| {
            let along = (point - start).dot(per_metre);
            let on_road = from + (to - from) * along.clamp(0.0, 1.0);
            let squared = point.distance_squared(on_road.xz());
            if squared < reach * reach {
                road_mask[index] |= squared <= paved * paved;
                let outside = squared.sqrt() - paved - apron
                    + (-along * before).max((along - 1.0) * after).max(0.0);
                let bed = on_road.y - rules.depth_bias;
                levellings[index].add(outside, bed, rules.road_blend, ground[index]);
            }
        });
    }
    // A road's bank gives way to a lot, but its bed does not.
    for (index, height) in heights.iter_mut().enumerate() {
        let road = &levellings[index];
        let lot = &under_lots[index];
        *height = road.height(ground[index], *height, rules.road_blend);
        let firm = 1.0 - smoothstep(f64::from(road.outside) / apron.max(1.0)) as f32;
        *height += (lot.height(ground[index], *height, rules.lot_blend) - *height) * (1.0 - firm);
    }
    job.reached(2, 4)?;
    let terrain = sunk_under_roads(land.with_heights(heights), roads, settings);
    job.reached(4, 4)?;
    Ok(Carved { terrain, road_mask })
}

/// Between samples the ground can still rise through a road, where the grade changes or a higher road
/// is near. If it does so slightly, its cells are lowered by just that much. Otherwise that would
/// undermine the road, and only the corners that are too high come down.
fn sunk_under_roads(terrain: Heightfield, roads: &Roads, settings: &RoadSettings) -> Heightfield {
    let mut drops = vec![0.0_f32; terrain.heights().len()];
    let clearance = 0.8 * settings.carve.depth_bias;
    let mut sink = |outline: &[DVec2], plane: &dyn Fn(DVec2) -> f64| {
        let excess = terrain.range_over_plane(outline, plane)[1] + clearance;
        if excess > 0.0 {
            let [min, max] = bounds(outline);
            let cell = terrain.cell_size();
            terrain.for_samples_in(min - cell, max + cell, |index, point| {
                if touches(outline, point, cell) {
                    let own = f64::from(terrain.heights()[index]) - plane(point) + clearance;
                    let drop = if excess < SLIGHT_RISE { excess } else { own };
                    drops[index] = drops[index].max(drop as f32 + 1e-4);
                }
            });
        }
    };
    for (index, edge) in roads.edges().iter().enumerate() {
        let [from, to] = roads.ends(2 * index);
        let heading = roads.heading(2 * index);
        let mitre = heading * 0.16 * edge.width;
        let aside = heading.perp() * (edge.width / 2.0 + 0.5 * settings.mesh.pavement_width);
        let start = from.xz() - mitre;
        let end = to.xz() + mitre;
        let slope = (to.y - from.y) / roads.length(index);
        sink(&[start - aside, end - aside, end + aside, start + aside], &|point| {
            from.y + slope * (point - from.xz()).dot(heading)
        });
    }
    for triangle in
        super::mesh::kerbs(roads, settings).flatten().flat_map(|side: Side| side.strays())
    {
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
        if normal.y.abs() > 1e-6 {
            sink(&triangle.map(DVec3::xz), &|point| {
                triangle[0].y - (point - triangle[0].xz()).dot(normal.xz()) / normal.y
            });
        }
    }
    terrain.with_heights(terrain.heights().iter().zip(drops).map(|(y, drop)| y - drop).collect())
}

/// Whether a convex outline reaches into any of the four cells round a sample.
fn touches(outline: &[DVec2], sample: DVec2, cell: f64) -> bool {
    let around = Rectangle { centre: sample, along: DVec2::X, half: DVec2::splat(cell) };
    sides(outline).any(|(from, to)| around.is_near([from, to], 0.0))
        || convex_contains(outline, sample)
}
