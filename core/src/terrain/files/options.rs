//! What a caller can tell the reader of a heightmap.

use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::terrain::check_coordinate;

/// What a file may not say of itself, and which part of it to read. Start from `default()` and set
/// fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Metres between samples. It overrides the file's, whose samples are then not resampled.
    pub cell_size: Option<f64>,
    /// Samples in a row of a bare file that is not square.
    #[serde(deserialize_with = "crate::recipe::whole")]
    pub width: Option<usize>,
    /// The heights of black and of white, or in a file of floats, of 0 and of 1. It overrides the
    /// file's scale, offset and unit.
    pub height_range: Option<[f64; 2]>,
    /// The metres in one unit of height, such as 0.3048 for feet. It overrides the file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_unit: Option<f64>,
    /// The byte order of a bare file. Without it, one that looks big-endian is refused.
    pub big_endian: Option<bool>,
    /// How a bare file stores a sample. Without it, a `.raw` that does not look like `grey16` is
    /// refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel_format: Option<PixelFormat>,
    /// The stored value that marks a gap. It overrides the file's.
    pub no_data: Option<f64>,
    /// The EPSG code of the file's coordinates, such as 4326 for longitude and latitude. It overrides
    /// the file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "crate::recipe::whole")]
    pub epsg: Option<u16>,
    /// The part to read, if not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
}

/// A rectangle of land. Give either `centre` or `lat_lon`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Window {
    /// Its middle in the file's own coordinates, east first. In a file with none, it is `[x, z]` in
    /// metres from the first sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub centre: Option<[f64; 2]>,
    /// Its middle as latitude and longitude, in degrees north and east.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lat_lon: Option<[f64; 2]>,
    /// Its width and depth, in metres on the ground.
    pub size: [f64; 2],
}

/// How a bare file stores one sample. Colour must be grey, and a transparent pixel is a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PixelFormat {
    /// Levels from 0 to 255.
    Grey8,
    /// The same, each followed by its alpha.
    GreyAlpha8,
    /// Three channels of 8 bits.
    Rgb8,
    /// Four channels of 8 bits.
    Rgba8,
    /// Levels from 0 to 65,535.
    Grey16,
    /// The same, each followed by its alpha.
    GreyAlpha16,
    /// Three channels of 16 bits.
    Rgb16,
    /// Four channels of 16 bits.
    Rgba16,
    /// Metres, as signed 16-bit integers.
    Signed16,
    /// Metres, as 32-bit floats.
    Float32,
}

impl std::str::FromStr for PixelFormat {
    type Err = InvalidValue;

    /// Takes the name that a recipe uses, such as `grey_alpha8`.
    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        let allowed = "grey8, grey_alpha8, rgb8, rgba8, grey16, grey_alpha16, rgb16, rgba16, signed16 \
                       or float32";
        Self::deserialize(name.into_deserializer()).map_err(|_: serde::de::value::Error| {
            InvalidValue::new("pixel_format", format!("\"{name}\""), allowed)
        })
    }
}

impl ReadOptions {
    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        if let Some(cell_size) = self.cell_size {
            check_range("cell_size", cell_size, 0.01..=1000.0)?;
        }
        for &height in self.height_range.iter().flatten() {
            check_coordinate("height_range", height)?;
        }
        if let Some(unit) = self.height_unit {
            check_range("height_unit", unit, 1e-6..=1e6)?;
            if self.height_range.is_some() {
                let allowed = "left out where there is a height_range";
                return Err(InvalidValue::new("height_unit", unit, allowed));
            }
        }
        self.window.as_ref().map_or(Ok(()), Window::validate)
    }
}

impl Window {
    fn validate(&self) -> Result<(), InvalidValue> {
        for side in self.size {
            check_range("the window's size", side, 0.01..=1e7)?;
        }
        match (self.centre, self.lat_lon) {
            (Some(centre), None) => centre
                .into_iter()
                .try_for_each(|axis| check_range("the window's centre", axis, -1e9..=1e9)),
            (None, Some([latitude, longitude])) => {
                check_range("the window's latitude", latitude, -90.0..=90.0)?;
                check_range("the window's longitude", longitude, -360.0..=360.0)
            }
            (centre, _) => {
                let found = if centre.is_some() { "given twice" } else { "missing" };
                Err(InvalidValue::new("the window's middle", found, "either centre or lat_lon"))
            }
        }
    }
}
