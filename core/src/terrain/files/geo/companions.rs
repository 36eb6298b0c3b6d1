//! The files beside a heightmap that say where it lies, what its units are, and which samples it lacks.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};

use super::prj;
use crate::Seekable;
use crate::terrain::files::raster::{Metadata, Placement, Raster};
use crate::terrain::files::{FileError, Format, Opener, io_error, malformed, tiff};

/// GDAL keeps histograms in its XML, so it may be far longer than the others.
const MAX_TEXT_BYTES: u64 = 4 << 20;

/// The companions that a heightmap may have.
pub struct Companions {
    /// Where a picture lies.
    world_files: Vec<PathBuf>,
    coordinate_system: PathBuf,
    /// Whatever GDAL could not store in the file itself.
    gdal_metadata: PathBuf,
    mask: PathBuf,
}

impl Companions {
    /// Only a file with a name, in a format that maps are published in, has any.
    pub fn of(path: &Path, format: Format) -> Option<Self> {
        let world_extensions: &[&str] = match format {
            Format::Tiff => &["tfw", "wld"],
            Format::Png | Format::Png8 => &["pgw", "wld"],
            Format::Ascii => &[],
            _ => return None,
        };
        path.file_name()?;
        let is_upper = path.extension().is_some_and(|own| own.to_ascii_uppercase() == own);
        let beside = |extension: &str| {
            path.with_extension(if is_upper { extension.to_uppercase() } else { extension.into() })
        };
        Some(Self {
            world_files: world_extensions.iter().map(|extension| beside(extension)).collect(),
            coordinate_system: beside("prj"),
            gdal_metadata: path.with_added_extension("aux.xml"),
            mask: path.with_added_extension("msk"),
        })
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        [self.world_files, vec![self.coordinate_system, self.gdal_metadata, self.mask]].concat()
    }

    /// As in GDAL, its own XML overrides the file, and the file overrides the others.
    pub fn apply(&self, mut raster: Raster, open: Opener) -> Result<Raster, FileError> {
        let metadata = &mut raster.metadata;
        for path in &self.world_files {
            if metadata.placement.is_none()
                && let Some(text) = read_text(path, open)?
            {
                metadata.placement = Some(world_file(&text).ok_or_else(|| broken(path))?);
            }
        }
        if let Some(text) = read_text(&self.gdal_metadata, open)? {
            apply_gdal_metadata(&text, metadata).ok_or_else(|| broken(&self.gdal_metadata))?;
        }
        // A file on no map may be our own conversion of the one that the `.prj` belongs to.
        if metadata.crs.is_none() && matches!(metadata.placement, Some(Placement::Mapped(_))) {
            metadata.crs = read_text(&self.coordinate_system, open)?.map(|text| prj::parse(&text));
        }
        match open_if_there(&self.mask, open)? {
            Some(mask) => {
                tiff::with_mask_file(raster, mask).map_err(|cause| in_file(&self.mask, cause))
            }
            None => Ok(raster),
        }
    }
}

fn in_file(path: &Path, cause: impl std::fmt::Display) -> FileError {
    malformed(format_args!(
        "{}, beside it: {cause}",
        path.file_name().unwrap_or_default().display()
    ))
}

fn broken(path: &Path) -> FileError {
    in_file(path, "it cannot be read")
}

fn open_if_there(path: &Path, open: Opener) -> Result<Option<Box<dyn Seekable>>, FileError> {
    match open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some).map_err(io_error(path)),
    }
}

fn read_text(path: &Path, open: Opener) -> Result<Option<String>, FileError> {
    let Some(file) = open_if_there(path, open)? else { return Ok(None) };
    let mut bytes = Vec::new();
    file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes).map_err(io_error(path))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    Ok(Some(text.into_owned()).filter(|text| !text.trim().is_empty()))
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let numbers: Option<Vec<_>> =
        words.take(6).map(|word| word.trim().replace(',', ".").parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The steps to the next column and to the next row, and the middle of the first pixel.
fn world_file(text: &str) -> Option<Placement> {
    Some(Placement::Mapped(DAffine2::from_cols_array(&six_numbers(text.split_whitespace())?)))
}

fn apply_gdal_metadata(text: &str, metadata: &mut Metadata) -> Option<()> {
    let xml = roxmltree::Document::parse(text).ok()?;
    let value = |name: &str| {
        let element = xml.descendants().find(|node| node.has_tag_name(name))?;
        element.text().map(str::trim).filter(|text| !text.is_empty())
    };
    let number = |name: &str| value(name).and_then(|text| text.parse().ok());
    metadata.scale = number("Scale").or(metadata.scale);
    metadata.offset = number("Offset").or(metadata.offset);
    metadata.no_data = number("NoDataValue").or(metadata.no_data);
    metadata.band_unit = value("UnitType").map(Into::into).or(metadata.band_unit.take());
    metadata.crs = value("SRS").map(prj::parse).or(metadata.crs.take());
    if let Some(transform) = value("GeoTransform") {
        let [x, a, b, y, c, d] = six_numbers(transform.split(','))?;
        let from_corner = DAffine2::from_cols_array(&[a, c, b, d, x, y]);
        let to_middle = DAffine2::from_translation(DVec2::splat(0.5));
        metadata.placement = Some(Placement::Mapped(from_corner * to_middle));
    }
    Some(())
}
