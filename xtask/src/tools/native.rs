//! Building and running C and C++ programs against the packaged library, on any platform.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::system;
use crate::package::Platform;
use crate::shell::command;

/// On Windows, AddressSanitizer needs a library that is not on `PATH`.
pub const SANITIZERS: &str =
    if cfg!(windows) { "-g" } else { "-g -fsanitize=address,undefined -fno-sanitize-recover=all" };

/// The C compiler, set to write the program `output`, which is named without a suffix.
pub fn c(flags: &str, output: &Path) -> Result<Command> {
    compiler(if cfg!(windows) { "clang" } else { "cc" }, "gcc libc6-dev", flags, output)
}

/// Like [`c`], for C++.
pub fn cpp(flags: &str, output: &Path) -> Result<Command> {
    compiler(if cfg!(windows) { "clang++" } else { "c++" }, "g++", flags, output)
}

/// On Windows only Clang both takes GCC's flags and links Rust's MSVC libraries.
fn compiler(name: &str, debian_packages: &str, flags: &str, output: &Path) -> Result<Command> {
    let mut compiler = command(system(name, debian_packages)?, flags);
    if cfg!(windows) {
        compiler.arg("-D_CRT_SECURE_NO_WARNINGS");
    }
    compiler.arg("-o").arg(with_suffix(output));
    Ok(compiler)
}

/// The arguments that link the static library of a C package, or on Windows the shared one.
pub fn static_link(sdk: &Path) -> Vec<OsString> {
    let Some(name) = Platform::HOST.static_library() else { return shared_link(sdk) };
    let system = system_libraries(std::env::consts::OS).iter();
    let library = sdk.join("lib").join(name).into();
    [library].into_iter().chain(system.map(|name| format!("-l{name}").into())).collect()
}

/// The arguments that link the shared library of a C package.
pub fn shared_link(sdk: &Path) -> Vec<OsString> {
    let lib = sdk.join("lib");
    if cfg!(windows) {
        return vec![lib.join("groundwork.dll.lib").into()];
    }
    let search_path = format!("-Wl,-rpath,{}", lib.display());
    vec!["-L".into(), lib.into(), "-lgroundwork".into(), search_path.into()]
}

/// What the static library needs, as `rustc --print native-static-libs` names it.
pub fn system_libraries(os: &str) -> &'static [&'static str] {
    match os {
        "windows" => &[],
        "macos" => &["iconv"],
        _ => &["util", "rt", "pthread", "m", "dl"],
    }
}

/// A program from [`c`] or [`cpp`], set to load the shared library from `sdk` and nowhere else.
pub fn program(path: &Path, sdk: &Path) -> Command {
    let mut program = Command::new(with_suffix(path));
    // Cargo puts its debug folder on these paths, which would win over the packaged library.
    program.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    if cfg!(windows) {
        program.env("PATH", sdk.join("lib"));
    }
    program
}

fn with_suffix(program: &Path) -> OsString {
    let mut name = program.as_os_str().to_owned();
    name.push(EXE_SUFFIX);
    name
}
