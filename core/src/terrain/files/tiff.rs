//! TIFF: its samples, its mask and the blocks that it leaves out. `geo::geotiff` reads where it lies.

use std::io::{BufReader, Cursor, Read, SeekFrom};
use std::sync::Arc;

use parking_lot::Mutex;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;
use tiff_reader::source::TiffSource;
use tiff_reader::{ColorModel, ExtraSample, Ifd, OpenOptions, TiffError, TiffFile};

use super::geo::geotiff;
use super::raster::{Metadata, Pixels, Raster, Region};
use super::{FileError, Input, malformed};
use crate::Seekable;
use crate::terrain::Heightfield;
use crate::terrain::heightfield::check_samples;

const SUBFILE_TYPE: u16 = 254;
const FULL_SIZE_MASK: u32 = 4;
const ORIENTATION: u16 = 274;
const TOP_ROW_FIRST: u16 = 1;

const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

/// The largest strip or tile: one that holds all of the largest heightfield, as floats.
const MAX_BLOCK_BYTES: usize = 257 << 20;
/// All tags together. Each strip or tile takes 16 bytes of it.
const MAX_TAG_BYTES: usize = 32 << 20;

fn failed(error: impl std::fmt::Display) -> FileError {
    malformed(format_args!("TIFF: {error}"))
}

struct Source {
    file: Mutex<Box<dyn Seekable>>,
    length: u64,
}

impl Source {
    fn new(Input { file, length }: Input) -> Arc<Self> {
        Arc::new(Self { file: file.into(), length })
    }
}

impl TiffSource for Source {
    fn len(&self) -> u64 {
        self.length
    }

    fn read_exact_at(&self, offset: u64, length: usize) -> Result<Vec<u8>, TiffError> {
        let read = || {
            if offset.saturating_add(length as u64) > self.length {
                return Err(std::io::Error::other("it is cut short"));
            }
            let mut file = self.file.lock();
            let mut bytes = vec![0; length];
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        read().map_err(|cause| TiffError::Io(cause, "the file".into()))
    }
}

fn parse(source: Arc<Source>) -> Result<TiffFile, FileError> {
    // Each block is read once, so none is cached.
    let mut options = OpenOptions {
        block_cache_bytes: 0,
        decode_output_bytes: MAX_BLOCK_BYTES,
        ..OpenOptions::default()
    };
    options.parse_budgets.max_tag_value_bytes = MAX_TAG_BYTES;
    options.parse_budgets.max_metadata_value_bytes = MAX_TAG_BYTES;
    TiffFile::from_source_with_options(source, options).map_err(failed)
}

pub fn open(input: Input) -> Result<Raster, FileError> {
    let source = Source::new(input);
    let file = Arc::new(parse(source.clone())?);
    let image = file.ifd(0).map_err(failed)?;
    let is_half = image.sample_format().is_ok_and(|formats| formats.contains(&FLOAT))
        && image.bits_per_sample().is_ok_and(|bits| bits.contains(&16));
    let number = if is_half { None } else { Some(NumberType::of(image)?) };
    let channels = channels(image)?;
    let orientation = image.tag(ORIENTATION).and_then(|tag| tag.value.as_u16());
    if orientation.is_some_and(|orientation| orientation != TOP_ROW_FIRST) {
        // Paint programs obey that tag, and programs for maps do not.
        return Err(malformed("the TIFF is marked as turned or flipped: save it upright"));
    }
    let is_inverted =
        matches!(image.color_model(), Ok(ColorModel::Grayscale { white_is_zero: true, .. }));
    let metadata = Metadata { white: number.and_then(|it| it.white), ..geotiff::metadata(image)? };
    let is_mask = |ifd: &Ifd| {
        ifd.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
    };
    let mask = file.ifds().iter().position(is_mask);

    let parsed = file.clone();
    let read = move |region: &Region| {
        let Some(number) = number else { return read_half_floats(&source, channels, region) };
        let mut pixels = Pixels::new(channels);
        for_each_band(&parsed, 0, region, |bytes| {
            pixels.extend(bytes.chunks_exact(number.size).map(number.read));
        })?;
        let mut samples = pixels.into_samples()?;
        if let Some(white) = number.white.filter(|_| is_inverted) {
            samples.iter_mut().for_each(|level| *level = white - *level);
        }
        mark_absent_blocks(parsed.ifd(0).map_err(failed)?, region, &mut samples);
        Ok(samples)
    };
    let raster = Raster {
        columns: image.width() as usize,
        rows: image.height() as usize,
        metadata,
        read: Box::new(read),
    };
    match mask {
        Some(index) => with_mask(raster, file, index),
        None => Ok(raster),
    }
}

/// These are decoded whole, by the other crate.
fn read_half_floats(
    source: &Source,
    channels: usize,
    region: &Region,
) -> Result<Vec<f32>, FileError> {
    let mut file = source.file.lock();
    file.rewind().map_err(failed)?;
    let mut decoder = Decoder::new(BufReader::new(&mut *file)).map_err(failed)?;
    let (columns, rows) = decoder.dimensions().map_err(failed)?;
    check_samples(columns as usize, rows as usize)?;
    let mut pixels = Pixels::new(channels);
    if let DecodingResult::F16(values) = decoder.read_image().map_err(failed)? {
        pixels.extend(values.into_iter().map(f32::from));
    }
    Ok(region.crop(&pixels.into_samples()?, columns as usize))
}

/// Applies a mask that GDAL wrote as a TIFF of its own.
pub fn with_mask_file(raster: Raster, mask: Box<dyn Seekable>) -> Result<Raster, FileError> {
    with_mask(raster, parse(Source::new(Input::new(mask)?))?.into(), 0)
}

/// Where the mask is 0, the raster has a gap.
fn with_mask(raster: Raster, file: Arc<TiffFile>, index: usize) -> Result<Raster, FileError> {
    let layout = file.ifd(index).and_then(Ifd::raster_layout).map_err(failed)?;
    let shape = [layout.width, layout.height, layout.samples_per_pixel, layout.bytes_per_sample];
    if shape != [raster.columns, raster.rows, 1, 1] {
        return Err(malformed("the mask does not have one byte for each sample"));
    }
    let unmasked = raster.read;
    let read = move |region: &Region| {
        let mut samples = unmasked(region)?;
        let mut rest = samples.iter_mut();
        for_each_band(&file, index, region, |mask| {
            let masked = mask.iter().zip(&mut rest).filter(|(known, _)| **known == 0);
            masked.for_each(|(_, sample)| *sample = f32::NAN);
        })?;
        Ok(samples)
    };
    Ok(Raster { read: Box::new(read), ..raster })
}

/// The columns and rows of a tile, or of a strip.
fn block_size(image: &Ifd) -> [usize; 2] {
    let tile = image.tile_width().zip(image.tile_height());
    let (columns, rows) = tile.unwrap_or((image.width(), image.rows_per_strip()));
    [columns, rows].map(|count| count.max(1) as usize)
}

/// Decodes a region a row of blocks at a time, so that its bytes are never all in memory.
fn for_each_band(
    file: &TiffFile,
    index: usize,
    Region { columns, rows }: &Region,
    mut take: impl FnMut(&[u8]),
) -> Result<(), FileError> {
    // Each call looks through the table of blocks, so thin strips are taken many at once.
    let [_, block_rows] = block_size(file.ifd(index).map_err(failed)?);
    let band_rows = 256_usize.next_multiple_of(block_rows);
    let mut first = rows.start;
    while first < rows.end {
        let end = (first + 1).next_multiple_of(band_rows).min(rows.end);
        let bytes = file.read_window_bytes(index, first, columns.start, end - first, columns.len());
        take(&bytes.map_err(failed)?);
        first = end;
    }
    Ok(())
}

/// A sparse file stores nothing for a block that has no data, and the decoder gives zeros.
fn mark_absent_blocks(image: &Ifd, region: &Region, samples: &mut [f32]) {
    let lengths =
        image.tile_byte_counts().or_else(|| image.strip_byte_counts()).unwrap_or_default();
    if !lengths.contains(&0) {
        return;
    }
    let [block_columns, block_rows] = block_size(image);
    let blocks_across = (image.width() as usize).div_ceil(block_columns);
    for (row, line) in region.rows.clone().zip(samples.chunks_mut(region.columns.len())) {
        for (column, sample) in region.columns.clone().zip(line) {
            if lengths.get(row / block_rows * blocks_across + column / block_columns) == Some(&0) {
                *sample = f32::NAN;
            }
        }
    }
}

fn channels(image: &Ifd) -> Result<usize, FileError> {
    let is_alpha = |extra: &ExtraSample| {
        matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
    };
    match image.color_model().map_err(failed)? {
        ColorModel::Grayscale { extra_samples, .. } => match &extra_samples[..] {
            [] => Ok(1),
            [extra] if is_alpha(extra) => Ok(2),
            more => Err(malformed(format!(
                "the TIFF has {} bands: save the one that holds the heights by itself",
                more.len() + 1
            ))),
        },
        ColorModel::Rgb { extra_samples } if extra_samples.len() <= 1 => {
            Ok(3 + extra_samples.len())
        }
        _ => Err(malformed("the TIFF has a palette or inks, but a heightmap is grey")),
    }
}

/// How a sample is stored. Unsigned integers are a picture's levels, and the others measure heights.
#[derive(Clone, Copy)]
struct NumberType {
    size: usize,
    white: Option<f32>,
    read: fn(&[u8]) -> f32,
}

impl NumberType {
    fn of(image: &Ifd) -> Result<Self, FileError> {
        use bytemuck::pod_read_unaligned as get;
        let layout = image.raster_layout().map_err(failed)?;
        let read: fn(&[u8]) -> f32 = match (layout.sample_format, layout.bits_per_sample) {
            (UNSIGNED, 8) => |bytes| bytes[0].into(),
            (UNSIGNED, 9..=16) => |bytes| get::<u16>(bytes).into(),
            (UNSIGNED, 32) => |bytes| get::<u32>(bytes) as f32,
            (SIGNED, 8) => |bytes| get::<i8>(bytes).into(),
            (SIGNED, 16) => |bytes| get::<i16>(bytes).into(),
            (SIGNED, 32) => |bytes| get::<i32>(bytes) as f32,
            (FLOAT, 32) => get::<f32>,
            (FLOAT, 64) => |bytes| (get::<f64>(bytes) as f32).clamp(f32::MIN, f32::MAX),
            (_, bits) => {
                return Err(malformed(format!("a TIFF of {bits} bits is not a heightmap")));
            }
        };
        let white = (1_u64 << layout.bits_per_sample.min(32)) - 1;
        Ok(Self {
            size: layout.bytes_per_sample,
            white: (layout.sample_format == UNSIGNED).then_some(white as f32),
            read,
        })
    }
}

pub fn encode(field: &Heightfield) -> Result<Vec<u8>, FileError> {
    write(field).map_err(failed)
}

fn write(field: &Heightfield) -> Result<Vec<u8>, tiff::TiffError> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes)?;
    let mut image = encoder.new_image::<Gray32Float>(field.columns as u32, field.rows() as u32)?;
    image
        .encoder()
        .write_tag(Tag::ModelPixelScaleTag, &[field.cell_size, field.cell_size, 0.0][..])?;
    image.write_data(&field.heights)?;
    Ok(bytes.into_inner())
}
