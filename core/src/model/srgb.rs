//! Between sRGB bytes and linear light.

use glam::Vec3;

/// The linear light of each byte.
pub(crate) fn linear_table() -> [f32; 256] {
    std::array::from_fn(|byte| to_linear(byte as f32 / 255.0))
}

fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// Turns linear light into sRGB bytes.
pub(crate) struct Encoder([u8; 4096]);

impl Encoder {
    pub fn new() -> Self {
        Self(std::array::from_fn(|step| {
            let linear = step as f32 / 4095.0;
            let encoded = if linear <= 0.003_130_8 {
                linear * 12.92
            } else {
                1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
            };
            (encoded * 255.0 + 0.5) as u8
        }))
    }

    pub fn encode(&self, colour: Vec3) -> [u8; 3] {
        colour.to_array().map(|part| self.0[((part * 4095.0 + 0.5) as usize).min(4095)])
    }
}
