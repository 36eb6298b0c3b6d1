//! Tells whether the samples of a bare file look like land, to catch one that is being misread.

/// The [`roughness`] of land is far below this, and that of noise about twice it.
const NOISY: f64 = 0.7;

/// Fewer samples than this show nothing.
const ENOUGH_SAMPLES: usize = 64;

/// A byte that changes by more than this has wrapped round.
const WRAP: u8 = 128;

/// Land changes little from one sample to the next, compared with its whole range. Flat land gives NaN.
fn roughness(samples: &[f32]) -> f64 {
    let finite = samples.iter().filter(|value| value.is_finite());
    let values = Vec::from_iter(finite.map(|&value| f64::from(value)));
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    total_change(&values) / values.iter().map(|value| (value - mean).abs()).sum::<f64>()
}

fn total_change(values: &[f64]) -> f64 {
    values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum()
}

/// With its bytes swapped, land is noise.
pub fn swapped(little_endian: &[f32], big_endian: &[f32]) -> bool {
    let little = roughness(little_endian);
    little > NOISY && roughness(big_endian) < little / 4.0
}

/// What else some 16-bit levels may be.
pub fn unlike_grey16(samples: &[f32]) -> Option<&'static str> {
    let levels = Vec::from_iter(samples.iter().map(|&level| level as u16));
    if levels.len() < ENOUGH_SAMPLES || levels.iter().all(|&level| level == levels[0]) {
        None
    } else if is_smoother_signed(&levels) {
        Some("signed metres (signed16)")
    } else if has_repeated_channels(&levels) || has_interleaved_channels(&levels) {
        Some("floats or several channels (such as float32 or rgba8)")
    } else if has_independent_bytes(&levels) {
        Some("8-bit pixels (such as grey_alpha8 or grey8)")
    } else {
        (roughness(samples) > NOISY).then_some("noise, as floats or several channels would")
    }
}

/// A signed height that passes through 0 leaps the whole range of an unsigned one.
fn is_smoother_signed(levels: &[u16]) -> bool {
    let unsigned = Vec::from_iter(levels.iter().map(|&level| f64::from(level)));
    let signed = Vec::from_iter(levels.iter().map(|&level| f64::from(level.cast_signed())));
    total_change(&signed) < total_change(&unsigned) / 2.0
}

/// Grey stored as colour has each level two or three times.
fn has_repeated_channels(levels: &[u16]) -> bool {
    [2, 3].into_iter().any(|channels| {
        levels.chunks_exact(channels).all(|pixel| pixel.iter().all(|&level| level == pixel[0]))
    })
}

/// Land is more like its neighbour than like a sample further on. A channel is not.
fn has_interleaved_channels(levels: &[u16]) -> bool {
    let change = |apart: usize| -> u64 {
        levels.iter().zip(&levels[apart..]).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
    };
    [2, 3, 4].into_iter().any(|channels| 2 * change(channels) < change(1))
}

/// In a 16-bit level the low byte wraps round as the high one changes. In two channels it does not.
fn has_independent_bytes(levels: &[u16]) -> bool {
    let bytes = Vec::from_iter(levels.iter().map(|level| level.to_le_bytes()));
    // An 8-bit picture is widened by repeating its bytes, or by adding a low byte.
    let is_widened = bytes.iter().all(|[low, high]| low == high)
        || bytes.iter().all(|[low, _]| *low == bytes[0][0]);
    // Gentle land may stay within 256 levels.
    let is_gentle = bytes.iter().all(|[_, high]| *high == bytes[0][1] && *high != u8::MAX);
    let is_alpha = bytes.iter().all(|[_, high]| [0, u8::MAX].contains(high))
        && bytes.iter().any(|[low, high]| *high == u8::MAX && *low != u8::MAX);
    let carries = bytes.windows(2).filter(|pair| pair[0][1] != pair[1][1]);
    let wraps = carries.clone().filter(|pair| pair[0][0].abs_diff(pair[1][0]) > WRAP);
    // Even where the low byte is noise, one step in four is that long.
    !is_widened && !is_gentle && (is_alpha || 20 * wraps.count() <= carries.count())
}
