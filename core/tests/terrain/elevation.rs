//! Elevation as it is published. GDAL wrote the files in `elevation/`, each of the same plane: 500 m
//! high in the middle, and rising 0.1 eastwards and 0.2 northwards on the ground.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use groundwork_core::terrain::{FileError, Heightfield, Heightmap, ReadOptions};

pub fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/terrain/elevation").join(name)
}

pub fn read(path: &Path, change: impl FnOnce(&mut ReadOptions)) -> Result<Heightmap, FileError> {
    let mut options = ReadOptions::default();
    change(&mut options);
    Heightmap::read(path, &options)
}

/// The option that the error asks for.
pub fn wanted(outcome: Result<Heightmap, FileError>) -> &'static str {
    match outcome {
        Err(FileError::Ambiguous { option, .. }) => option,
        other => panic!("{other:?}"),
    }
}

pub fn assert_is_the_plane(field: &Heightfield, middle: f64, name: &str) {
    let [width, depth] = field.far_corner();
    for [u, v] in [[0.1, 0.1], [0.9, 0.1], [0.5, 0.5], [0.1, 0.9], [0.9, 0.9]] {
        let expected = middle + 0.1 * (u - 0.5) * width - 0.2 * (v - 0.5) * depth;
        let found = field.height(u * width, v * depth).unwrap();
        assert!((found - expected).abs() < 0.3, "{name}: {found}, not {expected}, at {u}, {v}");
    }
}

#[test]
fn every_unit_projection_and_direction_gives_the_same_land_with_no_option() {
    let sizes = [
        ("metres.tif", [230.0, 230.0]),
        ("zstd.tif", [230.0, 230.0]),
        ("feet_by_code.tif", [210.0, 210.0]),
        ("feet_by_band_unit.tif", [230.0, 230.0]),
        ("centimetres.png", [230.0, 230.0]),
        ("degrees.tif", [356.0, 712.0]),
        ("degrees.asc", [356.0, 712.0]),
        ("web_mercator.tif", [230.0, 230.0]),
        ("oblong.tif", [230.0, 575.0]),
        ("south_first.tif", [230.0, 230.0]),
        ("turned.tif", [230.0, 230.0]),
    ];
    for (name, size) in sizes {
        let map = read(&path_of(name), |_| {}).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_is_the_plane(&map.field, 500.0, name);
        let found = map.field.far_corner();
        let is_near = |axis: usize| (found[axis] - size[axis]).abs() <= map.field.cell_size();
        assert!(is_near(0) && is_near(1) && map.gaps == 0, "{name}: {found:?}, {} gaps", map.gaps);
    }
}

#[test]
fn masked_samples_and_absent_tiles_are_gaps_and_not_sea_level() {
    for name in ["mask.tif", "mask_beside.tif", "sparse.tif"] {
        let Heightmap { field, gaps, .. } = read(&path_of(name), |_| {}).unwrap();
        assert!(gaps == 64 && field.height_range()[0] > 460.0, "{name}: {gaps} gaps");
        let warning = field.gap_warning().unwrap();
        let [x, z] = warning.place.unwrap();
        assert!(warning.is_warning && x >= 160.0 && z >= 160.0, "{name}: {warning}");
    }
}

#[test]
fn what_a_file_leaves_open_is_asked_for_and_not_guessed() {
    let feet = path_of("feet_unstated.tif");
    assert_eq!(wanted(read(&feet, |_| {})), "height_unit");
    let told = read(&feet, |options| options.height_unit = Some(0.3048)).unwrap();
    assert_is_the_plane(&told.field, 500.0, "feet");

    let degrees = path_of("degrees_unstated.tif");
    assert_eq!(wanted(read(&degrees, |_| {})), "epsg or cell_size");
    let told = read(&degrees, |options| options.epsg = Some(4326)).unwrap();
    assert_is_the_plane(&told.field, 500.0, "degrees");
}

#[test]
fn a_given_cell_size_takes_the_samples_as_they_are() {
    let field = read(&path_of("degrees.tif"), |it| it.cell_size = Some(2.0)).unwrap().field;
    assert_eq!((field.columns(), field.rows(), field.cell_size()), (24, 24, 2.0));
}

#[test]
fn an_srtm_tile_is_placed_by_its_name_and_may_be_zipped() {
    // It rises a metre with each row southwards, and has one void.
    let height = |index: i16| if index == 700 { i16::MIN } else { index / 121 - 20 };
    let bytes = Vec::from_iter((0..121 * 121).flat_map(|index| height(index).to_be_bytes()));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("S60W070.hgt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&bytes).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        read(&folder.path().join(name), |_| {})
    };

    let plain = save("S60W070.hgt", &bytes).unwrap();
    let ([width, depth], [low, high]) = (plain.field.far_corner(), plain.field.height_range());
    assert!((width - 56_000.0).abs() < 1000.0 && (depth - 111_400.0).abs() < 1000.0);
    assert!(plain.gaps == 1 && (-20.0..-19.0).contains(&low) && (99.0..=100.0).contains(&high));
    assert!(plain.field.heights()[0] < 0.0, "the north is the least z");
    let zipped = save("s60w070.SRTMGL3.hgt.zip", zip.finish().unwrap().get_ref()).unwrap();
    assert!(zipped == plain);
    assert_eq!(wanted(save("renamed.hgt", &bytes)), "cell_size");
}
