//! `groundwork preview`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use groundwork_core::model::{Camera, Model, View};
use groundwork_core::{DQuat, DVec3, Inputs};

use super::Verdict;
use crate::{input, output, progress};

const EYE_HEIGHT: f64 = 1.7;
const TURNTABLE_SIZE: (u32, u32) = (640, 360);
const TURNTABLE_FRAMES: u32 = 48;

/// Draw a shaded picture of a model
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, group = clap::ArgGroup::new("fixed").conflicts_with_all(["yaw", "pitch", "turntable"]))]
pub struct Arguments {
    /// A .glb or .gltf file
    model: PathBuf,
    /// The PNG file to write
    #[arg(long, value_name = "FILE", default_value = "preview.png")]
    out: PathBuf,
    /// In pixels [default: 1280, or 640 for a turntable]
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// In pixels [default: 720, or 360 for a turntable]
    #[arg(long, value_name = "N")]
    height: Option<u32>,
    /// The camera's turn about +Y; at 0 it looks along -Z
    #[arg(long, value_name = "DEGREES")]
    yaw: Option<f64>,
    /// How far the camera looks down, from -90 to 90
    #[arg(long, value_name = "DEGREES")]
    pitch: Option<f64>,
    /// Write one turn around the model, as an animated PNG
    #[arg(long)]
    turntable: bool,
    /// Look straight down, without perspective
    #[arg(long, group = "fixed")]
    top: bool,
    /// Look from eye height at a marker, such as "spawn", the way that it faces
    #[arg(long, value_name = "NAME", group = "fixed")]
    marker: Option<String>,
    /// Look from this point
    #[arg(long, value_name = "X,Y,Z", group = "fixed", requires = "target", value_parser = input::numbers::<3>, allow_hyphen_values = true)]
    eye: Option<[f64; 3]>,
    /// The point that --eye looks at
    #[arg(long, value_name = "X,Y,Z", requires = "eye", value_parser = input::numbers::<3>, allow_hyphen_values = true)]
    target: Option<[f64; 3]>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let is_png = arguments.out.extension().is_some_and(|extension| {
        ["png", "apng"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    ensure!(is_png, "--out is {}, but must name a .png file", arguments.out.display());
    let inputs = Inputs::default();
    let (folder, name) = input::locate(&arguments.model, &inputs)?;
    let model = Model::read(name, &folder)
        .with_context(|| format!("cannot read {}", arguments.model.display()))?;
    ensure!(!model.instances.is_empty(), "{} has no triangles to draw", arguments.model.display());

    let mut view = if arguments.turntable { turntable_view() } else { View::default() };
    view.camera = arguments.camera(&model)?;
    view.width = arguments.width.unwrap_or(view.width);
    view.height = arguments.height.unwrap_or(view.height);
    let draw = if arguments.turntable { turntable } else { picture };
    output::write_one(&arguments.out, draw(&model, &view)?, &inputs)?;
    Ok(Verdict::Sound)
}

pub fn picture(model: &Model, view: &View) -> Result<Vec<u8>> {
    Ok(progress::showing("Drawing", |job| model.preview(view, job))?)
}

pub fn turntable(model: &Model, view: &View) -> Result<Vec<u8>> {
    Ok(progress::showing("Turning", |job| model.turntable(view, TURNTABLE_FRAMES, job))?)
}

pub fn turntable_view() -> View {
    let mut view = View::default();
    (view.width, view.height) = TURNTABLE_SIZE;
    view
}

impl Arguments {
    fn camera(&self, model: &Model) -> Result<Camera> {
        if let Some(name) = &self.marker {
            let marker = model.markers.iter().find(|marker| marker.name == *name);
            let marker = marker.with_context(|| format!("the model has no marker {name:?}"))?;
            let eye = marker.position + DVec3::Y * EYE_HEIGHT;
            return Ok(Camera::Eye {
                eye,
                target: eye + DQuat::from_rotation_y(marker.yaw) * DVec3::NEG_Z,
            });
        }
        if let Some((eye, target)) = self.eye.zip(self.target) {
            return Ok(Camera::Eye { eye: eye.into(), target: target.into() });
        }
        let mut camera = if self.top { Camera::Top } else { View::default().camera };
        if let Camera::Orbit { yaw, pitch } = &mut camera {
            ensure!(
                self.pitch.is_none_or(|degrees| degrees.abs() <= 90.0),
                "--pitch must be from -90 to 90"
            );
            *yaw = self.yaw.map_or(*yaw, f64::to_radians);
            *pitch = self.pitch.map_or(*pitch, f64::to_radians);
        }
        Ok(camera)
    }
}
