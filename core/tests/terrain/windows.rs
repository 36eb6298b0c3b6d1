//! Reading a part of a file, and refusing a file before reading it.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use groundwork_core::terrain::{Format, Heightmap, ReadOptions, Source, Window};
use groundwork_core::{Files, Job, Seekable, city};

use crate::elevation::{assert_is_the_plane, path_of, read, wanted};
use crate::hills;

fn around(centre: [f64; 2], size: [f64; 2]) -> Option<Window> {
    Some(Window { centre: Some(centre), lat_lon: None, size })
}

#[test]
fn a_window_by_latitude_shows_the_same_land_in_every_projection() {
    // 55.7 m north of the middle, and 27.9 m east.
    let window = Window { centre: None, lat_lon: Some([60.0005, 15.0005]), size: [120.0, 60.0] };
    for name in ["metres.tif", "degrees.tif", "degrees.asc", "web_mercator.tif", "oblong.tif"] {
        let field = read(&path_of(name), |options| options.window = Some(window)).unwrap().field;
        let [width, depth] = field.far_corner();
        let middle = field.height(width / 2.0, depth / 2.0).unwrap();
        // Samples that need no resampling stay where they are, up to half a cell away.
        assert!((middle - 513.93).abs() < 1.5, "{name}: {middle}");
        assert!((width - 120.0).abs() < 8.0 && (depth - 60.0).abs() < 8.0, "{name}");
        assert_is_the_plane(&field, middle, name);
    }
}

#[test]
fn a_window_that_leaves_the_file_is_refused_with_the_files_corners() {
    for window in [around([15.0, 60.0], [900.0; 2]), around([60.0, 15.0], [90.0; 2])] {
        let error = read(&path_of("degrees.tif"), |it| it.window = window).unwrap_err().to_string();
        assert!(error.contains("whose corners are (14.99681, 60.00319) and"), "{error}");
    }
}

#[test]
fn a_window_is_the_same_part_in_every_format() {
    let land = hills();
    let mut options = ReadOptions::default();
    (options.cell_size, options.width) = (Some(1.0), Some(121));
    for format in [Format::Png, Format::Exr, Format::Tiff, Format::R32, Format::Ascii] {
        let bytes = land.encode(format).unwrap();
        options.window = None;
        let whole = Heightmap::decode(&bytes, format, &options).unwrap().field;
        options.window = around([30.0, 20.0], [20.0, 10.0]);
        let part = Heightmap::decode(&bytes, format, &options).unwrap().field;
        assert_eq!((part.columns(), part.rows()), (21, 11), "{format:?}");
        assert_eq!(part.height(3.0, 4.0), whole.height(23.0, 19.0), "{format:?}");
    }
}

/// One file of zeros, which counts the bytes that are read from it.
#[derive(Clone)]
struct Zeros {
    position: Cursor<[u8; 0]>,
    length: u64,
    read: Arc<AtomicUsize>,
}

impl Zeros {
    fn floats(side: u64) -> Self {
        Self { position: Cursor::default(), length: 4 * side * side, read: Arc::default() }
    }
}

impl Read for Zeros {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min((self.length - self.position.position()) as usize);
        buffer[..count].fill(0);
        self.read.fetch_add(count, Relaxed);
        self.position.seek_relative(count as i64).map(|()| count)
    }
}

impl Seek for Zeros {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position.seek(if to == SeekFrom::End(0) { SeekFrom::Start(self.length) } else { to })
    }
}

impl Files for Zeros {
    fn open(&self, _: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.clone()))
    }

    fn open_seekable(&self, _: &str) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(self.clone()))
    }
}

#[test]
fn a_large_file_is_refused_or_cut_without_being_read() {
    let mut options = ReadOptions::default();
    options.cell_size = Some(4.0);
    let (huge, wide) = (Zeros::floats(10_000), Zeros::floats(8000));
    assert_eq!(wanted(Heightmap::read_from(&huge, "a.r32", &options)), "window");

    let mut recipe = city::Recipe::default();
    recipe.terrain = Source::Heightmap { file: "a.r32".into(), options };
    let error = recipe.build(&wide, Job::default()).map(drop).unwrap_err().to_string();
    assert!(error.contains("kilometres of road"), "{error}");

    options.window = around([20_000.0; 2], [400.0; 2]);
    assert_eq!(Heightmap::read_from(&huge, "a.r32", &options).unwrap().field.columns(), 101);
    assert!(huge.read.load(Relaxed) + wide.read.load(Relaxed) < 4 << 20);
}
