//! A world says what it does not know yet, and what is wrong with it.

use groundwork_core::model::Model;
use groundwork_core::world::{Detail, Recipe, Tile, TileMaker};
use groundwork_core::{Folder, Job};

use crate::recipe;
use crate::streaming::{go, world};

#[test]
fn a_point_is_not_solid_until_each_tile_that_reaches_over_it_stands() {
    let recipe = recipe(0);
    let maker = TileMaker::new(&recipe, &Folder::default(), None).unwrap();
    let mut world = world(&recipe, None);
    let mut furthest = 0.0_f64;
    for row in -3..3 {
        // The tile to the west, whose roads and buildings may cross x = 0.
        let tile = maker.tile([-1, row], Detail::Near, Job::default()).unwrap();
        let reach = Model::bounds(tile.model()).unwrap()[1].x + tile.origin().x;
        let point = [reach, 128.0 * f64::from(row) + 64.0];
        go(&mut world, point);
        assert!(world.is_solid_at(point, |_| true));
        assert!(!world.is_solid_at(point, |other: &Tile| other.coordinates != tile.coordinates));
        furthest = furthest.max(reach);
    }
    assert!(furthest > 3.0, "nothing reached over the border");
}

#[test]
fn a_focus_at_a_corner_becomes_solid_however_small_the_radii() {
    let mut recipe = recipe(0);
    (recipe.streaming.near_radius, recipe.streaming.far_radius) = (0.0, 0.0);
    let mut world = world(&recipe, None);
    assert!(!world.is_solid_at([3.0; 2], |_| true));
    go(&mut world, [3.0; 2]);
    assert!(world.is_solid_at([3.0; 2], |_| true) && !world.is_solid_at([125.0, 64.0], |_| true));
}

#[test]
fn a_route_that_ends_with_the_loaded_tiles_does_not_reach() {
    let mut world = world(&recipe(0), None);
    go(&mut world, [0.0; 2]);
    let goal = [2000.0, 0.0];
    assert!(world.route([0.0; 2], goal).is_some() && !world.route_reaches(goal));
    let road = world.nearest_road_point([0.0; 2]).unwrap();
    assert!(world.route_reaches([road.x, road.z]));
}

#[test]
fn a_world_with_no_roads_says_so_once() {
    let codes = |recipe: &Recipe| {
        let mut world = world(recipe, None);
        go(&mut world, [0.0; 2]);
        go(&mut world, [300.0, 0.0]);
        Vec::from_iter(world.problems().iter().map(|problem| problem.code))
    };
    let mut recipe = recipe(0);
    assert_eq!(codes(&recipe), [""; 0]);
    recipe.city.water_level = Some(900.0);
    assert_eq!(codes(&recipe), ["no_roads"]);
}
