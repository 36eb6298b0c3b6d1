//! The packages, as their users take them: unzipped, and as `docs/platforms.md` says to.

mod c;
mod contents;
mod from_git;
mod joined;
mod unity_branch;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::package::{self, Binaries, Platform, inspect, zips};
use crate::shell::{empty_folder, scratch};

const PAGE: &str = "docs/platforms.md";

pub fn run() -> Result<()> {
    let folder = scratch("packages")?;
    let dist = folder.join("dist");
    let unzipped = folder.join("unzipped");
    let binaries = Binaries::build()?;
    package::write(&binaries, &dist)?;
    for host in zips::ENGINES.into_iter().chain(["c"]) {
        zips::open(&zips::path(&dist, host, Some(Platform::HOST)))?.extract(unzipped.join(host))?;
    }
    let packages = Unzipped(unzipped);
    let step = |name: &str, check: &dyn Fn(&Path) -> Result<()>| {
        println!("-- {name}");
        let work = folder.join(name.replace(' ', "-"));
        empty_folder(&work)?;
        check(&work)
    };
    step("contents", &|_| contents::check(&packages, &dist))?;
    step("joined", &|work| joined::check(&dist, work))?;
    step("symbols", &|_| inspect::check(&binaries))?;
    step("unity branch", &|work| unity_branch::check(&packages, &dist, work))?;
    step("cmake", &|work| c::cmake(&packages.c(), work))?;
    step("pkg-config", &|work| c::pkg_config(&packages.c(), work))?;
    if cfg!(target_os = "linux") {
        step("beside other rust", &|work| c::beside_another_rust_library(&packages.c(), work))?;
    }
    if Platform::HOST == Platform::LINUX {
        step("oldest glibc", &|work| c::on_the_oldest_glibc(&packages, work))?;
    }
    step("from git", &|work| from_git::check(&packages, work))
}

/// A folder that holds each zip's contents under its host's name.
struct Unzipped(PathBuf);

impl Unzipped {
    fn godot(&self) -> PathBuf {
        self.0.join("godot/addons/groundwork")
    }

    fn unity(&self) -> PathBuf {
        self.0.join("unity/dev.groundwork.groundwork")
    }

    fn unreal(&self) -> PathBuf {
        self.0.join("unreal/Groundwork")
    }

    fn c(&self) -> PathBuf {
        self.0.join("c/groundwork")
    }

    fn extension(&self) -> PathBuf {
        let library = package::shared_library("groundwork_godot");
        self.godot().join(format!("bin/{}/{library}", Platform::HOST))
    }

    fn c_library(&self) -> PathBuf {
        self.c().join("lib").join(package::shared_library("groundwork"))
    }

    fn command(&self) -> PathBuf {
        self.c().join("bin").join(Platform::HOST.command())
    }
}

fn read(file: impl AsRef<Path>) -> Result<String> {
    let file = file.as_ref();
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// What stands on the manual's page between two marks.
fn from_the_page(before: &str, after: &str) -> Result<String> {
    let page = read(PAGE)?;
    let found = page.split_once(before).and_then(|(_, rest)| rest.split_once(after));
    Ok(found.with_context(|| format!("{PAGE} has no {before:?}"))?.0.into())
}

fn example_on_the_page(language: &str) -> Result<String> {
    from_the_page(&format!("```{language}\n"), "```")
}
