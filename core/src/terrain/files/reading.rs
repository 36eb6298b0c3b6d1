//! Reads a heightmap in two steps, so that its size is known before any of its samples are read.

use std::path::Path;

use glam::{BVec2, DVec2};

use super::geo::Crs;
use super::geo::companions::Companions;
use super::heights::HeightScale;
use super::layout::{Layout, Method};
use super::raster::{Metadata, Placement, Raster, Reader};
use super::{
    FileError, Format, Heightmap, Input, Opener, ReadOptions, ascii, bare, check_file_size, exr,
    io_error, malformed, png, srtm, tiff,
};
use crate::terrain::gaps::{self, FilledGaps};
use crate::terrain::heightfield::{GridSize, Heightfield};
use crate::{Files, InvalidValue};

/// A heightmap of which only the header has been read, and found to leave no doubt.
pub struct OpenHeightmap {
    layout: Layout,
    scale: HeightScale,
    read: Reader,
}

impl OpenHeightmap {
    pub fn in_files(
        files: &dyn Files,
        path: &str,
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        let open = |path: &Path| files.open_seekable(&path.to_string_lossy());
        Self::new(path.as_ref(), Format::of(path.as_ref())?, &open, options)
    }

    pub(super) fn new(
        path: &Path,
        format: Format,
        open: Opener,
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        options.validate()?;
        let input = Input::new(open(path).map_err(io_error(path))?)?;
        if options.window.is_none() {
            check_file_size(input.length)?;
        }
        let mut raster = read_header(input, path, format, options)?;
        if let Some(companions) = Companions::of(path, format) {
            raster = companions.apply(raster, open)?;
        }
        if let Some(code) = options.epsg {
            replace_crs(&mut raster.metadata, code)?;
        }
        let layout = Layout::of(&raster, options)?;
        Ok(Self { layout, scale: HeightScale::of(&raster.metadata, options)?, read: raster.read })
    }

    pub fn size(&self) -> GridSize {
        self.layout.size
    }

    pub fn read(self) -> Result<Heightmap, FileError> {
        let Layout { size, region, method } = self.layout;
        let mut heights = (self.read)(&region)?;
        if heights.len() != region.sample_count() {
            return Err(malformed("the file lacks some of its samples"));
        }
        self.scale.apply(&mut heights)?;
        if heights.iter().all(|height| height.is_nan()) {
            return Err(malformed("no sample has a height"));
        }
        let columns = region.columns.len();
        let filled = match method {
            Method::Copy(reversed) => {
                reverse(&mut heights, columns, reversed);
                gaps::fill(&mut heights, columns)
            }
            Method::Resample(warp) => {
                let in_file = gaps::fill(&mut heights, columns).map(|(count, index)| {
                    let column = region.columns.start + index % columns;
                    let row = region.rows.start + index / columns;
                    (count, warp.nearest_to(DVec2::new(column as f64, row as f64)))
                });
                heights = warp.apply(&heights, &region);
                // The corners of a file that is turned or sheared.
                let outside = gaps::fill(&mut heights, size.columns);
                in_file
                    .into_iter()
                    .chain(outside)
                    .reduce(|first, second| (first.0 + second.0, first.1))
            }
        };
        let mut field = Heightfield::new(size.columns, size.cell_size, heights)?;
        field.filled_gaps =
            filled.map(|(count, index)| FilledGaps { count, offset: field.point(index) });
        Ok(Heightmap { field, gaps: filled.map_or(0, |(count, _)| count) })
    }
}

fn read_header(
    input: Input,
    path: &Path,
    format: Format,
    options: &ReadOptions,
) -> Result<Raster, FileError> {
    match format {
        Format::Png | Format::Png8 => png::open(input, options),
        Format::Exr => exr::open(input),
        Format::Tiff => tiff::open(input),
        Format::R16 | Format::Raw | Format::R32 => bare::open(input, format, options),
        Format::Ascii => ascii::open(input),
        Format::Srtm => srtm::open(input, path),
    }
}

fn replace_crs(metadata: &mut Metadata, code: u16) -> Result<(), InvalidValue> {
    if !matches!(metadata.placement, Some(Placement::Mapped(_))) {
        return Err(InvalidValue::new("epsg", code, "left out for a file that has no coordinates"));
    }
    let mut crs = Crs::from_epsg(code);
    crs.height_unit = crs.height_unit.or(metadata.crs.take().and_then(|own| own.height_unit));
    metadata.crs = Some(crs);
    Ok(())
}

fn reverse(heights: &mut [f32], columns: usize, axes: BVec2) {
    // Reversing all of them reverses both axes.
    if axes.y {
        heights.reverse();
    }
    if axes.x != axes.y {
        heights.chunks_mut(columns).for_each(<[f32]>::reverse);
    }
}
