//! Turns each GPU instance into a node, which every loader can read.

use std::collections::BTreeMap;

use glam::{DQuat, Vec4};
use serde_json::{Value, json};

use super::accessor::Range;
use super::document::Shape;
use super::edit::{push, remove};
use super::slips::unit_rotation;
use super::{Asset, Budget, Result, malformed, require};

const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// Each takes about a kilobyte as a node.
const MAX_GPU_INSTANCES: u64 = 1 << 18;
const MAX_NAME_BYTES: usize = 200;

/// An instance's attributes, with the members of a node that they become.
const ATTRIBUTES: [(&str, &str, Shape); 3] = [
    ("TRANSLATION", "translation", Shape::Vec3),
    ("ROTATION", "rotation", Shape::Vec4),
    ("SCALE", "scale", Shape::Vec3),
];

impl Asset {
    /// The instances become children of their node, and take over its mesh. Only the JSON is changed, and
    /// the result is whether it was.
    pub(super) fn expand_instances(&mut self, ranges: &[Range]) -> Result<bool> {
        let mut budget = Budget::new("the number of GPU instances", MAX_GPU_INSTANCES);
        let mut is_changed = false;
        for index in 0..self.document.nodes.len() {
            let node = &self.json["nodes"][index];
            let attributes = &node["extensions"][EXTENSION]["attributes"];
            let attributes: BTreeMap<String, usize> =
                serde_json::from_value(attributes.clone()).unwrap_or_default();
            let Some(&first) = attributes.values().next().filter(|_| node.get("mesh").is_some())
            else {
                continue;
            };
            let count = self.document.accessors[first].count;
            budget.spend(count)?;
            is_changed = true;
            let mut instances = vec![template(node); count];
            let place = format!("/nodes/{index}/extensions/{EXTENSION}");
            require(node.get("skin").is_none(), &place, "a skinned mesh cannot have instances")?;
            for (name, member, shape) in ATTRIBUTES {
                let Some(&at) = attributes.get(name) else { continue };
                let accessor = &self.document.accessors[at];
                if accessor.shape != shape || accessor.count != count || !ranges[at].finite {
                    return Err(malformed(
                        place,
                        format_args!("its {name} is not {count} finite vectors"),
                    ));
                }
                for (instance, value) in instances.iter_mut().zip(self.values_of(at, shape)) {
                    instance[member] = value;
                }
            }
            for instance in instances {
                let child = push(&mut self.json, "nodes", instance);
                push(&mut self.json["nodes"][index], "children", child.into());
            }
            let node = &mut self.json["nodes"][index];
            remove(node, "mesh");
            // With neither a mesh nor children, it would pass for a marker.
            if count == 0 {
                remove(node, "name");
            }
            remove(&mut node["extensions"], EXTENSION);
        }
        Ok(is_changed)
    }

    fn values_of(&self, accessor: usize, shape: Shape) -> Vec<Value> {
        if shape == Shape::Vec3 {
            return self.vectors::<3>(accessor).into_iter().map(|vector| json!(vector)).collect();
        }
        let unit = |parts| unit_rotation(DQuat::from_vec4(Vec4::from_array(parts).as_dvec4()));
        self.vectors(accessor).into_iter().map(|parts| json!(unit(parts).to_array())).collect()
    }
}

fn template(node: &Value) -> Value {
    let mut instance = json!({ "mesh": node["mesh"] });
    if let Some(name) = node["name"].as_str() {
        instance["name"] = name[..name.floor_char_boundary(MAX_NAME_BYTES)].into();
    }
    if node["extras"]["solid"] == false {
        instance["extras"] = json!({ "solid": false });
    }
    instance
}
