use groundwork_core::Folder;
use groundwork_core::model::Model;
use serde_json::{Value, json};

use crate::{Sandbox, picture_size};

/// Two crates in one place.
fn faulty_recipe() -> String {
    let block = |id| json!({ "one": { "id": id, "form": "box", "at": [0, 0], "size": [2, 2, 2] } });
    json!({ "version": 1, "landform": "plains", "foreground": "none", "size": 60, "props": [block("first"), block("second")] }).to_string()
}

#[test]
fn a_template_and_its_recipe_write_the_same_files() {
    let sandbox = Sandbox::new("template");
    let [printed, noise] = sandbox.run("site basin --size 70 --seed 3 --out new/a", 0);
    assert!(printed.ends_with(" props, 0 problems\n") && noise.is_empty(), "{printed}{noise}");
    assert_eq!(sandbox.list("new/a"), ["preview.png", "site.glb"]);
    assert_eq!(picture_size(&sandbox.read("new/a/preview.png")), [1280, 720, 1]);
    let model = Model::read("new/a/site.glb", &Folder(sandbox.0.clone())).unwrap();
    assert!(model.markers.iter().any(|marker| marker.name == "spawn"));

    sandbox.write("basin.json", r#"{ "version": 1, "landform": "basin", "size": 70, "seed": 9 }"#);
    sandbox.run("site basin.json --seed 3 --out b", 0);
    for file in ["site.glb", "preview.png"] {
        assert!(sandbox.read(&format!("new/a/{file}")) == sandbox.read(&format!("b/{file}")));
    }
    assert_ne!(
        sandbox.run("check basin.json", 0),
        sandbox.run("check basin.json --foreground hills", 0)
    );
    let [bare, _] = sandbox.run("check basin.json --foreground none", 1);
    assert!(bare.contains("no_landmark"), "{bare}");
}

#[test]
fn a_problem_is_printed_with_its_code_and_the_files_are_still_written() {
    let sandbox = Sandbox::new("problem");
    sandbox.write("faulty.json", faulty_recipe());
    let report: Value =
        serde_json::from_str(&sandbox.run("check faulty.json --json", 1)[0]).unwrap();
    assert_eq!((&report["ok"], sandbox.list("").len()), (&json!(false), 1));
    let problem = report["problems"].as_array().unwrap().iter().find(|problem| {
        ["first", "second"]
            .iter()
            .all(|&id| problem["props"].as_array().unwrap().contains(&id.into()))
    });
    let [printed, _] = sandbox.run("site faulty.json --out .", 1);
    assert!(printed.contains(&format!("\n{}: ", problem.unwrap()["code"].as_str().unwrap())));
    assert_eq!(sandbox.list(""), ["faulty.json", "preview.png", "site.glb"]);
}

#[test]
fn textures_come_from_beside_the_recipe_and_are_staged() {
    let (sandbox, picture) = (
        Sandbox::new("textures"),
        include_bytes!("../../../core/tests/model/pictures/halves.webp"),
    );
    let recipe = json!({ "version": 1, "landform": "plains", "size": 70, "materials": { "terrain": { "texture": "art/moss.webp" } } });
    sandbox.write("level/site.json", recipe.to_string());
    sandbox.refuses("check level/site.json", "art/moss.webp");
    sandbox.write("level/art/moss.webp", picture);
    sandbox.run("site level/site.json --out out --stage-textures game/art", 0);
    assert_eq!(sandbox.read("game/art/terrain.webp"), picture);
}

#[test]
fn bad_input_is_named_and_old_files_stay() {
    let sandbox = Sandbox::new("bad-site");
    sandbox.write("out/site.glb", "the old file");
    sandbox.write("typo.json", r#"{ "version": 1, "landform": "basin", "sead": 3 }"#);
    sandbox.refuses("site typo.json --out out", "sead");
    sandbox.refuses("site basim --out out", "walled_town");
    sandbox.refuses("site basin --size -5 --out out", "size is -5");
    sandbox.refuses("site basin --foreground moon --out out", "moon");
    sandbox.refuses("site basin", "--out");
    sandbox.refuses("site basin --size 60 --out typo.json", "cannot write typo.json");
    assert_eq!(
        (sandbox.list("out").len(), sandbox.read("out/site.glb")),
        (1, b"the old file".into())
    );
}

#[test]
fn the_schema_is_json_that_describes_a_recipe() {
    let schema: Value =
        serde_json::from_str(&Sandbox::new("schema").run("schema site", 0)[0]).unwrap();
    assert!(schema["properties"]["landform"].is_object());
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let sandbox = Sandbox::new("pipe");
    sandbox.write("faulty.json", faulty_recipe());
    for (arguments, status) in
        [("schema site", 0), ("--help", 0), ("check faulty.json", 1), ("check gone.json", 2)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended =
            sandbox.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
}
