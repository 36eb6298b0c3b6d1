//! Writes the parts of greybox forms into a model, each mesh and material once.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::forms::{DOOR_PART, Part};
use crate::model::{Instance, Material, Mesh, Model, Role, Solid};

pub(crate) struct PartWriter<'a> {
    pub model: Model,
    /// Gives the material of a name, and the metres over which its texture repeats.
    look_up: &'a dyn Fn(&str) -> (Material, f64),
    /// Each one's index, and its texture's size if it has one.
    materials: FxHashMap<&'a str, (usize, Option<f64>)>,
    /// By solid, material and size.
    meshes: FxHashMap<(Solid, usize, [u64; 3]), usize>,
}

impl<'a> PartWriter<'a> {
    pub(crate) fn new(model: Model, look_up: &'a dyn Fn(&str) -> (Material, f64)) -> Self {
        Self { model, look_up, materials: FxHashMap::default(), meshes: FxHashMap::default() }
    }

    /// Adds an instance named after `id`, for a part of something that stands at `base`.
    pub(crate) fn add(&mut self, id: &str, role: Role, part: Part<'a>, base: DVec3, turn: DQuat) {
        let (material, texture_size) = *self.materials.entry(part.material).or_insert_with(|| {
            let (material, texture_size) = (self.look_up)(part.material);
            let texture_size = material.texture.as_ref().map(|_| texture_size);
            self.model.materials.push(material);
            (self.model.materials.len() - 1, texture_size)
        });
        // Scaling would stretch a texture, so a textured solid is built at its size.
        let built = if texture_size.is_some() { part.size } else { DVec3::ONE };
        let key = (part.solid, material, built.to_array().map(f64::to_bits));
        let mesh = *self.meshes.entry(key).or_insert_with(|| {
            self.model.meshes.push(Mesh { material, ..part.solid.mesh(built, texture_size) });
            self.model.meshes.len() - 1
        });
        self.model.instances.push(Instance {
            name: if part.name.is_empty() { id.into() } else { [id, part.name].join(".") },
            mesh,
            position: base + turn * part.position,
            rotation: (turn * part.rotation).normalize(),
            scale: part.size / built,
            solid: self.model.meshes[mesh].convex && part.name != DOOR_PART,
            role,
        });
    }
}
