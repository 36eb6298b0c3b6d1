//! The addon inside Godot's editor, and what it bakes in a project without the addon.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{copy_into, copy_tree, scratch};
use crate::tools::godot;

pub fn run() -> Result<()> {
    for engine in godot::PHYSICS_ENGINES {
        println!("-- {engine}");
        let project = stage()?;
        // The editor does not read override.cfg.
        let file = project.join("project.godot");
        let physics = format!("\n[physics]\n3d/physics_engine=\"{engine}\"\n");
        fs::write(&file, fs::read_to_string(&file)? + &physics)?;
        godot::run_clean(godot::headless(&project, "--editor")?)?;
        load_without_addon(&project.join("baked"))?;
    }
    Ok(())
}

pub fn stage() -> Result<PathBuf> {
    let project = godot::stage("tests/godot/editor")?;
    copy_tree("tests/godot/support", &project.join("support"))?;
    Ok(project)
}

fn load_without_addon(baked: &Path) -> Result<()> {
    let project = scratch("godot-without-addon")?;
    copy_tree(baked, &project.join("baked"))?;
    copy_tree("tests/godot/support", &project.join("support"))?;
    copy_into("tests/godot/project.godot", &project)?;
    copy_into("tests/godot/run.gd", &project)?;
    copy_tree("tests/godot/without_addon", &project.join("suites"))?;
    godot::run_clean(godot::headless(&project, "--script run.gd")?)
}
