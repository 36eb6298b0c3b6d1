//! Compiles for the other platforms from Linux: with MinGW for Windows, and with Zig for the rest.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Os, Platform};
use crate::shell::{Run, cargo, target_folder};
use crate::tools::{self, conda};

/// The oldest that Rust supports.
const GLIBC: &str = "2.17";

/// Returns a folder for each processor that was built for.
pub fn compile(platform: Platform, crates: &str) -> Result<Vec<PathBuf>> {
    ensure!(Platform::HOST == Platform::LINUX, "other platforms are built from x86-64 Linux");
    // Apart from the host's, whose build scripts would run again whenever the variables below change.
    let folder = target_folder()?.join("cross");
    let compile_one = |target: &&str| {
        let mut build = builder(platform, target)?;
        build.args(["--release", "--locked", "--target-dir"]).arg(&folder).args(crates.split(' '));
        if !conda::has_rust_target(target)? {
            // Without rustup, the standard library is built from its source.
            build.arg("-Zbuild-std=std,panic_unwind").env("RUSTC_BOOTSTRAP", "1");
            build.env("__CARGO_TESTS_ONLY_SRC_ROOT", conda::rust_source(target)?);
        }
        build.run()?;
        Ok(folder.join(target).join("release"))
    };
    platform.targets().iter().map(compile_one).collect()
}

fn builder(platform: Platform, target: &str) -> Result<Command> {
    if platform.os == Os::Windows {
        tools::mingw()?;
        return Ok(cargo(&format!("build --target {target}")));
    }
    let suffix = if platform.os == Os::Linux { format!(".{GLIBC}") } else { String::new() };
    let mut build = cargo(&format!("zigbuild --target {target}{suffix}"));
    build.env("PATH", tools::path_with_zig()?);
    Ok(build)
}
