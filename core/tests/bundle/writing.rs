//! Drafts, and what they do to a disk.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use groundwork_core::bundle::{Bundle, BundleError, Draft, Input, Report, Settings};
use groundwork_core::model::{Instance, Model};
use groundwork_core::site::{Recipe, Template};
use groundwork_core::{DVec3, Folder, Job, OutputError, city};

use crate::findings::baked;
use crate::gltf::{Gltf, triangle};
use crate::sample::{Sample, check, issues, scratch, strict, zip};
use crate::spawns::{assert_suits_vrata, spawn_in_model};

/// Squares that face up, each as its least corner and its side.
pub fn squares(places: &[([f64; 3], f64)]) -> Model {
    let mut model = Gltf::square().read().unwrap();
    model.instances.clear();
    for &(corner, side) in places {
        let mut instance = Instance::new("square", 0, corner.into());
        instance.scale = DVec3::splat(side);
        model.instances.push(instance);
    }
    model
}

static FLOOR: LazyLock<Draft> = LazyLock::new(|| draft(&squares(&[([0.0; 3], 10.0)])));

pub fn draft(model: &Model) -> Draft {
    Draft::new("test", model, Job::default()).unwrap()
}

pub fn write(draft: &Draft, path: &Path) -> Result<Report, BundleError> {
    draft.write(path, &Settings::default(), Job::default())
}

pub fn through_zip(draft: &Draft) -> Bundle {
    let bytes = draft.to_zip(&Settings::default(), Job::default()).unwrap();
    let bundle = Bundle::load(Input::Zip(&bytes), &strict(), Job::default()).unwrap();
    assert_eq!(bundle.report.issues, []);
    bundle
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_spawns_marker_may_have_a_capital() {
    let (files, job) = (Folder::default(), Job::default());
    let site = Recipe::new(Template::Plains).build(&files, job).unwrap();
    let mut model = site.to_model(job).unwrap();
    model.markers[0].name = "Spawn".into();
    assert!(spawn_in_model(&draft(&model).manifest).abs_diff_eq(site.spawn(), 1e-9));
}

#[test]
fn every_template_and_a_city_of_a_square_kilometre_pass_strictly() {
    let (files, job) = (Folder::default(), Job::default());
    let sites = Template::ALL
        .map(|template| Recipe::new(template).build(&files, job).unwrap().to_model(job).unwrap());
    let city = city::Recipe::default().build(&files, job).unwrap().to_model(job).unwrap();
    for model in sites.into_iter().chain([city]) {
        let bundle = through_zip(&draft(&model));
        let marker = model.markers.iter().find(|marker| marker.name == "spawn").unwrap();
        let spawn = &bundle.manifest.spawn_points[0];
        assert!(spawn_in_model(&bundle.manifest).abs_diff_eq(marker.position, 1e-9));
        assert_eq!(spawn.yaw, Some(marker.yaw));
        assert_suits_vrata(&bundle.manifest);
        let ([min, max], bounds) = (model.bounds().unwrap(), bundle.manifest.bounds.unwrap());
        assert!(
            DVec3::new(bounds.width, bounds.height, bounds.depth).abs_diff_eq(max - min, 0.011)
        );
        assert_eq!(bundle.model.instances.len(), model.instances.len());
        assert!(bundle.preview.is_some());
    }
}

#[test]
fn the_same_model_gives_the_same_bytes() {
    let zipped = |draft: &Draft| draft.to_zip(&Settings::default(), Job::default()).unwrap();
    let bytes = zipped(&FLOOR);
    assert!(bytes == zipped(&draft(&squares(&[([0.0; 3], 10.0)]))));
    assert_eq!(bytes[10..14], [0, 0, 0x21, 0], "the time is the first of 1980");
}

#[test]
fn without_a_marker_the_spawn_is_beside_a_building_and_not_on_or_in_it() {
    let draft = draft(&squares(&[([-20.0, 1.0, -20.0], 40.0), ([-5.0, 6.0, -5.0], 10.0)]));
    let spawn = DVec3::from(&draft.manifest.spawn_points[0].position);
    assert!(spawn.y == 1.0 && (5.5..7.0).contains(&spawn.x.abs().max(spawn.z.abs())), "{spawn}");
    for (model, words) in
        [(Model::default(), "empty"), (squares(&[([0.0; 3], 0.5)]), "spawn is missing")]
    {
        assert!(
            Draft::new("test", &model, Job::default()).unwrap_err().to_string().contains(words)
        );
    }
}

#[test]
fn a_file_keeps_its_lightmaps() {
    let mut model = baked();
    model.set("/nodes/0/scale", serde_json::json!([9, 9, 9]));
    let draft =
        Draft::from_gltf("test", "level/model.gltf", &model.files(), Job::default()).unwrap();
    assert!(through_zip(&draft).materials[0].lightmap.is_some());
}

#[test]
fn what_would_not_pass_is_not_written() {
    let (folder, mut settings) = (scratch("refused"), Settings::default());
    let Err(BundleError::Refused(report)) = write(&draft(&triangle()), &folder.join("a")) else {
        panic!()
    };
    assert_eq!(issues(&report), ["spawn_point_without_floor scene.json#/spawnPoints/0/position"]);
    settings.max_model_bytes = 500;
    let error = FLOOR.write(&folder.join("a.zip"), &settings, Job::default()).unwrap_err();
    assert!(error.to_string().contains("over the budget of 500 bytes"), "{error}");
    assert_eq!(names(&folder), [""; 0]);
}

#[test]
fn an_earlier_bundle_is_replaced_and_other_files_stay() {
    let (folder, mut renamed) = (scratch("replace"), FLOOR.clone());
    renamed.manifest.label = "Second".into();
    for name in ["a", "a.zip"] {
        write(&FLOOR, &folder.join(name)).unwrap();
        fs::write(folder.join("a/notes.txt"), "mine").unwrap();
        let report = write(&renamed, &folder.join(name)).unwrap();
        let bundle =
            Bundle::load(Input::Path(&folder.join(name)), &strict(), Job::default()).unwrap();
        assert_eq!((&*bundle.manifest.label, bundle.report), ("Second", report));
    }
    assert_eq!(names(&folder), ["a", "a.zip"]);
    assert_eq!(names(&folder.join("a")), ["notes.txt", "preview.png", "scene.glb", "scene.json"]);

    let mut settings = strict();
    settings.max_bundle_bytes =
        check(Input::Path(&folder.join("a")), &settings).stats.bundle_bytes - 1;
    let error = renamed.write(&folder.join("a"), &settings, Job::default()).unwrap_err();
    assert!(error.to_string().contains("with the files already there"), "{error}");
}

#[test]
fn nothing_else_is_overwritten() {
    let theirs = Sample::new().save("occupied");
    let folder = theirs.parent().unwrap();
    fs::create_dir(folder.join("art")).unwrap();
    let mut amended = Sample::new();
    amended.manifest = serde_json::from_str(&FLOOR.manifest.to_json()).unwrap();
    fs::write(folder.join("amended.zip"), zip(amended.file("preview.png", b"").entries("")))
        .unwrap();
    fs::write(folder.join("theirs.zip"), zip(Sample::new().entries(""))).unwrap();
    for name in ["art/preview.png", "plain", "plain.zip"] {
        fs::write(folder.join(name), "mine").unwrap();
    }
    let files =
        ["bundle/scene.glb", "art/preview.png", "plain", "plain.zip", "theirs.zip", "amended.zip"];
    for file in files {
        let before = fs::read(folder.join(file)).unwrap();
        let result = write(&FLOOR, &folder.join(file.split('/').next().unwrap()));
        assert!(
            matches!(&result, Err(BundleError::Output(OutputError::Occupied(path))) if *path == folder.join(file)),
            "{file}: {result:?}"
        );
        assert_eq!(fs::read(folder.join(file)).unwrap(), before);
    }
    assert_eq!(names(&folder.join("art")), ["preview.png"]);
}
