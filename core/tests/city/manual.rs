//! The manual's recipes, and the schema.

use groundwork_core::city::{City, Recipe, RoadClass};
use groundwork_core::{Folder, Job};

use crate::dressing::write_box;

fn examples(page: &str) -> Vec<Recipe> {
    let blocks = page.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.map(|json| Recipe::from_json(json.as_bytes()).unwrap()).collect()
}

fn build(recipe: &Recipe, folder: &Folder) -> City {
    assert_eq!(Recipe::from_json(recipe.to_json().as_bytes()).unwrap(), *recipe);
    recipe.build(folder, Job::default()).unwrap()
}

#[test]
fn the_examples_of_cities_build() {
    let [first, places, edits] = &examples(include_str!("../../../docs/cities.md"))[..] else {
        panic!("the page has another example");
    };
    let folder = tempfile::tempdir().unwrap();
    let files = Folder(folder.path().into());
    let town = build(first, &files);
    assert!(town.plan().lots().len() > 500);

    let village = build(places, &files);
    for [x, z] in [[200.0, -180.0], [130.0, 150.0]] {
        let end = *village.plan().route([-150.0, 100.0], [x, z]).unwrap().last().unwrap();
        assert!((end.x - x).hypot(end.z - z) < 15.0, "{end}");
    }

    std::fs::write(folder.path().join("city.json"), town.plan().to_json()).unwrap();
    assert_eq!(edits.city.edits.len(), 2);
    let kept = build(edits, &files);
    assert!(kept.plan().lots().iter().filter(|lot| town.plan().lots().contains(lot)).count() > 450);
}

#[test]
fn the_example_of_streets_has_its_bypass() {
    let city = build(&examples(include_str!("../../../docs/streets.md"))[0], &Folder::default());
    let bypass: RoadClass = "bypass".parse().unwrap();
    assert!(city.plan().roads().edges().iter().any(|edge| edge.class == bypass && edge.one_way));
}

#[test]
fn the_example_of_a_kit_dresses_every_lot() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["house.glb", "shop.glb", "tree.glb"] {
        write_box(&folder.path().join(name), [0.8; 3]);
    }
    let recipe = &examples(include_str!("../../../docs/kits.md"))[0];
    let city = build(recipe, &Folder(folder.path().into()));
    let lots = city.plan().lots();
    assert!(lots.len() > 100 && lots.iter().all(|lot| lot.model.is_some()));
}

#[test]
fn the_schema_is_current() {
    assert!(
        include_str!("../../../docs/schemas/city.json").replace("\r\n", "\n") == Recipe::schema(),
        "run `groundwork schema city`"
    );
}
