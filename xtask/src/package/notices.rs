//! The licences of the crates that are compiled into a package.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use spdx::{Expression, LicenseId, Licensee, ParseMode};

use super::binaries::CRATES;
use crate::shell::{Run, cargo};

/// The licences under which a closed game may ship a crate, the preferred first.
const ACCEPTED: [&str; 11] = [
    "MIT",
    "Zlib",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "Apache-2.0",
    "Unicode-3.0",
    "CC0-1.0",
    "CDLA-Permissive-2.0",
    "ZPL-2.1",
    "MPL-2.0",
];

/// Every released target, so that the notices are the same wherever they are written.
const TARGETS: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
];

const INTRODUCTION: &str = "# Third-party notices

Groundwork's binaries hold the components below, unmodified. Include this file with anything that you
ship them in. Where a component offers a choice of licences, the one named here is the one taken. Each
component's source code is at its address.
";

#[derive(Clone)]
struct Component {
    /// The name and version.
    title: String,
    licences: Vec<LicenseId>,
    source: String,
    texts: Vec<String>,
}

/// The notices for all that some of our crates link.
pub(super) fn text(crates: &[&str]) -> Result<String> {
    static LINKED: OnceLock<Result<BTreeMap<String, Vec<Component>>>> = OnceLock::new();
    let linked = match LINKED.get_or_init(linked_by_each_crate) {
        Ok(linked) => linked,
        Err(cause) => bail!("{cause:#}"),
    };
    let runtimes = runtimes()?;
    let components = crates.iter().flat_map(|&name| &linked[name]).chain(&runtimes);
    render(&components.map(|each| (each.title.to_lowercase(), each)).collect())
}

fn render(components: &BTreeMap<String, &Component>) -> Result<String> {
    let mut page = format!("{INTRODUCTION}\n");
    // Many share a text, apart from its spacing.
    let mut texts = BTreeMap::<Vec<&str>, (BTreeSet<&str>, &str)>::new();
    for component in components.values() {
        let names: Vec<_> = component.licences.iter().map(|licence| licence.name).collect();
        writeln!(page, "- {}: {}, {}", component.title, names.join(" and "), component.source)?;
        for text in &component.texts {
            let entry = texts.entry(text.split_whitespace().collect());
            entry.or_insert((BTreeSet::new(), text)).0.insert(&component.title);
        }
    }
    for (titles, text) in texts.into_values().collect::<BTreeSet<_>>() {
        let titles = Vec::from_iter(titles).join(", ");
        write!(page, "\n## {titles}\n\n````text\n{}\n````\n", text.trim_end())?;
    }
    Ok(page)
}

/// `cargo metadata` describes the crates, but only `cargo tree` resolves features as a build does.
/// Build scripts and macros run in the compiler, and do not ship.
fn linked_by_each_crate() -> Result<BTreeMap<String, Vec<Component>>> {
    let metadata = cargo("metadata --locked --format-version 1")
        .args(TARGETS.map(|target| format!("--filter-platform={target}")))
        .read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let trees = cargo(&format!("tree --locked --edges normal,no-proc-macro {CRATES}"))
        .args(["--no-dedupe", "--prefix=depth", "--format= {p}"])
        .args(TARGETS.map(|target| format!("--target={target}")))
        .read()?;

    let mut names = BTreeMap::<_, BTreeSet<_>>::new();
    let mut root = "";
    for line in trees.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["0", name, ..] => root = name,
            [_, name, version, ..] => {
                _ = names.entry(root).or_default().insert((name, &version[1..]))
            }
            _ => {}
        }
    }
    let components = |linked: BTreeSet<(&str, &str)>| -> Result<Vec<Component>> {
        let foreign = packages.iter().filter(|package| !package["source"].is_null());
        foreign
            .filter(|package| linked.contains(&(field(package, "name"), field(package, "version"))))
            .map(component)
            .collect()
    };
    names.into_iter().map(|(root, linked)| Ok((root.to_owned(), components(linked)?))).collect()
}

fn field<'a>(package: &'a Value, name: &str) -> &'a str {
    package[name].as_str().unwrap_or_default()
}

fn component(package: &Value) -> Result<Component> {
    let name = field(package, "name");
    let offer = field(package, "license");
    let title = format!("{name} {}", field(package, "version"));
    let licences = choose(offer)
        .with_context(|| format!("{title} has no licence that a game can ship under: {offer:?}"))?;
    let source = match field(package, "repository") {
        "" => format!("the Rust crate {name}"),
        address => address.into(),
    };
    let mut texts = licence_files(Path::new(field(package, "manifest_path")), &licences)?;
    if texts.is_empty() {
        texts = standard_texts(&licences, &format!("The {name} authors"));
    }
    Ok(Component { title, licences, source, texts })
}

/// The fewest accepted licences that satisfy an SPDX expression.
fn choose(offer: &str) -> Result<Vec<LicenseId>> {
    let accepted = ACCEPTED.into_iter().map(Licensee::parse).collect::<Result<Vec<_>, _>>()?;
    let needed =
        Expression::parse_mode(offer, ParseMode::LAX)?.minimized_requirements(&accepted)?;
    Ok(needed.iter().filter_map(|each| each.license.id()).collect())
}

/// What lies beside a manifest. Apache's text is long, and is left out where another was chosen.
fn licence_files(manifest: &Path, chosen: &[LicenseId]) -> Result<Vec<String>> {
    let needs_apache = chosen.iter().any(|licence| licence.name == "Apache-2.0");
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(manifest.parent().context("a manifest is in a folder")?)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_legal =
            ["licen", "copying", "copyright", "notice"].iter().any(|word| name.contains(word));
        if is_legal && entry.path().is_file() && (needs_apache || !name.contains("apache")) {
            texts.insert(String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', ""));
        }
    }
    Ok(texts.into_iter().collect())
}

/// For a component that names its licences but comes without their texts.
fn standard_texts(licences: &[LicenseId], holders: &str) -> Vec<String> {
    let fill_in = |text: &str| text.replace("<year> <copyright holders>", holders);
    licences.iter().map(|licence| fill_in(licence.text())).collect()
}

/// What the compilers link in by themselves.
fn runtimes() -> Result<[Component; 2]> {
    let runtime = |title: &str, offer, source: &str, holders| {
        let licences = choose(offer)?;
        let texts = standard_texts(&licences, holders);
        anyhow::Ok(Component { title: title.into(), source: source.into(), texts, licences })
    };
    Ok([
        runtime(
            "The Rust standard library",
            "MIT AND Unicode-3.0",
            "https://github.com/rust-lang/rust",
            "The Rust Project Contributors",
        )?,
        runtime(
            "The mingw-w64 runtime, on Windows",
            "ZPL-2.1",
            "https://www.mingw-w64.org",
            "The mingw-w64 project",
        )?,
    ])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_choice_takes_one_licence_and_a_conjunction_takes_both() {
        let names = |offer| choose(offer).unwrap().iter().map(|id| id.name).collect::<Vec<_>>();
        assert_eq!(names("Apache-2.0/MIT"), ["MIT"]);
        assert_eq!(names("GPL-3.0-only OR Zlib"), ["Zlib"]);
        assert_eq!(names("(Apache-2.0 OR MIT) AND BSD-3-Clause"), ["MIT", "BSD-3-Clause"]);
    }

    #[test]
    fn a_crate_with_no_usable_licence_is_refused_by_name() {
        for licence in
            [json!(null), json!("GPL-3.0-only"), json!("MIT AND LGPL-2.1"), json!("Mine")]
        {
            let package = json!({ "name": "thorn", "version": "1.2.3", "license": licence });
            let refusal = component(&package).err().unwrap().to_string();
            assert!(refusal.starts_with("thorn 1.2.3 has no licence"), "{refusal}");
        }
    }
}
