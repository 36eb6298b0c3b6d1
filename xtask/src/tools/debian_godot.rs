//! Godot 4 on a Debian that has only Godot 3, without root and without touching the system.
//!
//! The package is in a later suite and needs that suite's C library. So apt, given a private state,
//! downloads all its dependencies, and the program is pointed at the loader among them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, command, empty_folder, sources};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: &str =
    "godot godot-template-release patchelf libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri";

/// The program that an exported game is a copy of. It lies beside the editor.
pub const TEMPLATE: &str = "godot-template-release";

/// Returns the editor.
pub fn unpack(folder: &Path) -> Result<PathBuf> {
    let program = folder.join("godot");
    if !program.exists() || !folder.join(TEMPLATE).exists() {
        println!("Unpacking Debian's Godot into {}", folder.display());
        empty_folder(folder)?;
        let apt = folder.join("apt");
        let root = folder.join("root");
        let unfinished = folder.join("unfinished");
        for archive in download(&apt).context("cannot download Godot: install it and set $GODOT")? {
            command("dpkg-deb", "--extract").arg(archive).arg(&root).run()?;
        }
        fs::remove_dir_all(apt)?;
        for name in [TEMPLATE, "godot"] {
            fs::copy(root.join("usr/bin").join(name), &unfinished)?;
            relink(&unfinished, &root)?;
            fs::rename(&unfinished, folder.join(name))?;
        }
    }
    Ok(program)
}

fn download(state: &Path) -> Result<Vec<PathBuf>> {
    for folder in ["lists/partial", "cache/archives/partial", "none"] {
        fs::create_dir_all(state.join(folder))?;
    }
    fs::write(state.join("status"), "")?;
    fs::write(
        state.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?),
    )?;
    let apt = |arguments: &str| {
        let mut apt = command("apt-get", "-qq -o Acquire::Languages=none -o Debug::NoLocking=1");
        for (option, path) in [
            ("Dir::State::Lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", "cache"),
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "none"),
        ] {
            apt.arg("-o").arg(format!("{option}={}", state.join(path).display()));
        }
        apt.args(arguments.split_whitespace()).run()
    };
    apt("update")?;
    apt(&format!("install --yes --download-only --no-install-recommends {PACKAGES}"))?;
    sources(&[&state.join("cache/archives").to_string_lossy()], &["deb"])
}

/// The address from which this machine gets Debian's main archive.
fn mirror() -> Result<String> {
    let addresses = command("apt-get", "update --print-uris").read()?;
    let archive =
        addresses.lines().find_map(|line| line.strip_prefix('\'')?.split_once("/debian/dists/"));
    Ok(format!("{}/debian", archive.context("apt names no Debian mirror")?.0))
}

fn relink(program: &Path, root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let named = |prefix: &str| -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(&libraries)?.collect::<Result<Vec<_>, _>>()?.into_iter();
        let matching =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
        Ok(matching.map(|entry| entry.path()).filter(|path| !path.is_symlink()).collect())
    };
    let loader = named("ld-linux")?.pop().context("the C library came without its loader")?;
    let patchelf = || {
        let mut patchelf = Command::new(&loader);
        patchelf.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        patchelf
    };
    // These two bring a search path of their own, which would lead back to the system's C library.
    patchelf()
        .arg("--remove-rpath")
        .args(named("libpulse.so")?)
        .args(named("libLLVM.so")?)
        .run()?;
    let search_path = std::env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
    patchelf()
        .arg("--set-interpreter")
        .arg(&loader)
        .args(["--force-rpath", "--set-rpath"])
        .arg(search_path)
        .arg(program)
        .run()
}
