//! What a host is given.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use groundwork_core::Job;
use groundwork_core::bundle::{Bundle, BundleError, Input, Settings};
use serde_json::{Value, json};

use crate::findings::baked;
use crate::gltf::{PICTURES, read_bytes};
use crate::sample::{Sample, zip};

fn document(glb: &[u8]) -> Value {
    serde_json::from_slice(&::gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

#[test]
fn the_glb_names_no_file_and_keeps_what_a_model_drops() {
    let mut model = baked();
    // The geometry moves to a second buffer, after one of odd length.
    model.set(
        "/buffers",
        json!([{ "uri": "data:;base64,AQID", "byteLength": 3 }, model.json["buffers"][0]]),
    );
    model.json["bufferViews"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|view| view["buffer"] = json!(1));
    model.set("/images", json!([{ "uri": "data:,ktx" }, { "uri": "textures%2Fgrass.webp" }]));
    model.set("/textures/0", json!({ "extensions": { "EXT_texture_webp": { "source": 1 }, "KHR_texture_basisu": { "source": 0 } } }));
    model.set("/extensions", json!({ "KHR_audio": { "audio": [{ "uri": "../../song.mp3" }] } }));
    model.set("/extensionsUsed", json!(["KHR_audio", "EXT_texture_webp"]));
    model.set("/nodes/0/extras", json!({ "extensions": { "mine": 1 } }));
    // A sparse accessor would be written out in full.
    model.set("/meshes/0/primitives/0/targets/0/POSITION", json!(1));
    let bundle =
        Sample::around(&model).file("level/textures/grass.webp", PICTURES[2]).load().unwrap();

    let packed = document(&bundle.glb);
    assert!(!packed.to_string().contains("uri"), "{packed}");
    for kept in ["nodes", "meshes", "materials", "skins", "animations", "accessors"] {
        assert_eq!(
            packed[kept].to_string().replace(".0", ""),
            model.json[kept].to_string().replace(".0", "")
        );
    }
    assert_eq!(packed["extensionsUsed"], json!(["EXT_texture_webp"]));
    assert_eq!(read_bytes(&bundle.glb).unwrap(), bundle.model);
    assert_eq!(*bundle.model.materials[0].texture.as_ref().unwrap().bytes, *PICTURES[2]);
}

#[test]
fn each_material_takes_the_first_override_that_matches() {
    let mut model = baked();
    let glass =
        json!({ "name": "glass", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5] } });
    model.set(
        "/materials",
        json!([{ "name": "wall.north" }, { "name": "wall.south" }, glass, { "name": "glassy" }]),
    );
    let overrides = json!([
        { "match": "glass", "color": { "r": 2, "g": 0.5, "b": 0 } },
        { "match": "wall*", "mapPath": "brick.webp" },
        { "match": "wall.south", "color": { "r": 0, "g": 0, "b": 0 } },
    ]);
    let bundle = Sample::around(&model)
        .set("/materialOverrides", overrides)
        .file("brick.webp", PICTURES[2])
        .load()
        .unwrap();

    let applied: Vec<_> =
        bundle.materials.iter().map(|material| material.material_override).collect();
    assert_eq!(applied, [Some(1), Some(1), Some(0), None]);
    let materials = &bundle.model.materials;
    assert_eq!((materials[1].colour, materials[2].colour), ([1.0; 3], [1.0, 0.5, 0.0]));
    assert_eq!(*materials[1].texture.as_ref().unwrap().bytes, *PICTURES[2]);
    assert_eq!(*bundle.preview.unwrap().bytes, *PICTURES[1]);

    assert_eq!(read_bytes(&bundle.glb).unwrap().materials, *materials);
    let packed = document(&bundle.glb);
    assert_eq!(packed["materials"][2]["pbrMetallicRoughness"]["baseColorFactor"][3], 0.5);
    assert_eq!(packed["images"].as_array().unwrap().len(), 2);
}

#[test]
fn loading_reports_progress_and_can_be_cancelled() {
    let (bytes, shares) = (zip(Sample::new().entries("")), Mutex::new(Vec::new()));
    let load = |job| Bundle::load(Input::Zip(&bytes), &Settings::default(), job);
    let (note, cancel) = (|share| shares.lock().unwrap().push(share), AtomicBool::new(true));
    load(Job { progress: Some(&note), cancel: None }).unwrap();
    let shares = shares.lock().unwrap();
    assert!(
        shares.len() > 4
            && shares.is_sorted_by(|a, b| *a <= b + 1e-9)
            && shares.last() == Some(&1.0),
        "{shares:?}"
    );
    assert!(matches!(
        load(Job { progress: None, cancel: Some(&cancel) }),
        Err(BundleError::Cancelled)
    ));
}

/// Each value in turn is replaced by others of every type.
#[test]
fn no_change_to_the_manifest_or_the_model_panics_or_gives_a_bad_glb() {
    fn pointers(json: &Value, at: String, all: &mut Vec<String>) {
        match json {
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all)),
            Value::Object(members) => {
                members.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all))
            }
            _ => {}
        }
        all.push(at);
    }
    let mut model = baked();
    model.set("/materials/0/name", json!("stone"));
    model.set(
        "/materials/0/extensions",
        json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } }),
    );
    let sample = Sample::around(&model).set("/renderProfile", json!("baked-pbr-v1"));
    let mut loaded = 0;
    for (name, json) in [("scene.json", &sample.manifest), ("level/model.glb", &model.json)] {
        let mut all = Vec::new();
        pointers(json, String::new(), &mut all);
        for pointer in all {
            for value in
                [json!(null), json!(0), json!(-1e308), json!("x"), json!([]), json!([0]), json!({})]
            {
                let mut changed = json.clone();
                *changed.pointer_mut(&pointer).unwrap() = value.clone();
                if let Ok(bundle) = sample.clone().file(name, changed.to_string().as_bytes()).load()
                {
                    assert!(read_bytes(&bundle.glb).is_ok(), "{pointer} = {value}");
                    loaded += 1;
                }
            }
        }
    }
    assert!(loaded > 100);
}
