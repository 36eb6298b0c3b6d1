//! The `GroundworkWorld` class as Godot sees it: properties, signals and warnings.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use groundwork_core::city::Settings;
use groundwork_core::model::steps::FrameShare;
use groundwork_core::traffic::StreetMap;
use groundwork_core::world::{LandSettings, Recipe, StreamSettings, World};

use super::heights::Answerer;
use crate::art::Art;
use crate::city::{town_class, town_members};
use crate::convert::Mirror;
use crate::files::ProjectFiles;
use crate::focus::{Follower, Paths};
use crate::generator::{Fallible, lock_if_among, recipe_members};
use crate::ground::{LAND_WANTED, set_awaited};
use crate::model::{ScheduledNodes, Step};
use crate::problems;
use crate::saved::FORMAT_VERSION;
use crate::worker::Worker;

const MAX_BUDGET_MSEC: f64 = 1000.0;

town_class! {
    pub struct GroundworkWorld {
        /// Dropped before the core, whose threads may be waiting for it.
        pub(super) answerer: Option<Answerer>,
        pub(super) starter: Worker<World<Vec<Step>>>,
        pub(super) core: Option<World<Vec<Step>>>,
        /// Cores that were stopped in the middle of a tick, until its end.
        pub(super) stopped: Vec<World<Vec<Step>>>,
        /// Counts stops, so that what was lent before one is known.
        pub(super) runs: u64,
        pub(super) is_started: bool,
        pub(super) is_ticking: bool,
        pub(super) frame_share: FrameShare,
        pub(super) follower: Follower,
        pub(super) focus_count: usize,
        /// So that one that leads nowhere is warned of only once.
        pub(super) is_focus_checked: bool,
        pub(super) files: Arc<ProjectFiles>,
        pub(super) nodes: Rc<ScheduledNodes>,
        /// That of the run that is going on.
        pub(super) art: Art,
        pub(super) street_map: StreetMap,
        pub(super) error: Option<String>,
        pub(super) problems_logged: usize,
        pub(super) last_frame: Duration,

        #[var(set)]
        #[init(val = Callable::invalid())]
        pub(super) height_source: Callable,
        #[var(set)]
        pub(super) height_source_threaded: bool,

        #[export]
        #[var(set)]
        pub(super) focus: Paths,

        #[export_group(name = "Streaming")]
        #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = StreamSettings::default().near_radius)]
        near_radius: f64,
        #[export(range = (0.0, 8192.0, 1.0, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = StreamSettings::default().far_radius)]
        far_radius: f64,
        #[export(range = (0.0, 50000.0, 1.0, exp, suffix = "m"))]
        #[var(set)]
        #[init(val = StreamSettings::default().horizon)]
        horizon: f64,
        #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "MB"))]
        #[var(set)]
        #[init(val = StreamSettings::default().memory_megabytes)]
        memory_megabytes: f64,
        #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "ms"))]
        #[init(val = 1.0)]
        frame_budget_msec: f64,
        #[export]
        #[var(set, hint = NONE, hint_string = "suffix:m")]
        pub(super) origin: Vector2,

        #[export_group(name = "Land")]
        #[export(range = (0.0, 1.0, 0.01))]
        #[var(set)]
        #[init(val = LandSettings::default().towns)]
        towns: f64,
        #[export(range = (16.0, 4096.0, 1.0, exp, suffix = "m"))]
        #[var(set)]
        #[init(val = LandSettings::default().tile_size)]
        tile_size: f64,
    }
}

#[godot_api]
impl INode3D for GroundworkWorld {
    // A script that extends the class would replace `_process`, but not a notification.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.format_version = FORMAT_VERSION;
                self.base_mut().set_process_internal(true);
                set_awaited(self.base().clone(), true);
            }
            Node3DNotification::READY => self.follower.look(&self.base(), &self.focus),
            Node3DNotification::EXIT_TREE => self.stop(),
            Node3DNotification::DISABLED | Node3DNotification::ENABLED | LAND_WANTED => {
                self.offer()
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let seconds = self.frame_budget_msec.clamp(0.0, MAX_BUDGET_MSEC) / 1000.0;
                let budget = Duration::try_from_secs_f64(seconds).unwrap_or_default();
                // Deferred, so that the node is not borrowed while scripts run.
                self.run_deferred_gd(move |this| Self::tick_beside_grounds(this, budget));
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        lock_if_among(property, &self.locked());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::from_iter(self.error.clone());
        warnings.extend(self.recipe_properties().warning());
        warnings.extend(self.files.export_warnings());
        warnings.extend(problems::lines(self.core_problems()));
        let base = self.base();
        let lost = self.focus.lost(&base);
        warnings.extend(lost.map(|path| format!("the focus \"{path}\" is not a Node3D")));
        if base.get_transform() != Transform3D::IDENTITY {
            warnings.push("a world does not follow its transform: set origin instead".into());
        }
        warnings.mirrored()
    }
}

town_members! {
    recipe_members! {
        impl GroundworkWorld {
            #[signal]
            pub fn tile_ready(coordinates: Vector2i, node: Gd<Node3D>, is_solid: bool);

            #[signal]
            pub fn tile_gone(coordinates: Vector2i);

            #[signal]
            fn tile_failed(coordinates: Vector2i, message: GString);

            #[signal]
            fn origin_shifted(offset: Vector3);

            #[func]
            fn set_focus(&mut self, value: Paths) {
                (self.focus, self.is_focus_checked) = (value, false);
                self.follower.look(&self.base(), &self.focus);
                self.base_mut().update_configuration_warnings();
            }

            #[func]
            fn set_origin(&mut self, value: Vector2) {
                self.shift_to(value);
            }
        }
        on_change: stop,
    }
    in_recipe: {
        towns, set_towns: f64;
        tile_size, set_tile_size: f64;
        near_radius, set_near_radius: f64;
        far_radius, set_far_radius: f64;
        horizon, set_horizon: f64;
        memory_megabytes, set_memory_megabytes: f64;
    }
    beside_recipe: {
        height_source, set_height_source: Callable;
        height_source_threaded, set_height_source_threaded: bool;
    }
}

impl GroundworkWorld {
    pub(super) fn own_recipe(&self) -> Fallible<Recipe> {
        let mut recipe = Recipe::default();
        let Recipe { terrain, land, city, streaming, .. } = &mut recipe;
        self.apply_town(terrain, city)?;
        (land.tile_size, land.cell_size, land.towns) =
            (self.tile_size, self.noise_cell_size(), self.towns);
        (streaming.near_radius, streaming.far_radius) = (self.near_radius, self.far_radius);
        streaming.horizon = self.horizon;
        streaming.memory_megabytes = self.memory_megabytes;
        Ok(recipe)
    }

    fn apply_collision_layer(&mut self) {
        self.nodes.set_collision_layer(self.collision_layer);
        self.offer();
    }

    fn shift_to(&mut self, origin: Vector2) {
        let told = self.core.as_mut().map(|core| core.set_origin(origin.to_array().map(f64::from)));
        if let Some(Err(error)) = told {
            return godot_error!("GroundworkWorld: {error}");
        }
        let moved = std::mem::replace(&mut self.origin, origin) - origin;
        if moved != Vector2::ZERO {
            let offset = Vector3::new(moved.x, 0.0, moved.y);
            self.nodes.set_origin(self.shift());
            self.offer();
            self.signals().origin_shifted().emit(offset);
        }
    }
}
