//! Filling the cache.

use groundwork_core::ground::{Ground, RayResult, Ticket};

use super::rays::HostRays;
use super::shapes::HostShapes;
use super::{GwArea, GwGround, GwHit, GwPoint, GwRay, GwRays, GwShapes, with_ground};
use crate::pointers::{input, inputs, optional_output, output, outputs, write_optional};
use crate::status::{GwStatus, guard};

/// Sets the points, 256 at most, around which tiles are filled first and never evicted.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_set_focus(
    ground: GwGround,
    points: *const GwPoint,
    count: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract; a `GwPoint` is two doubles.
        let points = unsafe { inputs("points", points.cast::<[f64; 2]>(), count) }?;
        with_ground(ground, |ground| Ok(ground.set_focus(points)?))
    })
}

/// Queues the tiles over an area; of one larger than `max_tiles`, the middle. `queued`, which may
/// be null, gets how many of them were not cached yet.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_prefetch(
    ground: GwGround,
    area: *const GwArea,
    queued: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&area, queued) = unsafe { (input("area", area)?, optional_output(queued)) };
        write_optional(queued, with_ground(ground, |ground| Ok(ground.prefetch(area.into())?))?);
        Ok(())
    })
}

/// Advances one tick: follows the host's `shapes`, fills tiles from them on the service's own threads,
/// and casts any deferred points through `rays`. If `rays` is null, those are left for
/// `gw_ground_take_rays`, and a body that asks to be checked is never read.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_tick_with_shapes(
    ground: GwGround,
    shapes: *const GwShapes,
    rays: *const GwRays,
) -> GwStatus {
    let tick = |ground: &mut Ground, shapes: &mut HostShapes, rays: &mut HostRays| {
        if rays.can_cast() {
            ground.tick_with_shapes(shapes, rays);
        } else {
            ground.begin_tick();
            ground.read_shapes(shapes, rays);
        }
    };
    // SAFETY: by the header's contract.
    unsafe { lend_both(ground, shapes, rays, tick) }
}

/// The part of `gw_ground_tick_with_shapes` that reads shapes, for a host that answers rays by ticket.
/// Call it between `gw_ground_tick` with null rays and `gw_ground_take_rays`. `rays`, which may be
/// null, is used only to check the bodies that ask for it.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_read_shapes(
    ground: GwGround,
    shapes: *const GwShapes,
    rays: *const GwRays,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        lend_both(ground, shapes, rays, |ground, shapes, rays| ground.read_shapes(shapes, rays))
    }
}

unsafe fn lend_both(
    ground: GwGround,
    shapes: *const GwShapes,
    rays: *const GwRays,
    work: impl FnOnce(&mut Ground, &mut HostShapes, &mut HostRays),
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (shapes, rays) = unsafe { (HostShapes::new(shapes)?, HostRays::new(rays)?) };
        with_ground(ground, |ground| {
            shapes.lend(|shapes| rays.lend(|rays| work(ground, shapes, rays)))
        })
    })
}

/// Has the next reading list the host's bodies wherever tiles are in use, without waiting for their
/// turn. Call it when a part of the level has come or gone. Only the tiles under what has changed are
/// dropped.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_list_again(ground: GwGround) -> GwStatus {
    guard(|| {
        with_ground(ground, |ground| {
            ground.list_again();
            Ok(())
        })
    })
}

/// Takes the id of a collider that could not be read, so that the host can tell its user. Each is
/// given once. `found` is set to 0 if there is none, and otherwise to 1.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_next_unreadable(
    ground: GwGround,
    collider: *mut u64,
    found: *mut u32,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (collider, found) = unsafe { (output("collider", collider)?, output("found", found)?) };
        let next = with_ground(ground, |ground| Ok(ground.next_unreadable()))?;
        collider.write(next.unwrap_or(0));
        found.write(next.is_some().into());
        Ok(())
    })
}

/// Advances one tick for a host that has only rays, and spends its ray budget through `rays`. Tiles
/// are filled only with the `sampling` setting. If `rays` is null, the budget is left for
/// `gw_ground_take_rays`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_tick(ground: GwGround, rays: *const GwRays) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let rays = unsafe { HostRays::new(rays) }?;
        with_ground(ground, |ground| {
            rays.lend(|rays| if rays.can_cast() { ground.tick(rays) } else { ground.begin_tick() })
        })
    })
}

/// Takes up to `capacity` rays from this tick's budget, and sets `count` to how many. Answer them
/// with `gw_ground_submit_rays`, in any order. One unanswered after 30 ticks is handed out again.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_take_rays(
    ground: GwGround,
    rays: *mut GwRay,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (rays, count) = unsafe { (outputs("rays", rays, capacity)?, output("count", count)?) };
        with_ground(ground, |ground| {
            let count = count.write(0);
            ground.take_rays(capacity, |ticket, ray| {
                rays[*count].write(GwRay::new(ticket.0, ray));
                *count += 1;
            });
            Ok(())
        })
    })
}

/// Answers `count` tickets, each with the hit at its index. A ticket that was answered already, or
/// predates an invalidation of its place, is passed over. `accepted`, which may be null, gets how
/// many were not.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_submit_rays(
    ground: GwGround,
    tickets: *const u64,
    hits: *const GwHit,
    count: usize,
    accepted: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (tickets, hits, accepted) = unsafe {
            (
                inputs("tickets", tickets, count)?,
                inputs("hits", hits, count)?,
                optional_output(accepted),
            )
        };
        let results = hits.iter().map(RayResult::try_from).collect::<Result<Vec<_>, _>>()?;
        with_ground(ground, |ground| {
            let answers = tickets.iter().zip(results);
            write_optional(
                accepted,
                answers.filter(|&(&ticket, result)| ground.submit(Ticket(ticket), result)).count(),
            );
            Ok(())
        })
    })
}
