//! What each format's module makes of a file: a header at once, and samples when they are asked for.

use std::ops::Range;

use glam::{DAffine2, DVec2};

use super::geo::Crs;
use super::{FileError, malformed};

/// A file whose header has been read.
pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    pub metadata: Metadata,
    pub read: Reader,
}

/// Gives the samples of a region row by row, as they are stored, with NaN in a gap.
pub type Reader = Box<dyn FnOnce(&Region) -> Result<Vec<f32>, FileError>>;

/// A rectangle of a file's samples.
#[derive(Clone, Debug)]
pub struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// What a file, and the files beside it, say about its samples.
#[derive(Default)]
pub struct Metadata {
    /// The value of white, if the samples are a picture's levels.
    pub white: Option<f32>,
    /// The heights of black and white.
    pub height_range: Option<[f64; 2]>,
    /// A height is a sample times the scale, plus the offset, in the unit of height.
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// The unit of height by name, such as "ft".
    pub band_unit: Option<String>,
    pub no_data: Option<f64>,
    pub placement: Option<Placement>,
    pub crs: Option<Crs>,
}

/// Where a file's samples lie.
#[derive(Clone, Copy)]
pub enum Placement {
    /// On no map: just this far apart along x and z.
    Spaced(DVec2),
    /// From a sample's column and row to its point on a map, whose y runs north.
    Mapped(DAffine2),
}

impl Region {
    pub fn sample_count(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Cuts it out of a whole file's samples.
    pub fn crop(&self, samples: &[f32], columns: usize) -> Vec<f32> {
        let lines = samples.chunks_exact(columns).take(self.rows.end).skip(self.rows.start);
        lines.flat_map(|line| &line[self.columns.clone()]).copied().collect()
    }
}

/// Collects one sample for each pixel of 1 to 4 channels. Colour must be grey, or red alone. A pixel
/// with no alpha is a gap.
pub struct Pixels {
    channels: usize,
    samples: Vec<f32>,
    is_grey: bool,
    is_red: bool,
}

impl Pixels {
    pub fn new(channels: usize) -> Self {
        Self { channels, samples: Vec::new(), is_grey: true, is_red: true }
    }

    /// Takes the channels of whole pixels.
    pub fn extend(&mut self, values: impl Iterator<Item = f32>) {
        if self.channels == 1 {
            return self.samples.extend(values);
        }
        let has_alpha = self.channels.is_multiple_of(2);
        for pixel in Vec::from_iter(values).chunks_exact(self.channels) {
            let is_gap = pixel[0].is_nan() || (has_alpha && pixel[self.channels - 1] == 0.0);
            if self.channels > 2 && !is_gap {
                self.is_grey &= pixel[1..3] == [pixel[0]; 2];
                self.is_red &= pixel[1..3] == [0.0; 2];
            }
            self.samples.push(if is_gap { f32::NAN } else { pixel[0] });
        }
    }

    pub fn into_samples(self) -> Result<Vec<f32>, FileError> {
        if self.is_grey || self.is_red {
            Ok(self.samples)
        } else {
            Err(malformed("the image is in colour, but heights and depths are grey"))
        }
    }
}
