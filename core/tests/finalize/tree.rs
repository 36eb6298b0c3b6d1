//! A scene tree that notices leaks and double frees.

use groundwork_core::finalize::{Clips, Role, SceneHost};

/// A name and an id, so that two materials can share a name.
pub type Material = (&'static str, u32);

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: &'static str,
    pub is_flat: bool,
    pub clips: Option<Clips>,
    pub surfaces: Option<Vec<Option<Material>>>,
    pub children: Vec<usize>,
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Option<Node>>,
}

impl Tree {
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(Some(node));
        self.nodes.len() - 1
    }

    pub fn group(&mut self, children: &[usize]) -> usize {
        self.add(Node { children: children.to_vec(), ..Node::default() })
    }

    pub fn player(&mut self, clips: Clips) -> usize {
        self.add(Node { clips: Some(clips), ..Node::default() })
    }

    pub fn mesh(&mut self, name: &'static str, surfaces: &[Option<Material>]) -> usize {
        self.add(Node { name, surfaces: Some(surfaces.to_vec()), ..Node::default() })
    }

    pub fn node(&mut self, id: usize) -> &mut Node {
        self.nodes[id].as_mut().expect("the node is alive")
    }

    pub fn alive(&self) -> usize {
        self.nodes.iter().flatten().count()
    }
}

impl SceneHost for Tree {
    type Scene = dyn Fn(&mut Tree) -> Option<usize>;
    type Node = usize;
    type Material = Material;

    fn instantiate(&mut self, scene: &Self::Scene) -> Option<usize> {
        scene(self)
    }

    fn free(&mut self, root: usize) {
        let mut pending = self.nodes[root].take().expect("freed once").children;
        while let Some(id) = pending.pop() {
            pending.extend(self.nodes[id].take().into_iter().flat_map(|node| node.children));
        }
    }

    fn is_attached(&mut self, node: &usize) -> bool {
        self.nodes.iter().flatten().any(|parent| parent.children.contains(node))
    }

    fn children(&mut self, node: &usize, children: &mut Vec<usize>) {
        children.extend(&self.node(*node).children);
    }

    fn has_role(&mut self, node: &usize, role: Role) -> bool {
        let node = self.node(*node);
        match role {
            Role::Spatial => !node.is_flat,
            Role::Mesh => node.surfaces.is_some(),
            Role::Player => node.clips.is_some(),
        }
    }

    fn surface_count(&mut self, mesh: &usize) -> usize {
        self.node(*mesh).surfaces.as_ref().unwrap().len()
    }

    fn material(&mut self, mesh: &usize, surface: usize) -> Option<Material> {
        self.node(*mesh).surfaces.as_ref().unwrap()[surface]
    }

    fn set_material(&mut self, mesh: &usize, surface: usize, material: &Material) {
        self.node(*mesh).surfaces.as_mut().unwrap()[surface] = Some(*material);
    }

    fn node_name(&mut self, node: &usize) -> String {
        self.node(*node).name.into()
    }

    fn material_name(&mut self, material: &Material) -> String {
        material.0.into()
    }

    fn clips(&mut self, player: &usize) -> Clips {
        self.node(*player).clips.unwrap()
    }

    fn identity(&self, node: &usize) -> Option<u64> {
        Some(*node as u64)
    }
}
