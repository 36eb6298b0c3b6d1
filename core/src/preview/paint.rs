//! Textures, decoded into linear colour at several sizes.

use glam::{UVec2, Vec2, Vec3};

use crate::InvalidValue;
use crate::model::{Texture, srgb};

/// Larger pictures are reduced, and further if there are too many texels in all.
const MAX_SIDE: usize = 512;
const MAX_TEXELS: usize = 1 << 24;

struct Level {
    size: UVec2,
    texels: Vec<Vec3>,
}

/// Each level is half the size of the one before, down to one texel.
pub(super) struct Paint(Vec<Level>);

impl Level {
    /// Averages a picture of `from` texels down to `size`.
    fn reduce(from: UVec2, size: UVec2, texel: impl Fn(usize) -> Vec3) -> Self {
        let mut sums = vec![(Vec3::ZERO, 0.0); size.element_product() as usize];
        for y in 0..from.y {
            for x in 0..from.x {
                let cell = UVec2::new(x, y) * size / from;
                let (sum, count) = &mut sums[(cell.y * size.x + cell.x) as usize];
                *sum += texel((y * from.x + x) as usize);
                *count += 1.0;
            }
        }
        Self { size, texels: sums.into_iter().map(|(sum, count)| sum / count).collect() }
    }
}

impl Paint {
    /// Decodes one of a scene's `count` textures.
    pub fn new(texture: &Texture, count: usize) -> Result<Self, InvalidValue> {
        let side = (MAX_TEXELS / count).isqrt().clamp(1, MAX_SIDE) as u32;
        let pixels = texture.pixels()?;
        let linear = srgb::linear_table();
        let size = UVec2::from(pixels.size);
        let first = Level::reduce(size, size.min(UVec2::splat(side)), |at| {
            pixels.light_at(at, &linear).truncate()
        });
        let halve = |level: &Level| {
            let size = (level.size / 2).max(UVec2::ONE);
            (size != level.size).then(|| Level::reduce(level.size, size, |at| level.texels[at]))
        };
        Ok(Self(std::iter::successors(Some(first), halve).collect()))
    }

    /// The colour around `uv`, for a pixel that covers `area` of the unit square.
    pub fn sample(&self, uv: Vec2, area: f32) -> Vec3 {
        let is_coarse_enough = |level: &&Level| level.size.element_product() as f32 * area <= 2.0;
        let Level { size, texels } =
            self.0.iter().find(is_coarse_enough).unwrap_or(&self.0[self.0.len() - 1]);
        // A whole repeat is added to keep it positive.
        let place = (uv - uv.floor() + 1.0) * size.as_vec2() - 0.5;
        let first = place.as_uvec2();
        let past = place - place.floor();
        let texel =
            |x, y| texels[((first.y + y) % size.y * size.x + (first.x + x) % size.x) as usize];
        texel(0, 0).lerp(texel(1, 0), past.x).lerp(texel(0, 1).lerp(texel(1, 1), past.x), past.y)
    }
}
