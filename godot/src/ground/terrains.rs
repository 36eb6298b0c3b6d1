//! The land that generators offer to each `SceneGround` in their world, whichever came first.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::{Ground, RoadSource};
use groundwork_core::terrain::Heightfield;
use parking_lot::Mutex;

use super::mount::{self, Mount};
use super::readers;

/// Terrain in world space, and any roads on it.
#[derive(Clone)]
pub struct Land {
    /// What queries give as its collider.
    id: u64,
    field: Arc<Heightfield>,
    roads: Option<Arc<dyn RoadSource>>,
    offset: DVec3,
}

impl Land {
    /// `None` if `offset` takes it out of the range of coordinates.
    pub fn new(
        node: InstanceId,
        field: &Heightfield,
        roads: Option<Arc<dyn RoadSource>>,
        offset: DVec3,
    ) -> Option<Self> {
        let field = Arc::new(field.translated(offset).ok()?);
        Some(Self { id: node.to_i64() as u64, field, roads, offset })
    }
}

struct Offer {
    node: InstanceId,
    collision_layer: u32,
    lands: Vec<Land>,
}

static OFFERS: Mutex<Vec<Offer>> = Mutex::new(Vec::new());

/// Makes these lands ground wherever a collider of `node` on that layer would be, in place of its
/// last offer. A node must offer none as it leaves the tree.
pub fn offer_land(node: InstanceId, collision_layer: u32, lands: Vec<Land>) {
    {
        let mut offers = OFFERS.lock();
        offers.retain(|offer| offer.node != node);
        if !lands.is_empty() {
            offers.push(Offer { node, collision_layer, lands });
        }
    }
    for ground in readers::nodes() {
        mount::with(ground, |ground, mount| mount.accept_terrains(ground));
    }
}

/// The lands that one ground has taken, by their ids.
#[derive(Default)]
pub struct Accepted(BTreeMap<u64, Land>);

impl Accepted {
    pub fn replace(&mut self, wanted: Self, ground: &mut Ground) {
        for land in self.missing_from(&wanted) {
            ground.set_heightfield(land.id, None);
            ground.set_roads(land.id, None, DVec3::ZERO);
        }
        for land in wanted.missing_from(self) {
            ground.set_heightfield(land.id, Some(land.field.clone()));
            ground.set_roads(land.id, land.roads.clone(), land.offset);
        }
        *self = wanted;
    }

    fn missing_from(&self, other: &Self) -> impl Iterator<Item = &Land> {
        self.0.values().filter(|land| {
            other.0.get(&land.id).is_none_or(|theirs| !Arc::ptr_eq(&theirs.field, &land.field))
        })
    }
}

impl Mount {
    pub fn accept_terrains(&mut self, ground: &mut Ground) {
        let world = self.world();
        let is_ground = |offer: &&Offer| {
            offer.collision_layer & ground.settings().collision_mask != 0
                && Gd::<Node3D>::try_from_instance_id(offer.node).is_ok_and(|node| {
                    node.get_world_3d() == world
                        && !is_disabled(node.clone().upcast())
                        && !self.rays.ignores(node.upcast())
                })
        };
        let offers = OFFERS.lock();
        let lands = offers.iter().filter(is_ground).flat_map(|offer| &offer.lands);
        self.terrains
            .replace(Accepted(lands.map(|land| (land.id, land.clone())).collect()), ground);
    }
}

/// Godot takes the colliders under such a node out of the physics.
pub fn is_disabled(node: Gd<Node>) -> bool {
    let ancestry = std::iter::successors(Some(node), |node| node.get_parent());
    ancestry.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}
