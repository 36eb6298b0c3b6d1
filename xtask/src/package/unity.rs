//! The Unity package, with the `.meta` files without which Unity ignores it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use uuid::Uuid;

use super::platform::Os;
use super::{Binaries, Platform, notices};
use crate::shell::{copy_into, copy_tree, files_in, with_slashes};

/// Builds and writes the package. Returns the folder that holds the library.
pub fn write(package: &Path) -> Result<PathBuf> {
    lay_out(&Binaries::build()?, package)
}

pub(super) fn lay_out(binaries: &Binaries, package: &Path) -> Result<PathBuf> {
    let plugins = package.join("Runtime/Plugins").join(binaries.platform.to_string());
    copy_tree("unity", package)?;
    copy_into(binaries.c_library(), &plugins)?;
    // The Package Manager looks for these two names.
    fs::copy("LICENSE", package.join("LICENSE.md"))?;
    fs::write(package.join("Third Party Notices.md"), notices::text(&["groundwork-ffi"])?)?;

    let mut assets = BTreeSet::new();
    for file in files_in(package)? {
        assets.extend(file.strip_prefix(package)?.ancestors().map(Path::to_owned));
    }
    // Unity does not import a folder that ends in a tilde, but copies a sample's files with theirs.
    for asset in assets
        .iter()
        .filter(|asset| !asset.to_string_lossy().ends_with('~') && asset.parent().is_some())
    {
        let text = meta(asset, package.join(asset).is_dir(), binaries.platform)?;
        fs::write(package.join(asset).with_added_extension("meta"), text)?;
    }
    Ok(plugins)
}

/// The GUID comes from the path, so scenes keep their references across releases. Never move a script.
fn meta(asset: &Path, is_folder: bool, platform: Platform) -> Result<String> {
    let path = with_slashes(asset);
    let guid = Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("groundwork:unity/{path}").as_bytes());
    let importer = match asset.extension().and_then(|extension| extension.to_str()) {
        _ if is_folder => "folderAsset: yes\nDefaultImporter:\n".into(),
        Some("cs") => "MonoImporter:\n  serializedVersion: 2\n".into(),
        Some("asmdef") => "AssemblyDefinitionImporter:\n".into(),
        Some("json") => "PackageManifestImporter:\n".into(),
        Some("md") => "TextScriptImporter:\n".into(),
        Some("so" | "dll" | "dylib") => plugin_importer(platform),
        _ => bail!("no importer is known for {path}"),
    };
    Ok(format!(
        "fileFormatVersion: 2\nguid: {}\n{importer}  externalObjects: {{}}\n",
        guid.simple()
    ))
}

/// Enables a library for its own platform's editor and player, and for no other.
fn plugin_importer(platform: Platform) -> String {
    let cpu = match platform.arch {
        "universal" => "AnyCPU",
        "aarch64" => "ARM64",
        other => other,
    };
    // On ARM Linux, Unity has no editor, and only its embedded player.
    let is_in_editor = u8::from(platform != Platform::LINUX_ARM);
    let (editor, player) = match platform.os {
        Os::Linux if platform == Platform::LINUX_ARM => ("Linux", "EmbeddedLinux: EmbeddedLinux"),
        Os::Linux => ("Linux", "Standalone: Linux64"),
        Os::Windows => ("Windows", "Standalone: Win64"),
        Os::Macos => ("OSX", "Standalone: OSXUniversal"),
    };
    format!(
        "PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  isOverridable: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: {is_in_editor}
      settings:
        CPU: {cpu}
        DefaultValueInitialized: true
        OS: {editor}
  - first:
      {player}
    second:
      enabled: 1
      settings:
        CPU: {cpu}
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_components_guid_never_changes() {
        let text = meta(Path::new("Runtime/Engine/SceneGround.cs"), false, Platform::HOST).unwrap();
        assert_eq!(text.lines().nth(1), Some("guid: f7aeb844f0c052c4be82a9edb48879c6"));
        assert!(Path::new("../unity/Runtime/Engine/SceneGround.cs").exists());
    }
}
