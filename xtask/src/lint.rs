//! Each language's formatter, linter and type checker. C#'s analyzers run whenever it is compiled.

use anyhow::Result;

use crate::demo;
use crate::shell::{Run, cargo, command, run_tasks, scratch, sources};
use crate::suites::{c, cpp};
use crate::tools::{self, godot};

pub fn run() -> Result<()> {
    run_tasks(&[("rust", rust), ("gdscript", gdscript), ("c and c++", c_and_cpp)], &[])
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

fn c_and_cpp() -> Result<()> {
    let folders = ["examples", "include", "tests", "unreal"];
    let mut written_by_hand = sources(&folders, &["c", "h", "cpp", "hpp"])?;
    written_by_hand.retain(|file| !file.ends_with("groundwork.h") && !file.ends_with("layout.h"));
    command(tools::system("clang-format", "clang-format")?, "--dry-run --Werror")
        .args(written_by_hand)
        .run()?;

    let engine = cpp::engine_headers(&scratch("lint")?)?;
    for (extension, flags) in [("c", c::C_FLAGS), ("cpp", cpp::CPP_FLAGS)] {
        let mut tidy = command(tools::system("clang-tidy", "clang-tidy")?, "--quiet");
        tidy.args(sources(&folders, &[extension])?).arg("--").args(flags.split_whitespace());
        tidy.args(["-Iinclude", "-Iunreal/Groundwork/Source/Groundwork/Public", "-I"])
            .arg(&engine)
            .run()?;
    }
    Ok(())
}
