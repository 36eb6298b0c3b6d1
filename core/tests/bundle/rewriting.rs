//! Writing over an earlier bundle.

use std::fs;
use std::path::Path;

use groundwork_core::bundle::{Bundle, BundleError, Draft, Input};
use groundwork_core::model::Marker;
use groundwork_core::{DVec3, Job, OutputError};
use serde_json::{Value, json};

use crate::sample::{issues, scratch, strict};
use crate::writing::{draft, squares, write};

fn floor(y: f64) -> Draft {
    draft(&squares(&[([0.0, y, 0.0], 10.0)]))
}

fn manifest_at(path: &Path) -> Value {
    let bundle = Bundle::load(Input::Path(path), &strict(), Job::default()).unwrap();
    serde_json::from_str(&bundle.manifest.to_json()).unwrap()
}

fn credits() -> Value {
    json!([{ "title": "Well", "author": "Studio", "license": "CC0", "source": "https://example.com/" }])
}

#[test]
fn what_was_added_to_the_manifest_stays_and_what_is_measured_follows_the_model() {
    let folder = scratch("rewritten");
    write(&floor(0.0), &folder).unwrap();
    let mut edited = manifest_at(&folder);
    let balcony = json!({ "id": "balcony", "position": { "x": 1.0, "y": 4.0, "z": 1.0 } });
    edited["spawnPoints"].as_array_mut().unwrap().push(balcony.clone());
    edited["attributions"] = credits();
    edited["label"] = "The hall".into();
    edited["studio"] = json!({ "build": 7 });
    fs::write(folder.join("scene.json"), edited.to_string()).unwrap();

    let report = write(&floor(2.0), &folder).unwrap();
    assert_eq!(issues(&report), ["warning kept_places_in_new_model scene.json"]);
    let found = manifest_at(&folder);
    assert!(
        ["attributions", "label", "studio"].iter().all(|key| found[key] == edited[key]),
        "{found}"
    );
    assert_eq!(found["spawnPoints"][1], balcony);
    assert_eq!(
        [&found["spawnPoints"][0]["position"]["y"], &found["anchors"]["teleportFloorY"]],
        [2.0, 2.0]
    );
}

#[test]
fn a_zip_keeps_its_credits_too() {
    let (path, mut credited) = (scratch("rewritten-zip").join("a.zip"), floor(0.0));
    credited.manifest.attributions = serde_json::from_value(credits()).unwrap();
    write(&credited, &path).unwrap();
    write(&floor(2.0), &path).unwrap();
    assert_eq!(manifest_at(&path)["attributions"], credits());
}

#[test]
fn a_preview_that_its_user_has_replaced_is_not_written_over() {
    let folder = scratch("repainted");
    write(&floor(0.0), &folder).unwrap();
    fs::write(folder.join("preview.png"), "a screenshot").unwrap();
    let error = write(&floor(2.0), &folder).unwrap_err();
    assert!(matches!(error, BundleError::Output(OutputError::Occupied(_))), "{error}");
    assert_eq!(fs::read(folder.join("preview.png")).unwrap(), b"a screenshot");
}

#[test]
fn a_bundle_of_the_first_release_can_be_written_over() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released/files/written");
    let folder = scratch("first-release");
    for name in ["scene.json", "scene.glb", "preview.png"] {
        fs::copy(released.join(name), folder.join(name)).unwrap();
    }
    write(&floor(2.0), &folder).unwrap();
    let found = manifest_at(&folder);
    assert!(found["label"] == "A floor" && found["anchors"]["teleportFloorY"] == 2.0, "{found}");
}

#[test]
fn a_seat_stays_on_its_bench_when_the_model_is_moved_into_range() {
    let (folder, mut model) = (scratch("moved-seat"), squares(&[([0.0; 3], 200.0)]));
    let seat = json!({ "id": "bench", "position": { "x": 5, "y": 0, "z": 7 }, "yaw": 0, "seatHeight": 0.5 });
    let mut first = draft(&model);
    first
        .amend(serde_json::from_value(json!({ "anchors": { "seatAnchors": [seat] } })).unwrap())
        .unwrap();
    model.markers.push(Marker::new("spawn", DVec3::new(190.0, 0.0, 10.0), 0.0));
    for draft in [first, draft(&model)] {
        write(&draft, &folder).unwrap();
        let bundle = Bundle::load(Input::Path(&folder), &strict(), Job::default()).unwrap();
        let ([corner, _], anchors) =
            (bundle.model.bounds().unwrap(), bundle.manifest.anchors.unwrap());
        assert!(corner.x < -50.0 && anchors.teleport_floor_y == Some(0.0));
        assert_eq!(
            DVec3::from(&anchors.seat_anchors[0].position) - corner,
            DVec3::new(5.0, 0.0, 7.0)
        );
    }
}
