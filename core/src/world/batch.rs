//! Making many tiles at once, with no focus.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DVec2, DVec3};
use parking_lot::Mutex;

use super::land::Land;
use super::tile::Survey;
use super::{Detail, Recipe, Tile, TileError, TileMaker};
use crate::Job;
use crate::city::{Carved, City, Plan, Settings, Welder, fine_enough_for_roads};
use crate::plane::at_height;
use crate::terrain::Heightfield;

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
        let done = Mutex::new(0);
        in_parallel(tiles.len(), threads, |index| {
            take(self.tile(tiles[index], Detail::Near, Job { progress: None, ..job })?)?;
            let mut done = done.lock();
            *done += 1;
            Ok(job.reached(*done, tiles.len()).map_err(TileError::from)?)
        })
    }
}

/// Calls `work` with each index from 0 up to `count` on `threads` threads, or on one for each core
/// if that is 0. It stops at the first error.
pub(super) fn in_parallel<E: Send>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = if threads > 0 {
        threads
    } else {
        std::thread::available_parallelism().map_or(1, usize::from)
    };
    let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        if let Err(error) = indices.take_while(|&index| index < count).try_for_each(&work) {
            next.store(count, Relaxed);
            failure.lock().get_or_insert(error);
        }
    };
    std::thread::scope(|scope| {
        (0..threads.min(count).min(64)).for_each(|_| _ = scope.spawn(worker))
    });
    failure.into_inner().map_or(Ok(()), Err)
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
    let (mut recipe, corner) = (Recipe::default(), land.corners()[0]);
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
    in_parallel(across * down, threads, |index| -> Result<(), TileError> {
        let [column, row] = [index % across, index / across];
        let Survey { carved, margin, plan, .. } =
            maker.survey([column as i32, row as i32], Job { progress: None, ..job })?;
        let (heights, mask, plans) = &mut *merged.lock();
        let [first_column, first_row] = [column, row].map(|tile| tile * maker.cells);
        let width = (maker.cells + 1).min(land.columns() - first_column);
        for line in 0..(maker.cells + 1).min(land.rows() - first_row) {
            let (to, from) = (
                (first_row + line) * land.columns() + first_column,
                (margin + line) * carved.terrain.columns() + margin,
            );
            heights[to..to + width].copy_from_slice(&carved.terrain.heights()[from..from + width]);
            mask[to..to + width].copy_from_slice(&carved.road_mask[from..from + width]);
        }
        plans.push((index, plan));
        Ok(job.reached(plans.len(), across * down)?)
    })?;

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
    let (mut welder, mut lots) = (Welder::default(), Vec::new());
    for plan in plans {
        welder.add_roads(plan.roads(), |_| true);
        lots.extend_from_slice(plan.lots());
    }
    let (roads, shift) = (welder.finish(), at_height(offset, 0.0));
    let roads = crate::city::Roads::joined(
        roads.nodes().iter().map(|&node| node + shift).collect(),
        roads.edges().into(),
    );
    for lot in &mut lots {
        lot.footprint = lot.corners().map(|corner| (corner + offset).into());
        lot.entrance = (DVec3::from(lot.entrance) + shift).into();
    }
    let blocks = crate::city::blocks(&roads);
    Plan::new(roads, blocks, lots)
}
