//! The generators whose first ground is still on its way. A spawn is not chosen before it stands.

use godot::classes::{Engine, World3D};
use godot::prelude::*;

use super::land::is_disabled;

/// A group forgets a node that leaves the tree or is freed.
const GROUP: &str = "_groundwork_awaited";

pub fn set_awaited(mut node: Gd<Node3D>, is_awaited: bool) {
    if is_awaited && !Engine::singleton().is_editor_hint() {
        node.add_to_group(GROUP);
    } else if node.is_in_group(GROUP) {
        node.remove_from_group(GROUP);
    }
}

pub fn is_any_awaited(tree: &Gd<SceneTree>, world: Option<Gd<World3D>>) -> bool {
    let nodes = tree.get_nodes_in_group(GROUP);
    let mut generators = nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
    generators.any(|node| node.get_world_3d() == world && !is_disabled(node.upcast()))
}
