//! Towns where they are asked for, and roads over any land.

use glam::{DVec2, Vec3Swizzles};
use groundwork_core::city::{City, RoadClass};
use groundwork_core::terrain::Heightfield;
use serde_json::json;

use crate::{codes, from_json, land};

/// A slope of 1 in 2.5 between two plains, which no road can climb straight.
fn escarpment() -> Heightfield {
    land([500, 500], |x, _| 0.4 * (x.clamp(160.0, 340.0) - 160.0))
}

fn distance_to_road(city: &City, point: [f64; 2]) -> f64 {
    city.plan().nearest_road_point(point).unwrap().xz().distance(point.into())
}

#[test]
fn a_road_climbs_to_a_place_by_hairpins_within_the_limits() {
    let land = escarpment();
    let places =
        json!([{ "centre": [80, 250], "radius": 60 }, { "centre": [420, 250], "radius": 0 }]);
    let city = from_json(&land, json!({ "city": { "places": places } }));
    assert_eq!(city.check(&land), []);
    assert!(distance_to_road(&city, [420.0, 250.0]) < 1.0);

    let route = city.plan().route([80.0, 250.0], [420.0, 250.0]).unwrap();
    for [from, to] in route.array_windows() {
        assert!((to.y - from.y).abs() <= 0.1501 * from.xz().distance(to.xz()), "{from}");
        assert!((to.y - land.height(to.x, to.z).unwrap()).abs() < 5.1, "{to}");
    }
    let roads = city.plan().roads();
    let on_slope =
        roads.edges().iter().filter(|edge| (170.0..330.0).contains(&roads.nodes()[edge.a].x));
    assert!(
        on_slope.clone().count() > 50
            && on_slope.clone().all(|edge| edge.class == RoadClass::Country)
    );
    let lots = city.plan().lots();
    assert!(lots.len() >= 8 && lots.iter().all(|lot| lot.footprint[0][0] < 170.0));
    assert!(lots.iter().all(|lot| lot.height < 15.0), "a village has no towers");
}

#[test]
fn a_drawn_road_meets_the_ground_takes_its_heights_and_finds_its_way() {
    let land = escarpment();
    let drawn = json!([
        { "points": [[100, 100], [400, 100]], "routed": true },
        { "points": [[20, 480], [80, 480], [140, 480]], "heights": [null, 4, null] },
    ]);
    let city = from_json(&land, json!({ "city": { "streets": false, "drawn": drawn } }));
    let height = |point| city.plan().nearest_road_point(point).unwrap().y;
    assert!((height([80.0, 480.0]) - 4.0).abs() < 0.01);
    for (point, ground) in [([100.0, 100.0], 0.0), ([400.0, 100.0], 72.0), ([20.0, 480.0], 0.0)] {
        assert!(
            distance_to_road(&city, point) < 0.1 && (height(point) - ground).abs() < 2.6,
            "{point:?}"
        );
    }
    assert!(!codes(&city, &land).contains(&"too_steep"));
}

#[test]
fn a_far_island_is_reported_until_a_place_names_it() {
    let shore =
        |x: f64, z: f64, middle: f64| 4.0 - DVec2::new(x - middle, z - 200.0).length() / 40.0;
    let land = land([1000, 400], |x, z| shore(x, z, 200.0).max(shore(x, z, 800.0) - 0.5));
    let plain =
        from_json(&land, json!({ "city": { "water_level": 0, "trace": { "fills_map": true } } }));
    assert!(codes(&plain, &land).contains(&"island_left_empty"));

    let places =
        json!([{ "centre": [200, 200], "radius": 100 }, { "centre": [800, 200], "radius": 100 }]);
    let named = from_json(&land, json!({ "city": { "water_level": 0, "places": places } }));
    let east = named.plan().lots().iter().filter(|lot| lot.footprint[0][0] > 500.0).count();
    assert!(east > 20 && named.plan().lots().len() > east + 20);
    assert!(codes(&named, &land).contains(&"no_route"));
}

#[test]
fn a_pad_is_level_and_has_a_road_to_its_gate() {
    let land = land([500, 400], |x, z| 0.06 * x + 0.03 * z);
    let pad = json!({ "centre": [380, 200], "size": [60, 40], "gate": [350, 200] });
    let places = json!([{ "centre": [100, 200], "radius": 70 }]);
    let city = from_json(&land, json!({ "city": { "places": places, "pads": [pad] } }));
    let heights =
        [[365.0, 185.0], [405.0, 215.0]].map(|[x, z]| city.terrain().height(x, z).unwrap());
    assert!((heights[0] - heights[1]).abs() < 0.01, "{heights:?}");
    let route = city.plan().route([100.0, 200.0], [350.0, 200.0]).unwrap();
    assert!(route.last().unwrap().xz().distance(DVec2::new(350.0, 200.0)) < 1.0);
}

#[test]
fn no_lane_joins_a_road_from_the_inside_of_a_hairpin() {
    let land = escarpment();
    let places =
        json!([{ "centre": [250, 250], "radius": 80 }, { "centre": [420, 250], "radius": 0 }]);
    let mut junctions = 0;
    for seed in crate::sweep::seeds(4, 20) {
        let city = from_json(&land, json!({ "city": { "seed": seed, "places": places } }));
        let nodes = city.plan().roads().nodes();
        let mut arms = vec![Vec::new(); nodes.len()];
        for street in &city.plan().streets().streets {
            let mut line = street.nodes.clone();
            for _ in 0..2 {
                let offsets = line.iter().map(|&node| (nodes[node] - nodes[line[0]]).xz());
                let far = offsets.into_iter().find(|offset| offset.length() > 10.0);
                arms[line[0]].extend(far.map(|far| (street.class, far.normalize())));
                line.reverse();
            }
        }
        for mut arms in arms {
            arms.sort_by_key(|arm| arm.0 == RoadClass::Minor);
            if let [(_, first), (RoadClass::Major, second), (RoadClass::Minor, lane)] = arms[..] {
                junctions += 1;
                assert!((first + second).dot(lane) < 0.46, "seed {seed}");
            }
        }
    }
    assert!(junctions > 0);
}
