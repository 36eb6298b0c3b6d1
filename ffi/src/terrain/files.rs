//! Heightmap files.

use std::ffi::c_char;

use groundwork_core::InvalidValue;
use groundwork_core::terrain::{Heightmap, ReadOptions, Window};

use super::{GwHeightfield, insert};
use crate::growing::{self, Prefix, grows_after};
use crate::pointers::{optional_output, output, text, write_optional};
use crate::status::{Failure, GW_ERROR_FILE, GwStatus, Outcome, guard};

/// What a heightmap file may not say of itself. NaN leaves a number to the file. It may grow.
#[repr(C)]
pub struct GwHeightmapOptions {
    /// Set by `gw_heightmap_options_default`.
    pub struct_size: u32,
    /// Samples in a row of a bare file that is not square, or 0.
    pub width: u32,
    /// 1 or 0 for a bare file. With -1, one that looks big-endian is refused.
    pub big_endian: i32,
    /// The distance between two samples. It overrides the file's, whose samples are then not resampled.
    pub cell_size: f64,
    /// The height of black, or in a file of floats, of 0. Give both ends of the range or neither.
    pub height_range_low: f64,
    /// The height of white, or in a file of floats, of 1.
    pub height_range_high: f64,
    /// The stored value that marks a gap.
    pub no_data: f64,
    /// How a bare file stores a sample, by the name that a recipe uses, such as "rgb8". It may be null.
    pub pixel_format: *const c_char,
    /// The EPSG code of the file's coordinates, or 0.
    pub epsg: u32,
    /// The metres in one unit of height, such as 0.3048 for feet.
    pub height_unit: f64,
    /// The middle of the part to read, in the file's own coordinates, which run east.
    pub window_east: f64,
    /// The same, northwards. In a file with no coordinates, the two are x and z from the first sample.
    pub window_north: f64,
    /// The middle in degrees north, in place of the two above.
    pub window_latitude: f64,
    /// The same in degrees east.
    pub window_longitude: f64,
    /// The width of the part to read, in metres on the ground.
    pub window_width: f64,
    /// Its depth.
    pub window_depth: f64,
}

grows_after!(GwHeightmapOptions.no_data: f64);

fn default_options(struct_size: usize) -> GwHeightmapOptions {
    GwHeightmapOptions {
        struct_size: struct_size as u32,
        width: 0,
        big_endian: -1,
        cell_size: f64::NAN,
        height_range_low: f64::NAN,
        height_range_high: f64::NAN,
        no_data: f64::NAN,
        height_unit: f64::NAN,
        window_east: f64::NAN,
        window_north: f64::NAN,
        window_latitude: f64::NAN,
        window_longitude: f64::NAN,
        window_width: f64::NAN,
        window_depth: f64::NAN,
        pixel_format: std::ptr::null(),
        epsg: 0,
    }
}

fn number(value: f64) -> Option<f64> {
    Some(value).filter(|value| !value.is_nan())
}

fn pair(name: &'static str, values: [f64; 2]) -> Result<Option<[f64; 2]>, InvalidValue> {
    match values.map(f64::is_nan) {
        [false, false] => Ok(Some(values)),
        [true, true] => Ok(None),
        _ => Err(InvalidValue::new(name, "NaN at one end", "given at both or neither")),
    }
}

fn read_window(given: &GwHeightmapOptions) -> Outcome<Option<Window>> {
    let centre = pair("the window's centre", [given.window_east, given.window_north])?;
    let lat_lon = pair("the window's lat_lon", [given.window_latitude, given.window_longitude])?;
    let size = [given.window_width, given.window_depth];
    let is_wanted = centre.or(lat_lon).is_some() || pair("the window's size", size)?.is_some();
    Ok(is_wanted.then_some(Window { centre, lat_lon, size }))
}

/// `pixel_format` must be null or text.
unsafe fn read_options(given: &GwHeightmapOptions) -> Outcome<ReadOptions> {
    let mut options = ReadOptions::default();
    options.width = Some(given.width as usize).filter(|&width| width > 0);
    options.cell_size = number(given.cell_size);
    options.no_data = number(given.no_data);
    options.big_endian = (given.big_endian >= 0).then_some(given.big_endian > 0);
    options.height_range = pair("height_range", [given.height_range_low, given.height_range_high])?;
    options.height_unit = number(given.height_unit);
    options.window = read_window(given)?;
    let epsg =
        given.epsg.try_into().map_err(|_| InvalidValue::new("epsg", given.epsg, "at most 65535"));
    options.epsg = Some(epsg?).filter(|&code| code > 0);
    if !given.pixel_format.is_null() {
        // SAFETY: by this function's contract.
        options.pixel_format = Some(unsafe { text("pixel_format", given.pixel_format) }?.parse()?);
    }
    Ok(options)
}

/// Fills `options` so that all is left to the file. `struct_size` is `sizeof *options`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightmap_options_default(
    options: *mut GwHeightmapOptions,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { Prefix::new("options", options, struct_size) }?
            .write(default_options(struct_size));
        Ok(())
    })
}

/// Reads a `.png`, `.exr`, `.tif`, `.r16`, `.raw`, `.r32`, `.asc` or `.hgt` file as square cells in metres,
/// with its first sample at the origin. If it can be read in more than one way, the message names the
/// option to set. `gaps`, which may be null, gets how many samples had no data and took the nearest
/// height. The caller owns the field until `gw_heightfield_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_read(
    path: *const c_char,
    options: *const GwHeightmapOptions,
    gaps: *mut usize,
    field: *mut GwHeightfield,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (path, options, gaps, field) = unsafe {
            let options = read_options(&growing::read("options", options, default_options(0))?)?;
            (text("path", path)?, options, optional_output(gaps), output("field", field)?)
        };
        let map = Heightmap::read(path.as_ref(), &options)
            .map_err(|error| Failure::new(GW_ERROR_FILE, error))?;
        write_optional(gaps, map.gaps);
        field.write(insert(map.field));
        Ok(())
    })
}
