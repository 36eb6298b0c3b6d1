//! Making many tiles at once, with no focus.

use glam::DVec2;
use parking_lot::Mutex;

use super::land::Land;
use super::tile::UnmeshedTile;
use super::{Detail, Recipe, Tile, TileError, TileMaker};
use crate::Job;
use crate::city::{City, Settings};
use crate::geometry::plane::at_height;
use crate::level::Plan;
use crate::roads::{Carved, Roads, Welder, blocks, fine_enough_for_roads};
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
/// With 0 `threads` it uses every core.
pub fn city(
    land: &Heightfield,
    settings: &Settings,
    tile_size: f64,
    threads: usize,
    job: Job,
) -> Result<City, TileError> {
    let mut recipe = Recipe::default();
    let corner = land.corners()[0];
    recipe.city = settings.clone();
    (recipe.land.tile_size, recipe.land.towns) = (tile_size, 1.0);
    recipe.validate().and(settings.validate_for(land))?;
    recipe.city.translate(-corner);
    let land = &*fine_enough_for_roads(land)?;
    let maker = TileMaker::on(Land::over(&recipe, land.clone())?, &recipe)?;
    let [across, down] =
        [land.columns(), land.rows()].map(|samples| (samples - 1).div_ceil(maker.cells));

    let merged =
        Mutex::new((land.heights().to_vec(), vec![false; land.heights().len()], Vec::new()));
    Pool::new(threads)?.for_each(0..across * down, job, |index| -> Result<(), TileError> {
        let [column, row] = [index % across, index / across];
        let UnmeshedTile { carved, margin, plan, .. } =
            maker.plan_and_carve([column as i32, row as i32], job.quiet())?;
        let (heights, mask, plans) = &mut *merged.lock();
        let [first_column, first_row] = [column, row].map(|tile| tile * maker.cells);
        let width = (maker.cells + 1).min(land.columns() - first_column);
        for line in 0..(maker.cells + 1).min(land.rows() - first_row) {
            let to = (first_row + line) * land.columns() + first_column;
            let from = (margin + line) * carved.terrain.columns() + margin;
            heights[to..to + width].copy_from_slice(&carved.terrain.heights()[from..from + width]);
            mask[to..to + width].copy_from_slice(&carved.road_mask[from..from + width]);
        }
        plans.push((index, plan));
        Ok(())
    })??;

    let (heights, road_mask, mut plans) = merged.into_inner();
    plans.sort_by_key(|each| each.0);
    let plan = merge(plans.iter().map(|each| &each.1), corner);
    Ok(City::from_parts(
        plan,
        Carved { terrain: land.with_heights(heights), road_mask },
        settings.clone(),
    ))
}

fn merge<'a>(plans: impl Iterator<Item = &'a Plan>, offset: DVec2) -> Plan {
    let mut welder = Welder::default();
    let mut lots = Vec::new();
    for plan in plans {
        welder.add_roads(plan.roads(), |_| true);
        lots.extend_from_slice(plan.lots());
    }
    let roads = welder.finish();
    let shift = at_height(offset, 0.0);
    let roads = Roads::joined(
        roads.nodes().iter().map(|&node| node + shift).collect(),
        roads.edges().into(),
    );
    let lots = lots.iter().map(|lot| lot.translated(shift)).collect();
    let blocks = blocks(&roads);
    Plan::new(roads, blocks, lots)
}
