//! Runs the benchmarks. Each prints its figures beside a peer's from the same run.

use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, cargo, copy_tree};
use crate::suites::{cpp, editor, unity};
use crate::tools::godot;

pub fn run(names: &[&str]) -> Result<()> {
    crate::tasks::in_turn(
        &[
            ("ground", || in_rust("ground").run()),
            ("terrain", terrain),
            ("site", || in_rust("site").run()),
            ("city", || in_rust("city").run()),
            ("bake", || in_rust("bake").run()),
            ("godot", godot),
            ("drive", drive),
            ("traffic", || in_godot("bench/traffic.gd")),
            ("streets", || in_godot("bench/streets.gd")),
            ("edit", edit),
            ("drawing", drawing),
            ("cpp", || cpp::with_wrapper("tests/cpp/bench.cpp", "-O2")),
            ("csharp", || unity::run_with(&["bench"])),
        ],
        names,
    )
}

fn in_rust(name: &str) -> Command {
    cargo(&format!("bench --quiet --locked --package groundwork-benches --bench {name}"))
}

fn terrain() -> Result<()> {
    let ours = in_rust("terrain").read()?;
    let mut peer = godot::headless(&godot::stage("tests/godot")?, "--script bench/noise.gd --")?;
    peer.arg(ours.trim());
    godot::run_clean(peer)
}

/// Takes six minutes for each physics engine, because it runs in real time.
fn drive() -> Result<()> {
    let project = godot::stage("tests/godot")?;
    godot::PHYSICS_ENGINES.into_iter().try_for_each(|engine| {
        godot::choose_physics(&project, engine, false)?;
        godot::run_clean(crate::soak::counting_bytes(&project, "--script bench/drive.gd")?)
    })
}

fn in_godot(script: &str) -> Result<()> {
    let project = godot::stage("tests/godot")?;
    copy_tree("godot/demo/car", &project.join("car"))?;
    godot::run_clean(godot::headless(&project, &format!("--script {script}"))?)
}

fn edit() -> Result<()> {
    godot::run_clean(godot::headless(&editor::stage()?, "--editor -- bench")?)
}

fn drawing() -> Result<()> {
    let mut render = godot::with_renderer(&godot::find()?)?;
    render.arg("--path").arg(godot::stage("tests/godot")?).args(["--script", "bench/drawing.gd"]);
    godot::run_rendering(render)
}

fn godot() -> Result<()> {
    let project = godot::stage("tests/godot")?;
    for engine in godot::PHYSICS_ENGINES {
        godot::choose_physics(&project, engine, false)?;
        godot::run_clean(godot::headless(&project, "--script bench/ground.gd")?)?;
        godot::run_clean(godot::headless(&project, "--script bench/site.gd")?)?;
    }
    godot::run_clean(godot::headless(&project, "--script bench/finalize.gd")?)
}
