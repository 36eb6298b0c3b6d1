use serde_json::Value;

use crate::{Sandbox, picture_size};

/// 600 m square, with a gentle hill.
fn with_hill(name: &str) -> Sandbox {
    let height =
        |at: u32| 8.0 * ((at % 151) as f32 / 40.0).sin() * ((at / 151) as f32 / 50.0).sin();
    let sandbox = Sandbox::new(name);
    sandbox.write(
        "hill.r32",
        (0..151 * 151).flat_map(|at| height(at).to_le_bytes()).collect::<Vec<_>>(),
    );
    sandbox
}

const CITY: &str = "city --heightmap hill.r32 --cell-size 4";

fn count(sandbox: &Sandbox, file: &str, list: &str) -> usize {
    serde_json::from_slice::<Value>(&sandbox.read(file)).unwrap()[list].as_array().unwrap().len()
}

#[test]
fn a_city_is_written_as_six_files_that_agree() {
    let sandbox = with_hill("city");
    let [printed, warnings] = sandbox.run(&format!("{CITY} --water-level -5 --out town"), 0);
    assert!(printed.contains("rationalize") && warnings.is_empty(), "{printed}{warnings}");
    assert_eq!(
        sandbox.list("town"),
        ["city.glb", "city.json", "lots.svg", "preview.png", "roads.obj", "terrain.r32"]
    );
    assert_eq!(
        (
            sandbox.read("town/terrain.r32").len(),
            picture_size(&sandbox.read("town/preview.png"))[0]
        ),
        (4 * 151 * 151, 1280)
    );

    let [svg, obj] = ["town/lots.svg", "town/roads.obj"]
        .map(|name| String::from_utf8(sandbox.read(name)).unwrap());
    let lots = count(&sandbox, "town/city.json", "lots");
    assert!(
        lots > 300
            && svg.matches("<polygon").count()
                == lots + count(&sandbox, "town/city.json", "blocks")
    );
    let corners = obj
        .lines()
        .filter_map(|line| line.strip_prefix("f "))
        .flat_map(|face| face.split([' ', '/']));
    assert_eq!(
        corners.map(|index| index.parse().unwrap()).max(),
        Some(obj.matches("\nv ").count())
    );
}

#[test]
fn options_override_a_recipe() {
    let sandbox = with_hill("city-options");
    sandbox.write("wide.json", r#"{"version": 1, "city": {"trace": {"minor_spacing": 120}}}"#);
    sandbox.run(&format!("{CITY} wide.json --write city.json --out wide"), 0);
    sandbox.run(&format!("{CITY} wide.json --minor-spacing 40 --write city.json --out tight"), 0);
    assert_eq!(sandbox.list("wide"), ["city.json"]);
    assert!(
        count(&sandbox, "tight/city.json", "blocks")
            > 2 * count(&sandbox, "wide/city.json", "blocks")
    );
}

#[test]
fn tiles_merge_alike_on_any_number_of_threads() {
    let sandbox = with_hill("city-tiles");
    for threads in [1, 2] {
        sandbox.run(&format!("{CITY} --tile-size 256 --threads {threads} --write city.json,terrain.r32 --out {threads}"), 0);
    }
    assert!(
        ["city.json", "terrain.r32"]
            .iter()
            .all(|name| sandbox.read(&format!("1/{name}")) == sandbox.read(&format!("2/{name}")))
    );
    assert!(count(&sandbox, "1/city.json", "lots") > 300);
}

#[test]
fn bad_input_is_refused_and_drowned_land_is_empty() {
    let sandbox = with_hill("city-refusals");
    sandbox.refuses(&format!("{CITY} --minor-spacing 0.001 --out town"), "minor_spacing is 0.001");
    sandbox.refuses(&format!("{CITY} --tile-size 0 --out town"), "tile_size is 0");
    sandbox.refuses(&format!("{CITY} --write city.fbx --out town"), "city.fbx");
    sandbox.refuses("city hill.r32 --out town", "--heightmap");
    sandbox.refuses("city --heightmap hill.r32 --cell-size 1e30 --out town", "cell_size");
    let [_, warnings] = sandbox
        .run(&format!("{CITY} --water-level 50 --write city.json,city.glb,roads.obj --out sea"), 1);
    assert!(warnings.contains("empty") && count(&sandbox, "sea/city.json", "edges") == 0);
}

#[test]
fn the_options_of_a_heightmap_reach_a_recipes_land() {
    let sandbox = with_hill("city-land");
    sandbox.write("map.json", r#"{"version": 1, "terrain": {"heightmap": {"file": "hill.r32"}}}"#);
    sandbox.write("noise.json", r#"{"version": 1, "land": {"width": 200, "depth": 100}}"#);
    for (recipe, terrain) in [("map", "(0, 0): 151 × 151"), ("noise", "(-100, -50): 101 × 51")] {
        let [printed, _] = sandbox
            .run(&format!("city {recipe}.json --cell-size 2 --write city.json --out town"), 0);
        assert!(printed.contains(&format!("{terrain} samples, 2 m apart")), "{printed}");
    }
    sandbox.refuses("city noise.json --height-range 0,3 --out town", "no heightmap");
}
