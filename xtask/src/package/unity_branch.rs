//! The branch from which Unity's Package Manager installs by a Git address.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{VERSION, zips};
use crate::shell::{Run, command, scratch};
use crate::tools::system;

pub const BRANCH: &str = "upm";

/// Commits the zip's package, at the root, after whatever the repository's branch has. It also tags the
/// commit with the version. No checkout is touched, and nothing is pushed.
pub fn commit(zip: &Path, repository: &Path) -> Result<()> {
    let work = scratch("unity-branch")?;
    zips::open(zip)?.extract(work.join("unzipped"))?;
    let package = fs::read_dir(work.join("unzipped"))?.next().context("the zip is empty")??.path();
    let program = system("git", "git")?;
    let git_folder =
        command(&program, "rev-parse --absolute-git-dir").current_dir(repository).read()?;
    let git = |arguments: &str| {
        let mut git = command(
            &program,
            "-c core.autocrlf=false -c user.name=Groundwork -c user.email=groundwork@invalid",
        );
        git.args(arguments.split(' ')).current_dir(&package).env("GIT_DIR", git_folder.trim());
        git.env("GIT_WORK_TREE", &package).env("GIT_INDEX_FILE", work.join("index"));
        git
    };
    // A user's own rules may ignore libraries.
    git("add --all --force").run()?;
    let tree = git("write-tree").read()?;
    let parent = git(&format!("for-each-ref --format=%(objectname) refs/heads/{BRANCH}")).read()?;
    let mut commit = git(&format!("commit-tree --no-gpg-sign {}", tree.trim()));
    commit.args(["-m", &format!("Package Groundwork {VERSION} for Unity")]);
    let commit = commit.args(parent.lines().flat_map(|parent| ["-p", parent])).read()?;
    for name in [format!("heads/{BRANCH}"), format!("tags/{BRANCH}-{VERSION}")] {
        git(&format!("update-ref refs/{name} {}", commit.trim())).run()?;
    }
    println!("Committed the branch {BRANCH} and the tag {BRANCH}-{VERSION}");
    Ok(())
}
