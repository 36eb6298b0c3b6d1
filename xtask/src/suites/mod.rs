//! Every test, through every host. A suite whose host cannot be found fails.

pub mod c;
pub mod cpp;
mod docs;
pub mod editor;
pub mod emulated;
mod game;
mod gltf;
mod packages;
mod released;
pub mod unity;

use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, cargo, copy_into, copy_tree};
use crate::tools::godot;
use crate::{bindings, demo};

pub fn run(names: &[&str]) -> Result<()> {
    crate::tasks::side_by_side(
        "test",
        // The longest come first, so that no core idles at the end.
        &[
            ("rust", || rust_tests().run()),
            ("windows", emulated::windows),
            ("packages", packages::run),
            ("bindings", bindings::check),
            ("gltf", gltf::run),
            ("c", c::run),
            ("cpp", cpp::wrapper),
            ("unity", unity::run),
            ("unreal", cpp::unreal),
            ("godot", godot),
            ("editor", editor::run),
            ("demo", demo),
            ("soak", crate::soak::briefly),
            ("game", game::run),
            ("docs", docs::run),
            ("released", released::run),
        ],
        names,
    )
}

pub fn rust_tests() -> Command {
    // The Godot crate runs only inside Godot.
    cargo("test --quiet --no-fail-fast --workspace --exclude groundwork-godot --locked")
}

fn godot() -> Result<()> {
    let project = godot::stage("tests/godot")?;
    copy_tree("godot/doc", &project.join("doc"))?;
    copy_tree("godot/demo/car", &project.join("car"))?;
    copy_tree("godot/demo/traffic", &project.join("traffic"))?;
    copy_tree("tests/files", &project.join("files"))?;
    copy_into("tests/scenarios.txt", &project)?;
    for engine in godot::PHYSICS_ENGINES {
        for threaded in [false, true] {
            godot::choose_physics(&project, engine, threaded)?;
            godot::run_clean(godot::headless(&project, "--script run.gd")?)?;
        }
    }
    Ok(())
}

fn demo() -> Result<()> {
    let project = godot::stage(demo::PROJECT)?;
    ["", "ground/ground_demo.tscn", "city/city_demo.tscn", "sites/sites_demo.tscn"]
        .into_iter()
        .try_for_each(|scene| godot::run_clean(godot::headless(&project, scene)?))
}
