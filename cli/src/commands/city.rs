//! `groundwork city`

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use groundwork_core::city::{City, Recipe, Settings};
use groundwork_core::model::View;
use groundwork_core::terrain::{Format, Heightfield, ReadOptions, Source};
use groundwork_core::{Inputs, Outputs, RecipeError};

use super::{Verdict, preview};
use crate::heightmap_options::{HeightmapOptions, with_flags};
use crate::{input, output, progress};

/// Generate a city on a heightmap, check it, and write its plan, terrain, model and pictures
#[derive(clap::Args)]
pub struct Arguments {
    /// A city recipe, for every other setting. The options override it
    recipe: Option<PathBuf>,
    /// The land, in place of the recipe's
    #[arg(long, value_name = "FILE", required_unless_present = "recipe")]
    heightmap: Option<PathBuf>,
    #[command(flatten)]
    heightmap_options: HeightmapOptions,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Lower ground is under water
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    water_level: Option<f64>,
    /// Picks one of the city's variations [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Metres between major roads [default: 90]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    major_spacing: Option<f64>,
    /// Metres between minor roads [default: 48]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    minor_spacing: Option<f64>,
    /// Build in tiles of this size, as a streamed world does, and merge them
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    tile_size: Option<f64>,
    /// Threads that share the work; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=64))]
    threads: Option<u8>,
    /// Write only these files
    #[arg(long, value_name = "FILE,...", value_delimiter = ',')]
    write: Vec<File>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum File {
    #[value(name = "city.json")]
    Plan,
    #[value(name = "terrain.r32")]
    Terrain,
    #[value(name = "city.glb")]
    Model,
    #[value(name = "roads.obj")]
    Roads,
    #[value(name = "lots.svg")]
    Lots,
    #[value(name = "preview.png")]
    Preview,
}

impl File {
    fn name(self) -> String {
        self.to_possible_value().unwrap_or_default().get_name().into()
    }
}

/// Prints how long each stage took.
struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self, stage: &str) -> String {
        let start = std::mem::replace(&mut self.0, Instant::now());
        format!("{stage:12} {:8.1} ms", (self.0 - start).as_secs_f64() * 1000.0)
    }
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let inputs = Inputs::default();
    let (land, settings) = arguments.read(&inputs)?;
    let mut watch = Stopwatch(Instant::now());
    let mut laps = Vec::new();
    let city = progress::showing("Generating", |job| -> Result<City> {
        Ok(match arguments.tile_size {
            Some(size) => {
                let city = groundwork_core::world::city(
                    &land,
                    &settings,
                    size,
                    settings.threads as usize,
                    job,
                )?;
                laps.push(watch.lap("tiles"));
                city
            }
            None => City::generate_in_stages(&land, &settings, job, &mut |stage| {
                laps.push(watch.lap(stage))
            })?,
        })
    })?;

    let model = LazyCell::new(|| progress::showing("Meshing", |job| city.to_model(job)));
    let model = || model.as_ref().map_err(|error| anyhow!("{error}"));
    let mut outputs = Outputs::default();
    for file in arguments.wanted() {
        let bytes = match file {
            File::Plan => city.plan().to_json().into_bytes(),
            File::Terrain => city.terrain().encode(Format::R32)?,
            File::Model => model()?.to_glb()?,
            File::Roads => progress::showing("Meshing", |job| city.roads_to_obj(job))?.into_bytes(),
            File::Lots => city.to_svg().into_bytes(),
            File::Preview => preview::picture(model()?, &View::default())?,
        };
        let name = file.name();
        laps.push(watch.lap(&name));
        outputs.add(arguments.out.join(name), bytes);
    }
    output::write(outputs, &inputs)?;
    laps.into_iter().try_for_each(output::print)?;

    let [x, z] = land.origin();
    output::print(format_args!(
        "The terrain starts at ({x}, {z}): {}",
        output::measures(city.terrain())
    ))?;
    let plan = city.plan();
    let roads = city.plan().roads();
    let metres: f64 = roads
        .edges()
        .iter()
        .map(|edge| roads.nodes()[edge.a].distance(roads.nodes()[edge.b]))
        .sum();
    output::print(format_args!(
        "{:.1} km of road, {} blocks, {} lots",
        metres.abs() / 1000.0,
        plan.blocks().len(),
        plan.lots().len()
    ))?;
    Ok(output::report(&city.check(&land)))
}

impl Arguments {
    fn wanted(&self) -> impl Iterator<Item = File> {
        let all = File::value_variants().iter().copied();
        all.filter(|file| self.write.is_empty() || self.write.contains(file))
    }

    fn read(&self, inputs: &Inputs) -> Result<(Heightfield, Settings)> {
        let mut base = self.recipe.as_deref();
        if let Some(path) = base.filter(|path| Format::of(path).is_ok()) {
            bail!("{} is a heightmap, not a recipe: pass it to --heightmap", path.display());
        }
        let mut recipe = input::recipe_or_default(base, inputs, Recipe::from_json)?;
        let city = &mut recipe.city;
        city.seed = self.seed.unwrap_or(city.seed);
        city.water_level = self.water_level.or(city.water_level);
        city.trace.major_spacing = self.major_spacing.unwrap_or(city.trace.major_spacing);
        city.trace.minor_spacing = self.minor_spacing.unwrap_or(city.trace.minor_spacing);
        city.threads = self.threads.map_or(city.threads, u32::from);
        let settings = recipe.settings(&input::folder_of(base, inputs))?;
        if let Some(path) = &self.heightmap {
            let file = path.to_str().context("--heightmap must be a path in Unicode")?.into();
            recipe.terrain = Source::Heightmap { file, options: ReadOptions::default() };
            base = None;
        }
        self.amend_land(&mut recipe)?;
        let folder = input::folder_of(base, inputs);
        let land = progress::showing("Baking", |job| recipe.heightfield(&folder, job));
        let land = land.map_err(|error| match error {
            RecipeError::File { path, cause } => anyhow!("{path}: {}", with_flags(&cause)),
            other => anyhow!(other),
        })?;
        Ok((land, settings))
    }

    fn amend_land(&self, recipe: &mut Recipe) -> Result<()> {
        if let Source::Heightmap { options, .. } = &mut recipe.terrain {
            *options = self.heightmap_options.over(*options);
            return Ok(());
        }
        let mut given = self.heightmap_options.over(ReadOptions::default());
        recipe.land.cell_size = given.cell_size.take().unwrap_or(recipe.land.cell_size);
        ensure!(
            given == ReadOptions::default(),
            "the recipe has no heightmap, so of a heightmap's options only --cell-size applies"
        );
        Ok(())
    }
}
