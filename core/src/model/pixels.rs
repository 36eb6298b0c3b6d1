//! Textures decoded, for an engine that cannot read their format or makes no mipmaps.

use glam::{UVec2, Vec4};

use super::Texture;
use super::srgb::{self, Encoder};
use crate::InvalidValue;

/// A decoded picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green and blue in sRGB, and then alpha. The top row comes first.
    pub rgba: Vec<[u8; 4]>,
}

impl Texture {
    /// Decodes it.
    pub fn pixels(&self) -> Result<Pixels, InvalidValue> {
        let size = self.size()?;
        let damaged = |cause: &str| {
            let found = format!("{:?} ({})", self.name, cause.trim());
            InvalidValue::new("a texture", found, "an undamaged picture")
        };
        let bytes = self.decode().map_err(|cause| damaged(&cause.to_string()))?;
        let count = UVec2::from(size).element_product() as usize;
        let channels = bytes.len() / count;
        if !(1..=4).contains(&channels) {
            return Err(damaged("it is cut short"));
        }
        let widen = |pixel: &[u8]| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(u8::MAX)],
        };
        Ok(Pixels { size, rgba: bytes.chunks_exact(channels).take(count).map(widen).collect() })
    }
}

impl Pixels {
    /// The size of each of a picture's mipmaps, from its own down to one pixel.
    pub fn mipmap_sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
        std::iter::successors(Some(size), |&size| half_of(size))
    }

    /// The picture, and then its mipmaps. They are averaged in linear light, so that none is darker.
    pub fn into_mipmaps(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), Self::halved)
    }

    /// The mean colour, in linear RGB.
    pub fn mean(&self) -> [f32; 3] {
        let linear = srgb::linear_table();
        let light = (0..self.rgba.len()).map(|at| self.light_at(at, &linear).truncate().as_dvec3());
        (light.sum::<glam::DVec3>() / self.rgba.len() as f64).as_vec3().into()
    }

    pub(crate) fn light_at(&self, index: usize, linear: &[f32; 256]) -> Vec4 {
        let [r, g, b, alpha] = self.rgba[index].map(usize::from);
        Vec4::new(linear[r], linear[g], linear[b], alpha as f32 / 255.0)
    }

    fn halved(&self) -> Option<Self> {
        let linear = srgb::linear_table();
        let encoder = Encoder::new();
        let (from, size) = (UVec2::from(self.size), UVec2::from(half_of(self.size)?));
        let average = |index: u32| {
            // Along an odd side, one pixel covers three.
            let at = UVec2::new(index % size.x, index / size.x);
            let first = at * from / size;
            let end = (at + 1) * from / size;
            let covered =
                (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| y * from.x + x));
            let sum: Vec4 = covered.map(|index| self.light_at(index as usize, &linear)).sum();
            let mean = sum / (end - first).element_product() as f32;
            let [r, g, b] = encoder.encode(mean.truncate());
            [r, g, b, (mean.w * 255.0).round() as u8]
        };
        Some(Self { size: size.into(), rgba: (0..size.element_product()).map(average).collect() })
    }
}

fn half_of(size: [u32; 2]) -> Option<[u32; 2]> {
    (size != [1, 1]).then(|| size.map(|side| (side / 2).max(1)))
}
