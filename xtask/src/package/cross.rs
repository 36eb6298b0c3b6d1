//! Compiles for the other platforms from Linux: with MinGW for Windows, LLD for macOS, and Zig for ARM.

use std::fs;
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
    let mut build = cargo("");
    match platform.os {
        Os::Windows => {
            tools::mingw()?;
            build.args(["build", "--target", target]);
        }
        // Zig's linker would export every symbol, and demand a recent macOS.
        Os::Macos => {
            build.args(["build", "--target", target]).env("SDKROOT", macos_libraries()?);
            build.arg(format!("--config=target.{target}.linker='rust-lld'"));
        }
        Os::Linux => {
            build.args(["zigbuild", "--target", &format!("{target}.{GLIBC}")]);
            build.env("PATH", tools::path_with_zig()?);
        }
    }
    Ok(build)
}

/// Takes the place of Apple's SDK. Rust names these libraries, but uses only what `System` has.
fn macos_libraries() -> Result<PathBuf> {
    let root = target_folder()?.join("xtask/macos/MacOSX.sdk");
    let folder = root.join("usr/lib");
    fs::create_dir_all(&folder)?;
    let list = tools::zig_library_folder()?.join("libc/darwin/libSystem.tbd");
    // LLD refuses the whole list for this new kind of ARM, which has the same symbols.
    let symbols = fs::read_to_string(list)?.replace("arm64e.x1-", "arm64-");
    for name in ["System", "c", "m", "iconv"] {
        fs::write(folder.join(format!("lib{name}.tbd")), &symbols)?;
    }
    Ok(root)
}
