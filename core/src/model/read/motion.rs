//! Which of a scene's meshes move, and so cannot have a collider that stands still.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Asset;

/// A solid node that an animation moves as a whole.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovingNode {
    /// Its index in the file.
    pub node: usize,
    /// The corners of its triangles, in its own space.
    pub triangles: Arc<[[[f32; 3]; 3]]>,
}

impl Asset {
    /// Whether an animation moves each node, or one of its ancestors.
    fn animated_nodes(&self) -> Vec<bool> {
        let channels = self.document.animations.iter().flat_map(|animation| &animation.channels);
        let moving = channels.filter(|channel| channel.target.path != "weights");
        let mut pending = Vec::from_iter(moving.filter_map(|channel| channel.target.node));
        let mut is_animated = vec![false; self.document.nodes.len()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_animated[node], true) {
                pending.extend(&self.document.nodes[node].children);
            }
        }
        is_animated
    }

    /// Takes the node of each of a model's instances. Returns whether each instance moves, and the solid
    /// nodes among those that are not skinned.
    pub(crate) fn motion(&self, nodes: &[usize]) -> (Vec<bool>, Vec<MovingNode>) {
        let is_animated = self.animated_nodes();
        let is_skinned = |node: usize| self.document.nodes[node].skin.is_some();
        let is_rigid =
            |&node: &usize| is_animated[node] && !is_skinned(node) && self.is_solid(node);
        let mut rigid = Vec::from_iter(nodes.iter().copied().filter(is_rigid));
        rigid.dedup();
        let mut shapes = FxHashMap::default();
        let moving = rigid.into_iter().filter_map(|node| {
            let mesh = self.document.nodes[node].mesh?;
            let triangles = shapes.entry(mesh).or_insert_with(|| self.triangles_of(mesh));
            Some(MovingNode { node, triangles: triangles.clone() })
        });
        (
            nodes.iter().map(|&node| is_animated[node] || is_skinned(node)).collect(),
            moving.collect(),
        )
    }

    fn triangles_of(&self, mesh: usize) -> Arc<[[[f32; 3]; 3]]> {
        let mut corners = Vec::new();
        for primitive in &self.document.meshes[mesh].primitives {
            let positions = self.vectors(primitive.attributes["POSITION"]);
            let triangles = self.triangles(primitive).unwrap_or_default();
            corners
                .extend(triangles.iter().map(|triangle| triangle.map(|at| positions[at as usize])));
        }
        corners.into()
    }
}
