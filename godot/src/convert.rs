//! Between Godot's types and the core's. The axes and units are the same.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use groundwork_core::ground::{Area, Bounds};
use groundwork_core::{DAffine3, DVec3, InvalidValue};

/// A core value that has a form in Godot.
pub trait Mirror<G>: Sized {
    fn mirrored(&self) -> G;
    fn from_mirror(value: &G) -> Self;
}

macro_rules! mirror_as_is {
    ($($type:ty),*) => {$(
        impl Mirror<$type> for $type {
            fn mirrored(&self) -> Self {
                *self
            }
            fn from_mirror(value: &Self) -> Self {
                *value
            }
        }
    )*};
}
mirror_as_is!(bool, f64, u32);

impl Mirror<Vector3> for DVec3 {
    fn mirrored(&self) -> Vector3 {
        Vector3::from_array(self.as_vec3().to_array())
    }

    fn from_mirror(value: &Vector3) -> Self {
        Self::from_array(value.to_array().map(f64::from))
    }
}

impl Mirror<Transform3D> for DAffine3 {
    fn mirrored(&self) -> Transform3D {
        let [x, y, z] = [0, 1, 2].map(|axis| self.matrix3.col(axis).mirrored());
        Transform3D::from_cols(x, y, z, self.translation.mirrored())
    }

    fn from_mirror(Transform3D { basis, origin }: &Transform3D) -> Self {
        let columns = [basis.col_a(), basis.col_b(), basis.col_c(), *origin];
        let [x, y, z, origin] = columns.each_ref().map(DVec3::from_mirror);
        Self::from_cols(x, y, z, origin)
    }
}

impl Mirror<Rect2> for Area {
    fn mirrored(&self) -> Rect2 {
        let size = Vector2::new((self.max_x - self.min_x) as f32, (self.max_z - self.min_z) as f32);
        Rect2::new(Vector2::new(self.min_x as f32, self.min_z as f32), size)
    }

    /// A negative size reaches the other way, as in `Rect2.abs`.
    fn from_mirror(value: &Rect2) -> Self {
        let span = |start: f32, size: f32| {
            let (start, end) = (f64::from(start), f64::from(start) + f64::from(size));
            if end < start { (end, start) } else { (start, end) }
        };
        let (min_x, max_x) = span(value.position.x, value.size.x);
        let (min_z, max_z) = span(value.position.y, value.size.y);
        Self::new(min_x, min_z, max_x, max_z)
    }
}

impl Mirror<PackedStringArray> for Vec<String> {
    fn mirrored(&self) -> PackedStringArray {
        self.iter().map(GString::from).collect()
    }

    fn from_mirror(value: &PackedStringArray) -> Self {
        value.as_slice().iter().map(GString::to_string).collect()
    }
}

pub fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.mirrored(), (bounds.max - bounds.min).mirrored())
}

/// A node that a script may have freed. Cloning such a one would panic.
pub fn if_alive<T: GodotClass>(node: &Gd<T>) -> Option<Gd<T>> {
    node.is_instance_valid().then(|| node.clone())
}

pub fn variant_or_nil(value: Option<impl ToGodot>) -> Variant {
    value.map_or_else(Variant::nil, |value| value.to_variant())
}

pub fn count(field: &'static str, value: i64) -> Result<u32, InvalidValue> {
    u32::try_from(value).map_err(|_| InvalidValue::new(field, value, "a count within its range"))
}

pub fn seed(value: i64) -> Result<u64, InvalidValue> {
    value.try_into().map_err(|_| InvalidValue::new("seed", value, "0 or more"))
}

/// A parameter of any type that defaults to null, which a plain `Variant` cannot be made to do.
#[derive(Clone, Debug, Default)]
pub struct OrNull(pub Variant);

impl GodotConvert for OrNull {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for OrNull {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for OrNull {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only default ever given is null, which nobody can change.
unsafe impl GodotImmutable for OrNull {}

/// A node's global transform, which outside the tree is its own.
pub fn to_world(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}

/// A global point on a node's own map, unless the node is scaled flat.
pub fn to_local(to_world: Transform3D, point: Vector3) -> Option<[f64; 2]> {
    let local = (to_world.basis.determinant() != 0.0).then(|| to_world.affine_inverse() * point)?;
    Some([local.x.into(), local.z.into()])
}
