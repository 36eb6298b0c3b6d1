//! Reading and drawing models.

use std::fs;

use groundwork_core::model::{Instance, Material, Mesh, Model, Texture, View};
use groundwork_core::{DVec3, Folder, Job};
use serde_json::{Value, json};

use crate::{Page, folder_with, refusal};

/// A PNG that claims a size, and has no pixels.
pub fn png_header(width: u32, height: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, width, height).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    file
}

/// A mesh that repeats one triangle, placed many times.
pub fn placed(triangles: usize, instances: usize) -> Model {
    let (mut model, mut mesh) = (Model::default(), Mesh::default());
    mesh.positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    (mesh.normals, mesh.triangles) = (vec![[0.0, 0.0, 1.0]; 3], vec![[0, 1, 2]; triangles]);
    model.meshes.push(mesh);
    model.materials.push(Material::new("plain", [1.0; 3]));
    model.instances = vec![Instance::new("copy", 0, DVec3::ZERO); instances];
    model
}

fn read_text(text: &str, blanks: &[(&str, u64)]) -> String {
    let folder = folder_with(blanks);
    fs::write(folder.join("a.gltf"), text).unwrap();
    fs::write(folder.join("large.png"), png_header(8192, 8192)).unwrap();
    refusal(Model::read("a.gltf", &Folder(folder)))
}

fn read(mut file: Value, blanks: &[(&str, u64)]) -> String {
    file["asset"] = json!({ "version": "2.0" });
    read_text(&file.to_string(), blanks)
}

/// An accessor with no view holds zeros, so the file is small whatever it unpacks to.
fn swelling(vertices: u32, primitives: usize, nodes: usize) -> Value {
    json!({
        "accessors": [{ "type": "VEC3", "componentType": 5126, "count": vertices }],
        "meshes": [{ "primitives": vec![json!({ "attributes": { "POSITION": 0 } }); primitives] }],
        "nodes": vec![json!({ "mesh": 0 }); nodes],
    })
}

fn vast_beside_a_buffer(bytes: u64) -> String {
    let mut file = swelling(300_000_000, 1, 1);
    file["buffers"] = json!([{ "uri": "a.bin", "byteLength": bytes }]);
    read(file, &[("a.bin", bytes)])
}

pub fn reading(page: &mut Page) {
    let listing =
        |item: &str, count| read_text(&format!("{{\"extras\":[{}0]}}", item.repeat(count)), &[]);
    page.check("A model and its files", || {
        refusal(Model::read("a.glb", &Folder(folder_with(&[("a.glb", (1 << 30) + 1)]))))
    });
    page.check("JSON objects", || listing("{\"\":0},", 1 << 20));
    page.check("JSON values", || listing("0,", 1 << 24));
    page.check("Depth of nodes", || {
        let nodes = (1..300).map(|child| json!({ "children": [child] })).chain([json!({})]);
        read(json!({ "nodes": Vec::from_iter(nodes) }), &[])
    });
    page.check("Instances", || read(swelling(3, 3000, 3000), &[]));
    page.check("GPU instances", || {
        let mut file = swelling(300_000, 1, 1);
        let attributes = json!({ "attributes": { "TRANSLATION": 0 } });
        file["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": attributes });
        read(file, &[])
    });
    page.check_derived(
        "Buffers once meshopt is inflated",
        |figures| figures[0] + figures[2] * 100,
        || {
            let packed = json!({ "buffer": 0, "byteLength": 100, "byteStride": 4, "count": 1 << 28, "mode": "ATTRIBUTES" });
            let view = json!({ "buffer": 0, "byteLength": 1 << 30, "extensions": { "EXT_meshopt_compression": packed } });
            let buffer = json!({ "uri": "a.bin", "byteLength": 100 });
            read(json!({ "buffers": [buffer], "bufferViews": [view] }), &[("a.bin", 100)])
        },
    );
    page.check("Vertices and indices of all instances", || read(swelling(300_000, 1, 8000), &[]));
    page.check_derived(
        "Numbers once unpacked, with animations at 30 frames a second",
        |figures| figures[0] + figures[1] * 100,
        || vast_beside_a_buffer(100),
    );
    page.check("The same with large buffers", || vast_beside_a_buffer(16 << 20));
    page.check("Names once unpacked", || {
        let mut file = swelling(3, 1000, 1);
        file["nodes"][0]["name"] = "a".repeat(1 << 20).into();
        read(file, &[])
    });
    page.check("A texture's side", || refusal(Texture::new("a", png_header(16_385, 1))));
    page.check("A texture's area", || refusal(Texture::new("a", png_header(8193, 8193))));
    page.check("All textures", || {
        read(json!({ "images": vec![json!({ "uri": "large.png" }); 17] }), &[])
    });
}

pub fn writing(page: &mut Page) {
    page.check("A GLB that is written", || {
        let (mut model, mut file) = (placed(1, 1), png_header(1, 1));
        file.resize(64 << 20, 0);
        let picture = Texture::new("", file).unwrap();
        // They share their bytes in memory, but under different names they cannot in the file.
        model.materials = vec![model.materials[0].clone(); 64];
        for (index, material) in model.materials.iter_mut().enumerate() {
            material.texture.insert(picture.clone()).name = index.to_string();
        }
        refusal(model.to_glb())
    });
}

pub fn previews(page: &mut Page) {
    let (job, small) = (Job::default(), placed(1, 1));
    let view = |side| {
        let mut view = View::default();
        (view.width, view.height) = (side, side);
        view
    };
    page.check("A preview's side", || refusal(small.preview(&view(60_000), job)));
    page.check("Triangles or vertices of all instances", || {
        refusal(placed(20_000, 20_000).preview(&view(16), job))
    });
    page.check("Frames of a turntable", || refusal(small.turntable(&view(16), 361, job)));
    page.check("Pixels in all of its frames", || refusal(small.turntable(&view(4096), 17, job)));
}
