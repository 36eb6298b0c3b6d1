//! The text of a manifest, and its types.

use groundwork_core::DVec3;
use groundwork_core::bundle::{Input, Manifest, Settings};
use serde_json::{Value, json};

use crate::sample::{Sample, check, legacy_screen, strict};

fn typed(sample: &Sample) -> Manifest {
    Manifest::from_json(sample.manifest.to_string().as_bytes()).unwrap()
}

fn with_text(bytes: impl AsRef<[u8]>) -> Sample {
    Sample::new().file("scene.json", bytes.as_ref())
}

#[test]
fn unknown_members_survive_a_rewrite_at_every_depth() {
    fn mark(json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(mark),
            Value::Object(members) => {
                members.values_mut().for_each(mark);
                members.insert("mine".into(), json!([u64::MAX, null, { "é": 0.1 }]));
            }
            _ => {}
        }
    }
    for mut sample in
        [Sample::new(), Sample::new().set("/mediaSurfaces", json!([legacy_screen("desk")]))]
    {
        mark(&mut sample.manifest);
        let mut manifest = typed(&sample);
        manifest.label = "Renamed".into();
        let rewritten: Value = serde_json::from_str(&manifest.to_json()).unwrap();
        assert_eq!(rewritten, sample.set("/label", json!("Renamed")).manifest);
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    let sample = Sample::new()
        .set("/schemaVersion", json!(1.0))
        .set("/mediaSurfaces/0/pixelDimensions/width", json!(8192.0));
    assert_eq!(typed(&sample), typed(&Sample::new()));
}

#[test]
fn normalized_json_has_defaults_and_one_form_of_surface() {
    let sample =
        Sample::new().unset("/spawnPoints/0/yaw").unset("/attributions").unset("/renderMode");
    let manifest = typed(&sample.set("/mediaSurfaces", json!([legacy_screen("desk")])));
    let json: Value = serde_json::from_str(&manifest.to_normalized_json()).unwrap();
    for (pointer, expected) in [
        ("/renderMode", json!("default")),
        ("/attributions", json!([])),
        ("/spawnPoints/0/yaw", json!(0.0)),
        ("/anchors/seatAnchors/0/radius", json!(0.3)),
        ("/anchors/seatAnchors/1/radius", json!(0.4)),
        ("/mediaSurfaces/0/position/z", json!(3.0)),
        ("/mediaSurfaces/0/pixelDimensions/height", json!(4096)),
        ("/mediaSurfaces/0/visible", json!(false)),
    ] {
        assert_eq!(json.pointer(pointer), Some(&expected), "{pointer}");
    }
    let desk = manifest.media_surfaces[0].plane();
    assert!((desk.rotation * DVec3::Z).abs_diff_eq(DVec3::Y, 1e-12));
    let wall = typed(&Sample::new()).media_surfaces[0].plane();
    assert!(
        (wall.rotation * DVec3::Z)
            .abs_diff_eq(DVec3::new(0.5_f64.sin(), 0.0, 0.5_f64.cos()), 1e-12)
    );
    assert_eq!(
        (wall.position, wall.size, wall.input_enabled),
        (DVec3::new(4.0, 1.5, -2.0), [2.0, 1.0], false)
    );
}

#[test]
fn a_byte_order_mark_is_read_with_a_warning() {
    let text = format!("\u{feff}{:#}", Sample::new().manifest).replace('\n', "\r\n");
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, text.into_bytes()] {
        let sample = with_text(bytes);
        assert_eq!(
            sample.issues_under(&strict()),
            ["warning scene_json_byte_order_mark scene.json"]
        );
        assert_eq!(sample.load().unwrap().manifest, typed(&Sample::new()));
    }
}

#[test]
fn text_that_is_no_manifest() {
    let (deep, wide) = ("[".repeat(100_000), format!("[{}0]", "0,".repeat(70_000)));
    let long = " ".repeat(4 << 20) + "{}";
    for text in [
        &b""[..],
        b"{,}",
        b"{} {}",
        b"\"caf\xe9\"",
        b"{\"a",
        deep.as_bytes(),
        wide.as_bytes(),
        long.as_bytes(),
    ] {
        assert_eq!(with_text(text).issues(), ["invalid_scene_json scene.json"]);
    }
    assert_eq!(with_text("[]").issues(), ["invalid_scene_bundle_manifest scene.json"]);
}

#[test]
fn an_overflow_is_reported_where_it_is_and_a_repeated_key_is_noticed() {
    let text = Sample::new().manifest.to_string();
    let overflowing = text.replace("\"yaw\":1.5", "\"yaw\":-1e999");
    let refusal = Manifest::from_json(overflowing.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("number out of range at line 1 column"), "{refusal}");
    let repeated = with_text(text.replace("\"yaw\":1.5", "\"yaw\":1.5,\"yaw\":2"));
    assert_eq!(repeated.issues(), ["warning duplicate_scene_json_key scene.json"]);
    assert_eq!(repeated.load().unwrap().manifest.spawn_points[0].yaw, Some(2.0));
}

#[test]
fn a_printed_issue_holds_no_control_characters() {
    let sample = Sample::new().set("/preview", json!("\u{1b}[2J\n.png"));
    let line = check(Input::Files(&sample.memory()), &Settings::default()).issues[0].to_string();
    assert!(line.starts_with("error: \\u{1b}[2J\\n.png: "), "{line}");
}
