//! Fuzzes the readers and the C ABI with `cargo fuzz`.
//!
//! Each target keeps its corpus, its log and the inputs that it failed on in `target/fuzz/NAME`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{Run, cargo, command, empty_folder, files_in, target_folder};
use crate::tools;

const TARGETS: [&str; 7] = ["heightmap", "recipe", "manifest", "zip", "gltf", "scan", "calls"];

/// Sanitizers need a nightly compiler. Overflow checks and debug assertions are on.
const BUILD: &str = "fuzz build --sanitizer none --release --debug-assertions --codegen-units 16";

/// Ten minutes, in a child process that is started again after each fault.
const OPTIONS: &str = "-max_total_time=600 -fork=1 -ignore_crashes=1 -ignore_timeouts=1 \
    -ignore_ooms=1 -timeout=20 -rss_limit_mb=3072 -max_len=32768 -entropic_scale_per_exec_time=1 \
    -dict=fuzz/words.dict";

pub fn run(names: &[&str]) -> Result<()> {
    if let Some(unknown) = names.iter().find(|name| !TARGETS.contains(name)) {
        bail!("there is no \"{unknown}\"; there are {}", TARGETS.join(", "));
    }
    let folder = target_folder()?.join("fuzz");
    let programs = build(&folder.join("build"))?;
    let mut faults = Vec::new();
    for name in if names.is_empty() { &TARGETS } else { names } {
        println!("== {name}");
        faults.extend(fuzz(&programs.join(name), &folder.join(name))?);
    }
    faults.iter().for_each(|input| eprintln!("fault: {}", input.display()));
    ensure!(faults.is_empty(), "to repeat one, pass it to its target in {}", programs.display());
    Ok(())
}

/// Returns the folder of the programs.
fn build(folder: &Path) -> Result<PathBuf> {
    let version = cargo("--version --verbose").read()?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    let host = host.context("cargo does not name its host")?;
    command(tools::cargo_fuzz()?, BUILD)
        .args(["--target", host, "--target-dir"])
        .arg(folder)
        .run()?;
    Ok(folder.join(host).join("release"))
}

/// Returns the inputs that crashed, hung or took too much memory.
fn fuzz(program: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let [corpus, faults, log] = ["corpus", "faults", "log.txt"].map(|name| folder.join(name));
    fs::create_dir_all(&corpus)?;
    empty_folder(&faults)?;
    Command::new(program).env("GROUNDWORK_SEEDS", &corpus).run()?;
    let status = command(program, OPTIONS)
        .arg(format!("-artifact_prefix={}/", faults.display()))
        .arg(&corpus)
        .stderr(File::create(&log)?)
        .status()?;

    let text = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
    let totals = text.lines().rfind(|line| line.starts_with('#'));
    println!("{}", totals.with_context(|| format!("nothing ran: see {}", log.display()))?);
    let mut inputs = files_in(&faults)?;
    inputs.retain(|input| !input.to_string_lossy().contains("slow-unit-"));
    ensure!(status.success() || !inputs.is_empty(), "{status}: see {}", log.display());
    Ok(inputs)
}
