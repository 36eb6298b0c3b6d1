use groundwork_core::site::{Recipe, Template};
use groundwork_core::terrain::Heightfield;
use groundwork_core::{Folder, Job};

use crate::{assert_near, build, codes};

/// The recipe that the manual shows.
fn manual_example() -> &'static str {
    let manual = include_str!("../../../docs/sites.md");
    manual.split("```json").nth(1).unwrap().split("```").next().unwrap()
}

fn refusal(json: &str) -> String {
    let built = Recipe::from_json(json.as_bytes())
        .and_then(|recipe| recipe.build(&Folder::default(), Job::default()));
    built.unwrap_err().to_string()
}

#[test]
fn the_manual_example_passes_and_survives_a_rewrite() {
    let recipe = Recipe::from_json(manual_example().as_bytes()).unwrap();
    assert_eq!(build(&recipe).check(), []);
    assert_eq!(Recipe::from_json(recipe.to_json().as_bytes()).unwrap(), recipe);
}

#[test]
fn the_published_schema_is_current() {
    let published = include_str!("../../../docs/schemas/site.json").replace("\r\n", "\n");
    assert!(published == Recipe::schema(), "run `groundwork schema site > docs/schemas/site.json`");
}

#[test]
fn a_recipe_reads_as_editors_save_it() {
    let json =
        "{\r\n\t\"$schema\": \"site.json\", \"version\": 1, \"landform\": \"hills\"\r\n}\r\n";
    let plain = Recipe::from_json(json.as_bytes()).unwrap();
    let marked = format!("\u{feff}{json}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        [marked.as_bytes(), &utf16].map(|bytes| Recipe::from_json(bytes).unwrap()),
        [plain.clone(), plain]
    );
}

#[test]
fn a_whole_float_is_an_integer_and_strings_are_left_alone() {
    let read = |[version, seed, passes]: [&str; 3]| {
        let json = format!(
            r#"{{"$schema": "a\\\" // 1.0 #\\", "version": {version}, "landform": "hills", "seed": {seed},
                "erosion": [{{"thermal": {{"talus": 1.0, "passes": {passes}}}}}]}}"#
        );
        Recipe::from_json(json.as_bytes()).unwrap()
    };
    let recipe = read(["1.0", "9007199254740991.00", "1.2e+3"]);
    assert_eq!(recipe, read(["1", "9007199254740991", "1200"]));
    assert!(recipe.to_json().contains("// 1.0 #"));
}

#[test]
fn a_coarse_heightmap_keeps_its_shape_and_takes_any_foreground() {
    let heights = (0..36).map(|at| (at * 7 % 5) as f32).collect();
    let coarse = Heightfield::new(6, 30.0, heights).unwrap();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("coarse.asc");
    coarse.write(&path).unwrap();
    let on_it = |foreground: &str| {
        let terrain = serde_json::json!({ "heightmap": { "file": path } });
        let json = serde_json::json!({ "version": 1, "landform": "plains", "foreground": foreground, "terrain": terrain });
        build(&Recipe::from_json(json.to_string().as_bytes()).unwrap())
    };
    let bare = on_it("none");
    for [x, z] in [[3.3, 41.7], [88.8, 140.1], [149.0, 29.5]] {
        let height = bare.terrain().height(x - 75.0, z - 75.0).unwrap();
        assert_near(height, coarse.height(x, z).unwrap());
    }
    for template in Template::ALL {
        assert_eq!(on_it(template.name()).check(), [], "{template:?}");
    }
}

#[test]
fn a_mistake_is_named() {
    let with = |rest: &str| {
        refusal(&format!(r#"{{"version": 1, "landform": "plains", "size": 60, {rest}}}"#))
    };
    let shed = r#""id": "shed", "form": "box", "at": [0, 0]"#;
    for (message, expected) in [
        (with(r#""sede": 3"#), "unknown field `sede`"),
        (with(r#""seed": 1, "seed": 2"#), "duplicate field `seed`"),
        (with(r#""terrain": {"shape": {"hills": {"releif": 3}}}"#), "terrain.shape.hills.releif"),
        (
            with(&format!(r#""props": [{{"one": {{{shed}, "sise": [1, 1, 1]}}}}]"#)),
            "props[0].one.sise",
        ),
        (
            with(&format!(r#""props": [{{"one": {{{shed}, "size": [1, 0, 1]}}}}]"#)),
            "props[0]: size is 0",
        ),
        (
            with(&format!(
                r#""props": [{{"one": {{{shed}, "size": [1, 1, 1], "material": "wal"}}}}]"#
            )),
            "\"wal\"",
        ),
        (with(r#""materials": {"roff": {"colour": [1, 0, 0]}}"#), "materials.roff"),
        (with(r#""cuts": [{"terrace": {"step": 0, "riser": 1}}]"#), "cuts[0]: step is 0"),
        (with(r#""meshes": [{"id": "house-00", "file": "absent.glb"}]"#), "absent.glb"),
        (with(r#""depth": 1e9"#), "depth is 1000000000"),
        (refusal(r#"{"version": 2, "biome": "moon"}"#), "version is 2"),
        (refusal(r#"{"landform": "plains"}"#), "missing field `version`"),
        (refusal(r#"{"version": 1, "landform": "plains"} {}"#), "trailing characters"),
        (with(r#""seed": 3.5"#), "seed: found 3.5, expected a whole number"),
        (with(r#""seed": 3."#), "invalid number"),
        (with(r#""seed": 3.000, "sede": 1"#), "column 70"),
        (with(r#""materials": {"roof": {}, "roof": {}}"#), "materials: duplicate key `roof`"),
        (with(r#""water_level": 50"#), "water_level is 50, but must be under the highest ground"),
        (
            refusal(r#"{"version": 1, "landform": null}"#),
            r#"landform: expected value at line 1 column 28, where it has "null}""#,
        ),
        (refusal(r#"{"version": 1, "landform": hills}"#), "landform: expected value"),
        (refusal("// Mine\n{}"), r#"line 1 column 1, where it has "// Mine""#),
        (refusal("{\n/* Mine */}"), r#"line 2 column 1, where it has "/* Mine */}""#),
        (refusal(r#"{"version": 2.0}"#), "version is 2"),
        (with(r#""meshes": [[]]"#), "meshes[0]: invalid length 0, expected an object"),
        (with(r#""cuts": [{"terrace": 2}]"#), "cuts[0].terrace: invalid type: integer"),
        (with(r#""materials": {"roof": [1, 0, 0]}"#), "materials.roof[0]: invalid type: integer"),
        (refusal(""), "EOF while parsing a value"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_site_can_be_oblong_eroded_and_bare() {
    let json = |erosion| {
        format!(
            r#"{{"version": 1, "landform": "hills", "foreground": "none", "size": 120, "depth": 70, "erosion": [{erosion}]}}"#
        )
    };
    let [plain, eroded] = ["", r#"{"thermal": {"talus": 0.1, "passes": 9}}"#]
        .map(|erosion| build(&Recipe::from_json(json(erosion).as_bytes()).unwrap()));
    assert_eq!((plain.terrain().far_corner(), plain.props().len()), ([60.0, 35.0], 0));
    assert!(eroded.terrain().height_range()[1] < plain.terrain().height_range()[1]);
    assert!(codes(&plain).contains(&"no_landmark"));
}

#[test]
fn a_recipe_moves_a_template_s_spawn() {
    let mut recipe = Recipe::new(Template::Plains);
    recipe.spawn = Some([20.0, -31.0]);
    let site = build(&recipe);
    assert_eq!([site.spawn().x, site.spawn().z], [20.0, -31.0]);
}
