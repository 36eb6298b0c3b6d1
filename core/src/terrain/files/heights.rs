//! From a file's samples to heights in metres, decided once for every format.

use super::raster::Metadata;
use super::{FileError, ReadOptions, ambiguous};

/// Values that mark gaps so often that they are not taken as heights unasked.
const USUAL_GAP_MARKS: [f32; 5] = [-9999.0, -99999.0, -32767.0, -32768.0, f32::MIN];

/// A mark past this is near the limit of an f32, and is often written with fewer digits than it has.
const HUGE_MARK: f32 = 1e30;

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// Units that differ by less than this share are the same one, as the two kinds of foot are.
const UNIT_TOLERANCE: f64 = 1e-5;

/// What a file's samples mean.
pub struct HeightScale {
    /// The height of a sample of 0.
    zero: f64,
    metres_per_step: f64,
    gap_marks: Vec<f32>,
    /// The caller has not said what marks a gap, so a value that looks like a mark is refused.
    suspects_marks: bool,
}

impl HeightScale {
    /// A doubt is reported here, before any sample is read.
    pub fn of(metadata: &Metadata, options: &ReadOptions) -> Result<Self, FileError> {
        let [zero, metres_per_step] = zero_and_step(metadata, options)?;
        let declared = metadata.no_data.map(|mark| mark as f32);
        let gap_marks = match options.no_data {
            // A file may hold two marks, and one of the usual ones is never a height.
            Some(given) => {
                let usual = declared.filter(|&mark| is_usual_mark(mark));
                usual.into_iter().chain([given as f32]).collect()
            }
            None => Vec::from_iter(declared),
        };
        Ok(Self { zero, metres_per_step, gap_marks, suspects_marks: options.no_data.is_none() })
    }

    /// Gaps become NaN.
    pub fn apply(&self, samples: &mut [f32]) -> Result<(), FileError> {
        for sample in samples {
            if self.gap_marks.iter().any(|&mark| matches(*sample, mark)) {
                *sample = f32::NAN;
            } else if self.suspects_marks && is_usual_mark(*sample) {
                let cause = format!("the value {sample:e} looks like a gap, not a height");
                return Err(ambiguous(cause, "no_data"));
            } else if self.zero != 0.0 || self.metres_per_step != 1.0 {
                *sample = (self.zero + f64::from(*sample) * self.metres_per_step) as f32;
            }
        }
        Ok(())
    }
}

fn matches(sample: f32, mark: f32) -> bool {
    sample == mark || (mark.abs() > HUGE_MARK && sample.abs() > HUGE_MARK)
}

fn is_usual_mark(sample: f32) -> bool {
    USUAL_GAP_MARKS.iter().any(|&mark| matches(sample, mark))
}

fn zero_and_step(metadata: &Metadata, options: &ReadOptions) -> Result<[f64; 2], FileError> {
    let own_range = metadata.height_range.filter(|_| options.height_unit.is_none());
    if let Some([low, high]) = options.height_range.or(own_range) {
        return Ok([low, (high - low) / f64::from(metadata.white.unwrap_or(1.0))]);
    }
    let unit = match options.height_unit {
        Some(unit) => Some(unit),
        None => declared_unit(metadata)?,
    };
    let is_measured = unit.or(metadata.scale).or(metadata.offset).is_some();
    if let Some(white) = metadata.white.filter(|_| !is_measured) {
        let cause = format!("the file holds levels from 0 to {white}, not metres");
        return Err(ambiguous(cause, "height_range"));
    }
    if unit.is_none() && metadata.crs.as_ref().is_some_and(|crs| crs.may_have_other_heights()) {
        let cause = "the map is not in metres, and the file does not say whether a height of 1 is \
                     0.3048 m or 1 m";
        return Err(ambiguous(cause, "height_unit"));
    }
    let unit = unit.unwrap_or(1.0);
    Ok([metadata.offset.unwrap_or(0.0) * unit, metadata.scale.unwrap_or(1.0) * unit])
}

/// The metres in a unit of height. It is negative where the file holds depths.
fn declared_unit(metadata: &Metadata) -> Result<Option<f64>, FileError> {
    let of_crs = metadata.crs.as_ref().and_then(|crs| crs.height_unit);
    let Some(name) = metadata.band_unit.as_deref().filter(|name| !name.trim().is_empty()) else {
        return Ok(of_crs);
    };
    let cause = match (metres_in(name), of_crs) {
        (Some(of_band), None) => return Ok(Some(of_band)),
        (Some(of_band), Some(of_crs)) if (of_crs.abs() / of_band - 1.0).abs() < UNIT_TOLERANCE => {
            return Ok(Some(of_crs));
        }
        (Some(_), Some(of_crs)) => format!(
            "the heights are in \"{name}\", but their coordinate system has a unit of {of_crs:.4} m"
        ),
        (None, _) => format!("the heights are in \"{name:.40}\", which is not a known unit"),
    };
    Err(ambiguous(cause, "height_unit"))
}

pub(super) fn metres_in(unit: &str) -> Option<f64> {
    let letters: String = unit.to_lowercase().chars().filter(|each| each.is_alphabetic()).collect();
    Some(match &*letters {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "dm" | "decimetre" | "decimetres" | "decimeter" | "decimeters" => 0.1,
        "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 0.01,
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 0.001,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
        "ft" | "foot" | "feet" | "internationalfoot" | "internationalfeet" | "britishfoot" => FOOT,
        "usft" | "ftus" | "footus" | "usfoot" | "usfeet" | "ussurveyfoot" | "ussurveyfeet" => {
            US_SURVEY_FOOT
        }
        _ => return None,
    })
}
