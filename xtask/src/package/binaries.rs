//! Builds the libraries and the command as they ship.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Platform, static_library};
use crate::shell::{Run, cargo, command, empty_folder, lock, target_folder};
use crate::tools::conda::{OldGlibc, has_rust_target};

/// Built one at a time, each crate would compile the core again with its own mix of dependencies'
/// features.
pub const CRATES: &str = "-p groundwork-ffi -p groundwork-godot -p groundwork-cli";

/// A folder with one platform's finished files.
pub struct Binaries {
    pub platform: Platform,
    pub folder: PathBuf,
}

impl Binaries {
    pub fn build() -> Result<Self> {
        let _building = lock("binaries")?;
        let built = compile()?;
        let binaries =
            Self { platform: Platform::HOST, folder: target_folder()?.join("xtask/binaries") };
        let stamp = binaries.folder.join("finished");
        let mut inputs = vec![std::env::current_exe()?];
        for folder in &built {
            inputs.extend(Self { folder: folder.clone(), ..binaries }.files());
        }
        if !is_newer(&stamp, &inputs) {
            binaries.finish(&built)?;
            fs::write(stamp, "")?;
        }
        Ok(binaries)
    }

    fn finish(&self, built: &[PathBuf]) -> Result<()> {
        empty_folder(&self.folder)?;
        for file in self.files() {
            let name = file.strip_prefix(&self.folder)?;
            if let [only] = built {
                fs::copy(only.join(name), &file)?;
            } else {
                let slices = built.iter().map(|folder| folder.join(name));
                command("lipo", "-create -output").arg(&file).args(slices).run()?;
            }
        }
        static_library::reduce(&self.static_library(), "gw_")
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.c_libraries().chain([self.extension(), self.command()]).collect()
    }

    /// Every form of the C ABI.
    pub fn c_libraries(&self) -> impl Iterator<Item = PathBuf> {
        [self.c_library(), self.static_library()].into_iter().chain(self.import_library())
    }

    pub fn extension(&self) -> PathBuf {
        self.folder.join(self.platform.shared_library("groundwork_godot"))
    }

    pub fn c_library(&self) -> PathBuf {
        self.folder.join(self.platform.shared_library("groundwork"))
    }

    pub fn static_library(&self) -> PathBuf {
        self.folder.join(self.platform.static_library())
    }

    pub fn import_library(&self) -> Option<PathBuf> {
        self.platform.import_library().map(|name| self.folder.join(name))
    }

    pub fn command(&self) -> PathBuf {
        self.folder.join(self.platform.command())
    }
}

/// Returns a folder for each processor that was built for.
fn compile() -> Result<Vec<PathBuf>> {
    let mut build = cargo(&format!("build --release --locked {CRATES}"));
    let mut folders = Vec::new();
    if Platform::HOST == Platform::MACOS {
        for target in ["aarch64-apple-darwin", "x86_64-apple-darwin"] {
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

fn is_newer(file: &Path, others: &[PathBuf]) -> bool {
    let changed = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
    others.iter().all(|other| changed(other).is_some_and(|then| Some(then) < changed(file)))
}
