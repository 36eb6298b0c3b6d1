//! Depth frames and point clouds.

use std::fs;

use groundwork_core::level::Generator;
use groundwork_core::scan::Recipe;
use groundwork_core::{Folder, Job};
use serde_json::{Value, json};

use crate::{Page, folder_with, refusal};

fn scan(name: &str, bytes: &[u8], voxel_size: f64) -> String {
    let folder = folder_with(&[("vast.json", 1 << 30)]);
    fs::write(folder.join(name), bytes).unwrap();
    let mut picture =
        png::Encoder::new(fs::File::create(folder.join("0.png")).unwrap(), 4100, 4100);
    picture.set_depth(png::BitDepth::Sixteen);
    picture.write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
    let mut recipe = Recipe::new(if bytes.is_empty() { "vast.json" } else { name });
    recipe.voxel_size = Some(voxel_size);
    recipe.threads = 1;
    refusal(recipe.level(&Folder(folder), Job::default()))
}

fn frames(positions: impl Iterator<Item = f64>) -> String {
    let frame = |x| json!({ "depth_file_path": "0.png", "transform_matrix": [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 0]] });
    let frames = Value::from_iter(positions.map(frame));
    let list = json!({ "fl_x": 900, "fl_y": 900, "cx": 9, "cy": 9, "w": 4100, "h": 4100, "frames": frames });
    scan("a.json", list.to_string().as_bytes(), 0.025)
}

fn cloud(count: u64, points: impl Iterator<Item = [f32; 3]>) -> String {
    let properties = "property float x\nproperty float y\nproperty float z";
    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}\nend_header\n"
    );
    let numbers = points.flatten().flat_map(f32::to_le_bytes);
    scan("a.ply", &Vec::from_iter(header.bytes().chain(numbers)), 0.005)
}

pub fn scans(page: &mut Page) {
    page.check("A `transforms.json`", || scan("a.json", b"", 0.025));
    page.check("Frames", || frames(std::iter::repeat_n(0.0, 10_001)));
    page.check("Pixels in a depth picture", || frames([0.0].into_iter()));
    page.check("A camera's distance from the first", || frames([0.0, 2001.0].into_iter()));
    page.check("Points in a cloud", || cloud(500_000_001, std::iter::empty()));
    page.check("The side of a cloud", || cloud(2, [[0.0; 3], [501.0; 3]].into_iter()));
}
