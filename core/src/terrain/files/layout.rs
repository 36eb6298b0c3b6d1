//! Which of a file's samples are read, and how they become square cells with north at the least z.

use std::ops::Range;

use glam::{BVec2, DAffine2, DMat2, DVec2};

use super::geo::{Crs, GroundFrame};
use super::raster::{Placement, Raster, Region};
use super::warp::Warp;
use super::{FileError, ReadOptions, Window, ambiguous, malformed};
use crate::terrain::heightfield::{GridSize, check_samples};

/// A file is copied as it is if no sample then lies further than this from its place, in cells.
const MAX_DRIFT: f64 = 0.1;

/// A smaller cell is not in metres.
const LEAST_CELL_IN_METRES: f64 = 0.01;

/// A smaller cell may be in degrees, if its coordinates could be a longitude and a latitude.
const GREATEST_CELL_IN_DEGREES: f64 = 0.5;

/// The rectangle inside a file's outline is taken if it has this share of the one around it.
const ENOUGH_COVER: f64 = 0.95;

/// The points along each edge of a file by which its outline is known. An odd number has the middle.
const EDGE_POINTS: u32 = 17;

/// Past this, in metres, the Earth's curve stretches a flat map by over 0.5%.
const MAX_REPROJECTED_SIDE: f64 = 2e6;

pub struct Layout {
    pub size: GridSize,
    /// The samples to read.
    pub region: Region,
    pub method: Method,
}

pub enum Method {
    /// The region is the result, once it is reversed along these axes.
    Copy(BVec2),
    Resample(Warp),
}

/// A file's samples, and the map that they lie on.
struct SampleMap<'a> {
    /// The column and row of the last sample.
    last: DVec2,
    to_map: DAffine2,
    crs: Option<&'a Crs>,
    /// Whether the map is the file's own, and not just metres from its first sample.
    is_mapped: bool,
}

impl Layout {
    pub fn of(raster: &Raster, options: &ReadOptions) -> Result<Self, FileError> {
        if raster.columns < 2 || raster.rows < 2 || options.window.is_none() {
            check_count(raster.columns, raster.rows)?;
        }
        let sheet = SampleMap::of(raster, options)?;
        let middle = match &options.window {
            Some(window) => sheet.middle_of(window)?,
            None => sheet.last / 2.0,
        };
        let extent = options.window.map(|window| DVec2::from(window.size));
        let layout = match options.cell_size {
            Some(cell_size) => {
                let steps = DMat2::from_diagonal(DVec2::new(1.0, -1.0)) * sheet.to_map.matrix2;
                sheet.copied(middle, extent, cell_size, reversed_axes(steps))?
            }
            None => sheet.on_ground(middle, extent)?,
        };
        check_count(layout.size.columns, layout.size.rows)?;
        layout.size.check()?;
        check_samples(layout.region.columns.len(), layout.region.rows.len())?;
        Ok(layout)
    }
}

/// Too many samples can be cured with a window.
fn check_count(columns: usize, rows: usize) -> Result<(), FileError> {
    check_samples(columns, rows).map_err(|error| match columns.min(rows) {
        0 | 1 => error.into(),
        _ => ambiguous(error, "window"),
    })
}

/// `steps` has, as its columns, how far east and south the next column and the next row lie.
fn reversed_axes(steps: DMat2) -> BVec2 {
    BVec2::new(steps.x_axis.x < 0.0, steps.y_axis.y < 0.0)
}

impl<'a> SampleMap<'a> {
    fn of(raster: &'a Raster, options: &ReadOptions) -> Result<Self, FileError> {
        let last = DVec2::new(raster.columns as f64, raster.rows as f64) - 1.0;
        let spaced = |cell: DVec2| DAffine2::from_scale(cell * DVec2::new(1.0, -1.0));
        let (to_map, is_mapped) = match (raster.metadata.placement, options.cell_size) {
            (Some(Placement::Mapped(to_map)), _) => (to_map, true),
            (_, Some(cell_size)) => (spaced(DVec2::splat(cell_size)), false),
            (Some(Placement::Spaced(cell)), None) => (spaced(cell), false),
            (None, None) => {
                let cause = "the file does not say how far apart its samples are";
                return Err(ambiguous(cause, "cell_size"));
            }
        };
        if !to_map.inverse().is_finite() || !to_map.is_finite() {
            return Err(malformed("the file's cells have no size, or its place is not a number"));
        }
        Ok(Self { last, to_map, crs: raster.metadata.crs.as_ref(), is_mapped })
    }

    /// The column and row of a window's middle.
    fn middle_of(&self, window: &Window) -> Result<DVec2, FileError> {
        let on_map = match (window.lat_lon, self.crs.filter(|_| self.is_mapped)) {
            (Some(lat_lon), Some(crs)) => crs.locate(lat_lon, self.point(self.last / 2.0))?,
            (Some(_), None) if self.is_mapped => {
                let cause = "a latitude needs a coordinate system, and the file names none";
                return Err(ambiguous(cause, "epsg"));
            }
            (Some(_), None) => {
                let cause = "the file does not say where on Earth it lies, so a latitude is no use";
                return Err(ambiguous(cause, "window.centre"));
            }
            (None, _) => DVec2::from(window.centre.unwrap_or_default()) * self.axes_of_user(),
        };
        let middle = self.to_map.inverse().transform_point2(on_map);
        if self.holds(middle) { Ok(middle) } else { Err(self.outside("is centred off the file")) }
    }

    fn point(&self, sample: DVec2) -> DVec2 {
        self.to_map.transform_point2(sample)
    }

    /// On no map, users give z, which runs south.
    fn axes_of_user(&self) -> DVec2 {
        DVec2::new(1.0, if self.is_mapped { 1.0 } else { -1.0 })
    }

    /// A window may pass the rim by a cell, so that one of the file's nominal size fits.
    fn holds(&self, sample: DVec2) -> bool {
        sample.cmpge(DVec2::NEG_ONE).all() && sample.cmple(self.last + 1.0).all()
    }

    fn outside(&self, fault: &str) -> FileError {
        let [first, last] = [DVec2::ZERO, self.last]
            .map(|corner| (self.point(corner) * self.axes_of_user() * 1e5).round() / 1e5 + 0.0);
        malformed(format!(
            "the window {fault}, whose corners are ({}, {}) and ({}, {}) in its own coordinates",
            first.x, first.y, last.x, last.y
        ))
    }

    fn copied(
        &self,
        middle: DVec2,
        extent: Option<DVec2>,
        cell_size: f64,
        reversed: BVec2,
    ) -> Result<Layout, FileError> {
        let cells = extent.map_or(self.last, |extent| (extent / cell_size).round());
        let first = (middle - cells / 2.0).round();
        if !self.holds(first) || !self.holds(first + cells) {
            return Err(self.outside("reaches past the file"));
        }
        let region = self.region_between(first, first + cells);
        let size = GridSize { columns: region.columns.len(), rows: region.rows.len(), cell_size };
        Ok(Layout { size, region, method: Method::Copy(reversed) })
    }

    fn region_between(&self, min: DVec2, max: DVec2) -> Region {
        let span = |axis: usize| -> Range<usize> {
            let [first, last] = [min[axis].floor(), max[axis].ceil()];
            first.clamp(0.0, self.last[axis]) as usize
                ..last.clamp(0.0, self.last[axis]) as usize + 1
        };
        Region { columns: span(0), rows: span(1) }
    }

    /// Measures the cells in metres on the ground, and resamples them unless they are square already.
    fn on_ground(&self, middle: DVec2, extent: Option<DVec2>) -> Result<Layout, FileError> {
        self.refuse_unnamed_degrees()?;
        let frame = GroundFrame::around(self.point(middle), self.crs)?;
        if !self.is_mapped && !frame.is_flat() {
            let cause =
                "the size of the file's cells depends on where it lies, which it does not say";
            return Err(ambiguous(cause, "cell_size"));
        }
        let on_ground = |sample: DVec2| frame.measure(self.point(sample));
        let steps = frame.steps(self.to_map.matrix2)?;
        let finest = steps.x_axis.length().min(steps.y_axis.length());
        let reversed = reversed_axes(steps);
        let square = DMat2::from_diagonal(DVec2::select(reversed, DVec2::NEG_ONE, DVec2::ONE));
        let drift = (steps * finest.recip() - square).abs() * self.last;
        if frame.is_flat() && drift.max_element() < MAX_DRIFT {
            return self.copied(middle, extent, finest, reversed);
        }

        let cell_size = if frame.is_flat() { finest } else { to_three_digits(finest) };
        let [min, max] = match extent {
            Some(extent) => [-extent / 2.0, extent / 2.0],
            None => self.rectangle_of_outline(on_ground)?,
        };
        if !frame.is_flat() && (max - min).max_element() > MAX_REPROJECTED_SIDE {
            let cause =
                format!("the land is over {MAX_REPROJECTED_SIDE} m across, and is not flat");
            return Err(ambiguous(cause, "window"));
        }
        let cells = ((max - min) / cell_size).round();
        let [columns, rows] = (cells + 1.0).to_array().map(|count| count as usize);
        let size = GridSize { columns, rows, cell_size };
        let corner = min.midpoint(max) - cells * cell_size / 2.0;
        let from_map = self.to_map.inverse();
        let warp = Warp::new(size, |share| {
            Ok(from_map.transform_point2(frame.locate(corner + share * cells * cell_size)?))
        })?;
        let [least, greatest] = warp.bounds();
        if extent.is_some() && !(self.holds(least) && self.holds(greatest)) {
            return Err(self.outside("reaches past the file"));
        }
        Ok(Layout {
            size,
            region: self.region_between(least, greatest),
            method: Method::Resample(warp),
        })
    }

    fn refuse_unnamed_degrees(&self) -> Result<(), FileError> {
        let cell = self.to_map.matrix2.x_axis.length().min(self.to_map.matrix2.y_axis.length());
        let corners = [DVec2::ZERO, self.last].map(|corner| self.point(corner).abs());
        let is_on_globe = corners.iter().all(|corner| corner.x <= 361.0 && corner.y <= 91.0);
        // A grid that starts at the origin has been given no place at all.
        let is_placed = corners[0].min(corners[1]).max_element() > cell;
        let may_be_degrees = cell < LEAST_CELL_IN_METRES
            || (cell < GREATEST_CELL_IN_DEGREES && is_on_globe && is_placed);
        if self.crs.is_some() || !may_be_degrees {
            return Ok(());
        }
        let cause = format!(
            "the file's cell of {cell} may be in degrees, which have the EPSG code 4326, but it names \
             no coordinate system"
        );
        Err(ambiguous(cause, if self.is_mapped { "epsg or cell_size" } else { "cell_size" }))
    }

    /// The largest rectangle that the file fills, or if that would lose much, the least that holds it.
    fn rectangle_of_outline(
        &self,
        on_ground: impl Fn(DVec2) -> Result<DVec2, FileError>,
    ) -> Result<[DVec2; 2], FileError> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|unit| unit * self.last);
        let mut edges = Vec::new();
        for (from, to) in crate::geometry::plane::sides(&corners) {
            let shares = (0..EDGE_POINTS).map(|step| f64::from(step) / f64::from(EDGE_POINTS - 1));
            let points: Result<Vec<_>, _> =
                shares.map(|share| on_ground(from.lerp(to, share))).collect();
            edges.push(crate::geometry::plane::bounds(&points?));
        }
        let outer = crate::geometry::plane::bounds(edges.as_flattened());
        let inner = [
            edges.iter().map(|edge| edge[1]).fold(DVec2::INFINITY, DVec2::min),
            edges.iter().map(|edge| edge[0]).fold(DVec2::NEG_INFINITY, DVec2::max),
        ];
        let area = |[min, max]: [DVec2; 2]| (max - min).max(DVec2::ZERO).element_product();
        Ok(if area(inner) >= ENOUGH_COVER * area(outer) { inner } else { outer })
    }
}

/// A cell that people can type, and that does not depend on the last bit of a projection.
fn to_three_digits(metres: f64) -> f64 {
    format!("{metres:.2e}").parse().unwrap_or(metres)
}
