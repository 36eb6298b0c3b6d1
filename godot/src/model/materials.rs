//! Materials, with their pictures decoded.

use godot::classes::base_material_3d::{Flags, TextureFilter, TextureParam};
use godot::classes::{Image, ImageTexture, StandardMaterial3D};
use godot::global::Error;
use godot::prelude::*;
use groundwork_core::model::{Material, Texture, TextureFormat};

use crate::worker::Outcome;

pub struct DecodedMaterial {
    pub name: String,
    colour: Color,
    image: Option<Gd<Image>>,
    /// Where its picture's bytes lie. A world's tiles all have the same copy.
    picture: usize,
}

pub fn srgb([red, green, blue]: [f32; 3]) -> Color {
    let encode = |linear: f32| {
        if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
    };
    Color::from_rgb(encode(red), encode(green), encode(blue))
}

pub fn decode(texture: &Texture) -> Outcome<Gd<Image>> {
    let mut image = Image::new_gd();
    let bytes = PackedByteArray::from(&texture.bytes[..]);
    let status = match texture.format {
        TextureFormat::Png => image.load_png_from_buffer(&bytes),
        TextureFormat::Jpeg => image.load_jpg_from_buffer(&bytes),
        TextureFormat::WebP => image.load_webp_from_buffer(&bytes),
        _ => Error::ERR_FILE_UNRECOGNIZED,
    };
    if status != Error::OK {
        return Err(format!("Godot cannot read the texture \"{}\"", texture.name));
    }
    image.generate_mipmaps();
    Ok(image)
}

impl DecodedMaterial {
    pub fn of(material: &Material) -> Outcome<Self> {
        let image = material.texture.as_ref().map(decode).transpose()?;
        let picture = material.texture.as_ref().map_or(0, |texture| texture.bytes.as_ptr().addr());
        Ok(Self { name: material.name.clone(), colour: srgb(material.colour), image, picture })
    }

    /// What tells the materials of a world's tiles apart.
    pub fn key(&self) -> (String, u32, usize) {
        (
            self.name.clone(),
            self.colour.to_u32(godot::builtin::ColorChannelOrder::RGBA),
            self.picture,
        )
    }

    pub fn into_resource(self) -> Gd<StandardMaterial3D> {
        let mut material = StandardMaterial3D::new_gd();
        material.set_name(&self.name);
        material.set_albedo(self.colour);
        // A mesh with no colours reads as white. The Compatibility renderer takes vertex colours as
        // sRGB whatever it is told, so only sRGB ones look the same in every renderer.
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        if let Some(texture) = self.image.and_then(|image| ImageTexture::create_from_image(&image))
        {
            material.set_texture(TextureParam::ALBEDO, &texture);
            material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
        }
        material
    }
}
