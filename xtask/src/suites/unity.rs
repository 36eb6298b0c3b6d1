//! The packaged C#, against the real library and doubles of Unity, under Mono and .NET.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::package::{self, Platform};
use crate::shell::{Run, copy_tree, lock, scratch, sources};
use crate::tools::dotnet::{Dotnet, mono};

pub fn run() -> Result<()> {
    run_with(&[])
}

pub fn run_with(arguments: &[&str]) -> Result<()> {
    let dotnet = Dotnet::find()?;
    let folder = scratch("unity")?;
    let mut references = compile_package(&dotnet, &folder)?;
    let [sample, tests] = ["Sample.dll", "Tests.exe"].map(|name| folder.join(name));
    dotnet.compile(&sample, &code_in(&folder.join("package/Samples~"))?, &references, "")?;
    references.push(sample);
    let mut test_code = code_in("tests/unity".as_ref())?;
    test_code.retain(|file| !file.starts_with("tests/unity/doubles"));
    dotnet.compile(&tests, &test_code, &references, "")?;

    for (name, mut runtime) in [("Mono", mono(&tests)?), (".NET", dotnet.run(&tests))] {
        println!("-- {name}");
        runtime.args(arguments).run()?;
    }
    Ok(())
}

/// Compiles the package and the doubles into a folder, beside the library, and returns the assemblies.
pub fn compile_package(dotnet: &Dotnet, folder: &Path) -> Result<Vec<PathBuf>> {
    let package = folder.join("package");
    copy_tree(package::unity::write(&package)?, folder)?;
    let [native, engine] = ["Runtime/Native", "Runtime/Engine"]
        .map(|part| assembly_name(&package.join(part)).map(|name| folder.join(name)));
    let native = native?;
    let engine = engine?;
    let doubles = folder.join("UnityEngine.dll");
    // Asking for the summaries makes a public member without one an error. The options are split at
    // spaces, so their file is named from the checkout.
    std::fs::create_dir_all("target")?;
    let documented = "-doc:target/summaries.xml";
    let _summaries = lock("summaries")?;

    // One assembly for each assembly definition, with only the references that it declares.
    let options = format!("-unsafe {documented}");
    dotnet.compile(&native, &code_in(&package.join("Runtime/Native"))?, &[], &options)?;
    dotnet.compile(&doubles, &code_in("tests/unity/doubles".as_ref())?, &[], "")?;
    let mut assemblies = vec![native, doubles];
    dotnet.compile(&engine, &code_in(&package.join("Runtime/Engine"))?, &assemblies, documented)?;
    assemblies.push(engine);
    Ok(assemblies)
}

/// The file that Unity makes of a folder's assembly definition.
fn assembly_name(folder: &Path) -> Result<String> {
    let definition = sources(&[&folder.to_string_lossy()], &["asmdef"])?.pop();
    let text = std::fs::read(definition.context("a folder has no assembly definition")?)?;
    let fields: serde_json::Value = serde_json::from_slice(&text)?;
    let name = format!("{}.dll", fields["name"].as_str().context("an assembly has no name")?);
    let library = Platform::WINDOWS.shared_library("groundwork");
    ensure!(!name.eq_ignore_ascii_case(&library), "on Windows, {name} would pass for {library}");
    Ok(name)
}

fn code_in(folder: &Path) -> Result<Vec<PathBuf>> {
    sources(&[&folder.to_string_lossy()], &["cs"])
}
