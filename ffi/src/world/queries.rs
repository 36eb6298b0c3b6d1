//! Questions for a world's loaded tiles.

use groundwork_core::world::Tile;

use super::{GwTile, GwWorld, with_state, with_world};
use crate::city::{list_route, model_of};
use crate::growing::{Prefix, grows_after};
use crate::pointers::{Buffer, inputs, output};
use crate::status::{GwStatus, guard};
use crate::{GwLot, GwLotInfo, GwPoint, GwProblem, GwProblemInfo, GwVec3};

/// How a world's tiles stand. It may grow.
#[repr(C)]
pub struct GwWorldStats {
    /// Those whose ready event has been taken.
    pub loaded: usize,
    /// Those that are wanted, and not yet loaded as finely as they should be, or that a schedule has
    /// not finished.
    pub waiting: usize,
    /// Those in range that failed.
    pub failed: usize,
    /// Roughly the memory that the loaded ones hold, without the models that were given out.
    pub bytes: usize,
    /// The side of a tile.
    pub tile_size: f64,
}

grows_after!(GwWorldStats.tile_size: f64);

/// Gets 1 if the ground at a point is final, and otherwise 0. It is final when its own tile, and each whose
/// roads or buildings may reach over it, is loaded in near detail. Hold a body until then. `unfinished`
/// lists the tiles whose ready event you have taken, but whose colliders you are still making. Only their
/// columns and rows are read. A world with a schedule knows them itself.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_is_solid_at(
    world: GwWorld,
    x: f64,
    z: f64,
    unfinished: *const GwTile,
    count: usize,
    is_solid: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (unfinished, is_solid) =
            unsafe { (inputs("unfinished", unfinished, count)?, output("is_solid", is_solid)?) };
        let stands =
            |tile: &Tile| unfinished.iter().all(|it| [it.column, it.row] != tile.coordinates);
        let found = with_state(world, |state| {
            let scheduled = state.with_schedule(|world, schedule| {
                world.is_solid_at([x, z], |tile| schedule.stands_solid(tile.coordinates))
            });
            Ok(scheduled?.unwrap_or_else(|| state.world.is_solid_at([x, z], stands)))
        });
        is_solid.write(found?.into());
        Ok(())
    })
}

/// Gets the height of the carved terrain, or NaN where no tile is loaded.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_height_at(
    world: GwWorld,
    x: f64,
    z: f64,
    y: *mut f64,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let y = unsafe { output("y", y) }?;
        y.write(with_world(world, |world| world.height(x, z))?.unwrap_or(f64::NAN));
        Ok(())
    })
}

/// As `gw_plan_nearest_road_point`, over the loaded tiles.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_nearest_road_point(
    world: GwWorld,
    x: f64,
    z: f64,
    nearest: *mut GwVec3,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let nearest = unsafe { output("nearest", nearest) }?;
        let found = with_world(world, |world| world.nearest_road_point([x, z]))?;
        nearest.write(found.map_or(GwVec3::NONE, Into::into));
        Ok(())
    })
}

/// Finds the lot whose building covers a point, in the loaded tiles. `index` gets its index among its
/// tile's lots, or -1 and `lot` is left as it was.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_lot_at(
    world: GwWorld,
    x: f64,
    z: f64,
    lot: *mut GwLot,
    index: *mut i32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (lot, index) = unsafe { (output("lot", lot)?, output("index", index)?) };
        with_world(world, |world| {
            let found = world.lot_at([x, z]).inspect(|&(tile, index)| {
                lot.write((&tile.plan().lots()[index].translated(-world.shift())).into());
            });
            index.write(found.map_or(-1, |(_, index)| index as i32));
        })
    })
}

/// As `gw_world_lot_at`, for the lot's id, zone and model. The text lasts until this is next called on the
/// world, or the world is destroyed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_lot_info_at(
    world: GwWorld,
    x: f64,
    z: f64,
    info: *mut GwLotInfo,
    index: *mut i32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (info, index) = unsafe { (output("info", info)?, output("index", index)?) };
        with_state(world, |state| {
            let found = state.world.lot_at([x, z]).inspect(|&(tile, index)| {
                let lot = &tile.plan().lots()[index];
                state.lot_model = model_of(lot);
                info.write(GwLotInfo::lending(lot, &state.lot_model));
            });
            index.write(found.map_or(-1, |(_, index)| index as i32));
            Ok(())
        })
    })
}

/// As `gw_plan_route`, over the loaded tiles. Ask `gw_world_route_reaches` whether it stops short. The
/// first route after the tiles change takes time in proportion to the loaded roads.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_route(
    world: GwWorld,
    from: *const GwPoint,
    to: *const GwPoint,
    points: *mut GwVec3,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        list_route(from, to, points, capacity, count, |from, to| {
            with_world(world, |world| world.route(from, to))
        })
    }
}

/// Gets 1 if a route to or from a point gets as near to it as the world's roads do. It gets 0 if a nearer
/// road may lie in a tile that is not loaded, so that the route stops short.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_route_reaches(
    world: GwWorld,
    x: f64,
    z: f64,
    reaches: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let reaches = unsafe { output("reaches", reaches) }?;
        reaches.write(with_world(world, |world| world.route_reaches([x, z]))?.into());
        Ok(())
    })
}

/// Lists what is wrong with a world: gaps in its heightmap, and no road in the first view that loaded. The
/// list only grows, so show what is new in it after each frame's events.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_problems(
    world: GwWorld,
    problems: *mut GwProblem,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let problems = unsafe { Buffer::new("problems", problems, capacity, count) }?;
        with_state(world, |state| {
            state.problems.catch_up(state.world.problems());
            state.problems.list(problems);
            Ok(())
        })
    })
}

/// Lists each problem's place and whether it is a warning, in the order of `gw_world_problems`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_problem_infos(
    world: GwWorld,
    infos: *mut GwProblemInfo,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let infos = unsafe { Buffer::new("infos", infos, capacity, count) }?;
        with_world(world, |world| infos.fill(world.problems().iter().map(Into::into)))
    })
}

/// Counts a world's tiles. `struct_size` is `sizeof *stats`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_stats(
    world: GwWorld,
    stats: *mut GwWorldStats,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let stats = unsafe { Prefix::new("stats", stats, struct_size) }?;
        let (counts, tile_size) = with_world(world, |world| (world.stats(), world.tile_size()))?;
        let unfinished =
            with_state(world, |state| state.with_schedule(|_, steps| steps.unfinished_count()))?;
        stats.write(GwWorldStats {
            loaded: counts.loaded,
            waiting: counts.waiting + unfinished.unwrap_or(0),
            failed: counts.failed,
            bytes: counts.bytes,
            tile_size,
        });
        Ok(())
    })
}
