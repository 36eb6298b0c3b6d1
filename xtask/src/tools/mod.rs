//! Finds the programs that the tasks need, and installs what it can.

pub mod conda;
mod debian_godot;
pub mod dotnet;
pub mod godot;
pub mod native;
pub mod wine;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::shell::{Run, cargo, command, lock, on_path};

/// Where downloaded tools are kept between checkouts.
fn cache_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let base = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder to keep tools in")?.join("groundwork"))
}

fn is_debian() -> bool {
    Path::new("/etc/debian_version").exists() && on_path("apt-get").is_some()
}

/// A program from `PATH`. As root on Debian, its packages are installed if it is missing.
pub fn system(program: &str, debian_packages: &str) -> Result<PathBuf> {
    let _installing = lock("apt")?;
    if on_path(program).is_none() && is_debian() && command("id", "-u").read()?.trim() == "0" {
        command("apt-get", "-qq update").run()?;
        command("apt-get", &format!("-qq install --yes --no-install-recommends {debian_packages}"))
            .env("DEBIAN_FRONTEND", "noninteractive")
            .read()?;
    }
    match on_path(program) {
        Some(path) => Ok(path),
        None => bail!("install {program} (on Debian: apt-get install {debian_packages})"),
    }
}

/// The folder of programs in a private Python environment.
fn python_environment(name: &str, packages: &str) -> Result<PathBuf> {
    let environment = cache_folder()?.join(name);
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let proof = environment.join("installed");
    let _installing = lock(name)?;
    if !proof.exists() {
        let python = if cfg!(windows) { "python" } else { "python3" };
        command(system(python, "python3 python3-venv")?, "-m venv").arg(&environment).run()?;
        command(programs.join("python"), &format!("-m pip install --quiet {packages}")).run()?;
        std::fs::write(proof, packages)?;
    }
    Ok(programs)
}

/// `gdlint` or `gdformat`.
pub fn gdtoolkit(program: &str) -> Result<PathBuf> {
    let programs = python_environment("gdtoolkit-4.5", "gdtoolkit==4.5.*")?;
    Ok(programs.join(format!("{program}{}", std::env::consts::EXE_SUFFIX)))
}

fn zig_programs() -> Result<PathBuf> {
    python_environment("zig-0.17", "ziglang==0.17.* cargo-zigbuild==0.24.*")
}

/// Zig, which brings a C compiler, linkers and system headers for every platform.
pub fn zig(arguments: &str) -> Result<Command> {
    Ok(command(zig_programs()?.join("python"), &format!("-m ziglang {arguments}")))
}

/// Where Zig keeps each system's headers and lists of symbols.
pub fn zig_library_folder() -> Result<PathBuf> {
    let script = "import ziglang; print(ziglang.__path__[0])";
    let package = command(zig_programs()?.join("python"), "-c").arg(script).read()?;
    Ok(PathBuf::from(package.trim()).join("lib"))
}

/// A `PATH` on which `cargo zigbuild` is found, and finds Zig.
pub fn path_with_zig() -> Result<OsString> {
    let others = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths([zig_programs()?].into_iter().chain(std::env::split_paths(&others)))?)
}

/// The C compiler that builds for Windows.
pub fn mingw() -> Result<PathBuf> {
    system("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64")
}

pub fn cargo_fuzz() -> Result<PathBuf> {
    let root = cache_folder()?.join("cargo-fuzz-0.13");
    let path = root.join(format!("bin/cargo-fuzz{}", std::env::consts::EXE_SUFFIX));
    if !path.exists() {
        cargo("install --locked --debug cargo-fuzz@^0.13 --root").arg(root).run()?;
    }
    Ok(path)
}

/// Node, with Khronos's glTF validator on its module path.
pub fn node_with_gltf_validator() -> Result<Command> {
    let node = system("node", "nodejs")?;
    let folder = cache_folder()?.join("gltf-validator-2.0.0-dev.3.10");
    let modules = folder.join("node_modules");
    let _installing = lock("npm")?;
    if !modules.join("gltf-validator").exists() {
        let install = "install --silent --ignore-scripts gltf-validator@2.0.0-dev.3.10 --prefix";
        command(system("npm", "npm")?, install).arg(&folder).run()?;
    }
    let mut node = command(node, "");
    node.env("NODE_PATH", modules);
    Ok(node)
}
