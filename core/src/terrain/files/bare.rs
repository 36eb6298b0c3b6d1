//! Samples with no header.

use std::io::{Read, SeekFrom};

use super::raster::{Metadata, Pixels, Raster, Region};
use super::{FileError, Format, Input, PixelFormat, ReadOptions, ambiguous, looks, malformed};

/// So many bytes from the middle of a file are enough to tell how it looks.
const EXCERPT_BYTES: u64 = 1 << 20;

/// The bytes in a pixel of each format other than 16-bit grey.
const OTHER_PIXEL_SIZES: [u64; 4] = [1, 3, 4, 6];

impl PixelFormat {
    fn channels(self) -> usize {
        match self {
            Self::Grey8 | Self::Grey16 | Self::Signed16 | Self::Float32 => 1,
            Self::GreyAlpha8 | Self::GreyAlpha16 => 2,
            Self::Rgb8 | Self::Rgb16 => 3,
            Self::Rgba8 | Self::Rgba16 => 4,
        }
    }

    fn channel_size(self) -> usize {
        match self {
            Self::Grey8 | Self::GreyAlpha8 | Self::Rgb8 | Self::Rgba8 => 1,
            Self::Float32 => 4,
            _ => 2,
        }
    }

    fn pixel_size(self) -> usize {
        self.channels() * self.channel_size()
    }

    fn white(self) -> Option<f32> {
        match (self, self.channel_size()) {
            (Self::Signed16 | Self::Float32, _) => None,
            (_, 1) => Some(u8::MAX.into()),
            _ => Some(u16::MAX.into()),
        }
    }

    /// Every channel of every pixel.
    fn values(self, bytes: &[u8], is_big_endian: bool) -> impl Iterator<Item = f32> {
        bytes.chunks_exact(self.channel_size()).map(move |channel| {
            let append = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
            let bits = if is_big_endian {
                channel.iter().fold(0, append)
            } else {
                channel.iter().rev().fold(0, append)
            };
            match self {
                Self::Float32 => f32::from_bits(bits),
                Self::Signed16 => (bits as i16).into(),
                _ => bits as f32,
            }
        })
    }
}

pub fn open(mut input: Input, format: Format, options: &ReadOptions) -> Result<Raster, FileError> {
    let usual = if format == Format::R32 { PixelFormat::Float32 } else { PixelFormat::Grey16 };
    let pixel_format = options.pixel_format.unwrap_or(usual);
    let is_in_doubt = format == Format::Raw && options.pixel_format.is_none();
    if is_in_doubt && options.width.is_none() {
        check_depth(input.length)?;
    }
    let columns = count_columns(input.length, pixel_format, options.width)?;

    let excerpt = excerpt(&mut input, pixel_format)?;
    let first_channel = |is_big_endian| {
        Vec::from_iter(
            pixel_format.values(&excerpt, is_big_endian).step_by(pixel_format.channels()),
        )
    };
    let is_big_endian = options.big_endian == Some(true);
    let looks_swapped =
        options.big_endian.is_none() && looks::swapped(&first_channel(false), &first_channel(true));
    let doubt = is_in_doubt.then(|| looks::unlike_grey16(&first_channel(is_big_endian))).flatten();
    if looks_swapped {
        let cause = "the samples are smooth only with their bytes swapped";
        let option = if is_in_doubt { "big_endian or pixel_format" } else { "big_endian" };
        return Err(ambiguous(cause, option));
    }
    if let Some(other) = doubt {
        let cause = format!("the samples look like {other}, and not like 16-bit grey (grey16)");
        return Err(ambiguous(cause, "pixel_format"));
    }
    Ok(rows_of(input, columns, pixel_format, is_big_endian))
}

/// A file that is whole rows of so many pixels.
pub fn rows_of(input: Input, columns: usize, format: PixelFormat, is_big_endian: bool) -> Raster {
    let Input { mut file, length } = input;
    let pixel_size = format.pixel_size();
    let read = move |region: &Region| {
        let mut pixels = Pixels::new(format.channels());
        let mut line = vec![0; region.columns.len() * pixel_size];
        for row in region.rows.clone() {
            let start =
                (row as u64 * columns as u64 + region.columns.start as u64) * pixel_size as u64;
            file.seek(SeekFrom::Start(start)).map_err(malformed)?;
            file.read_exact(&mut line).map_err(malformed)?;
            pixels.extend(format.values(&line, is_big_endian));
        }
        pixels.into_samples()
    };
    Raster {
        columns,
        rows: (length / pixel_size as u64 / columns.max(1) as u64) as usize,
        metadata: Metadata { white: format.white(), ..Metadata::default() },
        read: Box::new(read),
    }
}

fn is_square(length: u64, pixel_size: u64) -> bool {
    (length / pixel_size).isqrt().pow(2) * pixel_size == length
}

/// Refuses a length that makes a square of other pixels, and none of 16-bit grey.
fn check_depth(length: u64) -> Result<(), FileError> {
    let other = OTHER_PIXEL_SIZES.into_iter().find(|&size| is_square(length, size));
    match other.filter(|_| !is_square(length, 2)) {
        Some(size) => Err(ambiguous(
            format!("{length} bytes make a square of {}-bit pixels, but none of 16 bits", 8 * size),
            "pixel_format or width",
        )),
        None => Ok(()),
    }
}

fn count_columns(
    length: u64,
    format: PixelFormat,
    width: Option<usize>,
) -> Result<usize, FileError> {
    let pixel_size = format.pixel_size() as u64;
    let bits = 8 * pixel_size;
    if !length.is_multiple_of(pixel_size) {
        let cause = format!("{length} bytes are not a whole number of {bits}-bit samples");
        return Err(ambiguous(cause, "pixel_format"));
    }
    let count = length / pixel_size;
    match width {
        Some(width) if count.is_multiple_of(width as u64) => Ok(width),
        Some(width) => Err(malformed(format!("{count} samples do not make rows of {width}"))),
        None if is_square(length, pixel_size) => Ok(count.isqrt() as usize),
        None => {
            Err(ambiguous(format!("{count} samples of {bits} bits do not make a square"), "width"))
        }
    }
}

/// The middle, since the corner of a map is often sea.
fn excerpt(input: &mut Input, format: PixelFormat) -> Result<Vec<u8>, FileError> {
    // Whole pixels of any format, since this one may be wrong.
    let alignment = 24 * format.pixel_size() as u64;
    let start = input.length.saturating_sub(EXCERPT_BYTES) / 2 / alignment * alignment;
    let mut bytes = Vec::new();
    input.file.seek(SeekFrom::Start(start)).map_err(malformed)?;
    (&mut input.file).take(EXCERPT_BYTES).read_to_end(&mut bytes).map_err(malformed)?;
    Ok(bytes)
}
