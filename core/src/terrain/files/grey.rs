//! A picture of plain numbers that are not heights, such as a depth camera's.

use std::path::Path;

use super::raster::{Raster, Region};
use super::{FileError, Format, Input, ReadOptions, exr, malformed, png};
use crate::Files;

/// A PNG or an EXR whose header has been read.
pub(crate) struct GreyPicture(Raster);

impl GreyPicture {
    pub(crate) fn open(files: &dyn Files, path: &str) -> Result<Self, FileError> {
        let input = || Input::new(files.open_seekable(path).map_err(malformed)?);
        match Format::of(Path::new(path)) {
            Ok(Format::Png) => png::open(input()?, &ReadOptions::default()).map(Self),
            Ok(Format::Exr) => exr::open(input()?).map(Self),
            _ => Err(malformed("it must be a .png or an .exr file")),
        }
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [self.0.columns, self.0.rows]
    }

    pub(crate) fn has_eight_bits(&self) -> bool {
        self.0.metadata.white == Some(u8::MAX.into())
    }

    /// Row by row as they are stored, with NaN in a gap.
    pub(crate) fn samples(self) -> Result<Vec<f32>, FileError> {
        (self.0.read)(&Region { columns: 0..self.0.columns, rows: 0..self.0.rows })
    }
}
