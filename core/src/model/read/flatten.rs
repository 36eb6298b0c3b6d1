//! Turns a checked scene into a model, which has no hierarchy.

use std::ops::Range;

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::document::{self, Node};
use super::hierarchy::roots;
use super::primitive::clamp_colour;
use super::{Asset, Budget, MAX_BYTES, Result};
use crate::model::{Instance, Marker, Material, Mesh, Model, Role};

const MIRROR: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// The model so far, and the copies of meshes that transforms have been baked into.
struct Builder {
    model: Model,
    copies: FxHashMap<(usize, [u64; 9]), usize>,
    numbers: Budget,
}

fn numbers_in(mesh: &Mesh) -> usize {
    let vectors =
        mesh.positions.len() + mesh.normals.len() + mesh.colours.len() + mesh.triangles.len();
    3 * vectors + 2 * mesh.uvs.len()
}

impl Builder {
    fn baked(&mut self, mesh: usize, matrix: DMat3) -> Result<usize> {
        let key = (mesh, matrix.to_cols_array().map(f64::to_bits));
        if !self.copies.contains_key(&key) {
            let copy = self.model.meshes[mesh].transformed(matrix);
            self.numbers.spend(numbers_in(&copy))?;
            self.copies.insert(key, self.model.meshes.len());
            self.model.meshes.push(copy);
        }
        Ok(self.copies[&key])
    }
}

/// Splits a matrix into a rotation, a positive scale, and what is left to bake into the mesh.
fn split(matrix: DMat3) -> (DQuat, DVec3, Option<DMat3>) {
    let mirror = (matrix.determinant() < 0.0).then_some(DMat3::from_diagonal(MIRROR));
    let proper = matrix * mirror.unwrap_or(DMat3::IDENTITY);
    let scale = DVec3::new(proper.x_axis.length(), proper.y_axis.length(), proper.z_axis.length());
    let turn = proper * DMat3::from_diagonal(scale.recip());
    // Exporters round matrices to single precision.
    if (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 1e-5) {
        (DQuat::from_mat3(&turn).normalize(), scale, mirror)
    } else {
        (DQuat::IDENTITY, DVec3::ONE, Some(matrix))
    }
}

impl Asset {
    /// The static geometry of the default scene.
    pub(crate) fn to_model(&self) -> Result<Model> {
        self.to_model_with_nodes().map(|(model, _)| model)
    }

    /// Likewise, with the node that each instance came from.
    pub(crate) fn to_model_with_nodes(&self) -> Result<(Model, Vec<usize>)> {
        let mut nodes = Vec::new();
        let mut builder = Builder {
            model: Model::default(),
            copies: FxHashMap::default(),
            numbers: self.number_budget(),
        };
        // Names are copied for each primitive and each material, so they too could swell.
        let mut names = Budget::new("the size in bytes of the names", MAX_BYTES / 8);
        for (index, material) in self.document.materials.iter().enumerate() {
            let material = self.material(index, material);
            names.spend(material.texture.as_ref().map_or(0, |texture| texture.name.len()))?;
            builder.model.materials.push(material);
        }
        let meshes = self.add_meshes(&mut builder)?;
        let parents = self.parents()?;
        let placements = self.placements(&parents)?;
        let offsets = self.bind_offsets(&placements);
        let mut is_joint = vec![false; parents.len()];
        self.document
            .skins
            .iter()
            .flat_map(|skin| &skin.joints)
            .for_each(|&joint| is_joint[joint] = true);

        for index in self.scene_nodes(&parents, true) {
            let node = &self.document.nodes[index];
            let json = &self.json["nodes"][index];
            let Some(mesh) = node.mesh else {
                if !is_joint[index] && json["extensions"].get("KHR_lights_punctual").is_none() {
                    builder.model.markers.extend(marker(node, placements[index]));
                }
                continue;
            };
            let placement = node.skin.map_or(placements[index], |skin| offsets[skin]);
            let (scale, rotation, _) = node.parts();
            let stands_alone =
                parents[index].is_none() && node.matrix.is_none() && node.skin.is_none();
            let (rotation, scale, rest) = if stands_alone && scale.min_element() > 0.0 {
                (rotation, scale, None)
            } else {
                split(placement.matrix3)
            };
            let name = node.name.clone().unwrap_or_else(|| format!("node-{index}"));
            for (part, mesh) in meshes[mesh].clone().enumerate() {
                names.spend(name.len())?;
                let mesh = rest.map_or(Ok(mesh), |matrix| builder.baked(mesh, matrix))?;
                // `format!` would leave each name with twice the room that it was charged for.
                let suffix = if part == 0 { String::new() } else { format!(".{part}") };
                let name = [name.as_str(), &suffix].concat();
                let solid = self.is_solid(index);
                nodes.push(index);
                builder.model.instances.push(Instance {
                    name,
                    mesh,
                    position: placement.translation,
                    rotation,
                    scale,
                    solid,
                    role: Role::Prop,
                });
            }
        }
        let Builder { mut model, mut numbers, .. } = builder;
        model.bake_extreme_scales(|mesh| numbers.spend(numbers_in(mesh)))?;
        model.meshes.iter_mut().for_each(|mesh| mesh.convex = mesh.convex && mesh.has_volume());
        model.validate()?;
        Ok((model, nodes))
    }

    pub(super) fn is_solid(&self, node: usize) -> bool {
        self.json["nodes"][node]["extras"]["solid"] != false
    }

    fn material(&self, index: usize, material: &document::Material) -> Material {
        let surface = material.surface();
        let [red, green, blue, _] = surface.base_color_factor.unwrap_or([1.0; 4]).map(clamp_colour);
        let slot = surface.base_color_texture.as_ref();
        let image = slot.and_then(|slot| self.document.textures[slot.index].images().next());
        let name = material.name.clone().unwrap_or_else(|| format!("material-{index}"));
        let texture = image.and_then(|image| self.images[image].clone());
        Material { texture, ..Material::new(name, [red, green, blue]) }
    }

    /// Returns the model's meshes that each of the file's became.
    fn add_meshes(&self, builder: &mut Builder) -> Result<Vec<Range<usize>>> {
        let document = &self.document;
        let mut ranges = Vec::new();
        let mut uses = vec![0_usize; document.accessors.len()];
        for primitive in document.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            uses[primitive.attributes["POSITION"]] += 1;
        }
        let plain = document.materials.len();
        for (index, source) in document.meshes.iter().enumerate() {
            let first = builder.model.meshes.len();
            let convex = source.primitives.len() == 1
                && self.json["meshes"][index]["extras"]["convex"] == true;
            for primitive in &source.primitives {
                let Some(mesh) = self.mesh(primitive, uses[primitive.attributes["POSITION"]] > 1)
                else {
                    continue;
                };
                builder.numbers.spend(numbers_in(&mesh))?;
                builder.model.meshes.push(Mesh {
                    material: primitive.material.unwrap_or(plain),
                    convex,
                    ..mesh
                });
            }
            ranges.push(first..builder.model.meshes.len());
        }
        if builder.model.meshes.iter().any(|mesh| mesh.material == plain) {
            builder.model.materials.push(Material::new("default", [1.0; 3]));
        }
        Ok(ranges)
    }

    /// Where each skin puts a mesh in its bind pose. The mesh's own node has no say.
    fn bind_offsets(&self, placements: &[DAffine3]) -> Vec<DAffine3> {
        let offset = |skin: &document::Skin| {
            let first = skin.inverse_bind_matrices.map(|matrices| self.vectors::<16>(matrices)[0]);
            let inverse = first
                .map_or(DMat4::IDENTITY, |matrix| DMat4::from_cols_array(&matrix.map(f64::from)));
            placements[skin.joints[0]] * DAffine3::from_mat4(inverse)
        };
        self.document.skins.iter().map(offset).collect()
    }

    /// The nodes of the default scene, parents first. A file with no scene shows every node.
    pub(super) fn scene_nodes(
        &self,
        parents: &[Option<usize>],
        skips_hidden: bool,
    ) -> impl Iterator<Item = usize> {
        let scene = self.document.scenes.get(self.document.scene.unwrap_or(0));
        let mut pending =
            scene.map_or_else(|| roots(parents).collect(), |scene| scene.nodes.clone());
        pending.reverse();
        let is_shown = move |&node: &usize| {
            !skips_hidden
                || self.json["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] != false
        };
        std::iter::from_fn(move || {
            let node = std::iter::from_fn(|| pending.pop()).find(is_shown)?;
            pending.extend(self.document.nodes[node].children.iter().rev());
            Some(node)
        })
    }
}

fn marker(node: &Node, placement: DAffine3) -> Option<Marker> {
    let name = node.name.as_ref().filter(|_| node.children.is_empty() && node.camera.is_none())?;
    let back = placement.matrix3.z_axis;
    Some(Marker::new(name, placement.translation, libm::atan2(back.x, back.z)))
}
