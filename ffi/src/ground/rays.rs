//! The rays that a host lends.

use std::ffi::c_void;

use groundwork_core::InvalidValue;
use groundwork_core::ground::{Hit, Ray, RayCaster, RayResult, Surface};

use super::GwVec3;
use crate::growing::{self, grows_after};
use crate::pointers::{inputs, output};
use crate::status::{Failure, GW_ERROR_CALLBACK, GwStatus, Outcome, guard};

/// A ray straight down from (`x`, `top`, `z`) to (`x`, `bottom`, `z`).
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GwRay {
    /// For `gw_ground_submit_rays`. It is 0 in a callback.
    pub ticket: u64,
    /// Where it is cast.
    pub x: f64,
    /// Where it is cast.
    pub z: f64,
    /// The height it starts from.
    pub top: f64,
    /// The height it ends at.
    pub bottom: f64,
    /// How many colliders that are not ground it may still go through.
    pub skips_left: u32,
}

/// One of the `GW_HIT_` values.
pub type GwHitKind = u32;

/// The ray could not be cast now. It is asked for again.
pub const GW_HIT_UNAVAILABLE: GwHitKind = 0;
/// The ray met nothing.
pub const GW_HIT_MISS: GwHitKind = 1;
/// The ray met a static collider that is not ignored.
pub const GW_HIT_GROUND: GwHitKind = 2;
/// The ray met a character or a moving body at `y`. A new ray starts just beneath it.
pub const GW_HIT_MOVING: GwHitKind = 3;
/// The ray met an ignored collider at `y`. A new ray starts just beneath it.
pub const GW_HIT_IGNORED: GwHitKind = 4;

/// What a ray met.
///
/// The simplest host reports the first thing hit. One that can exclude colliders does better to go
/// through them itself and count them here: that also finds ground flush with a skipped collider.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GwHit {
    /// The height of the hit.
    pub y: f64,
    /// The face's normal. Zero is allowed.
    pub normal: GwVec3,
    /// Any id, returned by `gw_ground_at`.
    pub collider: u64,
    /// What was met.
    pub kind: GwHitKind,
    /// Characters and moving bodies gone through before it.
    pub moving_skipped: u32,
    /// Ignored colliders gone through before it.
    pub ignored_skipped: u32,
}

/// Answers `count` rays, each in the hit at its index; the hits start zeroed. Returns 0, or anything
/// else to fail the call. It runs on the calling thread, and the arrays last until it returns.
pub type GwCastRays = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        rays: *const GwRay,
        hits: *mut GwHit,
        count: usize,
    ) -> i32,
>;

/// A host's physics. A ray can be 22 km long, so one with single precision should cast again from near
/// a distant hit. It is passed to each call that may cast, and never kept. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GwRays {
    /// `sizeof(GwRays)`.
    pub struct_size: u32,
    /// Passed to `cast`.
    pub user: *mut c_void,
    /// The callback.
    pub cast: GwCastRays,
}

grows_after!(GwRays.cast: GwCastRays);

impl GwRay {
    pub(super) fn new(ticket: u64, Ray { x, z, top, bottom, skips_left }: Ray) -> Self {
        Self { ticket, x, z, top, bottom, skips_left }
    }
}

impl TryFrom<&GwHit> for RayResult {
    type Error = InvalidValue;

    fn try_from(given: &GwHit) -> Result<Self, InvalidValue> {
        let GwHit { y, normal, collider, kind, moving_skipped, ignored_skipped } = *given;
        let hit = match kind {
            GW_HIT_UNAVAILABLE => Hit::Unavailable,
            GW_HIT_MISS => Hit::Miss,
            GW_HIT_GROUND => Hit::Ground(Surface { y, normal: normal.into(), collider }),
            GW_HIT_MOVING => Hit::Moving(y),
            GW_HIT_IGNORED => Hit::Ignored(y),
            _ => return Err(InvalidValue::new("a hit's kind", kind, "a GW_HIT_ value")),
        };
        Ok(Self { hit, moving_skipped, ignored_skipped })
    }
}

/// Turns everything that one ray crossed, in any order, into that ray's answer: the highest ground,
/// with the colliders above it counted as skipped.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_resolve_hits(
    hits: *const GwHit,
    count: usize,
    answer: *mut GwHit,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (hits, answer) = unsafe { (inputs("hits", hits, count)?, output("answer", answer)?) };
        let hits = hits
            .iter()
            .map(|hit| Ok(RayResult::try_from(hit)?.hit))
            .collect::<Outcome<Vec<_>>>()?;
        let RayResult { hit, moving_skipped, ignored_skipped } = RayResult::from_all(&hits);
        let miss = GwHit { kind: GW_HIT_MISS, moving_skipped, ignored_skipped, ..GwHit::default() };
        answer.write(match hit {
            Hit::Ground(Surface { y, normal, collider }) => {
                GwHit { y, normal: normal.into(), collider, kind: GW_HIT_GROUND, ..miss }
            }
            _ => miss,
        });
        Ok(())
    })
}

/// Casts through a callback. Without one, or once it has failed, every ray is unavailable.
pub(super) struct HostRays {
    table: Option<GwRays>,
    failure: Option<Failure>,
}

impl HostRays {
    /// # Safety
    /// `table` is null or valid, and its callback can be called with its `user`.
    #[inline(always)]
    pub unsafe fn new(table: *const GwRays) -> Outcome<Self> {
        const EMPTY: GwRays = GwRays { struct_size: 0, user: std::ptr::null_mut(), cast: None };
        // SAFETY: by this function's contract.
        let table = (!table.is_null()).then(|| unsafe { growing::read("rays", table, EMPTY) });
        Ok(Self { table: table.transpose()?, failure: None })
    }

    pub fn can_cast(&self) -> bool {
        self.table.is_some_and(|table| table.cast.is_some())
    }

    /// Runs `work` with these rays, and fails if the callback did.
    pub fn lend<T>(mut self, work: impl FnOnce(&mut Self) -> T) -> Outcome<T> {
        let result = work(&mut self);
        self.failure.map_or(Ok(result), Err)
    }

    fn try_cast(&self, rays: &[Ray], results: &mut [RayResult]) -> Result<(), String> {
        let Some(GwRays { user, cast: Some(cast), .. }) = self.table else { return Ok(()) };
        let given: Vec<_> = rays.iter().map(|&ray| GwRay::new(0, ray)).collect();
        let mut hits = vec![GwHit::default(); rays.len()];
        // SAFETY: by the contract of `new`; both arrays hold as many items as is said.
        match unsafe { cast(user, given.as_ptr(), hits.as_mut_ptr(), rays.len()) } {
            0 => {}
            code => return Err(format!("the ray callback returned {code}")),
        }
        for (result, hit) in results.iter_mut().zip(&hits) {
            *result = RayResult::try_from(hit).map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}

impl RayCaster for HostRays {
    fn cast(&mut self, rays: &[Ray], results: &mut [RayResult]) {
        if let Err(message) = self.try_cast(rays, results) {
            *self = Self { table: None, failure: Some(Failure::new(GW_ERROR_CALLBACK, message)) };
        }
    }
}
