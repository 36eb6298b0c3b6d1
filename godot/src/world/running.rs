//! What a `GroundworkWorld` does by itself: starting, stopping, and each frame's share of the work.

use std::time::{Duration, Instant};

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;
use groundwork_core::model::steps::{Abilities, HORIZON};
use groundwork_core::world::{Detail, Recipe, Tile, World};
use groundwork_core::{DVec3, Job};

use super::heights;
use super::node::GroundworkWorld;
use crate::ground::{land_id, offer_land, set_awaited, time_spent_in_frame, withdraw_land};
use crate::model::{ABILITIES, Change, OpenArt, Step, navigation, steps_from};
use crate::problems::{self, report_failure};
use crate::worker::Outcome;

fn prepare(tile: &mut Tile, has_navigation: bool, job: Job) -> Outcome<Vec<Step>> {
    let abilities = Abilities { needs_short_steps: true, ..ABILITIES };
    let arranged = tile.take_model().arrange(abilities, job).map_err(|error| error.to_string())?;
    let mut steps = steps_from(arranged)?;
    if has_navigation && tile.detail == Detail::Near {
        steps.extend(navigation::of_tile(tile, job)?);
    }
    Ok(steps)
}

impl GroundworkWorld {
    /// Joins the threads and lets every tile go. The next frame in the tree starts again.
    pub(super) fn stop(&mut self) {
        self.answerer = None;
        self.runs += 1;
        // A script that the answerer is calling may be what stops the world. Its threads then wait for
        // that answerer, and cannot be joined until it has been dropped.
        self.stopped.extend(self.core.take());
        if !self.is_ticking {
            self.stopped.clear();
        }
        self.starter = Default::default();
        self.is_started = false;
        self.nodes.schedule.borrow_mut().clear();
        set_awaited(self.base().clone(), true);
        withdraw_land(&self.base());
    }

    pub(super) fn has_changed_in_place(&self) -> bool {
        self.is_started && self.current_art() != self.art
    }

    pub(super) fn offer(&mut self) {
        let node = self.base().clone();
        if let Some(core) = &mut self.core {
            offer_land(node, self.collision_layer, |ground| core.update_ground(ground));
        }
    }

    pub(super) fn shift(&self) -> DVec3 {
        DVec3::new(self.origin.x.into(), 0.0, self.origin.y.into())
    }

    pub(super) fn tick_beside_grounds(mut this: Gd<Self>, budget: Duration) {
        let left = this.bind_mut().frame_share.left_of(budget, time_spent_in_frame());
        if let Some(left) = left {
            Self::tick(this, left);
        }
    }

    /// One frame's work. The node is unborrowed whenever scripts can run.
    pub(super) fn tick(mut this: Gd<Self>, budget: Duration) {
        if !this.is_inside_tree() || std::mem::replace(&mut this.bind_mut().is_ticking, true) {
            return;
        }
        let start = Instant::now();
        let focuses = this.bind().focus_points();
        let failure = this.bind_mut().follow(&focuses);
        // A script's heights have the first quarter of the time, and what the nodes leave.
        Self::answer_heights(&mut this, start + budget / 4);
        let nodes = this.bind().nodes.clone();
        let changes =
            nodes.advance(Some(this.clone().upcast()), budget.saturating_sub(start.elapsed()));
        if start.elapsed() < budget {
            Self::answer_heights(&mut this, start + budget);
        }
        this.bind_mut().end_tick(&focuses, start);
        failure.inspect(|message| report_failure(this.clone().upcast(), "failed", &[], message));
        // Signals wait until now, so that their handlers find the node at rest.
        for change in changes.into_iter().take_while(|_| this.is_instance_valid()) {
            Self::emit(&this, change);
        }
    }

    fn end_tick(&mut self, focuses: &[Vector3], start: Instant) {
        self.stopped.clear();
        let has_ground = !focuses.is_empty()
            && (!self.is_loading() || focuses.iter().all(|&at| self.is_solid_at(at)));
        if has_ground || self.error.is_some() {
            set_awaited(self.base().clone(), false);
        }
        self.is_ticking = false;
        self.last_frame = start.elapsed();
    }

    fn start(&mut self) {
        (self.is_started, self.error, self.focus_count) = (true, None, 0);
        self.problems_logged = 0;
        let (source, files) = self.recipe_properties().source(|| self.own_recipe());
        let mut heights = None;
        if !self.height_source.is_null() {
            let (source, answerer) =
                heights::source(self.height_source.clone(), self.height_source_threaded);
            (heights, self.answerer) = (Some(source), answerer);
        }
        self.files = files.into();
        let files = self.files.clone();
        self.art = self.current_art();
        let (additions, models) = self.art.measure();
        self.nodes.style.borrow_mut().art =
            OpenArt { models, materials: self.art.materials.clone() }.into();
        self.nodes.style.borrow_mut().forget_materials();
        let has_navigation = self.navigation && !Engine::singleton().is_editor_hint();
        // A heightmap may take long to read.
        self.starter.request(move |_| {
            let parse = |json: &[u8]| Ok(Recipe::from_json(json)?);
            source.follow(&files, parse, |mut recipe| {
                additions.add_to(&mut recipe.kit, &mut recipe.materials);
                Ok(World::new(&recipe, &*files, heights, move |tile, job| {
                    prepare(tile, has_navigation, job)
                })?)
            })
        });
    }

    /// Tells the core where the focuses are, and has it feed the schedule. Returns why the world could
    /// not start, if that has just been found.
    fn follow(&mut self, focuses: &[Vector3]) -> Option<String> {
        if Engine::singleton().is_editor_hint() && self.has_changed_in_place() {
            self.stop();
        }
        if !self.is_started {
            self.start();
        }
        if !std::mem::replace(&mut self.is_focus_checked, true) && focuses.is_empty() {
            godot_warn!("GroundworkWorld: no tile loads until a path in focus leads to a Node3D");
        }
        if let Some(outcome) = self.starter.poll() {
            self.error = outcome.and_then(|core| self.adopt(core)).err();
            self.base_mut().update_configuration_warnings();
            if self.error.is_some() {
                return self.error.clone();
            }
        }
        let core = self.core.as_mut()?;
        for index in 0..focuses.len().max(self.focus_count) {
            let point = focuses.get(index).map(|point| [point.x.into(), point.z.into()]);
            // One that has left the world keeps its last tiles, and does not hold up the others.
            _ = core.set_focus(index as u64, point);
        }
        self.focus_count = focuses.len();
        if core.feed(&mut self.nodes.schedule.borrow_mut()) {
            self.offer();
        }
        self.log_new_problems();
        None
    }

    fn adopt(&mut self, mut core: World<Vec<Step>>) -> Outcome<()> {
        core.set_origin(self.origin.to_array().map(f64::from))
            .map_err(|error| error.to_string())?;
        core.ground_id = land_id(&self.base());
        core.use_street_map(self.street_map.clone());
        self.core = Some(core);
        self.nodes.style.borrow_mut().is_for_tiles = true;
        self.nodes.set_collision_layer(self.collision_layer);
        Ok(())
    }

    fn log_new_problems(&mut self) {
        let count = self.core_problems().len();
        if count > self.problems_logged {
            problems::log(&self.base(), &self.core_problems()[self.problems_logged..]);
            self.problems_logged = count;
            self.base_mut().update_configuration_warnings();
        }
    }

    fn answer_heights(this: &mut Gd<Self>, deadline: Instant) {
        let run = this.bind().runs;
        let Some(mut answerer) = this.bind_mut().answerer.take() else { return };
        answerer.answer(deadline);
        if this.bind().runs == run {
            this.bind_mut().answerer = Some(answerer);
        }
    }

    fn emit(this: &Gd<Self>, change: Change) {
        let place = Vector2i::from_array;
        match change {
            Change::Shown(group, _) | Change::Gone(group) if group.tile == HORIZON => {}
            Change::Shown(group, root) if root.is_instance_valid() => {
                this.signals().tile_ready().emit(place(group.tile), &root, group.is_solid)
            }
            Change::Shown(..) => {}
            Change::Gone(group) => this.signals().tile_gone().emit(place(group.tile)),
            Change::Failed(group, message) => report_failure(
                this.clone().upcast(),
                "tile_failed",
                vslice![place(group.tile)],
                &message,
            ),
        }
    }

    /// Where the `focus` nodes are, or without any, the camera or else the origin. The editor follows
    /// its own camera.
    fn focus_points(&self) -> Vec<Vector3> {
        let base = self.base();
        let camera = if Engine::singleton().is_editor_hint() {
            EditorInterface::singleton()
                .get_editor_viewport_3d()
                .and_then(|view| view.get_camera_3d())
        } else if self.focus.0.is_empty() {
            base.get_viewport().and_then(|viewport| viewport.get_camera_3d())
        } else {
            return self.follower.points(&base, &self.focus);
        };
        vec![camera.map_or(Vector3::ZERO, |camera| camera.get_global_position())]
    }
}
