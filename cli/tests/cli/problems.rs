//! Every command reports what its twins do.

use crate::Sandbox;

/// The commands that build on a recipe's terrain, for a recipe named after each kind.
const COMMANDS: [&str; 3] = [
    "city city.json --write lots.svg --out city",
    "bundle city city.json --out bundle",
    "world world.json --from 0,0 --to 1,1 --out tiles",
];

/// Level land 400 m wide, with seven gaps.
fn with_recipes(name: &str, city: &str) -> Sandbox {
    let sandbox = Sandbox::new(name);
    let samples = "-1 ".repeat(7) + &"5 ".repeat(21 * 21 - 7);
    sandbox.write("land.asc", format!("ncols 21 nrows 21 cellsize 20 nodata_value -1 {samples}"));
    let terrain = r#""version": 1, "terrain": {"heightmap": {"file": "land.asc"}}"#;
    sandbox.write("site.json", format!(r#"{{{terrain}, "landform": "plains"}}"#));
    for kind in ["city", "world"] {
        sandbox.write(&format!("{kind}.json"), format!(r#"{{{terrain}, "city": {city}}}"#));
    }
    sandbox
}

#[test]
fn gaps_in_a_recipes_heightmap_are_a_warning_everywhere() {
    let sandbox = with_recipes("gaps", "{}");
    for arguments in COMMANDS.into_iter().chain(["check site.json"]) {
        let said = sandbox.run(arguments, 0).concat();
        assert!(
            said.contains("heightmap_gaps") && said.contains("height: 7, near ("),
            "{arguments}: {said}"
        );
    }
}

#[test]
fn a_city_or_world_with_no_roads_exits_with_1() {
    let sandbox = with_recipes("drowned", r#"{"water_level": 50}"#);
    for arguments in COMMANDS {
        let [_, said] = sandbox.run(arguments, 1);
        assert!(
            said.contains("problem: empty") || said.contains("problem: no_roads"),
            "{arguments}: {said}"
        );
    }
}
