//! The streamed world, through its public API.

mod baking;
mod readiness;
mod streaming;
mod tiles;
mod traffic;

use groundwork_core::world::Recipe;

/// Small tiles, so that there are many borders.
fn recipe(seed: u64) -> Recipe {
    let mut recipe = Recipe::default();
    (recipe.city.seed, recipe.land.tile_size, recipe.land.towns) = (seed, 128.0, 0.7);
    (recipe.streaming.near_radius, recipe.streaming.far_radius, recipe.streaming.hysteresis) =
        (100.0, 250.0, 30.0);
    recipe
}

#[test]
fn the_manual_example_reads_and_the_schema_is_current() {
    let example = include_str!("../../../docs/world.md")
        .split("```json")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let recipe = Recipe::from_json(example.as_bytes()).unwrap();
    assert_eq!(Recipe::from_json(recipe.to_json().as_bytes()).unwrap(), recipe);
    assert!(
        include_str!("../../../docs/schemas/world.json").replace("\r\n", "\n") == Recipe::schema(),
        "run `groundwork schema world`"
    );
}
