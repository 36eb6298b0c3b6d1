//! Depth-first preorder, with no recursion.

use rustc_hash::FxHashSet;

use super::{Rejection, Role, SceneHost};

/// The most nodes that a tree may have.
pub const MAX_NODES: usize = 1 << 20;

/// The nodes with a role at or under `root`, in depth-first preorder.
pub fn inventory<H: SceneHost>(
    host: &mut H,
    root: &H::Node,
    role: Role,
) -> Result<Vec<H::Node>, Rejection> {
    let mut found = Vec::new();
    let mut pending = vec![root.clone()];
    let mut seen = FxHashSet::default();
    let mut count = 1;
    while let Some(node) = pending.pop() {
        if host.identity(&node).is_some_and(|id| !seen.insert(id)) {
            return Err(Rejection::Cycle);
        }
        let first_child = pending.len();
        host.children(&node, &mut pending);
        pending[first_child..].reverse();
        count += pending.len() - first_child;
        if count > MAX_NODES {
            return Err(Rejection::TooLarge);
        }
        if host.has_role(&node, role) {
            found.push(node);
        }
    }
    Ok(found)
}
