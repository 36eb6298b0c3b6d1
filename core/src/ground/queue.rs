//! Which tile is filled next, and whether it is worth another tile's place.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::cache::TileKey;

/// Why a tile is wanted, most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// It is near a focus point.
    Focus,
    /// Queries keep missing it.
    Busy,
    Prefetch,
    /// A query has missed it.
    Asked,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub tile: TileKey,
    pub need: Need,
    /// It may evict only a tile that was last read before this tick.
    pub evicts_before: u64,
}

#[derive(Default)]
pub(super) struct Queue {
    /// By need, then by arrival.
    order: BTreeSet<(Need, u64, TileKey)>,
    requests: FxHashMap<TileKey, (Request, u64)>,
    arrivals: u64,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.requests.len()
    }

    pub fn holds(&self, tile: TileKey) -> bool {
        self.requests.contains_key(&tile)
    }

    pub fn first(&self) -> Option<Request> {
        self.order.first().map(|(_, _, tile)| self.requests[tile].0)
    }

    /// Adds a request, or makes the one for the same tile more urgent.
    pub fn push(&mut self, mut request: Request) {
        if let Some(&(earlier, _)) = self.requests.get(&request.tile) {
            if earlier.need <= request.need {
                return;
            }
            request.evicts_before = request.evicts_before.max(earlier.evicts_before);
            self.remove(request.tile);
        }
        self.arrivals += 1;
        self.order.insert((request.need, self.arrivals, request.tile));
        self.requests.insert(request.tile, (request, self.arrivals));
    }

    pub fn remove(&mut self, tile: TileKey) {
        if let Some((request, arrival)) = self.requests.remove(&tile) {
            self.order.remove(&(request.need, arrival, tile));
        }
    }

    /// Drops the oldest requests of a need until the queue is no longer than `length`.
    pub fn shed(&mut self, need: Need, length: usize) {
        while self.len() > length
            && let Some(&(found, _, tile)) = self.order.range((need, 0, TileKey(0))..).next()
            && found == need
        {
            self.remove(tile);
        }
    }
}

/// A tile is busy at this many recent misses. Each tick keeps `COOLING` of them.
const BUSY_HEAT: f32 = 5.0;
const COOLING: f32 = 0.9;
const HEAT_MEMORY_TICKS: u64 = 16;
const MAX_HEATED_TILES: usize = 65_536;

/// Evictions granted to tiles on one miss alone: a burst, and then one every so many ticks.
const MAX_CREDIT: u32 = 16;
const TICKS_PER_CREDIT: u64 = 60;

/// Without credit, a busy tile takes the place only of one that has been idle this long.
const IDLE_TICKS: u64 = 60;

/// Keeps scattered queries from turning a full cache over: a fill costs as much as hundreds of rays,
/// which one query does not repay.
pub(super) struct Admission {
    heat: FxHashMap<TileKey, (f32, u64)>,
    credit: u32,
}

impl Default for Admission {
    fn default() -> Self {
        Self { heat: FxHashMap::default(), credit: MAX_CREDIT }
    }
}

impl Admission {
    pub fn tick(&mut self, now: u64) {
        if now.is_multiple_of(TICKS_PER_CREDIT) {
            self.credit = MAX_CREDIT.min(self.credit + 1);
        }
        if now.is_multiple_of(HEAT_MEMORY_TICKS) {
            self.heat.retain(|_, (_, missed_at)| now - *missed_at < HEAT_MEMORY_TICKS);
        }
    }

    /// Notes a miss, and returns the request that it earns. `has_place` says that the tile is
    /// queued already or that nothing need go for it.
    pub fn miss(&mut self, tile: TileKey, now: u64, has_place: bool) -> Option<Request> {
        let need = if self.warm(tile, now) >= BUSY_HEAT { Need::Busy } else { Need::Asked };
        let cautious = Request { tile, need, evicts_before: now.saturating_sub(IDLE_TICKS) };
        if has_place {
            return Some(cautious);
        }
        if self.credit > 0 {
            self.credit -= 1;
            return Some(Request { evicts_before: now, ..cautious });
        }
        (need == Need::Busy).then_some(cautious)
    }

    fn warm(&mut self, tile: TileKey, now: u64) -> f32 {
        if self.heat.len() >= MAX_HEATED_TILES && !self.heat.contains_key(&tile) {
            return 0.0;
        }
        let (heat, missed_at) = self.heat.entry(tile).or_insert((0.0, now));
        *heat = (*missed_at..now).fold(*heat, |heat, _| heat * COOLING) + 1.0;
        *missed_at = now;
        *heat
    }
}
