//! The C++ wrapper, and the Unreal plugin against doubles of the engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::package;
use crate::shell::{Run, scratch, sources};
use crate::tools::dotnet::Dotnet;
use crate::tools::native::{self, SANITIZERS, static_link};

pub const CPP_FLAGS: &str = "-std=c++17 -Wall -Wextra -Wpedantic -Werror";

pub fn wrapper() -> Result<()> {
    with_wrapper("tests/cpp/wrapper.cpp", SANITIZERS)
}

pub fn with_wrapper(source: &str, flags: &str) -> Result<()> {
    let sdk = scratch("cpp")?;
    package::c_sdk(&sdk)?;
    let mut build = compiler(&sdk, flags)?;
    build.arg("-I").arg(sdk.join("include")).arg(source).args(static_link(&sdk)).run()?;
    native::program(&sdk.join("program"), &sdk).run()
}

pub fn unreal() -> Result<()> {
    let dotnet = Dotnet::find()?;
    let folder = scratch("unreal")?;
    let plugin = folder.join("Groundwork");
    let rules = folder.join("BuildRules.exe");
    package::unreal_plugin(&plugin)?;
    let module = plugin.join("Source/Groundwork");

    // The module's own build rules say what to include and link.
    dotnet.compile(
        &rules,
        &[module.join("Groundwork.Build.cs"), "tests/unreal/BuildRules.cs".into()],
        &[],
        "",
    )?;
    let from_rules = dotnet.run(&rules).arg(&plugin).read()?;

    let mut build = compiler(&folder, &format!("{SANITIZERS} -fno-exceptions -Wshadow"))?;
    build.arg("-I").arg(engine_headers(&folder)?).arg("-I").arg(module.join("Public"));
    build
        .args(unified(sources(&[&module.to_string_lossy(), "tests/unreal"], &["cpp"])?, &folder)?)
        .args(from_rules.lines())
        .run()?;
    native::program(&folder.join("program"), &folder).run()
}

/// One file that includes some others, as Unreal's own builds do. The doubles are then parsed once.
pub fn unified(files: Vec<PathBuf>, folder: &Path) -> Result<Option<PathBuf>> {
    let mut text = String::new();
    for file in files {
        let path = std::path::absolute(file)?;
        text +=
            &format!("#include \"{}\" // NOLINT(bugprone-suspicious-include)\n", path.display());
    }
    // Clang's analyzer looks into the included files only under this name.
    let whole = folder.join("UnifiedSource.cpp");
    fs::write(&whole, &text)?;
    Ok((!text.is_empty()).then_some(whole))
}

/// Makes each of the engine's headers that the plugin may include lead to the doubles.
pub fn engine_headers(folder: &Path) -> Result<PathBuf> {
    let headers = folder.join("engine");
    let doubles = std::path::absolute("tests/unreal/doubles/Meshes.h")?;
    for header in fs::read_to_string("tests/unreal/doubles/headers.txt")?
        .lines()
        .map(|name| headers.join(name))
    {
        fs::create_dir_all(header.parent().unwrap_or(&headers))?;
        fs::write(header, format!("#include \"{}\"\n", doubles.display()))?;
    }
    Ok(headers)
}

fn compiler(folder: &Path, flags: &str) -> Result<Command> {
    native::cpp(&format!("{CPP_FLAGS} {flags}"), &folder.join("program"))
}
