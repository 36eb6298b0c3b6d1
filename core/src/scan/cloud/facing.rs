//! Finds the front of a surface that has no normals. It is the side that looks into the larger enclosed
//! space: outside a room there is no end to the view, and inside a crate there is little of it.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Disc;
use crate::scan::volume::offsets;
use crate::threads::Threads;
use crate::{Job, JobError};

/// Neighbours are decided together while the cosine to the first one's normal stays above this.
const PARALLEL: f32 = 0.87;
/// So many discs of such a patch look around them.
const VOTERS: usize = 12;
/// Sight is blocked by cubes of this many cells a side, which leave no gaps.
const CUBE_SIDE: f32 = 2.0;
// In cubes.
const START: f32 = 1.8;
const STRIDE: f32 = 0.7;

// In metres.
const MAX_SIGHT: f32 = 15.0;
/// A longer view counts for no more than this, so that one far wall does not decide.
const AMPLE_SIGHT: f32 = 4.0;

pub fn turn_to_the_open_side(
    discs: &mut [Disc],
    cell_side: f32,
    threads: &Threads,
    job: Job,
) -> Result<(), JobError> {
    let patches = patches(discs);
    let cube_side = CUBE_SIDE * cell_side;
    let cubes = discs.iter().map(|disc| (disc.centre / cube_side).floor().as_ivec3());
    let obstacles = Obstacles { cubes: cubes.collect(), cube_side };
    let middle = discs.iter().map(|disc| disc.centre).sum::<Vec3>() / discs.len() as f32;
    let verdicts = threads.map(&patches, |patch| {
        job.go_on()?;
        let voters = patch.iter().step_by(patch.len().div_ceil(VOTERS)).map(|&index| &discs[index]);
        let view: f32 =
            voters.map(|disc| obstacles.view(disc, 1.0) - obstacles.view(disc, -1.0)).sum();
        let first = &discs[patch[0]];
        // With nothing in sight, a surface faces the rest of the cloud, or else up.
        let towards = middle - first.centre + cell_side * Vec3::new(0.0, 1.0, 1.0);
        Ok::<_, JobError>(if view == 0.0 { first.normal.dot(towards) < 0.0 } else { view < 0.0 })
    });
    for (patch, is_backwards) in patches.iter().zip(verdicts) {
        if is_backwards? {
            patch.iter().for_each(|&index| discs[index].normal *= -1.0);
        }
    }
    Ok(())
}

/// Groups the discs whose front is unknown into flat patches, and turns those of each patch one way.
fn patches(discs: &mut [Disc]) -> Vec<Vec<usize>> {
    let unknown = (0..discs.len()).filter(|&index| !discs[index].is_facing_known);
    let mut left = FxHashMap::from_iter(unknown.map(|index| (discs[index].cell, index)));
    let mut patches = Vec::new();
    for first in 0..discs.len() {
        if left.remove(&discs[first].cell).is_none() {
            continue;
        }
        let normal = discs[first].normal;
        let mut patch = vec![first];
        let mut done = 0;
        while let Some(&index) = patch.get(done) {
            done += 1;
            for cell in offsets(discs[index].cell - 1, discs[index].cell + 1) {
                let Some(&next) = left.get(&cell) else { continue };
                let alignment = discs[next].normal.dot(normal);
                if alignment.abs() > PARALLEL {
                    discs[next].normal *= alignment.signum();
                    left.remove(&cell);
                    patch.push(next);
                }
            }
        }
        patches.push(patch);
    }
    patches
}

struct Obstacles {
    cubes: FxHashSet<IVec3>,
    cube_side: f32,
}

impl Obstacles {
    /// How much enclosed space lies on one side of a disc.
    fn view(&self, disc: &Disc, side: f32) -> f32 {
        let normal = side * disc.normal;
        let (u, v) = normal.any_orthonormal_pair();
        let eye = disc.centre / self.cube_side + START * normal;
        let rays = offsets(IVec3::new(-1, -1, 0), IVec3::new(1, 1, 0))
            .map(|lean| (normal + 1.5 * (lean.x as f32 * u + lean.y as f32 * v)).normalize());
        let lengths = rays.filter_map(|ray| self.sight(eye, ray));
        lengths.map(|length| length.min(AMPLE_SIGHT) * length.min(AMPLE_SIGHT)).sum()
    }

    /// The metres to the first obstacle, from a point that is given in cubes.
    fn sight(&self, eye: Vec3, ray: Vec3) -> Option<f32> {
        let distances = (0..).map(|step| step as f32 * STRIDE);
        let mut within_sight = distances.take_while(|far| far * self.cube_side < MAX_SIGHT);
        let hit =
            within_sight.find(|&far| self.cubes.contains(&(eye + far * ray).floor().as_ivec3()));
        hit.map(|far| far * self.cube_side)
    }
}
