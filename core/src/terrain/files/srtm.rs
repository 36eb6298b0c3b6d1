//! A tile of NASA's SRTM: one degree of big-endian metres, named after its south-west corner.

use std::io::{Cursor, Read};
use std::path::Path;

use glam::{DAffine2, DVec2};

use super::geo::Crs;
use super::raster::{Placement, Raster};
use super::{FileError, Input, PixelFormat, bare, malformed};

const NO_DATA: f64 = -32_768.0;
const LATITUDE_AND_LONGITUDE: u16 = 4326;

/// Tiles at one arc-second have 3,601 rows, and north of 50° some have half as many columns.
const THIN_TILE: [u64; 2] = [1801, 3601];
/// A tile at half an arc-second.
const MAX_ZIPPED_BYTES: u64 = 2 * 7201 * 7201;

pub fn open(input: Input, path: &Path) -> Result<Raster, FileError> {
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let input = if is_zip { unzip(input)? } else { input };
    let side = (input.length / 2).isqrt();
    let columns = match input.length {
        length if length == 2 * side * side => side,
        length if length == 2 * THIN_TILE[0] * THIN_TILE[1] => THIN_TILE[0],
        length => return Err(malformed(format!("{length} bytes are not a whole SRTM tile"))),
    };
    let mut raster = bare::rows_of(input, columns as usize, PixelFormat::Signed16, true);
    raster.metadata.no_data = Some(NO_DATA);
    if let Some(corner) = south_west_corner(&path.file_name().unwrap_or_default().to_string_lossy())
    {
        let cells = DVec2::new(raster.columns as f64, raster.rows as f64) - 1.0;
        let to_map = DAffine2::from_translation(corner + DVec2::Y)
            * DAffine2::from_scale(DVec2::new(1.0, -1.0) / cells);
        raster.metadata.placement = Some(Placement::Mapped(to_map));
        raster.metadata.crs = Some(Crs::from_epsg(LATITUDE_AND_LONGITUDE));
    }
    Ok(raster)
}

/// The longitude and latitude in a name that holds the like of `N43E007`.
fn south_west_corner(name: &str) -> Option<DVec2> {
    let name = name.to_ascii_uppercase();
    let angle = |text: &str, [positive, negative]: [char; 2]| {
        let degrees = |digits: &str| digits.parse::<u8>().ok().map(f64::from);
        let north_or_east = text.strip_prefix(positive).and_then(degrees);
        north_or_east.or_else(|| Some(-degrees(text.strip_prefix(negative)?)?))
    };
    (0..name.len()).find_map(|start| {
        let latitude = angle(name.get(start..start + 3)?, ['N', 'S'])?;
        let longitude = angle(name.get(start + 3..start + 7)?, ['E', 'W'])?;
        Some(DVec2::new(longitude, latitude))
    })
}

/// Tiles are published one to a zip.
fn unzip(input: Input) -> Result<Input, FileError> {
    let mut archive = zip::ZipArchive::new(input.file).map_err(malformed)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(malformed)?;
        if entry.name_raw().to_ascii_lowercase().ends_with(b".hgt") {
            let mut bytes = Vec::new();
            entry.take(MAX_ZIPPED_BYTES + 1).read_to_end(&mut bytes).map_err(malformed)?;
            return Input::new(Box::new(Cursor::new(bytes)));
        }
    }
    Err(malformed("the zip holds no .hgt file"))
}
