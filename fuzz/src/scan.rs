//! Scans. A file that starts as JSON is a `transforms.json`, and any other a point cloud.

use std::io::{self, Read};

use groundwork_core::level::Generator;
use groundwork_core::scan::Recipe;
use groundwork_core::{Files, Job};

const FRAMES: &[u8] = include_bytes!("../../tests/files/frames/transforms.json");
const DEPTH: &[u8] = include_bytes!("../../tests/files/frames/depth_0.png");

/// The input, and the same picture under every other name.
struct Capture<'a>(&'a [u8]);

impl Files for Capture<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(if path.starts_with("input.") { self.0 } else { DEPTH }))
    }
}

pub fn run(input: &[u8]) {
    let mut recipe = Recipe::new(if input.starts_with(b"{") { "input.json" } else { "input.ply" });
    recipe.voxel_size = Some(0.15);
    recipe.threads = 1;
    if let Ok(level) = recipe.level(&Capture(input), Job::default()) {
        level.model.to_glb().unwrap();
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let points = || {
        (0..12).flat_map(|x| {
            (0..12).map(move |z| [x as f32 / 4.0, 0.0, z as f32 / 4.0, 0.0, 1.0, 0.0])
        })
    };
    let header = |format: &str| {
        let properties = ["x", "y", "z", "nx", "ny", "nz"]
            .map(|name| format!("property float {name}\n"))
            .concat();
        format!(
            "ply\nformat {format} 1.0\nelement vertex 144\n{properties}element face 0\nproperty list uchar int a\nend_header\n"
        )
    };
    let lines = points().map(|point| point.map(|number| number.to_string()).join(" ") + "\n");
    let text = header("ascii") + &String::from_iter(lines);
    let binary = header("binary_big_endian")
        .into_bytes()
        .into_iter()
        .chain(points().flatten().flat_map(f32::to_be_bytes));
    let mut list: serde_json::Value = serde_json::from_slice(FRAMES).unwrap();
    list["frames"].as_array_mut().unwrap().truncate(2);
    vec![
        text.replace(" nx", " red").into_bytes(),
        text.into_bytes(),
        binary.collect(),
        list.to_string().into_bytes(),
    ]
}
