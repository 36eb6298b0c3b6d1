//! Rewrites a checked file in the plainest glTF that shows the same, for an engine's loader.
//!
//! Loaders differ in what else they can take: Godot's has no fans, no quantized vertices, and no
//! transform that flattens a node.

use glam::{DMat3, DMat4, DQuat, DVec3, DVec4};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::document::{Component, Interpolation, LINE_LOOP, LINES, Primitive, Shape, TRIANGLES};
use super::edit::{items, push, remove, retain};
use super::slips::unit_rotation;
use super::{Asset, Result, optics};

/// A scale of 0 becomes this share of the node's greatest, which is as flat to the eye.
const THINNEST: f64 = 1e-6;

/// What an accessor's numbers stand for, where that decides which are sound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Numbers,
    Normals,
    Rotations,
    Scales,
}

struct Rewriter<'a> {
    asset: &'a Asset,
    json: Value,
    /// The bytes of the new accessors.
    buffer: Vec<u8>,
    rewritten: FxHashMap<(usize, Meaning, bool), usize>,
}

impl Asset {
    /// Nodes and materials keep their indices.
    pub(crate) fn simplified(mut self) -> Result<Self> {
        let parents = self.parents()?;
        let shown = Vec::from_iter(self.scene_nodes(&parents, false));
        let json = self.json.take();
        let mut rewriter =
            Rewriter { asset: &self, json, buffer: Vec::new(), rewritten: FxHashMap::default() };
        rewriter.rewrite_primitives();
        rewriter.rewrite_animations();
        rewriter.rewrite_nodes(&shown);
        rewriter.bring_targets_into_scene(&parents);
        if self.document.buffer_views.is_empty() {
            // Godot complains of a GLB that has no binary part.
            rewriter.add_accessor(
                json!({ "type": "SCALAR", "componentType": 5126, "count": 1 }),
                &[0; 4],
            );
        }
        let Rewriter { mut json, buffer, .. } = rewriter;
        optics::complete(&mut json);
        // Whatever is left is plain, or only changes the look.
        remove(&mut json, "extensionsRequired");
        self.json = json;
        self.buffers.push(buffer);
        self.reread()?;
        Ok(self)
    }
}

impl Rewriter<'_> {
    fn rewrite_primitives(&mut self) {
        for (mesh, primitives) in
            self.asset.document.meshes.iter().map(|it| &it.primitives).enumerate()
        {
            for (at, primitive) in primitives.iter().enumerate() {
                let mut json = self.json["meshes"][mesh]["primitives"][at].take();
                self.list_faces(primitive, &mut json);
                for (name, &accessor) in
                    primitive.attributes.iter().filter(|it| !it.0.starts_with("JOINTS_"))
                {
                    let meaning =
                        if name == "NORMAL" { Meaning::Normals } else { Meaning::Numbers };
                    json["attributes"][name] = self.as_floats(accessor, meaning, false).into();
                }
                for (target, attributes) in primitive.targets.iter().enumerate() {
                    for (name, &accessor) in attributes {
                        json["targets"][target][name] =
                            self.as_floats(accessor, Meaning::Numbers, false).into();
                    }
                }
                self.give_morphs_uvs(primitive, &mut json);
                self.json["meshes"][mesh]["primitives"][at] = json;
            }
        }
    }

    /// Godot works out the tangents of a morph target even if it has nothing to work from.
    fn give_morphs_uvs(&mut self, primitive: &Primitive, json: &mut Value) {
        let has = |name: &str| primitive.attributes.contains_key(name);
        if !primitive.targets.is_empty() && has("NORMAL") && !has("TEXCOORD_0") {
            let count = self.asset.document.accessors[primitive.attributes["POSITION"]].count;
            let accessor = json!({ "type": "VEC2", "componentType": 5126, "count": count });
            let zeros = vec![0; count * size_of::<[f32; 2]>()];
            json["attributes"]["TEXCOORD_0"] = self.add_accessor(accessor, &zeros).into();
        }
    }

    /// Makes strips, fans and loops into lists, and drops the corners of an unfinished face.
    fn list_faces(&mut self, primitive: &Primitive, json: &mut Value) {
        let corners = self.asset.corners(primitive);
        let is_whole = corners.len().is_multiple_of(primitive.corners_of_a_face());
        let (mode, listed) = match primitive.mode() {
            0 => return,
            LINES | TRIANGLES if is_whole => return,
            LINES => (LINES, corners[..corners.len() - 1].to_vec()),
            mode @ ..TRIANGLES => {
                let closing = (mode == LINE_LOOP).then(|| [corners[corners.len() - 1], corners[0]]);
                (LINES, corners.array_windows().copied().chain(closing).flatten().collect())
            }
            _ => (TRIANGLES, self.asset.triangles(primitive).unwrap_or_default().concat()),
        };
        json["mode"] = mode.into();
        let accessor = json!({ "type": "SCALAR", "componentType": 5125, "count": listed.len() });
        json["indices"] = self.add_accessor(accessor, bytemuck::cast_slice(&listed)).into();
    }

    fn rewrite_animations(&mut self) {
        for (index, animation) in self.asset.document.animations.iter().enumerate() {
            for channel in &animation.channels {
                let sampler = &animation.samplers[channel.sampler];
                let meaning = match &*channel.target.path {
                    "rotation" => Meaning::Rotations,
                    "scale" => Meaning::Scales,
                    _ => Meaning::Numbers,
                };
                let is_spline = sampler.interpolation == Interpolation::CubicSpline;
                self.json["animations"][index]["samplers"][channel.sampler]["output"] =
                    self.as_floats(sampler.output, meaning, is_spline).into();
            }
        }
    }

    /// Some loaders draw every node of a file, whichever scene it is in.
    fn rewrite_nodes(&mut self, shown: &[usize]) {
        let mut is_shown = vec![false; self.asset.document.nodes.len()];
        shown.iter().for_each(|&node| is_shown[node] = true);
        for animation in items(&mut self.json, "animations") {
            retain(animation, "channels", |channel| {
                let node = channel["target"]["node"].as_u64();
                node.is_some_and(|node| is_shown[node as usize])
                    || channel["target"]["path"] != "weights"
            });
        }
        retain(&mut self.json, "animations", |animation| animation.get("channels").is_some());
        let nodes = items(&mut self.json, "nodes").zip(&self.asset.document.nodes).zip(is_shown);
        for ((json, node), is_shown) in nodes {
            for member in ["mesh", "skin", "weights", "camera", "extensions"] {
                if !is_shown {
                    remove(json, member);
                }
            }
            if let Some(scale) = node.scale {
                json["scale"] = json!(with_thickness(scale.into()).to_array());
            }
            if let Some(matrix) = &node.matrix {
                let matrix = DMat4::from_cols_array(matrix);
                let mut mended = DMat4::from_mat3(invertible(DMat3::from_mat4(matrix)));
                mended.w_axis = matrix.w_axis.with_w(1.0);
                json["matrix"] = json!(mended.to_cols_array());
            }
        }
    }

    /// A skin or an animation cannot be bound to a node that is in no scene.
    fn bring_targets_into_scene(&mut self, parents: &[Option<usize>]) {
        let document = &self.asset.document;
        let index = document.scene.unwrap_or(0);
        let Some(scene) = document.scenes.get(index) else { return };
        let mut roots = FxHashSet::from_iter(scene.nodes.iter().copied());
        let joints = document.skins.iter().flat_map(|skin| skin.joints.iter().copied());
        let channels = document.animations.iter().flat_map(|animation| &animation.channels);
        for target in joints.chain(channels.filter_map(|channel| channel.target.node)) {
            let root = std::iter::successors(Some(target), |&node| parents[node]).last();
            if let Some(root) = root.filter(|&root| roots.insert(root)) {
                push(&mut self.json["scenes"][index], "nodes", root.into());
            }
        }
    }

    /// The accessor itself if it holds sound floats side by side, and otherwise a copy that does. In a
    /// spline, each value lies between two tangents.
    fn as_floats(&mut self, index: usize, meaning: Meaning, is_spline: bool) -> usize {
        if let Some(&known) = self.rewritten.get(&(index, meaning, is_spline)) {
            return known;
        }
        let accessor = &self.asset.document.accessors[index];
        let mut is_plain = accessor.component_type == Component::F32
            && accessor.sparse.is_none()
            && accessor.buffer_view.is_some();
        let mut floats = Vec::with_capacity(accessor.numbers());
        self.asset.for_each_element(index, |numbers| {
            let is_tangent = is_spline && floats.len() / numbers.len() % 3 != 1;
            let start = floats.len();
            floats.extend(numbers.iter().map(|&it| if it.is_finite() { it as f32 } else { 0.0 }));
            mend(&mut floats[start..], if is_tangent { Meaning::Numbers } else { meaning });
            is_plain &=
                floats[start..].iter().zip(numbers).all(|(new, old)| f64::from(*new) == *old);
        });
        let mut found = index;
        if !is_plain {
            let old = &self.json["accessors"][index];
            let mut new =
                json!({ "type": old["type"], "componentType": 5126, "count": accessor.count });
            if accessor.shape == Shape::Vec3 {
                let points = floats.as_chunks().0.iter().copied().map(glam::Vec3::from_array);
                new["min"] =
                    json!(points.clone().reduce(glam::Vec3::min).unwrap_or_default().to_array());
                new["max"] = json!(points.reduce(glam::Vec3::max).unwrap_or_default().to_array());
            }
            found = self.add_accessor(new, bytemuck::cast_slice(&floats));
        }
        self.rewritten.insert((index, meaning, is_spline), found);
        found
    }

    fn add_accessor(&mut self, mut accessor: Value, bytes: &[u8]) -> usize {
        let view = json!({
            "buffer": self.asset.buffers.len(),
            "byteOffset": self.buffer.len(),
            "byteLength": bytes.len(),
        });
        self.buffer.extend_from_slice(bytes);
        accessor["bufferView"] = push(&mut self.json, "bufferViews", view).into();
        push(&mut self.json, "accessors", accessor)
    }
}

/// Leaves an element that is sound exactly as it is.
fn mend(element: &mut [f32], meaning: Meaning) {
    let wide =
        DVec4::from_array(std::array::from_fn(|at| element.get(at).map_or(0.0, |&it| it.into())));
    let is_unit = (wide.length_squared() - 1.0).abs() < 1e-5;
    let mended = match meaning {
        Meaning::Normals if !is_unit => wide.truncate().normalize_or(DVec3::Y).extend(0.0),
        Meaning::Rotations if !is_unit => unit_rotation(DQuat::from_vec4(wide)).into(),
        Meaning::Scales => with_thickness(wide.truncate()).extend(0.0),
        _ => return,
    };
    element.iter_mut().zip(mended.to_array()).for_each(|(old, new)| *old = new as f32);
}

fn with_thickness(scale: DVec3) -> DVec3 {
    let greatest = scale.abs().max_element();
    let least = THINNEST * if greatest < THINNEST * THINNEST { 1.0 } else { greatest };
    DVec3::select(scale.abs().cmplt(DVec3::splat(least * THINNEST)), DVec3::splat(least), scale)
}

/// A matrix that flattens space is given a little thickness along what it lost.
fn invertible(matrix: DMat3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let largest =
        |matrix: DMat3| matrix.to_cols_array().into_iter().fold(0.0, |a, b| b.abs().max(a));
    let size = largest(matrix);
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    if largest(cofactors) <= THINNEST * THINNEST * size * size {
        // A line or a point shows nothing.
        DMat3::IDENTITY * THINNEST
    } else if matrix.determinant().abs() < THINNEST * size * largest(cofactors) {
        matrix + cofactors * (10.0 * THINNEST * size / largest(cofactors))
    } else {
        matrix
    }
}
