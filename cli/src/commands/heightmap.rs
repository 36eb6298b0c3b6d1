//! `groundwork heightmap`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use groundwork_core::Inputs;
use groundwork_core::terrain::{FileError, Format, Heightmap, ReadOptions};

use super::Verdict;
use crate::heightmap_options::{HeightmapOptions, with_flags};
use crate::output;

/// Convert a heightmap between PNG, EXR, TIFF, .r16, .raw, .r32 and .asc, or from SRTM's .hgt
#[derive(clap::Args)]
pub struct Arguments {
    /// The file to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write; its extension chooses the format
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: HeightmapOptions,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let format =
        Format::of(&arguments.output).with_context(|| arguments.output.display().to_string())?;
    let input = &arguments.input;
    let read = Heightmap::read(input, &arguments.options.over(ReadOptions::default()));
    let Heightmap { field, .. } = read.map_err(|error| match error {
        FileError::Io { .. } => anyhow!("{error}"),
        _ => anyhow!("{}: {}", input.display(), with_flags(&error.to_string())),
    })?;
    let inputs = Inputs::default();
    inputs.add(input);
    output::write_one(&arguments.output, field.encode(format)?, &inputs)?;
    output::print(output::measures(&field))?;
    Ok(output::report(field.gap_warning().as_slice()))
}
