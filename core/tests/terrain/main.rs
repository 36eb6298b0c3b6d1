//! Terrain, through its public API.

mod bare;
mod elevation;
mod files;
mod meshes;
mod resampling;
mod reshaping;
mod shapes;
mod windows;

use groundwork_core::Job;
use groundwork_core::terrain::{Heightfield, Shape, Terrain};

/// 120 × 80 m, so that a swapped axis shows.
fn baked(shape: Shape, seed: u64) -> Heightfield {
    let mut terrain = Terrain::new(shape, 120.0, 80.0);
    terrain.seed = seed;
    terrain.bake(Job::default()).unwrap()
}

fn hills() -> Heightfield {
    baked(Shape::Hills { relief: 20.0, crest: 0.4 }, 1)
}
