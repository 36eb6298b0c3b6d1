//! Finding the land that water cuts off from every road.

use glam::{DVec2, Vec3Swizzles};
use petgraph::unionfind::UnionFind;

use super::Roads;
use crate::Problem;
use crate::terrain::Heightfield;

/// The land is looked at this many metres apart.
const PITCH: f64 = 16.0;
/// A smaller island than this, in square metres, has no room for a town.
const LEAST_AREA: f64 = 30_000.0;

/// A warning for each island that has room for a town, and no road.
pub(super) fn left_empty(roads: &Roads, land: &Heightfield, water: f64) -> Vec<Problem> {
    let [min, max] = land.corners();
    let [columns, rows] = ((max - min) / PITCH).to_array().map(|cells| cells as usize + 1);
    let point =
        |index: usize| min + DVec2::new((index % columns) as f64, (index / columns) as f64) * PITCH;
    let is_dry =
        Vec::from_iter((0..columns * rows).map(|index| land.height_near(point(index)) > water));
    let dry = || (0..columns * rows).filter(|&index| is_dry[index]);
    let mut islands = UnionFind::new(columns * rows);
    for index in dry() {
        let earlier = [(index % columns > 0).then(|| index - 1), index.checked_sub(columns)];
        earlier
            .into_iter()
            .flatten()
            .filter(|&other| is_dry[other])
            .for_each(|other| _ = islands.union(index, other));
    }
    let islands = islands.into_labeling();
    // For each island, its area and its highest point.
    let mut measures = vec![(0.0, None::<DVec2>); islands.len()];
    for index in dry() {
        let (area, top) = &mut measures[islands[index]];
        *area += PITCH * PITCH;
        *top = top
            .filter(|&top| land.height_near(top) >= land.height_near(point(index)))
            .or(Some(point(index)));
    }
    for node in roads.nodes() {
        let cell = ((node.xz() - min) / PITCH).round().as_uvec2();
        measures[islands
            [(cell.y as usize).min(rows - 1) * columns + (cell.x as usize).min(columns - 1)]]
        .0 = 0.0;
    }
    let warn = |(area, top): (f64, Option<DVec2>)| {
        let message = format!(
            "{:.0} hectares of land that no road reaches across the water are left empty: name them in places",
            area / 1e4
        );
        Some(Problem::new("island_left_empty", message).near(top?).into_warning())
    };
    measures.into_iter().filter(|(area, _)| *area >= LEAST_AREA).filter_map(warn).collect()
}
