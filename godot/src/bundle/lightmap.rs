//! `baked-pbr-v1` materials. Godot's own lightmaps cannot be made at run time, so these use a shader.

use godot::classes::base_material_3d::{CullMode, Feature, Flags, TextureParam, Transparency};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use groundwork_core::bundle::Lightmap;
use rustc_hash::FxHashMap;
use serde_json::Value;

const SOURCE: &str = include_str!("lightmap.gdshader");

/// A shader for each set of definitions that has been needed.
#[derive(Default)]
pub struct Shaders(FxHashMap<String, Gd<Shader>>);

impl Shaders {
    /// A material that looks like `plain`, whose emissive texture is the lightmap. `json` is its glTF.
    pub fn lit(
        &mut self,
        plain: &Gd<BaseMaterial3D>,
        lightmap: &Lightmap,
        json: &Value,
    ) -> Gd<Material> {
        let mut material = ShaderMaterial::new_gd();
        material.set_name(&plain.get_name());
        material.set_shader(&self.shader(plain, lightmap, json));

        let texture = |slot| plain.get_texture(slot).to_variant();
        let [red, green, blue] = lightmap.emissive.map(|part| part * lightmap.emissive_intensity);
        let scale = plain.get_uv1_scale();
        let offset = plain.get_uv1_offset();
        let has_normals = plain.get_feature(Feature::NORMAL_MAPPING);
        let parameters = [
            ("albedo", plain.get_albedo().to_variant()),
            ("albedo_texture", texture(TextureParam::ALBEDO)),
            ("uses_vertex_colours", plain.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR).to_variant()),
            ("uv_transform", Vector4::new(scale.x, scale.y, offset.x, offset.y).to_variant()),
            ("alpha_cutoff", plain.get_alpha_scissor_threshold().to_variant()),
            ("metallic", plain.get_metallic().to_variant()),
            ("roughness", plain.get_roughness().to_variant()),
            ("metallic_roughness_texture", texture(TextureParam::ROUGHNESS)),
            ("normal_texture", texture(TextureParam::NORMAL)),
            (
                "normal_scale",
                (if has_normals { plain.get_normal_scale() } else { 0.0 }).to_variant(),
            ),
            ("occlusion_texture", texture(TextureParam::AMBIENT_OCCLUSION)),
            ("emission", Vector3::new(red, green, blue).to_variant()),
            ("lightmap", texture(TextureParam::EMISSION)),
            ("lightmap_intensity", lightmap.intensity.to_variant()),
            ("lightmap_transform", placement(&json["emissiveTexture"]).to_variant()),
        ];
        for (name, value) in parameters {
            material.set_shader_parameter(name, &value);
        }
        material.upcast()
    }

    fn shader(
        &mut self,
        plain: &Gd<BaseMaterial3D>,
        lightmap: &Lightmap,
        json: &Value,
    ) -> Gd<Shader> {
        let transparency = plain.get_transparency();
        let is_masked = transparency == Transparency::ALPHA_SCISSOR;
        let choices = [
            ("DOUBLE_SIDED", plain.get_cull_mode() == CullMode::DISABLED),
            ("MASKED", is_masked),
            ("BLENDED", !is_masked && transparency != Transparency::DISABLED),
            ("HAS_NORMAL_MAP", plain.get_feature(Feature::NORMAL_MAPPING)),
            ("OCCLUSION_ON_UV2", json["occlusionTexture"]["texCoord"] == 1),
            ("INCLUDES_ENVIRONMENT", lightmap.includes_environment),
        ];
        let chosen = choices.iter().filter(|(_, is_chosen)| *is_chosen);
        let definitions: String = chosen.map(|(name, _)| format!("#define {name}\n")).collect();
        let shader = self.0.entry(definitions).or_insert_with_key(|definitions| {
            let mut shader = Shader::new_gd();
            shader.set_code(&format!("{definitions}{SOURCE}"));
            shader
        });
        shader.clone()
    }
}

/// A texture's `KHR_texture_transform`, as a matrix for (u, v, 1).
fn placement(slot: &Value) -> Basis {
    let transform = &slot["extensions"]["KHR_texture_transform"];
    let number = |value: &Value, default: f64| value.as_f64().unwrap_or(default) as f32;
    let [u, v] = [0, 1].map(|axis| number(&transform["offset"][axis], 0.0));
    let [width, height] = [0, 1].map(|axis| number(&transform["scale"][axis], 1.0));
    let (sin, cos) = number(&transform["rotation"], 0.0).sin_cos();
    Basis::from_cols(
        Vector3::new(cos, -sin, 0.0) * width,
        Vector3::new(sin, cos, 0.0) * height,
        Vector3::new(u, v, 1.0),
    )
}
