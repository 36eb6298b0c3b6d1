//! Heightmaps. The first byte picks the format and any window, and the second the other options. The rest
//! is the file.

use groundwork_core::terrain::{Format, Heightfield, Heightmap, ReadOptions, Window};

use crate::files::{files_in, pictures, sample};

const FORMATS: [Format; 8] = [
    Format::Png,
    Format::Png8,
    Format::Exr,
    Format::Tiff,
    Format::R16,
    Format::R32,
    Format::Ascii,
    Format::Raw,
];

const WINDOWS: [Option<Window>; 3] = [
    None,
    Some(Window { centre: Some([4.0; 2]), lat_lon: None, size: [4.0; 2] }),
    Some(Window { centre: None, lat_lon: Some([60.0, 15.0]), size: [90.0; 2] }),
];

pub fn run(input: &[u8]) {
    let [format, flags, file @ ..] = input else { return };
    let is_set = |bit: u8| flags >> bit & 1 == 1;
    let mut options = ReadOptions::default();
    options.cell_size = is_set(0).then_some(2.0);
    options.height_range = is_set(1).then_some([-5.0, 40.0]);
    options.no_data = is_set(2).then_some(0.0);
    options.big_endian = is_set(3).then_some(is_set(4));
    options.width = is_set(5).then_some([0, 2, 6, usize::MAX][usize::from(flags >> 6)]);
    options.window = WINDOWS[usize::from(*format) / FORMATS.len() % WINDOWS.len()];

    let format = FORMATS[usize::from(*format) % FORMATS.len()];
    let Ok(Heightmap { field, .. }) = Heightmap::decode(file, format, &options) else { return };
    assert_eq!(field.heights().len(), field.columns() * field.rows());
    let [x, z] = field.far_corner();
    assert!(field.height(x / 2.0, z / 2.0).is_some_and(f64::is_finite));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let field = |side: usize| {
        let heights = (0..side * side).map(|index| (index % side + index / side) as f32 / 3.0);
        Heightfield::new(side, 2.0, heights.collect()).unwrap()
    };
    let mut seeds = Vec::new();
    for (index, format) in (0..).zip(FORMATS) {
        for (side, flags) in [(2, 0b11), (6, 0), (18, 0b11)] {
            seeds.push([&[index, flags], &field(side).encode(format).unwrap()[..]].concat());
        }
    }
    seeds.push([&[0, 0b11], &sample("halves.png")[..]].concat());
    seeds.push([&[6, 0], &sample("slope.asc")[..]].concat());
    for (index, extension) in [(0, "png"), (3, "tif")] {
        seeds.extend(pictures(extension).iter().map(|file| [&[index, 0b11], &file[..]].concat()));
    }
    for file in files_in("../core/tests/terrain/elevation", "tif") {
        seeds.extend([3, 19].map(|index| [&[index, 0], &file[..]].concat()));
    }
    // The compression of an EXR is one byte, and each kind has a decoder of its own.
    let (exr, key) = (field(6).encode(Format::Exr).unwrap(), b"compression\0\x01\0\0\0");
    let at = exr.windows(key.len()).position(|window| window == key).unwrap() + key.len();
    seeds.extend((0..10).map(|kind| [&[2, 0b11], &exr[..at], &[kind], &exr[at + 1..]].concat()));
    seeds
}
