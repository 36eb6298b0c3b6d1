//! Mends what exporters spell against the letter of glTF, where only one thing can be meant.

use glam::DQuat;
use serde_json::{Value, json};

use super::edit::{items, remove, retain_slots};

/// Indices that may be left out, for which some exporters write −1.
const OPTIONAL_INDICES: [&str; 9] = [
    "scene",
    "mesh",
    "skin",
    "camera",
    "material",
    "indices",
    "sampler",
    "skeleton",
    "inverseBindMatrices",
];

/// Nothing has been checked yet, so any value may have any type.
pub(super) fn mend(json: &mut Value) {
    drop_absent_members(json);
    if let Some(version) = json.pointer_mut("/asset/version").filter(|it| **it == "2" || **it == 2)
    {
        *version = "2.0".into();
    }
    if json["scenes"].as_array().is_none_or(Vec::is_empty) {
        remove(json, "scene");
    }
    for view in items(json, "bufferViews").filter(|view| view["byteStride"] == 0) {
        remove(view, "byteStride");
    }
    for image in items(json, "images").filter(|image| image.get("bufferView").is_some()) {
        remove(image, "uri");
    }
    items(json, "materials").for_each(mend_material);
    items(json, "nodes").for_each(mend_node);
}

/// A null, or an index of −1, stands for a member that is left out.
fn drop_absent_members(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_absent_members),
        Value::Object(members) => {
            let is_no_index =
                |key: &str, value: &Value| OPTIONAL_INDICES.contains(&key) && *value == -1;
            members.retain(|key, value| !value.is_null() && !is_no_index(key, value));
            let inner = members.iter_mut().filter(|(key, _)| *key != "extras");
            inner.for_each(|(_, member)| drop_absent_members(member));
        }
        _ => {}
    }
}

fn mend_material(material: &mut Value) {
    retain_slots(material, &|slot| slot["index"] != -1 && *slot != json!({}));
    match material.pointer_mut("/pbrMetallicRoughness/baseColorFactor") {
        Some(Value::Array(colour)) if colour.len() == 3 => colour.push(1.into()),
        _ => {}
    }
    match material.get_mut("emissiveFactor") {
        Some(Value::Array(colour)) if colour.len() == 4 => colour.truncate(3),
        _ => {}
    }
}

fn mend_node(node: &mut Value) {
    // Every loader prefers the matrix.
    if node.get("matrix").is_some() {
        for part in ["translation", "rotation", "scale"] {
            remove(node, part);
        }
    }
    let rotation = serde_json::from_value(node["rotation"].clone()).map(DQuat::from_array);
    // Normalizing one that is near enough would change the last bit of what was written.
    if let Some(rotation) = rotation.ok().filter(|it| (it.length_squared() - 1.0).abs() >= 1e-12) {
        node["rotation"] = json!(unit_rotation(rotation).to_array());
    }
}

/// Four zeros mean no turn at all.
pub(super) fn unit_rotation(rotation: DQuat) -> DQuat {
    Some(rotation.normalize()).filter(|unit| unit.is_normalized()).unwrap_or(DQuat::IDENTITY)
}
