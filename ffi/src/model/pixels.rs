//! A model's textures, decoded.

use groundwork_core::InvalidValue;
use groundwork_core::model::{Pixels, Texture};

use super::{GwColour, GwModel, ModelState, part};
use crate::handles;
use crate::pointers::{Buffer, output};
use crate::status::{GwStatus, Outcome, guard};

/// A picture's sides, in pixels.
#[repr(C)]
pub struct GwTextureSize {
    /// The pixels in a row.
    pub width: u32,
    /// The rows.
    pub height: u32,
}

fn texture_of(model: GwModel, material: usize) -> Outcome<Option<Texture>> {
    let state = handles::get::<ModelState>(model)?;
    Ok(part("material", &state.model.materials, material)?.texture.clone())
}

fn required_texture(model: GwModel, material: usize) -> Outcome<Texture> {
    let refusal = || InvalidValue::new("material", material, "one with a texture").into();
    texture_of(model, material)?.ok_or_else(refusal)
}

/// Gets the size of a material's texture, which it must have.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_texture_size(
    model: GwModel,
    material: usize,
    size: *mut GwTextureSize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let size = unsafe { output("size", size) }?;
        let [width, height] = required_texture(model, material)?.size()?;
        size.write(GwTextureSize { width, height });
        Ok(())
    })
}

/// Lists the bytes of a material's texture, decoded, and then those of each mipmap. A pixel is red,
/// green and blue in sRGB and then alpha, and the top row comes first. Each mipmap has half the sides of
/// the one before, rounded down but at least 1, and the last is one pixel. Each call with a capacity
/// above 0 decodes the picture.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_texture_pixels(
    model: GwModel,
    material: usize,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let bytes = unsafe { Buffer::new("bytes", bytes, capacity, count) }?;
        let texture = required_texture(model, material)?;
        let sizes = Pixels::mipmap_sizes(texture.size()?);
        let total = sizes.map(|[width, height]| 4 * width as usize * height as usize).sum();
        let decoded = (capacity > 0).then(|| texture.pixels()).transpose()?;
        let mipmaps = decoded.into_iter().flat_map(Pixels::into_mipmaps);
        bytes.fill_counted(total, mipmaps.flat_map(|mipmap| mipmap.rgba.into_flattened()));
        Ok(())
    })
}

/// Gets the mean of a material's texture, to multiply its colour by where no texture can be shown. It is
/// white if there is no texture, or a damaged one. Each call decodes the picture.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_texture_mean(
    model: GwModel,
    material: usize,
    mean: *mut GwColour,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let mean = unsafe { output("mean", mean) }?;
        let pixels = texture_of(model, material)?.and_then(|texture| texture.pixels().ok());
        mean.write(pixels.map_or([1.0; 3], |pixels| pixels.mean()).into());
        Ok(())
    })
}
