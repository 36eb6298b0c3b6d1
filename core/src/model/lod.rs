//! Simpler forms of meshes, for when they are far away.

use meshoptimizer_rs::{Positions, SimplifyOptions, SimplifySettings, Workspace, simplify};

use super::Mesh;

/// A mesh with fewer triangles is cheap enough as it is.
const LEAST_TRIANGLES: usize = 128;
/// The share of its triangles that a simpler form aims for, and the most at which it is worth having.
const WANTED_SHARE: f64 = 0.1;
const USEFUL_SHARE: f64 = 0.6;
/// It strays from the mesh by at most this many metres.
const MAX_ERROR: f64 = 0.35;
/// It is used from this many times its error away, where that is about two pixels.
const ERRORS_AWAY: f32 = 300.0;
const LEAST_DISTANCE: f32 = 60.0;

/// Fewer triangles on the same vertices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// From this far away it takes the mesh's place.
    pub distance: f32,
    /// Indices of the mesh's vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Gives it a simpler form, if it needs one. It will be drawn at `scale`.
    pub(crate) fn make_lod(&mut self, scale: f64) {
        let count = self.triangles.len();
        if count < LEAST_TRIANGLES {
            return;
        }
        let settings = SimplifySettings {
            target_index_count: 3 * (WANTED_SHARE * count as f64) as usize,
            target_error: (MAX_ERROR / scale) as f32,
            options: SimplifyOptions::ERROR_ABSOLUTE
                | SimplifyOptions::PERMISSIVE
                | SimplifyOptions::PRUNE,
        };
        let positions = Positions::from_packed(&self.positions);
        let simpler =
            simplify(self.triangles.as_flattened(), positions, settings, &mut Workspace::default());
        let lod = simpler.ok().map(|simpler| Lod {
            distance: (ERRORS_AWAY * simpler.error * scale as f32).max(LEAST_DISTANCE),
            triangles: simpler.indices.as_chunks().0.into(),
        });
        self.lod = lod.filter(|lod| {
            (1..=(USEFUL_SHARE * count as f64) as usize).contains(&lod.triangles.len())
        });
    }

    /// Its simpler form as a mesh, if it has one.
    pub(crate) fn simpler(&self) -> Option<Self> {
        self.lod.as_ref().map(|lod| self.part(lod.triangles.iter().copied()))
    }

    /// Some triangles on its vertices, with only the vertices that they use.
    pub(crate) fn part(&self, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut part = Self { material: self.material, ..Self::default() };
        let mut numbers = vec![None; self.positions.len()];
        let mut vertex = |old: u32| {
            let at = old as usize;
            *numbers[at].get_or_insert_with(|| {
                part.positions.push(self.positions[at]);
                part.normals.extend(self.normals.get(at));
                part.uvs.extend(self.uvs.get(at));
                part.colours.extend(self.colours.get(at));
                part.blend.extend(self.blend.get(at));
                part.positions.len() as u32 - 1
            })
        };
        let triangles = triangles.map(|corners| corners.map(&mut vertex)).collect();
        Self { triangles, ..part }
    }
}
