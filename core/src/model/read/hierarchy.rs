//! Checks that the nodes form shallow trees, and places each in the world.

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::document::Node;
use super::{
    Asset, Budget, MAX_DEPTH, MAX_INSTANCES, MAX_PLACED_VERTICES, Result, malformed, require,
};

impl Node {
    /// Scale, rotation and translation; a node with a matrix has the defaults.
    pub(super) fn parts(&self) -> (DVec3, DQuat, DVec3) {
        let rotation = self.rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
        (self.scale.map_or(DVec3::ONE, DVec3::from), rotation, self.translation.into())
    }

    fn transform(&self) -> DAffine3 {
        let (scale, rotation, translation) = self.parts();
        match &self.matrix {
            Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
            None => DAffine3::from_scale_rotation_translation(scale, rotation, translation),
        }
    }
}

impl Asset {
    /// Each node's parent.
    pub(super) fn parents(&self) -> Result<Vec<Option<usize>>> {
        let mut parents = vec![None; self.document.nodes.len()];
        for (parent, node) in self.document.nodes.iter().enumerate() {
            for &child in &node.children {
                require(
                    parents[child].replace(parent).is_none(),
                    format_args!("/nodes/{child}"),
                    "it is a child twice",
                )?;
            }
        }
        Ok(parents)
    }

    /// Each node's transform to the world.
    pub(super) fn placements(&self, parents: &[Option<usize>]) -> Result<Vec<DAffine3>> {
        let nodes = &self.document.nodes;
        let mut placements = vec![None; nodes.len()];
        let mut pending: Vec<_> = roots(parents).map(|root| (root, 1)).collect();
        while let Some((index, depth)) = pending.pop() {
            Budget::new("the depth of the nodes", MAX_DEPTH).spend(depth)?;
            let above =
                parents[index].and_then(|parent| placements[parent]).unwrap_or(DAffine3::IDENTITY);
            let placement: DAffine3 = above * nodes[index].transform();
            let is_finite =
                placement.to_cols_array().iter().all(|&number| (number as f32).is_finite());
            require(is_finite, format_args!("/nodes/{index}"), "its transform is not finite")?;
            placements[index] = Some(placement);
            pending.extend(nodes[index].children.iter().map(|&child| (child, depth + 1)));
        }
        let placements = placements.into_iter().enumerate();
        placements
            .map(|(index, found)| {
                found.ok_or_else(|| {
                    malformed(format_args!("/nodes/{index}"), "its ancestors form a cycle")
                })
            })
            .collect()
    }

    pub(super) fn check_nodes(&self) -> Result<()> {
        let parents = self.parents()?;
        self.placements(&parents)?;
        for (index, scene) in self.document.scenes.iter().enumerate() {
            if let Some(node) = scene.nodes.iter().find(|&&node| parents[node].is_some()) {
                let cause = format_args!("node {node} is not a root, and its parent is not listed");
                return Err(malformed(format_args!("/scenes/{index}"), cause));
            }
        }
        let mut instances = Budget::new("the number of instances", MAX_INSTANCES);
        let mut placed =
            Budget::new("the number of placed vertices and indices", MAX_PLACED_VERTICES);
        for node in &self.document.nodes {
            let mesh = node.mesh.map(|mesh| &self.document.meshes[mesh]);
            for primitive in mesh.iter().flat_map(|mesh| &mesh.primitives) {
                instances.spend(1)?;
                for accessor in
                    primitive.indices.into_iter().chain([primitive.attributes["POSITION"]])
                {
                    placed.spend(self.document.accessors[accessor].count)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn roots(parents: &[Option<usize>]) -> impl Iterator<Item = usize> {
    (0..parents.len()).filter(|&node| parents[node].is_none())
}
