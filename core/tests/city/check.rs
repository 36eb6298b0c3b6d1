//! Each rule of the city's check, made to fire.

use glam::DVec3;
use groundwork_core::Job;
use groundwork_core::city::{self, Plan, Settings};
use groundwork_core::terrain::Heightfield;
use serde_json::{Value, json};

use crate::{flat, generate, land};

/// A square with a diagonal, and one building.
fn sound() -> Value {
    let edge = |a, b| json!({ "a": a, "b": b, "class": "major", "width": 6.0, "bridge": false });
    json!({
        "version": 1,
        "nodes": [[100, 0.1, 100], [200, 0.1, 100], [200, 0.1, 200], [100, 0.1, 200]],
        "edges": [edge(0, 1), edge(1, 2), edge(2, 3), edge(3, 0), edge(0, 2)],
        "blocks": [{ "outline": [[100, 100], [200, 100], [200, 200]] }],
        "lots": [{ "footprint": [[150, 106], [160, 106], [160, 116], [150, 116]], "y": 0.2 }],
    })
}

fn codes_on(
    before: &Heightfield,
    water: Option<f64>,
    change: impl FnOnce(&mut Value),
) -> Vec<&'static str> {
    let (mut file, mut settings) = (sound(), Settings::default());
    change(&mut file);
    settings.water_level = water;
    let plan = Plan::from_json(file.to_string().as_bytes()).unwrap();
    plan.check(before, &flat(), &settings).iter().map(|problem| problem.code).collect()
}

fn codes(change: impl FnOnce(&mut Value)) -> Vec<&'static str> {
    codes_on(&flat(), None, change)
}

fn add(file: &mut Value, list: &str, items: Value) {
    file[list].as_array_mut().unwrap().extend(items.as_array().unwrap().iter().cloned());
}

fn with_roads(nodes: Value, edges: &[[usize; 2]]) -> Vec<&'static str> {
    codes(|file| {
        add(file, "nodes", nodes);
        add(
            file,
            "edges",
            edges
                .iter()
                .map(|[a, b]| json!({ "a": a, "b": b, "class": "minor", "width": 4 }))
                .collect(),
        );
    })
}

#[test]
fn faults_of_the_graph_are_found() {
    assert_eq!(codes(|_| ()), [""; 0]);
    assert_eq!(with_roads(json!([]), &[[1, 3]]), ["crossing"]);
    assert_eq!(
        with_roads(
            json!([[300, 0.1, 100], [340, 0.1, 100], [320, 0.1, 140]]),
            &[[4, 5], [5, 6], [6, 4]]
        ),
        ["disconnected"]
    );
    assert_eq!(with_roads(json!([[150, 0.1, 90]]), &[[0, 4], [4, 1]]), ["pinched"]);
    assert_eq!(with_roads(json!([[60, 0.1, 60]]), &[[0, 4]]), ["dead_ends"]);
}

#[test]
fn faults_of_height_are_found() {
    assert_eq!(
        codes(|file| file["nodes"][3][1] = json!(16)),
        ["too_steep", "hanging", "earthwork"]
    );
    assert_eq!(codes(|file| file["nodes"][3][1] = json!(-0.1)), ["buried"]);
    assert_eq!(codes_on(&flat(), Some(0.2), |_| ()), ["under_water"]);
    assert_eq!(codes_on(&land([500, 400], |_, _| 7.0), None, |_| ()), ["earthwork"]);
}

#[test]
fn faults_of_blocks_and_lots_are_found() {
    let with_lot = |x: i32, z: i32| {
        codes(|file| {
            add(
                file,
                "lots",
                json!([{ "footprint": [[x, z], [x + 8, z], [x + 8, z + 8], [x, z + 8]], "y": 0 }]),
            )
        })
    };
    assert_eq!(
        [with_lot(155, 107), with_lot(170, 102), with_lot(300, 300)],
        [["lots_overlap"], ["lot_on_road"], ["lot_unserved"]]
    );
    assert_eq!(
        codes(|file| file["blocks"][0]["outline"] = json!([[0, 0], [90, 0], [0, 30], [30, 30]])),
        ["broken_block"]
    );
    assert_eq!(
        codes(|file| file["blocks"][0]["outline"] = json!([[0, 0], [9, 0], [0, 3]])),
        ["broken_block"]
    );
}

#[test]
fn a_plan_that_names_no_node_is_refused() {
    let mut file = sound();
    file["edges"][0]["b"] = json!(9);
    assert!(
        Plan::from_json(file.to_string().as_bytes())
            .unwrap_err()
            .to_string()
            .contains("an edge's end is 9")
    );
    let edge = city::Edge::new(0, 1, city::RoadClass::Minor, 4.0);
    assert!(
        city::Roads::new(vec![DVec3::ZERO; 2], vec![edge])
            .unwrap_err()
            .to_string()
            .contains("length is 0")
    );
    assert_eq!(
        city::lots(&city::Roads::default(), &flat(), &Settings::default(), Job::default()),
        Ok(Vec::new())
    );
}

#[test]
fn a_problem_says_where_it_is() {
    let mut file = sound();
    add(&mut file, "edges", json!([{ "a": 1, "b": 3, "class": "minor", "width": 4 }]));
    let plan = Plan::from_json(file.to_string().as_bytes()).unwrap();
    let [problem] = &plan.check(&flat(), &flat(), &Settings::default())[..] else { panic!() };
    assert!(problem.message.ends_with("near (150, 150)") && !problem.is_warning, "{problem}");
    assert_eq!(problem.place, Some([150.0, 150.0]));
}

#[test]
fn what_is_wrong_with_a_drawn_road_is_a_warning() {
    let problems = |paths: &[&[[f64; 2]]]| {
        let drawn = paths.iter().map(|points| city::DrawnRoad::new(points.to_vec())).collect();
        let found = generate(&flat(), |settings| settings.drawn = drawn).check(&flat());
        Vec::from_iter(found.iter().map(|problem| (problem.code, problem.is_warning)))
    };
    let avenue = [[50.0, 200.0], [450.0, 200.0]];
    assert_eq!(problems(&[&avenue]), []);
    assert!(problems(&[&avenue, &[[50.0, 200.0], [450.0, 250.0]]]).contains(&("pinched", true)));
    let tiny_loop = [[1.0, 1.0], [4.0, 1.0], [4.0, 4.0], [1.0, 1.0]];
    assert_eq!(problems(&[&tiny_loop]), [("drawn_road_left_out", true)]);
}
