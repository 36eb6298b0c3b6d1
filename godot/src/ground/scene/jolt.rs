//! Where Jolt's shapes differ from those that it was given. Queries there cast.

use godot::classes::{PhysicsDirectSpaceState3D, ProjectSettings};
use godot::prelude::*;
use groundwork_core::geometry::{Form, Hull, Shape};
use groundwork_core::ground::Area;
use groundwork_core::{DAffine3, DVec3};

use crate::convert::Mirror;

pub const UNEVEN_SCALE: &str = "it is skewed, or scaled unevenly in a way that Jolt does not follow. \
    Leave the scale at 1, and change the size of the shape";

/// Jolt leaves out a hull's further points.
const MAX_HULL_POINTS: usize = 256;
/// How far a basis may be from even or from square, as a share of its size.
const SLACK: f32 = 1e-4;

pub fn runs(state: &Gd<PhysicsDirectSpaceState3D>) -> bool {
    state.get_class().to_string().starts_with("Jolt")
}

pub fn keeps_whole(hull: &Hull) -> bool {
    let mut distinct = Vec::from_iter(hull.points().iter().map(|point| point.map(f32::to_bits)));
    distinct.sort_unstable();
    distinct.dedup();
    distinct.len() <= MAX_HULL_POINTS
}

/// Whether a world boundary, which in Jolt has an end, covers all of an area.
pub fn plane_reaches(plane: &Shape, area: &Area) -> bool {
    let size = ProjectSettings::singleton()
        .get_setting("physics/jolt_physics_3d/limits/world_boundary_shape_size");
    let axes = plane.transform.matrix3;
    let flatness = axes.y_axis.normalize().y.abs();
    let reach = size.try_to_relaxed::<f64>().unwrap_or(0.0) / 2.0 * axes.x_axis.length() * flatness;
    let DVec3 { x, z, .. } = plane.transform.translation;
    let across = (area.min_x - x).abs().max((area.max_x - x).abs());
    let down = (area.min_z - z).abs().max((area.max_z - z).abs());
    across.hypot(down) <= reach
}

/// Whether Jolt changes a shape's own transform.
pub fn distorts_part(form: &Form, own: Transform3D) -> bool {
    is_skewed(own.basis) || !allows_scale(form, scale_of(own.basis))
}

/// Whether Jolt changes a body's scale, which it does for all of its shapes if one cannot take it.
pub fn distorts_body<'a>(
    body: Transform3D,
    mut parts: impl Iterator<Item = (&'a Form, Transform3D)>,
) -> bool {
    !is_even(scale_of(body.basis))
        && parts.any(|(form, own)| {
            let both = body.basis * own.basis.orthonormalized();
            is_skewed(both) || !allows_scale(form, scale_of(both))
        })
}

/// A box that holds a shape, whichever scales Jolt settles on.
pub fn room_for(shape: &Shape, body: Transform3D, own: Transform3D) -> Option<[DVec3; 2]> {
    let [body_scale, own_scale] = [body, own].map(|each| scale_of(each.basis).max_element());
    let to_world = DAffine3::from_mirror(&body) * DAffine3::from_mirror(&own);
    let unplaced = Shape { transform: to_world.inverse() * shape.transform, ..shape.clone() };
    let [min, max] = unplaced.quick_bounds()?;
    let radius = min.abs().max(max.abs()).length() * own_scale * body_scale;
    let drift = f64::from(own.origin.length()) * (body_scale - scale_of(body.basis).min_element());
    let reach = radius + drift;
    reach.is_finite().then(|| [to_world.translation - reach, to_world.translation + reach])
}

fn allows_scale(form: &Form, scale: DVec3) -> bool {
    match form {
        Form::Sphere { .. } | Form::Capsule { .. } => is_even(scale),
        Form::Cylinder { .. } => is_even(scale.with_y(scale.x)),
        _ => true,
    }
}

fn axes(basis: Basis) -> [Vector3; 3] {
    [basis.col_a(), basis.col_b(), basis.col_c()]
}

fn scale_of(basis: Basis) -> DVec3 {
    axes(basis).map(|axis| f64::from(axis.length())).into()
}

fn is_even(scale: DVec3) -> bool {
    scale.max_element() - scale.min_element() <= f64::from(SLACK) * scale.max_element()
}

fn is_skewed(basis: Basis) -> bool {
    let [x, y, z] = axes(basis);
    [(x, y), (y, z), (z, x)].iter().any(|(a, b)| a.dot(*b).abs() > SLACK * a.length() * b.length())
}
