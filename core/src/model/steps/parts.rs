//! Arranging only what differs from a model that stands, so that an editor shows a small change at once.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use bytemuck::cast_slice;
use glam::Vec3Swizzles;
use rustc_hash::FxBuildHasher;

use super::{Abilities, Arranged, Step};
use crate::geometry::random::mix;
use crate::model::{Instance, Mesh, Model};
use crate::{Job, JobError};

/// A part is what is made of one material in a square with this side, in metres.
const PART_SIDE: f64 = 256.0;

fn hash_of(value: impl Hash) -> u64 {
    mix(FxBuildHasher.hash_one(value))
}

impl Model {
    /// Like [`arrange`](Self::arrange), but part by part, and without the parts whose fingerprints are
    /// `standing`. Names are not part of a fingerprint. The markers are the last part.
    pub fn arrange_changes(
        &self,
        abilities: Abilities,
        standing: impl Fn(u64) -> bool,
        job: Job,
    ) -> Result<Arranged, JobError> {
        let mut parts = BTreeMap::<_, Vec<&Instance>>::new();
        for instance in &self.instances {
            let square = (instance.position.xz() / PART_SIDE).floor().as_ivec2().to_array();
            let material = self.meshes.get(instance.mesh).map(|mesh| mesh.material);
            parts.entry((square, material)).or_default().push(instance);
        }
        let meshes = Vec::from_iter(self.meshes.iter().map(|mesh| self.fingerprint_of(mesh)));
        let of_instance = |each: &&Instance| {
            let transform = each.transform().to_cols_array().map(f64::to_bits);
            hash_of((meshes.get(each.mesh), transform, each.solid))
        };
        let parts = Vec::from_iter(parts.into_values().map(|instances| {
            (instances.iter().map(of_instance).fold(0, u64::wrapping_add), instances)
        }));
        let changed = parts.iter().filter(|part| !standing(part.0)).flat_map(|part| &part.1);
        let mut used = Vec::from_iter(changed.map(|instance| instance.mesh));
        used.sort_unstable();
        used.dedup();
        self.validate_with(used.iter().filter_map(|&mesh| self.meshes.get(mesh)))?;

        let mut arranged = Arranged { steps: vec![Step::Open], ..Arranged::default() };
        for (done, (fingerprint, instances)) in parts.iter().enumerate() {
            let first = arranged.steps.len();
            if !standing(*fingerprint) {
                self.add_objects(instances, abilities, &mut arranged, job.quiet())?;
            }
            arranged.parts.push((*fingerprint, first..arranged.steps.len()));
            job.reached(done + 1, parts.len())?;
        }
        let first = arranged.steps.len();
        self.add_markers(abilities, &mut arranged);
        let markers = hash_of(format!("{:?}", self.markers));
        arranged.steps.truncate(if standing(markers) { first } else { usize::MAX });
        arranged.parts.push((markers, first..arranged.steps.len()));
        Ok(arranged)
    }

    fn fingerprint_of(&self, mesh: &Mesh) -> u64 {
        let floats = [
            mesh.positions.as_flattened(),
            mesh.normals.as_flattened(),
            mesh.colours.as_flattened(),
            mesh.uvs.as_flattened(),
        ];
        let material = self.materials.get(mesh.material).map(|material| {
            let texture = material.texture.as_ref().map(|texture| &texture.bytes);
            (&material.name, material.colour.map(f32::to_bits), texture)
        });
        hash_of((
            floats.map(cast_slice::<f32, u8>),
            mesh.triangles.as_flattened(),
            mesh.key,
            material,
        ))
    }
}
