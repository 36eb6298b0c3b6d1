use groundwork_core::model::{Pixels, Texture};

use crate::samples::PICTURES;

#[test]
fn every_format_decodes_with_mipmaps_that_keep_its_brightness() {
    let is_near = |found: [u8; 4], expected: [u8; 4]| {
        found.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 20)
    };
    for picture in PICTURES {
        let pixels = Texture::new("halves", picture).unwrap().pixels().unwrap();
        assert!(
            is_near(pixels.rgba[0], [255, 0, 0, 255]) && is_near(pixels.rgba[63], [0, 0, 255, 255])
        );
        assert!((pixels.mean()[0] - 0.5).abs() < 0.05);
        let mipmaps = Vec::from_iter(pixels.into_mipmaps());
        assert_eq!(Vec::from_iter(mipmaps.iter().map(|each| each.rgba.len())), [64, 16, 4, 1]);
        // Half of the light is 188 in sRGB, and not 128.
        assert!(is_near(mipmaps[3].rgba[0], [188, 0, 188, 255]), "{:?}", mipmaps[3]);
    }
}

#[test]
fn mipmaps_of_odd_and_thin_pictures_round_down_to_one_pixel() {
    assert_eq!(Vec::from_iter(Pixels::mipmap_sizes([11, 3])), [[11, 3], [5, 1], [2, 1], [1, 1]]);
}
