//! Height queries.

use std::ffi::c_char;

use groundwork_core::ground::{Answer, Ground, Reader, Surface};
use parking_lot::Mutex;

use super::rays::HostRays;
use super::{GroundState, GwGround, GwPoint, GwRays, GwVec3, with_ground, with_reader};
use crate::handles;
use crate::pointers::{input, inputs, output, outputs, text};
use crate::status::{GwStatus, Outcome, guard};

/// One of the `GW_ANSWER_` values.
pub type GwAnswer = u32;

/// There is ground.
pub const GW_ANSWER_GROUND: GwAnswer = 0;
/// Nothing static lies under the point.
pub const GW_ANSWER_NO_GROUND: GwAnswer = 1;
/// No ray could be cast now. The point has been noted: ask again after a tick.
pub const GW_ANSWER_UNKNOWN: GwAnswer = 2;

/// The height at one point.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GwHeight {
    /// NaN unless the answer is `GW_ANSWER_GROUND`.
    pub y: f64,
    /// Whether there is ground.
    pub answer: GwAnswer,
}

/// The ground at one point.
#[repr(C)]
pub struct GwGroundHit {
    /// NaN unless the answer is `GW_ANSWER_GROUND`.
    pub y: f64,
    /// The unit normal, or zero.
    pub normal: GwVec3,
    /// The id that the host gave with its shape or hit, or zero.
    pub collider: u64,
    /// Whether there is ground.
    pub answer: GwAnswer,
}

impl From<Answer> for GwHeight {
    #[inline(always)]
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Ground(y) => Self { y, answer: GW_ANSWER_GROUND },
            Answer::NoGround => Self { y: f64::NAN, answer: GW_ANSWER_NO_GROUND },
            Answer::Unknown => Self { y: f64::NAN, answer: GW_ANSWER_UNKNOWN },
        }
    }
}

impl From<Answer<Surface>> for GwGroundHit {
    fn from(found: Answer<Surface>) -> Self {
        let GwHeight { y, answer } = found.map(|surface| surface.y).into();
        let (normal, collider) =
            found.ground().map(|s| (s.normal.into(), s.collider)).unwrap_or_default();
        Self { y, normal, collider, answer }
    }
}

/// A query that can be put to the service itself or to a reader.
enum Asked<'a> {
    Casting(&'a mut Ground, &'a mut HostRays),
    Reading(&'a Reader),
}

/// Casts if there are rays and the service is free, and otherwise only reads.
fn query<T>(ground: GwGround, rays: HostRays, ask: impl FnOnce(Asked) -> T) -> Outcome<T> {
    let state = handles::get::<Mutex<GroundState>>(ground)?;
    match rays.can_cast().then(|| state.try_lock()).flatten() {
        Some(mut state) => rays.lend(|rays| ask(Asked::Casting(&mut state.ground, rays))),
        None => Ok(ask(Asked::Reading(&with_reader(ground, Reader::clone)?))),
    }
}

/// Finds the height of the highest static collider at a point.
///
/// A point that the cache cannot answer casts through `rays` and asks for its tile. If `rays` is
/// null, or a "one at a time" call is running, it is `GW_ANSWER_UNKNOWN` until a tick has cast it.
/// While it casts, it counts as a "one at a time" call itself.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_y(
    ground: GwGround,
    rays: *const GwRays,
    x: f64,
    z: f64,
    height: *mut GwHeight,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, height) = unsafe { (HostRays::new(rays)?, output("height", height)?) };
        let answer = match with_reader(ground, |reader| reader.cached_y(x, z))? {
            Some(cached) => cached,
            None => query(ground, rays, |asked| match asked {
                Asked::Casting(ground, rays) => ground.ground_y(x, z, rays),
                Asked::Reading(reader) => reader.ground_y(x, z),
            })?,
        };
        height.write(answer.into());
        Ok(())
    })
}

/// `gw_ground_y` for `count` points, with their rays cast together. `heights` holds `count` items,
/// and is written even if the callback fails. `rays` may be null.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_y_many(
    ground: GwGround,
    rays: *const GwRays,
    points: *const GwPoint,
    count: usize,
    heights: *mut GwHeight,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, points, heights) = unsafe {
            (
                HostRays::new(rays)?,
                inputs("points", points, count)?,
                outputs("heights", heights, count)?,
            )
        };
        let points = points.iter().map(|point| [point.x, point.z]);
        let store = move |index: usize, answer: Answer| _ = heights[index].write(answer.into());
        query(ground, rays, |asked| match asked {
            Asked::Casting(ground, rays) => ground.ground_y_many(points, rays, store),
            Asked::Reading(reader) => reader.ground_y_many(points, store),
        })
    })
}

/// As `gw_ground_y`, but finds the floor under `position`, beneath any roof or bridge and up to
/// `step_height` above it. `rays` may be null.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_y_below(
    ground: GwGround,
    rays: *const GwRays,
    position: *const GwVec3,
    height: *mut GwHeight,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, &position, height) = unsafe {
            (HostRays::new(rays)?, input("position", position)?, output("height", height)?)
        };
        let answer = match with_reader(ground, |reader| reader.cached_y_below(position.into()))? {
            Some(cached) => cached,
            None => query(ground, rays, |asked| match asked {
                Asked::Casting(ground, rays) => ground.ground_y_below(position.into(), rays),
                Asked::Reading(reader) => reader.ground_y_below(position.into()),
            })?,
        };
        height.write(answer.into());
        Ok(())
    })
}

/// `gw_ground_y_below` for `count` positions, with their rays cast together. `heights` holds `count`
/// items, and is written even if the callback fails. `rays` may be null.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_y_below_many(
    ground: GwGround,
    rays: *const GwRays,
    positions: *const GwVec3,
    count: usize,
    heights: *mut GwHeight,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, positions, heights) = unsafe {
            (
                HostRays::new(rays)?,
                inputs("positions", positions, count)?,
                outputs("heights", heights, count)?,
            )
        };
        let positions = positions.iter().map(|&position| position.into());
        let store = move |index: usize, answer: Answer| _ = heights[index].write(answer.into());
        query(ground, rays, |asked| match asked {
            Asked::Casting(ground, rays) => ground.ground_y_below_many(positions, rays, store),
            Asked::Reading(reader) => reader.ground_y_below_many(positions, store),
        })
    })
}

/// As `gw_ground_y`, with the normal and the collider. `rays` may be null.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_at(
    ground: GwGround,
    rays: *const GwRays,
    x: f64,
    z: f64,
    surface: *mut GwGroundHit,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, surface) = unsafe { (HostRays::new(rays)?, output("surface", surface)?) };
        let answer = query(ground, rays, |asked| match asked {
            Asked::Casting(ground, rays) => ground.ground_at(x, z, rays),
            Asked::Reading(reader) => reader.ground_at(x, z),
        })?;
        surface.write(answer.into());
        Ok(())
    })
}

/// Casts one ray now, past the cache. With null `rays` the answer is `GW_ANSWER_UNKNOWN`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_cast(
    ground: GwGround,
    rays: *const GwRays,
    x: f64,
    z: f64,
    surface: *mut GwGroundHit,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, surface) = unsafe { (HostRays::new(rays)?, output("surface", surface)?) };
        surface
            .write(with_ground(ground, |ground| rays.lend(|rays| ground.cast(x, z, rays)))?.into());
        Ok(())
    })
}

/// Sets `ignored` to 1 if `entity` starts with one of the `ignore` prefixes, and otherwise to 0. A
/// ray callback reports such a collider as `GW_HIT_IGNORED`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_ignores(
    ground: GwGround,
    entity: *const c_char,
    ignored: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (entity, ignored) = unsafe { (text("entity", entity)?, output("ignored", ignored)?) };
        ignored.write(with_reader(ground, |reader| reader.ignores(entity))?.into());
        Ok(())
    })
}
