//! Makes a Rust static library fit to link into someone else's program.
//!
//! As rustc writes it, it holds all of the standard library, with debug information and bitcode, and
//! every symbol is global. Two such libraries in one program collide on `rust_eh_personality`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::platform::{Os, Platform};
use crate::shell::{Run, command};
use crate::tools;

/// Rewrites the archive in place. The names of its API begin with `prefix`.
pub fn reduce(archive: &Path, prefix: &str, platform: Platform) -> Result<()> {
    match platform.os {
        Os::Linux => merge_and_hide(archive, prefix, platform),
        // Apple's linker is reported to lose `rust_eh_personality` once it is hidden.
        Os::Macos if platform == Platform::HOST => command("strip", "-S").arg(archive).run(),
        Os::Macos | Os::Windows => Ok(()),
    }
}

/// Links all that the API reaches into one object, after which the other names can be local.
fn merge_and_hide(archive: &Path, prefix: &str, platform: Platform) -> Result<()> {
    let binutil = |name: &str, arguments| {
        let program = match platform == Platform::HOST {
            true => tools::system(name, "binutils"),
            false => {
                tools::system(&format!("aarch64-linux-gnu-{name}"), "binutils-aarch64-linux-gnu")
            }
        };
        anyhow::Ok(command(program?, arguments))
    };
    let object = archive.with_extension("o");
    let roots =
        global_symbols(&fs::read(archive)?)?.into_iter().filter(|name| name.starts_with(prefix));
    // Sections left in a group could be exchanged for another library's of the same name.
    binutil("ld.bfd", "--relocatable --gc-sections --force-group-allocation --strip-debug -o")?
        .arg(&object)
        .args(roots.map(|name| format!("--undefined={name}")))
        .arg(archive)
        .run()?;
    binutil("objcopy", "--strip-unneeded --remove-section=.llvm* --wildcard")?
        .arg(format!("--keep-global-symbol={prefix}*"))
        .arg(&object)
        .run()?;
    fs::remove_file(archive)?;
    binutil("ar", "crsD")?.arg(archive).arg(&object).run()?;
    Ok(fs::remove_file(object)?)
}

/// The names that an archive offers to a linker.
pub fn global_symbols(archive: &[u8]) -> Result<Vec<String>> {
    let index = object::read::archive::ArchiveFile::parse(archive)?.symbols()?;
    let symbols = index.into_iter().flatten();
    symbols.map(|symbol| Ok(String::from_utf8_lossy(symbol?.name()).into_owned())).collect()
}
