//! Godot's physics as the core's rays.

use std::rc::Rc;

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    BoxShape3D, Engine, PhysicsServer3D, PhysicsShapeQueryParameters3D, ProjectSettings, RayCast3D,
};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::{Hit, Ray, RayCaster, RayResult, Settings, Surface};
use rustc_hash::FxHashMap;

use crate::convert::Mirror;

/// A ray is trusted for this many metres. From further off, single precision makes the engines misplace
/// a round shape, or miss it.
const NEAR: f64 = 32.0;
const COLUMN_WIDTH: f64 = 0.002;

/// How far over and under a spot a ray goes that tests whether a shape is there, in metres.
const TEST_RAY: [f64; 2] = [0.1, 2.0];
/// Another shape that is hit no further than this under the spot makes the tested one needless there.
const HIDES_WITHIN: f64 = 0.005;

#[derive(Clone, Copy)]
enum Class {
    /// With the id of the object that owns the body, or 0 for a bare server body.
    Ground(u64),
    Moving,
    Ignored,
}

/// Casts through a `RayCast3D`, which unlike `intersect_ray` builds no Dictionary for each hit.
#[derive(Clone)]
pub struct Rays {
    pub node: Gd<RayCast3D>,
    /// A thin box, stretched along a ray.
    column: Gd<PhysicsShapeQueryParameters3D>,
    pub settings: Rc<Settings>,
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
        let mut column = PhysicsShapeQueryParameters3D::new_gd();
        column.set_shape(&BoxShape3D::new_gd());
        let mut rays = Self {
            node,
            column,
            settings: Rc::default(),
            physics_is_threaded: threaded.booleanize() && !Engine::singleton().is_editor_hint(),
            classes: FxHashMap::default(),
            doubts_misses: false,
        };
        rays.configure(settings);
        rays
    }

    pub fn configure(&mut self, settings: &Settings) {
        self.node.set_collision_mask(settings.collision_mask);
        self.column.set_collision_mask(settings.collision_mask);
        self.settings = Rc::new(settings.clone());
        self.forget_classes();
    }

    pub fn forget_classes(&mut self) {
        self.classes.clear();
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

    /// Whether a ray finds one shape of a body at a spot where it should be, or something that hides it.
    pub fn finds_shape(&mut self, body: Rid, shape: usize, spot: DVec3) -> bool {
        self.aim(spot + DVec3::Y * TEST_RAY[0], TEST_RAY[0] + TEST_RAY[1]);
        self.node.force_raycast_update();
        while self.node.is_colliding() && self.node.get_collider_rid() != body {
            let other = self.node.get_collider_rid();
            self.node.add_exception_rid(other);
            self.node.force_raycast_update();
        }
        self.node.clear_exceptions();
        self.node.is_colliding()
            && (self.node.get_collider_shape() == shape as i32
                || f64::from(self.node.get_collision_point().y) >= spot.y - HIDES_WITHIN)
    }

    fn cast_one(&mut self, ray: &Ray) -> RayResult {
        let mut result = RayResult::default();
        let mut top = ray.top;
        while let Some(near) = self.cast_or_approach(&Ray { top, ..*ray }, &mut result) {
            let bottom = ray.bottom.max(near - NEAR);
            self.cast_through(&Ray { top: near, bottom, ..*ray }, &mut result);
            if result.hit != Hit::Miss || bottom == ray.bottom {
                break;
            }
            // The overlap keeps a floor that lies just at the join.
            top = bottom + 1.0;
        }
        if result.moving_skipped + result.ignored_skipped > 0 {
            self.node.clear_exceptions();
        }
        if result.hit == Hit::Miss && self.doubts_misses {
            result.hit = Hit::Unavailable;
        }
        result
    }

    /// Casts a ray. If it went too far to be trusted, returns a height to cast again from: one that
    /// nothing lies over, and something lies near under.
    fn cast_or_approach(&mut self, ray: &Ray, result: &mut RayResult) -> Option<f64> {
        self.cast_through(ray, result);
        let end = if let Hit::Ground(surface) = result.hit { surface.y } else { ray.bottom };
        if ray.top - end <= NEAR {
            return None;
        }
        let is_miss = result.hit == Hit::Miss;
        let mut low = if is_miss { end } else { end + NEAR / 2.0 };
        if self.is_clear(ray, low) {
            return (!is_miss).then_some(low);
        }
        let mut high = ray.top;
        while high - low > NEAR / 2.0 {
            let middle = low.midpoint(high);
            *if self.is_clear(ray, middle) { &mut high } else { &mut low } = middle;
        }
        Some(high)
    }

    /// Whether no solid lies on a ray above a height. Unlike a ray, this is as sure far off as near.
    fn is_clear(&mut self, ray: &Ray, above: f64) -> bool {
        let state = self.node.get_world_3d().and_then(|world| world.get_direct_space_state());
        let size = DVec3::new(COLUMN_WIDTH, ray.top - above, COLUMN_WIDTH);
        let centre = DVec3::new(ray.x, above.midpoint(ray.top), ray.z);
        self.column
            .set_transform(Transform3D::new(Basis::from_scale(size.mirrored()), centre.mirrored()));
        state.is_none_or(|mut state| {
            state.intersect_shape_ex(&self.column).max_results(1).done().is_empty()
        })
    }

    /// Casts through whatever is not ground, and leaves that excluded.
    fn cast_through(&mut self, ray: &Ray, result: &mut RayResult) {
        self.aim(DVec3::new(ray.x, ray.top, ray.z), ray.top - ray.bottom);
        result.hit = Hit::Miss;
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
    }

    fn aim(&mut self, from: DVec3, length: f64) {
        self.node.set_position(from.mirrored());
        self.node.set_target_position(Vector3::DOWN * length as f32);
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
