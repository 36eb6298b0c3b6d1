//! `groundwork world`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use groundwork_core::Inputs;
use groundwork_core::world::{Bake, Recipe};

use super::Verdict;
use crate::{input, output, progress};

/// Bake a range of a world's tiles to one GLB each, skipping those that are there already
#[derive(clap::Args)]
pub struct Arguments {
    /// A world recipe [default: rolling noise with towns]
    recipe: Option<PathBuf>,
    /// The first tile's coordinates
    #[arg(long, value_name = "X,Z", value_parser = coordinates, allow_hyphen_values = true)]
    from: [i32; 2],
    /// The last tile's, which is baked too
    #[arg(long, value_name = "X,Z", value_parser = coordinates, allow_hyphen_values = true)]
    to: [i32; 2],
    /// The folder to write tile_X_Z.glb into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// In place of the recipe's seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Threads; the files are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=64))]
    threads: Option<u8>,
}

fn coordinates(text: &str) -> Result<[i32; 2], String> {
    let numbers = input::numbers::<2>(text)?;
    let whole = numbers.map(|number| number as i32);
    (whole.map(f64::from) == numbers).then_some(whole).ok_or("they must be whole numbers".into())
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let Arguments { from, to, out, .. } = arguments;
    let path = arguments.recipe.as_deref();
    let inputs = Inputs::default();
    let mut recipe = input::recipe_or_default(path, &inputs, Recipe::from_json)?;
    recipe.city.seed = arguments.seed.unwrap_or(recipe.city.seed);
    let bake = Bake::new(&recipe, &input::folder_of(path, &inputs)).context("the recipe")?;
    ensure!(from[0] <= to[0] && from[1] <= to[1], "--to must not be less than --from");
    let threads = arguments.threads.unwrap_or(0).into();
    let report = progress::showing("Baking", |job| bake.write([*from, *to], out, threads, job))?;
    output::print(format_args!(
        "Baked {} tiles of {} m into {}, and skipped {}",
        report.baked,
        bake.tile_size(),
        out.display(),
        report.skipped
    ))?;
    Ok(output::report(&report.problems))
}
