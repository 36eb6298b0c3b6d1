//! A long run in Godot that watches for leaks.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::shell::{Run, copy_tree, scratch};
use crate::tools::{godot, native};

const DEFAULT_MINUTES: f64 = 30.0;

pub fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => soak(DEFAULT_MINUTES),
        [minutes] => {
            let number =
                minutes.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
            soak(number.with_context(|| format!("\"{minutes}\" is not a number of minutes"))?)
        }
        _ => bail!("usage: cargo xtask soak [MINUTES]"),
    }
}

/// The fewest laps that can show a leaked object or thread.
pub fn briefly() -> Result<()> {
    soak(0.0)
}

/// The run keeps real time and mostly sleeps, so the physics engines go side by side.
fn soak(minutes: f64) -> Result<()> {
    let mut runs = Vec::new();
    for (index, engine) in godot::PHYSICS_ENGINES.into_iter().enumerate() {
        let project = scratch(&format!("soak-{minutes}-{index}"))?;
        copy_tree("tests/godot", &project)?;
        godot::install_addon(&project)?;
        godot::choose_physics(&project, engine, false)?;
        runs.push(counting_bytes(&project, &format!("--script soak/main.gd -- {minutes}"))?);
    }
    let mut outcomes: Vec<_> = runs.iter().map(|_| Ok(())).collect();
    std::thread::scope(|scope| {
        for (run, outcome) in runs.into_iter().zip(&mut outcomes) {
            scope.spawn(move || *outcome = godot::run_clean(run));
        }
    });
    outcomes.into_iter().collect()
}

/// Godot with no display, and on Linux with a way to ask the C allocator what is in use.
pub fn counting_bytes(project: &Path, arguments: &str) -> Result<Command> {
    let mut godot = godot::headless(project, arguments)?;
    if cfg!(target_os = "linux") {
        let library = project.join("bytes_in_use");
        native::c("-shared -fPIC tests/bytes_in_use.c", &library)?.run()?;
        godot.env("LD_PRELOAD", library);
    }
    Ok(godot)
}
