use std::fs::File;

use serde_json::{Value, json};

use crate::Sandbox;
use crate::vrata_server::{Fault, Server, TOKEN};

struct Publisher {
    sandbox: Sandbox,
    server: Server,
}

impl Publisher {
    fn new(name: &str) -> Self {
        let sandbox = Sandbox::new(name);
        sandbox.write("model.gltf", include_str!("../../../tests/files/hall/hall.gltf"));
        sandbox.run("bundle model model.gltf --spawn 0,0,0 --out hall", 0);
        Self { sandbox, server: Server::start() }
    }

    /// Returns all that was printed, which never has the token.
    fn run_with(&self, token: &str, arguments: &[&str], status: i32) -> [String; 2] {
        let mut command = self.sandbox.command("bundle publish");
        command.args(arguments).args(["--url", &format!("{}/", self.server.url)]);
        let output = command.env("VRATA_ADMIN_TOKEN", token).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{texts:?}");
        assert!(!texts.concat().contains(TOKEN), "{texts:?}");
        texts
    }

    fn run(&self, arguments: &[&str], status: i32) -> String {
        self.run_with(&format!("{TOKEN}\n"), arguments, status).concat()
    }

    fn json(&self, arguments: &[&str], status: i32) -> Value {
        serde_json::from_str(&self.run_with(TOKEN, &[arguments, &["--json"]].concat(), status)[0])
            .unwrap()
    }

    fn fail_with(&self, fault: Fault) {
        self.server.state().faults.push_back(Some(fault));
    }

    fn versions(&self) -> Value {
        self.server.state().versions.iter().map(|record| record["version"].clone()).collect()
    }
}

#[test]
fn a_folder_is_uploaded_once_without_its_hidden_files_and_bound_to_a_room() {
    let publisher = Publisher::new("publish");
    publisher.sandbox.write("hall/.env", "PASSWORD=1");
    let printed = publisher.run(&["hall", "--room", "main hall/1"], 0);
    assert!(
        printed.contains("Published hall v1")
            && printed.contains("https://example.org/rooms/main\n"),
        "{printed}"
    );
    assert_eq!(publisher.server.state().bound, [json!({ "bundleId": "hall", "version": "v1" })]);
    let zip = publisher.server.state().zips[0].clone();
    publisher.sandbox.write("sent.zip", &zip);
    assert!(publisher.sandbox.run("bundle validate sent.zip", 0)[0].contains("3 files"));

    for arguments in
        [&["hall"][..], &["hall/scene.json"], &["sent.zip"], &["hall", "--version", "v1"]]
    {
        let record = publisher.json(arguments, 0);
        assert_eq!(
            [&record["ok"], &record["version"], &record["uploaded"]],
            [&json!(true), &json!("v1"), &json!(false)]
        );
    }
    publisher.sandbox.write("hall/LICENSE", "MIT");
    assert!(publisher.run(&["hall", "--version", "v1"], 2).contains("exists with other bytes"));
    publisher.server.state().versions.push(json!({ "version": "v7" }));
    publisher.fail_with(Fault::Race);
    assert_eq!(publisher.json(&["hall"], 0)["version"], "v9");
    assert_eq!(publisher.versions(), json!(["v1", "v7", "v8", "v9"]));
    let state = publisher.server.state();
    assert!(state.requests.iter().all(|(line, has_token)| line.starts_with("POST") == *has_token));
}

#[test]
fn each_failure_of_the_server_is_explained() {
    let publisher = Publisher::new("publish-failures");
    let issues = json!([{ "severity": "error", "path": "scene.glb", "code": "too_shiny", "message": "It shines." }]);
    for (status, error, words) in [
        (400, "scene_bundle_validation_failed", "error: scene.glb: It shines. [too_shiny]"),
        (400, "unsupported_scene_bundle_upload_format", "for a zip"),
        (400, "invalid_scene_bundle_id", "change sceneId"),
        (400, "invalid_scene_bundle_version", "another --version"),
        (400, "the disk is full", "could not store the bundle"),
        (401, "unauthorized", "did not accept the token"),
        (403, "forbidden", "use an admin's token"),
        (404, "scene_bundle_upload_disabled", "uploads turned off"),
        (409, "scene_bundle_version_conflict", "exists with other bytes"),
        (415, "expected_multipart_scene_bundle_upload", "as a form"),
        (500, "internal_error", "look in its log"),
        (
            503,
            "misconfigured_scene_bundle_upload_storage: no bucket",
            "storage for uploads is not set up",
        ),
    ] {
        let answer = json!({ "error": error, "reason": format!("saw {TOKEN}"), "issues": issues });
        let exit = if error == "scene_bundle_validation_failed" { 1 } else { 2 };
        let answer_so = || {
            let faults = (0..3).map(|_| Some(Fault::Answer(status, answer.clone())));
            publisher.server.state().faults = faults.collect();
        };
        answer_so();
        let printed = publisher.run(&["hall"], exit);
        assert!(
            [words, error, "saw [token]"].iter().all(|words| printed.contains(words)),
            "{printed}"
        );
        answer_so();
        let record = publisher.json(&["hall"], exit);
        assert_eq!(
            [&record["ok"], &record["error"]["code"], &record["issues"]],
            [&json!(false), &json!(error), &issues]
        );
    }
    for (status, error, words) in [
        (400, "missing_scene_bundle_id", "without the bundle's id"),
        (404, "scene_bundle_not_found", "does not have that version"),
        (404, "room_not_found", "no such room"),
    ] {
        let mut state = publisher.server.state();
        state.versions.clear();
        state.faults = [None, Some(Fault::Answer(status, json!({ "error": error })))].into();
        drop(state);
        let printed = publisher.run(&["hall", "--room", "main"], 2);
        assert!(printed.contains("Published hall v1") && printed.contains(words), "{printed}");
    }
}

#[test]
fn a_lost_reply_makes_no_second_version() {
    let publisher = Publisher::new("publish-lost");
    publisher.fail_with(Fault::DropBeforeStoring);
    assert!(publisher.run(&["hall"], 2).contains("Run this again"));
    publisher.fail_with(Fault::Hang);
    assert!(publisher.run(&["hall", "--timeout", "1"], 2).contains("silent for 1 s"));
    publisher.fail_with(Fault::DropAfterStoring(1));
    assert_eq!(publisher.json(&["hall"], 2)["error"]["code"], "connection_failed");
    assert!(publisher.run(&["hall"], 0).contains("Already published: hall v1"));

    publisher.sandbox.write("hall/LICENSE", "MIT");
    publisher.fail_with(Fault::DropAfterStoring(0));
    assert!(publisher.run(&["hall"], 0).contains("Published hall v2"));
    assert_eq!(publisher.versions(), json!(["v1", "v2"]));
}

#[test]
fn a_wrong_checksum_binds_no_room_and_a_redirect_is_not_followed() {
    let publisher = Publisher::new("publish-astray");
    let other = Server::start();
    publisher.fail_with(Fault::Redirect(format!("{}/api/scene-bundles/uploads", other.url)));
    assert!(publisher.run(&["hall"], 2).contains("follows no redirect"));
    publisher.fail_with(Fault::WrongChecksum);
    assert_eq!(
        publisher.json(&["hall", "--room", "main hall/1"], 2)["error"]["code"],
        "checksum_mismatch"
    );
    assert!(publisher.server.state().bound.is_empty());

    let mut proxied = publisher.sandbox.command("bundle publish hall --version other --url");
    proxied
        .arg(&publisher.server.url)
        .env("VRATA_ADMIN_TOKEN", TOKEN)
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    assert!(
        proxied
            .envs(["ALL_PROXY", "HTTP_PROXY"].map(|name| (name, &other.url)))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(other.state().requests.is_empty());
}

#[test]
fn nothing_is_sent_without_a_token_or_for_a_bad_bundle() {
    let publisher = Publisher::new("publish-refused");
    assert!(publisher.run_with("", &["hall"], 2)[1].contains("VRATA_ADMIN_TOKEN is not set"));
    assert!(
        publisher.run_with(&format!("{TOKEN}\nmore"), &["hall"], 2)[1].contains("cannot be sent")
    );
    assert!(publisher.run(&["hall", "--version", "v\r\n1"], 2).contains("--version must be"));
    assert!(publisher.run(&["nowhere"], 1).contains("scene_bundle_input_not_found"));
    File::create(publisher.sandbox.0.join("hall/film.bin")).unwrap().set_len(51 << 20).unwrap();
    assert_eq!(publisher.json(&["hall"], 1)["issues"][0]["code"], "scene_bundle_too_large");
    assert!(publisher.server.state().requests.is_empty());
}
