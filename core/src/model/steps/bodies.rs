//! What is solid: the choice of collider, shapes that are each made once, and the bodies that place them.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Abilities, Arranged, Collider, Step, neighbours};
use crate::model::{Instance, Mesh, Model};
use crate::{Job, JobError};

/// Physics engines go over all of a body's shapes whenever one is added.
const SHAPES_IN_A_BODY: usize = 32;
/// Bodies grow rather than pass this number: by default, Jolt has room for 10,240 in all.
const MAX_SHARED_BODIES: usize = 2048;

/// The physics sorts a shape's triangles in one step, which takes about a millisecond for each thousand.
const SHAPE_TRIANGLES: usize = 8192;
const SHORT_STEP_TRIANGLES: usize = 512;
/// Engines simplify a hull with more faces than this.
const MAX_HULL_TRIANGLES: usize = 255;

/// An instance scaled to less than this is too flat to have a hull.
const LEAST_SCALE: f64 = 1e-6;
/// The most that a shape of triangles is enlarged by its body.
const MAX_SCALE: f64 = 2.0;

/// Twice what Jolt needs of a triangle: an area, and an edge both in metres and as a share of its shape.
const LEAST_AREA: f64 = 1e-6;
const LEAST_EDGE: f64 = 2e-4;
const LEAST_EDGE_SHARE: f64 = 1e-6;

pub fn collider_of(mesh: &Mesh) -> Collider {
    if !mesh.convex || mesh.triangles.len() > MAX_HULL_TRIANGLES {
        return Collider::Triangles;
    }
    let [min, max] = neighbours::bounds(points(&mesh.positions));
    // One bit for each corner of the box that has a vertex.
    let corners = points(&mesh.positions).try_fold(0u8, |found, point| {
        (point.cmpeq(min) | point.cmpeq(max)).all().then(|| found | 1 << point.cmpeq(max).bitmask())
    });
    match corners {
        Some(u8::MAX) => Collider::Box { centre: min.midpoint(max), size: max - min },
        _ => Collider::Hull,
    }
}

/// Whether any triangle is large enough for a physics engine. Jolt drops the others, and logs an error
/// if it has none left.
pub fn has_area(faces: &[[[f32; 3]; 3]]) -> bool {
    let [min, max] = neighbours::bounds(points(faces.as_flattened()));
    let least_edge = LEAST_EDGE.max(LEAST_EDGE_SHARE * min.distance(max));
    faces.iter().any(|face| {
        let [a, b, c] = face.map(|corner| Vec3::from(corner).as_dvec3());
        [b - a, c - b, a - c].iter().all(|edge| edge.length() > least_edge)
            && (b - a).cross(c - a).length() > 2.0 * LEAST_AREA
    })
}

pub fn add(
    model: &Model,
    instances: &[&Instance],
    abilities: Abilities,
    arranged: &mut Arranged,
    job: Job,
) -> Result<(), JobError> {
    let max_triangles =
        if abilities.needs_short_steps { SHORT_STEP_TRIANGLES } else { SHAPE_TRIANGLES };
    let is_solid = |each: &&Instance| each.solid && each.scale.abs().min_element() >= LEAST_SCALE;
    let is_convex =
        Vec::from_iter(model.meshes.iter().map(|mesh| collider_of(mesh) != Collider::Triangles));
    let mut made = FxHashMap::default();
    let mut shared = Vec::new();
    for (done, instance) in instances.iter().copied().filter(is_solid).enumerate() {
        let is_convex = is_convex[instance.mesh];
        let baked = baked_scale(instance.scale, is_convex);
        let key = (instance.mesh, baked.as_vec3().to_array().map(f32::to_bits));
        let is_new = !made.contains_key(&key);
        let (shapes, centre) = made.entry(key).or_insert_with(|| {
            let (shapes, centre) =
                shapes(&model.meshes[instance.mesh], baked, is_convex, max_triangles);
            let add = |shape| {
                let collider = collider_of(&shape);
                arranged.add_mesh(shape, |index| Step::Shape(index, collider))
            };
            (Vec::from_iter(shapes.into_iter().map(add)), centre)
        });
        let scale = DVec3::splat(instance.scale.x / baked.x);
        let position = instance.position + instance.rotation * (scale * *centre);
        let placed =
            shapes.iter().map(|&mesh| Instance { mesh, position, scale, ..instance.clone() });
        if is_new && !is_convex {
            // Jolt sorts a shape's triangles when its first body enters, so each gets its own step.
            placed.for_each(|each| arranged.add_instances([each], Step::Body));
        } else {
            shared.extend(placed);
        }
        job.passing(done, instances.len())?;
    }
    let limit = SHAPES_IN_A_BODY.max(shared.len().div_ceil(MAX_SHARED_BODIES));
    for body in neighbours::groups(&mut shared, limit, f64::INFINITY, |each| each.position) {
        arranged.add_instances(body.iter().cloned(), Step::Body);
    }
    Ok(())
}

fn points(positions: &[[f32; 3]]) -> impl Iterator<Item = DVec3> {
    positions.iter().map(|&at| Vec3::from(at).as_dvec3())
}

/// The part of a scale that goes into the shape. The physics can only scale evenly, which lets a tree
/// of many sizes keep one set of triangles.
fn baked_scale(scale: DVec3, is_convex: bool) -> DVec3 {
    let even = scale.x.abs();
    if is_convex || !scale.abs_diff_eq(DVec3::splat(even), LEAST_SCALE * even) {
        return scale;
    }
    // Godot Physics lets short rays through triangles that are small before they are scaled.
    DVec3::splat(if even > MAX_SCALE { libm::exp2(libm::log2(even).ceil()) } else { 1.0 })
}

/// A scaled mesh as shapes, and where their origin lies in it.
fn shapes(mesh: &Mesh, scale: DVec3, convex: bool, max_triangles: usize) -> (Vec<Mesh>, DVec3) {
    let [min, max] = neighbours::bounds(points(&mesh.positions).map(|point| point * scale));
    // Jolt rounds the turn of a shape, which moves triangles that are far from its origin.
    let is_far = min.midpoint(max).length() > min.distance(max);
    let centre = if convex || is_far { min.midpoint(max) } else { DVec3::ZERO };
    let place = |point: DVec3| (point * scale - centre).as_vec3().to_array();
    let positions = Vec::from_iter(points(&mesh.positions).map(place));
    let mut triangles = mesh.triangles.clone();
    if scale.element_product() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    if convex {
        // A hull wants each corner once, though a mesh has it once for each face.
        let mut corners = positions.clone();
        corners.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        corners.dedup();
        let renumber =
            |at: u32| corners.partition_point(|corner| *corner < positions[at as usize]) as u32;
        let triangles = triangles.iter().map(|triangle| triangle.map(renumber)).collect();
        return (vec![Mesh { positions: corners, triangles, convex, ..Mesh::default() }], centre);
    }
    let mut faces =
        Vec::from_iter(triangles.iter().map(|triangle| triangle.map(|at| positions[at as usize])));
    let pieces =
        neighbours::groups(&mut faces, max_triangles, f64::INFINITY, |face| points(face).sum());
    let shape_of = |faces: &[[[f32; 3]; 3]]| Mesh {
        positions: faces.as_flattened().into(),
        triangles: (0..faces.len() as u32).map(|face| [0, 1, 2].map(|at| 3 * face + at)).collect(),
        ..Mesh::default()
    };
    (pieces.into_iter().filter(|faces| has_area(faces)).map(shape_of).collect(), centre)
}
