use crate::Sandbox;

#[test]
fn a_bake_can_be_split_and_resumed() {
    let sandbox = Sandbox::new("world");
    sandbox.write("world.json", r#"{"version": 1, "land": {"tile_size": 128}}"#);
    sandbox.run("world world.json --from -1,0 --to 0,1 --threads 2 --out whole", 0);
    sandbox.run("world world.json --from 0,1 --to 0,1 --out split", 0);
    sandbox.write("split/tile_-1_0.glb", sandbox.read("whole/tile_-1_0.glb"));
    let [printed, _] =
        sandbox.run("world world.json --from -1,0 --to 0,1 --threads 1 --out split", 0);
    assert!(printed.contains("Baked 2 tiles") && printed.contains("skipped 2"), "{printed}");
    assert_eq!(
        sandbox.list("split"),
        ["tile_-1_0.glb", "tile_-1_1.glb", "tile_0_0.glb", "tile_0_1.glb"]
    );
    assert!(sandbox.list("split").iter().all(
        |name| sandbox.read(&format!("split/{name}")) == sandbox.read(&format!("whole/{name}"))
    ));
    sandbox.refuses("world world.json --seed 2 --from 0,0 --to 1,0 --out split", "another recipe");
}

#[test]
fn a_senseless_range_is_refused() {
    let sandbox = Sandbox::new("world-refusals");
    sandbox.refuses("world --from 1,0 --to 0,0 --out tiles", "--to");
    sandbox.refuses("world --from 0.5,0 --to 1,1 --out tiles", "whole numbers");
    sandbox.refuses("world --from -2000000000,0 --to 2000000000,0 --out tiles", "at most 1000000");
    sandbox.refuses("world --from 2147483647,0 --to 2147483647,0 --out tiles", "inside the world");
}
