//! The `baked-pbr-v1` profile, in which a lightmap travels as a material's emissive texture.

use std::collections::BTreeMap;

use serde_json::Value;

use super::report::items;
use crate::model::Texture;
use crate::model::read::Asset;

/// A material's baked light. The GLB has it as the emissive texture, which a host replaces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lightmap {
    /// The diffuse light that falls on the surface, in sRGB, laid out by `TEXCOORD_1`.
    pub texture: Texture,
    /// What that light is multiplied by; 1 unless given.
    pub intensity: f32,
    /// What the material really emits, in linear RGB; black unless given.
    pub emissive: [f32; 3],
    /// What that colour is multiplied by; 0 unless given.
    pub emissive_intensity: f32,
    /// Whether the sky's light is baked in, so that the environment should add only reflections.
    pub includes_environment: bool,
}

/// Takes a code, a JSON pointer into the model, and a message.
type ReportFault<'a> = &'a mut dyn FnMut(&'static str, String, &str);

/// The lightmaps that can be used, by the index of their material.
pub(super) fn read(asset: &Asset, report_fault: ReportFault) -> BTreeMap<usize, Lightmap> {
    let materials = &asset.json["materials"];
    let is_baked = |material: &Value| material["extras"]["vrataLightMap"] == true;
    let mut lightmaps: BTreeMap<_, _> = items(materials)
        .filter(|(_, material)| is_baked(material))
        .filter_map(|(index, material)| {
            Some((index, lightmap(asset, index, material, report_fault)?))
        })
        .collect();
    for (mesh, json) in items(&asset.json["meshes"]) {
        for (index, primitive) in items(&json["primitives"]) {
            if let Some(material) = primitive["material"].as_u64().map(|material| material as usize)
                && is_baked(&materials[material])
                && primitive["attributes"].get("TEXCOORD_1").is_none()
            {
                let place = format!("/meshes/{mesh}/primitives/{index}/attributes");
                report_fault(
                    "missing_baked_lightmap_uv",
                    place,
                    "its material has a lightmap, so it needs TEXCOORD_1",
                );
                lightmaps.remove(&material);
            }
        }
    }
    lightmaps
}

fn lightmap(
    asset: &Asset,
    index: usize,
    material: &Value,
    report_fault: ReportFault,
) -> Option<Lightmap> {
    let mut extras = Extras { json: &material["extras"], material: index, report_fault };
    let intensity = extras.get("vrataLightMapIntensity", number, "a finite number");
    let emissive = extras.get("vrataOriginalEmissive", colour, "three finite numbers");
    let emissive_intensity =
        extras.get("vrataOriginalEmissiveIntensity", number, "a finite number");
    let includes_environment =
        extras.get("vrataLightMapIncludesEnvironment", Value::as_bool, "true or false");

    let slot = &material["emissiveTexture"];
    let set =
        slot["extensions"]["KHR_texture_transform"].get("texCoord").unwrap_or(&slot["texCoord"]);
    let texture = slot["index"]
        .as_u64()
        .filter(|_| set == 1)
        .and_then(|texture| asset.picture(texture as usize));
    if texture.is_none() {
        let message = "a material with vrataLightMap needs an emissive texture on texCoord 1";
        report_fault(
            "invalid_baked_lightmap_material",
            format!("/materials/{index}/emissiveTexture"),
            message,
        );
    }
    Some(Lightmap {
        texture: texture?.clone(),
        intensity: intensity.unwrap_or(1.0),
        emissive: emissive.unwrap_or_default(),
        emissive_intensity: emissive_intensity.unwrap_or(0.0),
        includes_environment: includes_environment.unwrap_or(false),
    })
}

struct Extras<'a> {
    json: &'a Value,
    material: usize,
    report_fault: ReportFault<'a>,
}

impl Extras<'_> {
    fn get<T>(&mut self, key: &str, read: fn(&Value) -> Option<T>, allowed: &str) -> Option<T> {
        let value = read(self.json.get(key)?);
        if value.is_none() {
            let place = format!("/materials/{}/extras/{key}", self.material);
            (self.report_fault)(
                "invalid_baked_lightmap_extra",
                place,
                &format!("it must be {allowed}"),
            );
        }
        value
    }
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

fn colour(value: &Value) -> Option<[f32; 3]> {
    Some([number(&value[0])?, number(&value[1])?, number(&value[2])?])
}
