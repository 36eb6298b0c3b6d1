//! Making many tiles at once, with no focus.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use parking_lot::Mutex;

use super::land::Land;
use super::{Detail, Recipe, Tile, TileError, TileMaker};
use crate::Job;
use crate::city::{City, Settings, Town, no_route};
use crate::geometry::Id;
use crate::geometry::plane::at_height;
use crate::level::Plan;
use crate::roads::{Edge, Roads, fine_enough_for_roads};
use crate::terrain::Heightfield;
use crate::threads::Pool;

impl TileMaker {
    /// Makes tiles in full detail on `threads` threads, or on one for each core if that is 0, and gives
    /// each to `take` on the thread that made it. It stops at the first error. Tiles that are near one
    /// another in the list share work.
    pub fn make_each<E: From<TileError> + Send>(
        &self,
        tiles: &[[i32; 2]],
        threads: usize,
        job: Job,
        take: impl Fn(Tile) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let pool = Pool::new(threads).map_err(TileError::from)?;
        let make = |&tile| take(self.tile(tile, Detail::Near, job.quiet())?);
        pool.for_each(tiles.iter(), job, make).map_err(TileError::from)?
    }
}

/// Builds up all of a heightfield tile by tile, as a world would, and merges the tiles into one city.
/// Roads that are cut off from the rest are left out. With 0 `threads` it uses every core.
pub fn city(
    land: &Heightfield,
    settings: &Settings,
    tile_size: f64,
    threads: usize,
    job: Job,
) -> Result<City, TileError> {
    settings.validate_for(land)?;
    let mut recipe = Recipe::default();
    let corner = land.corners()[0];
    recipe.city = settings.without_changes();
    recipe.land.tile_size = tile_size;
    recipe.land.towns = if settings.places.is_empty() { 1.0 } else { 0.0 };
    recipe.validate()?;
    recipe.city.translate(-corner);
    let land = &*fine_enough_for_roads(land)?;
    let maker = TileMaker::on(Land::over(&recipe, land.clone())?, &recipe, recipe.city.clone())?;
    let [across, down] =
        [land.columns(), land.rows()].map(|samples| (samples - 1).div_ceil(maker.cells));

    let plans = Mutex::new(BTreeMap::new());
    let plan_tile = |index: usize| -> Result<(), TileError> {
        let planned =
            maker.plan([(index % across) as i32, (index / across) as i32], job.quiet())?;
        plans.lock().insert(index, (planned.plan, planned.problems));
        Ok(())
    };
    job.part(0.0, 0.7, |job| Pool::new(threads)?.for_each(0..across * down, job, plan_tile))??;

    let plans = plans.into_inner();
    let mut town = merge(plans.values().map(|each| &each.0), corner, settings);
    let places = plans.values().flat_map(|each| &each.1).filter_map(|problem| problem.place);
    town.problems = places.map(|place| no_route(DVec2::from(place) + corner)).collect();
    let mut settings = settings.clone();
    settings.threads = threads as u32;
    Ok(job.part(0.7, 1.0, |job| City::of_town(town, land, &settings, job))?)
}

fn merge<'a>(
    plans: impl Iterator<Item = &'a Plan> + Clone,
    offset: DVec2,
    settings: &Settings,
) -> Town {
    let shift = at_height(offset, 0.0);
    let segments = plans.clone().flat_map(|plan| plan.roads().segments());
    let mut roads = Roads::default().with(
        segments.map(|(ends, edge)| (ends.map(|end| end + shift), Edge { drawn: false, ..edge })),
    );
    let mut lots = Vec::from_iter(plans.flat_map(Plan::lots).map(|lot| lot.translated(shift)));
    lots.iter_mut().for_each(|lot| lot.id = Id::at(lot.frame().centre));
    if settings.places.is_empty() {
        roads = roads.longest_network();
        let edges = roads.edge_grid();
        lots.retain(|lot| {
            let entrance = DVec3::from(lot.entrance).xz();
            edges
                .near([entrance; 2], 0.1)
                .any(|edge| roads.nearest_on(edge as usize, entrance).xz().distance(entrance) < 0.1)
        });
    }
    Town::of(roads, lots, settings)
}
