//! The command and the core, taken by Cargo from a Git repository.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Unzipped, example_on_the_page, read};
use crate::package::Platform;
use crate::shell::{Run, cargo, command, target_folder};
use crate::tools::system;

const ADDRESS_ON_THE_PAGE: &str = "file:///path/to/groundwork";

/// These settings let both builds reuse the dependencies that the other tests have compiled.
const MANIFEST: &str = r#"
[package]
name = "game"
edition = "2024"

[[bin]]
name = "game"
path = "game.rs"

[workspace]

[profile.dev]
debug = "line-tables-only"
package.miniz_oxide.opt-level = 3

"#;

pub fn check(packages: &Unzipped, work: &Path) -> Result<()> {
    let (address, commit) = snapshot(&work.join("repository"))?;
    let example = |language| {
        anyhow::Ok(example_on_the_page(language)?.replace(ADDRESS_ON_THE_PAGE, &address))
    };

    let install = example("sh")?;
    // `cargo install` takes what it built from an earlier commit to be fresh, unless a setting differs.
    // Any large number of units builds the same code.
    let units = 256 + u32::from_str_radix(&commit[..6], 16)?;
    cargo(install.trim_start_matches("cargo "))
        .args(["--quiet", "--debug", "--config=profile.dev.package.groundwork-core.opt-level=0"])
        .arg(format!("--config=profile.dev.package.groundwork-core.codegen-units={units}"))
        .args(["--root".as_ref(), work, "--target-dir".as_ref(), &target_folder()?])
        .run()?;
    let installed = work.join("bin").join(Platform::HOST.command());
    let site_from = |program: &Path| {
        command(program, "site plains --size 60 --out site").current_dir(work).read()?;
        anyhow::Ok(fs::read(work.join("site/site.glb"))?)
    };
    let expected = site_from(&packages.command())?;
    fs::remove_dir_all(work.join("site"))?;
    ensure!(site_from(&installed)? == expected, "the installed command wrote another site");

    let game = work.join("game");
    fs::create_dir(&game)?;
    fs::write(game.join("Cargo.toml"), format!("{MANIFEST}{}", example("toml")?))?;
    fs::write(game.join("game.rs"), read("tests/packages/game.rs")?)?;
    // So that another crate's new release cannot fail this test.
    fs::copy("Cargo.lock", game.join("Cargo.lock"))?;
    cargo("run --quiet --target-dir").arg(target_folder()?).current_dir(&game).run()?;
    ensure!(fs::read(game.join("site.glb"))? == expected, "the dependency wrote another site");
    Ok(())
}

/// Commits the files as they are now to a new repository, and returns its address and that commit.
/// The checkout's own history may be shallow, behind its files or absent.
fn snapshot(repository: &Path) -> Result<(String, String)> {
    let git = |arguments: &str| {
        let mut git = command(system("git", "git")?, "-c commit.gpgsign=false");
        git.args(arguments.split_whitespace()).env("GIT_DIR", repository);
        // The same files then give the same commit, which Cargo has already built.
        for role in ["AUTHOR", "COMMITTER"] {
            let fields = [("NAME", "xtask"), ("EMAIL", "xtask"), ("DATE", "2026-01-01T00:00:00Z")];
            git.envs(fields.map(|(field, value)| (format!("GIT_{role}_{field}"), value)));
        }
        git.env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE").read()
    };
    git("init --quiet --bare")?;
    git("--work-tree=. add --all")?;
    git("--work-tree=. commit --quiet --no-verify --message Snapshot")?;
    let path = repository.to_string_lossy().replace('\\', "/").replace(' ', "%20");
    Ok((format!("file:///{}", path.trim_start_matches('/')), git("rev-parse HEAD")?))
}
