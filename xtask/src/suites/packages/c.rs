//! Programs built from the unzipped C package.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Unzipped, example_on_the_page, from_the_page};
use crate::package::{Platform, VERSION, inspect, static_library};
use crate::shell::{Run, command, copy_tree};
use crate::tools::conda::OldGlibc;
use crate::tools::{native, system};

const EXAMPLE: &str = "examples/c/ground.c";

pub fn cmake(sdk: &Path, work: &Path) -> Result<()> {
    let cmake = system("cmake", "cmake make")?;
    let moved = work.join("moved to a name with spaces");
    copy_tree(sdk, &moved)?;
    fs::copy(EXAMPLE, work.join("game.c"))?;
    for target in
        ["groundwork"].into_iter().chain(Platform::HOST.static_library().and(Some("static")))
    {
        let lists = example_on_the_page("cmake")?;
        let lists = lists.replace("groundwork::groundwork", &format!("groundwork::{target}"));
        fs::write(work.join("CMakeLists.txt"), lists)?;
        let build = work.join(target);
        let bin = work.join(target).join("bin");
        command(&cmake, "-DCMAKE_BUILD_TYPE=Release -S")
            .args([work, "-B".as_ref(), &build])
            .arg(format!("-DCMAKE_PREFIX_PATH={}", moved.display()))
            .arg(format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE={}", bin.display()))
            .read()?;
        command(&cmake, "--build").arg(&build).args(["--config", "Release"]).read()?;
        if target == "static" {
            fs::remove_dir_all(&moved)?;
        }
        answers(native::program(&bin.join("game"), &moved))?;
    }
    Ok(())
}

pub fn pkg_config(sdk: &Path, work: &Path) -> Result<()> {
    let ask = |question: &str| {
        let mut pkg_config = command(system("pkg-config", "pkg-config")?, question);
        pkg_config.env("PKG_CONFIG_PATH", sdk.join("lib/pkgconfig")).read()
    };
    for name in ["groundwork"]
        .into_iter()
        .chain(Platform::HOST.static_library().and(Some("groundwork-static")))
    {
        ensure!(ask(&format!("--modversion {name}"))?.trim() == VERSION, "{name}.pc's version");
        let program = work.join(name);
        let flags = ask(&format!("--cflags --libs {name}"))?;
        native::c(EXAMPLE, &program)?.args(words(&flags)).run()?;
        let is_shared = name == "groundwork";
        let mut run = native::program(&program, if is_shared { sdk } else { work });
        if is_shared {
            run.envs(["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"].map(|name| (name, sdk.join("lib"))));
        }
        answers(run)?;
    }
    Ok(())
}

/// pkg-config escapes the spaces in a path.
fn words(flags: &str) -> Vec<String> {
    flags.replace("\\ ", "\0").split_whitespace().map(|word| word.replace('\0', " ")).collect()
}

/// The other library is linked as rustc wrote it, and then reduced as ours is, which shows that a
/// reduced library still catches its panics.
pub fn beside_another_rust_library(sdk: &Path, work: &Path) -> Result<()> {
    let other = work.join("libother.a");
    let program = work.join("both");
    command("rustc", "--edition 2024 --crate-type staticlib -C lto tests/packages/other.rs -o")
        .arg(&other)
        .run()?;
    let link_and_run = || {
        let mut build = native::c("tests/packages/both.c", &program)?;
        build.arg("-I").arg(sdk.join("include"));
        build.arg(&other).args(native::static_link(sdk)).run()?;
        native::program(&program, work).run()
    };
    link_and_run()?;
    static_library::reduce(&other, "other_", Platform::HOST)?;
    link_and_run()
}

/// Unreal's Linux toolchain links against the same glibc, up to Unreal 5.4.
pub fn on_the_oldest_glibc(packages: &Unzipped, work: &Path) -> Result<()> {
    let binaries = [packages.extension(), packages.c_library(), packages.command()];
    for binary in &binaries {
        let name = binary.file_name().unwrap_or_default().display();
        let stated = from_the_page(&format!("| `{name}` | glibc "), " |")?;
        let needed: Vec<_> = inspect::needed_glibc(binary)?.iter().map(u32::to_string).collect();
        ensure!(
            needed.join(".") == stated,
            "{name} needs glibc {}, not {stated}",
            needed.join(".")
        );
    }

    let glibc = OldGlibc::fetch()?;
    let sdk = packages.c();
    let sysroot = glibc.sysroot();
    let libgcc = glibc.prefix.join("lib");
    let libraries = std::env::join_paths([&sysroot.join("lib64"), &libgcc])?;
    let load = |program: &Path| {
        let mut loader = command(sysroot.join("lib64/ld-2.17.so"), "--library-path");
        // Every import is looked up at once, and not only those that are called.
        loader.arg(&libraries).arg(program).env("LD_BIND_NOW", "1");
        loader
    };
    let mut extension = native::shared_link(&sdk);
    extension.extend(["-Wl,--no-as-needed".into(), packages.extension().into()]);
    extension
        .push(format!("-Wl,-rpath,{}", packages.extension().with_file_name("").display()).into());
    for link in [native::static_link(&sdk), extension] {
        let program = work.join("ground");
        native::c(EXAMPLE, &program)?
            .args(["--sysroot".as_ref(), &*sysroot, "-B".as_ref(), &sysroot.join("usr/lib64")])
            .args(["-L".as_ref(), &*libgcc, "-I".as_ref(), &sdk.join("include")])
            .args(link)
            .run()?;
        answers(load(&program))?;
    }
    load(&packages.command()).args(["site", "plains", "--size", "60", "--out"]).arg(work).read()?;
    ensure!(fs::read(work.join("site.glb"))?.starts_with(b"glTF"), "the command wrote no model");
    Ok(())
}

fn answers(mut example: Command) -> Result<()> {
    let printed = example.read()?;
    ensure!(printed.contains("y = 3.00, and 0.00 under the deck"), "{EXAMPLE} printed {printed:?}");
    Ok(())
}
