//! Queries from any thread.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;
use glam::DVec3;
use parking_lot::Mutex;

use super::cache::{Store, TileKey};
use super::deferred::DeferredPoints;
use super::lookup::{self, Lookup};
use super::stats::QueryCounts;
use super::{Answer, Surface};

/// Misses that readers can report between two ticks.
const MAX_WANTED_TILES: usize = 16_384;

/// What readers leave for the next tick. Its lock is never held while a host is called.
pub(super) struct Inbox {
    pub store: Arc<Store>,
    pub wanted_tiles: Vec<TileKey>,
    pub points: DeferredPoints,
    pub counts: QueryCounts,
}

pub(super) struct Shared {
    pub inbox: Mutex<Inbox>,
    pub cached: CachePadded<AtomicU64>,
}

impl Shared {
    pub fn new(store: Arc<Store>) -> Self {
        let inbox = Inbox {
            store,
            wanted_tiles: Vec::new(),
            points: <_>::default(),
            counts: <_>::default(),
        };
        Self { inbox: Mutex::new(inbox), cached: <_>::default() }
    }
}

/// Answers a [`Ground`](super::Ground)'s queries on any thread and inside any callback.
///
/// A cached answer takes no lock. A reader casts no rays: a point that needs one is
/// [`Unknown`](Answer::Unknown) until a tick has cast it. A reader outlives
/// [`configure`](super::Ground::configure), but is slower afterwards than a new one.
#[derive(Clone)]
pub struct Reader {
    pub(super) store: Arc<Store>,
    pub(super) shared: Arc<Shared>,
}

impl Reader {
    /// The height of the ground at a point.
    #[inline]
    pub fn ground_y(&self, x: f64, z: f64) -> Answer {
        self.cached_y(x, z).unwrap_or_else(|| self.uncached_y(x, z))
    }

    /// The height if the cache holds it. `None` is not counted as a query and asks for nothing.
    #[inline]
    pub fn cached_y(&self, x: f64, z: f64) -> Option<Answer> {
        self.count(self.store.top_height(x, z).answer())
    }

    /// The floor under a position if the cache holds it, as in [`cached_y`](Self::cached_y).
    #[inline]
    pub fn cached_y_below(&self, position: DVec3) -> Option<Answer> {
        let top = Some(self.store.top_over(position.y)).filter(|&top| top > self.store.bottom)?;
        self.count(self.store.height(position.x, position.z, top).answer())
    }

    /// Calls `answer` once with each point's index and height.
    #[inline(always)]
    pub fn ground_y_many(
        &self,
        points: impl IntoIterator<Item = [f64; 2]>,
        mut answer: impl FnMut(usize, Answer),
    ) {
        let cached = self.store.heights(points, |index, found| {
            answer(index, found.unwrap_or_else(|[x, z]| self.uncached_y(x, z)));
        });
        self.shared.cached.fetch_add(cached, Relaxed);
    }

    /// The floor under a position, beneath any roof or bridge.
    #[inline]
    pub fn ground_y_below(&self, position: DVec3) -> Answer {
        self.cached_y_below(position).unwrap_or_else(|| self.uncached_y_below(position))
    }

    /// Calls `answer` once with each position's index and the floor under it.
    #[inline(always)]
    pub fn ground_y_below_many(
        &self,
        positions: impl IntoIterator<Item = DVec3>,
        mut answer: impl FnMut(usize, Answer),
    ) {
        let cached = self.store.heights(positions, |index, found| {
            answer(index, found.unwrap_or_else(|position| self.uncached_y_below(position)));
        });
        self.shared.cached.fetch_add(cached, Relaxed);
    }

    /// The height, normal and collider at a point.
    pub fn ground_at(&self, x: f64, z: f64) -> Answer<Surface> {
        self.query(|store| lookup::surface(store, x, z), |surface| surface)
    }

    /// Whether an entity id starts with one of the `ignore` prefixes.
    pub fn ignores(&self, entity: &str) -> bool {
        self.shared.inbox.lock().store.settings.ignores(entity)
    }

    #[inline(never)]
    fn uncached_y(&self, x: f64, z: f64) -> Answer {
        self.query(|store| lookup::height(store, [x, z]), |surface| surface.y)
    }

    #[inline(never)]
    fn uncached_y_below(&self, position: DVec3) -> Answer {
        self.query(|store| lookup::height_below(store, position), |surface| surface.y)
    }

    #[inline(always)]
    fn count(&self, cached: Option<Answer>) -> Option<Answer> {
        cached.inspect(|_| _ = self.shared.cached.fetch_add(1, Relaxed))
    }

    fn query<T>(&self, look: impl Fn(&Store) -> Lookup<T>, convert: fn(Surface) -> T) -> Answer<T> {
        let mut lookup = look(&self.store);
        if let Lookup::Cached(answer) = lookup {
            self.shared.cached.fetch_add(1, Relaxed);
            return answer;
        }
        let inbox = &mut *self.shared.inbox.lock();
        if !Arc::ptr_eq(&inbox.store, &self.store) {
            lookup = look(&inbox.store);
        }
        inbox.counts.settle(lookup).unwrap_or_else(|miss| {
            if inbox.wanted_tiles.len() < MAX_WANTED_TILES {
                inbox.wanted_tiles.extend(miss.wants_tile);
            }
            let answer = inbox.points.ask(&miss, &inbox.store.settings);
            inbox.counts.count_cast(answer).map(convert)
        })
    }
}
