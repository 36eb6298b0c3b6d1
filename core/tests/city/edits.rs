//! A designer's changes reach only a little way, and last.

use glam::{DVec2, Vec3Swizzles};
use groundwork_core::city::{City, Lot, Plan, Recipe, RoadClass, Street};
use groundwork_core::{Folder, Job};
use serde_json::{Value, json};

use crate::{codes, from_json, hills};

/// How far from a change a lot may still be cut again, in metres.
const REACH: f64 = 70.0;

fn town(city: Value) -> City {
    from_json(&hills(20.0, 0), json!({ "city": city }))
}

fn middle(lot: &Lot) -> DVec2 {
    DVec2::from(lot.footprint[0]).midpoint(lot.footprint[2].into())
}

/// How far from a point the furthest lot is that only one of two cities has.
fn reach_of_change(before: &City, after: &City, point: DVec2) -> f64 {
    let only_in = |one: &City, other: &City| {
        let own = one.plan().lots().iter().filter(|lot| !other.plan().lots().contains(lot));
        own.map(|lot| middle(lot).distance(point)).fold(0.0, f64::max)
    };
    only_in(before, after).max(only_in(after, before))
}

#[test]
fn a_drawn_road_a_disc_and_a_pad_change_only_their_neighbourhood() {
    let plain = town(json!({}));
    let changes = [
        json!({ "drawn": [{ "points": [[-40, 0], [40, 10]] }] }),
        json!({ "trace": { "keep_out": [{ "centre": [0, 0], "radius": 40 }] } }),
        json!({ "pads": [{ "centre": [0, 0], "size": [30, 30], "bank": 10 }] }),
    ];
    for change in changes {
        let reach = reach_of_change(&plain, &town(change.clone()), DVec2::ZERO);
        assert!(reach > 0.0 && reach < 45.0 + REACH, "{change}: {reach}");
    }
}

#[test]
fn a_lot_is_removed_or_changed_alone() {
    let plain = town(json!({}));
    let [first, second] = [10, 200].map(|at| plain.plan().lots()[at].clone());
    let edited = town(json!({ "edits": [
        { "remove_lot": { "at": middle(&first).to_array() } },
        { "set_lot": { "id": second.id, "height": 77 } },
    ] }));
    let mut expected = plain.plan().lots().to_vec();
    expected[200].height = 77.0;
    expected.remove(10);
    assert_eq!(edited.plan().lots(), expected);
    assert_eq!(edited.plan().roads(), plain.plan().roads());
}

#[test]
fn a_street_is_removed_or_changed_and_the_others_keep_their_ids() {
    let plain = town(json!({}));
    let streets = &plain.plan().streets().streets;
    let street = &streets[plain
        .plan()
        .street_at(plain.plan().nearest_road_point([9.0, 20.0]).unwrap().xz().into())
        .unwrap()];
    let start = |street: &Street| plain.plan().roads().nodes()[street.nodes[0]].xz();
    let place = start(street);

    let wider = town(
        json!({ "edits": [{ "set_street": { "id": street.id, "class": "avenue", "width": 14 } }] }),
    );
    let changed = wider.plan().streets().streets.iter().find(|each| each.id == street.id).unwrap();
    assert_eq!((changed.class, changed.width), (RoadClass::Avenue, 14.0));
    assert!(!codes(&wider, &hills(20.0, 0)).contains(&"lot_on_road"));

    let removed = town(json!({ "edits": [{ "remove_street": { "id": street.id } }] }));
    let is_kept = |id| removed.plan().streets().streets.iter().any(|each| each.id == id);
    assert!(!is_kept(street.id));
    assert!(streets.iter().all(|each| is_kept(each.id) || start(each).distance(place) < 150.0));
    assert!(reach_of_change(&plain, &removed, place) < 60.0 + REACH);
}

#[test]
fn an_edit_whose_target_is_gone_is_reported() {
    let at = middle(&town(json!({})).plan().lots()[0]).to_array();
    let twice =
        town(json!({ "edits": [{ "remove_lot": { "at": at } }, { "remove_lot": { "at": at } }] }));
    let problems = twice.check(&hills(20.0, 0));
    assert!(
        matches!(&problems[..], [only] if only.code == "edit_target_gone" && only.message.contains("edits[1]")),
        "{problems:?}"
    );
}

#[test]
fn a_base_survives_a_new_seed_and_sculpting_and_takes_edits() {
    let saved = town(json!({}));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("city.json"), saved.plan().to_json()).unwrap();
    let gone = saved.plan().lots()[5].id;
    let recipe = json!({ "version": 1, "city": { "seed": 99, "base": "city.json", "edits": [{ "remove_lot": { "id": gone } }] } });
    let recipe = Recipe::from_json(recipe.to_string().as_bytes()).unwrap();
    let settings = recipe.settings(&Folder(folder.path().into())).unwrap();
    let sculpted = City::generate(&hills(22.0, 0), &settings, Job::default()).unwrap();

    let outline = |plan: &Plan| Vec::from_iter(plan.roads().nodes().iter().map(|node| node.xz()));
    let lots = |plan: &Plan| {
        Vec::from_iter(
            plan.lots().iter().filter(|lot| lot.id != gone).map(|lot| (lot.id, lot.footprint)),
        )
    };
    assert_eq!(outline(sculpted.plan()), outline(saved.plan()));
    assert_eq!(lots(sculpted.plan()), lots(saved.plan()));
    assert_eq!(sculpted.plan().lots().len() + 1, saved.plan().lots().len());
}

#[test]
fn without_streets_only_the_drawn_roads_are_built() {
    let city = town(json!({ "streets": false, "drawn": [{ "points": [[-200, 0], [200, 30]] }] }));
    assert!(city.plan().roads().edges().iter().all(|edge| edge.drawn));
    assert!(city.plan().lots().len() > 20);
}

#[test]
fn every_thread_count_gives_the_same_bytes() {
    let [one, three] = [1, 3].map(|threads| {
        let city = town(json!({ "threads": threads }));
        (city.plan().to_json(), city.to_model(Job::default()).unwrap().to_glb().unwrap())
    });
    assert!(one == three);
}
