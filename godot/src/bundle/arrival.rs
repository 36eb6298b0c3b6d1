//! How a bundle gets from a request to standing. The old scene stays until the new one is whole.

use std::thread;
use std::time::Duration;

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::mover::Mover;
use super::node::SceneBundle;
use super::report::{NOT_LOADED, Report};
use super::standing::Standing;
use crate::ground::set_awaited;
use crate::problems::report_failure;

const FRAME_BUDGET: Duration = Duration::from_millis(4);

impl SceneBundle {
    /// Has the worker drop what it is doing, without waiting for it.
    pub(super) fn stop_work(&mut self) {
        self.wanted = None;
        if self.worker.is_busy() {
            self.worker.request(|_| Err(String::new()));
        }
    }

    pub(super) fn supersede(&mut self) {
        self.requests += 1;
        self.update_awaited();
        self.base_mut().set_process_internal(true);
        let nodes = self.nodes.clone();
        let _unborrowed = self.base_mut();
        nodes.cancel();
    }

    pub(super) fn update_awaited(&self) {
        set_awaited(self.base().clone(), self.wanted.is_some() && self.standing.is_none());
    }

    /// One frame's work. Each node that enters or leaves the tree runs scripts, which may make a
    /// newer request.
    pub(super) fn advance(mut this: Gd<Self>) {
        let outcome = this.bind_mut().worker.poll();
        let wanted = this.bind().wanted.clone();
        let request = this.bind().requests;
        let Some(path) = wanted else {
            let is_busy = this.bind().worker.is_busy();
            return this.upcast::<Node>().set_process_internal(is_busy);
        };
        let nodes = this.bind().nodes.clone();
        nodes.set_collision_layer(this.bind().collision_layer);
        // A stranger's floor may face either way, and the core's check accepts both.
        nodes.style.borrow_mut().is_two_sided = true;
        if let Some(outcome) = outcome {
            let loaded =
                outcome.unwrap_or_else(|cause| Err(Report::error(NOT_LOADED, &path, cause)));
            match loaded.and_then(|loaded| loaded.finish(&path)) {
                Ok((facts, colliders, imported)) => nodes.show(colliders, (facts, imported)),
                Err(report) => return Self::fail(this, report),
            }
        }
        let stood = nodes.advance_level(Some(this.clone().upcast()), FRAME_BUDGET);
        let Some(((facts, imported), root)) = stood else { return };
        let standing = Standing::furnish(root, facts, imported);
        if this.bind_mut().stand(standing, request) {
            this.upcast::<Node>().emit_signal("loaded", &[]);
        }
    }

    /// Returns whether the scene is still that of the newest request.
    fn stand(&mut self, standing: Standing, request: u64) -> bool {
        if self.requests == request {
            self.wanted = None;
            self.report = Some(standing.facts.report.clone());
        }
        self.base_mut().set_physics_process_internal(!standing.movers.is_empty());
        // A script may have unloaded it.
        self.standing = self.nodes.root_of([0, 0]).map(|_| standing);
        self.update_awaited();
        self.set_collision_layer(self.collision_layer);
        self.requests == request
    }

    pub(super) fn follow_movers(&mut self) {
        self.standing.iter_mut().flat_map(|standing| &mut standing.movers).for_each(Mover::follow);
    }

    fn fail(mut this: Gd<Self>, report: Report) {
        let message = report.summary();
        this.bind_mut().wanted = None;
        this.bind_mut().report = Some(report);
        this.bind().update_awaited();
        report_failure(this.upcast(), "failed", &[], &message);
    }
}

impl Drop for SceneBundle {
    /// Godot's loader may be waiting for the renderer, which waits for this thread: a plain join
    /// would never end.
    fn drop(&mut self) {
        self.stop_work();
        while self.worker.is_busy() && self.worker.poll().is_none() {
            RenderingServer::singleton().force_sync();
            thread::sleep(Duration::from_millis(1));
        }
    }
}
