//! Links, anchors and pictures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::page::Page;
use crate::shell::files_in;

/// Links that lead nowhere, pages that the README leaves out, and files that no page uses.
pub fn faults(pages: &[Page]) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    let mut used = BTreeSet::new();
    let mut listed = BTreeSet::new();
    for page in pages {
        for link in page.links.iter().filter(|link| !link.target.contains("://")) {
            match follow(page, &link.target, pages) {
                Ok(file) if page.name() == "readme" => _ = listed.insert(file),
                Ok(file) => _ = used.insert(file),
                Err(fault) => {
                    faults.push(format!("{}:{}: {fault}", page.path.display(), link.line))
                }
            }
        }
    }
    for file in files_in("docs")?.iter().filter(|file| !listed.contains(*file)) {
        if pages.iter().any(|page| page.path == *file) {
            faults.push(format!("README.md does not link to {}", file.display()));
        } else if !used.contains(file) {
            faults.push(format!("no page uses {}", file.display()));
        }
    }
    Ok(faults)
}

/// The file that a link leads to.
fn follow(from: &Page, target: &str, pages: &[Page]) -> Result<PathBuf, String> {
    let (relative, anchor) = target.split_once('#').unwrap_or((target, ""));
    let file = if relative.is_empty() { from.path.clone() } else { beside(&from.path, relative) };
    if !file.exists() {
        return Err(format!("there is no {}", file.display()));
    }
    let has_anchor =
        |page: &Page| page.path == file && page.anchors.iter().any(|own| own == anchor);
    if !anchor.is_empty() && !pages.iter().any(has_anchor) {
        return Err(format!("{} has no heading #{anchor}", file.display()));
    }
    Ok(file)
}

fn beside(page: &Path, relative: &str) -> PathBuf {
    let mut path = page.with_file_name("");
    for part in relative.split('/') {
        if part != ".." || !path.pop() {
            path.push(part);
        }
    }
    path
}
