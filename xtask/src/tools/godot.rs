//! Finding Godot, and running it on a project.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{cache_folder, debian_godot, is_debian, system};
use crate::package;
use crate::shell::{Run, command, copy_tree, lock, on_path, scratch};

/// A script error leaves Godot running, so a quiet run this long is ended.
const SILENCE_LIMIT: Duration = Duration::from_secs(180);

pub const PHYSICS_ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];

const MACOS_APPLICATION: &str = "/Applications/Godot.app/Contents/MacOS/Godot";

/// Godot 4 from `$GODOT`, then `PATH`, then where macOS keeps it, then on Debian from a cache folder.
pub fn find() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("GODOT").filter(|chosen| !chosen.is_empty()) {
        ensure!(is_godot_4(chosen.as_ref()), "$GODOT is {chosen:?}, which does not run as Godot 4");
        return Ok(chosen.into());
    }
    let application = cfg!(target_os = "macos").then(|| PathBuf::from(MACOS_APPLICATION));
    let mut installed = ["godot4", "godot"].into_iter().filter_map(on_path).chain(application);
    if let Some(found) = installed.find(|path| is_godot_4(path)) {
        return Ok(found);
    }
    if !is_debian() {
        bail!(
            "install Godot 4.6 from godotengine.org, and put it on PATH as `godot` or name it in $GODOT"
        );
    }
    let _installing = lock("godot")?;
    debian_godot::unpack(&cache_folder()?.join("godot"))
}

/// Debian's release template. Any other Godot has those that were installed through its editor.
pub fn debian_template() -> Result<Option<PathBuf>> {
    Ok(Some(find()?.with_file_name(debian_godot::TEMPLATE)).filter(|path| path.exists()))
}

fn is_godot_4(program: &Path) -> bool {
    command(program, "--headless --version").read().is_ok_and(|version| version.starts_with("4."))
}

/// Builds the addon into a project, ready to run without an import.
pub fn install_addon(project: &Path) -> Result<()> {
    package::godot_addon(project)?;
    fs::create_dir_all(project.join(".godot"))?;
    let list = "res://addons/groundwork/groundwork.gdextension\n";
    Ok(fs::write(project.join(".godot/extension_list.cfg"), list)?)
}

/// A copy of a project, with the addon in it.
pub fn stage(project: &str) -> Result<PathBuf> {
    let copy = scratch(&project.replace('/', "-"))?;
    copy_tree(project, &copy)?;
    install_addon(&copy)?;
    Ok(copy)
}

pub fn choose_physics(project: &Path, engine: &str, threaded: bool) -> Result<()> {
    println!("-- {engine}{}", if threaded { ", on its own thread" } else { "" });
    let settings = format!(
        "[physics]\n3d/physics_engine=\"{engine}\"\n3d/run_on_separate_thread={threaded}\n"
    );
    Ok(fs::write(project.join("override.cfg"), settings)?)
}

/// Godot on a project with no window, running physics ticks as fast as it can.
pub fn headless(project: &Path, arguments: &str) -> Result<Command> {
    let mut godot = command(find()?, "--headless --no-header --fixed-fps 60 --path");
    godot.arg(project).args(arguments.split_whitespace());
    Ok(godot)
}

/// The editor or a game with a real renderer and no sound. On Linux it needs no display.
pub fn with_renderer(program: &Path) -> Result<Command> {
    let mut godot = Command::new(program);
    if cfg!(target_os = "linux") {
        godot = command(system("xvfb-run", "xvfb xauth")?, "--auto-servernum");
        godot.arg("--server-args=-screen 0 1280x720x24").arg(program);
        // Xvfb and an unpacked Godot have different versions of Mesa, which crash on a shared cache.
        godot.env("MESA_SHADER_CACHE_DISABLE", "true");
    }
    godot.args("--no-header --rendering-driver opengl3 --audio-driver Dummy".split(' '));
    godot.args(["--fixed-fps", "60"]);
    Ok(godot)
}

/// Like [`run_clean`] for [`with_renderer`], where a virtual screen warns that it has no V-Sync.
pub fn run_rendering(godot: Command) -> Result<()> {
    run_expecting(godot, Some("V-Sync"))
}

/// Runs Godot, and fails on any error or warning too, since those leave its exit code alone. A test
/// that wants one prints `expecting: TEXT` first, or for two `expecting: TEXT && TEXT`.
pub fn run_clean(godot: Command) -> Result<()> {
    run_expecting(godot, None)
}

/// Like [`run_clean`], but one complaint with this text may come before any script runs.
pub fn run_expecting(mut godot: Command, complaint: Option<&str>) -> Result<()> {
    let (output, input) = std::io::pipe()?;
    let mut child = godot.stdout(input.try_clone()?).stderr(input).spawn()?;
    drop(godot);
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let mut complaints = 0;
    let mut expected = Vec::from_iter(complaint.map(String::from));
    let mut in_trace = false;
    loop {
        match lines.recv_timeout(SILENCE_LIMIT) {
            // It replaces those that never came, which must not excuse a later complaint.
            Ok(ref line) if let Some(texts) = line.strip_prefix("expecting: ") => {
                expected = texts.split(" && ").map(String::from).collect()
            }
            Ok(line) if expected.extract_if(.., |text| line.contains(&*text)).next().is_some() => {
                in_trace = true
            }
            Ok(line) if in_trace && line.starts_with(char::is_whitespace) => {}
            Ok(line) => {
                in_trace = false;
                let complains = line.contains("ERROR:") || line.contains("WARNING:");
                complaints += usize::from(complains);
                // Only the editor's progress bars are coloured.
                if complains || !line.contains('\x1b') {
                    println!("{line}");
                }
            }
            Err(mpsc::RecvTimeoutError::Timeout) => break child.kill()?,
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    let status = child.wait()?;
    ensure!(
        status.success() && complaints == 0,
        "Godot ended with {status} after {complaints} errors and warnings"
    );
    Ok(())
}
