//! The queue that spreads finalization over ticks.

use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::finalize::Queue;
use parking_lot::Mutex;

use crate::handles::{self, Object};
use crate::pointers::{fill, output, outputs};
use crate::status::{GwStatus, Outcome, guard};

/// A queue of the host's own ids for loaded scenes. It owns nothing. Zero is the null handle.
pub type GwFinalizeQueue = u64;

fn with_queue<T>(
    handle: GwFinalizeQueue,
    work: impl FnOnce(&mut Queue<u64>) -> Outcome<T>,
) -> Outcome<T> {
    let queue = handles::find(handle, "GwFinalizeQueue", |object| match object {
        Object::FinalizeQueue(queue) => Some(queue.clone()),
        _ => None,
    })?;
    work(&mut queue.lock())
}

/// Creates a queue that lets `per_tick` items through each tick, 1 to 65,536. The caller owns it
/// until `gw_finalize_queue_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_finalize_queue_create(
    per_tick: u32,
    queue: *mut GwFinalizeQueue,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let handle = unsafe { output("queue", queue) }?;
        let mut queue = Queue::default();
        queue.set_per_tick(per_tick)?;
        handle.write(handles::insert(Object::FinalizeQueue(Arc::new(Mutex::new(queue)))));
        Ok(())
    })
}

/// Adds an item whose scene has loaded.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_finalize_queue_push(queue: GwFinalizeQueue, item: u64) -> GwStatus {
    guard(|| {
        with_queue(queue, |queue| {
            queue.push(item);
            Ok(())
        })
    })
}

/// Takes this tick's items, oldest first, and sets `count` to how many. `capacity` must be at least
/// the queue's `per_tick`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_finalize_queue_tick(
    queue: GwFinalizeQueue,
    items: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (items, count) =
            unsafe { (outputs("items", items, capacity)?, output("count", count)?) };
        with_queue(queue, |queue| {
            if capacity < queue.per_tick() as usize {
                return Err(InvalidValue::new(
                    "capacity",
                    capacity,
                    format!("at least {}", queue.per_tick()),
                )
                .into());
            }
            count.write(fill(items, queue.tick(|_| true)));
            Ok(())
        })
    })
}

/// Destroys a queue.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_finalize_queue_destroy(queue: GwFinalizeQueue) -> GwStatus {
    guard(|| with_queue(queue, |_| Ok(())).map(|()| handles::remove(queue)))
}
