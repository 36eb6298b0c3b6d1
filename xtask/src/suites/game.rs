//! The game of Godot's guide, made as a user would: the packaged addon is copied into a new project,
//! which is imported and exported with the release template. Then the export is played.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use crate::package;
use crate::shell::{Run, command, copy_into, copy_tree, scratch};
use crate::tools::godot;

const GUIDE: &str = "docs/godot.md";

pub fn run() -> Result<()> {
    let project = make_project()?;
    let game = export(&project)?;
    // Nothing but the export is left to read from.
    fs::remove_dir_all(project)?;
    println!("-- the export, with no display");
    godot::run_clean(command(&game, "--headless --no-header --fixed-fps 60"))?;
    // The hosted Windows and macOS machines have no OpenGL 3.
    if cfg!(target_os = "linux") {
        println!("-- the export, with a renderer");
        godot::run_rendering(godot::with_renderer(&game)?)?;
        load_on_threads()?;
    }
    Ok(())
}

fn make_project() -> Result<PathBuf> {
    let project = scratch("game-project")?;
    fs::write(project.join("project.godot"), "")?;
    package::godot_addon(&project)?;
    println!("-- the first import");
    godot::run_clean(godot::headless(&project, "--import")?)?;
    // A fresh clone has no cache, and must export all the same.
    fs::remove_dir_all(project.join(".godot"))?;

    fs::create_dir(project.join("levels"))?;
    fs::create_dir(project.join("art"))?;
    let mut make_art = godot::headless(&project, "--script")?;
    make_art.arg(absolute("tests/godot/game/make_art.gd")?);
    godot::run_clean(make_art)?;

    copy_tree("tests/godot/game/project", &project)?;
    copy_tree("tests/files/frames", &project.join("levels/room"))?;
    for file in ["suite.gd", "parts.gd"] {
        copy_into(Path::new("tests/godot/support").join(file), &project.join("support"))?;
    }
    fs::write(project.join("main.gd"), first_script(&fs::read_to_string(GUIDE)?)?)?;
    for bundle in ["arena.zip", "levels/yard", "levels/unused.zip", "levels/sequel.zip"] {
        let mut write = command(package::command_line()?, "bundle site basin --size 70 --out");
        write.arg(project.join(bundle)).read()?;
    }
    Ok(project)
}

fn first_script(guide: &str) -> Result<String> {
    let mut lines = guide.lines().skip_while(|&line| line != "```gdscript");
    lines.next().with_context(|| format!("{GUIDE} has no script"))?;
    Ok(lines.take_while(|&line| line != "```").flat_map(|line| [line, "\n"]).collect())
}

/// Returns the game's program.
fn export(project: &Path) -> Result<PathBuf> {
    let (platform, file, program) = match OS {
        "windows" => ("Windows Desktop", "game.exe", "game.exe"),
        "macos" => ("macOS", "Game.app", "Game.app/Contents/MacOS/Game"),
        _ => ("Linux", "game", "game"),
    };
    let architecture = match (OS, ARCH) {
        ("macos", _) => "universal",
        (_, "aarch64") => "arm64",
        (_, other) => other,
    };
    let template = godot::debian_template()?.unwrap_or_default();
    let preset = format!(
        "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\nrunnable=true\n\
         export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"*.txt, levels/sequel*\"\n\
         [preset.0.options]\ncustom_template/release={template:?}\n\
         binary_format/architecture=\"{architecture}\"\n\
         application/bundle_identifier=\"org.example.game\"\napplication/modify_resources=false\n"
    );
    fs::write(project.join("export_presets.cfg"), preset)?;

    println!("-- export");
    let folder = scratch("game")?;
    let mut export = godot::headless(project, "--export-release Game")?;
    export.arg(folder.join(file));
    godot::run_clean(export)?;
    let licences = fs::read_to_string(folder.join("groundwork-licences.txt"))?;
    ensure!(licences.contains("Mozilla Public License"), "the export lacks its notices");
    Ok(folder.join(program))
}

/// With no display, scenes are loaded on the main thread, so the suite `godot` misses this.
fn load_on_threads() -> Result<()> {
    println!("-- the tests of bundles and the queue, with a renderer");
    let project = godot::stage("tests/godot")?;
    copy_tree("godot/demo/car", &project.join("car"))?;
    copy_tree("godot/demo/traffic", &project.join("traffic"))?;
    let mut tests = godot::with_renderer(&godot::find()?)?;
    tests.arg("--path").arg(project);
    tests.args("--resolution 64x64 --script run.gd -- bundle loader".split(' '));
    godot::run_rendering(tests)
}
