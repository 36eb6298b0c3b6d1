//! What is drawn: each mesh once, and its instances in batches that can be culled.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, Vec3};

use super::bodies::collider_of;
use super::{Abilities, Arranged, Collider, Sight, Step, neighbours};
use crate::model::{Instance, Material, Mesh, Model, Role};
use crate::{Job, JobError};

/// A batch is culled as a whole and made in one step, so it is bounded in metres and in size.
const MAX_BATCH_SIDE: f64 = 512.0;
const MAX_BATCH_INSTANCES: usize = 1024;
/// A batch also changes its detail as a whole, so one that does is smaller.
const DETAILED_BATCH_SIDE: f64 = 192.0;
/// A simpler form shows from this share of the distance at which the finer one goes, so that one always does.
const OVERLAP: f32 = 0.99;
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
    /// Along the axes that matter.
    fn of(scale: DVec3, axes: [bool; 2]) -> Self {
        let steps = |side: f64| (libm::log2((side / scale.y).abs()) * STEPS_IN_A_DOUBLING).round();
        let steps = [scale.x, scale.z].map(|side| steps(side).clamp(-MAX_STEPS, MAX_STEPS) as i32);
        Self([0, 1].map(|axis| if axes[axis] { steps[axis] } else { 0 }))
    }

    fn scale(self) -> DVec3 {
        let [x, z] = self.0.map(|steps| libm::exp2(f64::from(steps) / STEPS_IN_A_DOUBLING));
        DVec3::new(x, 1.0, z)
    }
}

pub fn add(
    model: &Model,
    instances: &[&Instance],
    abilities: Abilities,
    arranged: &mut Arranged,
    job: Job,
) -> Result<(), JobError> {
    let is_solid = |instance: &Instance| instance.solid && !abilities.has_bodies;
    let by_mesh = sort_into(BTreeMap::new(), instances.into(), |instance| instance.mesh);
    let is_large = model.instances.len() > FEW_INSTANCES;
    let mut to_merge = BTreeMap::new();
    let count = by_mesh.len();
    for (done, (index, users)) in by_mesh.into_iter().enumerate() {
        let mesh = &model.meshes[index];
        // A textured wall is a mesh of its own, which instancing cannot help.
        let is_textured_wall =
            users[0].role == Role::Building && mesh.convex && !mesh.uvs.is_empty();
        let gains = if abilities.has_instancing {
            is_textured_wall && abilities.has_bodies
        } else {
            users.len() > 1 || is_textured_wall
        };
        if is_large && gains && mesh.triangles.len() <= MAX_TRIANGLES_TO_MERGE && mesh.key.is_none()
        {
            let look = (mesh.material, mesh.uvs.is_empty(), mesh.colours.is_empty());
            to_merge = sort_into(to_merge, users, |user| (look, user.role, is_solid(user)));
            continue;
        }
        let skewed = if users.len() > 1 && abilities.skews_normals {
            sloping_axes(mesh)
        } else {
            [false; 2]
        };
        let proportions_of = |user: &Instance| Proportions::of(user.scale, skewed);
        for (proportions, users) in sort_into(BTreeMap::new(), users, proportions_of) {
            add_batches(model, proportions, users, abilities, arranged);
        }
        job.reached(done + 1, count)?;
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

/// Adds the users of one mesh, and its simpler form for the same places.
fn add_batches(
    model: &Model,
    proportions: Proportions,
    users: Vec<&Instance>,
    abilities: Abilities,
    arranged: &mut Arranged,
) {
    let is_solid = |instance: &Instance| instance.solid && !abilities.has_bodies;
    let source = &model.meshes[users[0].mesh];
    let material = &model.materials[source.material];
    let copy = match proportions == Proportions::default() {
        true => source.clone(),
        false => source.transformed(DMat3::from_diagonal(proportions.scale())),
    };
    let collider = users.iter().any(|user| is_solid(user)).then(|| collider_of(&copy));
    let extent = extent_of(&copy);
    let simpler = copy.simpler().filter(|_| abilities.has_instancing);
    let switch = simpler.as_ref().and(copy.lod.as_ref()).map(|lod| lod.distance);
    let is_detailed =
        switch.is_some() || copy.key.is_some() || material.visible_within < MAX_BATCH_SIDE as f32;
    let side = if is_detailed { DETAILED_BATCH_SIDE } else { MAX_BATCH_SIDE };
    let is_batched = abilities.has_instancing && copy.key.is_none_or(|key| !key.is_whole);
    let mesh = arranged.add_mesh(Mesh { lod: None, ..copy }, Step::Mesh);
    let simpler = simpler.map(|simpler| arranged.add_mesh(simpler, Step::Mesh));

    let key = |user: &Instance| (user.role, is_solid(user), user.scale.element_product() < 0.0);
    for ((_, solid, is_mirrored), mut users) in sort_into(BTreeMap::new(), users, key) {
        // In a batch, a mirrored instance would be drawn inside out.
        let limit = if is_batched && !is_mirrored { MAX_BATCH_INSTANCES } else { 1 };
        // A box collider cannot be mirrored, and its hull is the same solid.
        let is_mirrored_box = is_mirrored && matches!(collider, Some(Collider::Box { .. }));
        let collider = if is_mirrored_box { Some(Collider::Hull) } else { collider };
        for batch in neighbours::groups(&mut users, limit, side, |user| user.position) {
            let placed = |mesh: usize, solid: bool| {
                let scale = proportions.scale();
                batch.iter().map(move |&user| Instance {
                    mesh,
                    solid,
                    scale: user.scale / scale,
                    ..user.clone()
                })
            };
            let [min, max] = neighbours::bounds(batch.iter().map(|user| user.position));
            let radius =
                (max - min + extent * batch[0].scale.abs() / proportions.scale()).length() / 2.0;
            let sight = Sight::of(material, radius);
            let switch =
                switch.map_or(f32::INFINITY, |distance| distance + radius as f32).min(sight.to);
            let near = |range| {
                Step::Batch(range, collider.filter(|_| solid), Sight { to: switch, ..sight })
            };
            arranged.add_instances(placed(mesh, solid), near);
            if let Some(simpler) = simpler.filter(|_| switch < sight.to) {
                let far =
                    |range| Step::Batch(range, None, Sight { from: OVERLAP * switch, ..sight });
                arranged.add_instances(placed(simpler, false), far);
            }
        }
    }
}

impl Sight {
    /// For an object that reaches `radius` from its middle.
    fn of(material: &Material, radius: f64) -> Self {
        Self {
            from: 0.0,
            to: material.visible_within + radius as f32,
            casts_shadow: material.casts_shadow,
        }
    }
}

fn extent_of(mesh: &Mesh) -> DVec3 {
    let [min, max] = neighbours::bounds(mesh.positions.iter().map(|&at| Vec3::from(at).as_dvec3()));
    max - min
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

/// Whether any face slopes along x, and along z.
fn sloping_axes(mesh: &Mesh) -> [bool; 2] {
    let slopes = |axis: usize| {
        mesh.normals.iter().any(|normal| (1e-4..0.9999).contains(&normal[axis].abs()))
    };
    [0, 2].map(slopes)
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
    let material = &model.materials[merged.material];
    let sight = Sight::of(material, extent_of(&merged).length() / 2.0);
    let collider = solid.then(|| collider_of(&merged));
    let mesh = arranged.add_mesh(merged, Step::Mesh);
    let instance =
        Instance { solid, ..Instance::new(&material.name, mesh, origin).in_role(batch[0].role) };
    arranged.add_instances([instance], |range| Step::Batch(range, collider, sight));
}
