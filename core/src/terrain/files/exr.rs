//! OpenEXR.

use std::io::{BufReader, Cursor, Seek};

use exr::meta::MetaData;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ReadChannels, ReadLayers, WritableImage,
    read,
};

use super::raster::{Metadata, Pixels, Raster, Region};
use super::{FileError, Input, check_file_size, malformed};
use crate::Seekable;
use crate::error::check_range;
use crate::terrain::Heightfield;
use crate::terrain::heightfield::check_samples;

/// A tile, or the lines that are compressed together. It can be larger than the picture.
const MAX_BLOCK_PIXELS: usize = 1 << 24;

pub fn open(Input { file, length }: Input) -> Result<Raster, FileError> {
    // The decoder holds all of the picture, so a window does not raise the limits.
    check_file_size(length)?;
    let mut file = BufReader::new(file);
    let headers = MetaData::read_from_buffered(&mut file, false).map_err(malformed)?.headers;
    // The decoder allocates whatever the headers claim.
    for header in &headers {
        check_samples(header.layer_size.width(), header.layer_size.height())?;
        check_range("the number of channels", header.channels.list.len(), 1..=4)?;
        let block = header.max_block_pixel_size();
        let pixels = block.width().saturating_mul(block.height());
        check_range("the number of pixels in a block", pixels, 0..=MAX_BLOCK_PIXELS)?;
    }
    let first_flat = headers.iter().find(|header| !header.deep);
    let size = first_flat.ok_or_else(|| malformed("the EXR has no flat layer"))?.layer_size;
    let read = move |region: &Region| Ok(region.crop(&decode(file)?, size.width()));
    Ok(Raster {
        columns: size.width(),
        rows: size.height(),
        metadata: Metadata::default(),
        read: Box::new(read),
    })
}

fn decode(mut file: BufReader<Box<dyn Seekable>>) -> Result<Vec<f32>, FileError> {
    file.rewind().map_err(malformed)?;
    let reader = read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer()
        .all_attributes();
    let layer = reader.non_parallel().from_buffered(file).map_err(malformed)?.layer_data;

    let all = &layer.channel_data.list;
    let named = |names: &[&str]| {
        names
            .iter()
            .map(|&name| all.iter().find(|channel| channel.name == *name))
            .collect::<Option<Vec<_>>>()
    };
    let layouts = [&["R", "G", "B", "A"][..], &["R", "G", "B"], &["Y", "A"]];
    let channels = match layouts.into_iter().find_map(named) {
        Some(channels) => channels,
        None if all.len() == 1 => vec![&all[0]],
        None => return Err(malformed("the EXR has neither one channel nor R, G and B")),
    };
    let pixel = |index| {
        channels.iter().map(move |channel| channel.sample_data.value_by_flat_index(index).to_f32())
    };
    let mut pixels = Pixels::new(channels.len());
    for first in (0..layer.size.area()).step_by(layer.size.width()) {
        pixels.extend((first..first + layer.size.width()).flat_map(pixel));
    }
    pixels.into_samples()
}

pub fn encode(field: &Heightfield) -> Result<Vec<u8>, FileError> {
    let channels = AnyChannels::sort(
        vec![AnyChannel::new("Y", FlatSamples::F32(field.heights.clone()))].into(),
    );
    let image = Image::from_encoded_channels(
        (field.columns, field.rows()),
        Encoding::SMALL_LOSSLESS,
        channels,
    );
    let mut bytes = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes).map_err(malformed)?;
    Ok(bytes.into_inner())
}
