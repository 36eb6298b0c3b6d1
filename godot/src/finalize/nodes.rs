//! Godot's scene tree as the core's host.

use godot::classes::{AnimationPlayer, Material, MeshInstance3D};
use godot::prelude::*;
use groundwork_core::finalize::{Clips, Role, SceneHost};

/// Godot frees a tree by recursion, so a deeper one is freed in pieces this deep.
const SAFE_DEPTH: usize = 256;

#[derive(Default)]
pub struct Nodes {
    /// The class name for each role.
    classes: [Option<GString>; 3],
}

pub fn is_detached(node: &Gd<Node>) -> bool {
    !node.is_inside_tree() && node.get_parent().is_none()
}

/// Frees a node that we own, unless it has since been given a parent, which then owns it.
pub fn release(node: Gd<Node>) {
    if is_detached(&node) {
        Nodes::default().free(node);
    }
}

/// The node in a Variant, unless it is null, freed or about to be.
pub fn live_node(value: &Variant) -> Option<Gd<Node>> {
    value.try_to::<Gd<Node>>().ok().filter(|node| !node.is_queued_for_deletion())
}

fn as_mesh(node: &Gd<Node>) -> Option<Gd<MeshInstance3D>> {
    node.clone().try_cast().ok()
}

impl SceneHost for Nodes {
    type Scene = Variant;
    type Node = Gd<Node>;
    type Material = Gd<Material>;

    fn instantiate(&mut self, scene: &Variant) -> Option<Gd<Node>> {
        scene
            .try_to::<Gd<PackedScene>>()
            .ok()
            .filter(|scene| scene.can_instantiate())?
            .instantiate()
    }

    fn free(&mut self, root: Gd<Node>) {
        let mut pieces = Vec::new();
        let mut pending = vec![(root, 0)];
        let mut children = Vec::new();
        while let Some((node, depth)) = pending.pop() {
            self.children(&node, &mut children);
            pending.extend(children.drain(..).map(|child| (child, depth + 1)));
            if depth % SAFE_DEPTH == 0 {
                pieces.push(node);
            }
        }
        pieces.into_iter().rev().filter(Gd::is_instance_valid).for_each(Gd::free);
    }

    fn is_attached(&mut self, node: &Gd<Node>) -> bool {
        !is_detached(node)
    }

    fn children(&mut self, node: &Gd<Node>, children: &mut Vec<Gd<Node>>) {
        children.extend((0..node.get_child_count()).filter_map(|index| node.get_child(index)));
    }

    fn has_role(&mut self, node: &Gd<Node>, role: Role) -> bool {
        // Several times cheaper than a cast, which builds this name anew for every node.
        let class = self.classes[role as usize].get_or_insert_with(|| match role {
            Role::Spatial => "Node3D".into(),
            Role::Mesh => "MeshInstance3D".into(),
            Role::Player => "AnimationPlayer".into(),
        });
        node.is_class(&*class)
    }

    fn surface_count(&mut self, mesh: &Gd<Node>) -> usize {
        as_mesh(mesh).map_or(0, |mesh| mesh.get_surface_override_material_count() as usize)
    }

    fn material(&mut self, mesh: &Gd<Node>, surface: usize) -> Option<Gd<Material>> {
        as_mesh(mesh)?.get_active_material(surface as i32)
    }

    fn set_material(&mut self, mesh: &Gd<Node>, surface: usize, material: &Gd<Material>) {
        if let Some(mut mesh) = as_mesh(mesh) {
            mesh.set_surface_override_material(surface as i32, material);
        }
    }

    fn node_name(&mut self, node: &Gd<Node>) -> String {
        node.get_name().to_string()
    }

    fn material_name(&mut self, material: &Gd<Material>) -> String {
        material.get_name().to_string()
    }

    fn clips(&mut self, player: &Gd<Node>) -> Clips {
        let Ok(player) = player.clone().try_cast::<AnimationPlayer>() else { return Clips::None };
        let names = player.get_animation_list();
        // RESET is the rest pose that the editor adds, not something to play.
        let names = names
            .as_slice()
            .iter()
            .filter(|name| name.to_string().rsplit('/').next() != Some("RESET"));
        let clips: Vec<_> =
            names.filter_map(|name| player.get_animation(&StringName::from(name))).collect();
        let root = player.get_node_or_null(&player.get_root_node());
        let mut paths = clips
            .iter()
            .flat_map(|clip| (0..clip.get_track_count()).map(|at| clip.track_get_path(at)));
        if clips.is_empty() {
            Clips::None
        } else if root
            .is_some_and(|root| paths.any(|path| !path.is_absolute() && root.has_node(&path)))
        {
            Clips::Playable
        } else {
            Clips::WithoutTargets
        }
    }

    fn identity(&self, _: &Gd<Node>) -> Option<u64> {
        None
    }
}

/// A source of materials. Null asks for no repair, so anything else that is no node is a mistake.
pub fn material_source(value: &Variant) -> Option<Gd<Node>> {
    let source = live_node(value);
    if source.is_none() && !value.is_nil() {
        godot_warn!(
            "AnimatedSceneFinalizer: the material source is not a living node, so no material is repaired"
        );
    }
    source
}
