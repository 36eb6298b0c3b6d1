//! What is drawn: each mesh once, and its instances in batches that can be culled.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, Vec3};

use super::bodies::collider_of;
use super::{Abilities, Arranged, Collider, Step, neighbours};
use crate::model::{Instance, Mesh, Model};
use crate::{Job, JobError};

/// A batch is culled as a whole and made in one step, so it is bounded in metres and in size.
const MAX_BATCH_SIDE: f64 = 512.0;
const MAX_BATCH_INSTANCES: usize = 1024;
/// In a model with no more than this, nothing is merged, so that each instance keeps its name.
const FEW_INSTANCES: usize = 256;
/// Roughly the triangles in a merged mesh.
const MERGED_TRIANGLES: usize = 8192;
/// Copies of a mesh with more triangles than this would take too much memory, so it is never merged.
const MAX_TRIANGLES_TO_MERGE: usize = 1024;

/// Steps of [`Proportions`] in a doubling, and the most in either direction.
const STEPS_IN_A_DOUBLING: f64 = 2.0;
const MAX_STEPS: f64 = 32.0;

/// Roughly how much wider and deeper than tall an instance is scaled.
///
/// Instancing may scale normals as it does positions, which lights a wide, low roof like a wall. So a
/// mesh with sloping faces gets a copy for each set of proportions, leaving its instances an almost even scale.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Proportions([i32; 2]);

impl Proportions {
    fn of(scale: DVec3) -> Self {
        let steps = |side: f64| (libm::log2((side / scale.y).abs()) * STEPS_IN_A_DOUBLING).round();
        Self([scale.x, scale.z].map(|side| steps(side).clamp(-MAX_STEPS, MAX_STEPS) as i32))
    }

    fn scale(self) -> DVec3 {
        let [x, z] = self.0.map(|steps| libm::exp2(f64::from(steps) / STEPS_IN_A_DOUBLING));
        DVec3::new(x, 1.0, z)
    }
}

pub fn add(
    model: &Model,
    abilities: Abilities,
    arranged: &mut Arranged,
    job: Job,
) -> Result<(), JobError> {
    let is_solid = |instance: &Instance| instance.solid && !abilities.has_bodies;
    let mut users = vec![Vec::new(); model.meshes.len()];
    model.instances.iter().for_each(|instance| users[instance.mesh].push(instance));

    let merges = !abilities.has_instancing && model.instances.len() > FEW_INSTANCES;
    let mut to_merge = BTreeMap::new();
    for (index, (mesh, users)) in model.meshes.iter().zip(users).enumerate() {
        let is_repeated = users.len() > 1;
        if is_repeated && merges && mesh.triangles.len() <= MAX_TRIANGLES_TO_MERGE {
            let look = (mesh.material, mesh.uvs.is_empty(), mesh.colours.is_empty());
            to_merge = sort_into(to_merge, users, |user| (look, user.role, is_solid(user)));
            continue;
        }
        let needs_copies = is_repeated && abilities.skews_normals && has_sloping_faces(mesh);
        let proportions_of = |user: &Instance| {
            if needs_copies { Proportions::of(user.scale) } else { Proportions::default() }
        };
        for (proportions, users) in sort_into(BTreeMap::new(), users, proportions_of) {
            let copy = match proportions == Proportions::default() {
                true => mesh.clone(),
                false => mesh.transformed(DMat3::from_diagonal(proportions.scale())),
            };
            let collider = users.iter().any(|user| is_solid(user)).then(|| collider_of(&copy));
            let mesh = arranged.add_mesh(copy, Step::Mesh);
            let key =
                |user: &Instance| (user.role, is_solid(user), user.scale.element_product() < 0.0);
            for ((_, solid, is_mirrored), mut users) in sort_into(BTreeMap::new(), users, key) {
                // In a batch, a mirrored instance would be drawn inside out.
                let limit =
                    if abilities.has_instancing && !is_mirrored { MAX_BATCH_INSTANCES } else { 1 };
                // A box collider cannot be mirrored, and its hull is the same solid.
                let is_mirrored_box = is_mirrored && matches!(collider, Some(Collider::Box { .. }));
                let collider = if is_mirrored_box { Some(Collider::Hull) } else { collider };
                let place = |&user: &&Instance| Instance {
                    mesh,
                    solid,
                    scale: user.scale / proportions.scale(),
                    ..user.clone()
                };
                for batch in
                    neighbours::groups(&mut users, limit, MAX_BATCH_SIDE, |user| user.position)
                {
                    let step = |range| Step::Batch(range, collider.filter(|_| solid));
                    arranged.add_instances(batch.iter().map(place), step);
                }
            }
        }
        job.reached(index + 1, model.meshes.len())?;
    }
    for ((_, _, solid), mut users) in to_merge {
        let triangles: usize =
            users.iter().map(|user| model.meshes[user.mesh].triangles.len()).sum();
        let limit = MERGED_TRIANGLES * users.len() / triangles;
        for batch in neighbours::groups(&mut users, limit, MAX_BATCH_SIDE, |user| user.position) {
            add_merged(model, batch, solid, arranged);
            job.reached(1, 1)?;
        }
    }
    Ok(())
}

type Sorted<'a, Key> = BTreeMap<Key, Vec<&'a Instance>>;

fn sort_into<'a, Key: Ord>(
    mut sorted: Sorted<'a, Key>,
    users: Vec<&'a Instance>,
    key: impl Fn(&Instance) -> Key,
) -> Sorted<'a, Key> {
    users.into_iter().for_each(|user| sorted.entry(key(user)).or_default().push(user));
    sorted
}

fn has_sloping_faces(mesh: &Mesh) -> bool {
    mesh.normals.iter().any(|&normal| Vec3::from(normal).abs().max_element() < 0.9999)
}

/// One mesh of some instances, named after their material.
fn add_merged(model: &Model, batch: &[&Instance], solid: bool, arranged: &mut Arranged) {
    let origin = batch[0].position.round();
    let mut merged = Mesh { material: model.meshes[batch[0].mesh].material, ..Mesh::default() };
    for user in batch {
        let mut part = model.meshes[user.mesh].transformed(user.transform().matrix3);
        let offset = (user.position - origin).as_vec3();
        part.positions.iter_mut().for_each(|at| *at = (Vec3::from(*at) + offset).into());
        merged = merged.with(part);
    }
    let name = &model.materials[merged.material].name;
    let collider = solid.then(|| collider_of(&merged));
    let mesh = arranged.add_mesh(merged, Step::Mesh);
    let instance = Instance { solid, ..Instance::new(name, mesh, origin).in_role(batch[0].role) };
    arranged.add_instances([instance], |range| Step::Batch(range, collider));
}
