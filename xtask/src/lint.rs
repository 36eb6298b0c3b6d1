//! Each language's formatter, linter and type checker. C#'s analyzers run whenever it is compiled.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::demo;
use crate::shell::{Run, cargo, command, scratch, sources, target_folder};
use crate::suites::{c, cpp};
use crate::tools::dotnet::Dotnet;
use crate::tools::{self, conda, godot};

const STRICTLY: &str = "--all-targets -- --deny warnings";
/// Clang's analyzer gives up on a function after so many steps, which is its own quick setting. Most
/// functions that reach it would reach the default too, in three times as long.
const ANALYZER_STEPS: &str = "-Xclang -analyzer-config -Xclang max-nodes=75000";

pub fn run(names: &[&str]) -> Result<()> {
    crate::tasks::side_by_side(
        "lint",
        // The longest come first, so that no core idles at the end.
        &[
            ("gdscript", gdscript),
            ("c", c_and_cpp),
            ("rust", rust),
            ("systems", c_for_each_system),
            ("fuzz", fuzz),
            ("windows", windows),
            ("rustdoc", rustdoc),
            ("csharp", csharp),
            ("shell", shell),
            ("workflow", workflow),
        ],
        names,
    )
}

fn rust() -> Result<()> {
    cargo("fmt --all --check").run()?;
    // The tests build these outside any workspace.
    command("rustfmt", "--check --edition 2024").args(sources(&["tests"], &["rs"])?).run()?;
    cargo(&format!("clippy --workspace --locked {STRICTLY}")).run()
}

/// The fuzz targets are a workspace of their own, whose lock file follows the core's dependencies.
fn fuzz() -> Result<()> {
    cargo("fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cargo(&format!("clippy --manifest-path fuzz/Cargo.toml {STRICTLY}"))
        .env("CARGO_TARGET_DIR", target_folder()?)
        // Nothing is linked, so libFuzzer need not be compiled.
        .env("CUSTOM_LIBFUZZER_PATH", "none/libnone.a")
        .run()
}

/// Checks the workspace as Windows would compile it, which needs no linker. The benchmarks have no
/// code of their own for it.
fn windows() -> Result<()> {
    const TARGET: &str = "x86_64-pc-windows-msvc";
    let crates = "--workspace --exclude groundwork-benches";
    let mut clippy = cargo(&format!("clippy {crates} --locked --target {TARGET}"));
    if !conda::has_rust_target(TARGET)? {
        let flags = json!(["--sysroot", conda::rust_sysroot(TARGET)?]);
        clippy.arg(format!("--config=target.{TARGET}.rustflags={flags}"));
    }
    clippy.args(STRICTLY.split(' ')).run()
}

/// The Godot crate's reference is `godot/doc`, which a test compares with its classes.
fn rustdoc() -> Result<()> {
    let mut document = cargo("doc --workspace --exclude groundwork-godot --no-deps --locked");
    document.env("RUSTDOCFLAGS", "--deny warnings").run()
}

fn gdscript() -> Result<()> {
    let scripts = sources(&["docs", "examples", "godot", "tests"], &["gd"])?;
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

    let folder = scratch("lint")?;
    let engine = cpp::engine_headers(&folder)?;
    for (extension, flags) in [("c", c::C_FLAGS), ("cpp", cpp::CPP_FLAGS)] {
        let mut programs = sources(&folders, &[extension])?;
        // These are whole only once the manual's examples are pasted in.
        programs.retain(|file| !file.starts_with("tests/docs"));
        // These need Windows's headers, with which `systems` compiles them.
        programs.retain(|file| !file.starts_with("tests/windows"));
        let of_unreal =
            programs.extract_if(.., |file| file.iter().any(|part| part == "unreal")).collect();
        programs.extend(cpp::unified(of_unreal, &folder)?);
        let mut tidy = command(
            tools::system("clang-tidy", "clang-tidy")?,
            "--quiet --config-file=.clang-tidy",
        );
        tidy.args(programs).arg("--").args(flags.split_whitespace());
        tidy.args(ANALYZER_STEPS.split(' '));
        tidy.args(["-Iinclude", "-Iunreal/Groundwork/Source/Groundwork/Public", "-I"])
            .arg(&engine)
            .run()?;
    }
    Ok(())
}

/// Compiles the C tests and examples against each system's own headers.
fn c_for_each_system() -> Result<()> {
    let folder = scratch("systems")?;
    for (target, own) in [
        ("x86_64-windows-gnu", "tests/windows"),
        ("aarch64-macos", "examples/c"),
        ("aarch64-linux-gnu", "examples/c"),
    ] {
        for file in sources(&["tests/c", "tests/released", own], &["c"])? {
            let mut compile =
                tools::zig(&format!("cc -target {target} {} -O0 -Iinclude -c", c::C_FLAGS))?;
            compile.arg(file).arg("-o").arg(folder.join("program.o")).run()?;
        }
    }
    Ok(())
}

fn csharp() -> Result<()> {
    let dotnet = Dotnet::find()?;
    ["tests", "unity", "unreal"].into_iter().try_for_each(|folder| {
        dotnet.command(&format!("format whitespace {folder} --folder --verify-no-changes")).run()
    })
}

fn shell() -> Result<()> {
    command(shellcheck()?, "--shell=bash .ci/run").args(sources(&["tests"], &["sh"])?).run()
}

fn shellcheck() -> Result<PathBuf> {
    conda::program("shellcheck", "0.11")
}

fn workflow() -> Result<()> {
    command(conda::program("actionlint", "1.7")?, "-shellcheck")
        .arg(shellcheck()?)
        .args(sources(&[".github/workflows"], &["yml"])?)
        .run()
}
