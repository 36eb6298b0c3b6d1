//! Holds newly read shapes against a few of the host's own rays.

use glam::DVec3;

use super::index::floors_at;
use crate::geometry::{Area, Form, Shape};
use crate::ground::{Hit, Ray, RayCaster, RayResult};

const RAYS_PER_BODY: usize = 4;
/// The triangles of one shape that are tried in the search for a spot.
const TRIANGLES_TRIED: usize = 64;
/// A ray starts this far over its spot and ends this far under it, in metres.
const REACH: f64 = 0.05;
/// How far a ray may land from its spot, in metres. Engines round their heightmaps' heights.
const TOLERANCE: f64 = 0.02;
/// On a steeper or smaller triangle, the engine's rounding could move a ray off the spot.
const LEAST_FLATNESS: f64 = 0.5;
const LEAST_AREA: f64 = 1e-3;
/// Unequal weights, so that a spot lies on no line of symmetry.
const CORNER_WEIGHTS: [f64; 3] = [0.5, 0.3, 0.2];

/// Whether the rays land where the shapes say, or `None` if they cannot be cast now.
pub fn rays_agree(
    shapes: &[Shape],
    area: &Area,
    max_skips: u32,
    caster: &mut (impl RayCaster + ?Sized),
) -> Option<bool> {
    let chosen = shapes.iter().step_by(shapes.len().div_ceil(RAYS_PER_BODY).max(1));
    let per_shape = RAYS_PER_BODY.div_ceil(shapes.len().max(1));
    let spots = Vec::from_iter(chosen.flat_map(|shape| spots_on(shape, area, per_shape)));
    let rays = Vec::from_iter(spots.iter().map(|&DVec3 { x, y, z }| Ray {
        x,
        z,
        top: y + REACH,
        bottom: y - REACH,
        skips_left: max_skips,
    }));
    let mut results = vec![RayResult::default(); rays.len()];
    if !rays.is_empty() {
        caster.cast(&rays, &mut results);
    }
    // Anything higher may be another shape, which proves nothing unless there is no other.
    let is_lone_solid = matches!(shapes, [Shape { form, .. }] if !matches!(form, Form::Mesh(_)));
    spots.iter().zip(results).try_fold(true, |all, (spot, result)| {
        let agrees = match result.hit {
            Hit::Unavailable => return None,
            Hit::Miss => false,
            Hit::Ground(hit) if is_lone_solid && hit.collider == shapes[0].collider => {
                (hit.y - spot.y).abs() <= TOLERANCE
            }
            Hit::Ground(hit) => hit.y >= spot.y - TOLERANCE,
            Hit::Moving(_) | Hit::Ignored(_) => true,
        };
        Some(all && agrees)
    })
}

/// A point on a shape where a ray from above is sure to land, for a host that must test whether the
/// shape is in its physics. A plane's is in the middle of `area`. `None` if all of it is steep or tiny.
pub fn spot_to_test(shape: &Shape, area: &Area) -> Option<DVec3> {
    spots_on(shape, area, 1).pop()
}

/// Up to `count` points on a shape's floors.
fn spots_on(shape: &Shape, area: &Area, count: usize) -> Vec<DVec3> {
    let triangles = shape.triangle_count();
    let spots = if triangles == 0 {
        // Round shapes and planes have no triangles to choose from.
        let [x, z] = area.centre();
        let middle = DVec3::new(x, shape.transform.translation.y, z);
        let [min, max] = shape.bounds().unwrap_or([middle; 2]);
        let on_top = |share: f64| {
            let point = min.lerp(max, share);
            let (floors, _) = floors_at(point, |_| [shape])?;
            let floor = floors.first().filter(|floor| floor.normal.y >= LEAST_FLATNESS)?;
            Some(point.with_y(floor.y))
        };
        Vec::from_iter([0.48, 0.35, 0.6, 0.7].into_iter().filter_map(on_top))
    } else {
        // An odd step takes both triangles of a heightmap's cells.
        let tried = (0..triangles).step_by((triangles / TRIANGLES_TRIED) | 1);
        let floors = tried.filter_map(|index| shape.as_floor(shape.triangle(index)?));
        Vec::from_iter(floors.filter_map(spot_on))
    };
    spots.iter().step_by(spots.len().div_ceil(count).max(1)).copied().collect()
}

fn spot_on(corners: [DVec3; 3]) -> Option<DVec3> {
    let [a, b, c] = corners;
    let normal = (b - a).cross(c - a);
    let is_firm = normal.y >= 2.0 * LEAST_AREA && normal.y >= LEAST_FLATNESS * normal.length();
    is_firm
        .then(|| corners.iter().zip(CORNER_WEIGHTS).map(|(corner, weight)| *corner * weight).sum())
}
