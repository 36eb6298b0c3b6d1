//! Draws a model without an engine.
//!
//! A rasteriser finds the nearest triangle at each sample, and each triangle in a pixel is then
//! shaded once. The same rasteriser draws the depth maps that give shadows and sky light.

mod lens;
mod light;
mod paint;
mod raster;
mod scene;
mod shade;

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;

use self::lens::Lens;
use self::light::Daylight;
use self::scene::Scene;
use crate::error::check_range;
use crate::model::Model;
use crate::threads::{Pool, cores};
use crate::{InvalidValue, Job, JobError};

const MAX_THREADS: usize = 8;

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Camera {
    /// From above at an angle, as near as shows the whole model.
    Orbit {
        /// The turn about +Y. At 0 the camera looks along −Z.
        yaw: f64,
        /// How far it looks down from level.
        pitch: f64,
    },
    /// The whole model from straight above, without perspective: +X is right and +Z is down.
    Top,
    /// From one point towards another, as a player sees it.
    Eye {
        /// Where the camera is.
        eye: DVec3,
        /// What is in the middle of the picture.
        target: DVec3,
    },
}

/// A picture to take. Start from `default()` and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// By default, an orbit from the side of +X and +Z.
    pub camera: Camera,
    /// In pixels, from 16 to 4,096. The default is 1,280.
    pub width: u32,
    /// In pixels, from 16 to 4,096. The default is 720.
    pub height: u32,
}

impl Default for View {
    fn default() -> Self {
        Self { camera: Camera::Orbit { yaw: 0.45, pitch: 0.64 }, width: 1280, height: 720 }
    }
}

impl View {
    fn validate(&self) -> Result<(), InvalidValue> {
        check_range("width", self.width, 16..=4096)?;
        check_range("height", self.height, 16..=4096)?;
        match self.camera {
            Camera::Orbit { yaw, pitch } => {
                check_range("yaw", yaw, -1e6..=1e6)?;
                check_range("pitch", pitch, -FRAC_PI_2..=FRAC_PI_2)
            }
            Camera::Top => Ok(()),
            Camera::Eye { eye, target } => {
                check_range("the distance from eye to target", eye.distance(target), 1e-6..=1e9)
            }
        }
    }
}

impl Model {
    /// A shaded picture of the model, as a PNG file. It is the same on every run.
    pub fn preview(&self, view: &View, job: Job) -> Result<Vec<u8>, JobError> {
        view.validate()?;
        let scene = Scene::new(self)?;
        let (lens, close_up) = match view.camera {
            Camera::Orbit { yaw, pitch } => (Lens::orbit(&scene, view, &[yaw], pitch)[0], None),
            Camera::Top => (Lens::top(&scene, view), None),
            Camera::Eye { eye, target } => (Lens::eye(view, eye, target), Some((eye, target))),
        };
        film(&scene, &[lens], close_up, job)
    }

    /// One turn around the model in 2 to 360 `frames`, as an animated PNG that loops in six seconds.
    /// The view's camera must be an orbit, and gives the first frame's direction.
    pub fn turntable(&self, view: &View, frames: u32, job: Job) -> Result<Vec<u8>, JobError> {
        view.validate()?;
        check_range("frames", frames, 2..=360)?;
        check_range(
            "the number of pixels in all frames",
            u64::from(view.width * view.height) * u64::from(frames),
            0..=1 << 28,
        )?;
        let Camera::Orbit { yaw, pitch } = view.camera else {
            return Err(InvalidValue::new("a turntable's camera", "fixed", "an orbit").into());
        };
        let scene = Scene::new(self)?;
        let yaws: Vec<_> =
            (0..frames).map(|frame| yaw + TAU * f64::from(frame) / f64::from(frames)).collect();
        film(&scene, &Lens::orbit(&scene, view, &yaws, pitch), None, job)
    }
}

/// Lights the scene once, and encodes a frame for each lens.
fn film(
    scene: &Scene,
    lenses: &[Lens],
    close_up: Option<(DVec3, DVec3)>,
    job: Job,
) -> Result<Vec<u8>, JobError> {
    let unencodable = |cause: png::EncodingError| InvalidValue::new("the picture", cause, "a PNG");
    let pool = Pool::new(cores().min(MAX_THREADS))?;
    let share = |done: usize| done as f64 / (lenses.len() + 1) as f64;
    let daylight = job.part(0.0, share(1), |job| Daylight::new(scene, close_up, &pool, job))?;

    let mut file = Vec::new();
    let [width, height] = lenses[0].size;
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    if lenses.len() > 1 {
        encoder.set_animated(lenses.len() as u32, 0).map_err(unencodable)?;
        encoder.set_frame_delay(6, lenses.len() as u16).map_err(unencodable)?;
    }
    let mut writer = encoder.write_header().map_err(unencodable)?;
    for (index, lens) in lenses.iter().enumerate() {
        let draw = |job: Job| shade::picture(scene, &daylight, lens, &pool, job);
        let pixels = job.part(share(index + 1), share(index + 2), draw)?;
        writer.write_image_data(pixels.as_flattened()).map_err(unencodable)?;
    }
    writer.finish().map_err(unencodable)?;
    Ok(file)
}
