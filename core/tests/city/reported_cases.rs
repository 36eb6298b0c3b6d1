//! Faults that users have reported in other road generators.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::Job;
use groundwork_core::city::{self, DrawnRoad, Edge, RoadClass, Roads, Settings};

use crate::{asphalt, distance_to, flat, generate, land, outline, roads, spread};

/// A road then reaches no further than its own width.
fn with_square_kerbs() -> Settings {
    let mut settings = Settings::default();
    (settings.mesh.kerb_radius, settings.mesh.turning_radius) = (0.0, 0.0);
    settings
}

#[test]
fn a_diagonal_road_is_cut_where_it_lies_on_an_oblong_map() {
    for size in [[330, 430], [430, 330]] {
        let (hill, settings) =
            (land(size, |x, z| 3.0 + (x / 30.0).sin() + (z / 17.0).cos()), with_square_kerbs());
        let road = roads(&[[20.0, 20.0], size.map(|side| f64::from(side) - 20.0)], &[[0, 1]], 6.0);
        let carved = city::carve(&hill, &road, &[], &settings, Job::default()).unwrap();
        for (at, (&before, &after)) in
            hill.heights().iter().zip(carved.terrain.heights()).enumerate()
        {
            let point =
                DVec2::new((at % hill.columns()) as f64, (at / hill.columns()) as f64) * 4.0;
            let outside = distance_to(point, outline(&road, &road.edges()[0])) - 5.0;
            assert_eq!(carved.road_mask[at], outside <= 0.0);
            assert!(outside > 0.0 || (-0.6..0.0).contains(&after), "{after} at {point}");
            assert!(outside < settings.carve.road_blend + 8.0 || after == before, "{point} moved");
        }
    }
}

#[test]
fn no_terrain_triangle_is_above_a_road_across_a_steep_slope() {
    let slope = land([300, 300], |x, _| 0.3 * x);
    let city = generate(&slope, |settings| {
        for points in [[[100.0, 20.0], [190.0, 280.0]], [[180.0, 30.0], [110.0, 270.0]]] {
            let mut road = DrawnRoad::new(points);
            road.width = Some(4.0);
            settings.drawn.push(road);
        }
    });
    let triangles = asphalt(&city.road_model(Job::default()).unwrap());
    assert!(triangles.len() > 200);
    for point in triangles.into_iter().flat_map(spread) {
        assert!(city.terrain().height(point.x, point.z).unwrap() < point.y, "{point}");
    }
}

#[test]
fn no_building_stands_on_a_cul_de_sac() {
    let points = [
        [100.0, 100.0],
        [150.0, 100.0],
        [200.0, 100.0],
        [200.0, 200.0],
        [100.0, 200.0],
        [150.0, 140.0],
    ];
    let block = roads(&points, &[[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [1, 5]], 6.0);
    assert_eq!(
        city::blocks(&block).iter().map(|block| block.outline.len()).collect::<Vec<_>>(),
        [5]
    );
    let lots = city::lots(&block, &flat(), &Settings::default(), Job::default()).unwrap();
    let close = [points[1], points[5]].map(DVec2::from);
    assert!(
        lots.iter()
            .any(|lot| lot.entrance[0] == 150.0 && (105.0..140.0).contains(&lot.entrance[2])),
        "none faces it"
    );
    for (corners, step) in
        lots.iter().flat_map(|lot| (0..80).map(|step| (lot.footprint.map(DVec2::from), step)))
    {
        let on_wall =
            corners[step / 20].lerp(corners[(step / 20 + 1) % 4], (step % 20) as f64 / 20.0);
        assert!(distance_to(on_wall, close) >= 6.0, "{on_wall}");
    }
}

fn assert_watertight(roads: &Roads) {
    assert_watertight_within(0.6, roads, &with_square_kerbs());
    // A turning circle stands this far out from the narrowest road.
    assert_watertight_within(
        Settings::default().mesh.turning_radius - 1.9,
        roads,
        &Settings::default(),
    );
}

/// The surface must cover the roads once, keep within `reach` of them, and have open edges only at a kerb.
fn assert_watertight_within(reach: f64, roads: &Roads, settings: &Settings) {
    let triangles = asphalt(&city::road_meshes(roads, &flat(), settings, Job::default()).unwrap());
    let from_kerb = |point: DVec2| {
        roads
            .edges()
            .iter()
            .map(|edge| distance_to(point, outline(roads, edge)) - edge.width / 2.0)
            .fold(f64::MAX, f64::min)
    };
    let mut sides = HashMap::<_, i32>::new();
    for &[a, b, c] in &triangles {
        assert!((b - a).cross(c - a).y > 0.0, "flipped or empty: {a} {b} {c}");
        assert!(
            [a, b, c].iter().all(|corner| from_kerb(corner.xz()) < reach),
            "a spike: {a} {b} {c}"
        );
        for (from, to) in [(a, b), (b, c), (c, a)]
            .map(|(from, to)| (from.to_array().map(f64::to_bits), to.to_array().map(f64::to_bits)))
        {
            *sides.entry([from.min(to), from.max(to)]).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    for (ends, _) in sides.iter().filter(|side| *side.1 != 0) {
        let [from, to] = ends.map(|end| DVec3::from(end.map(f64::from_bits)).xz());
        assert!(from_kerb(from.midpoint(to)) > -0.3, "a crack from {from} to {to}");
    }
    for (edge, step) in roads.edges().iter().flat_map(|edge| (0..63).map(move |step| (edge, step)))
    {
        let [from, to] = outline(roads, edge);
        let point = from.lerp(to, (f64::from(step / 7) + 0.513) / 9.0)
            + (to - from).perp().normalize() * edge.width * (f64::from(step % 7) - 3.01) / 6.6;
        let covers = |corners: &&[DVec3; 3]| {
            (0..3).all(|at| {
                (corners[(at + 1) % 3] - corners[at]).xz().perp_dot(point - corners[at].xz()) < 0.0
            })
        };
        assert_eq!(triangles.iter().filter(covers).count(), 1, "at {point}");
    }
}

/// Only the drawn roads of a city on a gentle slope.
fn drawn(paths: &[&[[f64; 2]]]) -> Roads {
    let mut settings = Settings::default();
    settings.major_width = 8.0;
    settings.trace.keep_out.push(city::Disc { centre: [0.0; 2], radius: 1000.0 });
    settings.drawn = paths.iter().map(|&path| DrawnRoad::new(path)).collect();
    let slope = land([300, 300], |x, z| 0.05 * x + 0.03 * z);
    city::rationalize(
        &city::trace(&slope, &settings, Job::default()).unwrap(),
        &slope,
        &settings,
        Job::default(),
    )
    .unwrap()
}

fn junctions(roads: &Roads) -> usize {
    (0..roads.nodes().len())
        .filter(|&node| {
            roads.edges().iter().filter(|edge| edge.a == node || edge.b == node).count() > 2
        })
        .count()
}

#[test]
fn junctions_two_metres_apart_are_watertight() {
    let main = [[20.0, 150.0], [280.0, 150.0]];
    for second in [[152.0, 250.0], [230.0, 60.0]] {
        let roads = drawn(&[&main, &[[150.0, 150.0], [150.0, 50.0]], &[[152.0, 150.0], second]]);
        assert_eq!(junctions(&roads), 2);
        assert_watertight(&roads);
    }
}

#[test]
fn a_ten_degree_fork_is_watertight() {
    for turn in [0.0, 0.6, 2.0] {
        let place = |angle: f64, out: f64| {
            (DVec2::splat(150.0) + DVec2::from_angle(turn + angle.to_radians()) * out).to_array()
        };
        let roads = drawn(&[
            &[place(180.0, 100.0), place(0.0, 130.0)],
            &[place(0.0, 0.0), place(10.0, 130.0)],
        ]);
        assert_eq!(junctions(&roads), 1);
        assert_watertight(&roads);
    }
}

#[test]
fn a_tiny_island_and_a_hairpin_are_watertight() {
    assert_watertight(&drawn(&[
        &[[50.0, 100.0], [200.0, 100.0]],
        &[[100.0, 50.0], [100.0, 200.0]],
        &[[60.0, 146.0], [146.0, 60.0]],
    ]));
    assert_watertight(&drawn(&[&[[50.0, 100.0], [200.0, 110.0], [50.0, 150.0]]]));
}

#[test]
fn roads_of_two_widths_meet_without_a_crack() {
    let nodes = [[50.0, 50.0], [60.0, 50.0], [70.0, 50.5], [60.0, 70.0]]
        .map(|[x, z]| DVec3::new(x, 0.0, z));
    let edges = [(0, 6.0), (2, 5.4), (3, 4.0)]
        .map(|(end, width)| Edge::new(1, end, RoadClass::Minor, width));
    assert_watertight(&Roads::new(nodes.into(), edges.into()).unwrap());
}
