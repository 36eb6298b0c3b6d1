//! A bundle's scene in the tree.

use godot::classes::MeshInstance3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::import::Imported;
use super::loaded::{self, BundleSummary};
use super::mover::Mover;

pub struct Standing {
    pub facts: BundleSummary,
    pub model: Gd<Node>,
    pub movers: Vec<Mover>,
    pub screens: FxHashMap<String, Gd<MeshInstance3D>>,
}

impl Standing {
    /// Adds all that is seen, at once.
    pub fn furnish(mut root: Gd<Node3D>, facts: BundleSummary, imported: Imported) -> Self {
        let mut group = Node3D::new_alloc();
        let planes = facts.manifest.media_surfaces.iter().map(|surface| surface.plane());
        let screens = planes.map(|plane| (plane.id.clone(), loaded::screen(&plane)));
        let screens = screens.inspect(|(_, screen)| group.add_child(screen)).collect();
        group.set_name("MediaSurfaces");
        root.add_child(&group);

        let mut model = imported.root.clone();
        model.set_name("Model");
        root.add_child(&model);
        let movers = imported.movers.iter().filter(|(mesh, _)| mesh.is_instance_valid());
        let movers = movers.map(|(mesh, node)| Mover::new(mesh.clone(), node.clone())).collect();
        Self { facts, model, movers, screens }
    }
}
