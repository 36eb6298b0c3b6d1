//! Heightmap files.
//!
//! Each format's module only reads a header, and then the samples that it is asked for. `layout` chooses
//! those samples and the grid that they become, and `heights` turns them into metres.

mod ascii;
mod bare;
mod exr;
mod geo;
mod grey;
mod heights;
mod layout;
mod looks;
mod options;
mod png;
mod raster;
mod reading;
mod srtm;
mod tiff;
mod warp;

use std::fmt::Display;
use std::io::{self, Cursor, SeekFrom};
use std::path::{Path, PathBuf};

use self::geo::companions::Companions;
pub(crate) use self::grey::GreyPicture;
pub use self::options::{PixelFormat, ReadOptions, Window};
pub(super) use self::reading::OpenHeightmap;
use super::Heightfield;
use crate::{Files, InvalidValue, Seekable};

/// The largest file that is read without a window: 1 GiB.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// A heightmap format. The first row is the least z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PNG, written with 16 bits. Any depth is read.
    Png,
    /// PNG, written with 8 bits. Any depth is read.
    Png8,
    /// OpenEXR, written as 32-bit floats.
    Exr,
    /// TIFF or GeoTIFF, written as 32-bit floats.
    Tiff,
    /// `.r16`: bare 16-bit levels.
    R16,
    /// `.raw`: the same, unless its samples look like another [`PixelFormat`].
    Raw,
    /// `.r32`: bare 32-bit floats.
    R32,
    /// An ESRI ASCII grid.
    Ascii,
    /// `.hgt` or `.hgt.zip`: a tile of SRTM, whose name says where it lies. It is never written.
    Srtm,
}

/// What was read from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heightmap {
    /// The heights, with the first sample at the origin.
    pub field: Heightfield,
    /// How many samples had no data, and took the height of the nearest that had.
    pub gaps: usize,
}

/// Why a heightmap was not read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system refused.
    #[error("{path}: {cause}")]
    Io {
        /// The file.
        path: String,
        /// The system's error.
        cause: std::io::Error,
    },
    /// The bytes are not a heightmap.
    #[error("{0}")]
    Malformed(String),
    /// The file can be read in more than one way.
    #[error("{cause}: pass {option}")]
    Ambiguous {
        /// What is unclear.
        cause: String,
        /// The field of [`ReadOptions`] that settles it, or two with "or" between them.
        option: &'static str,
    },
    /// A size or value is past its limit.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
}

fn malformed(cause: impl Display) -> FileError {
    FileError::Malformed(cause.to_string())
}

fn ambiguous(cause: impl Display, option: &'static str) -> FileError {
    FileError::Ambiguous { cause: cause.to_string(), option }
}

fn io_error(path: &Path) -> impl Fn(std::io::Error) -> FileError {
    move |cause| FileError::Io { path: path.display().to_string(), cause }
}

impl Format {
    /// The format that a file's extension names, in any case.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match &*extension {
            "png" => Self::Png,
            "exr" => Self::Exr,
            "tif" | "tiff" => Self::Tiff,
            "r16" => Self::R16,
            "raw" => Self::Raw,
            "r32" => Self::R32,
            "asc" => Self::Ascii,
            "hgt" => Self::Srtm,
            "zip" if path.to_string_lossy().to_lowercase().ends_with(".hgt.zip") => Self::Srtm,
            _ => {
                let known = "png, exr, tif, tiff, r16, raw, r32, asc, hgt or hgt.zip";
                return Err(
                    InvalidValue::new("the extension", format!("\"{extension}\""), known).into()
                );
            }
        })
    }
}

/// Opens a heightmap or a file beside it.
type Opener<'a> = &'a dyn Fn(&Path) -> io::Result<Box<dyn Seekable>>;

/// An open file, at its start.
struct Input {
    file: Box<dyn Seekable>,
    length: u64,
}

impl Input {
    fn new(mut file: Box<dyn Seekable>) -> Result<Self, FileError> {
        let length = file.seek(SeekFrom::End(0)).map_err(malformed)?;
        file.rewind().map_err(malformed)?;
        Ok(Self { file, length })
    }
}

fn check_file_size(length: u64) -> Result<(), InvalidValue> {
    crate::error::check_range("the file's size in bytes", length, 0..=MAX_FILE_BYTES)
}

impl Heightmap {
    /// Reads a file in the format that its extension names, with its [companions](Self::companions).
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, FileError> {
        let open = |path: &Path| Ok(Box::new(crate::files::open_file(path)?) as _);
        OpenHeightmap::new(path, Format::of(path)?, &open, options)?.read()
    }

    /// Likewise, from an engine's own files.
    pub fn read_from(
        files: &dyn Files,
        path: &str,
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        OpenHeightmap::in_files(files, path, options)?.read()
    }

    /// Reads a file's bytes, which have no name and no companions.
    pub fn decode(bytes: &[u8], format: Format, options: &ReadOptions) -> Result<Self, FileError> {
        let nameless = Path::new("");
        let open = |path: &Path| match path == nameless {
            true => Ok(Box::new(Cursor::new(bytes.to_vec())) as _),
            false => Err(io::ErrorKind::NotFound.into()),
        };
        OpenHeightmap::new(nameless, format, &open, options)?.read()
    }

    /// The files that are read with a heightmap if they exist, such as its `.prj`. Ship them with it.
    pub fn companions(path: &Path) -> Vec<PathBuf> {
        let companions = Format::of(path).ok().and_then(|format| Companions::of(path, format));
        companions.map(Companions::into_paths).unwrap_or_default()
    }
}

impl Heightfield {
    /// The field as a file. Levels span its [`height_range`](Self::height_range); the origin is not kept.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, FileError> {
        match format {
            Format::Png => png::encode(self, true),
            Format::Png8 => png::encode(self, false),
            Format::Exr => exr::encode(self),
            Format::Tiff => tiff::encode(self),
            Format::R16 | Format::Raw => {
                Ok(self.levels(u16::MAX).flat_map(u16::to_le_bytes).collect())
            }
            Format::R32 => Ok(self.heights.iter().flat_map(|y| y.to_le_bytes()).collect()),
            Format::Ascii => Ok(ascii::encode(self).into_bytes()),
            Format::Srtm => Err(malformed("an SRTM tile can be read, but not written")),
        }
    }

    /// Writes a file in the format that its extension names. It replaces an old one whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let bytes = self.encode(Format::of(path)?)?;
        crate::output::replace(path, &bytes).map_err(io_error(path))
    }

    fn levels(&self, white: u16) -> impl Iterator<Item = u16> {
        let [low, high] = self.height_range();
        let scale = if high > low { f64::from(white) / (high - low) } else { 0.0 };
        self.heights.iter().map(move |&y| ((f64::from(y) - low) * scale + 0.5) as u16)
    }
}
