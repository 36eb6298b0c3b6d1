//! Where a bundle's player starts, and whether Vrata lets them move from there.

use groundwork_core::bundle::manifest::RenderMode;
use groundwork_core::bundle::{BundleError, Draft, Manifest, Settings, Spawn};
use groundwork_core::{DVec3, Folder, Job};
use serde_json::json;

use crate::gltf::Gltf;
use crate::writing::through_zip;

/// In the coordinates of the model that the bundle was made from.
pub fn spawn_in_model(manifest: &Manifest) -> DVec3 {
    let offset = |axis: &str| manifest.extra["modelOffset"][axis].as_f64().unwrap();
    DVec3::from(&manifest.spawn_points[0].position) - DVec3::new(offset("x"), 0.0, offset("z"))
}

pub fn assert_suits_vrata(manifest: &Manifest) {
    let spawn = DVec3::from(&manifest.spawn_points[0].position);
    assert!(spawn.x.abs() < 24.0 && spawn.z.abs() < 24.0, "{spawn}");
    assert_eq!(manifest.anchors.as_ref().unwrap().teleport_floor_y, Some(spawn.y));
    assert_eq!(manifest.render_mode, Some(RenderMode::Clean));
}

/// A square of this side, 7 m up.
fn draft(side: f64, spawn: Spawn) -> Result<Draft, BundleError> {
    let mut file = Gltf::square();
    file.set("/nodes/0/scale", json!([side, 1, side]));
    file.set("/nodes/0/translation", json!([0, 7, 0]));
    Draft::from_gltf_with_spawn("test", "level/model.gltf", &file.files(), spawn, Job::default())
}

#[test]
fn a_far_spawn_brings_the_model_with_it_into_the_walking_range() {
    let bundle = through_zip(&draft(300.0, Spawn::Over([290.0, 100.0])).unwrap());
    assert_suits_vrata(&bundle.manifest);
    assert_eq!(spawn_in_model(&bundle.manifest), DVec3::new(290.0, 7.0, 100.0));
    let spawn = DVec3::from(&bundle.manifest.spawn_points[0].position);
    assert_eq!(spawn - bundle.model.bounds().unwrap()[0], DVec3::new(290.0, 0.0, 100.0));
}

#[test]
fn a_prop_with_no_floor_is_bundled_once_its_spawn_is_given() {
    for spawn in [Spawn::Automatic, Spawn::Over([0.0, 3.0])] {
        assert!(draft(0.2, spawn).unwrap_err().to_string().starts_with("spawn is"));
    }
    let beside = draft(0.2, Spawn::At(DVec3::new(0.0, 6.0, 3.0))).unwrap();
    assert_suits_vrata(&beside.manifest);
    beside.to_zip(&Settings::default(), Job::default()).unwrap();
}

#[test]
fn a_flat_floor_from_gltfpack_is_ground() {
    let folder = Folder(format!("{}/tests/model/packed", env!("CARGO_MANIFEST_DIR")).into());
    for name in ["floor.glb", "compressed.glb"] {
        let bundle = through_zip(&Draft::from_gltf("test", name, &folder, Job::default()).unwrap());
        assert!(spawn_in_model(&bundle.manifest).y.abs() < 0.01, "{name}");
    }
}
