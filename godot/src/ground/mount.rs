//! What a `SceneGround` holds while it is in the tree.
//!
//! Mounts live in the main thread's own list and not in their nodes: borrowing a node costs as much
//! as a ray, and a worker that looks here finds nothing, so it can never reach the scene.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::classes::{
    CsgShape3D, Engine, GridMap, PhysicsBody3D, RayCast3D, StaticBody3D, Window, World3D,
};
use godot::prelude::*;
use groundwork_core::ground::Ground;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::awaited::is_any_awaited;
use super::overlay::Overlay;
use super::rays::Rays;
use super::scene::Scene;
use super::warnings::{self, report};

/// These make their colliders a tick after they enter the tree.
const LATE_CLASSES: [&str; 2] = ["CSGShape3D", "GridMap"];

type Entry = (InstanceId, Mount, Arc<Mutex<Ground>>);

thread_local! {
    // A destructor here would keep the library loaded after the editor unloads it.
    static MOUNTS: ManuallyDrop<RefCell<Vec<Entry>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

pub fn add(node: InstanceId, mount: Mount, ground: Arc<Mutex<Ground>>) {
    MOUNTS.with(|mounts| mounts.borrow_mut().push((node, mount, ground)));
}

pub fn remove(node: InstanceId) -> Option<Mount> {
    MOUNTS
        .with(|mounts| Some(mounts.borrow_mut().extract_if(.., |entry| entry.0 == node).next()?.1))
}

/// Runs `work` if the node is in the tree and this is the main thread. It must not run scripts.
pub fn with<T>(node: InstanceId, work: impl FnOnce(&mut Ground, &mut Mount) -> T) -> Option<T> {
    MOUNTS.with(|mounts| {
        let mut mounts = mounts.borrow_mut();
        let (_, mount, ground) = mounts.iter_mut().find(|entry| entry.0 == node)?;
        Some(work(&mut ground.lock(), mount))
    })
}

/// The same for every node in the tree.
pub fn for_each(mut work: impl FnMut(&mut Ground, &mut Mount)) {
    MOUNTS.with(|all| {
        all.borrow_mut().iter_mut().for_each(|(_, mount, ground)| work(&mut ground.lock(), mount))
    });
}

/// What the grounds' ticks have taken of this frame.
pub fn time_spent_in_frame() -> Duration {
    let mut total = Duration::ZERO;
    for_each(|_, mount| total += mount.spent_in_frame());
    total
}

pub struct Mount {
    pub rays: Rays,
    pub listeners: Vec<(&'static str, Callable)>,
    pub is_emitting: bool,
    /// The nodes that may have given it land.
    pub land_ids: FxHashSet<u64>,
    /// The world that the ground's tiles are of, and its shapes.
    shapes: Option<(Gd<World3D>, Scene)>,
    overlay: Option<Overlay>,
    tree: Gd<SceneTree>,
    scene: Option<InstanceId>,
    /// The scene has left the tree, so the next node under the root is its successor.
    is_between_scenes: bool,
    /// Whether CSG or a grid has entered since the last tick, whose colliders come a tick late. `None`
    /// before the first tick, when nothing is known of what entered.
    awaits_late_ground: Option<bool>,
    /// What is left of this tick's time for bodies that enter the tree.
    time_for_arrivals: Duration,
    /// The number of the last frame with a tick, and the time that its ticks took.
    spent: (u64, Duration),
}

impl Mount {
    pub fn new(
        ray_node: Gd<RayCast3D>,
        tree: Gd<SceneTree>,
        listeners: Vec<(&'static str, Callable)>,
        ground: &Ground,
    ) -> Self {
        let mut rays = Rays::new(ray_node, ground.settings());
        rays.doubts_misses = !Engine::singleton().is_editor_hint();
        let scene = tree.get_current_scene().map(|scene| scene.instance_id());
        let mut mount = Self {
            rays,
            listeners,
            is_emitting: false,
            land_ids: FxHashSet::default(),
            shapes: None,
            overlay: None,
            tree,
            scene,
            is_between_scenes: false,
            awaits_late_ground: None,
            time_for_arrivals: Duration::ZERO,
            spent: (0, Duration::ZERO),
        };
        mount.configure(ground);
        mount
    }

    /// Leaves the ground as if it had never seen this scene.
    pub fn clear(self, ground: &mut Ground) {
        self.land_ids.into_iter().for_each(|id| ground.remove_land(id));
        ground.enter_scene();
    }

    pub fn configure(&mut self, ground: &Ground) {
        if self.rays.settings.height_range() != ground.settings().height_range() {
            // Its searches reach only as high and as low as ground could be.
            self.shapes = None;
        }
        self.rays.configure(ground.settings());
    }

    /// Through the parent, because the ray's node enters the tree after it.
    pub fn world(&self) -> Option<Gd<World3D>> {
        self.rays.node.get_parent()?.get_viewport()?.find_world_3d()
    }

    /// Starts afresh if the node's world has been exchanged, and says whether it has.
    pub fn follow_world(&mut self, ground: &mut Ground) -> bool {
        let world = self.rays.node.get_world_3d();
        let former = self.shapes.take_if(|(known, _)| world.as_ref() != Some(known));
        former.inspect(|_| _ = ground.enter_scene()).is_some()
    }

    pub fn tick(&mut self, ground: &mut Ground) {
        self.follow_scene(ground);
        if self.shapes.is_none() {
            let world = self.rays.node.get_world_3d();
            self.shapes =
                world.and_then(|world| Some((world.clone(), Scene::new(&world, &self.rays)?)));
        }
        self.rays.forget_classes();
        self.rays.doubts_misses = false;
        self.awaits_late_ground = Some(false);
        self.time_for_arrivals =
            Duration::from_secs_f64(ground.settings().shape_budget_ms / 2000.0);
        let Some((_, shapes)) = &mut self.shapes else { return };
        let start = Instant::now();
        shapes.tick(&self.rays);
        ground.tick_with_shapes(shapes, &mut self.rays);
        while let Some(collider) = ground.next_unreadable() {
            if let Some(cause) = shapes.take_complaint(collider) {
                godot_warn!("SceneGround: {}", warnings::unreadable(collider, cause));
            }
        }
        let frame = Engine::singleton().get_process_frames();
        self.spent = (frame, self.spent_in_frame() + start.elapsed());
    }

    fn spent_in_frame(&self) -> Duration {
        let (frame, time) = self.spent;
        if frame == Engine::singleton().get_process_frames() { time } else { Duration::ZERO }
    }

    /// Draws the cache around a point, or without one takes the drawing away.
    pub fn draw(&mut self, centre: Option<Vector3>, ground: &Ground) {
        let Some((centre, world)) =
            centre.and_then(|centre| Some((centre, self.rays.node.get_world_3d()?)))
        else {
            self.overlay = None;
            return;
        };
        let overlay = self.overlay.get_or_insert_with(|| Overlay::new(world.get_scenario()));
        overlay.tick(centre, ground, &mut self.rays);
    }

    /// Whether the spawn could be placed now without a late floor making it wrong.
    pub fn is_settled(&mut self, ground: &mut Ground) -> bool {
        self.follow_scene(ground);
        let has_late_ground = || {
            let is_empty = |root: &Gd<Window>, class: &str| {
                root.find_children_ex("*").type_(class).owned(false).done().is_empty()
            };
            self.tree
                .get_root()
                .is_some_and(|root| !LATE_CLASSES.iter().all(|class| is_empty(&root, class)))
        };
        !self.awaits_late_ground.unwrap_or_else(has_late_ground)
            && !is_any_awaited(&self.tree, self.world())
    }

    /// A body drops the tiles under it at once, unless too many come together. A tick finds the rest.
    pub fn node_added(&mut self, node: Gd<Node>, ground: &mut Ground) {
        if self.is_between_scenes && node.get_parent() == self.tree.get_root().map(Gd::upcast) {
            self.adopt_scene(node.instance_id(), ground);
        }
        self.follow_scene(ground);
        if LATE_CLASSES.iter().any(|class| node.is_class(*class)) {
            self.awaits_late_ground = Some(true);
            self.rays.doubts_misses = true;
        }
        let Ok(body) = node.try_cast::<StaticBody3D>() else { return };
        self.rays.doubts_misses = true;
        if let Some((_, shapes)) = &mut self.shapes
            && !self.time_for_arrivals.is_zero()
            && self.rays.are_available()
        {
            let start = Instant::now();
            let area = shapes.area_of_new(body.get_rid(), start + self.time_for_arrivals);
            report(area.map_or(Ok(()), |area| ground.colliders_changed(area)));
            self.time_for_arrivals = self.time_for_arrivals.saturating_sub(start.elapsed());
        }
    }

    pub fn node_removed(&mut self, node: Gd<Node>, ground: &mut Ground) {
        self.is_between_scenes |= self.scene == Some(node.instance_id());
        let Some((_, shapes)) = &self.shapes else { return };
        let area = match_class! { node,
            body @ PhysicsBody3D => shapes.area_of_known(body.get_rid()),
            grid @ GridMap => shapes.area_owned_by(grid.instance_id()),
            csg @ CsgShape3D => csg.is_using_collision().then(|| shapes.area_owned_by(csg.instance_id())).flatten(),
            _ => None,
        };
        report(area.map_or(Ok(()), |area| ground.colliders_changed(area)));
    }

    fn follow_scene(&mut self, ground: &mut Ground) {
        if let Some(scene) = self.tree.get_current_scene().map(|scene| scene.instance_id())
            && self.scene != Some(scene)
        {
            self.adopt_scene(scene, ground);
        }
    }

    fn adopt_scene(&mut self, scene: InstanceId, ground: &mut Ground) {
        (self.scene, self.is_between_scenes) = (Some(scene), false);
        ground.enter_scene();
    }
}
