//! What each zip holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Unzipped, read};
use crate::package::VERSION;
use crate::shell::{files_in, sources};

pub fn check(packages: &Unzipped, dist: &Path) -> Result<()> {
    same_as_the_folders(packages, dist)?;
    licences(packages)?;
    manifests(packages)
}

fn same_as_the_folders(packages: &Unzipped, dist: &Path) -> Result<()> {
    let mut expected = BTreeMap::<PathBuf, PathBuf>::new();
    for (folder, unzipped) in [
        ("godot/addons/groundwork", packages.godot()),
        ("unity", packages.unity()),
        ("unreal/Groundwork", packages.unreal()),
        ("c", packages.c()),
        ("bin", packages.c().join("bin")),
    ] {
        for file in files_in(dist.join(folder))? {
            expected.insert(unzipped.join(file.strip_prefix(dist.join(folder))?), file);
        }
    }
    ensure!(files_in(&packages.0)?.iter().eq(expected.keys()), "the zips differ from the folders");
    for (unzipped, file) in expected {
        ensure!(fs::read(&unzipped)? == fs::read(file)?, "{} is damaged", unzipped.display());
    }
    Ok(())
}

fn licences(packages: &Unzipped) -> Result<()> {
    // Crates of the core, and words from the licences of three of them.
    const IN_ALL: [&str; 6] = [
        "- glam ",
        "- rstar ",
        "- The Rust standard library",
        "Copyright (c) The rstar authors",
        "Redistribution and use in source and binary forms",
        "UNICODE LICENSE V3",
    ];
    // A macro, and what only the tests, the benchmarks and the tasks use.
    const IN_NONE: [&str; 4] = ["- serde_derive ", "- gltf ", "- symbios-tensor ", "- cbindgen "];
    const GDEXT: [&str; 3] =
        ["- godot-core ", "godot-rust/gdext", "Mozilla Public License Version 2.0"];
    const USUAL: [&str; 2] = ["LICENSE", "THIRD-PARTY-NOTICES.txt"];

    for (folder, [ours, theirs], own) in [
        (packages.godot(), USUAL, &GDEXT[..]),
        (packages.unity(), ["LICENSE.md", "Third Party Notices.md"], &["- slotmap "]),
        (packages.unreal(), USUAL, &["- slotmap "]),
        (packages.c(), USUAL, &["- slotmap ", "- clap ", "- anstyle-wincon "]),
    ] {
        ensure!(read(folder.join(ours))? == read("LICENSE")?, "{} lacks {ours}", folder.display());
        let notices = read(folder.join(theirs))?;
        let place = folder.join(theirs);
        for text in IN_ALL.iter().chain(&IN_NONE).chain(&GDEXT).chain(&["- clap "]).chain(own) {
            let belongs = IN_ALL.contains(text) || own.contains(text);
            let verb = if belongs { "lacks" } else { "should not have" };
            ensure!(notices.contains(text) == belongs, "{} {verb} {text:?}", place.display());
        }
    }
    Ok(())
}

fn manifests(packages: &Unzipped) -> Result<()> {
    let unity: Value = serde_json::from_str(&read(packages.unity().join("package.json"))?)?;
    ensure!(unity["version"] == VERSION, "package.json's version is not {VERSION}");
    ensure!(
        unity["name"].as_str().is_some_and(|name| packages.unity().ends_with(name)),
        "Unity's package is not in a folder of its own name"
    );

    let unreal: Value = serde_json::from_str(&read(packages.unreal().join("Groundwork.uplugin"))?)?;
    ensure!(unreal["VersionName"] == VERSION, "Groundwork.uplugin's version is not {VERSION}");
    // Unreal leaves any other file at the root out of a packaged plugin.
    let filter = read(packages.unreal().join("Config/FilterPlugin.ini"))?;
    for entry in fs::read_dir(packages.unreal())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_kept = ["Config", "Source", "Groundwork.uplugin"].contains(&&*name)
            || filter.lines().any(|line| line == format!("/{name}"));
        ensure!(is_kept, "FilterPlugin.ini does not name {name}");
    }
    let module = packages.unreal().join("Source/Groundwork");
    for file in sources(&[&module.to_string_lossy()], &["h", "cpp", "cs"])? {
        ensure!(read(&file)?.starts_with("// Copyright"), "{} has no notice", file.display());
    }
    Ok(())
}
