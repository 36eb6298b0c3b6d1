//! Bare samples with no header.

use super::{FileError, Raster, ReadOptions, ambiguous, malformed};
use crate::terrain::heightfield::check_samples;

pub fn decode_levels(bytes: &[u8], options: &ReadOptions) -> Result<Raster, FileError> {
    let raster = decode(bytes, options, |sample| u16::from_le_bytes(sample).into())?;
    Ok(Raster { white: Some(u16::MAX.into()), ..raster })
}

pub fn decode_floats(bytes: &[u8], options: &ReadOptions) -> Result<Raster, FileError> {
    decode(bytes, options, f32::from_le_bytes)
}

fn decode<const N: usize>(
    bytes: &[u8],
    options: &ReadOptions,
    little: fn([u8; N]) -> f32,
) -> Result<Raster, FileError> {
    let (stored, []) = bytes.as_chunks::<N>() else {
        return Err(malformed(format!(
            "{} bytes are not a whole number of {}-bit samples",
            bytes.len(),
            8 * N
        )));
    };
    let (count, columns) = (stored.len(), options.width.unwrap_or(stored.len().isqrt()));
    if options.width.is_none() && columns * columns != count {
        return Err(ambiguous(
            format!("{count} samples of {} bits do not make a square", 8 * N),
            "width",
        ));
    }
    if !count.is_multiple_of(columns) {
        return Err(malformed(format!("{count} samples do not make rows of {columns}")));
    }
    check_samples(columns, count / columns.max(1))?;

    let read = |is_big: bool| {
        stored.iter().map(move |&sample| {
            little(if is_big { std::array::from_fn(|at| sample[N - 1 - at]) } else { sample })
        })
    };
    if options.big_endian.is_none() && looks_swapped(read(false), read(true)) {
        return Err(ambiguous(
            "the samples are smooth only with their bytes swapped",
            "big_endian",
        ));
    }
    Ok(Raster {
        columns,
        samples: read(options.big_endian == Some(true)).collect(),
        ..Raster::default()
    })
}

/// Land changes little from one sample to the next, compared with its whole range. With its bytes
/// swapped it is noise.
fn looks_swapped(little: impl Iterator<Item = f32>, big: impl Iterator<Item = f32>) -> bool {
    fn roughness(samples: impl Iterator<Item = f32>) -> f64 {
        let values: Vec<_> =
            samples.take(1 << 20).filter(|value| value.is_finite()).map(f64::from).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let steps: f64 = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
        steps / values.iter().map(|value| (value - mean).abs()).sum::<f64>()
    }
    let (little, big) = (roughness(little), roughness(big));
    little > 0.7 && big < little / 4.0
}
