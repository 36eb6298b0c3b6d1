//! Shapes of road that a car could not follow, or that would put something in its way.

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::Job;
use groundwork_core::city::{
    City, Edge, Plan, RoadClass, Roads, Settings, rationalize, road_meshes,
};
use serde_json::json;

use crate::{flat, from_json, generate, hills, land, roads};

/// The radius of the tightest bend of any lane, over about 3 m.
fn tightest_lane(plan: &Plan) -> f64 {
    let radius = |line: &[DVec3]| {
        let (mut length, mut turn) = (0.0, 0.0);
        for [a, b, c] in line.array_windows().map(|three| three.map(DVec3::xz)) {
            length += a.distance(b).midpoint(b.distance(c));
            turn += (b - a).angle_to(c - b);
            if length > 3.0 {
                break;
            }
        }
        length.max(3.0) / turn.abs()
    };
    let lanes = plan.ways().lanes().iter();
    let bends = lanes.flat_map(|lane| (0..lane.points.len()).map(|at| radius(&lane.points[at..])));
    bends.fold(f64::MAX, f64::min)
}

/// The nodes that edges join to each node.
fn neighbours(roads: &Roads) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); roads.nodes().len()];
    for edge in roads.edges() {
        all[edge.a].push(edge.b);
        all[edge.b].push(edge.a);
    }
    all
}

fn steep_towns() -> impl Iterator<Item = (u64, City)> {
    let town = |seed| generate(&hills(30.0, seed), |settings| settings.seed = seed);
    crate::sweep::seeds(8, 40).map(move |seed| (seed, town(seed)))
}

#[test]
fn streets_never_meet_in_a_spike() {
    for (seed, city) in steep_towns() {
        let nodes = city.plan().roads().nodes();
        for (node, around) in nodes.iter().zip(neighbours(city.plan().roads())) {
            if let [first, second] = around[..] {
                let angle = (nodes[first] - node).xz().angle_to((nodes[second] - node).xz());
                assert!(angle.abs().to_degrees() > 64.0, "seed {seed}: {node}");
            }
        }
    }
}

#[test]
fn a_block_has_room_for_a_building() {
    for (seed, city) in steep_towns() {
        for block in city.plan().blocks() {
            let corners = Vec::from_iter(block.outline.iter().copied().map(DVec2::from));
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let area = sides.map(|(from, to)| from.perp_dot(*to)).sum::<f64>() / 2.0;
            assert!(area > 850.0, "seed {seed}: {area} m² at {}", corners[0]);
        }
    }
}

#[test]
fn an_avenue_bends_widely_enough_for_its_inner_lane() {
    // Its corner is two bends, too close together for the usual curves. Streets close the block.
    let points = [[100.0, 100.0], [295.0, 100.0], [300.0, 105.0], [300.0, 300.0], [100.0, 300.0]];
    let nodes = points.map(|[x, z]| DVec3::new(x, 0.0, z)).into();
    let edge = |at: usize| match at {
        0..3 => Edge::new(at, at + 1, RoadClass::Avenue, 13.0),
        _ => Edge::new(at, (at + 1) % 5, RoadClass::Minor, 6.0),
    };
    let edges = (0..5).map(edge).collect();
    let traced = Roads::new(nodes, edges).unwrap();
    let built = rationalize(&traced, &flat(), &Settings::default(), Job::default());
    let plan = Plan::new(built.unwrap(), Vec::new(), Vec::new());
    assert!(plan.ways().lanes().len() >= 4);
    assert!(tightest_lane(&plan) > 4.5, "{}", tightest_lane(&plan));
}

#[test]
fn lanes_have_room_to_merge_where_an_avenue_narrows_at_a_corner() {
    let corner = DVec2::splat(200.0);
    for degrees in [-80.0, -70.0, -60.0, 60.0, 70.0, 80.0_f64] {
        let points = [
            corner - 100.0 * DVec2::X,
            corner,
            corner + 100.0 * DVec2::from_angle(degrees.to_radians()),
        ];
        let edges =
            vec![Edge::new(0, 1, RoadClass::Avenue, 13.0), Edge::new(1, 2, RoadClass::Major, 7.0)];
        let roads = Roads::new(points.map(|at| DVec3::new(at.x, 0.0, at.y)).into(), edges).unwrap();
        let tightest = tightest_lane(&Plan::new(roads, Vec::new(), Vec::new()));
        assert!(tightest > 4.2, "{degrees}°: {tightest}");
    }
}

#[test]
fn a_car_can_turn_round_at_the_end_of_a_hooked_road() {
    for (radius, steps) in [(10.5, 5), (10.5, 7), (12.0, 6), (14.0, 3)] {
        let on_bend = |step: u8| {
            let angle = 3.5 / radius * f64::from(step) - 1.57;
            (DVec2::new(200.0, 200.0 + radius) + radius * DVec2::from_angle(angle)).into()
        };
        let points = Vec::from_iter([[100.0, 200.0]].into_iter().chain((0..=steps).map(on_bend)));
        let recipe = json!({ "city": { "streets": false, "drawn": [{ "points": points }] } });
        let tightest = tightest_lane(from_json(&flat(), recipe).plan());
        assert!(tightest > 4.0, "{radius} m, {steps} steps: {tightest}");
    }
}

#[test]
fn a_car_can_turn_round_just_past_a_corner() {
    let points = [[100.0, 200.0], [200.0, 200.0], [203.1, 201.7], [205.3, 204.4], [208.3, 210.7]];
    let roads = roads(&points, &[[0, 1], [1, 2], [2, 3], [3, 4]], 6.0);
    let tightest = tightest_lane(&Plan::new(roads, Vec::new(), Vec::new()));
    assert!(tightest > 4.0, "{tightest}");
}

#[test]
fn a_lane_of_a_village_leaves_no_stub_too_short_to_turn_in() {
    let slope = land([500, 500], |x, z| 0.3 * x + 4.0 * (z / 40.0).sin());
    for seed in 0..4 {
        let places = json!([{ "centre": [250, 250], "radius": 110 }]);
        let city = from_json(&slope, json!({ "city": { "seed": seed, "places": places } }));
        let nodes = city.plan().roads().nodes();
        let around = neighbours(city.plan().roads());
        let with = |test: fn(usize) -> bool| {
            Vec::from_iter(
                nodes.iter().zip(&around).filter(|each| test(each.1.len())).map(|each| each.0),
            )
        };
        let junctions = with(|arms| arms > 2);
        assert!(!junctions.is_empty(), "seed {seed}");
        for tip in with(|arms| arms == 1) {
            assert!(junctions.iter().all(|at| at.distance(*tip) > 17.0), "seed {seed}: {tip}");
        }
    }
}

#[test]
fn a_verge_stays_in_a_gap_that_is_too_narrow_for_it() {
    // A long, thin block that bends, so that a straight line along it crosses its roads.
    let arc = |radius: f64, step: u8| {
        (DVec2::splat(200.0) + radius * DVec2::from_angle(0.12 * f64::from(step))).to_array()
    };
    for gap in [12.0, 13.0, 14.0, 15.0] {
        let outer = (0..=12).map(|step| arc(60.0 + gap + 0.15 * f64::from(step), step));
        let points = Vec::from_iter(outer.chain((0..=12).rev().map(|step| arc(60.0, step))));
        let ring = roads(&points, &Vec::from_iter((0..26).map(|at| [at, (at + 1) % 26])), 6.0);
        let model = road_meshes(&ring, &flat(), &Settings::default(), Job::default()).unwrap();
        let verges =
            Vec::from_iter(model.instances.iter().filter(|each| each.name.starts_with("verge")));
        assert!(!verges.is_empty());
        let plan = Plan::new(ring, Vec::new(), Vec::new());
        for verge in verges {
            let mesh = &model.meshes[verge.mesh];
            for corners in &mesh.triangles {
                let corner = |at: u32| {
                    verge.position + DVec3::from(mesh.positions[at as usize].map(f64::from))
                };
                for point in crate::spread(corners.map(corner)).map(DVec3::xz) {
                    let middle = plan.nearest_road_point(point.into()).unwrap().xz();
                    assert!(middle.distance(point) > 2.9, "a gap of {gap} m: {point}");
                }
            }
        }
    }
}
