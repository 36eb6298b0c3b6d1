//! Many cars or people, moved on in one call.

use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::city::Id;
use groundwork_core::traffic::{MAX_TRAVELLERS, Pose, Progress, Status, StreetMap, Travellers};
use parking_lot::Mutex;

use crate::handles::{self, Kind};
use crate::pointers::{Buffer, input, inputs, output, outputs};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwRouteEnds, GwStreetMap, GwWayId};

/// A fixed number of cars or people on one street map. How fast each goes is the caller's business. Zero is
/// the null handle.
pub type GwTravellers = u64;

impl Kind for Mutex<Travellers> {
    const NAME: &str = "GwTravellers";
}

/// How a traveller stands: one of the `GW_TRAVELLER_` values.
pub type GwTravellerStatus = u32;

/// It has not been put on a way.
pub const GW_TRAVELLER_UNPLACED: GwTravellerStatus = 0;
/// It is on its way.
pub const GW_TRAVELLER_TRAVELLING: GwTravellerStatus = 1;
/// It stands at the end of its route.
pub const GW_TRAVELLER_ARRIVED: GwTravellerStatus = 2;
/// It stands at the end of a way that leads to none that is loaded. It goes on when one is.
pub const GW_TRAVELLER_BLOCKED: GwTravellerStatus = 3;
/// Its way is gone, with its tile or its city. It stays so until it is placed again.
pub const GW_TRAVELLER_LOST: GwTravellerStatus = 4;

/// Where a traveller is.
#[repr(C)]
pub struct GwTraveller {
    /// The way that it is on, or was last on.
    pub way: GwWayId,
    /// The way that it will take next, or 0.
    pub next: GwWayId,
    /// How far along its way it is.
    pub along: f64,
    /// How far it is from the end of that way, or of its route if that ends there.
    pub left: f64,
    /// How it stands.
    pub status: GwTravellerStatus,
}

impl From<Progress> for GwTraveller {
    fn from(progress: Progress) -> Self {
        Self {
            way: progress.way.bits(),
            next: progress.next.map_or(0, Id::bits),
            along: progress.along,
            left: progress.left,
            status: match progress.status {
                Status::Travelling => GW_TRAVELLER_TRAVELLING,
                Status::Arrived => GW_TRAVELLER_ARRIVED,
                Status::Blocked => GW_TRAVELLER_BLOCKED,
                Status::Lost => GW_TRAVELLER_LOST,
                _ => GW_TRAVELLER_UNPLACED,
            },
        }
    }
}

fn with_all<T>(handle: GwTravellers, work: impl FnOnce(&mut Travellers) -> T) -> Outcome<T> {
    Ok(work(&mut *handles::claim(&*handles::get(handle)?)?))
}

/// Runs `work` if there is a traveller with that index.
fn with_one<T>(
    handle: GwTravellers,
    index: usize,
    work: impl FnOnce(&mut Travellers) -> T,
) -> Outcome<T> {
    with_all(handle, |all| match all.count() {
        count if index < count => Ok(work(all)),
        count => Err(InvalidValue::new("index", index, format!("below {count}")).into()),
    })?
}

/// Creates up to 1,000,000 travellers, who start unplaced. They keep the map. The caller owns them until
/// `gw_travellers_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_create(
    map: GwStreetMap,
    count: usize,
    travellers: *mut GwTravellers,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let travellers = unsafe { output("travellers", travellers) }?;
        let map = StreetMap::clone(&*handles::get(map)?);
        if count > MAX_TRAVELLERS {
            Err(InvalidValue::new("count", count, format!("at most {MAX_TRAVELLERS}")))?;
        }
        travellers.write(handles::share(Arc::new(Mutex::new(Travellers::new(map, count)))));
        Ok(())
    })
}

/// Puts one on a way, from which it takes each turn at random. `is_placed` gets 1, or 0 if the map lacks
/// the way and nothing was changed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_place(
    travellers: GwTravellers,
    index: usize,
    way: GwWayId,
    along: f64,
    is_placed: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let is_placed = unsafe { output("is_placed", is_placed) }?;
        let place = |all: &mut Travellers| all.place(index, Id::from_bits(way), along);
        is_placed.write(with_one(travellers, index, place)?.into());
        Ok(())
    })
}

/// Puts one at the start of a route's `count` ways, which it follows to the end. `is_placed` gets 1, or 0
/// if there are none or the map lacks the first, and nothing was changed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_follow(
    travellers: GwTravellers,
    index: usize,
    ways: *const GwWayId,
    count: usize,
    ends: *const GwRouteEnds,
    is_placed: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (ways, ends, is_placed) = unsafe {
            (inputs("ways", ways, count)?, input("ends", ends)?, output("is_placed", is_placed)?)
        };
        let ways = Vec::from_iter(ways.iter().copied().map(Id::from_bits));
        let follow = |all: &mut Travellers| all.follow_ways(index, &ways, [ends.start, ends.end]);
        is_placed.write(with_one(travellers, index, follow)?.into());
        Ok(())
    })
}

/// Keeps one so many metres to the right of its way, so that people can pass.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_travellers_keep_aside(
    travellers: GwTravellers,
    index: usize,
    metres: f32,
) -> GwStatus {
    guard(|| with_one(travellers, index, |all| all.keep_aside(index, metres)))
}

/// Moves each on at its speed in metres a second, and never backwards. `count` must be their number, and
/// `poses` gets 12 floats for each: the three rows of a 3 x 4 transform, whose -Z points along the way and
/// whose last column is the position. The pose of one who is on no way is all zeros.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_advance(
    travellers: GwTravellers,
    speeds: *const f32,
    count: usize,
    seconds: f32,
    poses: *mut f32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract; a pose has the layout of 12 floats in a row.
        let (speeds, poses) = unsafe {
            (inputs("speeds", speeds, count)?, outputs("poses", poses.cast::<Pose>(), count)?)
        };
        with_all(travellers, |all| {
            if count != all.count() {
                let allowed = format!("the number of travellers, {}", all.count());
                Err(InvalidValue::new("count", count, allowed))?;
            }
            poses.iter_mut().for_each(|pose| _ = pose.write(Pose::default()));
            // SAFETY: each has just been written.
            all.advance(speeds, seconds, unsafe { poses.assume_init_mut() });
            Ok(())
        })?
    })
}

/// Gets where one is, as of the last call that could move it.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_state(
    travellers: GwTravellers,
    index: usize,
    state: *mut GwTraveller,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let state = unsafe { output("state", state) }?;
        state.write(with_one(travellers, index, |all| all.progress(index))?.into());
        Ok(())
    })
}

/// Lists, for each, how far ahead the next traveller is, up to `most` metres. It looks along its own way,
/// the next, and on from there while there is no choice.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_travellers_gaps(
    travellers: GwTravellers,
    most: f32,
    gaps: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let gaps = unsafe { Buffer::new("gaps", gaps, capacity, count) }?;
        with_all(travellers, |all| gaps.copy(&all.gaps(most)))
    })
}

/// Destroys travellers. A call on another thread finishes safely.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_travellers_destroy(travellers: GwTravellers) -> GwStatus {
    handles::destroy::<Mutex<Travellers>>(travellers)
}
