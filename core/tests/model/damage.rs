//! Broken files are refused with the cause, and none makes the reader panic.

use std::cell::Cell;

use groundwork_core::model::Texture;
use proptest::collection::vec;
use proptest::prop_assert_eq;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::{Value, json};

use crate::samples::{Gltf, PICTURES, read_bytes, triangle};

fn assert_refused(file: &Gltf, words: &str) {
    let message = file.read().map(|_| ()).expect_err(words).to_string();
    assert!(message.contains(words), "\"{message}\" lacks \"{words}\"");
}

#[test]
fn each_fault_in_the_json_is_named() {
    let faults = [
        ("/asset/version", json!("1.0"), "/asset/version"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "draco_mesh_compression\" is not supported",
        ),
        ("/nodes/1/mesh", json!(1), "/nodes/1/mesh: 1 is not an index into the 1 meshes"),
        ("/nodes/1/mesh", json!(-2), "/nodes/1/mesh: it must be an index"),
        ("/nodes/1/camera", json!(0), "the 0 cameras"),
        ("/nodes/2", json!([]), "/nodes/2: it must be an object"),
        ("/nodes/2/children", json!([0]), "cycle"),
        ("/nodes/2/children", json!([1]), "a child twice"),
        ("/nodes/2/scale", json!([1, 1]), "/nodes/2/scale: invalid length 2"),
        ("/buffers/0/uri", json!("gone.bin"), "level/gone.bin"),
        ("/buffers/0/uri", json!("data:;base64,*"), "not base64"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "/bufferViews/0: it runs past"),
        ("/bufferViews/0/byteStride", json!(4), "longer than its view's byteStride"),
        ("/accessors/0/count", json!(u64::MAX), "/accessors/0: it runs past"),
        ("/accessors/0/type", json!("VEC2"), "POSITION has the wrong type"),
        ("/accessors/1/count", json!(3), "NORMAL has 3 elements for 4 vertices"),
        ("/accessors/2/componentType", json!(5120), "unsigned scalars"),
        ("/accessors/9/count", json!(3), "/accessors/9/sparse"),
        ("/accessors/9/count", json!(4_000_000_000_u64), "the count of numbers"),
        ("/accessors/9/sparse/count", json!(3), "sparse data runs past"),
        ("/meshes/0/primitives/0/mode", json!(7), "not a mode"),
        ("/materials/0/normalTexture", json!({ "index": 1 }), "/materials/0/normalTexture/index"),
        ("/materials/0/emissiveFactor", json!([1]), "emissiveFactor: it must be 3 numbers"),
        (
            "/materials/0/normalTexture",
            json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [] } } }),
            "2 numbers",
        ),
        (
            "/materials/0/pbrMetallicRoughness",
            json!([null, { "index": 5 }]),
            "/materials/0/pbrMetallicRoughness: it must be an object",
        ),
        ("/cameras", json!([{}]), "/cameras/0/type"),
        (
            "/extensions",
            json!({ "KHR_lights_punctual": { "lights": [{ "type": 1 }] } }),
            "lights/0/type",
        ),
        ("/images/0/bufferView", json!(0), "not a PNG"),
        ("/skins/0/joints", json!([2, 2]), "each listed once"),
        ("/skins/0/joints", json!([2, 0]), "inverse bind matrix"),
        ("/animations/0/channels/0/sampler", json!(1), "sampler does not exist"),
        ("/animations/0/channels/0/target/path", json!("rotation"), "do not match"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "do not match"),
    ];
    for (pointer, value, words) in faults {
        let mut file = Gltf::everything();
        file.set(pointer, value);
        assert_refused(&file, words);
    }
}

#[test]
fn each_fault_in_the_data_is_named() {
    let faults: [(usize, &[u8], &str); 6] = [
        (0, &f32::NAN.to_le_bytes(), "POSITION is not finite"),
        (2, &[4], "the index 4 is past its 4 vertices"),
        (3, &[1], "uses 2 joints, but its skin has 1"),
        (5, &f32::INFINITY.to_le_bytes(), "finite inverse bind matrix"),
        (6, &2_f32.to_le_bytes(), "times must be floats that rise"),
        (7, &f32::NAN.to_le_bytes(), "values are not finite"),
    ];
    for (view, bytes, words) in faults {
        let mut file = Gltf::everything();
        let start = file.json["bufferViews"][view]["byteOffset"].as_u64().unwrap() as usize;
        file.buffer[start..][..bytes.len()].copy_from_slice(bytes);
        assert_refused(&file, words);
    }
}

#[test]
fn a_small_file_cannot_unpack_into_a_huge_one() {
    let mut deep = Gltf::square();
    deep.set(
        "/nodes",
        (1..=300).map(|next| json!({ "children": [next] })).chain([json!({})]).collect(),
    );
    assert_refused(&deep, "the depth of the nodes");

    let mut crowded = Gltf::square();
    crowded.set(
        "/meshes/0/primitives",
        vec![crowded.json["meshes"][0]["primitives"][0].clone(); 1100].into(),
    );
    crowded.set("/nodes", vec![json!({ "mesh": 0 }); 1000].into());
    assert_refused(&crowded, "the number of instances");

    let mut shared = Gltf::square();
    shared.set("/accessors/0", json!({ "type": "VEC3", "componentType": 5126, "count": 30_000 }));
    shared
        .set("/meshes/0/primitives", vec![json!({ "attributes": { "POSITION": 0 } }); 1000].into());
    assert_refused(&shared, "the count of numbers");

    shared.set("/accessors/0/count", json!(3_000_000));
    shared.set("/meshes/0/primitives", json!([{ "attributes": { "POSITION": 0 } }]));
    shared.set("/nodes", vec![json!({ "mesh": 0 }); 1000].into());
    assert_refused(&shared, "placed vertices");

    let mut endless = Gltf::everything();
    let times = endless.floats("SCALAR", 2, &[0.0, 1e9]);
    endless.set("/animations/0/samplers/0/input", json!(times));
    assert_refused(&endless, "the count of numbers");

    let empties = format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(1 << 20));
    assert!(read_bytes(empties.as_bytes()).unwrap_err().to_string().contains("JSON objects"));
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{path}/{index}"), found);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, format!("{path}/{key}"), found);
    }
    found.push(path);
}

#[test]
fn mutated_json_is_refused_or_gives_a_valid_model() {
    let (sound, mut places) = (Gltf::everything(), Vec::new());
    pointers(&sound.json, String::new(), &mut places);
    let values = json!([
        0,
        1,
        2,
        3,
        4,
        5,
        6,
        9,
        12,
        255,
        5120,
        5123,
        5125,
        5126,
        -1,
        0.5,
        1e38,
        1e300,
        1e-300,
        u32::MAX,
        u64::MAX,
        null,
        true,
        "",
        "VEC4",
        "MAT3",
        "SCALAR",
        "weights",
        [],
        [0],
        [[]],
        {}
    ]);
    let accepted = Cell::new(0);
    let read = |changes: Vec<(String, Value)>| {
        let mut file = sound.clone();
        for (place, wrong) in changes {
            file.json.pointer_mut(&place).into_iter().for_each(|value| *value = wrong.clone());
        }
        if let Ok(model) = file.read() {
            prop_assert_eq!(model.validate(), Ok(()));
            accepted.update(|count| count + 1);
        }
        Ok(())
    };
    let change = (select(places), select(values.as_array().unwrap().clone()));
    let config = crate::sweep::cases(6000, 100_000);
    let likely = config.cases / 30..config.cases / 2;
    TestRunner::new(config).run(&vec(change, 1..=2), read).unwrap();
    assert!(likely.contains(&accepted.get()), "{accepted:?}");
}

#[test]
fn a_cut_glb_is_refused_and_a_mutated_one_never_panics() {
    let mut random = Pcg32::new(7, 1);
    for picture in PICTURES {
        let mut model = triangle();
        model.materials[0].texture = Some(Texture::new("halves", picture).unwrap());
        let glb = model.to_glb().unwrap();
        for length in 0..glb.len() {
            let mut cut = glb[..length].to_vec();
            assert!(read_bytes(&cut).is_err());
            if let Some(declared) = cut.get_mut(8..12) {
                declared.copy_from_slice(&(length as u32).to_le_bytes());
                assert!(read_bytes(&cut).is_err());
            }
        }
        for at in 0..glb.len() {
            let mut mutated = glb.clone();
            mutated[at] = random.next_u32() as u8;
            if let Ok(model) = read_bytes(&mutated) {
                model.validate().unwrap();
            }
        }
    }
}
