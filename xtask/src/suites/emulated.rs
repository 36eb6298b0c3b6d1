//! The builds for Windows and for ARM Linux, run on x86-64 Linux under Wine and QEMU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::c::C_FLAGS;
use crate::package::{self, Binaries, Platform, inspect};
use crate::shell::{Run, command, copy_into, copy_tree, files_in, scratch, sources};
use crate::tools::wine::Wine;
use crate::tools::{self, native, system};

/// The command's main paths. What they write here is pinned by the golden hashes of the Rust tests.
const WORK: [&str; 11] = [
    "site walled_town --seed 3 --out out/town",
    "site canyon --size 90 --out out/canyon",
    "city files/village.json --out out/city",
    "city files/village.json --tile-size 256 --write city.json,city.glb --out out/tiled",
    "heightmap files/slope.asc out/slope.exr",
    "preview files/wedges.gltf --out out/wedges.png",
    "scan files/frames/transforms.json --out out/frames",
    "scan files/room.ply --write scene.glb,scene.ply --out out/cloud",
    "bundle site basin --size 70 --out out/basin.zip",
    "bundle model out/canyon/site.glb --out out/bundle",
    "bundle validate out/basin.zip",
];
const AWKWARD_FOLDER: &str = "Mes données 地図";

pub fn windows() -> Result<()> {
    if cfg!(not(target_os = "linux")) {
        println!("Wine runs on Linux. On Windows, every other suite tests the build for it.");
        return Ok(());
    }
    let binaries = Binaries::build_for(Platform::WINDOWS, false)?;
    inspect::check(&binaries)?;
    let sdk = scratch("windows")?;
    package::c_sdk_of(&binaries, &sdk)?;
    copy_into(binaries.c_library(), &sdk)?;
    let wine = Wine::start()?;
    let import = sdk.join("lib/groundwork.dll.lib");
    let compile = |name: &str, files: &[PathBuf], libraries: &[&Path]| {
        let mut build = command(tools::mingw()?, C_FLAGS);
        build.arg("-I").arg(sdk.join("include")).args(files).args(libraries);
        build.arg("-o").arg(sdk.join(name)).run().map(|()| wine.program(&sdk.join(name)))
    };
    println!("-- the C tests");
    compile("tests.exe", &sources(&["tests/c"], &["c"])?, &[&import])?.arg(&sdk).run()?;
    println!("-- unloading");
    compile("unload.exe", &["tests/released/unload.c".into()], &[])?.arg("groundwork.dll").run()?;
    println!("-- the import library, with a linker that works as MSVC's does");
    let object = sdk.join("bare.obj");
    command(tools::mingw()?, "-Iinclude -c tests/windows/bare.c -o").arg(&object).run()?;
    let mut link =
        tools::zig("lld-link -entry:start -subsystem:console -nodefaultlib -opt:ref bare.obj")?;
    link.arg("lib/groundwork.dll.lib").current_dir(&sdk).run()?;
    wine.program(&sdk.join("bare.exe")).run()?;

    println!("-- the same bytes, through awkward paths");
    let with_backslashes = |line: &str| {
        let mut program = wine.program(&binaries.command());
        program.args(line.split(' ').map(|word| word.replace('/', "\\")));
        program
    };
    writes_the_same(&sdk, with_backslashes)?;
    println!("-- replacing a file that is open");
    copy_into(binaries.command(), &sdk)?;
    compile("held.exe", &["tests/windows/held.c".into()], &[])?.current_dir(&sdk).run()
}

pub fn arm() -> Result<()> {
    let binaries = Binaries::build_for(Platform::LINUX_ARM, true)?;
    inspect::check(&binaries)?;
    let sdk = scratch("arm")?;
    package::c_sdk_of(&binaries, &sdk)?;
    let compiler = system("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")?;
    let qemu = system("qemu-aarch64", "qemu-user")?;
    let emulated = |program: &Path| {
        let mut qemu = command(&qemu, "-L /usr/aarch64-linux-gnu");
        qemu.arg(program);
        qemu
    };
    println!("-- the same bytes");
    writes_the_same(&sdk, |line| {
        let mut program = emulated(&binaries.command());
        program.args(line.split(' '));
        program
    })?;
    println!("-- the C tests");
    let tests = sdk.join("tests");
    let mut build = command(compiler, &format!("{C_FLAGS} -ffp-contract=off -I"));
    build
        .arg(sdk.join("include"))
        .args(sources(&["tests/c"], &["c"])?)
        .args(native::shared_link(&sdk));
    build.args(["-lm", "-o"]).arg(&tests).run()?;
    emulated(&tests).env_remove("LD_LIBRARY_PATH").arg(&sdk).run()
}

/// Does the same work with this machine's command and another platform's, and compares every file.
fn writes_the_same(work: &Path, foreign: impl Fn(&str) -> Command) -> Result<()> {
    let own = package::command_line()?;
    let [here, there] = ["here", "there"].map(|name| work.join(name));
    for folder in [&here, &there] {
        copy_tree("tests/files", &folder.join(AWKWARD_FOLDER).join("files"))?;
    }
    for line in WORK {
        let [mut ours, mut theirs] = [command(&own, line), foreign(line)];
        ours.current_dir(here.join(AWKWARD_FOLDER)).read()?;
        theirs.current_dir(there.join(AWKWARD_FOLDER)).read()?;
    }
    let [recipe, out] =
        ["files/village.json", "à part"].map(|name| format!("{AWKWARD_FOLDER}/{name}"));
    command(&own, "city").args([&recipe, "--out", &out]).current_dir(&here).read()?;
    foreign("city").args([&recipe, "--out", &out]).current_dir(&there).read()?;

    let files = files_in(&here)?;
    ensure!(files.len() == files_in(&there)?.len(), "the two wrote different numbers of files");
    let mut differing = Vec::new();
    for file in &files {
        let name = file.strip_prefix(&here)?;
        if fs::read(file)? != fs::read(there.join(name))? {
            differing.push(name.display().to_string());
        }
    }
    ensure!(differing.is_empty(), "these differ from this machine's: {}", differing.join(", "));
    println!("{} commands wrote the same files", WORK.len() + 1);
    Ok(())
}
