//! The `SceneGround` class as Godot sees it: properties, signals and constants.

use std::sync::Arc;

use godot::classes::RayCast3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use groundwork_core::InvalidValue;
use groundwork_core::ground::{Ground, Settings};
use parking_lot::Mutex;

use super::heightfields::Names;
use super::warnings;
use crate::convert::{Mirror, count};
use crate::focus::{Follower, Paths};
use crate::saved;

#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct SceneGround {
    #[export]
    #[var(set)]
    pub focus: Paths,
    #[export]
    pub debug_overlay: bool,

    #[export_group(name = "World")]
    #[export]
    #[var(get, set)]
    bounds: PhantomVar<Rect2>,
    #[export]
    #[var(get, set)]
    spawn: PhantomVar<Vector3>,
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[var(get, set)]
    spawn_yaw: PhantomVar<f64>,
    #[export]
    #[var(get, set)]
    spawn_on_ground: PhantomVar<bool>,

    #[export_group(name = "Rays")]
    #[export(range = (-10000.0, 10000.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    ray_top: PhantomVar<f64>,
    #[export(range = (0.01, 20000.0, 0.01, suffix = "m"))]
    #[var(get, set)]
    ray_length: PhantomVar<f64>,
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<u32>,
    #[export]
    #[var(get, set)]
    ignore: PhantomVar<PackedStringArray>,
    #[export(range = (0.0, 256.0))]
    #[var(get, set)]
    max_skips: PhantomVar<i64>,
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[var(get, set)]
    step_height: PhantomVar<f64>,

    #[export_group(name = "Tiles")]
    #[export]
    #[var(get, set)]
    cache: PhantomVar<bool>,
    #[export(range = (0.01, 16.0, 0.01, or_greater, suffix = "ms"))]
    #[var(get, set)]
    shape_budget_ms: PhantomVar<f64>,
    #[export(range = (0.1, 16.0, 0.01, suffix = "m"))]
    #[var(get, set)]
    cell_size: PhantomVar<f64>,
    #[export(range = (2.0, 64.0))]
    #[var(get, set)]
    tile_cells: PhantomVar<i64>,
    #[export(range = (1.0, 65536.0))]
    #[var(get, set)]
    max_tiles: PhantomVar<i64>,
    #[export(range = (1.0, 16384.0, or_greater))]
    #[var(get, set)]
    rays_per_tick: PhantomVar<i64>,
    #[export(range = (0.0, 4096.0, 0.1, suffix = "m"))]
    #[var(get, set)]
    prefetch_radius: PhantomVar<f64>,

    #[export_group(name = "Sampling")]
    #[export]
    #[var(get, set)]
    sampling: PhantomVar<bool>,
    #[export(range = (0.0, 1.0, 0.001, suffix = "m"))]
    #[var(get, set)]
    accuracy: PhantomVar<f64>,
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    edge_tolerance: PhantomVar<f64>,

    #[export_group(name = "Changes")]
    #[export]
    #[var(get, set)]
    watch_colliders: PhantomVar<bool>,
    #[export(range = (1.0, 3600.0, suffix = "ticks"))]
    #[var(get, set)]
    watch_every: PhantomVar<i64>,
    #[export]
    #[var(get, set)]
    invalidate_on: PhantomVar<PackedStringArray>,

    #[var(set, usage_flags = [STORAGE])]
    format_version: i64,

    #[init(val = Arc::new(Mutex::new(Ground::new(Settings::default()).expect("the defaults are valid"))))]
    pub ground: Arc<Mutex<Ground>>,
    pub heightfields: Mutex<Names>,
    pub follower: Follower,
    pub ray_node: Option<Gd<RayCast3D>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for SceneGround {
    // A script that extends the class would replace `_enter_tree`, but not a notification.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.format_version = saved::FORMAT_VERSION;
                self.enter();
            }
            NodeNotification::READY => self.follower.look(&self.base(), &self.focus),
            NodeNotification::EXIT_TREE => self.exit(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::for_editor(self)
    }
}

// Accessors, signals and constants must all stand in the one primary block.
macro_rules! members {
    ($($field:ident, $get:ident, $set:ident: $type:ty;)*) => {
        #[godot_api]
        impl SceneGround {
            #[signal]
            pub fn world_ready(bounds: Aabb);

            #[signal]
            pub fn ground_changed(reason: GString, area: Variant, tiles: i64);

            #[signal]
            pub fn choosing_spawn(spawn: VarDictionary);

            #[constant]
            pub const GROUND: i32 = 0;

            #[constant]
            pub const NO_GROUND: i32 = 1;

            #[constant]
            pub const UNKNOWN: i32 = 2;

            #[func]
            fn set_focus(&mut self, value: Paths) {
                self.focus = value;
                self.follower.look(&self.base(), &self.focus);
                self.base_mut().update_configuration_warnings();
            }

            #[func]
            fn set_format_version(&mut self, value: i64) {
                self.format_version = saved::loaded::<Self>(value);
            }

            $(
            #[func]
            fn $get(&self) -> $type {
                Setting::shown(&self.ground.lock().settings().$field)
            }

            #[func]
            fn $set(&mut self, value: $type) {
                self.change_settings(|settings| {
                    settings.$field = Setting::read(stringify!($field), &value)?;
                    Ok(())
                });
            }
            )*
        }
    };
}

members! {
    bounds, get_bounds, set_bounds: Rect2;
    spawn, get_spawn, set_spawn: Vector3;
    spawn_yaw, get_spawn_yaw, set_spawn_yaw: f64;
    spawn_on_ground, get_spawn_on_ground, set_spawn_on_ground: bool;
    ray_top, get_ray_top, set_ray_top: f64;
    ray_length, get_ray_length, set_ray_length: f64;
    collision_mask, get_collision_mask, set_collision_mask: u32;
    ignore, get_ignore, set_ignore: PackedStringArray;
    max_skips, get_max_skips, set_max_skips: i64;
    step_height, get_step_height, set_step_height: f64;
    cache, get_cache, set_cache: bool;
    shape_budget_ms, get_shape_budget_ms, set_shape_budget_ms: f64;
    sampling, get_sampling, set_sampling: bool;
    accuracy, get_accuracy, set_accuracy: f64;
    cell_size, get_cell_size, set_cell_size: f64;
    tile_cells, get_tile_cells, set_tile_cells: i64;
    max_tiles, get_max_tiles, set_max_tiles: i64;
    edge_tolerance, get_edge_tolerance, set_edge_tolerance: f64;
    rays_per_tick, get_rays_per_tick, set_rays_per_tick: i64;
    prefetch_radius, get_prefetch_radius, set_prefetch_radius: f64;
    watch_colliders, get_watch_colliders, set_watch_colliders: bool;
    watch_every, get_watch_every, set_watch_every: i64;
    invalidate_on, get_invalidate_on, set_invalidate_on: PackedStringArray;
}

/// A setting as GDScript sees it.
trait Setting<G>: Sized {
    fn shown(&self) -> G;
    fn read(field: &'static str, value: &G) -> Result<Self, InvalidValue>;
}

impl<G, T: Mirror<G>> Setting<G> for T {
    fn shown(&self) -> G {
        self.mirrored()
    }

    fn read(_: &'static str, value: &G) -> Result<Self, InvalidValue> {
        Ok(Self::from_mirror(value))
    }
}

impl Setting<i64> for u32 {
    fn shown(&self) -> i64 {
        (*self).into()
    }

    fn read(field: &'static str, value: &i64) -> Result<Self, InvalidValue> {
        count(field, *value)
    }
}
