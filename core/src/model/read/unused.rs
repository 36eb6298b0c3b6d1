//! Drops the parts of a document that can have no effect, such as a primitive with no triangle.
//!
//! Exporters leave them behind and viewers pass over them, but an engine's loader may give up.

use serde_json::{Value, json};

use super::document::{Animation, Channel, Document, Primitive, Shape};
use super::edit::{items, remove, renumber, retain, retain_indices, retain_slots};

/// `document` is `json` as it was, with every index checked.
pub(super) fn drop_unused(json: &mut Value, document: &Document) {
    drop_empty_meshes(json, document);
    drop_idle_skins_and_weights(json, document);
    drop_idle_channels(json, document);
    drop_empty_textures(json, document);
    drop_repeated_roots(json, document);
    // Nothing uses these now, but they would still be refused.
    for accessor in items(json, "accessors").filter(|accessor| accessor["count"] == 0) {
        *accessor = json!({ "type": accessor["type"], "componentType": accessor["componentType"], "count": 1 });
    }
}

impl Document {
    fn draws(&self, primitive: &Primitive) -> bool {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return false };
        let vertices = self.accessors[positions].count;
        let corners = primitive.indices.map_or(vertices, |indices| self.accessors[indices].count);
        vertices > 0 && corners >= primitive.corners_of_a_face()
    }

    /// The primitives of a node that draw something.
    fn primitives_of(&self, node: usize) -> impl Iterator<Item = &Primitive> {
        let mesh = self.nodes[node].mesh.map(|mesh| &self.meshes[mesh]);
        mesh.into_iter().flat_map(|mesh| &mesh.primitives).filter(|primitive| self.draws(primitive))
    }

    fn morph_targets_of(&self, node: usize) -> usize {
        self.primitives_of(node).next().map_or(0, |first| first.targets.len())
    }

    fn has_effect(&self, animation: &Animation, channel: &Channel) -> bool {
        let sampler = animation.samplers.get(channel.sampler);
        let has_keys = sampler.is_none_or(|sampler| self.accessors[sampler.input].count > 0);
        // A channel with no node has its target in an extension, and none of those is kept.
        has_keys
            && channel.target.node.is_some_and(|node| match &*channel.target.path {
                "weights" => self.morph_targets_of(node) > 0,
                path => ["translation", "rotation", "scale"].contains(&path),
            })
    }
}

fn drop_empty_meshes(json: &mut Value, document: &Document) {
    let mut kept_meshes = Vec::new();
    for (json, mesh) in items(json, "meshes").zip(&document.meshes) {
        for (json, primitive) in items(json, "primitives").zip(&mesh.primitives) {
            drop_idle_attributes(json, primitive, document);
        }
        let kept =
            Vec::from_iter(mesh.primitives.iter().map(|primitive| document.draws(primitive)));
        retain_indices(json, "primitives", &kept);
        let first = kept.iter().position(|&is_kept| is_kept);
        fit_weights(json, first.map_or(0, |first| mesh.primitives[first].targets.len()));
        kept_meshes.push(first.is_some());
    }
    let new_indices = retain_indices(json, "meshes", &kept_meshes);
    items(json, "nodes").for_each(|node| renumber(node, "mesh", &new_indices));
}

/// Joints are nothing without weights, and loaders work out tangents by themselves.
fn drop_idle_attributes(json: &mut Value, primitive: &Primitive, document: &Document) {
    for (name, &index) in &primitive.attributes {
        let accessor = &document.accessors[index];
        let lacks = |partner: &str, set: &str| {
            let partner = primitive.attributes.get(&format!("{partner}_{set}"));
            partner.is_none_or(|&partner| document.accessors[partner].count == 0)
        };
        let is_idle = match name.split_once('_') {
            Some(("JOINTS", set)) => lacks("WEIGHTS", set),
            Some(("WEIGHTS", set)) => lacks("JOINTS", set),
            _ => name == "TANGENT" && accessor.shape != Shape::Vec4,
        };
        if is_idle || accessor.count == 0 {
            remove(&mut json["attributes"], name);
        }
    }
    // A morph target can only change an attribute that is there.
    let attributes = json["attributes"].clone();
    for target in items(json, "targets").filter_map(Value::as_object_mut) {
        target.retain(|name, _| attributes.get(name).is_some());
    }
}

/// A morph target with no weight has a weight of 0.
fn fit_weights(json: &mut Value, targets: usize) {
    if let Some(Value::Array(weights)) = json.get_mut("weights") {
        weights.resize(targets, 0.into());
    }
    retain(json, "weights", |_| true);
}

fn drop_idle_skins_and_weights(json: &mut Value, document: &Document) {
    let is_skinned = |primitive: &Primitive| {
        ["JOINTS_0", "WEIGHTS_0"].iter().all(|name| primitive.attributes.contains_key(*name))
    };
    let kept = Vec::from_iter(document.skins.iter().map(|skin| !skin.joints.is_empty()));
    let new_indices = retain_indices(json, "skins", &kept);
    for (index, node) in items(json, "nodes").enumerate() {
        renumber(node, "skin", &new_indices);
        if node.get("skin").is_some() && !document.primitives_of(index).any(is_skinned) {
            remove(node, "skin");
        }
        if node.get("weights").is_some() {
            fit_weights(node, document.morph_targets_of(index));
        }
    }
}

fn drop_idle_channels(json: &mut Value, document: &Document) {
    for (json, animation) in items(json, "animations").zip(&document.animations) {
        let kept = animation.channels.iter().map(|channel| document.has_effect(animation, channel));
        retain_indices(json, "channels", &Vec::from_iter(kept));
    }
    retain(json, "animations", |animation| animation.get("channels").is_some());
}

fn drop_empty_textures(json: &mut Value, document: &Document) {
    let kept = document.textures.iter().map(|texture| texture.images().next().is_some());
    let new_indices = retain_indices(json, "textures", &Vec::from_iter(kept));
    for material in items(json, "materials") {
        retain_slots(material, &|slot| {
            renumber(slot, "index", &new_indices);
            slot.get("index").is_some()
        });
    }
}

/// Some exporters list every node in the scene, and not only the roots.
fn drop_repeated_roots(json: &mut Value, document: &Document) {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        node.children.iter().for_each(|&child| parents[child] = Some(parent));
    }
    for (json, scene) in items(json, "scenes").zip(&document.scenes) {
        let listed = rustc_hash::FxHashSet::from_iter(scene.nodes.iter().copied());
        let mut seen = rustc_hash::FxHashSet::default();
        let is_root = |&node: &usize| {
            seen.insert(node) && parents[node].is_none_or(|parent| !listed.contains(&parent))
        };
        retain_indices(json, "nodes", &Vec::from_iter(scene.nodes.iter().map(is_root)));
    }
}
