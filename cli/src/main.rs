//! The `groundwork` command.

mod commands;
mod heightmap_options;
mod input;
mod output;
mod progress;
mod vrata;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::output::Verdict;

/// Makes, checks and previews ground for games, with no engine.
#[derive(Parser)]
#[command(name = "groundwork", version)]
#[command(after_help = "Exit status: 0 on success, 1 if a check finds a problem, 2 on any error.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(Verdict::Sound) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Ok(Verdict::Failed) => ExitCode::from(2),
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
