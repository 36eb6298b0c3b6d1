//! What exporters really write. gltfpack 1.3 made the GLBs in `packed/`: `floor` with no option, and from
//! `fins.gltf`, `instanced` with `-mi` and `compressed` with `-cc -mi`.

use groundwork_core::model::Model;
use groundwork_core::{DVec3, Folder};
use serde_json::json;

use crate::samples::Gltf;

fn packed(name: &str) -> Model {
    Model::read(name, &Folder(format!("{}/tests/model/packed", env!("CARGO_MANIFEST_DIR")).into()))
        .unwrap()
}

/// The middle of each triangle as it is placed, from west to east.
fn middles(model: &Model) -> Vec<DVec3> {
    let mut found = Vec::new();
    for instance in &model.instances {
        let mesh = &model.meshes[instance.mesh];
        let place = |at: u32| {
            let local = DVec3::from(mesh.positions[at as usize].map(f64::from));
            instance.position + instance.rotation * (instance.scale * local)
        };
        found.extend(
            mesh.triangles.iter().map(|corners| corners.map(place).iter().sum::<DVec3>() / 3.0),
        );
    }
    found.sort_by(|a, b| a.x.total_cmp(&b.x));
    found
}

#[test]
fn gpu_instances_and_meshopt_give_the_scene_that_was_packed() {
    let expected = middles(&packed("fins.gltf"));
    for name in ["instanced.glb", "compressed.glb"] {
        let found = middles(&packed(name));
        assert_eq!(found.len(), 5, "{name}");
        assert!(
            found.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 0.01),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn a_scale_that_a_physics_engine_would_refuse_goes_into_the_mesh() {
    let mut speck = Gltf::square();
    speck.floats("VEC3", 4, &[0., 0., 0., 0., 0., 1e-4, 1e-4, 0., 0., 1e-4, 0., 1e-4]);
    speck.set("/meshes/0/primitives/0/attributes/POSITION", json!(3));
    speck.set("/nodes/0/scale", json!([18e4, 18e4, 18e4]));
    for model in [packed("floor.glb"), speck.read().unwrap()] {
        let [min, max] = model.bounds().unwrap();
        assert!((max - min).abs_diff_eq(DVec3::new(18.0, 0.0, 18.0), 0.01), "{min} to {max}");
        assert!((0.5..2.0).contains(&model.instances[0].scale.x), "{:?}", model.instances[0]);
    }
}

#[test]
fn a_slip_that_can_mean_only_one_thing_is_read_as_that() {
    let primitive = Gltf::square().json["meshes"][0]["primitives"][0].clone();
    let slips = [
        ("/asset/version", json!("2")),
        ("/nodes/0/rotation", json!([0, 0, 0, 0])),
        ("/nodes/0/rotation", json!([0, 0, 0, 2])),
        ("/nodes/0/skin", json!(-1)),
        ("/buffers/0/byteLength", json!(1000)),
        ("/meshes/0/primitives/0/attributes/JOINTS_0", json!(1)),
        ("/nodes/0/children", json!(null)),
        ("/nodes/0/weights", json!([0.5])),
        ("/scenes/0/nodes", json!([0, 0])),
        ("/bufferViews/0/byteStride", json!(0)),
        ("/textures", json!([{}])),
        ("/animations", json!([{ "samplers": [], "channels": [] }])),
        ("/skins", json!([{ "joints": [] }])),
        ("/meshes/0/primitives", json!([{ "attributes": {} }, primitive])),
        ("/meshes/0/primitives/0/material", json!(-1)),
        ("/meshes/0/primitives/0/attributes/TANGENT", json!(1)),
        ("/extensionsRequired", json!(["KHR_materials_variants", "KHR_materials_transmission"])),
    ];
    let sound = middles(&Gltf::square().read().unwrap());
    for (pointer, value) in slips {
        let mut file = Gltf::square();
        file.set(pointer, value);
        let model = file.read().unwrap_or_else(|error| panic!("{pointer}: {error}"));
        assert_eq!(middles(&model), sound, "{pointer}");
    }
}

#[test]
fn a_flat_mesh_has_no_hull_whatever_its_file_says() {
    let mut file = Gltf::square();
    file.set("/meshes/0/extras", json!({ "convex": true }));
    assert!(!file.read().unwrap().meshes[0].convex);
}
