//! Models, read back from GLB by another library.

use groundwork_core::DVec3;
use groundwork_core::model::{Instance, Marker, Material, Mesh, Model};

const AWKWARD_NAME: &str = "\"}], <b>é\n\\";

fn triangle() -> Model {
    let (mut model, mut mesh) = (Model::default(), Mesh::default());
    mesh.positions = vec![[0.0; 3], [0.0, 0.0, 2.0], [1.0, 0.0, 0.0]];
    (mesh.normals, mesh.colours, mesh.triangles) =
        (vec![[0.0, 1.0, 0.0]; 3], vec![[0.5; 3]; 3], vec![[0, 1, 2]]);
    model.meshes.push(mesh);
    model.materials.push(Material::new("stone", [0.25, 0.5, 1.0]));
    model.instances.push(Instance::new(AWKWARD_NAME, 0, DVec3::new(1.0, 2.0, 3.0)));
    model.markers.push(Marker::new("spawn", DVec3::X, 1.0));
    model
}

#[test]
fn a_glb_holds_the_model_and_names_stay_text() {
    let model = triangle();
    let file = gltf::Gltf::from_slice(&model.to_glb().unwrap()).unwrap();
    let nodes: Vec<_> = file.default_scene().unwrap().nodes().collect();
    assert_eq!([nodes[0].name(), nodes[1].name()], [Some(AWKWARD_NAME), Some("spawn")]);
    assert_eq!(nodes[0].transform().decomposed().0, [1.0, 2.0, 3.0]);
    assert!((nodes[1].transform().decomposed().1[1] - 0.5f32.sin()).abs() < 1e-6);

    let primitive = nodes[0].mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert!(reader.read_positions().unwrap().eq(model.meshes[0].positions.iter().copied()));
    assert!(reader.read_indices().unwrap().into_u32().eq([0, 1, 2]));
    assert!(reader.read_colors(0).is_some() && reader.read_tex_coords(0).is_none());
    assert_eq!(
        primitive.material().pbr_metallic_roughness().base_color_factor(),
        [0.25, 0.5, 1.0, 1.0]
    );
}

#[test]
fn a_broken_model_is_refused_with_the_cause() {
    let refusal = |damage: fn(&mut Model)| {
        let mut model = triangle();
        damage(&mut model);
        model.to_glb().unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|model| model.meshes[0].triangles[0][2] = 3),
        "an index is 3, but must be that of a vertex"
    );
    assert!(
        refusal(|model| model.meshes[0].positions[1][0] = f32::NAN)
            .starts_with("a coordinate is NaN")
    );
    assert!(refusal(|model| model.meshes[0].normals.clear()).starts_with("the number of normals"));
    assert!(refusal(|model| model.materials.clear()).starts_with("a mesh's material"));
    assert!(refusal(|model| model.instances[0].mesh = 1).starts_with("an instance's mesh"));
    assert!(refusal(|model| model.markers[0].position.y = 1e300).starts_with("a position"));
}
