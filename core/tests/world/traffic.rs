//! Lanes, the designer's changes and scatter, across the borders of tiles.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::model::Role;
use groundwork_core::traffic::{Mode, Status, Travellers};
use groundwork_core::world::{Detail, Recipe, Tile, TileMaker};
use groundwork_core::{Folder, Job};
use serde_json::json;

use crate::recipe;
use crate::streaming::{go, world};

fn tile(recipe: &Recipe, coordinates: [i32; 2]) -> Tile {
    let maker = TileMaker::new(recipe, &Folder::default(), None).unwrap();
    maker.tile(coordinates, Detail::Near, Job::default()).unwrap()
}

#[test]
fn small_tiles_hold_the_lanes_footways_and_plants_of_a_large_one() {
    let mut large = recipe(1);
    large.land.tile_size = 256.0;
    let small = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|coordinates| tile(&recipe(1), coordinates));
    let large = [tile(&large, [0, 0])];
    let lengths = |tiles: &[Tile]| {
        let ways = tiles.iter().flat_map(|tile| tile.plan().ways().all());
        ways.fold([0.0; 2], |mut sums, way| {
            sums[usize::from(way.kind.is_lane())] += way.length;
            sums
        })
    };
    assert!(lengths(&large)[1] > 1000.0);
    assert!(
        DVec2::from(lengths(&small)).abs_diff_eq(lengths(&large).into(), 2.0),
        "{:?} {:?}",
        lengths(&small),
        lengths(&large)
    );
    let plants = |tiles: &[Tile]| {
        let of_tile = |tile: &Tile| {
            let props = tile
                .model()
                .instances
                .iter()
                .filter(|each| each.role == Role::Prop && each.position.y != 0.0);
            Vec::from_iter(props.map(|each| {
                ((each.position + tile.origin()) * 100.0).round().as_i64vec3().to_array()
            }))
        };
        BTreeSet::from_iter(tiles.iter().flat_map(of_tile))
    };
    assert!(plants(&large).len() > 50 && plants(&small) == plants(&large));
}

#[test]
fn a_route_crosses_borders_and_a_traveller_is_told_when_its_tile_is_gone() {
    let mut world = world(&recipe(1), None);
    go(&mut world, [0.0; 2]);
    let map = world.street_map().clone();
    let ends = [DVec3::new(-80.0, 0.0, -80.0), DVec3::new(80.0, 0.0, 80.0)];
    assert!(map.route(Mode::Walking, ends[0], ends[1]).is_some());
    let route = map.route(Mode::Driving, ends[0], ends[1]).unwrap();
    let mut cars = Travellers::new(map.clone(), 1);
    cars.follow(0, &route);

    go(&mut world, [9000.0, 0.0]);
    cars.advance(&[1.0], 1.0, &mut [[0.0; 12]]);
    assert_eq!(cars.progress(0).status, Status::Lost);
    go(&mut world, [0.0; 2]);
    assert_eq!(map.route(Mode::Driving, ends[0], ends[1]), Some(route));
}

#[test]
fn the_designers_changes_touch_only_the_tiles_near_them() {
    let plain = recipe(1);
    let lot = tile(&plain, [0, 0]).plan().lots()[0].clone();
    let mut changed = plain.clone();
    changed.city = serde_json::from_value(json!({
        "seed": 1,
        "edits": [{ "remove_lot": { "id": lot.id } }],
        "drawn": [{ "points": [[1550, 60], [1640, 70]] }],
        "pads": [{ "centre": [-1600, 64], "size": [40, 40], "gate": [-1580, 64] }],
    }))
    .unwrap();
    assert!(!tile(&changed, [0, 0]).plan().lots().contains(&lot));
    assert!(tile(&changed, [12, 0]).plan().roads().edges().iter().any(|edge| edge.drawn));

    let site = tile(&changed, [-13, 0]);
    let heights =
        [[-1615.0, 50.0], [-1595.0, 80.0]].map(|[x, z]| site.terrain().height(x, z).unwrap());
    assert!((heights[0] - heights[1]).abs() < 0.01, "{heights:?}");
    let gate = DVec2::new(-1580.0, 64.0);
    assert!(site.plan().nearest_road_point(gate.into()).unwrap().xz().distance(gate) < 1.0);
    for coordinates in [[1, 1], [6, 0], [-6, 0]] {
        assert!(tile(&changed, coordinates).model() == tile(&plain, coordinates).model());
    }
}
