//! A `.raw` file does not say how it stores a sample.

use groundwork_core::Job;
use groundwork_core::terrain::{
    FileError, Format, Heightmap, PixelFormat, ReadOptions, Shape, Terrain,
};

use crate::elevation::wanted;

/// 64 × 64 levels of hills, from 0 to 1.
fn shares(seed: u64) -> Vec<f64> {
    let mut terrain = Terrain::new(Shape::Hills { relief: 20.0, crest: 0.4 }, 63.0, 63.0);
    terrain.seed = seed;
    let field = terrain.bake(Job::default()).unwrap();
    let [low, high] = field.height_range();
    field.heights().iter().map(|&y| (f64::from(y) - low) / (high - low)).collect()
}

fn decode(bytes: &[u8], pixel_format: Option<PixelFormat>) -> Result<Heightmap, FileError> {
    let mut options = ReadOptions::default();
    (options.cell_size, options.height_range) = (Some(1.0), Some([0.0, 1.0]));
    options.pixel_format = pixel_format;
    Heightmap::decode(bytes, Format::Raw, &options)
}

#[test]
fn any_other_depth_or_channels_is_refused_until_it_is_named() {
    let shares = shares(1);
    let pixel = |name: &str, share: f64| {
        let (byte, [low, high]) =
            ((share * 255.0).round() as u8, ((share * 65_535.0) as u16).to_le_bytes());
        match name {
            "grey8" => vec![byte],
            "grey_alpha8" => vec![byte, 255],
            "rgb8" => vec![byte; 3],
            "rgba8" => vec![byte, byte, byte, 255],
            "grey_alpha16" => vec![low, high, 255, 255],
            "rgb16" => [low, high].repeat(3),
            "rgba16" => vec![low, high, low, high, low, high, 255, 255],
            _ => (share as f32).to_le_bytes().into(),
        }
    };
    let names =
        ["grey8", "grey_alpha8", "rgb8", "rgba8", "grey_alpha16", "rgb16", "rgba16", "float32"];
    for name in names {
        let bytes = Vec::from_iter(shares.iter().flat_map(|&share| pixel(name, share)));
        assert!(wanted(decode(&bytes, None)).contains("pixel_format"), "{name}");
        let field = decode(&bytes, Some(name.parse().unwrap())).unwrap().field;
        let errors = field.heights().iter().zip(&shares).map(|(&y, share)| f64::from(y) - share);
        assert!(
            field.columns() == 64 && errors.into_iter().all(|error| error.abs() < 0.002),
            "{name}"
        );
    }
}

#[test]
fn signed_metres_that_cross_the_sea_are_not_taken_for_levels() {
    let bytes =
        shares(1).into_iter().flat_map(|share| ((share * 400.0) as i16 - 200).to_le_bytes());
    assert_eq!(wanted(decode(&Vec::from_iter(bytes), None)), "pixel_format");
}

#[test]
fn sixteen_bit_grey_needs_no_option_whatever_share_of_the_levels_it_uses() {
    for (seed, span) in (0..).zip([65_535.0, 30_000.0, 4000.0, 600.0, 90.0, 0.0]) {
        let level = |share: f64| (share * span + (65_535.0 - span) / 3.0) as u16;
        let bytes =
            Vec::from_iter(shares(seed).into_iter().flat_map(|share| level(share).to_le_bytes()));
        assert_eq!(decode(&bytes, None).map(|map| map.field.columns()).ok(), Some(64), "{span}");
    }
}
