//! Builds the libraries and the command as they ship.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Os, Platform, cross, inspect, static_library};
use crate::shell::{Run, cargo, empty_folder, lock, target_folder};
use crate::tools;
use crate::tools::conda::{OldGlibc, has_rust_target};

/// Built one at a time, each crate would compile the core again with its own mix of dependencies'
/// features.
pub const CRATES: &str = "-p groundwork-ffi -p groundwork-godot -p groundwork-cli";
const CRATES_WITHOUT_GODOT: &str = "-p groundwork-ffi -p groundwork-cli";

/// A folder with one platform's finished files.
pub struct Binaries {
    pub platform: Platform,
    pub folder: PathBuf,
    pub has_extension: bool,
}

impl Binaries {
    pub fn build() -> Result<Self> {
        Self::build_for(Platform::HOST, true)
    }

    /// The Godot extension takes as long to build as the rest.
    pub fn build_for(platform: Platform, has_extension: bool) -> Result<Self> {
        let is_host = platform == Platform::HOST;
        let name = if is_host { "binaries".into() } else { format!("binaries-{platform}") };
        let _building = lock(&name)?;
        let crates = if has_extension { CRATES } else { CRATES_WITHOUT_GODOT };
        let built = if is_host { compile(crates)? } else { cross::compile(platform, crates)? };
        let binaries =
            Self { platform, folder: target_folder()?.join("xtask").join(name), has_extension };
        let stamp = binaries.folder.join("finished");
        let mut inputs = vec![std::env::current_exe()?];
        for file in binaries.compiled() {
            inputs.extend(built.iter().map(|folder| as_cargo_names_it(&file, folder)));
        }
        if !is_newer(&stamp, &inputs) || !binaries.files().iter().all(|file| file.exists()) {
            binaries.finish(&built)?;
            fs::write(stamp, "")?;
        }
        Ok(binaries)
    }

    fn finish(&self, built: &[PathBuf]) -> Result<()> {
        empty_folder(&self.folder)?;
        for file in self.compiled() {
            let slices =
                Vec::from_iter(built.iter().map(|folder| as_cargo_names_it(&file, folder)));
            // This brings the permissions.
            fs::copy(&slices[0], &file)?;
            if let [arm, intel] = &slices[..] {
                fs::write(&file, universal(&fs::read(arm)?, &fs::read(intel)?))?;
            }
        }
        if let Some(library) = self.import_library() {
            write_import_library(&self.c_library(), &library)?;
        }
        self.static_library()
            .map_or(Ok(()), |archive| static_library::reduce(&archive, "gw_", self.platform))
    }

    fn compiled(&self) -> Vec<PathBuf> {
        let others = [self.static_library(), self.has_extension.then(|| self.extension())];
        [self.command(), self.c_library()].into_iter().chain(others.into_iter().flatten()).collect()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.compiled().into_iter().chain(self.import_library()).collect()
    }

    /// Every form of the C ABI.
    pub fn c_libraries(&self) -> impl Iterator<Item = PathBuf> {
        [self.c_library()].into_iter().chain(self.static_library()).chain(self.import_library())
    }

    pub fn extension(&self) -> PathBuf {
        self.folder.join(self.platform.shared_library("groundwork_godot"))
    }

    pub fn c_library(&self) -> PathBuf {
        self.folder.join(self.platform.shared_library("groundwork"))
    }

    pub fn static_library(&self) -> Option<PathBuf> {
        self.platform.static_library().map(|name| self.folder.join(name))
    }

    pub fn import_library(&self) -> Option<PathBuf> {
        self.platform.import_library().map(|name| self.folder.join(name))
    }

    pub fn command(&self) -> PathBuf {
        self.folder.join(self.platform.command())
    }
}

/// The C library's target is `groundwork_c`, so that it shares no file with the command's.
fn as_cargo_names_it(file: &Path, folder: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_command = name.ends_with(".exe");
    folder.join(if is_command { name.into() } else { name.replace("groundwork.", "groundwork_c.") })
}

/// Returns a folder for each processor that was built for.
fn compile(crates: &str) -> Result<Vec<PathBuf>> {
    let mut build = cargo(&format!("build --release --locked {crates}"));
    let mut folders = Vec::new();
    if Platform::HOST.os == Os::Macos {
        for target in Platform::MACOS.targets() {
            if has_rust_target(target)? {
                build.args(["--target", target]);
                folders.push(target_folder()?.join(target).join("release"));
            } else {
                eprintln!("note: some Macs are left out until `rustup target add {target}`");
            }
        }
    } else {
        folders.push(target_folder()?.join("release"));
    }
    if Platform::HOST == Platform::LINUX {
        match OldGlibc::fetch() {
            Ok(glibc) => _ = build.env("GROUNDWORK_GLIBC", glibc.prefix),
            Err(cause) => eprintln!("note: the binaries will need this system's glibc: {cause:#}"),
        }
    }
    build.run()?;
    Ok(folders)
}

/// One file for both kinds of Mac: a table of the two, and then each on a page of its own.
fn universal(arm: &[u8], intel: &[u8]) -> Vec<u8> {
    use object::macho::{
        CPU_SUBTYPE_ARM64_ALL, CPU_SUBTYPE_X86_64_ALL, CPU_TYPE_ARM64, CPU_TYPE_X86_64, FAT_MAGIC,
    };
    const PAGE_BITS: u32 = 14;
    let arm_start = 1 << PAGE_BITS;
    let intel_start = (arm_start + arm.len()).next_multiple_of(1 << PAGE_BITS);
    let table = [
        &[FAT_MAGIC, 2][..],
        &[CPU_TYPE_ARM64.0, CPU_SUBTYPE_ARM64_ALL.0, arm_start as u32, arm.len() as u32, PAGE_BITS],
        &[
            CPU_TYPE_X86_64.0,
            CPU_SUBTYPE_X86_64_ALL.0,
            intel_start as u32,
            intel.len() as u32,
            PAGE_BITS,
        ],
    ];
    let mut file = Vec::from_iter(table.concat().into_iter().flat_map(u32::to_be_bytes));
    for (start, slice) in [(arm_start, arm), (intel_start, intel)] {
        file.resize(start, 0);
        file.extend(slice);
    }
    file
}

/// In Microsoft's own format, and for the name under which the DLL ships.
fn write_import_library(dll: &Path, library: &Path) -> Result<()> {
    let definition = library.with_extension("def");
    let names = inspect::exports(&object::File::parse(&*fs::read(dll)?)?)?;
    fs::write(&definition, format!("LIBRARY groundwork.dll\nEXPORTS\n{}\n", names.join("\n")))?;
    tools::zig("dlltool -m i386:x86-64 -d")?.arg(&definition).arg("-l").arg(library).run()?;
    Ok(fs::remove_file(definition)?)
}

fn is_newer(file: &Path, others: &[PathBuf]) -> bool {
    let changed = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
    others.iter().all(|other| changed(other).is_some_and(|then| Some(then) < changed(file)))
}
