//! Boxes around `Shape3D` resources, kept until a shape says that it changed.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::{MAX_COORDINATE, ShapeBox};
use rustc_hash::FxHashMap;

use crate::convert::Mirror;

struct Known {
    /// Counted by `listener`, on whichever thread edits the shape.
    changes: Arc<AtomicU64>,
    listener: Callable,
    measured_at: Option<u64>,
    bounds: Option<Aabb>,
}

#[derive(Default)]
pub struct Shapes {
    known: FxHashMap<InstanceId, Known>,
    prune_at: usize,
}

impl Shapes {
    /// The box around a shape placed in the world, unless the shape cannot be ground.
    pub fn place(&mut self, shape: &Gd<Shape3D>, transform: Transform3D) -> Option<ShapeBox> {
        let (bounds, revision) = self.measure(shape);
        if let Some(bounds) = bounds {
            return Some(placed(bounds, transform, revision));
        }
        let plane = transform * shape.clone().try_cast::<WorldBoundaryShape3D>().ok()?.get_plane();
        let reach = DVec3::new(MAX_COORDINATE, 0.0, MAX_COORDINATE);
        let centre = DVec3::Y * f64::from(plane.center().y);
        let tilt = u64::from(plane.normal.x.to_bits()) << 32 | u64::from(plane.normal.z.to_bits());
        Some(ShapeBox {
            revision: revision ^ tilt,
            ..ShapeBox::between(centre - reach, centre + reach)
        })
    }

    /// A shape's own box, and a number that changes when it does.
    pub fn measure(&mut self, shape: &Gd<Shape3D>) -> (Option<Aabb>, u64) {
        if self.known.len() >= self.prune_at {
            self.known.retain(|id, _| id.lookup_validity());
            self.prune_at = 2 * self.known.len() + 64;
        }
        let known =
            self.known.entry(shape.instance_id()).or_insert_with(|| listen_to(shape.clone()));
        let changes = known.changes.load(Relaxed);
        if known.measured_at.replace(changes) != Some(changes) {
            known.bounds = bounds_of(shape.clone());
        }
        (
            known.bounds,
            (shape.instance_id().to_i64() as u64).rotate_left(24).wrapping_add(changes << 1),
        )
    }
}

impl Drop for Shapes {
    fn drop(&mut self) {
        for (&id, known) in &self.known {
            if let Ok(mut shape) = Gd::<Shape3D>::try_from_instance_id(id) {
                shape.disconnect("changed", &known.listener);
            }
        }
    }
}

pub fn placed(bounds: Aabb, transform: Transform3D, revision: u64) -> ShapeBox {
    let half_axes = (transform.basis * Basis::from_scale(bounds.size / 2.0)).to_cols();
    ShapeBox {
        centre: DVec3::from_mirror(&(transform * bounds.center())),
        half_axes: half_axes.each_ref().map(DVec3::from_mirror),
        revision,
    }
}

fn listen_to(mut shape: Gd<Shape3D>) -> Known {
    let changes = Arc::new(AtomicU64::new(0));
    let counter = changes.clone();
    let listener = Callable::from_sync_fn("SceneGround.shape_changed", move |_| {
        _ = counter.fetch_add(1, Relaxed)
    });
    shape.connect("changed", &listener);
    Known { changes, listener, measured_at: None, bounds: None }
}

fn bounds_of(shape: Gd<Shape3D>) -> Option<Aabb> {
    let centred = |size: Vector3| Some(Aabb::new(-size / 2.0, size));
    let round =
        |radius: f32, height: f32| centred(Vector3::new(2.0 * radius, height, 2.0 * radius));
    match_class! { shape,
        shape @ BoxShape3D => centred(shape.get_size()),
        shape @ SphereShape3D => round(shape.get_radius(), 2.0 * shape.get_radius()),
        shape @ CapsuleShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ CylinderShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ ConvexPolygonShape3D => around(&shape.get_points()),
        shape @ ConcavePolygonShape3D => around(&shape.get_faces()),
        shape @ HeightMapShape3D => heightmap_bounds(&shape),
        _ => None,
    }
}

fn heightmap_bounds(shape: &Gd<HeightMapShape3D>) -> Option<Aabb> {
    let heights = shape.get_map_data();
    // Holes are NaN or the largest float.
    let solid = || heights.as_slice().iter().copied().filter(|y| y.abs() < MAX_COORDINATE as f32);
    let (low, high) = (solid().reduce(f32::min)?, solid().reduce(f32::max)?);
    let [width, depth] =
        [shape.get_map_width(), shape.get_map_depth()].map(|samples| (samples - 1) as f32);
    Some(Aabb::new(
        Vector3::new(-width / 2.0, low, -depth / 2.0),
        Vector3::new(width, high - low, depth),
    ))
}

fn around(points: &PackedVector3Array) -> Option<Aabb> {
    let finite = || points.as_slice().iter().copied().filter(|point| point.is_finite());
    let (min, max) = (finite().reduce(Vector3::coord_min)?, finite().reduce(Vector3::coord_max)?);
    Some(Aabb::new(min, max - min))
}
