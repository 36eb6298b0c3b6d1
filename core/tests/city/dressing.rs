//! Kits, zones and what is scattered.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::city::{City, Recipe, Zone};
use groundwork_core::model::{Instance, Material, Mesh, Model, Role};
use groundwork_core::{Folder, Job, RecipeError};
use serde_json::{Value, json};

use crate::{distance_to, flat, from_json, generate, hills, outline};

/// Writes a box of some size as a model, far from its own origin as some exporters leave it.
pub fn write_box(path: &Path, size: [f64; 3]) {
    let mut model = Model::default();
    model.materials.push(Material::new("paint", [0.5; 3]));
    let mut cube = Mesh::default();
    cube.positions =
        (0..8).map(|corner| [0, 1, 2].map(|axis| (corner >> axis & 1) as f32 - 0.5)).collect();
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    cube.triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    cube.normals = vec![[0.0, 1.0, 0.0]; 8];
    model.meshes.push(cube);
    let mut instance = Instance::new("box", 0, DVec3::new(3.0, 1.0, -2.0));
    instance.scale = size.into();
    model.instances.push(instance);
    std::fs::write(path, model.to_glb().unwrap()).unwrap();
}

fn with_kit(kit: Value) -> Result<City, RecipeError> {
    let folder = tempfile::tempdir().unwrap();
    write_box(&folder.path().join("hut.glb"), [0.8, 0.5, 0.7]);
    write_box(&folder.path().join("hall.glb"), [1.4, 0.9, 1.0]);
    std::fs::write(folder.path().join("empty.glb"), Model::default().to_glb().unwrap()).unwrap();
    let recipe = Recipe::from_json(json!({ "version": 1, "kit": kit }).to_string().as_bytes())?;
    let settings = recipe.settings(&Folder(folder.path().into()))?;
    Ok(City::generate(&hills(20.0, 0), &settings, Job::default())?)
}

fn props(city: &City) -> Vec<DVec3> {
    let model = city.to_model(Job::default()).unwrap();
    // The merged meshes of small things stand at the corners of their squares, at height 0.
    let props =
        model.instances.iter().filter(|each| each.role == Role::Prop && each.position.y != 0.0);
    props.map(|each| each.position).collect()
}

#[test]
fn lots_are_cut_to_a_kit_which_moves_no_road() {
    let city = with_kit(json!({ "buildings": [
        { "file": "hut.glb", "scale": 10, "weight": 3 },
        { "file": "hall.glb", "scale": 10, "zones": ["centre", "shop", "works"] },
    ] }))
    .unwrap();
    assert_eq!(city.plan().roads(), generate(&hills(20.0, 0), |_| ()).plan().roads());
    assert_eq!(city.check(&hills(20.0, 0)), []);
    let model = city.to_model(Job::default()).unwrap();
    let mut used = BTreeSet::new();
    for lot in city.plan().lots() {
        let name = lot.model.as_deref().unwrap();
        let size =
            if name == "hut.glb" { DVec3::new(8.0, 5.0, 7.0) } else { DVec3::new(14.0, 9.0, 10.0) };
        let [left, right, back, _] = lot.footprint.map(DVec2::from);
        assert!(
            DVec3::new(left.distance(right), lot.height, right.distance(back))
                .abs_diff_eq(size, 0.01),
            "{lot:?}"
        );
        assert!(name == "hut.glb" || lot.zone != Zone::House);

        let is_its_own = |each: &&Instance| {
            each.position.xz().distance(left.midpoint(back)) < 0.01
                && each.scale.abs_diff_eq(size, 0.01)
        };
        let building = model.instances.iter().find(is_its_own).unwrap();
        assert!((building.rotation * DVec3::Z).xz().dot((right - back).normalize()) > 0.999);
        let door = left.midpoint(right);
        assert!(city.terrain().height(door.x, door.y).unwrap() < lot.y + 0.25, "{lot:?}");
        used.insert(name);
    }
    assert!(used.len() == 2 && city.plan().lots().len() > 300);
}

#[test]
fn a_bad_kit_gets_a_message_that_names_the_entry() {
    let good = json!({ "file": "hut.glb", "scale": 10 });
    for (entry, cause) in [
        (json!({ "file": "lost.glb" }), "lost.glb"),
        (json!({ "file": "empty.glb" }), "empty.glb"),
        (json!({ "file": "hall.glb", "scale": 100 }), "too large for any lot"),
        (json!({ "file": "hall.glb" }), "scale"),
        (json!({}), "file"),
    ] {
        let message = with_kit(json!({ "buildings": [good, entry] })).unwrap_err().to_string();
        assert!(message.contains("kit.buildings[1]") && message.contains(cause), "{message}");
    }
    let city =
        with_kit(json!({ "buildings": [{ "file": "hut.glb", "scale": 10, "zones": ["centre"] }] }))
            .unwrap();
    let problems = city.check(&hills(20.0, 0));
    assert!(
        problems
            .iter()
            .any(|each| each.code == "kit_zone_empty" && each.message.contains("\"house\"")),
        "{problems:?}"
    );
}

#[test]
fn buildings_can_be_turned_off_leaving_the_lots() {
    let bare = generate(&flat(), |settings| settings.dressing.buildings = false);
    assert_eq!(bare.plan().lots(), generate(&flat(), |_| ()).plan().lots());
    assert!(
        bare.to_model(Job::default())
            .unwrap()
            .instances
            .iter()
            .all(|each| each.role != Role::Building)
    );
}

#[test]
fn a_painted_zone_replaces_the_towns_own() {
    let zones = json!([
        { "zone": "park", "points": [[250, 200]], "radius": 60 },
        { "zone": "works", "points": [[0, 0], [120, 0], [120, 400], [0, 400]] },
    ]);
    let city = from_json(&flat(), json!({ "city": { "zones": zones } }));
    let lots = city.plan().lots();
    assert!(
        lots.iter()
            .all(|lot| DVec2::from(lot.footprint[0]).distance(DVec2::new(250.0, 200.0)) > 40.0)
    );
    let west = Vec::from_iter(lots.iter().filter(|lot| lot.footprint[0][0] < 90.0));
    assert!(west.len() > 10 && west.iter().all(|lot| lot.zone == Zone::Works));
}

#[test]
fn nothing_stands_on_a_carriageway_a_footway_or_a_building() {
    let city = generate(&hills(20.0, 1), |_| ());
    let plan = city.plan();
    let props = props(&city);
    assert!(props.len() > 500);
    for point in props.iter().map(|prop| prop.xz()) {
        let roads = plan.roads();
        assert!(
            roads
                .edges()
                .iter()
                .all(|edge| distance_to(point, outline(roads, edge)) > edge.width / 2.0),
            "{point}"
        );
        let pieces =
            plan.ways().footways().iter().step_by(2).flat_map(|way| way.points.array_windows());
        assert!(
            pieces.into_iter().all(|ends| distance_to(point, ends.map(DVec3::xz)) > 0.5),
            "{point}"
        );
        assert_eq!(plan.lot_at(point.into()), None);
    }
}

#[test]
fn scatter_changes_only_near_an_edit_and_obeys_its_mask() {
    let land = hills(20.0, 0);
    let town = json!([{ "centre": [0, 0], "radius": 120 }]);
    let plain = props(&from_json(&land, json!({ "city": { "places": town } })));
    let drawn = json!([{ "points": [[-260, 200], [-200, 200]] }]);
    let edited = props(&from_json(&land, json!({ "city": { "places": town, "drawn": drawn } })));
    let is_far = |prop: &&DVec3| prop.xz().distance(DVec2::new(-230.0, 200.0)) > 90.0;
    assert!(plain != edited && plain.iter().filter(is_far).eq(edited.iter().filter(is_far)));

    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("mask.png")).unwrap();
    png::Encoder::new(file, 2, 1).write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    let mask = json!({ "file": "mask.png", "min": [-400, -400], "max": [400, 400] });
    let recipe = json!({ "version": 1, "city": { "places": town, "dressing": { "scatter": { "mask": mask } } } });
    let settings = Recipe::from_json(recipe.to_string().as_bytes())
        .unwrap()
        .settings(&Folder(folder.path().into()))
        .unwrap();
    let masked = props(&City::generate(&land, &settings, Job::default()).unwrap());
    let count =
        |props: &[DVec3], side: f64| props.iter().filter(|prop| prop.x * side > 160.0).count();
    assert!(count(&plain, -1.0) > 0 && count(&masked, -1.0) == 0);
    assert_eq!(count(&masked, 1.0), count(&plain, 1.0));
}

#[test]
fn materials_are_swapped_by_name_and_the_terrain_has_blend_weights() {
    let city =
        from_json(&hills(40.0, 0), json!({ "materials": { "pavement": { "colour": [1, 0, 0] } } }));
    let model = city.to_model(Job::default()).unwrap();
    assert!(
        model
            .materials
            .iter()
            .any(|each| each.name == "pavement" && each.colour == [1.0, 0.0, 0.0])
    );
    let terrain = model.instances.iter().find(|each| each.role == Role::Terrain).unwrap();
    let mesh = &model.meshes[terrain.mesh];
    assert_eq!(mesh.blend.len(), mesh.positions.len());
    assert!(
        mesh.blend.iter().all(|weights| weights
            .iter()
            .map(|&each| u32::from(each))
            .sum::<u32>()
            .abs_diff(255)
            <= 2)
    );
    let apart = |at: usize| {
        DVec3::from(mesh.positions[at].map(f64::from)).xz()
            - DVec2::from(mesh.uvs[at].map(f64::from))
    };
    assert!(apart(0).abs_diff_eq(apart(mesh.uvs.len() - 1), 0.001), "UVs are metres");
}
