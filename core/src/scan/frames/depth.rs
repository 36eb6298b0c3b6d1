//! One frame's pictures, straightened and reduced to about the size of a voxel.
//!
//! Depth is kept as its reciprocal, called nearness. A plane's nearness changes evenly across a picture,
//! and a depth camera's noise in it is about the same at every distance.

use glam::{UVec2, Vec2};

use super::capture::Frame;
use super::lens::{Distortion, Pinhole};
use super::median;
use crate::model::{Pixels, Texture};
use crate::{Files, RecipeError};

/// Pixels are merged until one is as wide as a voxel at this many metres.
const MERGING_DISTANCE: f32 = 5.0;
const MAX_MERGED_SIDE: u32 = 16;
/// Merged pixels must lie within this many times the noise of one another, on a surface that turns from
/// the camera by no more than this tangent.
const MERGED_SPREAD: f32 = 6.0;
const MERGED_STEEPNESS: f32 = 6.0;
/// The median size of a second difference of normal noise, in standard deviations: 0.6745 × √6.
const MEDIAN_BEND: f32 = 1.652;
/// Only one pixel in so many is looked at for a median.
const SAMPLING: usize = 31;
const MAX_PICTURE_BYTES: u64 = 256 << 20;
const PLAIN_GREY: [u8; 3] = [170; 3];

pub struct DepthMap {
    pub pinhole: Pinhole,
    /// Zero where nothing is known.
    pub nearness: Vec<f32>,
    pub colours: Vec<[u8; 3]>,
    /// The standard deviation of the nearness.
    pub noise: f32,
}

impl DepthMap {
    pub fn read(frame: &Frame, files: &dyn Files, voxel_size: f32) -> Result<Self, RecipeError> {
        let (picture, size) = frame.open_depth(files)?;
        let mut nearness =
            picture.samples().map_err(|cause| RecipeError::file(&frame.depth, cause))?;
        for sample in &mut nearness {
            let near = (*sample * frame.unit).recip();
            *sample = if near > 0.0 && near.is_finite() { near } else { 0.0 };
        }
        let pinhole = frame.pinhole.resized(size);
        if let Some(path) = &frame.mask {
            apply_mask(&read_picture(frame, path, files)?, size, &mut nearness);
        }
        if frame.distortion != Distortion::default() {
            let source = |place| pinhole.pixel_of(frame.distortion.bend(pinhole.ray(place)));
            nearness = pinhole
                .middles()
                .map(|place| source(place).map_or(0.0, |at| nearness[at]))
                .collect();
        }

        let side = (pinhole.focal.min_element() * voxel_size / MERGING_DISTANCE) as u32;
        let side = side.clamp(1, MAX_MERGED_SIDE.min(size.min_element()));
        let noise = noise_of(&nearness);
        let reduced = pinhole.reduced(side);
        let colours = match &frame.colour {
            Some(path) => colours_for(&reduced, frame, &read_picture(frame, path, files)?),
            None => vec![PLAIN_GREY; reduced.pixel_count()],
        };
        let nearness = merged(&nearness, &pinhole, side as usize, noise);
        Ok(Self { pinhole: reduced, nearness, colours, noise: noise / side as f32 })
    }

    pub fn middle_depth(&self) -> Option<f32> {
        let known = self.nearness.iter().step_by(SAMPLING).filter(|&&near| near > 0.0);
        median(known.copied().collect()).map(f32::recip)
    }
}

fn read_picture(frame: &Frame, path: &str, files: &dyn Files) -> Result<Pixels, RecipeError> {
    let read = || -> Result<Pixels, Box<dyn std::error::Error>> {
        let texture = Texture::new(path, files.read(path, MAX_PICTURE_BYTES)?)?;
        frame.check_size(texture.size()?.into())?;
        Ok(texture.pixels()?)
    };
    read().map_err(|cause| RecipeError::file(path, cause))
}

/// Black is left out, as Nerfstudio leaves it out of training.
fn apply_mask(mask: &Pixels, size: UVec2, nearness: &mut [f32]) {
    let scale = UVec2::from(mask.size).as_vec2() / size.as_vec2();
    let in_mask = |place: usize, scale: f32| ((place as f32 + 0.5) * scale) as usize;
    let columns = Vec::from_iter((0..size.x as usize).map(|x| in_mask(x, scale.x)));
    for (y, row) in nearness.chunks_exact_mut(columns.len()).enumerate() {
        let mask_row = &mask.rgba[in_mask(y, scale.y) * mask.size[0] as usize..];
        for (near, &column) in row.iter_mut().zip(&columns) {
            if mask_row[column][0] == 0 {
                *near = 0.0;
            }
        }
    }
}

fn colours_for(pinhole: &Pinhole, frame: &Frame, picture: &Pixels) -> Vec<[u8; 3]> {
    let camera = frame.pinhole.resized(picture.size.into());
    let is_straight = frame.distortion == Distortion::default();
    let colour = |place: Vec2| {
        let ray = pinhole.ray(place);
        let pixel = camera.pixel_of(if is_straight { ray } else { frame.distortion.bend(ray) });
        pixel.and_then(|index| picture.rgba[index].first_chunk().copied()).unwrap_or(PLAIN_GREY)
    };
    pinhole.middles().map(colour).collect()
}

/// On a plane the second difference is zero, so what is found is noise.
fn noise_of(nearness: &[f32]) -> f32 {
    let runs = nearness.windows(3).step_by(SAMPLING).filter(|run| !run.contains(&0.0));
    let bends = runs.map(|run| (run[0] - 2.0 * run[1] + run[2]).abs());
    median(bends.collect()).unwrap_or(0.0) / MEDIAN_BEND
}

/// The mean of each square of pixels. One that straddles an edge has none.
fn merged(nearness: &[f32], pinhole: &Pinhole, side: usize, noise: f32) -> Vec<f32> {
    let columns = pinhole.size.x as usize;
    let slope = MERGED_STEEPNESS * (side - 1) as f32 / pinhole.focal.min_element();
    let mut means = Vec::with_capacity(nearness.len() / (side * side));
    for band in nearness.chunks_exact(side * columns) {
        means.extend((0..columns / side).map(|square| {
            let mut count = 0;
            let mut sum = 0.0;
            let mut range = [f32::INFINITY, 0.0];
            for row in 0..side {
                for &near in
                    band[row * columns + square * side..][..side].iter().filter(|&&near| near > 0.0)
                {
                    count += 1;
                    sum += near;
                    range = [range[0].min(near), range[1].max(near)];
                }
            }
            let is_even = range[1] - range[0] <= MERGED_SPREAD * noise + slope * range[1];
            if is_even && 2 * count >= side * side { sum / count as f32 } else { 0.0 }
        }));
    }
    means
}
