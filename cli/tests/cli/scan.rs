use crate::{Sandbox, picture_size};

const ROOM: &[u8] = include_bytes!("../../../tests/files/room.ply");

#[test]
fn a_cloud_becomes_a_model_a_picture_and_a_bundle() {
    let sandbox = Sandbox::new("scan");
    sandbox.write("room.ply", ROOM);
    let [printed, _] = sandbox.run("scan room.ply --out out", 0);
    assert!(printed.contains("triangles, 5.") && printed.contains("m and 2."), "{printed}");
    assert_eq!(sandbox.list("out"), ["preview.png", "scene.glb"]);
    assert_eq!(picture_size(&sandbox.read("out/preview.png")), [1280, 720, 1]);
    sandbox.run("scan room.ply --up y --write scene.ply --out mesh", 0);
    assert_eq!(sandbox.list("mesh"), ["scene.ply"]);
    sandbox.run("bundle scan room.ply --out room.zip", 0);
    sandbox.run("bundle validate room.zip --strict", 0);
}

#[test]
fn a_scan_is_not_written_over_its_input_and_a_bad_one_writes_nothing() {
    let sandbox = Sandbox::new("scan-refused");
    sandbox.write("scene.ply", ROOM);
    sandbox.write("cut.ply", &ROOM[..1000]);
    sandbox.refuses("scan scene.ply --write scene.ply --out .", "is an input");
    sandbox.refuses("scan cut.ply --out out", "cut.ply: it is cut off");
    sandbox.refuses("scan scene.ply --voxel-size 0 --out out", "voxel_size is 0");
    sandbox.refuses("scan . --out out", "transforms.json");
    assert_eq!(sandbox.list(""), ["cut.ply", "scene.ply"]);
}
