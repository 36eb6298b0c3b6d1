//! A cloud's points summed in the cells of a grid, so that memory follows the room and not their number.

use std::io::BufReader;
use std::ops::RangeInclusive;

use glam::{DVec3, IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::ply::{Point, Points};
use crate::scan::{MAX_REACH, Recipe, origin_near};
use crate::{Files, InvalidValue, Job, RecipeError};

const MAX_CELLS: usize = 2_000_000;
/// The longest side of a room, or of a building, in metres.
const PLAUSIBLE_SIZE: RangeInclusive<f64> = 0.5..=500.0;
/// Cells grow by this factor until under this share of the points are alone in theirs...
const GROWTH: f32 = 1.4;
const MAX_LONELY_SHARE: f64 = 0.12;
/// ...but not beyond this many metres.
const MAX_SIDE: f32 = 0.7;

/// Sums over the points in a cell.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    count: f64,
    position: DVec3,
    normal: Vec3,
    colour: Vec3,
}

pub struct Cells {
    pub side: f32,
    cells: FxHashMap<IVec3, Cell>,
}

impl Cell {
    pub fn count(&self) -> f32 {
        self.count as f32
    }

    pub fn centre(&self) -> Vec3 {
        (self.position / self.count).as_vec3()
    }

    pub fn colour(&self) -> Vec3 {
        self.colour / self.count()
    }

    /// None if the file has no normals, or if they point all ways here.
    pub fn normal(&self) -> Option<Vec3> {
        (self.normal.length() > self.count() / 2.0).then(|| self.normal.normalize())
    }
}

impl Cells {
    /// The cells, and the origin that they are measured from.
    pub fn read(
        recipe: &Recipe,
        files: &dyn Files,
        side: f32,
        job: Job,
    ) -> Result<(Self, DVec3), RecipeError> {
        let refuse = |cause: String| RecipeError::file(&recipe.input, cause);
        let file = files.open(&recipe.input).map_err(|cause| refuse(cause.to_string()))?;
        let mut points = Points::open(BufReader::with_capacity(1 << 16, file)).map_err(refuse)?;
        let unit = recipe.unit.unwrap_or(1.0);
        let mut cells = Self { side, cells: FxHashMap::default() };
        let mut origin = None;
        let mut bounds = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        let total = points.count;
        for done in 0..total {
            job.part(0.0, 0.3, |job| job.passing(done, total))?;
            let Point { position, normal, colour } = points.next_point().map_err(refuse)?;
            // A scanner writes NaN for a ray that met nothing.
            if !position.is_finite() {
                continue;
            }
            let position = position * unit;
            bounds = [bounds[0].min(position), bounds[1].max(position)];
            check_size(bounds, 0.0).map_err(refuse)?;
            let position = position - *origin.get_or_insert_with(|| origin_near(position));
            let position = position.clamp(DVec3::splat(-MAX_REACH), DVec3::splat(MAX_REACH));
            cells.add(Cell { count: 1.0, position, normal: normal.normalize_or_zero(), colour });
            if cells.cells.len() > MAX_CELLS {
                let allowed = format!("at most {MAX_CELLS}: raise voxel_size");
                Err(InvalidValue::new("the number of cells with points", "more", allowed))?;
            }
        }
        let origin = origin.ok_or_else(|| refuse("it has no points".into()))?;
        check_size(bounds, *PLAUSIBLE_SIZE.start()).map_err(refuse)?;
        Ok((cells, origin))
    }

    fn add(&mut self, more: Cell) {
        let cell = self.cells.entry((more.centre() / self.side).floor().as_ivec3()).or_default();
        cell.count += more.count;
        cell.position += more.position;
        cell.normal += more.normal;
        cell.colour += more.colour;
    }

    /// With cells so large that a sparse cloud leaves few of them empty.
    pub fn grown_to_fill(self) -> Self {
        let total: f64 = self.cells.values().map(|cell| cell.count).sum();
        let is_sparse = |cells: &Self| {
            let lonely = cells.cells.values().filter(|cell| cell.count == 1.0).count();
            lonely as f64 > MAX_LONELY_SHARE * total && cells.side * GROWTH <= MAX_SIDE
        };
        if !is_sparse(&self) {
            return self;
        }
        let finest = Vec::from_iter(self.keys().into_iter().map(|key| self.cells[&key]));
        let mut grown = self;
        while is_sparse(&grown) {
            grown = Self { side: grown.side * GROWTH, cells: FxHashMap::default() };
            finest.iter().for_each(|&cell| grown.add(cell));
        }
        grown
    }

    /// In an order that is the same everywhere.
    pub fn keys(&self) -> Vec<IVec3> {
        let mut keys = Vec::from_iter(self.cells.keys().copied());
        keys.sort_unstable_by_key(IVec3::to_array);
        keys
    }

    pub fn get(&self, key: IVec3) -> Option<&Cell> {
        self.cells.get(&key)
    }
}

fn check_size([min, max]: [DVec3; 2], least: f64) -> Result<(), String> {
    let size = (max - min).max_element();
    if (least..=*PLAUSIBLE_SIZE.end()).contains(&size) {
        return Ok(());
    }
    Err(format!(
        "its points span {size:.2} m, but must span from {} to {} m. If they are in another unit, set unit \
         to the metres in one, such as 0.001 for millimetres",
        PLAUSIBLE_SIZE.start(),
        PLAUSIBLE_SIZE.end()
    ))
}
