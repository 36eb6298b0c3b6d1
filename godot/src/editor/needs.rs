//! Finds the files that a scene, a script, a recipe or a bundle will have Groundwork read.

use std::path::Path;

use godot::classes::{FileAccess, RegEx, ResourceLoader, SceneState};
use godot::prelude::*;
use groundwork_core::model::Model;
use groundwork_core::terrain::{Format, Heightmap};
use groundwork_core::{Files, city, scan, site, world};
use serde_json::Value;

use crate::bundle;
use crate::files::{ProjectFiles, exists, is_imported};
use crate::generator::MAX_RECIPE_BYTES;

const CLASSES: [&str; 5] =
    ["GroundworkCity", "GroundworkScan", "GroundworkSite", "GroundworkWorld", "SceneBundle"];

/// The whole paths of the files that one in the project needs. `kind` is its resource's class.
pub fn of(path: &str, kind: &str) -> Vec<String> {
    match &*GString::from(path).get_extension().to_lower().to_string() {
        "tscn" | "scn" if kind == "PackedScene" => of_scene(path),
        "gd" => of_script(&FileAccess::get_file_as_string(path)),
        "json" => of_named(path),
        _ => Vec::new(),
    }
}

fn of_scene(path: &str) -> Vec<String> {
    let scene = ResourceLoader::singleton().load(path);
    let state = scene.and_then(|scene| scene.try_cast::<PackedScene>().ok()?.get_state());
    let Some(state) = state else { return Vec::new() };
    (0..state.get_node_count()).flat_map(|node| of_node(&state, node)).collect()
}

fn of_node(state: &SceneState, node: i32) -> Vec<String> {
    // A node of an instanced scene has no class here, only the properties that it changes.
    let class = state.get_node_type(node).to_string();
    if !class.is_empty() && !CLASSES.contains(&&*class) {
        return Vec::new();
    }
    let project = ProjectFiles::default();
    let of_property = |property| {
        let text = || state.get_node_property_value(node, property).to_string();
        match &*state.get_node_property_name(node, property).to_string() {
            "heightmap_file" => of_heightmap(&project.locate(&text())),
            "scan_file" => of_scan(&scan::Recipe::new(project.locate(&text())), &project),
            "recipe_file" | "initial_path" => of_named(&project.locate(&text())),
            "recipe_json" => of_recipe(text().as_bytes(), &project).unwrap_or_default(),
            _ => Vec::new(),
        }
    };
    (0..state.get_node_property_count(node)).flat_map(of_property).collect()
}

/// A script needs the bundles, recipes, scans and heightmaps whose whole paths it quotes.
fn of_script(source: &GString) -> Vec<String> {
    let reads_heights = source.contains("load_heightfield") || source.contains("heightmap_file");
    let quoted = RegEx::create_from_string(r#"["']((?:res|uid)://[^"'\n]+)["']"#);
    let of_quoted = |path: String| match Format::of(Path::new(&path)) {
        // Most pictures are textures, whose imported form is all that a game needs.
        Ok(_) if is_imported(&path) && !reads_heights => Vec::new(),
        Ok(_) => of_heightmap(&path),
        Err(_) if source.contains("scan_file") => {
            [of_named(&path), of_scan(&scan::Recipe::new(path), &ProjectFiles::default())].concat()
        }
        Err(_) => of_named(&path),
    };
    let found = quoted.map(|quoted| quoted.search_all(source)).unwrap_or_default();
    let paths = found.iter_shared().map(|found| found.get_string_ex().name(&1.to_variant()).done());
    paths.flat_map(|path| of_quoted(ProjectFiles::default().locate(&path.to_string()))).collect()
}

/// With the files beside it that give its units and its place.
fn of_heightmap(path: &str) -> Vec<String> {
    let beside = Heightmap::companions(Path::new(path)).into_iter();
    let beside = beside.map(|path| path.display().to_string()).filter(|path| exists(path));
    beside.chain([path.into()]).collect()
}

/// A bundle or a recipe with all that it names, and nothing for any other path.
fn of_named(path: &str) -> Vec<String> {
    let mut needed = bundle::files_of(path);
    if path.to_ascii_lowercase().ends_with(".json")
        && let Ok(json) = ProjectFiles::default().read(path, MAX_RECIPE_BYTES)
        && let Some(named) = of_recipe(&json, &ProjectFiles::beside(path))
    {
        needed.push(path.into());
        needed.extend(named);
    }
    needed
}

fn of_scan(recipe: &scan::Recipe, folder: &ProjectFiles) -> Vec<String> {
    recipe.files(folder).iter().map(|path| folder.locate(path)).collect()
}

fn of_recipe(json: &[u8], folder: &ProjectFiles) -> Option<Vec<String>> {
    if let Ok(recipe) = scan::Recipe::from_json(json) {
        return Some(of_scan(&recipe, folder));
    }
    let is_recipe = site::Recipe::from_json(json).is_ok()
        || city::Recipe::from_json(json).is_ok()
        || world::Recipe::from_json(json).is_ok();
    let recipe = is_recipe.then(|| serde_json::from_slice::<Value>(json).ok())??;
    let materials = recipe["materials"].as_object().into_iter().flat_map(|all| all.values());
    let pictures = materials.map(|material| &material["texture"]);
    for path in pictures
        .chain([&recipe["city"]["base"], &recipe["city"]["dressing"]["scatter"]["mask"]["file"]])
        .filter_map(Value::as_str)
    {
        _ = folder.open(path);
    }
    // Reading a model asks for its buffers and pictures too.
    let kit = recipe["kit"].as_object().into_iter().flat_map(|lists| lists.values());
    let swaps = kit.chain([&recipe["meshes"]]).filter_map(Value::as_array).flatten();
    for path in swaps.filter_map(|swap| swap["file"].as_str()) {
        _ = Model::read(path, folder);
    }
    let heightmap = recipe["terrain"]["heightmap"]["file"].as_str();
    let heights = heightmap.map(|path| of_heightmap(&folder.locate(path))).unwrap_or_default();
    Some([folder.asked_for(), heights].concat())
}
