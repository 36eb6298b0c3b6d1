//! A world's tiles, as they come and go.

use std::ffi::c_char;
use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::world::{Detail, Event, Tile, World};

use super::{GwWorld, with_state, with_world};
use crate::city::PlanState;
use crate::handles;
use crate::pointers::{Buffer, c_string, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwHeightfield, GwModel, GwPlan, GwVec3, terrain};

/// How finely a tile is loaded.
pub type GwDetail = u32;

/// It is not loaded.
pub const GW_DETAIL_NONE: GwDetail = 0;
/// Coarse terrain, and nothing solid.
pub const GW_DETAIL_FAR: GwDetail = 1;
/// Everything, and solid.
pub const GW_DETAIL_NEAR: GwDetail = 2;

/// One square of a world. Moving the origin does not change its column or row.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GwTile {
    /// Its corner of least x and z, which its model is placed from. Zeros unless it is loaded.
    pub position: GwVec3,
    /// Counted along +X.
    pub column: i32,
    /// Counted along +Z.
    pub row: i32,
    /// How finely it is loaded.
    pub detail: GwDetail,
}

/// What happened to a tile: one of the `GW_TILE_` values. Pass over any other.
pub type GwTileEventKind = u32;

/// Nothing has, for now.
pub const GW_TILE_NONE: GwTileEventKind = 0;
/// It is loaded, in place of any earlier one with its column and row.
pub const GW_TILE_READY: GwTileEventKind = 1;
/// It is no longer loaded.
pub const GW_TILE_GONE: GwTileEventKind = 2;
/// It could not be made, and is not tried again until it is evicted or has been out of range.
pub const GW_TILE_FAILED: GwTileEventKind = 3;

/// A change that the caller must make.
#[repr(C)]
pub struct GwTileEvent {
    /// Which tile. Only its column and row are set unless it is ready.
    pub tile: GwTile,
    /// If it is ready, its model, which the caller owns until `gw_model_destroy`. Otherwise 0.
    pub model: GwModel,
    /// Why it failed, or empty. It lasts until the world is next polled, or destroyed.
    pub message: *const c_char,
    /// What happened.
    pub kind: GwTileEventKind,
}

impl GwTile {
    fn loaded<T: Send + 'static>(tile: &Tile, world: &World<T>) -> Self {
        let detail = if tile.detail == Detail::Near { GW_DETAIL_NEAR } else { GW_DETAIL_FAR };
        Self {
            position: (tile.origin() - world.shift()).into(),
            detail,
            ..Self::at(tile.coordinates)
        }
    }

    fn at([column, row]: [i32; 2]) -> Self {
        Self { column, row, ..Self::default() }
    }
}

fn loaded_tile(world: GwWorld, place: [i32; 2]) -> Outcome<Arc<Tile>> {
    with_world(world, |world| world.tiles().find(|tile| tile.coordinates == place).cloned())?
        .ok_or_else(|| InvalidValue::new("the tile", format!("{place:?}"), "a loaded one").into())
}

/// Takes the next event, and never waits. Call it every frame for as long as the frame has time: new
/// tiles are started only as finished ones are taken. A tile counts as loaded from then on.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_poll_event(world: GwWorld, event: *mut GwTileEvent) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let event = unsafe { output("event", event) }?;
        with_state(world, |state| {
            if state.schedule.is_some() {
                return Err(InvalidValue::new(
                    "the world's schedule",
                    "set",
                    "left out to poll events",
                )
                .into());
            }
            let mut model = 0;
            let mut text = String::new();
            let (kind, tile) = match state.world.next_event() {
                Some(Event::Ready { tile, prepared }) => {
                    model = prepared.into_iter().next().map_or(0, |step| handles::share(step.0));
                    (GW_TILE_READY, GwTile::loaded(&tile, &state.world))
                }
                Some(Event::Gone { coordinates }) => (GW_TILE_GONE, GwTile::at(coordinates)),
                Some(Event::Failed { coordinates, message }) => {
                    text = message;
                    (GW_TILE_FAILED, GwTile::at(coordinates))
                }
                _ => (GW_TILE_NONE, GwTile::default()),
            };
            state.event_text = c_string(&text);
            event.write(GwTileEvent { tile, model, message: state.event_text.as_ptr(), kind });
            Ok(())
        })
    })
}

/// Lists the loaded tiles.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_tiles(
    world: GwWorld,
    tiles: *mut GwTile,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let tiles = unsafe { Buffer::new("tiles", tiles, capacity, count) }?;
        with_world(world, |world| {
            let loaded: Vec<_> = world.tiles().map(|tile| GwTile::loaded(tile, world)).collect();
            tiles.fill(loaded.into_iter());
        })
    })
}

/// Finds the loaded tile under a point. Without one, `tile` is all zeros, so its detail is none.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_tile_at(
    world: GwWorld,
    x: f64,
    z: f64,
    tile: *mut GwTile,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let tile = unsafe { output("tile", tile) }?;
        let found = with_world(world, |world| Some(GwTile::loaded(world.tile_at([x, z])?, world)))?;
        tile.write(found.unwrap_or_default());
        Ok(())
    })
}

/// Copies a loaded tile's carved terrain, in full detail and placed as its model is: from the tile's
/// `position`. The caller owns it until `gw_heightfield_destroy`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_tile_terrain(
    world: GwWorld,
    column: i32,
    row: i32,
    field: *mut GwHeightfield,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let field = unsafe { output("field", field) }?;
        let tile = loaded_tile(world, [column, row])?;
        field.write(terrain::insert(tile.terrain().translated(-tile.origin())?));
        Ok(())
    })
}

/// Gives a new handle to a loaded tile's streets and lots, from which `gw_street_map_create` makes its lanes
/// and footways. Its coordinates are the recipe's, and take no account of `gw_world_set_origin`. The caller
/// owns it until `gw_plan_destroy`, and it may outlive the tile.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_tile_plan(
    world: GwWorld,
    column: i32,
    row: i32,
    plan: *mut GwPlan,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let plan = unsafe { output("plan", plan) }?;
        plan.write(PlanState::share(loaded_tile(world, [column, row])?.plan().clone()));
        Ok(())
    })
}

/// Drops a tile, or forgets that it failed. It is made again if it is still wanted.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_evict(world: GwWorld, column: i32, row: i32) -> GwStatus {
    guard(|| with_world(world, |world| world.evict([column, row])))
}
