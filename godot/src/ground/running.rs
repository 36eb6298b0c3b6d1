//! What a `SceneGround` does by itself: entering and leaving the tree, ticking and emitting.

use godot::classes::node::InternalMode;
use godot::classes::{Engine, RayCast3D};
use godot::init::is_main_thread;
use godot::prelude::*;
use groundwork_core::InvalidValue;
use groundwork_core::ground::{Event, Ground, MAX_COORDINATE, MAX_FOCUS_POINTS, Settings};

use super::mount::{self, Mount};
use super::node::SceneGround;
use super::warnings::{self, report};
use super::{fast_call, land, readers};
use crate::convert::{Mirror, aabb, if_alive, variant_or_nil};

impl SceneGround {
    pub fn enter(&mut self) {
        let this = self.to_gd();
        let ray_node = self.hidden_ray_node();
        let mut tree = this.get_tree();
        let mut listeners = Vec::new();
        if !Engine::singleton().is_editor_hint() {
            listeners.push(("node_added", tree_listener(&this, Mount::node_added)));
            listeners.push(("node_removed", tree_listener(&this, Mount::node_removed)));
            let target = this.clone();
            let tick = Callable::from_linked_fn("SceneGround.tick", &this, move |_| {
                Self::tick(target.clone())
            });
            listeners.push(("physics_frame", tick));
            if let Some(warning) = warnings::rival(&this) {
                godot_warn!("SceneGround: {warning}");
            }
        }
        for (signal, listener) in &listeners {
            tree.connect(*signal, listener);
        }
        let mount = Mount::new(ray_node, tree.clone(), listeners, &self.ground.lock());
        mount::add(this.instance_id(), mount, self.ground.clone());
        readers::add(
            fast_call::binding_of(&this),
            this.instance_id(),
            self.ground.lock().reader(),
            self.ground.clone(),
        );
        let _unborrowed = self.base_mut();
        land::ask_for_land(&mut tree);
    }

    pub fn exit(&mut self) {
        let id = self.base().instance_id();
        let mut tree = self.base().get_tree();
        readers::remove(id);
        if let Some(mount) = mount::remove(id) {
            mount
                .listeners
                .iter()
                .for_each(|(signal, listener)| tree.disconnect(*signal, listener));
            mount.clear(&mut self.ground.lock());
        }
    }

    /// Emits the waiting events with the node unborrowed, so that handlers may call it. Events
    /// that they cause wait for the next tick, or one that invalidates would never return.
    pub fn emit_events(this: Gd<Self>) {
        let id = this.instance_id();
        let take = |ground: &mut Ground, mount: &mut Mount| {
            let was_emitting = std::mem::replace(&mut mount.is_emitting, true);
            (!was_emitting).then(|| Vec::from_iter(std::iter::from_fn(|| ground.poll_event())))
        };
        let Some(events) = mount::with(id, take).flatten() else { return };
        for event in events.into_iter().take_while(|_| this.is_instance_valid()) {
            match event {
                Event::Ready(bounds) => this.signals().world_ready().emit(aabb(bounds)),
                Event::Changed { reason, area, tiles } => {
                    let area = variant_or_nil(area.map(|area| area.mirrored()));
                    this.signals().ground_changed().emit(reason.as_str(), &area, tiles as i64);
                }
                Event::Warning(text) => godot_warn!("SceneGround: {text}"),
                _ => {}
            }
        }
        mount::with(id, |_, mount| mount.is_emitting = false);
    }

    pub fn change_settings(
        &mut self,
        change: impl FnOnce(&mut Settings) -> Result<(), InvalidValue>,
    ) {
        let id = self.base().instance_id();
        if readers::of(id).is_some() && !is_main_thread() {
            return godot_error!(
                "SceneGround: in the tree, settings change on the main thread only"
            );
        }
        let mut settings = self.ground.lock().settings().clone();
        if report(change(&mut settings).and_then(|()| self.ground.lock().configure(settings)))
            .is_some()
        {
            mount::with(id, |ground, mount| {
                mount.configure(ground);
                readers::refresh(id, ground.reader());
            });
            let mut base = self.base_mut();
            if base.is_inside_tree() {
                land::ask_for_land(&mut base.get_tree());
            }
            base.update_configuration_warnings();
        }
    }

    fn tick(this: Gd<Self>) {
        let (points, draws) = {
            let node = this.bind();
            (node.focus_points(), node.debug_overlay)
        };
        if mount::with(this.instance_id(), |ground, mount| mount.follow_world(ground)) == Some(true)
        {
            land::ask_for_land(&mut this.get_tree());
        }
        mount::with(this.instance_id(), |ground, mount| {
            // A focus that has fallen out of the world must not take the others with it.
            let usable = points.iter().filter(|point| f64::from(point.length()) < MAX_COORDINATE);
            let usable =
                usable.take(MAX_FOCUS_POINTS).map(|point| [point.x.into(), point.z.into()]);
            report(ground.set_focus(&Vec::from_iter(usable)));
            mount.tick(ground);
            let centre = points.first().copied().unwrap_or(ground.settings().spawn.mirrored());
            mount.draw(draws.then_some(centre), ground);
        });
        Self::emit_events(this);
    }

    /// Where the `focus` nodes are, or without any, the camera.
    fn focus_points(&self) -> Vec<Vector3> {
        let base = self.base();
        if self.focus.0.is_empty() {
            let camera = base.get_viewport().and_then(|viewport| viewport.get_camera_3d());
            return Vec::from_iter(camera.map(|camera| camera.get_global_position()));
        }
        self.follower.points(&base, &self.focus)
    }

    fn hidden_ray_node(&mut self) -> Gd<RayCast3D> {
        self.ray_node.as_ref().and_then(if_alive).unwrap_or_else(|| {
            let node = RayCast3D::new_alloc();
            self.base_mut().add_child_ex(&node).internal(InternalMode::FRONT).done();
            self.ray_node.insert(node).clone()
        })
    }
}

fn tree_listener(
    this: &Gd<SceneGround>,
    handle: fn(&mut Mount, Gd<Node>, &mut Ground),
) -> Callable {
    let id = this.instance_id();
    Callable::from_linked_fn("SceneGround.tree_changed", this, move |arguments| {
        if let [changed] = arguments {
            mount::with(id, |ground, mount| handle(mount, changed.to(), ground));
        }
    })
}
