//! Finding bundles, and credits that travel.

use serde_json::{Value, json};

use crate::Sandbox;

const HALL: &str = include_str!("../../../tests/files/hall/hall.gltf");

fn credit(title: &str, licence: &str) -> Value {
    json!({ "title": title, "author": "A studio", "source": "https://example.org/work", "license": licence })
}

fn shelve(sandbox: &Sandbox, folder: &str, label: &str, notes: &str, credits: &[Value]) {
    let manifest = json!({
        "schemaVersion": 1, "sceneId": "scene", "label": label, "source": "shelf", "glbPath": "art/model.gltf",
        "spawnPoints": [{ "id": "main", "position": { "x": 0, "y": 0, "z": 0 } }],
        "preview": "preview.png", "notes": notes, "attributions": credits,
    });
    sandbox.write(&format!("{folder}/scene.json"), manifest.to_string());
    sandbox.write(&format!("{folder}/art/model.gltf"), HALL);
}

fn found(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let [printed, _] = sandbox.run(&format!("bundle find library {arguments} --json"), 0);
    let report: Value = serde_json::from_str(&printed).unwrap();
    report["matches"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["label"].as_str().unwrap().into())
        .collect()
}

fn credits_of(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_slice::<Value>(&sandbox.read(&format!("{folder}/scene.json"))).unwrap()["attributions"].take()
}

#[test]
fn bundles_are_ranked_by_their_words_and_filtered_by_every_licence() {
    let sandbox = Sandbox::new("find");
    shelve(&sandbox, "library/a", "Yard", "Behind the old café", &[credit("Bricks", "cc0-1.0")]);
    shelve(
        &sandbox,
        "library/b",
        "Old Café",
        "A room",
        &[credit("Chairs", "CC0-1.0"), credit("Cups", "CC-BY-NC-4.0")],
    );
    shelve(&sandbox, "library/deep/c", "Cafe\u{1b}[2J", "A room", &[]);
    shelve(
        &sandbox,
        "library/d",
        "Dock",
        "Boats",
        &[credit("Cafeteria sign", "MIT OR GPL-3.0-only")],
    );
    sandbox.write("library/broken/scene.json", "{");
    sandbox.run(
        "bundle model library/d/art/model.gltf --spawn 0,0,0 --label Pier --out library/e.zip",
        0,
    );

    assert_eq!(found(&sandbox, "old CAFE"), ["Old Café", "Yard", "Cafe\u{1b}[2J", "Dock", "Pier"]);
    assert_eq!(found(&sandbox, "cafe --license CC0-1.0"), ["Yard"]);
    assert_eq!(
        found(&sandbox, "cafe --license CC0-1.0,CC-BY-NC-4.0,MIT"),
        ["Old Café", "Yard", "Dock", "Pier"]
    );
    assert_eq!(found(&sandbox, "cafe --license CC-BY-4.0"), [""; 0]);
    assert_eq!(found(&sandbox, "yards"), ["Yard"]);

    let [printed, noted] = sandbox.run("bundle find library cafe", 0);
    for words in [
        "source    shelf",
        "CC-BY-NC-4.0, CC0-1.0",
        "none stated",
        " bytes",
        "preview.png",
        "5 bundles found",
    ] {
        assert!(printed.contains(words), "{printed}");
    }
    assert!(!printed.contains('\u{1b}') && noted.contains("broken was passed over"), "{noted}");
    sandbox.refuses("bundle find library cafe --license CC-BY", "an SPDX id");
    sandbox.refuses("bundle find nowhere cafe", "must be a folder");
}

#[test]
fn credits_follow_a_model_through_a_bundle_a_kit_and_a_written_file() {
    let sandbox = Sandbox::new("credits");
    let credits = [credit("Hall", "CC-BY-4.0")];
    shelve(&sandbox, "shelf", "Hall", "A floor", &credits);
    sandbox.run("bundle model shelf/art/model.gltf --spawn 0,0,0 --out copy", 0);
    assert_eq!(credits_of(&sandbox, "copy"), json!(credits));

    sandbox.write("loose.glb", sandbox.read("copy/scene.glb"));
    let recipe = json!({ "version": 1, "land": { "width": 256, "depth": 256 }, "kit": { "plants": [{ "file": "loose.glb", "scale": 0.1 }] } });
    sandbox.write("town.json", recipe.to_string());
    sandbox.run("bundle city town.json --out town", 0);
    assert_eq!(credits_of(&sandbox, "town"), json!(credits));
    sandbox.run("city town.json --write city.glb --out plain", 0);
    sandbox.run("bundle model plain/city.glb --out again", 0);
    assert_eq!(credits_of(&sandbox, "again"), json!(credits));
}

#[test]
fn a_sketchfab_download_is_credited() {
    let sandbox = Sandbox::new("sketchfab");
    let mut model: Value = serde_json::from_str(HALL).unwrap();
    model["asset"]["extras"] = json!({
        "title": "Hall", "author": "A studio (https://example.org/studio)", "source": "https://example.org/work",
        "license": "CC-BY-4.0 (http://creativecommons.org/licenses/by/4.0/)",
    });
    sandbox.write("model.gltf", model.to_string());
    sandbox.run("bundle model model.gltf --spawn 0,0,0 --out out", 0);
    let mut expected = credit("Hall", "CC-BY-4.0");
    expected["authorUrl"] = "https://example.org/studio".into();
    expected["licenseUrl"] = "http://creativecommons.org/licenses/by/4.0/".into();
    assert_eq!(credits_of(&sandbox, "out"), json!([expected]));
}
