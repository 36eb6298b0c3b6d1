//! The packaged C#, against the real library and doubles of Unity, under Mono and .NET.

use std::path::Path;

use anyhow::Result;

use crate::package;
use crate::shell::{Run, copy_tree, scratch, sources};
use crate::tools::dotnet::{Dotnet, mono};

pub fn run() -> Result<()> {
    run_with(&[])
}

pub fn run_with(arguments: &[&str]) -> Result<()> {
    let (dotnet, folder) = (Dotnet::find()?, scratch("unity")?);
    let package = folder.join("package");
    copy_tree(package::unity::write(&package)?, &folder)?;

    let code_in = |folder: &Path| sources(&[&folder.to_string_lossy()], &["cs"]);
    let [native, doubles, engine, sample, tests] =
        ["Groundwork.Native.dll", "UnityEngine.dll", "Groundwork.dll", "Sample.dll", "Tests.exe"]
            .map(|name| folder.join(name));
    let mut test_code = code_in("tests/unity".as_ref())?;
    test_code.retain(|file| !file.starts_with("tests/unity/doubles"));
    // One assembly for each assembly definition, with only the references that it declares.
    dotnet.compile(&native, &code_in(&package.join("Runtime/Native"))?, &[], "-unsafe")?;
    dotnet.compile(&doubles, &code_in("tests/unity/doubles".as_ref())?, &[], "")?;
    let mut references = vec![native, doubles];
    for (assembly, code) in [
        (engine, code_in(&package.join("Runtime/Engine"))?),
        (sample, code_in(&package.join("Samples~"))?),
    ] {
        dotnet.compile(&assembly, &code, &references, "")?;
        references.push(assembly);
    }
    dotnet.compile(&tests, &test_code, &references, "")?;

    for (name, mut runtime) in [("Mono", mono(&tests)?), (".NET", dotnet.run(&tests))] {
        println!("-- {name}");
        runtime.args(arguments).run()?;
    }
    Ok(())
}
