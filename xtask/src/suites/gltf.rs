//! What the command writes, judged by Khronos's validator.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::shell::{Run, command, copy_tree, scratch};
use crate::tools::node_with_gltf_validator;

pub fn run() -> Result<()> {
    let program = crate::package::command_line()?;
    let folder = scratch("gltf")?;
    let write_site = |name: &str| -> Result<PathBuf> {
        let out = folder.join(name.trim_end_matches(".json"));
        command(&program, "site").arg(name).arg("--out").arg(&out).current_dir(&folder).read()?;
        Ok(out.join("site.glb"))
    };
    let mut files =
        templates(&program)?.iter().map(|name| write_site(name)).collect::<Result<Vec<_>>>()?;

    copy_tree("core/tests/model/pictures", &folder)?;
    for format in ["png", "jpg", "webp"] {
        let name = format!("{format}.json");
        let swap = json!({ "texture": format!("halves.{format}") });
        let recipe = json!({ "version": 1, "landform": "basin", "size": 70, "materials": { "terrain": swap, "roof": swap } });
        fs::write(folder.join(&name), recipe.to_string())?;
        files.push(write_site(&name)?);
    }
    let wet = json!({ "version": 1, "city": { "water_level": -6 } });
    fs::write(folder.join("wet.json"), wet.to_string())?;
    for arguments in ["city wet.json --write city.glb", "world wet.json --from 0,0 --to 0,0"] {
        command(&program, arguments).args(["--out", "."]).current_dir(&folder).read()?;
    }
    files.extend(["city.glb", "tile_0_0.glb"].map(|name| folder.join(name)));
    node_with_gltf_validator()?.arg("tests/gltf/validate.js").args(files).run()
}

/// The templates' names, from the schema, so that a new one cannot be missed.
fn templates(program: &Path) -> Result<Vec<String>> {
    let schema: Value = serde_json::from_str(&command(program, "schema site").read()?)?;
    let choices = schema["$defs"]["Template"]["oneOf"].as_array().into_iter().flatten();
    let names: Vec<_> =
        choices.filter_map(|choice| choice["const"].as_str().map(String::from)).collect();
    ensure!(!names.is_empty(), "the schema names no template");
    Ok(names)
}
