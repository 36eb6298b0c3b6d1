//! `groundwork scan`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use groundwork_core::level::{Generator, Level};
use groundwork_core::model::View;
use groundwork_core::scan::{Recipe, Up};
use groundwork_core::{Inputs, Outputs};

use super::{Verdict, preview};
use crate::output::counted;
use crate::{input, output, progress};

/// Fuse depth frames or a point cloud into a level, and write scene.glb and preview.png
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write only these files
    #[arg(
        long,
        value_name = "FILE,...",
        value_delimiter = ',',
        default_value = "scene.glb,preview.png"
    )]
    write: Vec<File>,
}

/// What to scan, and how finely.
#[derive(clap::Args)]
pub struct Choice {
    /// A transforms.json as Nerfstudio writes it, its folder, or a .ply point cloud
    input: PathBuf,
    /// The input's axis that points up [default: found from the floor]
    #[arg(long, ignore_case = true)]
    up: Option<Axis>,
    /// Metres in one unit of depth, or of a cloud's coordinates [default: 0.001 for a PNG, or else 1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    unit: Option<f64>,
    /// The finest detail [default: 0.025, or more for a sparse cloud]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    voxel_size: Option<f64>,
    /// Depth beyond this is taken for sky [default: 20]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_depth: Option<f64>,
    /// The budget of triangles [default: 150 for each square metre]
    #[arg(long, value_name = "N")]
    max_triangles: Option<u32>,
    /// Threads that share the work; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    Y,
    Z,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum File {
    #[value(name = "scene.glb")]
    Glb,
    #[value(name = "scene.ply")]
    Ply,
    #[value(name = "preview.png")]
    Preview,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let inputs = Inputs::default();
    let Level { model, problems, .. } = arguments.choice.build(&inputs)?;
    let mut outputs = Outputs::default();
    for file in File::value_variants().iter().filter(|file| arguments.write.contains(file)) {
        let bytes = match file {
            File::Glb => model.to_glb()?,
            File::Ply => model.to_ply()?,
            File::Preview => preview::picture(&model, &View::default())?,
        };
        outputs.add(
            arguments.out.join(file.to_possible_value().unwrap_or_default().get_name()),
            bytes,
        );
    }
    output::write(outputs, &inputs)?;
    let triangles = model.meshes.iter().map(|mesh| mesh.triangles.len() as u64).sum();
    let size = model.bounds().map(|[min, max]| max - min).unwrap_or_default();
    output::print(format_args!(
        "{}, {:.1} × {:.1} m and {:.1} m high",
        counted(triangles, "triangle"),
        size.x,
        size.z,
        size.y
    ))?;
    Ok(output::report(&problems))
}

impl Choice {
    pub fn build(&self, inputs: &Inputs) -> Result<Level> {
        let path = if self.input.is_dir() {
            self.input.join("transforms.json")
        } else {
            self.input.clone()
        };
        let (folder, name) = input::locate(&path, inputs)?;
        let mut recipe = Recipe::new(name);
        recipe.up = self.up.map(|axis| match axis {
            Axis::Y => Up::Y,
            Axis::Z => Up::Z,
        });
        recipe.unit = self.unit;
        recipe.voxel_size = self.voxel_size;
        recipe.max_depth = self.max_depth.unwrap_or(recipe.max_depth);
        recipe.max_triangles = self.max_triangles.unwrap_or(recipe.max_triangles);
        recipe.threads = self.threads.unwrap_or(recipe.threads);
        Ok(progress::showing("Scanning", |job| recipe.level(&folder, job))?)
    }
}
