//! Telling the cache that the level has changed.

use std::ffi::c_char;

use groundwork_core::ground::{Ground, Region, ShapeBox};

use super::{GwArea, GwGround, GwVec3, with_ground};
use crate::pointers::{inputs, optional_output, text, write_optional};
use crate::status::{GwStatus, Outcome, guard};

/// A box around one shape of a collider, turned as the shape is.
#[repr(C)]
pub struct GwShapeBox {
    /// The box's centre.
    pub centre: GwVec3,
    /// From the centre to the middle of a face.
    pub half_x: GwVec3,
    /// The same for a second face.
    pub half_y: GwVec3,
    /// The same for a third face.
    pub half_z: GwVec3,
    /// Any number that changes when the shape does while its box stays the same.
    pub revision: u64,
}

unsafe fn drop_tiles(
    ground: GwGround,
    tiles: *mut usize,
    drop: impl FnOnce(&mut Ground) -> Outcome<usize>,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        write_optional(unsafe { optional_output(tiles) }, with_ground(ground, drop)?);
        Ok(())
    })
}

/// Drops the tiles that touch `area`, or all if it is null. `tiles`, which may be null, gets how
/// many.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_invalidate(
    ground: GwGround,
    area: *const GwArea,
    tiles: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        let region = area.as_ref().map_or(Region::All, |&area| Region::Box(area.into()));
        drop_tiles(ground, tiles, |ground| Ok(ground.invalidate(region)?))
    }
}

/// Drops the tiles that touch a circle. `tiles`, which may be null, gets how many.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_invalidate_circle(
    ground: GwGround,
    x: f64,
    z: f64,
    radius: f64,
    tiles: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        drop_tiles(ground, tiles, |ground| {
            Ok(ground.invalidate(Region::Circle { x, z, radius })?)
        })
    }
}

/// Drops every tile if `topic` is one of `invalidate_on`. `tiles`, which may be null, gets how many.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_publish(
    ground: GwGround,
    topic: *const c_char,
    tiles: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe { drop_tiles(ground, tiles, |ground| Ok(ground.publish(text("topic", topic)?))) }
}

/// Forgets the last scene's tiles, queue and spawn. `tiles`, which may be null, gets how many went.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_enter_scene(ground: GwGround, tiles: *mut usize) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe { drop_tiles(ground, tiles, |ground| Ok(ground.enter_scene())) }
}

/// For a host that has only rays, tells where a static collider's shapes are now. A `count` of 0 says
/// that it has gone. Report each
/// collider when it appears, and then every `watch_every` ticks. Shapes that differ from the last
/// report drop the tiles under them, and cells under a shape narrower than a cell always cast.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_watch_collider(
    ground: GwGround,
    collider: u64,
    shapes: *const GwShapeBox,
    count: usize,
) -> GwStatus {
    guard(|| {
        let convert = |shape: &GwShapeBox| ShapeBox {
            centre: shape.centre.into(),
            half_axes: [shape.half_x, shape.half_y, shape.half_z].map(Into::into),
            revision: shape.revision,
        };
        // SAFETY: by the header's contract.
        let shapes: Vec<_> =
            unsafe { inputs("shapes", shapes, count) }?.iter().map(convert).collect();
        with_ground(ground, |ground| Ok(ground.watch_collider(collider, &shapes)?))
    })
}
