//! Each package as its store takes it. The same files always give the same zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::{Platform, VERSION};
use crate::shell::{files_in, with_slashes};

pub const ENGINES: [&str; 3] = ["godot", "unity", "unreal"];

/// With no platform, it names the zip that holds them all.
pub fn path(folder: &Path, host: &str, platform: Option<Platform>) -> PathBuf {
    let platform = platform.map(|platform| format!("-{platform}")).unwrap_or_default();
    folder.join(format!("groundwork-{VERSION}-{host}{platform}.zip"))
}

/// Zips the folders in `dist`. Each zip has one folder at its root, under the name that its engine
/// expects: Godot's installer keeps `addons`, and Unity's `Packages` folder goes by the package's name.
pub(super) fn write(platform: Platform, dist: &Path) -> Result<()> {
    let zip = |host, folders: &[(&str, &str)]| {
        write_one(&path(dist, host, Some(platform)), dist, folders)
    };
    zip("godot", &[("godot/addons", "addons")])?;
    zip("unity", &[("unity", "dev.groundwork.groundwork")])?;
    zip("unreal", &[("unreal/Groundwork", "Groundwork")])?;
    zip("c", &[("c", "groundwork"), ("bin", "groundwork/bin")])
}

/// `folders` pairs a folder in `dist` with its name in the zip.
fn write_one(zip: &Path, dist: &Path, folders: &[(&str, &str)]) -> Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    whole_or_not_at_all(zip, |writer| {
        for (folder, root) in folders.iter().map(|(folder, root)| (dist.join(folder), root)) {
            let mode = if folder.ends_with("bin") { 0o755 } else { 0o644 };
            for file in files_in(&folder)? {
                let name = format!("{root}/{}", with_slashes(file.strip_prefix(&folder)?));
                writer.start_file(name, options.unix_permissions(mode))?;
                io::copy(&mut File::open(file)?, writer)?;
            }
        }
        Ok(())
    })
}

/// Joins the zips that each platform wrote, so that a game ships to all of them from one project.
pub fn join(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for engine in ENGINES {
        let parts = Platform::RELEASED.map(|platform| path(from, engine, Some(platform)));
        let joined = path(to, engine, None);
        whole_or_not_at_all(&joined, |writer| merge(&parts, writer))?;
        println!("Wrote {}", joined.display());
    }
    Ok(())
}

fn merge(parts: &[PathBuf], writer: &mut ZipWriter<File>) -> Result<()> {
    let mut taken = BTreeMap::new();
    for part in parts {
        let mut archive = open(part)?;
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let name = file.name()?.into_owned();
            let contents = (file.size(), file.crc32());
            if let Some((first, same)) = taken.get(&name) {
                let [first, part] = [first, &part].map(|path: &&PathBuf| path.display());
                ensure!(contents == *same, "{name} differs between {first} and {part}");
            } else {
                taken.insert(name, (part, contents));
                writer.raw_copy_file(file)?;
            }
        }
    }
    Ok(())
}

pub fn open(zip: &Path) -> Result<ZipArchive<File>> {
    let archive = File::open(zip).map_err(Into::into).and_then(ZipArchive::new);
    archive.with_context(|| format!("cannot read {}", zip.display()))
}

fn whole_or_not_at_all(
    zip: &Path,
    fill: impl FnOnce(&mut ZipWriter<File>) -> Result<()>,
) -> Result<()> {
    let unfinished = zip.with_extension("unfinished");
    let mut writer = ZipWriter::new(File::create(&unfinished)?);
    let filled = fill(&mut writer);
    // Windows moves and removes a file reliably only once it is closed.
    drop(writer.finish()?);
    match filled {
        Ok(()) => Ok(fs::rename(unfinished, zip)?),
        Err(cause) => fs::remove_file(unfinished).map_err(Into::into).and(Err(cause)),
    }
}
