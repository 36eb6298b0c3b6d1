//! The C package: headers, libraries, and the files through which CMake and pkg-config find them.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Binaries, Platform, VERSION, add_licences};
use crate::shell::{copy_into, copy_tree, files_in};
use crate::tools::native::system_libraries;

/// Laid out like `lib`, with names between at signs to fill in.
const TEMPLATES: &str = "xtask/c";

pub(super) fn lay_out(binaries: &Binaries, folder: &Path) -> Result<()> {
    let lib = folder.join("lib");
    copy_tree("include", &folder.join("include"))?;
    copy_tree(TEMPLATES, &lib)?;
    for template in files_in(TEMPLATES)? {
        let text = fill_in(fs::read_to_string(&template)?, binaries.platform);
        fs::write(lib.join(template.strip_prefix(TEMPLATES)?), text)?;
    }
    if binaries.static_library().is_none() {
        fs::remove_file(lib.join("pkgconfig/groundwork-static.pc"))?;
    }
    binaries.c_libraries().try_for_each(|library| copy_into(library, &lib))?;
    // The command shares this package's zip.
    add_licences(folder, &["groundwork-ffi", "groundwork-cli"])
}

fn fill_in(template: String, platform: Platform) -> String {
    let system = system_libraries(platform.os.name());
    let flags: Vec<_> = system.iter().map(|name| format!("-l{name}")).collect();
    let import = platform.import_library();
    [
        ("@VERSION@", VERSION),
        ("@SHARED@", &platform.shared_library("groundwork")),
        ("@LINK_NAME@", import.map_or("groundwork", |name| name.trim_end_matches(".lib"))),
        ("@SYSTEM_LIST@", &system.join(";")),
        ("@SYSTEM_FLAGS@", &flags.join(" ")),
    ]
    .into_iter()
    .fold(template, |text, (name, value)| text.replace(name, value))
}
