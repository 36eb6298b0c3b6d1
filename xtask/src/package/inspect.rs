//! Checks what can be checked of any platform's binaries without running them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, File, Object, ObjectSection, ObjectSymbol};

use super::{Binaries, Os, Platform, mach_o, static_library};

/// Those that every Windows 10 has. Its `api-ms-win-` sets are taken too.
const WINDOWS_LIBRARIES: [&str; 9] = [
    "advapi32.dll",
    "bcrypt.dll",
    "bcryptprimitives.dll",
    "dbghelp.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
];
const OLDEST_GLIBC: [u32; 2] = [2, 17];

/// Each is for the right processors, is stripped, offers only our names, and needs only its system.
pub fn check(binaries: &Binaries) -> Result<()> {
    let platform = binaries.platform;
    let is_api = |name: &str| name.starts_with("gw_");
    let check_linked = |file: &Path, is_ours: Option<fn(&str) -> bool>| {
        for_each_processor(file, platform, |bytes, processor| {
            let binary = File::parse(bytes)?;
            ensure!(binary.architecture() == processor, "it is for {:?}", binary.architecture());
            is_ours.map_or(Ok(()), |is_ours| all_are(&exports(&binary)?, platform, is_ours))?;
            is_stripped(&binary)?;
            match platform.os {
                Os::Windows => imports_only_the_system(&binary),
                Os::Macos => mach_o::check(bytes, is_ours.and(file.file_name())),
                Os::Linux if platform == Platform::HOST => Ok(()),
                Os::Linux => {
                    let needed = needed_glibc(file)?;
                    ensure!(needed[..] <= OLDEST_GLIBC[..], "it needs glibc {needed:?}");
                    Ok(())
                }
            }
        })
    };
    check_linked(&binaries.command(), None)?;
    check_linked(&binaries.c_library(), Some(is_api))?;
    if binaries.has_extension {
        check_linked(&binaries.extension(), Some(|name| name == "gdext_rust_init"))?;
    }
    let Some(archive) = binaries.static_library() else { return Ok(()) };
    for_each_processor(&archive, platform, |bytes, _| {
        let names = static_library::global_symbols(bytes)?;
        ensure!(
            names.iter().any(|name| is_api(plain(name, platform))),
            "it offers none of the API"
        );
        // Only there can it be merged into one object.
        if platform.os == Os::Linux {
            all_are(&names, platform, is_api)?;
            for member in ArchiveFile::parse(bytes)?.members() {
                has_no_debug_information(&File::parse(member?.data(bytes)?)?)?;
            }
        }
        Ok(())
    })
}

fn for_each_processor(
    file: &Path,
    platform: Platform,
    check: impl Fn(&[u8], Architecture) -> Result<()>,
) -> Result<()> {
    let checked = || {
        let bytes = fs::read(file)?;
        if platform != Platform::MACOS {
            let is_arm = platform.arch == "aarch64";
            return check(
                &bytes,
                if is_arm { Architecture::Aarch64 } else { Architecture::X86_64 },
            );
        }
        let universal = MachOFatFile32::parse(&*bytes).context("it is for one processor")?;
        [Architecture::Aarch64, Architecture::X86_64].into_iter().try_for_each(|wanted| {
            let slice = universal.arches().iter().find(|slice| slice.architecture() == wanted);
            check(slice.with_context(|| format!("it lacks {wanted:?}"))?.data(&*bytes)?, wanted)
        })
    };
    checked().with_context(|| file.display().to_string())
}

pub fn exports(library: &File) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for export in library.exports()? {
        names.push(String::from_utf8_lossy(export?.name().name().unwrap_or_default()).into_owned());
    }
    Ok(names)
}

fn imports_only_the_system(binary: &File) -> Result<()> {
    let mut libraries = BTreeSet::new();
    for import in binary.imports()? {
        libraries.insert(String::from_utf8_lossy(import?.library()).to_lowercase());
    }
    ensure!(libraries.contains("kernel32.dll"), "its imports cannot be read");
    libraries
        .retain(|name| !WINDOWS_LIBRARIES.contains(&&**name) && !name.starts_with("api-ms-win-"));
    ensure!(libraries.is_empty(), "it needs {libraries:?}, which Windows 10 may lack");
    Ok(())
}

fn all_are(names: &[String], platform: Platform, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    ensure!(!names.is_empty(), "it exports nothing");
    let foreign: Vec<_> =
        names.iter().filter(|name| !is_ours(plain(name, platform))).take(5).collect();
    ensure!(foreign.is_empty(), "it exports {foreign:?}");
    Ok(())
}

/// On macOS a C name begins with an underscore.
fn plain(name: &str, platform: Platform) -> &str {
    name.strip_prefix('_').filter(|_| platform.os == Os::Macos).unwrap_or(name)
}

fn is_stripped(binary: &File) -> Result<()> {
    let mut names = binary.symbols().filter_map(|symbol| symbol.name().ok());
    ensure!(!names.any(|name| name.contains("groundwork_core")), "it has its symbol table");
    has_no_debug_information(binary)
}

fn has_no_debug_information(binary: &File) -> Result<()> {
    for section in binary.sections() {
        let name = section.name()?;
        let is_spare =
            [".debug_", "__debug_", ".llvmbc"].iter().any(|start| name.starts_with(start));
        ensure!(!is_spare, "it has the section {name}");
    }
    Ok(())
}

/// The latest version of glibc that a Linux binary names.
pub fn needed_glibc(binary: &Path) -> Result<Vec<u32>> {
    let bytes = fs::read(binary)?;
    let names = File::parse(&*bytes)?.section_by_name(".dynstr").context("no imports")?.data()?;
    let names = String::from_utf8_lossy(names);
    let versions = names.split('\0').filter_map(|name| name.strip_prefix("GLIBC_"));
    let versions = versions.map(|version| version.split('.').map(str::parse).collect());
    versions.collect::<Result<Vec<_>, _>>()?.into_iter().max().context("it needs no glibc")
}
