//! Runs the Godot demo.

use std::path::Path;

use anyhow::Result;

use crate::shell::{Run, command};
use crate::tools::godot;

pub const PROJECT: &str = "godot/demo";

/// `arguments` go to Godot.
pub fn run(arguments: &[&str]) -> Result<()> {
    let project = Path::new(PROJECT);
    godot::install_addon(project)?;
    if has_display() {
        return command(godot::find()?, "--path").arg(project).args(arguments).run();
    }
    let mut godot = godot::headless(project, "")?;
    godot.args(arguments);
    godot::run_clean(godot)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
