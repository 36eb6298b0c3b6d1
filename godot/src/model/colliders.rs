//! What is solid: shapes, each made once, and the bodies that place them.

use std::ops::Range;

use godot::classes::{BoxShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, Shape3D};
use godot::prelude::*;
use groundwork_core::model::{Instance, Mesh, Model};
use groundwork_core::{DVec3, Job};
use rustc_hash::FxHashMap;

use super::groups;
use super::plan::{Options, Step, clockwise, placement};
use crate::convert::Mirror;
use crate::worker::{Outcome, reached};

/// Both physics engines go over all of a body's shapes whenever one is added.
const SHAPES_IN_A_BODY: usize = 32;

/// Bodies grow rather than pass this number: by default, Jolt has room for 10,240 in all.
const MOST_SHARED_BODIES: usize = 2048;

/// An instance scaled to less than this is too flat to have a hull.
const LEAST_SCALE: f64 = 1e-6;

/// The most that a shape of triangles is enlarged by its node.
const MOST_SCALE: f64 = 2.0;

/// Twice what Jolt needs of a triangle: an area, and an edge both in metres and as a share of its shape.
const LEAST_AREA: f32 = 1e-6;
const LEAST_EDGE: f32 = 2e-4;
const LEAST_EDGE_SHARE: f32 = 1e-6;

pub enum Shape {
    Box(Vector3),
    Hull(PackedVector3Array),
    Triangles(PackedVector3Array),
}

#[derive(Clone)]
pub struct Collider {
    pub name: String,
    pub shape: usize,
    pub transform: Transform3D,
}

pub fn plan(model: &Model, options: Options, job: Job) -> Outcome<Vec<Step>> {
    let (mut steps, mut shape_count, mut shared) = (Vec::new(), 0, Vec::new());
    let mut made = FxHashMap::<_, (Range<usize>, Vector3)>::default();
    let is_solid = |each: &&Instance| each.solid && each.scale.abs().min_element() >= LEAST_SCALE;

    for (done, instance) in model.instances.iter().filter(is_solid).enumerate() {
        let mesh = &model.meshes[instance.mesh];
        let (baked, left) = split_scale(mesh, instance.scale);
        let key = (instance.mesh, baked.to_array().map(f32::to_bits));
        let is_new = !made.contains_key(&key);
        let (shapes, centre) = made.entry(key).or_insert_with(|| {
            let (shapes, centre) = shapes(mesh, baked, options.shape_triangles);
            let first = shape_count;
            shape_count += shapes.len();
            steps.extend(shapes.into_iter().map(Step::Shape));
            (first..shape_count, centre)
        });
        let transform = placement(instance, options.origin, left).translated_local(*centre);
        let colliders =
            shapes.clone().map(|shape| Collider { name: instance.name.clone(), shape, transform });
        if is_new && !mesh.convex {
            // Jolt sorts a shape's triangles when its first body enters, so each gets its own step.
            steps.extend(colliders.map(|collider| Step::Body(vec![collider])));
        } else {
            shared.extend(colliders);
        }
        reached(job, done + 1, model.instances.len())?;
    }
    let in_a_body = SHAPES_IN_A_BODY.max(shared.len().div_ceil(MOST_SHARED_BODIES));
    let bodies = groups::of_neighbours(&mut shared, in_a_body, |each| each.transform.origin);
    steps.extend(bodies.into_iter().map(|colliders| Step::Body(colliders.to_vec())));
    Ok(steps)
}

/// The scale to bake into the shape, and the one left for its node. The physics can only scale
/// evenly, which lets a tree of many sizes keep one set of triangles.
fn split_scale(mesh: &Mesh, scale: DVec3) -> (Vector3, DVec3) {
    let even = DVec3::splat(scale.x.abs());
    if !mesh.convex && scale.abs_diff_eq(even, 1e-6 * even.x) {
        // Godot Physics lets short rays through triangles that are small before they are scaled.
        let baked = if even.x > MOST_SCALE { even.x.log2().ceil().exp2() } else { 1.0 };
        (Vector3::splat(baked as f32), even / baked)
    } else {
        (scale.mirrored(), DVec3::ONE)
    }
}

/// A scaled mesh as shapes, and where their origin lies in it.
fn shapes(mesh: &Mesh, scale: Vector3, most_triangles: usize) -> (Vec<Shape>, Vector3) {
    let mut points =
        Vec::from_iter(mesh.positions.iter().map(|&at| Vector3::from_array(at) * scale));
    if !mesh.convex {
        // Jolt rounds the turn of a shape, which moves triangles that are far from its origin.
        let bounds = groups::bounds(points.iter().copied());
        let is_far = bounds.center().length() > bounds.size.length();
        let centre = if is_far { bounds.center() } else { Vector3::ZERO };
        let is_mirrored = scale.x * scale.y * scale.z < 0.0;
        let mut faces = Vec::from_iter(mesh.triangles.iter().map(|&triangle| {
            let triangle = if is_mirrored { triangle } else { clockwise(triangle) };
            triangle.map(|index| points[index as usize] - centre)
        }));
        let pieces = groups::of_neighbours(&mut faces, most_triangles, |[a, b, c]| *a + *b + *c);
        let shapes = pieces.into_iter().filter_map(Shape::of_triangles);
        return (shapes.collect(), centre);
    }

    // Adding zero makes -0 and 0 the same bits.
    points.sort_unstable_by_key(|point| point.to_array().map(|part| (part + 0.0).to_bits()));
    points.dedup();
    let bounds = groups::bounds(points.iter().copied());
    if is_box(&points) {
        return (vec![Shape::Box(bounds.size)], bounds.center());
    }
    let centred = points.iter().map(|&point| point - bounds.center());
    (vec![Shape::Hull(centred.collect())], bounds.center())
}

/// Eight different points with two values on each axis.
fn is_box(points: &[Vector3]) -> bool {
    let has_two_values = |axis: Vector3Axis| {
        let mut others = points.iter().map(|point| point[axis]).filter(|&at| at != points[0][axis]);
        others.next().is_some_and(|second| others.all(|at| at == second))
    };
    points.len() == 8
        && [Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z].map(has_two_values) == [true; 3]
}

impl Shape {
    /// `None` if no triangle has an area. Jolt drops those, and logs an error if it has none left.
    pub fn of_triangles(faces: &[[Vector3; 3]]) -> Option<Self> {
        let corners = faces.as_flattened();
        let size = groups::bounds(corners.iter().copied()).size.length();
        let least_edge = LEAST_EDGE.max(LEAST_EDGE_SHARE * size);
        let has_area = |&[a, b, c]: &[Vector3; 3]| {
            [b - a, c - b, a - c].iter().all(|edge| edge.length() > least_edge)
                && (b - a).cross(c - a).length() > 2.0 * LEAST_AREA
        };
        faces.iter().any(has_area).then(|| Self::Triangles(corners.into()))
    }

    pub fn into_resource(self, is_two_sided: bool) -> Gd<Shape3D> {
        match self {
            Self::Box(size) => {
                let mut shape = BoxShape3D::new_gd();
                shape.set_size(size);
                shape.upcast()
            }
            Self::Hull(points) => {
                let mut shape = ConvexPolygonShape3D::new_gd();
                shape.set_points(&points);
                shape.upcast()
            }
            Self::Triangles(faces) => {
                let mut shape = ConcavePolygonShape3D::new_gd();
                shape.set_backface_collision_enabled(is_two_sided);
                shape.set_faces(&faces);
                shape.upcast()
            }
        }
    }
}
