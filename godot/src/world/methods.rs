//! `GroundworkWorld`'s methods, all for the main thread and in the scene's global coordinates.

use std::time::Duration;

use godot::prelude::*;
use groundwork_core::world::{Stats, Tile, World};
use groundwork_core::{DAffine3, DVec3, Problem};

use super::node::GroundworkWorld;
use crate::city::GroundworkPlan;
use crate::convert::{Mirror, variant_or_nil};
use crate::model::takes_children;
use crate::traffic::GroundworkStreets;

/// While blocking, how long to work before looking for finished tiles, and how long to wait for one.
const BLOCKING_BUDGET: Duration = Duration::from_millis(20);
const BLOCKING_REST: Duration = Duration::from_micros(200);

fn on_map(point: Vector3) -> [f64; 2] {
    [point.x.into(), point.z.into()]
}

#[godot_api(secondary)]
impl GroundworkWorld {
    #[func(gd_self)]
    fn load_now(this: Gd<Self>) -> bool {
        if !this.is_inside_tree() || this.bind().is_ticking {
            godot_error!(
                "GroundworkWorld: load_now() needs the node in the tree, and not in the middle of its own work"
            );
            return false;
        }
        if !takes_children(this.clone().upcast()) {
            return false;
        }
        loop {
            Self::tick(this.clone(), BLOCKING_BUDGET);
            if !this.is_instance_valid() {
                return false;
            }
            if !this.bind().is_loading() {
                return this.bind().core.is_some() && this.bind().focus_count > 0;
            }
            std::thread::sleep(BLOCKING_REST);
        }
    }

    #[func]
    pub(super) fn is_loading(&self) -> bool {
        let is_starting =
            self.base().is_inside_tree() && !self.is_started || self.starter.is_busy();
        is_starting
            || self.core_stats().waiting + self.nodes.schedule.borrow().unfinished_count() > 0
    }

    #[func]
    fn restart(&mut self) {
        self.stop();
    }

    #[func]
    fn last_error(&self) -> GString {
        self.error.as_deref().unwrap_or_default().into()
    }

    #[func]
    fn problems(&self) -> Array<VarDictionary> {
        crate::problems::describe(self.core_problems())
    }

    #[func]
    fn height_at(&self, x: f64, z: f64) -> Variant {
        variant_or_nil(self.core.as_ref().and_then(|core| core.height(x, z)))
    }

    #[func]
    fn nearest_road_point(&self, point: Vector3) -> Variant {
        let found = self.core.as_ref().and_then(|core| core.nearest_road_point(on_map(point)));
        variant_or_nil(found.map(|point| point.mirrored()))
    }

    #[func]
    fn route(&self, from: Vector3, to: Vector3) -> PackedVector3Array {
        let found = self.core.as_ref().and_then(|core| core.route(on_map(from), on_map(to)));
        found.iter().flatten().map(DVec3::mirrored).collect()
    }

    #[func]
    fn route_reaches(&self, point: Vector3) -> bool {
        self.core.as_ref().is_some_and(|core| core.route_reaches(on_map(point)))
    }

    #[func]
    fn lot_at(&self, point: Vector3) -> VarDictionary {
        let found = self.core.as_ref().and_then(|core| core.lot_at(on_map(point)));
        let Some((tile, index)) = found else { return VarDictionary::new() };
        let mut lot = self.plan_of(tile).describe_lot(index);
        lot.set("tile", Vector2i::from_array(tile.coordinates));
        lot
    }

    #[func]
    fn street_map(&self) -> Gd<GroundworkStreets> {
        GroundworkStreets::of(&self.street_map)
    }

    #[func]
    fn tile_plan(&self, coordinates: Vector2i) -> Option<Gd<GroundworkPlan>> {
        let tile =
            self.core.as_ref()?.tiles().find(|tile| tile.coordinates == coordinates.to_array())?;
        Some(Gd::from_object(self.plan_of(tile)))
    }

    #[func]
    fn tile_at(&self, point: Vector3) -> Variant {
        let tile = self.core.as_ref().and_then(|core| core.tile_at(on_map(point)));
        variant_or_nil(tile.map(|tile| Vector2i::from_array(tile.coordinates)))
    }

    #[func]
    pub(super) fn is_solid_at(&self, point: Vector3) -> bool {
        let schedule = self.nodes.schedule.borrow();
        let stands = |tile: &Tile| {
            schedule.stands_solid(tile.coordinates)
                && self.nodes.root_of(tile.coordinates).is_some()
        };
        self.core.as_ref().is_some_and(|core| core.is_solid_at(on_map(point), stands))
    }

    #[func]
    fn standing_tiles(&self) -> Array<Vector2i> {
        self.nodes.schedule.borrow().standing_tiles().map(Vector2i::from_array).collect()
    }

    #[func]
    fn tile_node(&self, coordinates: Vector2i) -> Option<Gd<Node3D>> {
        self.nodes.root_of(coordinates.to_array())
    }

    #[func]
    fn evict(&mut self, coordinates: Vector2i) {
        self.core.iter_mut().for_each(|core| core.evict(coordinates.to_array()));
    }

    #[func]
    fn stats(&self) -> VarDictionary {
        let stats = self.core_stats();
        let schedule = self.nodes.schedule.borrow();
        vdict! {
            "standing" => schedule.standing_tiles().count() as i64,
            "waiting" => stats.waiting as i64,
            "assembling" => schedule.unfinished_count() as i64,
            "freeing" => schedule.unwanted_count() as i64,
            "failed" => stats.failed as i64,
            "bytes" => stats.bytes as i64,
            "frame_msec" => self.last_frame.as_secs_f64() * 1000.0,
        }
    }
}

impl GroundworkWorld {
    pub(super) fn core_problems(&self) -> &[Problem] {
        self.core.as_ref().map_or(&[], World::problems)
    }

    fn plan_of(&self, tile: &Tile) -> GroundworkPlan {
        GroundworkPlan::new(tile.plan().clone(), DAffine3::from_translation(-self.shift()))
    }

    fn core_stats(&self) -> Stats {
        self.core.as_ref().map(World::stats).unwrap_or_default()
    }
}
