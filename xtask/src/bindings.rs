//! The files that are generated from the ffi crate and committed.

use std::fs;

use anyhow::{Result, anyhow, ensure};

fn generate() -> Result<Vec<(&'static str, String)>> {
    let config =
        cbindgen::Config::from_file("ffi/cbindgen.toml").map_err(|error| anyhow!(error))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("ffi/src/lib.rs")
        .generate()?
        .write(&mut header);
    Ok(vec![("include/groundwork.h", String::from_utf8(header)?)])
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
