//! PNG. Ours carry their scale in a text chunk, so they read back with no options.

use std::io::BufReader;

use glam::DVec2;
use png::{BitDepth, ColorType, Decoder, Encoder, Info, Reader, Transformations};

use super::raster::{Metadata, Pixels, Placement, Raster, Region};
use super::{FileError, Input, ReadOptions, ambiguous, malformed};
use crate::Seekable;
use crate::model::Texture;
use crate::terrain::Heightfield;
use crate::terrain::heightfield::check_samples;

/// Its text is a version, the heights of black and white, and the cell size.
const SCALE_KEYWORD: &str = "Groundwork heightmap";

pub fn open(input: Input, options: &ReadOptions) -> Result<Raster, FileError> {
    let mut decoder = Decoder::new(BufReader::new(input.file));
    decoder.set_transformations(Transformations::EXPAND);
    let reader = decoder.read_info().map_err(malformed)?;
    let info = reader.info();
    Texture::check_palette(info).map_err(malformed)?;
    let is_deep = reader.output_color_type().1 == BitDepth::Sixteen;
    let white = if is_deep { u16::MAX } else { u8::MAX.into() };
    Ok(Raster {
        columns: info.width as usize,
        rows: info.height as usize,
        metadata: Metadata { white: Some(white.into()), ..own_scale(info, options)? },
        read: Box::new(move |region| read(reader, is_deep, region)),
    })
}

fn own_scale(info: &Info, options: &ReadOptions) -> Result<Metadata, FileError> {
    let chunk = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == SCALE_KEYWORD);
    let words = chunk.iter().flat_map(|chunk| chunk.text.split(' '));
    match Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()))[..] {
        [1.0, low, high, cell] => Ok(Metadata {
            height_range: Some([low, high]),
            placement: Some(Placement::Spaced(DVec2::splat(cell))),
            ..Metadata::default()
        }),
        [version, ..] if version > 1.0 && options.height_range.is_none() => {
            let cause = format!("the file's scale is of version {version}, from a later release");
            Err(ambiguous(cause, "height_range"))
        }
        _ => Ok(Metadata::default()),
    }
}

fn read(
    mut reader: Reader<BufReader<Box<dyn Seekable>>>,
    is_deep: bool,
    region: &Region,
) -> Result<Vec<f32>, FileError> {
    let channels = reader.output_color_type().0.samples();
    let channel_size = if is_deep { 2 } else { 1 };
    let pixel_size = channels * channel_size;
    let mut pixels = Pixels::new(channels);
    let mut take = |row: usize, line: &[u8]| {
        if region.rows.contains(&row) {
            let wanted = &line[region.columns.start * pixel_size..region.columns.end * pixel_size];
            let level =
                |bytes: &[u8]| bytes.iter().fold(0.0, |sum, &byte| sum * 256.0 + f32::from(byte));
            pixels.extend(wanted.chunks_exact(channel_size).map(level));
        }
    };
    let Info { width, height, interlaced, .. } = *reader.info();
    if interlaced {
        // No row is whole until the last pass.
        check_samples(width as usize, height as usize)?;
        let mut whole = vec![0; reader.output_buffer_size().unwrap_or_default()];
        reader.next_frame(&mut whole).map_err(malformed)?;
        let lines = whole.chunks_exact(width as usize * pixel_size);
        lines.enumerate().for_each(|(row, line)| take(row, line));
    } else {
        for row in 0..region.rows.end {
            let line = reader.next_row().map_err(malformed)?;
            let line = line.filter(|line| line.data().len() == width as usize * pixel_size);
            take(row, line.ok_or_else(|| malformed("the PNG lacks some of its pixels"))?.data());
        }
    }
    pixels.into_samples()
}

pub fn encode(field: &Heightfield, is_deep: bool) -> Result<Vec<u8>, FileError> {
    let (depth, pixels): (_, Vec<_>) = if is_deep {
        (BitDepth::Sixteen, field.levels(u16::MAX).flat_map(u16::to_be_bytes).collect())
    } else {
        (BitDepth::Eight, field.levels(255).map(|level| level as u8).collect())
    };
    let mut bytes = Vec::new();
    let [low, high] = field.height_range();
    let mut encoder = Encoder::new(&mut bytes, field.columns as u32, field.rows() as u32);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(depth);
    encoder
        .add_text_chunk(SCALE_KEYWORD.into(), format!("1 {low} {high} {}", field.cell_size))
        .map_err(malformed)?;
    let mut writer = encoder.write_header().map_err(malformed)?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).map_err(malformed)?;
    Ok(bytes)
}
