//! Checks the JSON alone: that every index points at something, and the shape of what engines read.

use serde_json::Value;

use super::{Result, malformed, require};

const LIGHTS: &str = "extensions/KHR_lights_punctual/lights";

/// Where indices stand, and the list that each points into. `#` is every item of an array, and `*`
/// every member of an object.
const REFERENCES: [(&str, &str); 27] = [
    ("scene", "scenes"),
    ("scenes/#/nodes/#", "nodes"),
    ("nodes/#/children/#", "nodes"),
    ("nodes/#/mesh", "meshes"),
    ("nodes/#/skin", "skins"),
    ("nodes/#/camera", "cameras"),
    ("nodes/#/extensions/KHR_lights_punctual/light", LIGHTS),
    ("nodes/#/extensions/EXT_mesh_gpu_instancing/attributes/*", "accessors"),
    ("meshes/#/primitives/#/attributes/*", "accessors"),
    ("meshes/#/primitives/#/targets/#/*", "accessors"),
    ("meshes/#/primitives/#/indices", "accessors"),
    ("meshes/#/primitives/#/material", "materials"),
    ("meshes/#/primitives/#/extensions/KHR_materials_variants/mappings/#/material", "materials"),
    ("accessors/#/bufferView", "bufferViews"),
    ("accessors/#/sparse/indices/bufferView", "bufferViews"),
    ("accessors/#/sparse/values/bufferView", "bufferViews"),
    ("bufferViews/#/buffer", "buffers"),
    ("images/#/bufferView", "bufferViews"),
    ("textures/#/source", "images"),
    ("textures/#/extensions/*/source", "images"),
    ("textures/#/sampler", "samplers"),
    ("skins/#/joints/#", "nodes"),
    ("skins/#/skeleton", "nodes"),
    ("skins/#/inverseBindMatrices", "accessors"),
    ("animations/#/samplers/#/input", "accessors"),
    ("animations/#/samplers/#/output", "accessors"),
    ("animations/#/channels/#/target/node", "nodes"),
];

/// Objects that no reference above passes through. serde would take an array for one, and then read
/// indices from it that were never checked.
const OTHER_OBJECTS: [&str; 5] = [
    "buffers/#",
    "cameras/#",
    "materials/#/pbrMetallicRoughness",
    "samplers/#",
    "extensions/KHR_lights_punctual/lights/#",
];

/// Arrays of numbers that only an engine reads, and their lengths.
const VECTORS: [(&str, usize); 4] = [
    ("materials/#/emissiveFactor", 3),
    ("materials/#/extensions/*/specularColorFactor", 3),
    ("materials/#/extensions/KHR_materials_pbrSpecularGlossiness/specularFactor", 3),
    ("extensions/KHR_lights_punctual/lights/#/color", 3),
];

/// Says what is wrong with a value, and where under it.
type Checked = Result<(), (String, String)>;

pub(super) fn check(json: &Value) -> Result<()> {
    let version = json["asset"]["version"].as_str().unwrap_or_default();
    require(version.starts_with("2."), "/asset/version", "it must be \"2.0\"")?;
    let length = |list: &str| {
        json.pointer(&format!("/{list}")).and_then(Value::as_array).map_or(0, Vec::len)
    };
    let follow = |pattern: &str, test: &dyn Fn(&Value) -> Checked| {
        visit(json, &Vec::from_iter(pattern.split('/')), test)
            .map_err(|(place, cause)| malformed(place, cause))
    };
    for pattern in OTHER_OBJECTS {
        follow(&format!("{pattern}/*"), &|_| Ok(()))?;
    }
    for (pattern, list) in REFERENCES {
        let length = length(list);
        follow(pattern, &|value| check_index(value, list, length))?;
    }
    for (pattern, length) in VECTORS {
        follow(pattern, &|value| check_vector(value, length))?;
    }
    follow("cameras/#", &|camera| check_kind(camera, &["perspective", "orthographic"]))?;
    follow(&format!("{LIGHTS}/#"), &|light| check_kind(light, &["directional", "point", "spot"]))?;
    let textures = length("textures");
    follow("materials/#", &|material| check_textures(material, textures))
}

fn visit(value: &Value, pattern: &[&str], test: &dyn Fn(&Value) -> Checked) -> Checked {
    let Some((&step, rest)) = pattern.split_first() else { return test(value) };
    match (step, value) {
        ("#", Value::Array(items)) => items
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| under(index, visit(item, rest, test))),
        ("#", _) => Err((String::new(), "it must be an array".into())),
        ("*", Value::Object(members)) => {
            members.iter().try_for_each(|(key, member)| under(key, visit(member, rest, test)))
        }
        (key, Value::Object(members)) => {
            members.get(key).map_or(Ok(()), |member| under(key, visit(member, rest, test)))
        }
        _ => Err((String::new(), "it must be an object".into())),
    }
}

fn under(step: impl std::fmt::Display, verdict: Checked) -> Checked {
    verdict.map_err(|(place, cause)| (format!("/{step}{place}"), cause))
}

fn check_index(value: &Value, list: &str, length: usize) -> Checked {
    let cause = match value.as_u64() {
        Some(index) if index < length as u64 => return Ok(()),
        Some(index) => format!("{index} is not an index into the {length} {list}"),
        None => format!("it must be an index into {list}"),
    };
    Err((String::new(), cause))
}

/// Godot crashes on a camera that has no type.
fn check_kind(object: &Value, kinds: &[&str]) -> Checked {
    if kinds.iter().any(|kind| object["type"] == *kind) {
        return Ok(());
    }
    Err(("/type".into(), format!("it must be one of {}", kinds.join(", "))))
}

fn check_vector(value: &Value, length: usize) -> Checked {
    match value.as_array() {
        Some(items) if items.len() == length && items.iter().all(Value::is_number) => Ok(()),
        _ => Err((String::new(), format!("it must be {length} numbers"))),
    }
}

fn check_slot(slot: &Value, textures: usize) -> Checked {
    under("index", check_index(&slot["index"], "textures", textures))?;
    ["offset", "scale"].into_iter().try_for_each(|key| {
        visit(slot, &["extensions", "KHR_texture_transform", key], &|value| check_vector(value, 2))
    })
}

/// In the core and in every material extension, a texture's slot is named `…Texture`.
fn check_textures(value: &Value, textures: usize) -> Checked {
    let mut members = value.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras");
    members.try_for_each(|(key, member)| {
        let verdict = if key.ends_with("Texture") {
            check_slot(member, textures)
        } else {
            check_textures(member, textures)
        };
        under(key, verdict)
    })
}
