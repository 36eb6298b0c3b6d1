//! Gives cameras and lights every number that a loader looks for, within the range that it takes.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::edit::items;

/// In radians: a little inside 1° to 179°.
const FIELDS_OF_VIEW: RangeInclusive<f64> = 0.018..=3.12;
const DISTANCES: RangeInclusive<f64> = 1e-4..=1e9;

/// Their types have been checked.
pub(super) fn complete(json: &mut Value) {
    items(json, "cameras").for_each(complete_camera);
    if let Some(lights) = json.pointer_mut("/extensions/KHR_lights_punctual") {
        items(lights, "lights").filter(|light| light["type"] == "spot").for_each(complete_spot);
    }
}

fn complete_camera(camera: &mut Value) {
    let is_perspective = camera["type"] == "perspective";
    let lens = object(camera, if is_perspective { "perspective" } else { "orthographic" });
    let near = settle(lens, "znear", 0.05, DISTANCES);
    if is_perspective {
        settle(lens, "yfov", 1.0, FIELDS_OF_VIEW);
    } else {
        let height = settle(lens, "ymag", 1.0, DISTANCES);
        settle(lens, "xmag", height, DISTANCES);
    }
    // A perspective camera may have no far plane.
    if !is_perspective || lens.get("zfar").is_some() {
        settle(lens, "zfar", 4000.0, 1.001 * near..=f32::MAX.into());
    }
}

fn complete_spot(light: &mut Value) {
    let cone = object(light, "spot");
    let outer = settle(cone, "outerConeAngle", FRAC_PI_4, 1e-3..=FRAC_PI_2);
    settle(cone, "innerConeAngle", 0.0, 0.0..=0.999 * outer);
}

fn object<'a>(json: &'a mut Value, member: &str) -> &'a mut Value {
    if !json[member].is_object() {
        json[member] = json!({});
    }
    &mut json[member]
}

fn settle(json: &mut Value, member: &str, default: f64, range: RangeInclusive<f64>) -> f64 {
    let number = json[member].as_f64().unwrap_or(default).clamp(*range.start(), *range.end());
    json[member] = number.into();
    number
}
