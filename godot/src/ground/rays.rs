//! Godot's physics as the core's rays.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{Engine, PhysicsServer3D, ProjectSettings, RayCast3D};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::{Hit, Ray, RayCaster, RayResult, Settings, Surface};
use rustc_hash::FxHashMap;

use crate::convert::Mirror;

#[derive(Clone, Copy)]
enum Class {
    /// With the id of the object that owns the body, or 0 for a bare server body.
    Ground(u64),
    Moving,
    Ignored,
}

/// Casts through a `RayCast3D`, which unlike `intersect_ray` builds no Dictionary for each hit.
pub struct Rays {
    pub node: Gd<RayCast3D>,
    length: f64,
    settings: Settings,
    physics_is_threaded: bool,
    /// What each body was found to be, for one physics frame.
    classes: FxHashMap<Rid, Class>,
    /// Set while a new collider may not have reached the physics yet, so that a miss proves nothing.
    pub doubts_misses: bool,
}

impl Rays {
    pub fn new(mut node: Gd<RayCast3D>, settings: &Settings) -> Self {
        node.set_enabled(false);
        node.set_exclude_parent_body(false);
        node.hide();
        let threaded =
            ProjectSettings::singleton().get_setting("physics/3d/run_on_separate_thread");
        let mut rays = Self {
            node,
            length: f64::NAN,
            settings: settings.clone(),
            physics_is_threaded: threaded.booleanize() && !Engine::singleton().is_editor_hint(),
            classes: FxHashMap::default(),
            doubts_misses: false,
        };
        rays.configure(settings);
        rays
    }

    pub fn configure(&mut self, settings: &Settings) {
        self.node.set_collision_mask(settings.collision_mask);
        self.settings = settings.clone();
        self.forget_classes();
    }

    pub fn forget_classes(&mut self) {
        self.classes.clear();
    }

    /// The colliders that rays have found as ground in this physics frame.
    pub fn ground_hit(&self) -> impl Iterator<Item = u64> {
        self.classes
            .values()
            .filter_map(|class| if let Class::Ground(id) = class { Some(*id) } else { None })
    }

    /// Threaded physics can be asked only while it waits for the main thread's physics frame.
    pub fn are_available(&self) -> bool {
        !self.physics_is_threaded || Engine::singleton().is_in_physics_frame()
    }

    /// Whether a node or any ancestor has a name or group that `ignore` matches.
    pub fn ignores(&self, node: Gd<Node>) -> bool {
        let matches = |id: StringName| self.settings.ignores(&id.to_string());
        !self.settings.ignore.is_empty()
            && std::iter::successors(Some(node), |node| node.get_parent())
                // The root's name is Godot's, and a prefix such as "roo" should not match it.
                .filter(|node| node.get_parent().is_some())
                .any(|node| {
                    matches(node.get_name()) || node.get_groups().iter_shared().any(matches)
                })
    }

    fn cast_one(&mut self, ray: &Ray) -> RayResult {
        self.node.set_position(DVec3::new(ray.x, ray.top, ray.z).mirrored());
        if self.length != ray.top - ray.bottom {
            self.length = ray.top - ray.bottom;
            self.node.set_target_position(Vector3::DOWN * self.length as f32);
        }
        let mut result = RayResult::default();
        while result.moving_skipped + result.ignored_skipped <= ray.skips_left {
            self.node.force_raycast_update();
            let body = if self.node.is_colliding() { self.node.get_collider_rid() } else { break };
            match self.class_of(body) {
                Class::Ground(collider) => {
                    let y = self.node.get_collision_point().y.into();
                    let normal = DVec3::from_mirror(&self.node.get_collision_normal());
                    result.hit = Hit::Ground(Surface { y, normal, collider });
                    break;
                }
                Class::Moving => result.moving_skipped += 1,
                Class::Ignored => result.ignored_skipped += 1,
            }
            self.node.add_exception_rid(body);
        }
        if result.moving_skipped + result.ignored_skipped > 0 {
            self.node.clear_exceptions();
        }
        if result.hit == Hit::Unavailable && !self.doubts_misses {
            result.hit = Hit::Miss;
        }
        result
    }

    fn class_of(&mut self, body: Rid) -> Class {
        if let Some(&class) = self.classes.get(&body) {
            return class;
        }
        let owner = self.node.get_collider();
        let id = owner.as_ref().map_or(0, |owner| owner.instance_id().to_i64() as u64);
        // A soft body has no mode to ask for.
        let is_soft = owner.as_ref().is_some_and(|owner| owner.is_class("SoftBody3D"));
        let class = if is_soft || !is_static(body) {
            Class::Moving
        } else if owner
            .and_then(|owner| owner.try_cast().ok())
            .is_some_and(|node| self.ignores(node))
        {
            Class::Ignored
        } else {
            Class::Ground(id)
        };
        self.classes.insert(body, class);
        class
    }
}

impl RayCaster for Rays {
    fn cast(&mut self, rays: &[Ray], results: &mut [RayResult]) {
        if self.are_available() {
            for (ray, result) in rays.iter().zip(results) {
                *result = self.cast_one(ray);
            }
        }
    }
}

/// By mode and not by class: an `AnimatableBody3D` is a `StaticBody3D`, but moves.
pub fn is_static(body: Rid) -> bool {
    PhysicsServer3D::singleton().body_get_mode(body) == BodyMode::STATIC
}
