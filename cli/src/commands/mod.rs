//! One module for each subcommand.

mod bundle;
mod check;
mod city;
mod find;
mod heightmap;
mod preview;
mod publish;
mod scan;
mod schema;
mod site;
mod world;

use anyhow::Result;

use crate::output::Verdict;

#[derive(clap::Subcommand)]
pub enum Command {
    Site(site::Arguments),
    Check(check::Arguments),
    City(city::Arguments),
    World(world::Arguments),
    Scan(scan::Arguments),
    #[command(subcommand)]
    Bundle(bundle::Command),
    Schema(schema::Arguments),
    Preview(preview::Arguments),
    Heightmap(heightmap::Arguments),
}

impl Command {
    pub fn run(self) -> Result<Verdict> {
        match self {
            Self::Site(arguments) => site::run(&arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::City(arguments) => city::run(&arguments),
            Self::World(arguments) => world::run(&arguments),
            Self::Scan(arguments) => scan::run(&arguments),
            Self::Bundle(command) => command.run(),
            Self::Schema(arguments) => schema::run(&arguments),
            Self::Preview(arguments) => preview::run(&arguments),
            Self::Heightmap(arguments) => heightmap::run(&arguments),
        }
    }
}
