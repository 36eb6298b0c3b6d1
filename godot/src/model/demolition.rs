//! Frees the nodes of assemblies on the main thread, a few at a time.

use std::collections::VecDeque;

use godot::prelude::*;

use super::assembly::{MESHES, move_bodies_now};

/// Roots that are no longer wanted. They stay in the tree, hidden, until nothing is left of them.
#[derive(Default)]
pub struct Demolition(VecDeque<Gd<Node3D>>);

impl Demolition {
    pub fn add(&mut self, root: Gd<Node3D>) {
        if root.is_instance_valid() {
            root.try_get_node_as::<Node3D>(MESHES).iter_mut().for_each(|meshes| meshes.hide());
            self.0.push_back(root);
        }
    }

    pub fn root_count(&self) -> usize {
        self.0.len()
    }

    pub fn shift(&mut self, offset: Vector3) {
        self.0.retain(Gd::is_instance_valid);
        for root in &mut self.0 {
            let position = root.get_position() + offset;
            root.set_position(position);
            move_bodies_now(root);
        }
    }

    /// The next node to free: a body or a mesh, then the branch that held it, and at last the root.
    /// Freeing it runs scripts, so that is left to the caller.
    pub fn next_piece(&mut self) -> Option<Gd<Node>> {
        while self.0.pop_front_if(|root| !root.is_instance_valid()).is_some() {}
        let last_child =
            |node: &Gd<Node>| (node.get_child_count() > 0).then(|| node.get_child(-1))?;
        let root = self.0.front()?.clone().upcast();
        let Some(branch) = last_child(&root) else { return Some(root) };
        Some(last_child(&branch).unwrap_or(branch))
    }
}
