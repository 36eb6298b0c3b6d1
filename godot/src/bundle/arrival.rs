//! How a bundle gets from a request to standing. The old scene stays until the new one is whole.

use std::thread;
use std::time::Duration;

use godot::classes::node::InternalMode;
use godot::classes::{MeshInstance3D, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::import::Imported;
use super::loaded::{self, Facts, Loaded};
use super::mover::Mover;
use super::node::SceneBundle;
use super::report::{NOT_LOADED, Report};
use crate::generator::report_failure;
use crate::ground::set_awaited;
use crate::model::Assembly;

const FRAME_BUDGET: Duration = Duration::from_millis(4);

/// A scene whose colliders are entering the tree.
pub struct Arriving {
    pub facts: Facts,
    pub assembly: Assembly,
    pub imported: Imported,
}

pub struct Standing {
    pub facts: Facts,
    pub root: Gd<Node3D>,
    pub model: Gd<Node>,
    pub movers: Vec<Mover>,
    pub screens: FxHashMap<String, Gd<MeshInstance3D>>,
}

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
        if let Some(arriving) = self.arriving.take() {
            self.discard(arriving.assembly.root());
        }
    }

    pub(super) fn update_awaited(&self) {
        set_awaited(self.base().clone(), self.wanted.is_some() && self.standing.is_none());
    }

    pub(super) fn discard(&mut self, mut root: Gd<Node3D>) {
        if root.is_instance_valid() {
            root.queue_free();
            self.base_mut().remove_child(&root);
        }
    }

    /// One frame's work. Each node that enters or leaves the tree runs scripts, which may make a
    /// newer request.
    pub(super) fn advance(mut this: Gd<Self>) {
        let outcome = this.bind_mut().worker.poll();
        let (wanted, request) = (this.bind().wanted.clone(), this.bind().requests);
        let Some(path) = wanted else {
            let is_busy = this.bind().worker.is_busy();
            return this.upcast::<Node>().set_process_internal(is_busy);
        };
        let arriving = match outcome {
            Some(outcome) => outcome
                .unwrap_or_else(|cause| Err(Report::error(NOT_LOADED, &path, cause)))
                .and_then(|loaded| Self::begin(this.clone(), loaded, &path)),
            None => match this.bind_mut().arriving.take() {
                Some(arriving) => Ok(arriving),
                None => return,
            },
        };
        let mut arriving = match arriving {
            Ok(arriving) => arriving,
            Err(report) => return Self::fail(this, report),
        };
        if !arriving.assembly.advance(FRAME_BUDGET) {
            let mut node = this.bind_mut();
            if node.requests == request {
                node.arriving = Some(arriving);
            } else {
                node.discard(arriving.assembly.root());
            }
            return;
        }
        let standing = arriving.furnish();
        if this.bind().requests != request {
            return this.bind_mut().discard(standing.root);
        }
        this.bind_mut().stand(standing);
        this.upcast::<Node>().emit_signal("loaded", &[]);
    }

    fn begin(this: Gd<Self>, loaded: Loaded, path: &str) -> Result<Arriving, Report> {
        let (facts, colliders, imported) = loaded.finish(path)?;
        let (root, layer) = (Node3D::new_alloc(), this.bind().collision_layer);
        // Internal and without an owner, the nodes are neither saved nor duplicated.
        this.upcast::<Node>().add_child_ex(&root).internal(InternalMode::FRONT).done();
        let mut assembly = Assembly::new(colliders, root, layer);
        // A stranger's floor may face either way, and the core's check accepts both.
        assembly.make_two_sided();
        Ok(Arriving { facts, assembly, imported })
    }

    fn stand(&mut self, standing: Standing) {
        (self.wanted, self.report) = (None, Some(standing.facts.report.clone()));
        self.base_mut().set_physics_process_internal(!standing.movers.is_empty());
        let old = self.standing.replace(standing);
        self.update_awaited();
        self.set_collision_layer(self.collision_layer);
        if let Some(old) = old {
            self.discard(old.root);
        }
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

impl Arriving {
    /// Adds all that is seen, at once.
    fn furnish(self) -> Standing {
        let Self { facts, assembly, imported } = self;
        let (mut root, mut group) = (assembly.root(), Node3D::new_alloc());
        let planes = facts.manifest.media_surfaces.iter().map(|surface| surface.plane());
        let screens = planes.map(|plane| (plane.id.clone(), loaded::screen(&plane)));
        let screens = screens.inspect(|(_, screen)| group.add_child(screen)).collect();
        group.set_name("MediaSurfaces");
        root.add_child(&group);

        let mut model = imported.root.clone();
        model.set_name("Model");
        root.add_child(&model);
        let movers = imported.movers.iter().filter(|(mesh, _)| mesh.is_instance_valid());
        let movers = movers.map(|(mesh, node)| Mover::new(mesh.clone(), node.clone())).collect();
        Standing { facts, root, model, movers, screens }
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
