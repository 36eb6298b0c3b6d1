//! The zips for all platforms. Other platforms' binaries take long to build, so the real layout
//! is given stand-ins for them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Unzipped, read};
use crate::package::{self, Binaries, Os, Platform, zips};
use crate::shell::{Run, copy_into, files_in};
use crate::tools::dotnet::Dotnet;
use crate::tools::native::system_libraries;

pub fn check(dist: &Path, work: &Path) -> Result<()> {
    let parts = work.join("parts");
    let joined = work.join("joined");
    for platform in Platform::RELEASED {
        refuses(&parts, &joined, &format!("godot-{platform}.zip"))?;
        let dist = if platform == Platform::HOST { dist } else { &stand_in(platform, work)? };
        for engine in zips::ENGINES {
            copy_into(zips::path(dist, engine, Some(platform)), &parts)?;
        }
    }
    zips::join(&parts, &joined)?;
    let packages = Unzipped(work.join("unzipped"));
    for engine in zips::ENGINES {
        zips::open(&zips::path(&joined, engine, None))?.extract(packages.0.join(engine))?;
    }
    godot(&packages.godot())?;
    unity(&packages.unity())?;
    unreal(&packages.unreal(), work)?;

    // As if one platform had been built from another commit.
    let other = Platform::RELEASED.into_iter().find(|&platform| platform != Platform::HOST);
    let mut stale = ZipWriter::new(fs::File::create(zips::path(&parts, "godot", other))?);
    stale.start_file("addons/groundwork/LICENSE", SimpleFileOptions::default())?;
    stale.finish()?;
    refuses(&parts, &work.join("refused"), "addons/groundwork/LICENSE differs")
}

fn stand_in(platform: Platform, work: &Path) -> Result<PathBuf> {
    let binaries =
        Binaries { platform, folder: work.join(platform.to_string()), has_extension: true };
    fs::create_dir_all(&binaries.folder)?;
    binaries.files().iter().try_for_each(|file| fs::write(file, platform.to_string()))?;
    let dist = binaries.folder.join("dist");
    package::write(&binaries, &dist)?;
    Ok(dist)
}

fn refuses(parts: &Path, to: &Path, words: &str) -> Result<()> {
    let refusal = zips::join(parts, to).err().with_context(|| format!("joined despite {words}"))?;
    ensure!(refusal.to_string().contains(words), "expected {words:?} in {refusal}");
    ensure!(files_in(to)?.is_empty(), "a refused join left a file");
    Ok(())
}

fn godot(addon: &Path) -> Result<()> {
    let manifest = read(addon.join("groundwork.gdextension"))?;
    // With no processor, Godot takes the library for both, and for a universal export.
    for tags in ["linux.x86_64", "linux.arm64", "windows.x86_64", "macos"] {
        let path = manifest.lines().find_map(|line| line.strip_prefix(tags)?.strip_prefix(" = "));
        let is_there = path.is_some_and(|path| addon.join(path.trim_matches('"')).is_file());
        ensure!(is_there, "the addon has no library for {tags}");
    }
    Ok(())
}

fn unity(package: &Path) -> Result<()> {
    for platform in Platform::RELEASED {
        let (player, editor, cpu) = match platform.os {
            Os::Linux if platform == Platform::LINUX_ARM => ("EmbeddedLinux", "Linux", "ARM64"),
            Os::Linux => ("Linux64", "Linux", "x86_64"),
            Os::Windows => ("Win64", "Windows", "x86_64"),
            Os::Macos => ("OSXUniversal", "OSX", "AnyCPU"),
        };
        let library =
            format!("Runtime/Plugins/{platform}/{}", platform.shared_library("groundwork"));
        ensure!(package.join(&library).is_file(), "Unity's package lacks {library}");
        let meta = read(package.join(format!("{library}.meta")))?;
        let group = if platform == Platform::LINUX_ARM { player } else { "Standalone" };
        for (key, value) in [(group, player), ("OS", editor), ("CPU", cpu)] {
            ensure!(meta.contains(&format!(" {key}: {value}\n")), "{library} lacks {key}: {value}");
        }
    }
    let mut guids = BTreeSet::new();
    for file in files_in(package)? {
        if file.extension() == Some("meta".as_ref()) {
            let guid = read(&file)?.lines().nth(1).map(String::from);
            ensure!(guids.insert(guid), "{} repeats a GUID", file.display());
        } else {
            ensure!(file.with_added_extension("meta").exists(), "{} has no meta", file.display());
        }
    }
    Ok(())
}

fn unreal(plugin: &Path, work: &Path) -> Result<()> {
    let descriptor: Value = serde_json::from_str(&read(plugin.join("Groundwork.uplugin"))?)?;
    let lists =
        [&descriptor["SupportedTargetPlatforms"], &descriptor["Modules"][0]["PlatformAllowList"]];
    ensure!(
        lists == [&json!(["Win64", "Linux", "LinuxArm64", "Mac"]); 2],
        "the plugin's platforms: {lists:?}"
    );

    let dotnet = Dotnet::find()?;
    let rules = work.join("BuildRules.exe");
    let code =
        [plugin.join("Source/Groundwork/Groundwork.Build.cs"), "tests/unreal/BuildRules.cs".into()];
    dotnet.compile(&rules, &code, &[], "")?;
    let arguments = dotnet.run(&rules).arg(plugin).arg("4").read()?;
    for library in Platform::RELEASED.iter().flat_map(|each| system_libraries(each.os.name())) {
        let is_linked = arguments.lines().any(|line| line == format!("-l{library}"));
        ensure!(is_linked, "Groundwork.Build.cs does not link {library}");
    }
    Ok(())
}
