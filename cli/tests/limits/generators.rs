//! Recipes, heightmaps, sites and cities.

use std::fs;

use groundwork_core::terrain::{Format, Heightfield, Heightmap, ReadOptions};
use groundwork_core::{Folder, Job, city, site};
use serde_json::{Value, json};

use crate::models::{placed, png_header};
use crate::{Page, command_refusal, folder_with, refusal};

fn site_in(folder: Folder, mut recipe: Value) -> String {
    let bare = json!({ "version": 1, "landform": "plains", "foreground": "none", "size": 100 });
    for (key, value) in bare.as_object().unwrap() {
        recipe.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    let recipe = site::Recipe::from_json(recipe.to_string().as_bytes()).unwrap();
    refusal(recipe.build(&folder, Job::default()))
}

fn site(recipe: Value) -> String {
    site_in(Folder::default(), recipe)
}

fn many(layout: Value, side: f64) -> Value {
    let sizes = json!({ "uniform": [side, 1, side] });
    json!({ "many": { "name": "crate", "form": "box", "layout": layout, "sizes": sizes } })
}

fn heap(count: u32, side: f64) -> Value {
    many(json!({ "clusters": { "centres": [[0, 0]], "radius": 0.1, "count": count } }), side)
}

fn one(id: &str) -> Value {
    json!({ "one": { "id": id, "form": "box", "at": [0, 0], "size": [1, 1, 1] } })
}

fn track(length: f64) -> Value {
    json!({ "track": { "path": [[0, 0], [length, 0]], "width": 2 } })
}

pub fn recipes_and_heightmaps(page: &mut Page) {
    let options = ReadOptions::default();
    page.check("A site, city or world recipe", || {
        refusal(site::Recipe::from_json(&vec![b' '; 17 << 20]))
    });
    page.check("A recipe's file", || command_refusal("check a.json", &[("a.json", 1 << 29)]));
    page.check("A coordinate or a height", || refusal(Heightfield::new(2, 1.0, vec![2e7; 4])));
    page.check("A heightmap's file, unless a window is cut from it", || {
        refusal(Heightmap::read(&folder_with(&[("a.r16", (1 << 30) + 2)]).join("a.r16"), &options))
    });
    page.check("Samples in a heightfield, read or generated", || {
        let [png, ascii] = [
            (png_header(8194, 8193), Format::Png),
            (b"ncols 8194 nrows 8193 0".into(), Format::Ascii),
        ]
        .map(|(file, format)| refusal(Heightmap::decode(&file, format, &options)));
        assert_eq!(png, ascii);
        let generated = city(json!({ "land": { "width": 8193, "depth": 8192, "cell_size": 1 } }));
        assert_eq!(png, generated + ": pass window");
        png
    });
    page.check("Channels of an EXR", || {
        let file = Heightfield::new(2, 1.0, vec![0.0; 4]).unwrap().encode(Format::Exr).unwrap();
        let start = file.windows(7).position(|window| window == b"chlist\0").unwrap() + 7;
        // After the list's length, each channel is a letter and 17 more bytes.
        let added = b"ABCD".map(|name| [&[name], &file[start + 5..start + 22]].concat()).concat();
        let length = (5 * 18 + 1_u32).to_le_bytes();
        let file = [&file[..start], &length, &added, &file[start + 4..]].concat();
        refusal(Heightmap::decode(&file, Format::Exr, &options))
    });
    page.check("An EXR's tile, or block of lines", || {
        let mut file = Heightfield::new(2, 1.0, vec![0.0; 4]).unwrap().encode(Format::Exr).unwrap();
        let key = b"dataWindow\0box2i\0";
        // After the box's length come its least x and y, and then its greatest x.
        let at = file.windows(key.len()).position(|window| window == key).unwrap() + key.len() + 12;
        file[at..at + 4].copy_from_slice(&30_000_000_u32.to_le_bytes());
        refusal(Heightmap::decode(&file, Format::Exr, &options))
    });
}

pub fn sites(page: &mut Page) {
    page.check("A site's side", || site(json!({ "size": 2001 })));
    page.check("The side of a site's heightmap", || {
        let map = json!({ "file": "a.r32", "options": { "cell_size": 1000 } });
        site_in(Folder(folder_with(&[("a.r32", 64)])), json!({ "terrain": { "heightmap": map } }))
    });
    page.check("Props", || {
        let grid = json!({ "grid": { "centre": [0, 0], "count": [500, 500], "spacing": [1, 1] } });
        site(json!({ "size": 520, "props": [many(grid, 0.1), one("last")] }))
    });
    page.check("Spots in one layout", || site(json!({ "props": [heap(u32::MAX, 1.0)] })));
    page.check("Pairs of props whose bounds are within 0.5 m, seen from above", || {
        site(json!({ "props": [heap(250_000, 0.5)] }))
    });
    page.check_derived(
        "The ground under all props' bounds, summed",
        |figures| figures[0] * 100 * 100,
        || site(json!({ "props": [heap(250_000, 90.0)] })),
    );
    page.check("The same on a large site", || {
        site(json!({ "size": 810, "props": [heap(250_000, 800.0)] }))
    });
    page.check("Neighbours and square metres that filters look at", || {
        let mut props = heap(250_000, 90.0);
        // The first filter turns every spot down, which keeps the test quick.
        props["many"]["filters"] = json!([{ "height_band": { "low": 50, "high": 60 } }, "dry"]);
        site(json!({ "water_level": -9, "props": [props] }))
    });
    page.check("Tiers of sizes", || {
        let mut props = heap(1, 1.0);
        props["many"]["sizes"] = json!({ "tiered": vec![[1; 3]; 17] });
        site(json!({ "props": [props] }))
    });
    page.check("One path", || site(json!({ "cuts": [track(50_001.0)] })));
    page.check("All tracks", || site(json!({ "cuts": vec![track(50_000.0); 11] })));
    page.check("Parts of swapped models, over all props", || {
        let folder = folder_with(&[]);
        fs::write(folder.join("a.glb"), placed(1, 1000).to_glb().unwrap()).unwrap();
        let (props, swap) = (heap(2001, 0.5), json!({ "id": "crate*", "file": "a.glb" }));
        site_in(Folder(folder), json!({ "props": [props], "meshes": [swap] }))
    });
    page.check("A texture's file", || {
        let folder = Folder(folder_with(&[("a.png", (256 << 20) + 1)]));
        site_in(folder, json!({ "materials": { "terrain": { "texture": "a.png" } } }))
    });
    page.check("An id or a name", || site(json!({ "props": [one(&"a".repeat(201))] })));
}

fn city(mut recipe: Value) -> String {
    recipe["version"] = 1.into();
    let recipe = city::Recipe::from_json(recipe.to_string().as_bytes()).unwrap();
    refusal(recipe.build(&Folder::default(), Job::default()))
}

pub fn cities(page: &mut Page) {
    let drawn =
        |points: Vec<[u32; 2]>| city(json!({ "city": { "drawn": [{ "points": points }] } }));
    page.check("A city's side", || {
        let land = Heightfield::new(35, 1000.0, vec![0.0; 70]).unwrap();
        refusal(city::City::generate(&land, &city::Settings::default(), Job::default()))
    });
    page.check("Road in a city, estimated from its area and spacings", || {
        city(json!({ "land": { "width": 20_000, "depth": 20_000, "cell_size": 1000 } }))
    });
    page.check("Points of all drawn roads", || drawn((0..=100_000).map(|x| [x, 0]).collect()));
    page.check("One drawn road", || drawn(vec![[0, 0], [1_000_001, 0]]));
    page.check("An edge of a road graph", || {
        let edge = json!({ "a": 0, "b": 1, "class": "major", "width": 6 });
        let nodes = [[0, 0, 0], [2001, 0, 0]];
        let plan =
            json!({ "version": 1, "nodes": nodes, "edges": [edge], "blocks": [], "lots": [] });
        refusal(city::Plan::from_json(plan.to_string().as_bytes()))
    });
    page.check("`keep_out` discs", || {
        let disc = json!({ "centre": [0, 0], "radius": 5 });
        city(json!({ "city": { "trace": { "keep_out": vec![disc; 1025] } } }))
    });
    let list = |key: &str, entry: Value, count: usize| {
        city(json!({ "city": { key: vec![entry; count] } }))
    };
    let patch =
        |points: usize| json!({ "zone": "park", "points": vec![[0, 0]; points], "radius": 5 });
    page.check("Places", || list("places", json!({ "centre": [0, 0], "radius": 5 }), 65));
    page.check("Waypoints of one routed road", || {
        let points = Vec::from_iter((0..65).map(|x| [x, 0]));
        list("drawn", json!({ "points": points, "routed": true }), 1)
    });
    page.check("Pads", || list("pads", json!({ "centre": [0, 0], "size": [5, 5] }), 257));
    page.check("Edits", || {
        let edits = vec![r#"{ "remove_lot": { "at": [0, 0] } }"#; 100_001].join(",");
        let text = format!(r#"{{ "version": 1, "city": {{ "edits": [{edits}] }} }}"#);
        let recipe = city::Recipe::from_json(text.as_bytes()).unwrap();
        refusal(recipe.build(&Folder::default(), Job::default()))
    });
    page.check("Painted zones", || list("zones", patch(1), 4097));
    page.check("Points of all painted zones", || list("zones", patch(1024), 17));
    page.check("Classes of road", || {
        let classes = Value::from_iter((0..61).map(|number| (format!("own{number}"), json!({}))));
        city(json!({ "city": { "classes": classes } }))
    });
    page.check("Entries in one of a kit's lists", || {
        city(json!({ "kit": { "plants": vec![json!({ "file": "a.glb" }); 257] } }))
    });
    page.check("Basis fields", || {
        let basis = json!({ "radial": { "centre": [0, 0], "radius": 5, "weight": 1 } });
        city(json!({ "city": { "field": { "bases": vec![basis; 257] } } }))
    });
}
