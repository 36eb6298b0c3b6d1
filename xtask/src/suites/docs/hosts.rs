//! Running a context, once its page's blocks are in it, against the packages.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::package;
use crate::shell::{Run, command, copy_into, copy_tree, files_in, sources, target_folder};
use crate::suites::{c, cpp, unity};
use crate::tools::dotnet::Dotnet;
use crate::tools::{self, godot, native};

const PROGRAM: &str = "example";

/// The folder of `source` is the program's to write in, and has `tests/files` as `files`.
pub fn run(page: &str, language: &str, source: &Path) -> Result<()> {
    let folder = source.parent().context("a file has a folder")?;
    copy_tree("tests/files", &folder.join("files"))?;
    let mut program = match (page, language) {
        (_, "gd") => return gdscript(source, folder),
        (_, "sh") => shell(source)?,
        (_, "rs") => rust(source)?,
        (_, "cs") => unity(source, folder)?,
        ("unreal", "cpp") => unreal(source, folder)?,
        (_, "cpp") => with_library(cpp_compiler(folder)?, source, folder)?,
        (_, "c") => with_library(native::c(c::C_FLAGS, &folder.join(PROGRAM))?, source, folder)?,
        _ => bail!("there is no way to run a .{language} file"),
    };
    program.current_dir(folder).read().map(drop)
}

fn shell(source: &Path) -> Result<Command> {
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = [package::command_line()?.with_file_name("")]
        .into_iter()
        .chain(std::env::split_paths(&others));
    let mut shell = command(tools::system("bash", "bash")?, "-eu");
    shell.arg(source).env("PATH", std::env::join_paths(path)?);
    Ok(shell)
}

/// The context is a suite of the Godot tests, and the only one.
fn gdscript(source: &Path, project: &Path) -> Result<()> {
    copy_tree("tests/godot/support", &project.join("support"))?;
    copy_tree("godot/demo/traffic", &project.join("traffic"))?;
    copy_into("tests/godot/project.godot", project)?;
    copy_into("tests/godot/run.gd", project)?;
    copy_into(source, &project.join("suites"))?;
    godot::install_addon(project)?;
    godot::run_clean(godot::headless(project, "--script run.gd")?)
}

/// Links the core that was built for the packages, since a project of its own would build it again.
fn rust(source: &Path) -> Result<Command> {
    package::command_line()?;
    // On macOS the packages are built for a named target.
    let target = target_folder()?;
    let host = command("rustc", "--print host-tuple").read()?;
    let mut folders =
        vec![target.join("release/deps"), target.join(host.trim()).join("release/deps")];
    folders.retain(|folder| folder.exists());
    let is_core = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("libgroundwork_core-") && name.ends_with(".rlib")
    };
    let cores = folders.iter().flat_map(files_in).flatten().filter(is_core);
    let core = cores.max_by_key(|file| file.metadata().and_then(|about| about.modified()).ok());
    let mut rustc = command("rustc", "--edition 2024 --deny warnings --extern");
    rustc.arg(format!("groundwork_core={}", core.context("the core was not built")?.display()));
    let program = source.with_file_name(format!("{PROGRAM}{EXE_SUFFIX}"));
    rustc.args(folders.iter().map(|folder| format!("-L{}", folder.display())));
    rustc.arg(source).arg("-o").arg(&program).run()?;
    Ok(Command::new(program))
}

fn with_library(mut compiler: Command, source: &Path, sdk: &Path) -> Result<Command> {
    package::c_sdk(sdk)?;
    compiler.arg("-I").arg(sdk.join("include")).arg(source).args(native::shared_link(sdk)).run()?;
    Ok(native::program(&sdk.join(PROGRAM), sdk))
}

fn unreal(source: &Path, folder: &Path) -> Result<Command> {
    let module = absolute("unreal/Groundwork/Source/Groundwork")?;
    let mut files = sources(&[&module.to_string_lossy()], &["cpp"])?;
    files.push(source.into());
    let unit = cpp::unified(files, folder)?.context("the plugin has sources")?;
    let mut compiler = cpp_compiler(folder)?;
    compiler.arg("-I").arg(cpp::engine_headers(folder)?).arg("-I").arg(module.join("Public"));
    with_library(compiler, &unit, folder)
}

/// The context is an assembly of its own, so it sees only what the package makes public.
fn unity(source: &Path, folder: &Path) -> Result<Command> {
    let dotnet = Dotnet::find()?;
    let program = folder.join("Examples.exe");
    dotnet.compile(&program, &[source.into()], &unity::compile_package(&dotnet, folder)?, "")?;
    Ok(dotnet.run(&program))
}

fn cpp_compiler(folder: &Path) -> Result<Command> {
    native::cpp(&format!("{} -Itests", cpp::CPP_FLAGS), &folder.join(PROGRAM))
}
