use glam::DVec3;
use groundwork_core::Job;
use groundwork_core::city::{self, Edge, Plan, RoadClass, Roads, Settings};

use crate::{flat, generate, hills, roads};

#[test]
fn the_stages_called_alone_make_the_same_city() {
    let (land, settings, job) = (hills(20.0, 2), Settings::default(), Job::default());
    let traced = city::trace(&land, &settings, job).unwrap();
    let roads = city::rationalize(&traced, &land, &settings, job).unwrap();
    let lots = city::lots(&roads, &land, &settings, job).unwrap();
    let carved = city::carve(&land, &roads, &lots, &settings, job).unwrap();
    let city = generate(&land, |_| ());
    assert!(
        city.plan().roads() == &roads
            && city.plan().lots() == lots
            && city.plan().blocks() == city::blocks(&roads)
    );
    assert!(city.terrain() == &carved.terrain && carved.terrain != land);
    assert!(city.road_model(job) == city::road_meshes(&roads, &carved.terrain, &settings, job));
    assert!(Plan::from_json(city.plan().to_json().as_bytes()).unwrap().roads() == &roads);
}

#[test]
fn rationalizing_straightens_wobbles_and_rounds_corners() {
    let side = |from: [f64; 2], step: [f64; 2]| {
        (0..20).map(move |at| {
            [0, 1].map(|axis| from[axis] + step[axis] * f64::from(at) + f64::from(at % 2))
        })
    };
    let ring = side([100.0, 100.0], [10.0, 0.0]).chain(side([300.0, 100.0], [0.0, 10.0]));
    let ring: Vec<_> = ring
        .chain(side([300.0, 300.0], [-10.0, 0.0]))
        .chain(side([100.0, 300.0], [0.0, -10.0]))
        .collect();
    let traced = roads(&ring, &(0..80).map(|at| [at, (at + 1) % 80]).collect::<Vec<_>>(), 6.0);
    let clean = city::rationalize(&traced, &flat(), &Settings::default(), Job::default()).unwrap();
    let on_side = |node: &&DVec3| (130.0..270.0).contains(&node.x) && node.z > 200.0;
    assert!(
        clean.nodes().iter().filter(on_side).count() > 10
            && clean.nodes().iter().filter(on_side).all(|node| (node.z - 300.0).abs() < 1e-6)
    );
    let corner =
        Plan::new(clean, Vec::new(), Vec::new()).nearest_road_point([300.0, 300.0]).unwrap();
    assert!((6.0..8.0).contains(&corner.distance(DVec3::new(300.0, 0.0, 300.0))), "{corner}");
}

#[test]
fn a_ring_inside_a_block_is_a_block_of_its_own() {
    let points = [
        [0.0, 0.0],
        [90.0, 0.0],
        [90.0, 90.0],
        [0.0, 90.0],
        [30.0, 30.0],
        [60.0, 30.0],
        [45.0, 60.0],
    ];
    let edges = [[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [4, 5], [5, 6], [6, 4]];
    let mut corners: Vec<_> = city::blocks(&roads(&points, &edges, 4.0))
        .iter()
        .map(|block| block.outline.len())
        .collect();
    corners.sort_unstable();
    assert_eq!(corners, [3, 4]);
}

#[test]
fn pruning_keeps_what_joins_the_lots_and_prefers_major_roads() {
    // Two streets with lots, joined by a minor link, a longer major one, and an idle spur.
    let nodes = [[20, 100], [100, 100], [200, 100], [280, 100], [150, 140], [200, 20]]
        .map(|[x, z]| DVec3::new(x.into(), 0.0, z.into()));
    let (minor, major) = (RoadClass::Minor, RoadClass::Major);
    let edges =
        [(0, 1, minor), (2, 3, minor), (1, 2, minor), (1, 4, major), (4, 2, major), (2, 5, major)];
    let all =
        Roads::new(nodes.into(), edges.map(|(a, b, class)| Edge::new(a, b, class, 4.0)).into())
            .unwrap();
    let mut lots = city::lots(&all, &flat(), &Settings::default(), Job::default()).unwrap();
    lots.retain(|lot| lot.entrance[2] == 100.0 && !(100.0..=200.0).contains(&lot.entrance[0]));
    let pruned = city::prune(&all, &lots);
    assert_eq!(
        pruned.edges().iter().map(|edge| edge.class).collect::<Vec<_>>(),
        [minor, minor, major, major]
    );
    assert_eq!(pruned.nodes().len(), 5);
}

#[test]
fn a_roads_uvs_are_in_metres_and_its_kerb_has_its_height() {
    let road = roads(
        &[[0.0, 50.0], [10.0, 50.0], [20.0, 50.0], [30.0, 50.0]],
        &[[0, 1], [1, 2], [2, 3]],
        6.0,
    );
    let model = city::road_meshes(&road, &flat(), &Settings::default(), Job::default()).unwrap();
    let mesh = |name: &str| {
        model.meshes.iter().find(|mesh| model.materials[mesh.material].name == name).unwrap()
    };
    for (position, uv) in mesh("road_major").positions.iter().zip(&mesh("road_major").uvs) {
        assert_eq!(*uv, [position[0], position[2]]);
    }
    let top = mesh("pavement").positions.iter().map(|position| position[1]).fold(0.0, f32::max);
    assert!((top - 0.14).abs() < 0.001);
}
