//! Settings, creation and destruction.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::Arc;

use groundwork_core::ground::{Ground, Settings};
use parking_lot::Mutex;

use super::{GroundState, GwArea, GwGround, GwVec3, with_ground};
use crate::growing::{self, Prefix, grows_after};
use crate::handles::{self, Object};
use crate::pointers::{output, texts};
use crate::status::{GwStatus, Outcome, guard};

/// The settings of a ground service. Flags are 0 or not. It may grow.
#[repr(C)]
pub struct GwGroundSettings {
    /// Set by `gw_ground_settings_default`.
    pub struct_size: u32,
    /// The physics layers that can be ground. It is the host's to apply; a change drops the cache.
    pub collision_mask: u32,
    /// The limits of the world. Queries answer outside them too.
    pub bounds: GwArea,
    /// Where the player starts.
    pub spawn: GwVec3,
    /// The direction the player faces at the start.
    pub spawn_yaw: f64,
    /// Nothing over this height is ground: -10,000 to 10,000. Infinity leaves it unset, and ground is
    /// then found from -12,000 to 10,000.
    pub ray_top: f64,
    /// How far under `ray_top` ground is found, if that is set: 0.01 to 20,000.
    pub ray_length: f64,
    /// The side of a cell: 0.1 to 16.
    pub cell_size: f64,
    /// With `sampling`, how far a height may be from a ray's: 0 to 1. Zero selects a plain grid.
    pub accuracy: f64,
    /// On the plain grid, a cell whose corners differ by more than this casts.
    pub edge_tolerance: f64,
    /// How far around each focus point tiles are filled and kept: 0 to 4,096.
    pub prefetch_radius: f64,
    /// How far above a position `gw_ground_y_below` still finds a floor: 0 to 10.
    pub step_height: f64,
    /// Cells along a tile's edge: 2 to 64.
    pub tile_cells: u32,
    /// Tiles kept: 1 to 65,536.
    pub max_tiles: u32,
    /// Rays that one tick may spend: 1 to 1,048,576.
    pub rays_per_tick: u32,
    /// Moving and ignored colliders that a ray goes through: 0 to 256.
    pub max_skips: u32,
    /// Ticks between two listings of an area, or two reports of a watched collider: 1 to 3,600.
    pub watch_every: u32,
    /// Whether changes to listed or watched colliders are followed.
    pub watch_colliders: u32,
    /// Whether the spawn is put on the ground under it.
    pub spawn_on_ground: u32,
    /// Whether heights are cached.
    pub cache: u32,
    /// Prefixes of entity ids that are never ground, for `gw_ground_ignores`.
    pub ignore: *const *const c_char,
    /// The length of `ignore`.
    pub ignore_count: usize,
    /// The topics for which `gw_ground_publish` drops the cache.
    pub invalidate_on: *const *const c_char,
    /// The length of `invalidate_on`.
    pub invalidate_on_count: usize,
    /// Whether tiles are sampled with rays, and not made from shapes. Samples can miss narrow things,
    /// and know only the highest floor.
    pub sampling: u32,
    /// The time that one tick may spend on the host's shapes, in milliseconds: 0.01 to 1,000.
    pub shape_budget_ms: f64,
}

grows_after!(GwGroundSettings.invalidate_on_count: usize);

/// Copies the settings that are plain values, in both directions.
macro_rules! convert_settings {
    (values: $($value:ident),*; flags: $($flag:ident),*) => {
        fn default_settings(struct_size: usize) -> GwGroundSettings {
            let defaults = Settings::default();
            GwGroundSettings {
                struct_size: struct_size as u32,
                $($value: defaults.$value.into(),)*
                $($flag: defaults.$flag.into(),)*
                ignore: null(),
                ignore_count: 0,
                invalidate_on: null(),
                invalidate_on_count: 0,
            }
        }

        fn plain_settings(given: &GwGroundSettings) -> Settings {
            let mut settings = Settings::default();
            $(settings.$value = given.$value.into();)*
            $(settings.$flag = given.$flag != 0;)*
            settings
        }
    };
}

convert_settings! {
    values: collision_mask, bounds, spawn, spawn_yaw, ray_top, ray_length, cell_size, accuracy,
        edge_tolerance, prefetch_radius, step_height, tile_cells, max_tiles, rays_per_tick,
        max_skips, watch_every, shape_budget_ms;
    flags: watch_colliders, spawn_on_ground, cache, sampling
}

unsafe fn read_settings(settings: *const GwGroundSettings) -> Outcome<Settings> {
    // SAFETY: by the header's contract, for the struct and the arrays in it.
    unsafe {
        let given = growing::read("settings", settings, default_settings(0))?;
        let mut settings = plain_settings(&given);
        settings.ignore = texts("ignore", given.ignore, given.ignore_count)?;
        settings.invalidate_on =
            texts("invalidate_on", given.invalidate_on, given.invalidate_on_count)?;
        Ok(settings)
    }
}

/// Fills `settings` with the defaults. `struct_size` is `sizeof *settings`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_settings_default(
    settings: *mut GwGroundSettings,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { Prefix::new("settings", settings, struct_size) }?
            .write(default_settings(struct_size));
        Ok(())
    })
}

/// Creates a ground service, which the caller owns until `gw_ground_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_create(
    settings: *const GwGroundSettings,
    ground: *mut GwGround,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (settings, handle) = unsafe { (read_settings(settings)?, output("ground", ground)?) };
        let ground = Ground::new(settings)?;
        let reader = ground.reader();
        let state = Arc::new(Mutex::new(GroundState { ground, event_text: <_>::default() }));
        handle.write(handles::insert(Object { shared: state, reader: Some(reader) }));
        Ok(())
    })
}

/// Changes the settings, and drops the cache if heights depend on what changed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_configure(
    ground: GwGround,
    settings: *const GwGroundSettings,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let settings = unsafe { read_settings(settings) }?;
        let state = handles::get::<Mutex<GroundState>>(ground)?;
        let service = &mut handles::claim(&state)?.ground;
        service.configure(settings)?;
        handles::replace(ground, Object { shared: state.clone(), reader: Some(service.reader()) });
        Ok(())
    })
}

/// Destroys a ground service and voids its tickets. Queries on other threads finish safely.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_destroy(ground: GwGround) -> GwStatus {
    guard(|| {
        with_ground(ground, |_| {
            handles::remove(ground);
            Ok(())
        })
    })
}
