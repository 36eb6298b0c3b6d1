//! The part of an upright heightmap that lies over one tile. It is read by position, with no index.

use std::sync::atomic::AtomicU64;

use glam::{Affine2, DAffine2, DMat2, DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};

use super::RIM;
use super::face::{Face, Square};
use super::frame::Frame;
use crate::geometry::{Diagonal, HeightGrid, Shape, placed_bounds};
use crate::ground::cache::{load, load_half};

/// A heightmap is upright if its axes lean by less than this, in radians.
const MAX_LEAN: f64 = 1e-9;
const HEAD_WORDS: usize = 4;

/// Heights with no holes. The triangles of each cell meet on the [`Diagonal::Anti`].
#[derive(Clone, Debug)]
pub struct Window {
    /// From the tile's space to samples.
    to_samples: DAffine2,
    cells: UVec2,
    heights: Vec<f32>,
}

impl Window {
    /// `None` if the heightmap leans, or has a hole or nothing at all here. `budget` is the most
    /// samples to take.
    pub fn new(shape: &Shape, grid: &HeightGrid, frame: &Frame, budget: usize) -> Option<Self> {
        let axes = shape.transform.matrix3;
        let is_level = |axis: DVec3| axis.y.abs() < MAX_LEAN * axis.length();
        let is_upright = axes.y_axis.xz().length() < MAX_LEAN * axes.y_axis.length();
        if !(is_upright && is_level(axes.x_axis) && is_level(axes.z_axis)) {
            return None;
        }
        let to_grid = shape.transform.inverse() * frame.to_world();
        let tile = [DVec3::splat(-RIM), DVec3::splat(1.0 + RIM)];
        let block = grid.cells_in(placed_bounds(&to_grid, tile));
        let [columns, rows] = block.clone();
        let is_usable = (1..=budget).contains(&(columns.len() * rows.len())) && to_grid.is_finite();
        if !(is_usable && shape.stops_rays(axes.y_axis.y > 0.0) && grid.is_whole(&block)) {
            return None;
        }

        let lift = shape.transform.translation.y - frame.origin.y;
        let mut heights = Vec::with_capacity((columns.len() + 1) * (rows.len() + 1));
        for row in rows.start..=rows.end {
            let own = &grid.row(row)[columns.start..=columns.end];
            heights.extend(own.iter().map(|&y| (f64::from(y) * axes.y_axis.y + lift) as f32));
        }
        let cells = UVec2::new(columns.len() as u32, rows.len() as u32);
        let mut to_samples = DAffine2::from_mat2_translation(
            DMat2::from_cols(to_grid.matrix3.x_axis.xz(), to_grid.matrix3.z_axis.xz()),
            to_grid.translation.xz() - DVec2::new(columns.start as f64, rows.start as f64),
        );
        if grid.diagonal() == Diagonal::Main {
            // Reading each row backwards turns one diagonal into the other.
            heights.chunks_mut(columns.len() + 1).for_each(<[f32]>::reverse);
            let backwards = DAffine2::from_cols(-DVec2::X, DVec2::Y, DVec2::X * f64::from(cells.x));
            to_samples = backwards * to_samples;
        }
        Some(Self { to_samples, cells, heights })
    }

    pub fn samples(&self) -> usize {
        self.heights.len()
    }

    /// The least and greatest height of the cells that touch a square, if any do.
    pub fn range_in(&self, square: &Square) -> Option<[f64; 2]> {
        let [min, max] = self.samples_around(&square.shrunk(-RIM));
        let last = self.cells.as_dvec2();
        if max.cmplt(DVec2::ZERO).any() || min.cmpgt(last).any() {
            return None;
        }
        let [first, end] = [min.floor(), max.ceil().min(last)].map(|at| at.as_uvec2());
        let rows = (first.y..=end.y).flat_map(|row| (first.x..=end.x).map(move |at| (at, row)));
        Some(crate::geometry::plane::range(rows.map(|(column, row)| self.height(column, row))))
    }

    /// The triangles over a square, if it lies wholly in one cell.
    pub fn faces_over(&self, square: &Square) -> Option<[Face; 2]> {
        let [min, max] = self.samples_around(&square.shrunk(RIM / 2.0));
        let cell = min.floor();
        let is_inside = cell.cmpge(DVec2::ZERO).all() && cell.cmplt(self.cells.as_dvec2()).all();
        if !(is_inside && max.cmple(cell + 1.0).all()) {
            return None;
        }
        let to_tile = self.to_samples.inverse();
        let [a, b, c, d] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let sample = cell.as_uvec2() + step;
            let at = to_tile.transform_point2(sample.as_dvec2());
            DVec3::new(at.x, self.height(sample.x, sample.y), at.y)
        });
        let is_mirrored = to_tile.matrix2.determinant() < 0.0;
        let triangles = if is_mirrored { [[a, b, c], [b, d, c]] } else { [[a, c, b], [b, c, d]] };
        Some([Face::new(triangles[0])?, Face::new(triangles[1])?])
    }

    pub fn write(&self, words: &mut Vec<u64>) {
        let transform = self.to_samples.to_cols_array().map(|number| number as f32);
        words.extend(bytemuck::cast::<_, [u64; 3]>(transform));
        words.push(bytemuck::cast(self.cells.to_array()));
        words.extend(crate::ground::cache::paired(self.heights.iter().map(|y| y.to_bits())));
    }

    /// The height and the slope, at a point, of the window that starts these words.
    #[inline]
    pub fn read(words: &[AtomicU64], point: Vec2) -> Option<(f32, Vec2)> {
        let [x, z, origin, cells] = load::<HEAD_WORDS>(words, 0)?;
        let to_samples = Affine2::from_cols_array(&bytemuck::cast([x, z, origin]));
        let cells = UVec2::from_array(bytemuck::cast(cells));
        let at = to_samples.transform_point2(point);
        let rim = RIM as f32 * (to_samples.x_axis.abs() + to_samples.y_axis.abs());
        if !(at.cmpge(-rim).all() && at.cmple(cells.as_vec2() + rim).all()) {
            return None;
        }
        let cell = at.as_uvec2().min(cells.saturating_sub(UVec2::ONE));
        let columns = cells.x as usize + 1;
        let first = 2 * HEAD_WORDS + cell.y as usize * columns + cell.x as usize;
        let sample = |step| load_half(words, first + step).map(f32::from_bits);
        let inside = at - cell.as_vec2();
        // Each triangle is the other turned half round, which needs no branch.
        let is_far = inside.element_sum() > 1.0;
        let sign = if is_far { -1.0 } else { 1.0 };
        let corner = sample(usize::from(is_far) * (columns + 1))?;
        let along_x = sample(if is_far { columns } else { 1 })?;
        let along_z = sample(if is_far { 1 } else { columns })?;
        let rise = sign * (Vec2::new(along_x, along_z) - corner);
        let y = corner + rise.dot(inside - f32::from(is_far));
        Some((y, to_samples.matrix2.transpose() * rise))
    }

    fn height(&self, column: u32, row: u32) -> f64 {
        self.heights[(row * (self.cells.x + 1) + column) as usize].into()
    }

    fn samples_around(&self, square: &Square) -> [DVec2; 2] {
        let centre = self.to_samples.transform_point2(square.centre);
        let reach = self.to_samples.matrix2.abs() * DVec2::splat(square.half_side);
        [centre - reach, centre + reach]
    }
}
