//! Writes greybox parts and a kit's models into a model, each mesh and material once.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::Piece;
use super::forms::{DOOR_PART, Part};
use crate::model::{Instance, Material, Mesh, Model, Role, Solid};

/// Gives the material of a name, and the metres in a unit of its UVs if it needs any.
type LookUp<'a> = &'a dyn Fn(&str) -> (Material, Option<f64>);

pub(crate) struct PartWriter<'a> {
    pub model: Model,
    look_up: LookUp<'a>,
    /// Each one's index, and the metres in a unit of its UVs.
    materials: FxHashMap<&'a str, (usize, Option<f64>)>,
    /// By solid, material and size.
    meshes: FxHashMap<(Solid, usize, [u64; 3]), usize>,
    /// The first mesh of each piece of a kit, by its label.
    pieces: FxHashMap<&'a str, usize>,
}

impl<'a> PartWriter<'a> {
    pub(crate) fn new(model: Model, look_up: LookUp<'a>) -> Self {
        let (materials, meshes, pieces) = Default::default();
        Self { model, look_up, materials, meshes, pieces }
    }

    /// Adds an instance named after `id`, for a part of something that stands at `base`.
    pub(crate) fn add(&mut self, id: &str, role: Role, part: Part<'a>, base: DVec3, turn: DQuat) {
        let (material, texture_size) = *self.materials.entry(part.material).or_insert_with(|| {
            let (material, texture_size) = (self.look_up)(part.material);
            self.model.materials.push(material);
            (self.model.materials.len() - 1, texture_size)
        });
        // Scaling would stretch a texture, so a textured solid is built at its size. Nobody sees that in foliage.
        let is_foliage = matches!(part.solid, Solid::Crown | Solid::Spire);
        let built = if texture_size.is_some() && !is_foliage { part.size } else { DVec3::ONE };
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
            solid: !is_foliage && part.name != DOOR_PART,
            role,
        });
    }

    /// Adds a kit's model. Its first part is named `id`, and the others are numbered.
    pub(crate) fn place(
        &mut self,
        id: &str,
        role: Role,
        piece: &'a Piece,
        base: DVec3,
        turn: DQuat,
    ) {
        let first_mesh = *self.pieces.entry(&piece.label).or_insert_with(|| {
            let first = self.model.meshes.len();
            self.model.append(Model { instances: Vec::new(), ..piece.model.clone() });
            first
        });
        let parts = piece.model.instances.iter().enumerate().map(|(index, part)| Instance {
            name: if index == 0 { id.into() } else { format!("{id}.{index}") },
            mesh: first_mesh + part.mesh,
            position: base + turn * part.position,
            rotation: (turn * part.rotation).normalize(),
            role,
            ..*part
        });
        self.model.instances.extend(parts);
    }
}
