//! Arguments and input files that several commands share.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use groundwork_core::{Files, Inputs};

const MAX_RECIPE_BYTES: u64 = 16 << 20;

/// A file's folder, where the paths inside it start, and its name there. Whatever is read from that
/// folder joins the `inputs`.
pub fn locate<'a>(path: &'a Path, inputs: &Inputs) -> Result<(impl Files + use<>, &'a str)> {
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.with_context(|| format!("{} must name a file, in Unicode", path.display()))?;
    Ok((folder_of(Some(path), inputs), name))
}

/// The folder of a recipe, or without one, the working folder.
pub fn folder_of(file: Option<&Path>, inputs: &Inputs) -> impl Files + use<> {
    inputs.folder(file.and_then(Path::parent).unwrap_or(Path::new("")))
}

/// Reads a recipe of any kind with its `from_json`.
pub fn recipe<R, E>(path: &Path, inputs: &Inputs, parse: fn(&[u8]) -> Result<R, E>) -> Result<R>
where
    anyhow::Error: From<E>,
{
    let (folder, name) = locate(path, inputs)?;
    let read = || -> Result<R> {
        Ok(parse(&folder.read(name, MAX_RECIPE_BYTES).map_err(|cause| anyhow!(cause))?)?)
    };
    read().with_context(|| path.display().to_string())
}

/// Likewise, or takes the default recipe if there is no file.
pub fn recipe_or_default<R: Default, E>(
    path: Option<&Path>,
    inputs: &Inputs,
    parse: fn(&[u8]) -> Result<R, E>,
) -> Result<R>
where
    anyhow::Error: From<E>,
{
    path.map_or_else(|| Ok(R::default()), |path| recipe(path, inputs, parse))
}

/// Parses `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or(format!("it must be {N} numbers with commas between them"))
}
