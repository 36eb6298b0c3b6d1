//! Sound files, as exporters write them.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};
use groundwork_core::model::{Model, ModelError, Texture, TextureFormat};
use serde_json::json;

use crate::samples::{Gltf, PICTURES, read_bytes, triangle};

/// Each placed triangle's corners, and the normal at its first.
fn placed(model: &Model) -> Vec<([DVec3; 3], DVec3)> {
    let mut triangles = Vec::new();
    for instance in &model.instances {
        let (mesh, transform) = (&model.meshes[instance.mesh], instance.transform());
        for corners in &mesh.triangles {
            let points = corners.map(|at| {
                transform.transform_point3(Vec3::from(mesh.positions[at as usize]).into())
            });
            let normal = DVec3::from(Vec3::from(mesh.normals[corners[0] as usize]));
            triangles
                .push((points, (transform.matrix3.inverse().transpose() * normal).normalize()));
        }
    }
    triangles
}

fn assert_fronts_face(model: &Model, count: usize, direction: DVec3) {
    assert_eq!(placed(model).len(), count);
    for ([a, b, c], normal) in placed(model) {
        assert!((b - a).cross(c - a).normalize().distance(direction) < 1e-5, "wound the wrong way");
        assert!(normal.distance(direction) < 1e-5, "{normal} is not {direction}");
    }
}

#[test]
fn what_is_written_reads_back_whole() {
    let mut model = Model::default();
    for (index, picture) in PICTURES.into_iter().chain([PICTURES[0]]).enumerate() {
        let mut part = triangle();
        part.materials[0].texture = Some(Texture::new("halves", picture).unwrap());
        let mesh = &mut part.meshes[0];
        mesh.positions.push([0.0, -1.0, 0.0]);
        mesh.triangles.push([0, 3, 1]);
        (mesh.normals, mesh.colours) = (vec![[0.0, 1.0, 0.0]; 4], vec![[0.5; 3]; 4]);
        (mesh.uvs, mesh.convex) = (vec![[0.1, -7.3]; 4], index == 1);
        let instance = &mut part.instances[0];
        (instance.solid, instance.scale) = (index != 2, DVec3::new(0.1, 2.0, 3.3));
        (instance.position.x, instance.rotation) =
            (1e6 + 0.001, DQuat::from_xyzw(0.5, 0.5, -0.5, 0.5));
        part.markers[0].yaw = index as f64 - 2.5;
        model.append(part);
    }
    let glb = model.to_glb().unwrap();
    assert_eq!(glb.windows(4).filter(|four| four == b"\x89PNG").count(), 1);
    let mut read = read_bytes(&glb).unwrap();
    for (read, written) in read.markers.iter_mut().zip(&model.markers) {
        assert!((read.yaw - written.yaw).abs() < 1e-12);
        read.yaw = written.yaw;
    }
    assert_eq!(read, model);
    assert_eq!(read_bytes(&Model::default().to_glb().unwrap()).unwrap(), Model::default());
}

#[test]
fn a_texture_is_known_by_its_content() {
    let formats = PICTURES.map(|picture| Texture::new("a.tga", picture).unwrap().format);
    assert_eq!(formats, [TextureFormat::Png, TextureFormat::Jpeg, TextureFormat::WebP]);
    let refusal = |bytes: &[u8]| Texture::new("moss", bytes).unwrap_err().to_string();
    assert_eq!(refusal(b"GIF89a"), "a texture is \"moss\", but must be a PNG, JPEG or WebP file");
    for picture in PICTURES {
        assert!(refusal(&picture[..16]).ends_with("an undamaged picture"));
    }
    for (width, height) in [(16_385, 1), (9000, 9000)] {
        let mut header = Vec::new();
        png::Encoder::new(&mut header, width, height).write_header().unwrap();
        assert!(refusal(&header).contains(&format!("{width} × {height}")));
    }
}

#[test]
fn nested_transforms_flatten_and_only_shear_and_mirroring_copy_a_mesh() {
    let turn = DQuat::from_rotation_z(0.7);
    for (scale, meshes) in [([2.0, 2.0, 2.0], 1), ([-2.0, 2.0, 2.0], 2), ([1.0, 3.0, 1.0], 2)] {
        let parent = DAffine3::from_scale_rotation_translation(
            scale.into(),
            DQuat::from_rotation_y(1.0),
            DVec3::Z,
        );
        let mut file = Gltf::square();
        let child = json!({ "mesh": 0, "rotation": turn.to_array(), "translation": [1, 2, 3] });
        file.set("/nodes", json!([{ "matrix": DMat4::from(parent).to_cols_array(), "children": [1, 2] }, child, child]));
        let model = file.read().unwrap();
        let world = parent * DAffine3::from_rotation_translation(turn, DVec3::new(1.0, 2.0, 3.0));
        assert_eq!(model.meshes.len(), meshes);
        assert!(model.instances.iter().all(|instance| instance.scale.min_element() > 0.0));
        assert_fronts_face(&model, 4, (world.matrix3.inverse().transpose() * DVec3::Y).normalize());
        for corner in [DVec3::ZERO, DVec3::Z, DVec3::X].map(|corner| world.transform_point3(corner))
        {
            assert!(placed(&model)[0].0.iter().any(|point| point.distance(corner) < 1e-5));
        }
    }
}

#[test]
fn strips_and_fans_become_triangles_and_get_normals() {
    let mut file = Gltf::square();
    let fan = file.accessor("SCALAR", 5121, 4, &[0, 1, 3, 2]);
    let attributes = json!({ "POSITION": 0 });
    file.set(
        "/meshes/0/primitives",
        json!([
            { "attributes": attributes, "mode": 5 },
            { "attributes": attributes, "mode": 1 },
            { "attributes": attributes, "mode": 6, "indices": fan },
        ]),
    );
    let model = file.read().unwrap();
    assert_fronts_face(&model, 4, DVec3::Y);
    assert_eq!([&model.instances[0].name, &model.instances[1].name], ["square", "square.1"]);
}

#[test]
fn primitives_that_share_vertices_keep_only_their_own() {
    let mut file = Gltf::square();
    let half = file.accessor("SCALAR", 5121, 3, &[2, 1, 3]);
    let primitive = json!({ "attributes": { "POSITION": 0, "NORMAL": 1 }, "indices": half });
    file.set("/meshes/0/primitives", json!([primitive, primitive]));
    let model = file.read().unwrap();
    assert_eq!(model.meshes[1].positions.len(), 3);
    assert_fronts_face(&model, 2, DVec3::Y);
}

#[test]
fn quantized_interleaved_and_sparse_accessors_unpack() {
    let mut file = Gltf::square();
    let view = file.view(&[0, 0, 0, 9, 0, 100, 0, 9].repeat(4));
    file.set(&format!("/bufferViews/{view}/byteStride"), json!(8));
    let (places, values) = (file.view(&[1, 2]), file.view(&[0, 0, 127, 128, 0, 0]));
    file.set("/accessors/0", json!({ "bufferView": view, "type": "VEC3", "componentType": 5120, "normalized": true, "count": 4.0,
        "sparse": { "count": 2, "indices": { "bufferView": places, "componentType": 5121 }, "values": { "bufferView": values } } }));
    file.set("/accessors/1", json!({ "bufferView": view, "byteOffset": 4, "type": "VEC3", "componentType": 5120, "normalized": true, "count": 4 }));
    let colours = file.accessor("VEC4", 5123, 4, &[255, 255, 0, 0, 0, 0, 255, 255].repeat(4));
    file.set(&format!("/accessors/{colours}/normalized"), json!(true));
    file.set("/meshes/0/primitives/0/attributes/COLOR_0", json!(colours));
    file.set("/extensionsRequired", json!(["KHR_mesh_quantization"]));
    let mesh = &file.read().unwrap().meshes[0];
    assert_eq!(mesh.positions, [[0.0; 3], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0; 3]]);
    assert_eq!((mesh.normals[3], mesh.colours[3]), ([0.0, 1.0, 0.0], [1.0, 0.0, 0.0]));
}

#[test]
fn a_hidden_branch_is_left_out() {
    let mut file = Gltf::everything();
    assert!(!file.read().unwrap().instances.is_empty());
    file.set("/extensionsRequired", json!(["KHR_node_visibility"]));
    file.set("/nodes/0/extensions", json!({ "KHR_node_visibility": { "visible": false } }));
    assert_eq!(file.read().unwrap().instances, []);
}

#[test]
fn a_skinned_mesh_stands_in_its_bind_pose_and_uvs_follow_their_transform() {
    let mut file = Gltf::everything();
    let transform =
        json!({ "offset": [1, 0], "scale": [2, 4], "rotation": std::f64::consts::FRAC_PI_2 });
    file.set(
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
        json!({ "KHR_texture_transform": transform }),
    );
    let model = file.read().unwrap();
    assert_eq!((model.instances[0].position, model.markers.len()), (DVec3::Y * 2.0, 0));
    assert!(glam::Vec2::from(model.meshes[0].uvs[0]).distance([3.0, -1.0].into()) < 1e-5);
}

#[test]
fn uris_are_decoded_and_start_at_the_model() {
    let data = format!("data:image/webp;base64,{}", BASE64_STANDARD.encode(PICTURES[2]));
    let relative = [
        "maps%2Fwet%20moss.webp",
        "./x/../maps/wet moss.webp",
        "maps\\wet moss.webp",
        "../level/maps/wet moss.webp",
    ];
    let mut file = Gltf::everything();
    for uri in relative.into_iter().chain([&*data]) {
        file.set("/images/0", json!({ "uri": uri }));
        let mut files = file.files();
        files.0.insert("level/maps/wet moss.webp".into(), PICTURES[2].into());
        let texture =
            Model::read("level/model.gltf", &files).unwrap().materials.remove(0).texture.unwrap();
        assert_eq!(&*texture.bytes, PICTURES[2]);
        assert_eq!(texture.name, if uri == data { "image-0" } else { "wet moss" });
    }
    for uri in [
        "/a.png",
        "%2Fa.png",
        "C:\\a.png",
        "\\\\host\\a.png",
        "file:a.png",
        "https://example.invalid/a.png",
    ] {
        file.set("/images/0/uri", json!(uri));
        assert!(matches!(file.read(), Err(ModelError::ForeignUri(_))), "{uri}");
    }
    file.set("/images/0/uri", json!("x/..%2F%2E%2E/../a.png"));
    assert!(matches!(file.read(), Err(ModelError::Io { path, .. }) if path == "../a.png"));
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let file = Gltf::square();
    let text = format!("\u{feff}{}", file.json);
    for bytes in
        [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let mut files = file.files();
        files.0.insert("level/model.gltf".into(), bytes);
        assert_eq!(Model::read("level/model.gltf", &files).unwrap(), file.read().unwrap());
    }
}
