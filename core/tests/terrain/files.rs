use std::io::Cursor;
use std::path::Path;

use groundwork_core::model::Texture;
use groundwork_core::terrain::{FileError, Format, Heightmap, ReadOptions};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::hills;

const FORMATS: [Format; 7] =
    [Format::Png, Format::Png8, Format::Exr, Format::Tiff, Format::R16, Format::R32, Format::Ascii];
const GRID: &str = "ncols 3\nnrows 2\nxllcorner 5.5\nyllcorner 6\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 5 6.25\n";

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.cell_size = Some(1.0);
    change(&mut options);
    options
}

/// The option that the error asks for.
fn wanted(bytes: &[u8], format: Format, options: &ReadOptions) -> &'static str {
    match Heightmap::decode(bytes, format, options) {
        Err(FileError::Ambiguous { option, .. }) => option,
        other => panic!("{other:?}"),
    }
}

fn png_of(colour: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn every_format_keeps_all_the_precision_it_has() {
    let land = hills();
    let [low, high] = land.height_range();
    for format in FORMATS {
        let given = match format {
            Format::R16 => {
                options(|given| (given.width, given.height_range) = (Some(121), Some([low, high])))
            }
            Format::R32 => options(|given| given.width = Some(121)),
            Format::Exr => options(|_| {}),
            _ => ReadOptions::default(),
        };
        let allowed = match format {
            Format::Png8 => (high - low) / 509.0,
            Format::Png | Format::R16 => (high - low) / 128_000.0,
            _ => 0.0,
        };
        let read = Heightmap::decode(&land.encode(format).unwrap(), format, &given).unwrap().field;
        assert_eq!((read.columns(), read.rows(), read.cell_size()), (121, 81, 1.0), "{format:?}");
        assert!(
            read.heights()
                .iter()
                .zip(land.heights())
                .all(|(a, b)| f64::from(a - b).abs() <= allowed),
            "{format:?}"
        );
    }
}

#[test]
fn an_ambiguous_file_says_what_to_pass() {
    let (floats, levels) =
        (hills().encode(Format::R32).unwrap(), hills().encode(Format::R16).unwrap());
    let with_width = options(|given| given.width = Some(121));
    assert_eq!(wanted(&floats[..4 * 121 * 80], Format::R32, &options(|_| {})), "width");
    assert_eq!(wanted(&levels, Format::R16, &with_width), "height_range");
    assert_eq!(wanted(&[0; 16], Format::R32, &ReadOptions::default()), "cell_size");
    assert_eq!(
        wanted(GRID.replace("2.5", "0.000833").as_bytes(), Format::Ascii, &ReadOptions::default()),
        "epsg or cell_size"
    );
    let with_a_gap = [1.0f32, 2.0, -9999.0, 3.0].map(f32::to_le_bytes).concat();
    assert_eq!(wanted(&with_a_gap, Format::R32, &options(|_| {})), "no_data");

    for (bytes, size, format) in [(&floats, 4, Format::R32), (&levels, 2, Format::R16)] {
        let swapped: Vec<_> =
            bytes.chunks(size).flat_map(|sample| sample.iter().rev().copied()).collect();
        assert_eq!(wanted(&swapped, format, &with_width), "big_endian");
        let told = |is_big| {
            options(|given| {
                (given.width, given.big_endian, given.height_range) =
                    (Some(121), Some(is_big), Some([0.0, 1.0]))
            })
        };
        assert_eq!(
            Heightmap::decode(&swapped, format, &told(true)).unwrap(),
            Heightmap::decode(bytes, format, &told(false)).unwrap()
        );
    }
}

#[test]
fn grey_stored_as_colour_is_read_and_real_colour_is_refused() {
    let read = |bytes: Vec<u8>| {
        Heightmap::decode(
            &bytes,
            Format::Png,
            &options(|given| given.height_range = Some([0.0, 510.0])),
        )
    };
    let grey =
        read(png_of(png::ColorType::Rgba, &[1, 1, 1, 255, 2, 2, 2, 255, 3, 3, 3, 255, 9, 0, 7, 0]))
            .unwrap();
    assert_eq!((grey.field.heights(), grey.gaps), (&[2.0, 4.0, 6.0, 6.0][..], 1));
    let colour = read(png_of(png::ColorType::Rgb, &[1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 4]));
    assert!(colour.unwrap_err().to_string().contains("in colour"));
}

#[test]
fn a_png_whose_palette_ends_in_part_of_a_colour_is_refused() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![7; 4]);
    encoder.write_header().unwrap().write_image_data(&[0; 4]).unwrap();
    let errors = [
        Heightmap::decode(&bytes, Format::Png, &options(|_| {})).unwrap_err().to_string(),
        Texture::new("a", bytes).unwrap_err().to_string(),
    ];
    assert!(errors.iter().all(|error| error.contains("a palette of 4 bytes")), "{errors:?}");
}

#[test]
fn a_scale_from_a_later_release_is_named_and_can_be_overridden() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.add_text_chunk("Groundwork heightmap".into(), "2 0 9 1".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[255; 4]).unwrap();
    let error = Heightmap::decode(&bytes, Format::Png, &options(|_| {})).unwrap_err().to_string();
    assert_eq!(error, "the file's scale is of version 2, from a later release: pass height_range");
    let given = options(|given| given.height_range = Some([0.0, 3.0]));
    assert_eq!(Heightmap::decode(&bytes, Format::Png, &given).unwrap().field.heights(), [3.0; 4]);
}

#[test]
fn an_elevation_model_gives_its_own_cell_size_and_gaps() {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[30.0, 30.0, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-32768").unwrap();
    image.write_data(&[-12, -32768, -32768, -12, -32768, 40]).unwrap();
    let read = Heightmap::decode(bytes.get_ref(), Format::Tiff, &ReadOptions::default()).unwrap();
    assert_eq!(
        (read.field.cell_size(), read.gaps, read.field.height_range()),
        (30.0, 3, [-12.0, 40.0])
    );
}

#[test]
fn an_elevation_models_declared_units_are_applied_or_asked_for() {
    let file = |keys: &[[u16; 2]], metadata: &str| {
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
        let mut image = encoder.new_image::<colortype::GrayI16>(2, 2).unwrap();
        let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
        let directory = Vec::from_iter([1, 1, 0, keys.len() as u16].into_iter().chain(entries));
        image.encoder().write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0][..]).unwrap();
        image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
        image.encoder().write_tag(Tag::Unknown(42_112), metadata).unwrap();
        image.write_data(&[0, 0, 0, 1250]).unwrap();
        bytes.into_inner()
    };
    let unaided = ReadOptions::default();
    let read = |bytes: Vec<u8>| {
        let field = Heightmap::decode(&bytes, Format::Tiff, &unaided).unwrap().field;
        (field.cell_size() as f32, field.height_range())
    };
    let scaled = r#"<Item role="offset">-5</Item><Item role="scale">0.1</Item>"#;
    assert_eq!(read(file(&[[3076, 9001]], scaled)), (10.0, [-5.0, 120.0]));
    let cut_short = Heightmap::decode(&file(&[], &scaled[..40]), Format::Tiff, &unaided);
    assert!(cut_short.unwrap_err().to_string().contains("scale and unit cannot be read"));
    assert_eq!(read(file(&[[3076, 9002], [4099, 9002]], " ")), (3.048, [0.0, 381.0]));
    assert_eq!(wanted(&file(&[[3076, 9003]], " "), Format::Tiff, &unaided), "height_unit");
    assert_eq!(wanted(&file(&[[1024, 2]], " "), Format::Tiff, &unaided), "cell_size");
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    let read = |bytes: &[u8]| Heightmap::decode(bytes, Format::Ascii, &ReadOptions::default());
    let clean = read(GRID.as_bytes()).unwrap();
    assert_eq!(
        (clean.field.heights(), clean.field.cell_size()),
        (&[1.5, 2.0, 3.0, 4.0, 5.0, 6.25][..], 2.5)
    );
    for variant in [
        format!("\u{feff}{}\r\n\r\n", GRID.replace('\n', " \r\n")).into_bytes(),
        GRID.to_uppercase().replace(' ', "\t").into_bytes(),
        GRID.replace('.', ",").into_bytes(),
        GRID.replace("3\n4", "3 4").replace("cellsize 2.5", "dx 2.5\ndy 2.5").into_bytes(),
        format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(read(&variant).unwrap(), clean);
    }
    assert_eq!(read(GRID.replace("6.25", "-1").as_bytes()).unwrap().gaps, 1);
    let error = |from, to| read(GRID.replace(from, to).as_bytes()).unwrap_err().to_string();
    assert_eq!(error(" 5 6", " five 6"), "line 8: \"five\" is not a number");
    assert_eq!(error(" 6.25", ""), "the header promises 3 × 2 samples, but there are 5");
    assert!(error(" 5 6", " 1,204 6").starts_with("line 8: \"1,204\" has a comma, but other"));
    let row = |samples| read(format!("ncols 2 nrows 2 cellsize 1 {samples}").as_bytes());
    assert!(row("987 1,004 1,012 996").unwrap_err().to_string().ends_with("grouping thousands"));
    assert_eq!(row("2 1,125 1,250 3").unwrap(), row("2 1.125 1.25 3").unwrap());
    assert_eq!(row("987 986,125 1,250 3").unwrap(), row("987 986.125 1.25 3").unwrap());
    assert_eq!(error("nrows 2", "nrows 2\nNCOLS 3"), "line 3: \"NCOLS\" is in the header twice");
    assert!(error("ncols 3", "ncols 4000000000").starts_with("the heightfield is 4000000000 × 2"));
}

#[test]
fn a_cut_or_damaged_file_is_an_error_and_never_a_panic() {
    let small =
        Heightmap::decode(GRID.as_bytes(), Format::Ascii, &ReadOptions::default()).unwrap().field;
    let given = options(|given| (given.width, given.height_range) = (Some(3), Some([0.0, 1.0])));
    for format in FORMATS {
        let bytes = small.encode(format).unwrap();
        for length in 0..bytes.len() / 2 {
            assert!(
                Heightmap::decode(&bytes[..length], format, &given).is_err(),
                "{format:?} cut to {length}"
            );
        }
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x84;
            if let Ok(read) = Heightmap::decode(&damaged, format, &given) {
                assert!(read.field.heights().iter().all(|y| y.is_finite()));
            }
        }
    }
}

#[test]
fn files_are_found_by_extension_and_errors_name_the_path() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hills.TIF");
    hills().write(&path).unwrap();
    assert_eq!(
        Heightmap::read(&path, &ReadOptions::default()).unwrap().field.heights(),
        hills().heights()
    );
    let folder = path.with_extension("r16");
    std::fs::create_dir_all(&folder).unwrap();
    let error = Heightmap::read(&folder, &ReadOptions::default()).unwrap_err().to_string();
    assert!(error.ends_with("hills.r16: it is not a file"), "{error}");
    assert!(hills().write(&path.join("inner.png")).unwrap_err().to_string().contains("inner.png"));
    assert!(
        hills()
            .write(&path.with_extension("jpg"))
            .unwrap_err()
            .to_string()
            .starts_with("the extension is \"jpg\"")
    );
}
