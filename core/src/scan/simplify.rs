//! Brings a scan within its budget of triangles.

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Limits, Positions, SimplifyOptions, SimplifySettings, Workspace,
    simplify_with_attributes,
};

use super::MAX_REACH;
use super::surface::Surface;
use crate::threads::Threads;
use crate::{Job, JobError};

/// The threads first take cubes of this many voxels a side, and remove what nobody could see.
const CUBE_SIDE: f32 = 128.0;
/// That is what moves the surface by less than this share of a voxel.
const UNSEEN_ERROR: f32 = 0.06;
/// Turning black to white in one channel counts as much as moving the surface by this many voxels.
const COLOUR_ERROR: f32 = 1.0;
/// A triangle is folded over if its cosine to the surface round it is below this.
const FOLDED: f32 = -0.9;

pub fn within(
    surface: &Surface,
    budget: usize,
    voxel_size: f32,
    threads: &Threads,
    job: Job,
) -> Result<Surface, JobError> {
    let unseen = SimplifySettings {
        target_index_count: 0,
        target_error: UNSEEN_ERROR * voxel_size,
        options: SimplifyOptions::ERROR_ABSOLUTE,
    };
    let with_seams =
        SimplifySettings { options: unseen.options | SimplifyOptions::LOCK_BORDER, ..unseen };
    let cubes = threads.map(surface.by_cube(CUBE_SIDE * voxel_size), |triangles| {
        job.go_on()?;
        let (cube, originals) = surface.part(&triangles);
        let simpler = simplified(cube, with_seams, voxel_size).triangles.into_iter();
        Ok(Vec::from_iter(
            simpler.map(|triangle| triangle.map(|vertex| originals[vertex as usize])),
        ))
    });
    let cubes = cubes.into_iter().collect::<Result<Vec<_>, JobError>>()?;
    job.reached(3, 4)?;
    let mut whole = simplified(surface.part(&cubes.concat()).0, unseen, voxel_size);
    if whole.triangles.len() > budget {
        let to_budget = SimplifySettings {
            target_index_count: 3 * budget,
            target_error: MAX_REACH as f32,
            options: unseen.options | SimplifyOptions::PRUNE,
        };
        whole = simplified(whole.part(&whole.triangles).0, to_budget, voxel_size);
    }
    drop_folds(&mut whole);
    job.reached(1, 1)?;
    Ok(whole)
}

/// On a plane a fold costs the simplifier nothing. Its neighbours cover what its back face would.
fn drop_folds(surface: &mut Surface) {
    let normals = Vec::from_iter(surface.vertex_areas().into_iter().map(Vec3::normalize_or_zero));
    let is_folded = |triangle: &[u32; 3]| {
        let own = surface.area_vector(*triangle).normalize_or_zero();
        triangle.iter().filter(|&&vertex| normals[vertex as usize].dot(own) < FOLDED).count() >= 2
    };
    surface.triangles = surface.triangles.iter().copied().filter(|each| !is_folded(each)).collect();
}

/// What cannot be simplified stays as it is, and is then reported as over its budget.
fn simplified(mut surface: Surface, settings: SimplifySettings, voxel_size: f32) -> Surface {
    let positions = Vec::from_iter(surface.positions.iter().map(|position| position.to_array()));
    let colours =
        Vec::from_iter(surface.colours.iter().flat_map(|colour| (colour / 255.0).to_array()));
    // The simplifier weighs attributes against positions that it has scaled to a unit cube.
    let [min, max] = surface.bounds();
    let weights = [COLOUR_ERROR * voxel_size / (max - min).max_element().max(voxel_size); 3];
    let simpler =
        Attributes::from_interleaved(&colours, positions.len(), 3, 3, 0).and_then(|colours| {
            simplify_with_attributes(
                surface.triangles.as_flattened(),
                Positions::from_packed(&positions),
                colours,
                &weights,
                None,
                settings,
                &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX }),
            )
        });
    if let Ok(simpler) = simpler {
        surface.triangles = simpler.indices.as_chunks().0.into();
    }
    surface
}
