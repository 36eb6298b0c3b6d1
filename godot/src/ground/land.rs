//! How a site, city or world gives its terrain and roads to each `SceneGround` that would meet its colliders.

use godot::classes::Engine;
use godot::classes::node::ProcessMode;
use godot::classes::notify::{Node3DNotification, NodeNotification};
use godot::prelude::*;
use groundwork_core::ground::Ground;

use super::mount;

/// The nodes that have land to give.
const GROUP: &str = "_groundwork_land";

/// Asks such a node to offer its land again. The engine has no notification with this number.
pub const LAND_WANTED: Node3DNotification = Node3DNotification::Unknown(LAND_WANTED_NUMBER);
const LAND_WANTED_NUMBER: i32 = 0x4757;

/// The id under which a node gives its land, and which queries give as its collider.
pub fn land_id(node: &Gd<Node3D>) -> u64 {
    node.instance_id().to_i64() as u64
}

/// Calls `give` for each ground in which a collider of `node` on that layer would count, and takes the
/// node's land from every other.
pub fn offer_land(mut node: Gd<Node3D>, collision_layer: u32, mut give: impl FnMut(&mut Ground)) {
    if !node.is_inside_tree() || Engine::singleton().is_editor_hint() {
        return;
    }
    node.add_to_group(GROUP);
    mount::for_each(|ground, mount| {
        let is_ground = collision_layer & ground.settings().collision_mask != 0
            && node.get_world_3d() == mount.world()
            && !is_disabled(node.clone().upcast())
            && !mount.rays.ignores(node.clone().upcast());
        mount.land_ids.insert(land_id(&node));
        if is_ground { give(ground) } else { ground.remove_land(land_id(&node)) }
    });
}

pub fn withdraw_land(node: &Gd<Node3D>) {
    mount::for_each(|ground, mount| {
        mount.land_ids.remove(&land_id(node));
        ground.remove_land(land_id(node));
    });
}

/// For a ground that is new, or whose settings or world have changed.
pub fn ask_for_land(tree: &mut Gd<SceneTree>) {
    tree.notify_group(GROUP, NodeNotification::Unknown(LAND_WANTED_NUMBER));
}

/// Godot takes the colliders under such a node out of the physics.
pub fn is_disabled(node: Gd<Node>) -> bool {
    let ancestry = std::iter::successors(Some(node), |node| node.get_parent());
    ancestry.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}
