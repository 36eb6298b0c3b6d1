//! `groundwork schema`

use anyhow::Result;
use groundwork_core::{city, scan, site, world};

use super::Verdict;
use crate::output;

/// Print the JSON Schema of a kind of recipe
#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of recipe
    kind: Kind,
}

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    Site,
    City,
    World,
    Scan,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let schema = match arguments.kind {
        Kind::Site => site::Recipe::schema(),
        Kind::City => city::Recipe::schema(),
        Kind::World => world::Recipe::schema(),
        Kind::Scan => scan::Recipe::schema(),
    };
    output::print(schema.trim_end())?;
    Ok(Verdict::Sound)
}
