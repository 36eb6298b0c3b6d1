//! Streamed worlds.

mod heights;
mod queries;
mod tiles;

use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, OnceLock};

use groundwork_core::model::steps::{Abilities, Schedule, Step};
use groundwork_core::traffic::StreetMap;
use groundwork_core::world::{HeightSource, Recipe, Tile, World};
use groundwork_core::{Folder, InvalidValue, Job};
use parking_lot::Mutex;

pub use self::heights::*;
pub use self::queries::*;
pub use self::tiles::*;
use crate::ground::with_ground;
use crate::handles::{self, Kind};
use crate::level::Problems;
use crate::model::ModelState;
use crate::pointers::{inputs, inputs_up_to, output, text};
use crate::schedule::{ModelStep, ScheduleState, arrange, read_abilities, steps_of};
use crate::status::{Failure, GW_ERROR_BUSY, GwStatus, Outcome, guard};
use crate::{GwAbilities, GwGround, GwPoint, GwSchedule, GwStreetMap};

/// The most points that tiles can load round.
pub const GW_WORLD_MAX_FOCUS: u32 = 64;

/// Tiles that are made round some moving points, on threads of its own. Every point that it takes or
/// gives is measured from its origin. Zero is the null handle.
pub type GwWorld = u64;

pub(crate) struct WorldState {
    world: World<Vec<ModelStep>>,
    /// The ids below this may be focuses.
    focuses: usize,
    /// The text of the last event polled.
    event_text: CString,
    problems: Problems,
    /// The model of the last lot that was described.
    lot_model: CString,
    /// Set for the threads once a schedule takes the tiles.
    abilities: Arc<OnceLock<Abilities>>,
    schedule: Option<Arc<Mutex<ScheduleState>>>,
}

impl WorldState {
    /// Runs `work` if the world has a schedule.
    fn with_schedule<T>(
        &mut self,
        work: impl FnOnce(&mut World<Vec<ModelStep>>, &mut Schedule<ModelStep>) -> T,
    ) -> Outcome<Option<T>> {
        let Some(schedule) = &self.schedule else { return Ok(None) };
        Ok(Some(work(&mut self.world, &mut handles::claim(schedule)?.schedule)))
    }
}

/// It is emptied when it is destroyed, so that the destroying thread is the one that joins.
type WorldSlot = Mutex<Option<WorldState>>;

impl Kind for WorldSlot {
    const NAME: &str = "GwWorld";
}

fn find(handle: GwWorld) -> Outcome<Arc<WorldSlot>> {
    if heights::is_in_callback() {
        return Err(Failure::new(GW_ERROR_BUSY, "a height callback may not call a world"));
    }
    handles::get(handle)
}

fn with_state<T>(handle: GwWorld, work: impl FnOnce(&mut WorldState) -> Outcome<T>) -> Outcome<T> {
    let slot = find(handle)?;
    let mut state = handles::claim(&slot)?;
    work(state.as_mut().ok_or_else(|| handles::invalid(handle, WorldSlot::NAME))?)
}

fn with_world<T>(
    handle: GwWorld,
    work: impl FnOnce(&mut World<Vec<ModelStep>>) -> T,
) -> Outcome<T> {
    with_state(handle, |state| Ok(work(&mut state.world)))
}

/// Without a schedule, a tile's one step only carries its model.
fn prepare(tile: &mut Tile, abilities: Option<&Abilities>, job: Job) -> Outcome<Vec<ModelStep>> {
    Ok(match abilities {
        Some(&abilities) => steps_of(&arrange(&tile.take_model(), abilities, job)?),
        None => vec![(ModelState::new(tile.take_model())?, Step::Open)],
    })
}

/// Starts a world's threads. `recipe`, `length` and `folder` are as for `gw_site_build`. Unless `heights`
/// is null, it takes the place of the recipe's terrain, and is kept with `user`. Nothing is made until
/// there is a focus. The caller owns the world until `gw_world_destroy`.
///
/// Any thread. It reads the recipe's heightmap before it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_create(
    recipe: *const c_char,
    length: usize,
    folder: *const c_char,
    heights: GwHeightSource,
    user: *mut c_void,
    world: *mut GwWorld,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract, and that of `GwHeightSource`.
        let (recipe, folder, heights, handle) = unsafe {
            let recipe = inputs("recipe", recipe.cast::<u8>(), length)?;
            (
                recipe,
                text("folder", folder)?,
                HostHeights::new(heights, user),
                output("world", world)?,
            )
        };
        let heights = heights.map(|host| Arc::new(host) as Arc<dyn HeightSource>);
        let abilities = Arc::<OnceLock<_>>::default();
        let chosen = abilities.clone();
        let prepare = move |tile: &mut Tile, job: Job| {
            prepare(tile, chosen.get(), job).map_err(Failure::into_message)
        };
        let world =
            World::new(&Recipe::from_json(recipe)?, &Folder(folder.into()), heights, prepare)?;
        let state = WorldState {
            world,
            focuses: 0,
            event_text: CString::default(),
            problems: Problems::default(),
            lot_model: CString::default(),
            abilities,
            schedule: None,
        };
        handle.write(handles::share(Arc::new(Mutex::new(Some(state)))));
        Ok(())
    })
}

/// Has a schedule take the world's tiles as steps, in place of `gw_world_poll_event`. Call it once, before
/// the first focus. The world keeps the schedule.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_set_schedule(
    world: GwWorld,
    schedule: GwSchedule,
    abilities: GwAbilities,
) -> GwStatus {
    guard(|| {
        let schedule = handles::get(schedule)?;
        let abilities = read_abilities(abilities)?;
        with_state(world, |state| {
            if state.focuses > 0 || state.abilities.set(abilities).is_err() {
                return Err(InvalidValue::new("the world", "under way", "new").into());
            }
            state.schedule = Some(schedule);
            Ok(())
        })
    })
}

/// Has the world keep a street map up with its loaded tiles and its origin, in place of any earlier one.
/// Destroying the world empties the map.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_set_street_map(world: GwWorld, map: GwStreetMap) -> GwStatus {
    guard(|| {
        let map = StreetMap::clone(&*handles::get(map)?);
        with_world(world, |world| world.use_street_map(map))
    })
}

/// Gives the world's schedule the tiles that have come and gone. Call it every frame, before the steps.
///
/// One at a time, for both.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_feed(world: GwWorld) -> GwStatus {
    guard(|| {
        let fed = with_state(world, |state| state.with_schedule(World::feed))?;
        fed.map(drop)
            .ok_or_else(|| InvalidValue::new("the world's schedule", "missing", "set").into())
    })
}

/// Sets the points that tiles load round, up to `GW_WORLD_MAX_FOCUS`. Call it every frame. With none,
/// every tile goes. If one is refused, those before it have been taken.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_set_focus(
    world: GwWorld,
    points: *const GwPoint,
    count: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let points = unsafe { inputs_up_to(GW_WORLD_MAX_FOCUS as usize, "points", points, count) }?;
        with_state(world, |state| {
            state.focuses = state.focuses.max(count);
            for id in 0..state.focuses {
                state.world.set_focus(id as u64, points.get(id).map(|&point| point.into()))?;
            }
            state.focuses = count;
            Ok(())
        })
    })
}

/// Says where in the world the caller's origin now lies, so that its numbers can stay small. Tiles and
/// focus points keep their places in the world: move your nodes by the opposite of the change. A
/// schedule has steps for that at once.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_set_origin(world: GwWorld, x: f64, z: f64) -> GwStatus {
    let set = |state: &mut WorldState| {
        state.world.set_origin([x, z])?;
        state.with_schedule(|world, schedule| schedule.set_origin(world.shift())).map(drop)
    };
    guard(|| with_state(world, set))
}

/// Gets what `gw_world_set_origin` was last given, or zeros.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_origin(world: GwWorld, origin: *mut GwPoint) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { output("origin", origin) }?
            .write(with_world(world, |world| world.origin())?.into());
        Ok(())
    })
}

/// Gives a ground service the loaded tiles' terrain and roads, takes back those that have gone, and
/// follows the origin. Call it every frame, after the events.
///
/// One at a time, for both.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_update_ground(world: GwWorld, ground: GwGround) -> GwStatus {
    guard(|| with_ground(ground, |ground| with_world(world, |world| world.update_ground(ground))))
}

/// Drops what a ground service has cached wherever a tile's colliders may reach. Call it when you have
/// made those of a near tile, unless you report each collider to the service as you make it.
///
/// One at a time, for both.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_refresh_ground(
    world: GwWorld,
    ground: GwGround,
    column: i32,
    row: i32,
) -> GwStatus {
    let refresh =
        |ground: &mut _| with_world(world, |world| world.refresh_ground(ground, [column, row]));
    guard(|| with_ground(ground, refresh))
}

/// Takes back all that `gw_world_update_ground` gave. Destroying the world does not.
///
/// One at a time, for both.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_leave_ground(world: GwWorld, ground: GwGround) -> GwStatus {
    guard(|| {
        with_ground(ground, |ground| with_world(world, |world| ground.remove_land(world.ground_id)))
    })
}

/// Cancels a world's work, and waits for its threads and so for any running height callback. The models
/// that it gave live on.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_destroy(world: GwWorld) -> GwStatus {
    guard(|| {
        let state = handles::claim(&*find(world)?)?.take();
        handles::remove(world);
        state.map(drop).ok_or_else(|| handles::invalid(world, WorldSlot::NAME))
    })
}
