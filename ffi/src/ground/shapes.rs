//! The shapes that a host lends.

use std::ffi::c_void;
use std::time::Instant;

use groundwork_core::geometry::{Form, Shape, Sides};
use groundwork_core::ground::{Area, Body, Progress, ShapeSource};
use groundwork_core::{DAffine3, InvalidValue};

use super::{GwArea, GwVec3};
use crate::growing::{self, grows_after};
use crate::pointers::inputs;
use crate::status::{Failure, GW_ERROR_CALLBACK, Outcome};
use crate::{GwGeometry, handles};

/// One of the `GW_SHAPE_` values. Solids are centred on their origin, and round ones lie along y.
pub type GwShapeKind = u32;

/// The mesh, hull or heightmap in `geometry`.
pub const GW_SHAPE_GEOMETRY: GwShapeKind = 0;
/// A box of `half_size`.
pub const GW_SHAPE_BOX: GwShapeKind = 1;
/// A ball of `radius`.
pub const GW_SHAPE_SPHERE: GwShapeKind = 2;
/// A cylinder of `radius` and `half_height`, with half a ball added to each end.
pub const GW_SHAPE_CAPSULE: GwShapeKind = 3;
/// A cylinder of `radius` and `half_height`.
pub const GW_SHAPE_CYLINDER: GwShapeKind = 4;
/// The endless plane y = 0.
pub const GW_SHAPE_PLANE: GwShapeKind = 5;
/// A box of `half_size` around something that cannot be described. Queries that reach it cast a ray.
pub const GW_SHAPE_UNREADABLE: GwShapeKind = 6;

/// One of the `GW_SIDES_` values: which sides of a mesh, heightmap or plane stop a ray.
pub type GwSides = u32;

/// The side from which a triangle's corners go counter-clockwise, or the side toward +y. Both are
/// meant in the shape's own space, so a mirrored shape keeps its front.
pub const GW_SIDES_FRONT: GwSides = 0;
/// The other side.
pub const GW_SIDES_BACK: GwSides = 1;
/// Either.
pub const GW_SIDES_BOTH: GwSides = 2;

/// One part of a collider, placed in the world. The axes may scale, shear and mirror it.
#[repr(C)]
pub struct GwShape {
    /// Any id, returned by `gw_ground_at`. Use the one that rays report for the same collider.
    pub collider: u64,
    /// Where the shape's origin lies.
    pub origin: GwVec3,
    /// What one unit along the shape's x becomes in the world.
    pub axis_x: GwVec3,
    /// The same for y.
    pub axis_y: GwVec3,
    /// The same for z.
    pub axis_z: GwVec3,
    /// From a box's centre to a corner.
    pub half_size: GwVec3,
    /// The radius of a round shape.
    pub radius: f64,
    /// Half the length of the straight part of a capsule or cylinder.
    pub half_height: f64,
    /// For `GW_SHAPE_GEOMETRY`.
    pub geometry: GwGeometry,
    /// What it is.
    pub kind: GwShapeKind,
    /// Which sides stop a ray.
    pub sides: GwSides,
}

/// Some shapes that a host reads together, such as those of one collider.
#[repr(C)]
pub struct GwBody {
    /// Any id. It is passed back to `read`.
    pub id: u64,
    /// Any number that changes when its shapes do.
    pub revision: u64,
    /// With `check`, the least corner of a box that it lies in.
    pub min: GwVec3,
    /// The greatest corner.
    pub max: GwVec3,
    /// If not 0, its shapes are checked against a few rays whenever they are read. If the rays
    /// disagree, it counts as unreadable, and queries in its box cast.
    pub check: u32,
}

/// A shape callback returns this if it cannot answer now. It is asked again on a later tick.
pub const GW_SHAPES_LATER: i32 = 1000;

/// Points `*bodies` at the `*count` static bodies that may lie over `area`, at any height. Moving and
/// ignored colliders are left out. It is called again every few ticks, to find what has changed, and
/// `seconds` is what is left of this tick's time. Returns 0, `GW_SHAPES_LATER`, or anything else to
/// fail the call. The array is the host's, and must last until the next callback or the end of the tick.
pub type GwListBodies = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        area: *const GwArea,
        seconds: f64,
        bodies: *mut *const GwBody,
        count: *mut usize,
    ) -> i32,
>;

/// Points `*shapes` at the `*count` shapes of a listed body. Those that do not lie over `area` may be
/// left out, and a body that has gone since it was listed has none. The result and the array are as for `GwListBodies`.
pub type GwReadShapes = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        body: u64,
        area: *const GwArea,
        shapes: *mut *const GwShape,
        count: *mut usize,
    ) -> i32,
>;

/// A host's static colliders. It is passed to each tick and never kept, and its callbacks run on the
/// calling thread. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GwShapes {
    /// `sizeof(GwShapes)`.
    pub struct_size: u32,
    /// Passed to the callbacks.
    pub user: *mut c_void,
    /// Null for a host with no colliders.
    pub list: GwListBodies,
    /// Null only if `list` is.
    pub read: GwReadShapes,
}

grows_after!(GwShapes.read: GwReadShapes);

impl GwShape {
    fn to_shape(&self) -> Outcome<Shape> {
        let Self { radius, half_height, .. } = *self;
        let half_size = self.half_size.into();
        let form = match self.kind {
            GW_SHAPE_GEOMETRY => Form::clone(&*handles::get(self.geometry)?),
            GW_SHAPE_BOX => Form::Box { half_size },
            GW_SHAPE_SPHERE => Form::Sphere { radius },
            GW_SHAPE_CAPSULE => Form::Capsule { radius, half_height },
            GW_SHAPE_CYLINDER => Form::Cylinder { radius, half_height },
            GW_SHAPE_PLANE => Form::Plane,
            GW_SHAPE_UNREADABLE => Form::Unreadable { half_size },
            kind => Err(InvalidValue::new("a shape's kind", kind, "a GW_SHAPE_ value"))?,
        };
        let sides = match self.sides {
            GW_SIDES_FRONT => Sides::Front,
            GW_SIDES_BACK => Sides::Back,
            GW_SIDES_BOTH => Sides::Both,
            sides => Err(InvalidValue::new("a shape's sides", sides, "a GW_SIDES_ value"))?,
        };
        let [x, y, z, origin] =
            [self.axis_x, self.axis_y, self.axis_z, self.origin].map(Into::into);
        Ok(Shape {
            collider: self.collider,
            transform: DAffine3::from_cols(x, y, z, origin),
            form,
            sides,
        })
    }
}

/// Reads through the callbacks. Once one has failed, everything is left for later.
pub(super) struct HostShapes {
    table: GwShapes,
    failure: Option<Failure>,
}

impl HostShapes {
    /// # Safety
    /// `table` is null or valid, and its callbacks can be called with its `user`.
    pub unsafe fn new(table: *const GwShapes) -> Outcome<Self> {
        let empty = GwShapes { struct_size: 0, user: std::ptr::null_mut(), list: None, read: None };
        // SAFETY: by this function's contract.
        let table = unsafe { growing::read("shapes", table, empty) }?;
        if table.list.is_some() && table.read.is_none() {
            return Err(InvalidValue::new("shapes.read", "null", "a function").into());
        }
        Ok(Self { table, failure: None })
    }

    /// Runs `work` with these shapes, and fails if a callback did.
    pub fn lend<T>(mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let result = work(&mut self);
        self.failure.map_or(result, Err)
    }

    /// Calls back for an array, and has `take` read it.
    fn fetch<T>(
        &mut self,
        name: &'static str,
        call: impl FnOnce(*mut *const T, *mut usize) -> i32,
        take: impl FnOnce(&[T]) -> Outcome,
    ) -> Progress {
        if self.failure.is_some() {
            return Progress::Later;
        }
        let mut items = std::ptr::null();
        let mut count = 0;
        self.failure = match call(&raw mut items, &raw mut count) {
            // SAFETY: by the callbacks' contract, the array lasts until the next one is called.
            0 => unsafe { inputs(name, items, count) }.and_then(take).err(),
            GW_SHAPES_LATER => return Progress::Later,
            code => Some(Failure::new(
                GW_ERROR_CALLBACK,
                format!("the callback for {name} returned {code}"),
            )),
        };
        if self.failure.is_some() { Progress::Later } else { Progress::Done }
    }
}

impl ShapeSource for HostShapes {
    fn list(&mut self, area: &Area, deadline: Instant, bodies: &mut Vec<Body>) -> Progress {
        let GwShapes { user, list: Some(list), .. } = self.table else { return Progress::Done };
        let area = GwArea::from(*area);
        let seconds = deadline.saturating_duration_since(Instant::now()).as_secs_f64();
        // SAFETY: by the contract of `new`.
        let call = |items, count| unsafe { list(user, &raw const area, seconds, items, count) };
        self.fetch("bodies", call, |listed| {
            bodies.extend(listed.iter().map(|body| Body {
                id: body.id,
                revision: body.revision,
                checked_within: (body.check != 0).then(|| [body.min.into(), body.max.into()]),
            }));
            Ok(())
        })
    }

    fn read(&mut self, body: u64, area: &Area, shapes: &mut Vec<Shape>) -> Progress {
        let GwShapes { user, read: Some(read), .. } = self.table else { return Progress::Done };
        let area = GwArea::from(*area);
        // SAFETY: by the contract of `new`.
        let call = |items, count| unsafe { read(user, body, &raw const area, items, count) };
        self.fetch("shapes", call, |given| {
            given.iter().try_for_each(|shape| shape.to_shape().map(|shape| shapes.push(shape)))
        })
    }
}
