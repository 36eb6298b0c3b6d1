//! The Unity package, cloned as the Package Manager clones a Git address.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::Unzipped;
use crate::package::unity_branch::{self, BRANCH};
use crate::package::{Platform, VERSION, zips};
use crate::shell::{Run, command, files_in};
use crate::tools::system;

pub fn check(packages: &Unzipped, dist: &Path, work: &Path) -> Result<()> {
    let git = |arguments: &str| command(system("git", "git")?, arguments).current_dir(work).read();
    git("init --quiet repository")?;
    let repository = work.join("repository");
    fs::write(repository.join(".git/info/exclude"), "*.so\n*.dll\n*.dylib\n*.meta\n")?;
    for _ in 0..2 {
        unity_branch::commit(&zips::path(dist, "unity", Some(Platform::HOST)), &repository)?;
    }
    ensure!(git("-C repository status --porcelain")?.is_empty(), "the checkout was touched");
    git(&format!("clone --quiet --branch {BRANCH} repository clone"))?;
    let history = git(&format!("-C clone rev-list --count {BRANCH}-{VERSION}"))?;
    ensure!(history.trim() == "2", "a release must follow the last, so that pinned commits stay");

    let files = files_in(packages.unity())?;
    ensure!(files_in(work.join("clone"))?.len() == files.len(), "the branch has other files");
    for file in files {
        let cloned = work.join("clone").join(file.strip_prefix(packages.unity())?);
        ensure!(fs::read(&cloned)? == fs::read(&file)?, "{} differs", cloned.display());
    }
    Ok(())
}
