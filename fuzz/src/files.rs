//! The files that an input may name. They are in memory, so no input reaches the disk.

use std::io::{self, Read};

use groundwork_core::Files;

pub const SAMPLES: [(&str, &[u8]); 7] = [
    ("scene.json", include_bytes!("../seeds/scene.json")),
    ("model.glb", include_bytes!("../seeds/model.gltf")),
    ("halves.png", include_bytes!("../../core/tests/model/pictures/halves.png")),
    ("halves.jpg", include_bytes!("../../core/tests/model/pictures/halves.jpg")),
    ("halves.webp", include_bytes!("../../core/tests/model/pictures/halves.webp")),
    ("slope.asc", include_bytes!("../../tests/files/slope.asc")),
    ("levels.r16", include_bytes!("../../tests/files/levels.r16")),
];

/// The samples, and a file that hides the sample of its name.
pub struct SamplesWith<'a>(pub &'a str, pub &'a [u8]);

impl Files for SamplesWith<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let mut files = [(self.0, self.1)].into_iter().chain(SAMPLES);
        Ok(Box::new(files.find(|file| file.0 == path).ok_or(io::ErrorKind::NotFound)?.1))
    }
}

/// Pictures in the variants that Groundwork reads but does not write, such as a tiled TIFF.
pub fn pictures(extension: &str) -> Vec<Vec<u8>> {
    files_in("seeds/pictures", extension)
}

/// The folder is given from that of this crate.
pub fn files_in(folder: &str, extension: &str) -> Vec<Vec<u8>> {
    let folder = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    paths.map(|path| std::fs::read(path).unwrap()).collect()
}

pub fn sample(name: &str) -> Vec<u8> {
    SamplesWith("", &[]).read(name, u64::MAX).unwrap()
}
