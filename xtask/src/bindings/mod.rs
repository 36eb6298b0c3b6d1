//! The files that are generated from the ffi crate and committed.

mod csharp;
mod layout;

use std::fs;

use anyhow::{Result, anyhow, ensure};
use cbindgen::Bindings;
use cbindgen::ir::{ItemContainer, Struct, Type, Typedef};

fn generate() -> Result<Vec<(&'static str, String)>> {
    let config =
        cbindgen::Config::from_file("ffi/cbindgen.toml").map_err(|error| anyhow!(error))?;
    let api = cbindgen::Builder::new().with_config(config).with_src("ffi/src/lib.rs").generate()?;
    let mut header = Vec::new();
    api.write(&mut header);
    Ok(vec![
        ("include/groundwork.h", String::from_utf8(header)?),
        ("unity/Runtime/Native/Types.g.cs", csharp::types(&api)?),
        ("unity/Runtime/Native/Api.g.cs", csharp::functions(&api)?),
        ("tests/layout.h", layout::assertions(&api)?),
    ])
}

fn structs(api: &Bindings) -> impl Iterator<Item = &Struct> {
    api.items
        .iter()
        .filter_map(|item| if let ItemContainer::Struct(found) = item { Some(found) } else { None })
}

fn typedefs(api: &Bindings) -> impl Iterator<Item = &Typedef> {
    api.items.iter().filter_map(|item| {
        if let ItemContainer::Typedef(found) = item { Some(found) } else { None }
    })
}

fn name_of(of: &Type) -> Option<&str> {
    if let Type::Path(path) = of { Some(path.name()) } else { None }
}

/// The type behind an alias.
fn resolve<'a>(api: &'a Bindings, of: &'a Type) -> &'a Type {
    typedefs(api)
        .find(|alias| Some(&*alias.export_name) == name_of(of))
        .map_or(of, |alias| &alias.aliased)
}

pub fn write() -> Result<()> {
    generate()?.into_iter().try_for_each(|(path, text)| Ok(fs::write(path, text)?))
}

pub fn check() -> Result<()> {
    for (path, text) in generate()? {
        ensure!(
            fs::read_to_string(path)?.lines().eq(text.lines()),
            "{path} is stale: run `cargo xtask bindings`"
        );
    }
    Ok(())
}
