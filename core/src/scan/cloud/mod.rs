//! Fuses a point cloud: its points are gathered into cells, and each cell becomes a small disc.

mod cells;
mod facing;
mod ply;

use glam::{IVec3, Vec3};

use self::cells::Cells;
use super::planes::PlaneFit;
use super::volume::{Measurement, SIDE, Volume, Voxel, index_in_block, offsets};
use super::{Fused, Recipe};
use crate::threads::Threads;
use crate::{Files, Job, RecipeError};

/// Voxels along a cell's side.
const CELL_SIDE: f32 = 2.0;
/// A disc speaks for the voxels within this many of its centre.
const DISC_RADIUS: f32 = 2.5;
/// A cell with under this share of the points of its fullest neighbour holds only noise.
const STRAY_SHARE: f32 = 0.04;
/// So does one with fewer neighbours than this, itself included.
const LEAST_NEIGHBOURS: usize = 4;
const DISCS_AT_A_TIME: usize = 1 << 15;

/// A piece of surface.
struct Disc {
    cell: IVec3,
    centre: Vec3,
    normal: Vec3,
    /// Whether the file said which side is the front.
    is_facing_known: bool,
    colour: Vec3,
    weight: f32,
}

pub fn fuse(
    recipe: &Recipe,
    files: &dyn Files,
    threads: &Threads,
    job: Job,
) -> Result<Fused, RecipeError> {
    let finest = CELL_SIDE * recipe.voxel_size.unwrap_or(Recipe::VOXEL_SIZE) as f32;
    let (mut cells, origin) = Cells::read(recipe, files, finest, job)?;
    if recipe.voxel_size.is_none() {
        cells = cells.grown_to_fill();
    }
    job.reached(3, 10)?;
    let discs = threads.map(cells.keys(), |key| disc_of(key, &cells));
    let mut discs = Vec::from_iter(discs.into_iter().flatten());
    job.reached(4, 10)?;
    facing::turn_to_the_open_side(&mut discs, cells.side, threads, job)?;

    let mut volume = Volume::new(cells.side / CELL_SIDE);
    for (index, some) in discs.chunks(DISCS_AT_A_TIME).enumerate() {
        job.part(0.6, 1.0, |job| job.reached(index * DISCS_AT_A_TIME, discs.len()))?;
        volume.add(some, threads)?;
    }
    Ok(Fused { volume, origin, camera_up: None, problems: Vec::new() })
}

/// Without a normal from the file, it lies on the plane through the cells around it.
fn disc_of(key: IVec3, cells: &Cells) -> Option<Disc> {
    let own = cells.get(key)?;
    let mut fit = PlaneFit::EMPTY;
    let mut neighbours = 0;
    let mut fullest = 0.0_f32;
    for cell in offsets(key - 1, key + 1).filter_map(|other| cells.get(other)) {
        fit.add(cell.centre(), cell.count());
        neighbours += 1;
        fullest = fullest.max(cell.count());
    }
    if neighbours < LEAST_NEIGHBOURS || own.count() < STRAY_SHARE * fullest {
        return None;
    }
    let mut centre = own.centre();
    let normal = own.normal().or_else(|| fit.normal())?;
    if own.normal().is_none() {
        centre -= normal * normal.dot(centre - fit.centre());
    }
    let is_facing_known = own.normal().is_some();
    Some(Disc {
        cell: key,
        centre,
        normal,
        is_facing_known,
        colour: own.colour(),
        weight: own.count(),
    })
}

impl Measurement for Disc {
    fn visit_reach(&self, voxel_size: f32, mut reach: impl FnMut(Vec3)) {
        for side in offsets(IVec3::ZERO, IVec3::ONE) {
            reach(self.centre / voxel_size + (2 * side - 1).as_vec3() * DISC_RADIUS);
        }
    }

    fn write(&self, corner: IVec3, voxel_size: f32, block: &mut [Voxel]) {
        let centre = self.centre / voxel_size - corner.as_vec3();
        let first = (centre - DISC_RADIUS).ceil().as_ivec3().max(IVec3::ZERO);
        let last = (centre + DISC_RADIUS).floor().as_ivec3().min(IVec3::splat(SIDE - 1));
        offsets(first, last).for_each(|offset| {
            let away = offset.as_vec3() - centre;
            let closeness = 1.0 - away.length_squared() / (DISC_RADIUS * DISC_RADIUS);
            if closeness > 0.0 {
                let distance = self.normal.dot(away) * voxel_size;
                block[index_in_block(offset)].add(
                    distance,
                    self.colour,
                    self.weight * closeness * closeness,
                );
            }
        });
    }
}
