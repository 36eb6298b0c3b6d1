//! What micromamba fetches from conda-forge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cache_folder;
use crate::shell::{Run, command, lock, on_path};

/// The folder of a private environment, which is made unless it already holds the path `proof`.
pub fn environment(name: &str, packages: &str, proof: &str) -> Result<PathBuf> {
    let prefix = cache_folder()?.join(name);
    let _installing = lock("conda")?;
    if !prefix.join(proof).exists() {
        let micromamba = on_path("micromamba")
            .with_context(|| format!("micromamba, which would fetch {name}, is not on PATH"))?;
        command(micromamba, &format!("create --yes --quiet --channel conda-forge {packages}"))
            .arg("--prefix")
            .arg(&prefix)
            .read()?;
        ensure!(prefix.join(proof).exists(), "{} came without {proof}", prefix.display());
    }
    Ok(prefix)
}

/// A program from `PATH`, or else from the package of the same name.
pub fn program(name: &str, version: &str) -> Result<PathBuf> {
    if let Some(found) = on_path(name) {
        return Ok(found);
    }
    let inner =
        if cfg!(windows) { format!("Library/bin/{name}.exe") } else { format!("bin/{name}") };
    Ok(environment(&format!("{name}-{version}"), &format!("{name}={version}"), &inner)?.join(inner))
}

/// The oldest glibc that Rust supports on x86-64, with a `libgcc_s` that needs no later one.
pub struct OldGlibc {
    pub prefix: PathBuf,
}

impl OldGlibc {
    pub fn fetch() -> Result<Self> {
        let packages = "sysroot_linux-64=2.17 libgcc";
        Ok(Self { prefix: environment("glibc-2.17", packages, "lib/libgcc_s.so")? })
    }

    pub fn sysroot(&self) -> PathBuf {
        self.prefix.join("x86_64-conda-linux-gnu/sysroot")
    }
}

/// Whether the toolchain can already build for a target.
pub fn has_rust_target(target: &str) -> Result<bool> {
    let folder = command("rustc", "--print target-libdir --target").arg(target).read()?;
    Ok(Path::new(folder.trim()).exists())
}

/// A sysroot that holds this compiler's standard library for a target.
pub fn rust_sysroot(target: &str) -> Result<PathBuf> {
    let version = rust_version()?;
    environment(
        &format!("rust-std-{target}-{version}"),
        &format!("--no-deps rust-std-{target}={version}"),
        &format!("lib/rustlib/{target}"),
    )
    .with_context(|| format!("run `rustup target add {target}`"))
}

/// The source of this compiler's standard library, for a target that is not installed.
pub fn rust_source(target: &str) -> Result<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let version = rust_version()?;
    let prefix = environment(
        &format!("rust-src-{version}"),
        &format!("--no-deps rust-src={version}"),
        LIBRARY,
    );
    Ok(prefix.with_context(|| format!("run `rustup target add {target}`"))?.join(LIBRARY))
}

fn rust_version() -> Result<String> {
    let version = command("rustc", "--version").read()?;
    Ok(version.split(' ').nth(1).context("rustc names no version")?.into())
}
