//! Lanes and footways, and those who travel on them.

use std::collections::HashSet;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use groundwork_core::Job;
use groundwork_core::city::City;
use groundwork_core::traffic::{Mode, Status, StreetMap, Travellers, Way, WayKind};
use serde_json::json;

use crate::{asphalt, flat, from_json, generate, hills};

const HALF_CAR: f64 = 0.9;

/// The highest of some triangles over a point.
fn height_on(triangles: &[[DVec3; 3]], point: DVec2) -> Option<f64> {
    let on = |&[a, b, c]: &[DVec3; 3]| {
        let area = (b - a).xz().perp_dot((c - a).xz());
        let shares = [
            (point - a.xz()).perp_dot((c - a).xz()) / area,
            (b - a).xz().perp_dot(point - a.xz()) / area,
        ];
        let is_inside = shares[0].min(shares[1]).min(1.0 - shares[0] - shares[1]) > -1e-3;
        is_inside.then(|| a.y + (b.y - a.y) * shares[0] + (c.y - a.y) * shares[1])
    };
    triangles.iter().filter_map(on).max_by(f64::total_cmp)
}

/// The indices of the ways that can be reached from the first.
fn reached(ways: &[Way], first: u32) -> HashSet<u32> {
    let mut seen = HashSet::from([first]);
    let mut waiting = vec![first];
    while let Some(way) = waiting.pop() {
        waiting.extend(ways[way as usize].next.iter().filter(|&&next| seen.insert(next)));
    }
    seen
}

fn street_map(city: &City) -> StreetMap {
    StreetMap::of(city.plan().clone())
}

#[test]
fn a_car_can_follow_every_lane_and_reach_them_all() {
    for seed in crate::sweep::seeds(4, 60) {
        let city = generate(&hills(20.0, seed), |settings| settings.seed = seed);
        let lanes = city.plan().ways().lanes();
        assert!(reached(lanes, 0).len() * 100 > lanes.len() * 99, "seed {seed}");
        for lane in lanes {
            let heading = |ends: &[DVec3]| (ends[1] - ends[0]).xz().normalize();
            for next in lane.next.iter().map(|&next| &lanes[next as usize]) {
                assert_eq!(lane.points.last().unwrap().xz(), next.points[0].xz());
                let kink =
                    heading(&lane.points[lane.points.len() - 2..]).angle_to(heading(&next.points));
                assert!(kink.abs() < 0.26, "seed {seed}: {kink} at {}", next.points[0]);
            }
            for [a, b, c] in lane.points.array_windows().map(|three| three.map(DVec3::xz)) {
                let radius = a.distance(b).midpoint(b.distance(c)) / (b - a).angle_to(c - b).abs();
                assert!(radius > 3.5, "seed {seed}: {radius} at {b}");
            }
        }
    }
}

#[test]
fn lanes_lie_on_the_carriageway_with_room_for_a_car() {
    let city = generate(&hills(20.0, 1), |_| ());
    let asphalt = asphalt(&city.road_model(Job::default()).unwrap());
    for lane in city.plan().ways().lanes().iter().step_by(5) {
        let is_near =
            |corners: &&[DVec3; 3]| corners[0].distance(lane.points[0]) < lane.length + 30.0;
        let near = Vec::from_iter(asphalt.iter().filter(is_near).copied());
        for [from, to] in lane.points.array_windows() {
            let aside = (to - from).xz().normalize().perp() * HALF_CAR;
            assert!((height_on(&near, to.xz()).unwrap() - to.y).abs() < 0.02, "{to}");
            assert!(
                [aside, -aside].iter().all(|side| height_on(&near, to.xz() + side).is_some()),
                "{to}"
            );
        }
    }
}

#[test]
fn of_two_lanes_that_cross_one_gives_way() {
    let city = generate(&flat(), |_| ());
    let ways = city.plan().ways();
    let mut pairs = 0;
    for (index, lane) in (0..).zip(ways.lanes()) {
        for &crossed in &lane.crosses {
            let other = &ways.lanes()[crossed as usize];
            assert!(other.crosses.contains(&index));
            assert_ne!(lane.gives_way.contains(&crossed), other.gives_way.contains(&index));
            pairs += 1;
        }
        let signal = lane.signal.map(|signal| &ways.signals()[signal as usize]);
        assert!(signal.is_none_or(|signal| signal.green_of(index)[1] > 0.0));
    }
    assert!(pairs > 1000 && !ways.signals().is_empty());
}

#[test]
fn the_driving_side_a_class_and_a_one_way_road_are_the_recipes() {
    let lanes_across = |side: &str, one_way: bool| {
        let city = from_json(
            &flat(),
            json!({ "city": {
            "streets": false,
            "driving_side": side,
            "classes": { "bypass": { "lanes": 4, "width": 16, "speed": 25 } },
            "drawn": [{ "points": [[50, 200], [450, 200]], "class": "bypass", "one_way": one_way }],
        } }),
        );
        let straight = city.plan().ways().lanes().iter().filter(|lane| lane.kind == WayKind::Lane);
        let eastward = straight.filter(|lane| lane.points[0].x < lane.points[1].x);
        let mut offsets = Vec::from_iter(
            eastward
                .inspect(|lane| assert_eq!(lane.speed, 25.0))
                .map(|lane| lane.points[0].z - 200.0),
        );
        offsets.sort_by(f64::total_cmp);
        offsets
    };
    // Facing +x, the right hand is +z.
    assert_eq!(lanes_across("right", false), [2.0, 6.0]);
    assert_eq!(lanes_across("left", false), [-6.0, -2.0]);
    assert_eq!(lanes_across("right", true), [-6.0, -2.0, 2.0, 6.0]);
}

#[test]
fn a_walk_joins_any_two_doors_and_crosses_roads_only_at_crossings() {
    let city = generate(&hills(20.0, 2), |_| ());
    let map = street_map(&city);
    let asphalt = asphalt(&city.road_model(Job::default()).unwrap());
    let doors = Vec::from_iter(city.plan().lots().iter().map(|lot| {
        let middle = DVec2::from(lot.footprint[0]).midpoint(lot.footprint[1].into());
        DVec3::new(middle.x, lot.y, middle.y)
    }));
    for &door in &doors {
        let route = map.route(Mode::Walking, doors[0], door).unwrap();
        assert!(route.points.last().unwrap().distance(door) < 0.3, "{door}");
    }
    let footways = city.plan().ways().footways().iter().step_by(14);
    for way in footways.filter(|way| way.kind != WayKind::Crossing) {
        let middle = way.points[0].midpoint(way.points[1]);
        assert_eq!(height_on(&asphalt, middle.xz()), None, "{middle}");
    }
}

#[test]
fn a_traveller_follows_a_route_at_its_speed_and_arrives() {
    let city = generate(&hills(20.0, 1), |_| ());
    let map = street_map(&city);
    let route = map
        .route(Mode::Driving, DVec3::new(-200.0, 0.0, -150.0), DVec3::new(200.0, 0.0, 150.0))
        .unwrap();
    let length: f64 = route.points.array_windows().map(|[from, to]| from.distance(*to)).sum();
    let mut cars = Travellers::new(map, 2);
    assert!(cars.follow(0, &route));
    let mut poses = [[0.0; 12]; 2];
    let mut place = route.points[0].as_vec3();
    let mut steps = 0.0;
    while cars.progress(0).status == Status::Travelling {
        cars.advance(&[10.0; 2], 0.05, &mut poses);
        let [now, back] =
            [3, 2].map(|column| Vec3::from([0, 4, 8].map(|row| poses[0][row + column])));
        assert!(
            now.distance(place) < 0.51 && (now - place).normalize_or(-back).dot(-back) > 0.95,
            "{now}"
        );
        place = now;
        steps += 1.0;
    }
    assert!((steps * 0.5 - length).abs() < 1.0, "{steps} steps for {length}");
    assert!(place.as_dvec3().distance(*route.points.last().unwrap()) < 0.01);
    assert_eq!([0, 1].map(|car| cars.progress(car).status), [Status::Arrived, Status::Unplaced]);
    assert_eq!(poses[1], [0.0; 12]);
}

#[test]
fn a_traveller_sees_the_one_ahead_across_the_end_of_its_lane() {
    let city = generate(&flat(), |_| ());
    let lane = &city.plan().ways().lanes()[0];
    let mut cars = Travellers::new(street_map(&city), 2);
    cars.place(0, lane.id, lane.length - 3.0);
    cars.place(1, cars.progress(0).next.unwrap(), 2.0);
    assert!((cars.gaps(50.0)[0] - 5.0).abs() < 0.01);
    assert_eq!(cars.gaps(4.0), [4.0; 2]);
}

#[test]
fn a_saved_plan_gives_the_same_lanes_and_footways() {
    let city = generate(&hills(20.0, 3), |_| ());
    let read =
        groundwork_core::city::Plan::from_json(city.plan().to_short_json().as_bytes()).unwrap();
    assert!(read.ways().all() == city.plan().ways().all());
}

#[test]
fn an_unplaced_traveller_stays_nowhere_on_a_map_with_no_ways() {
    let mut cars = Travellers::new(StreetMap::default(), 1);
    let mut poses = [[1.0; 12]];
    cars.advance(&[10.0], 1.0, &mut poses);
    assert_eq!((poses[0], cars.progress(0).status), ([0.0; 12], Status::Unplaced));
}

#[test]
fn the_way_round_a_dead_end_on_a_bend_keeps_to_its_own_side() {
    let on_bend = |step: u8| {
        DVec2::new(200.0, 214.0) + 14.0 * DVec2::from_angle(0.25 * f64::from(step) - 1.57)
    };
    let points =
        Vec::from_iter([[100.0, 200.0]].into_iter().chain((0..9).map(|step| on_bend(step).into())));
    let city = from_json(
        &flat(),
        json!({ "city": { "streets": false, "drawn": [{ "points": points }] } }),
    );
    let tip = on_bend(8);
    let turns = city.plan().ways().lanes().iter().filter(|lane| lane.kind == WayKind::JunctionLane);
    let before_circle = |point: &DVec2| (9.0..40.0).contains(&point.distance(tip));
    let points =
        Vec::from_iter(turns.flat_map(|lane| &lane.points).map(|at| at.xz()).filter(before_circle));
    assert!(points.len() >= 4);
    for point in points {
        let middle = city.plan().nearest_road_point(point.into()).unwrap().xz();
        assert!(middle.distance(point) > 0.9, "{point}");
    }
}
