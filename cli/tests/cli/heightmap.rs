use crate::Sandbox;

const HEIGHTS: [f32; 6] = [-2.0, 0.25, 1.0, 2.0, 3.5, 8.0];

#[test]
fn heights_survive_a_chain_of_conversions() {
    let sandbox = Sandbox::new("chain");
    sandbox.write("a.r32", HEIGHTS.map(f32::to_be_bytes).concat());
    let [printed, _] =
        sandbox.run("heightmap --big-endian a.r32 new/b.asc --width 3 --cell-size 2", 0);
    assert!(
        printed.ends_with("3 × 2 samples, 2 m apart, with heights from -2 to 8 m\n"),
        "{printed}"
    );
    sandbox.run("heightmap new/b.asc c.EXR", 0);
    sandbox.run("heightmap c.EXR d.r32 --cell-size 2", 0);
    assert_eq!(sandbox.read("d.r32"), HEIGHTS.map(f32::to_le_bytes).concat());
}

#[test]
fn an_ambiguous_file_names_the_option_that_settles_it() {
    let sandbox = Sandbox::new("ambiguous");
    sandbox.write("a.r16", [0_u16, 1, 2, 3, 4, 65_535].map(u16::to_le_bytes).concat());
    sandbox.write("b.r32", "the old file");
    sandbox.refuses("heightmap a.r16 b.r32 --cell-size 1", "pass --width");
    sandbox.refuses("heightmap a.r16 b.r32 --cell-size 1 --width 3", "pass --height-range");
    sandbox.refuses("heightmap a.r16 b.r32 --height-range -5,5 --width 3", "pass --cell-size");
    sandbox.refuses("heightmap a.r16 b.r32 --height-range 5", "2 numbers");
    sandbox.refuses("heightmap a.r16 b.jpg", "b.jpg: the extension");
    sandbox.refuses("heightmap gone.png b.r32", "gone.png");
    assert_eq!(sandbox.read("b.r32"), b"the old file");

    std::fs::remove_file(sandbox.0.join("b.r32")).unwrap();
    sandbox.write("gap.r32", [1_f32, 1.0, -9999.0, 1.0].map(f32::to_le_bytes).concat());
    sandbox.refuses("heightmap gap.r32 b.r32 --cell-size 1", "pass --no-data");
    let [_, warning] = sandbox.run("heightmap gap.r32 b.r32 --cell-size 1 --no-data -9999", 0);
    assert!(warning.contains("took the nearest height: 1"));
    assert_eq!(sandbox.read("b.r32"), 1_f32.to_le_bytes().repeat(4));
}

#[test]
fn a_window_is_cut_in_the_files_own_coordinates() {
    let sandbox = Sandbox::new("window");
    let samples = String::from_iter((0..25).map(|height| format!("{height} ")));
    sandbox.write(
        "a.asc",
        format!("ncols 5 nrows 5 xllcenter 100 yllcenter -40 cellsize 10 {samples}"),
    );
    sandbox.run("heightmap a.asc b.r32 --window-centre 125,-10 --window-size 10,20", 0);
    assert_eq!(
        sandbox.read("b.r32"),
        [2_f32, 3.0, 7.0, 8.0, 12.0, 13.0].map(f32::to_le_bytes).concat()
    );
    sandbox.refuses("heightmap a.asc c.r32 --window-lat-lon 60,15 --window-size 10", "pass --epsg");
    sandbox.refuses("heightmap a.asc c.r32 --window-size 10", "--window-centre");
}
