//! What a `GroundworkWorld` does by itself: starting, stopping, and each frame's share of the work.

use std::time::{Duration, Instant};

use godot::classes::node::InternalMode;
use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;
use groundwork_core::world::{Event, Recipe, Tile, World};
use groundwork_core::{DVec3, Job};

use super::heights;
use super::node::GroundworkWorld;
use super::tiles::{Coordinates, Placed};
use crate::generator::report_failure;
use crate::ground::{offer_land, set_awaited};
use crate::model::{Assembly, Options, Plan};
use crate::problems;
use crate::worker::Outcome;

/// Few enough that the physics takes a shape in well under a millisecond.
const SHAPE_TRIANGLES: usize = 512;

/// Signals wait for the end of a frame's work, so that their handlers find the node at rest.
pub enum News {
    Ready(Coordinates, Gd<Node3D>, bool),
    Gone(Coordinates),
    TileFailed(Coordinates, String),
    Failed(String),
}

fn prepare(tile: &mut Tile, job: Job) -> Outcome<Plan> {
    // A first query builds its index, which is better done here than in a frame.
    tile.plan().nearest_road_point([0.0; 2]);
    let options = Options { shape_triangles: SHAPE_TRIANGLES, ..Options::default() };
    Plan::new(&tile.take_model(), options, job)
}

impl GroundworkWorld {
    /// Joins the threads and lets every tile go. The next frame in the tree starts again.
    pub(super) fn stop(&mut self) {
        self.desk = None;
        self.runs += 1;
        // A script that the desk is calling may be what stops the world. Its threads then wait for
        // that desk, and cannot be joined until it has been dropped.
        self.stopped.extend(self.core.take());
        if !self.is_ticking {
            self.stopped.clear();
        }
        (self.starter, self.is_started) = (Default::default(), false);
        self.news.extend(self.tiles.remove_all().into_iter().map(News::Gone));
        set_awaited(self.base().clone(), true);
        self.offer();
    }

    /// A script should not free a tile's node. One that has is not given the tile again unasked,
    /// since it may free that too.
    pub(super) fn forget_freed_tiles(&mut self) {
        let freed = self.tiles.freed();
        for &coordinates in &freed {
            self.news.extend(self.tiles.remove(coordinates).then_some(News::Gone(coordinates)));
        }
        if !freed.is_empty() {
            self.offer();
        }
    }

    pub(super) fn offer(&self) {
        if !Engine::singleton().is_editor_hint() {
            offer_land(self.base().instance_id(), self.collision_layer, self.tiles.lands());
        }
    }

    pub(super) fn shift(&self) -> DVec3 {
        DVec3::new(self.origin.x.into(), 0.0, self.origin.y.into())
    }

    /// One frame's work. The node is unborrowed whenever scripts can run.
    pub(super) fn tick(mut this: Gd<Self>, budget: Duration) {
        if !this.is_inside_tree() || std::mem::replace(&mut this.bind_mut().is_ticking, true) {
            return;
        }
        let start = Instant::now();
        let focuses = this.bind().focus_points();
        this.bind_mut().follow(&focuses, start + budget);
        // Each kind of work has a share, so that none starves, and what is left goes round again.
        Self::free_nodes(&mut this, start + budget / 4);
        Self::answer_heights(&mut this, start + budget / 2);
        Self::make_nodes(&mut this, &focuses, start + budget);
        if start.elapsed() < budget {
            Self::answer_heights(&mut this, start + budget);
        }
        if start.elapsed() < budget {
            Self::free_nodes(&mut this, start + budget);
        }
        let news = {
            let mut world = this.bind_mut();
            world.stopped.clear();
            let has_ground = !focuses.is_empty()
                && (!world.is_loading() || focuses.iter().all(|&at| world.is_solid_at(at)));
            if has_ground || world.error.is_some() {
                set_awaited(world.base().clone(), false);
            }
            (world.is_ticking, world.last_frame) = (false, start.elapsed());
            std::mem::take(&mut world.news)
        };
        for item in news.into_iter().take_while(|_| this.is_instance_valid()) {
            Self::tell(&this, item);
        }
    }

    fn start(&mut self) {
        (self.is_started, self.error, self.focus_count) = (true, None, 0);
        self.problems_logged = 0;
        let (source, files) = self.recipe_properties().source(|| self.own_recipe());
        let mut heights = None;
        if !self.height_source.is_null() {
            let (source, desk) =
                heights::source(self.height_source.clone(), self.height_source_threaded);
            (heights, self.desk) = (Some(source), desk);
        }
        self.files = files.into();
        let files = self.files.clone();
        // A heightmap may take long to read.
        self.starter.request(move |_| {
            let parse = |json: &[u8]| Ok(Recipe::from_json(json)?);
            source
                .follow(&files, parse, |recipe| Ok(World::new(&recipe, &*files, heights, prepare)?))
        });
    }

    /// Tells the core where the focuses are, and takes its events.
    fn follow(&mut self, focuses: &[Vector3], deadline: Instant) {
        if !self.is_started {
            self.start();
        }
        self.forget_freed_tiles();
        if !std::mem::replace(&mut self.is_focus_checked, true) && focuses.is_empty() {
            godot_warn!("GroundworkWorld: no tile loads until a path in focus leads to a Node3D");
        }
        if let Some(outcome) = self.starter.poll() {
            let origin = self.origin.to_array().map(f64::from);
            let place = |mut core: World<Plan>| {
                core.set_origin(origin).map(|()| core).map_err(|error| error.to_string())
            };
            match outcome.and_then(place) {
                Ok(core) => self.core = Some(core),
                Err(message) => {
                    self.error = Some(message.clone());
                    self.news.push(News::Failed(message));
                }
            }
            self.base_mut().update_configuration_warnings();
        }
        let Some(core) = &mut self.core else { return };
        for index in 0..focuses.len().max(self.focus_count) {
            let point = focuses.get(index).map(|point| [point.x.into(), point.z.into()]);
            // One that has left the world keeps its last tiles, and does not hold up the others.
            _ = core.set_focus(index as u64, point);
        }
        self.focus_count = focuses.len();
        let mut has_changed = false;
        while let Some(event) = self.core.as_mut().and_then(World::next_event) {
            self.accept(event);
            has_changed = true;
            if Instant::now() >= deadline {
                break;
            }
        }
        if has_changed {
            self.offer();
        }
        self.log_new_problems();
    }

    fn log_new_problems(&mut self) {
        let count = self.core_problems().len();
        if count > self.problems_logged {
            problems::log(&self.base(), &self.core_problems()[self.problems_logged..]);
            self.problems_logged = count;
            self.base_mut().update_configuration_warnings();
        }
    }

    fn accept(&mut self, event: Event<Plan>) {
        match event {
            Event::Ready { tile, prepared } => {
                let mut root = Node3D::new_alloc();
                root.set_as_top_level(true);
                let placed = Placed::new(tile, root.clone(), self.shift());
                let mut assembly = Assembly::new(prepared, root.clone(), self.collision_layer);
                assembly.share_materials(self.palette.clone());
                assembly.omit_shape_nodes();
                assembly.set_drawn(false);
                self.tiles.arrive(placed, assembly);
                // Internal and without an owner, the nodes are neither saved nor duplicated.
                self.base_mut().add_child_ex(&root).internal(InternalMode::FRONT).done();
            }
            Event::Gone { coordinates } => {
                self.news.extend(self.tiles.remove(coordinates).then_some(News::Gone(coordinates)));
            }
            Event::Failed { coordinates, message } => {
                self.news.push(News::TileFailed(coordinates, message))
            }
            _ => {}
        }
    }

    fn free_nodes(this: &mut Gd<Self>, deadline: Instant) {
        loop {
            let Some(piece) = this.bind_mut().tiles.rubble.next_piece() else { return };
            piece.free();
            if Instant::now() >= deadline {
                return;
            }
        }
    }

    fn answer_heights(this: &mut Gd<Self>, deadline: Instant) {
        let run = this.bind().runs;
        let Some(mut desk) = this.bind_mut().desk.take() else { return };
        desk.answer(deadline);
        if this.bind().runs == run {
            this.bind_mut().desk = Some(desk);
        }
    }

    fn make_nodes(this: &mut Gd<Self>, focuses: &[Vector3], deadline: Instant) {
        let tile_size = this.bind().core.as_ref().map_or(0.0, World::tile_size) as f32;
        // Every assembly takes at least one step, so none is begun late in the time.
        let last_start = deadline - deadline.saturating_duration_since(Instant::now()) / 2;
        loop {
            let lent = this.bind_mut().tiles.lend_nearest(focuses, tile_size);
            let Some((at, mut assembly)) = lent else { return };
            let is_whole = assembly.advance(deadline.saturating_duration_since(Instant::now()));
            let world = &mut *this.bind_mut();
            assembly.set_collision_layer(world.collision_layer);
            let stood = world.tiles.take_back(at, assembly, is_whole);
            world
                .news
                .extend(stood.map(|tile| News::Ready(at, tile.root.clone(), tile.is_solid())));
            if !is_whole || Instant::now() >= last_start {
                return;
            }
        }
    }

    fn tell(this: &Gd<Self>, news: News) {
        let place = Vector2i::from_array;
        match news {
            News::Ready(at, root, is_solid) if root.is_instance_valid() => {
                this.signals().tile_ready().emit(place(at), &root, is_solid)
            }
            News::Ready(..) => {}
            News::Gone(at) => this.signals().tile_gone().emit(place(at)),
            News::TileFailed(at, message) => report_failure(
                this.clone().upcast(),
                "tile_failed",
                &[place(at).to_variant()],
                &message,
            ),
            News::Failed(message) => report_failure(this.clone().upcast(), "failed", &[], &message),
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
