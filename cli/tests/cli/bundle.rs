use serde_json::{Value, json};

use crate::{Sandbox, picture_size};

fn report(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    let [printed, _] = sandbox.run(&format!("bundle validate {arguments} --json"), status);
    serde_json::from_str(&printed).unwrap()
}

#[test]
fn a_site_becomes_a_folder_that_is_valid_until_it_is_damaged() {
    let sandbox = Sandbox::new("bundle-site");
    sandbox.run("bundle site plains --size 60 --out out/Open_Plaîns", 0);
    assert_eq!(sandbox.list("out"), ["Open_Plaîns"]);
    let names = sandbox.list("out/Open_Plaîns");
    assert_eq!(names, ["preview.png", "scene.glb", "scene.json"]);
    let files: Vec<_> =
        names.iter().map(|name| sandbox.read(&format!("out/Open_Plaîns/{name}"))).collect();
    assert_eq!(picture_size(&files[0]), [1280, 720, 1]);
    let manifest: Value = serde_json::from_slice(&files[2]).unwrap();
    assert_eq!([&manifest["sceneId"], &manifest["label"]], ["open-plains", "Open_Plaîns"]);

    let stats = json!({ "fileCount": 3, "bundleBytes": files.concat().len(), "mainAssetBytes": files[1].len() });
    for path in ["out/Open_Plaîns", "out/Open_Plaîns/scene.json"] {
        let expected = json!({ "version": 1, "ok": true, "issues": [], "stats": stats });
        assert_eq!(report(&sandbox, &format!("{path} --strict"), 0), expected);
    }
    let over = report(&sandbox, "out/Open_Plaîns --max-model-bytes 100", 1);
    assert_eq!(over["issues"][0]["code"], "scene_asset_too_large");

    sandbox.write("out/Open_Plaîns/scene.glb", &files[1][..100]);
    let [printed, _] = sandbox.run("bundle validate out/Open_Plaîns", 0);
    assert!(
        printed.starts_with("warning: scene.glb: ")
            && printed.contains("Valid: 0 errors, 1 warning;"),
        "{printed}"
    );
    let issue = &report(&sandbox, "out/Open_Plaîns --strict", 1)["issues"][0];
    assert_eq!(
        [&issue["severity"], &issue["code"], &issue["path"]],
        ["error", "invalid_scene_model", "scene.glb"]
    );
}

#[test]
fn a_city_and_a_model_file_become_zips() {
    let sandbox = Sandbox::new("bundle-city");
    sandbox.write("city.json", r#"{ "version": 1, "land": { "width": 256, "depth": 256 } }"#);
    sandbox.run("bundle city city.json --seed 2 --out city.zip", 0);
    assert_eq!(report(&sandbox, "city.zip --strict", 0)["issues"], json!([]));

    sandbox.run("site plains --size 60 --out site", 0);
    sandbox.run("bundle model site/site.glb --scene-id field --out field.zip", 0);
    assert_eq!(report(&sandbox, "field.zip --strict", 0)["stats"]["fileCount"], 3);
    sandbox.refuses("bundle model site/site.glb --spawn 90,0 --out no", "--spawn is (90, 0)");
    sandbox.run("bundle model site/site.glb --spawn -3,20,4 --out high", 0);
    let manifest: Value = serde_json::from_slice(&sandbox.read("high/scene.json")).unwrap();
    assert_eq!(manifest["spawnPoints"][0]["position"], json!({ "x": -3.0, "y": 20.0, "z": 4.0 }));
    sandbox.refuses("bundle model site/site.glb --out site", "preview.png is in the way");
    sandbox.refuses("bundle model site/site.glb --scene-id Field --out no", "lower-kebab");
    sandbox
        .refuses("bundle model site/site.glb --max-bundle-bytes 9999 --out no", "over the budget");
    assert_eq!(sandbox.list(""), ["city.json", "city.zip", "field.zip", "high", "site"]);
}

#[test]
fn what_is_no_bundle_is_not_valid_and_a_bad_budget_is_an_error() {
    let sandbox = Sandbox::new("bundle-missing");
    let missing = report(&sandbox, "nowhere", 1);
    assert_eq!(
        (&missing["ok"], &missing["issues"][0]["code"]),
        (&json!(false), &json!("scene_bundle_input_not_found"))
    );
    sandbox.write("scene.json", "[]");
    assert_eq!(
        report(&sandbox, "scene.json", 1)["issues"][0]["code"],
        "invalid_scene_bundle_manifest"
    );
    sandbox.refuses("bundle validate . --max-entries 0", "max_entries is 0");
}
