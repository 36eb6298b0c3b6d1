//! No command loses a file.

use crate::Sandbox;

const GRID: &str = "ncols 2 nrows 2 cellsize 90 1 2 3 4";

#[test]
fn no_command_writes_over_an_input_even_if_it_made_it() {
    let sandbox = Sandbox::new("inputs");
    sandbox.write("land.asc", GRID);
    sandbox.run("heightmap land.asc terrain.r32", 0);
    sandbox.run("site plains --size 60 --out .", 0);
    sandbox.run("bundle site plains --size 60 --out b", 0);
    let swap = r#"{"version": 1, "landform": "plains", "size": 60, "meshes": [{"id": "rock*", "file": "site.glb"}]}"#;
    sandbox.write("swap.json", swap);
    sandbox.write("city.json", r#"{"version": 1, "land": {"width": 200, "depth": 200}}"#);
    let cases = [
        ("heightmap terrain.r32 ./terrain.r32 --cell-size 2", "terrain.r32"),
        ("city --heightmap terrain.r32 --cell-size 200 --write terrain.r32 --out .", "terrain.r32"),
        ("city city.json --write city.json --out .", "city.json"),
        ("site swap.json --out .", "site.glb"),
        ("bundle model b/scene.glb --out b", "b/scene.glb"),
    ];
    for (arguments, input) in cases {
        let before = sandbox.read(input);
        sandbox.refuses(arguments, "is an input");
        assert!(sandbox.read(input) == before, "{arguments}");
    }
}

#[test]
fn no_command_writes_over_a_file_that_it_did_not_make_or_any_beside_it() {
    let sandbox = Sandbox::new("strangers");
    sandbox.write("land.asc", GRID);
    sandbox.run("site plains --size 60 --out made", 0);
    sandbox.write("out/preview.png", "a screenshot");
    for arguments in [
        "heightmap land.asc out/preview.png",
        "preview made/site.glb --width 16 --height 16 --out out/preview.png",
        "site plains --size 60 --out out",
        "city --heightmap land.asc --out out",
        "bundle site plains --size 60 --out out",
    ] {
        sandbox.refuses(arguments, "preview.png is in the way");
        assert_eq!(sandbox.list("out"), ["preview.png"], "{arguments}");
    }
    assert_eq!(sandbox.read("out/preview.png"), b"a screenshot");
}

#[test]
fn an_output_is_replaced_until_its_user_edits_it() {
    let sandbox = Sandbox::new("edited");
    sandbox.run("site plains --size 60 --out .", 0);
    let first = sandbox.read("site.glb");
    sandbox.run("site plains --size 60 --seed 1 --out .", 0);
    assert!(sandbox.read("site.glb") != first);
    sandbox.write("site.glb", "a week of work");
    sandbox.refuses("site plains --size 60 --out .", "site.glb is in the way");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_set_and_the_next_run_tidies_up() {
    let sandbox = Sandbox::new("full-disk");
    sandbox.write("a.json", r#"{"version": 1, "land": {"width": 300, "depth": 300}}"#);
    let city = |seed: u8| format!("city a.json --seed {seed} --write city.json,city.glb --out out");
    sandbox.run(&city(0), 0);
    let files = || ["out/city.json", "out/city.glb"].map(|name| sandbox.read(name));
    let old = files();
    // The plan fits under the limit on a file's size, and the model does not. The system then ends the
    // process, or fails the write if that signal is ignored.
    for (prelude, status, entries) in [("trap '' XFSZ", Some(2), 2), ("ulimit -c 0", None, 3)] {
        let script = format!("{prelude}; ulimit -f 200; exec \"$0\" {}", city(1));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_groundwork")]).current_dir(&sandbox.0);
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert!(
            files() == old && sandbox.list("out").len() == entries,
            "{:?}",
            sandbox.list("out")
        );
    }
    sandbox.run(&city(1), 0);
    assert!(files() != old && sandbox.list("out") == ["city.glb", "city.json"]);
}
