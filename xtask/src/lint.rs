//! Each language's formatter, linter and type checker.

use anyhow::Result;

use crate::shell::{Run, cargo, command, run_tasks, sources};
use crate::tools::{self, godot};
use crate::{demo, suites};

pub fn run() -> Result<()> {
    run_tasks(&[("rust", rust), ("gdscript", gdscript), ("c", c)], &[])
}

fn rust() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("clippy --workspace --all-targets --locked -- --deny warnings").run()
}

fn gdscript() -> Result<()> {
    let scripts = sources(&[demo::PROJECT, "tests/godot"], &["gd"])?;
    command(tools::gdtoolkit("gdformat")?, "--check").args(&scripts).run()?;
    command(tools::gdtoolkit("gdlint")?, "").args(&scripts).run()?;
    // The demo's project settings make an untyped or unsafe line an error.
    let project = godot::stage(demo::PROJECT)?;
    for script in sources(&[&project.to_string_lossy()], &["gd"])? {
        let mut check = godot::headless(&project, "--check-only --script")?;
        check.arg(script.strip_prefix(&project)?);
        godot::run_clean(check)?;
    }
    Ok(())
}

fn c() -> Result<()> {
    let folders = ["examples/c", "tests/c"];
    let format = tools::system("clang-format", "clang-format")?;
    command(format, "--dry-run --Werror").args(sources(&folders, &["c", "h"])?).run()?;
    let mut tidy = command(tools::system("clang-tidy", "clang-tidy")?, "--quiet");
    tidy.args(sources(&folders, &["c"])?)
        .args(["--", "-Iinclude"])
        .args(suites::C_FLAGS.split_whitespace())
        .run()
}
