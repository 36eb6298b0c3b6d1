//! Lays out each host's package, and zips it.

mod binaries;
mod c;
mod cross;
pub mod inspect;
mod mach_o;
mod notices;
mod platform;
pub mod static_library;
pub mod unity;
pub mod unity_branch;
pub mod zips;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::binaries::Binaries;
pub use self::platform::{Os, Platform};
use crate::shell::{copy_into, copy_tree, empty_folder, scratch, sources};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn for_this_platform(dist: &Path) -> Result<()> {
    write(&Binaries::build()?, dist)?;
    println!("Wrote {}", std::path::absolute(dist)?.display());
    Ok(())
}

/// Each other platform gets a folder in `dist`. Each engine gets one zip, and C one for each platform.
pub fn for_all_platforms(dist: &Path) -> Result<()> {
    let built = Platform::RELEASED.into_iter().map(|platform| Binaries::build_for(platform, true));
    let built = built.collect::<Result<Vec<_>>>()?;
    built.iter().try_for_each(inspect::check)?;
    let parts = scratch("parts")?;
    for binaries in &built {
        let platform = binaries.platform;
        let folder =
            if platform == Platform::HOST { dist.into() } else { dist.join(platform.short_name()) };
        write(binaries, &folder)?;
        for engine in zips::ENGINES {
            let part = zips::path(&folder, engine, Some(platform));
            copy_into(&part, &parts)?;
            fs::remove_file(part)?;
        }
        fs::rename(
            zips::path(&folder, "c", Some(platform)),
            zips::path(dist, "c", Some(platform)),
        )?;
    }
    zips::join(&parts, dist)
}

/// Writes a folder and a zip for each host.
pub fn write(binaries: &Binaries, dist: &Path) -> Result<()> {
    empty_folder(dist)?;
    lay_out_godot(binaries, &dist.join("godot"))?;
    unity::lay_out(binaries, &dist.join("unity"))?;
    lay_out_unreal(binaries, &dist.join("unreal/Groundwork"))?;
    c::lay_out(binaries, &dist.join("c"))?;
    copy_into(binaries.command(), &dist.join("bin"))?;
    zips::write(binaries.platform, dist)
}

/// Writes `addons/groundwork` into a project.
pub fn godot_addon(project: &Path) -> Result<()> {
    lay_out_godot(&Binaries::build()?, project)
}

/// Writes `include` and `lib` into a folder.
pub fn c_sdk(folder: &Path) -> Result<()> {
    c_sdk_of(&Binaries::build()?, folder)
}

pub fn c_sdk_of(binaries: &Binaries, folder: &Path) -> Result<()> {
    c::lay_out(binaries, folder)
}

pub fn unreal_plugin(plugin: &Path) -> Result<()> {
    lay_out_unreal(&Binaries::build()?, plugin)
}

/// Builds the `groundwork` command, and returns its path.
pub fn command_line() -> Result<PathBuf> {
    Ok(Binaries::build()?.command())
}

pub fn shared_library(name: &str) -> String {
    Platform::HOST.shared_library(name)
}

fn lay_out_godot(binaries: &Binaries, project: &Path) -> Result<()> {
    let addon = project.join("addons/groundwork");
    empty_folder(&addon)?;
    copy_tree("godot/addon/groundwork", &addon)?;
    copy_into(binaries.extension(), &addon.join("bin").join(binaries.platform.to_string()))?;
    add_licences(&addon, &["groundwork-godot"])
}

fn lay_out_unreal(binaries: &Binaries, plugin: &Path) -> Result<()> {
    copy_tree("unreal/Groundwork", plugin)?;
    // Fab asks for a copyright notice at the top of each source file.
    let module = plugin.join("Source/Groundwork");
    let licence = fs::read_to_string("LICENSE")?;
    let notice: String = licence.lines().filter(|line| line.starts_with("Copyright")).collect();
    for file in sources(&[&module.to_string_lossy()], &["h", "cpp", "cs"])? {
        fs::write(&file, format!("// {notice}. MIT licence.\n{}", fs::read_to_string(&file)?))?;
    }
    let third_party = plugin.join("Source/ThirdParty");
    copy_tree("include", &third_party.join("include"))?;
    let lib = third_party.join("lib").join(binaries.platform.short_name());
    binaries.c_libraries().try_for_each(|library| copy_into(library, &lib))?;
    add_licences(plugin, &["groundwork-ffi"])
}

/// Ours, and those of all that some of our crates link.
fn add_licences(folder: &Path, crates: &[&str]) -> Result<()> {
    copy_into("LICENSE", folder)?;
    Ok(fs::write(folder.join("THIRD-PARTY-NOTICES.txt"), notices::text(crates)?)?)
}
