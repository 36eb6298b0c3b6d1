//! A tile's life: wanted, queued, filled, cached, and dropped.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::{Cache, StoredTile, TileGrid, TileKey, TileRange};
use super::exact::Indexed;
use super::queue::{Admission, Need, Queue, Request};
use super::rays::Finding;
use super::sampled::Fill;
use super::{Area, Region, Settings};
use crate::threads::Task;

/// Fills under way at once for each need, which keeps the workers or a slow host's rays busy.
const MAX_FILLS: usize = 64;

/// A tile that only queries asked for goes when it has not been read for so long: half a minute at
/// 60 ticks a second. Watching it would cost time for nothing.
const MAX_IDLE_TICKS: u64 = 1800;
/// A tile that a focus has left goes sooner, unless it is read again. A vehicle would otherwise trail
/// a kilometre of watched ground.
const TICKS_LEFT_BEHIND: u64 = 60;

pub(super) enum FillState {
    AwaitsShapes,
    Indexing(Task<Indexed>),
    Sampling(Fill),
}

struct ActiveFill {
    request: Request,
    stage: FillState,
}

/// What an invalidation removed.
#[derive(Default)]
pub(super) struct Dropped {
    pub cached: Vec<TileKey>,
    pub filling: Vec<TileKey>,
}

pub(super) struct Tiles {
    pub cache: Cache,
    queue: Queue,
    admission: Admission,
    /// Each holds a place in the cache, so that finishing never evicts.
    fills: Vec<ActiveFill>,
    /// The tiles around the focus points. They are never evicted.
    pinned: FxHashSet<TileKey>,
    /// The tiles that were pinned a moment ago, each with the tick on which the focus left it.
    left_behind: FxHashMap<TileKey, u64>,
    /// The tiles that a prefetch asked for. They do not expire.
    prefetched: FxHashSet<TileKey>,
    /// The areas of the tiles evicted since this was last emptied.
    pub evicted: Vec<Area>,
    capacity: usize,
    pub filled: u64,
    pub dropped: u64,
    now: u64,
}

impl Tiles {
    pub fn new(settings: &Settings, now: u64) -> Self {
        Self {
            cache: Cache::new(settings, now),
            queue: Queue::default(),
            admission: Admission::default(),
            fills: Vec::new(),
            pinned: FxHashSet::default(),
            left_behind: FxHashMap::default(),
            prefetched: FxHashSet::default(),
            evicted: Vec::new(),
            capacity: if settings.cache { settings.max_tiles as usize } else { 0 },
            filled: 0,
            dropped: 0,
            now,
        }
    }

    pub fn grid(&self) -> &TileGrid {
        &self.cache.store.grid
    }

    pub fn queued(&self) -> usize {
        self.queue.len() + self.fills.len()
    }

    /// Whether all that waits is the rim round a focus, whose nearer tiles are filled.
    pub fn are_only_wanted_ahead(&self) -> bool {
        2 * self.queued() <= self.pinned.len()
            && self.queue.len() == 0
            && self.fills.iter().all(|active| active.request.need == Need::Focus)
    }

    pub fn is_queued(&self, tile: TileKey) -> bool {
        self.queue.holds(tile) || self.fill_of(tile).is_some()
    }

    pub fn tick(&mut self, now: u64) {
        self.now = now;
        self.cache.set_tick(now);
        self.admission.tick(now);
        self.drop_left_behind();
    }

    /// Evicts the tiles that a focus left a moment ago, and that nothing has read since.
    fn drop_left_behind(&mut self) {
        let now = self.now;
        let due = self.left_behind.extract_if(|_, left_at| now > *left_at + TICKS_LEFT_BEHIND);
        for (tile, _) in Vec::from_iter(due) {
            self.evict_if_idle(tile, TICKS_LEFT_BEHIND);
        }
    }

    fn evict_if_idle(&mut self, tile: TileKey, most_ticks: u64) {
        let is_idle = self.cache.idle_ticks(tile).is_some_and(|idle| u64::from(idle) > most_ticks);
        if is_idle && !self.pinned.contains(&tile) && !self.prefetched.contains(&tile) {
            self.evict(tile);
        }
    }

    pub fn note_miss(&mut self, tile: TileKey) {
        if self.cache.holds(tile) {
            return;
        }
        let has_room = self.cache.len() + self.queued() < self.capacity;
        let has_place = has_room || self.is_queued(tile);
        if let Some(request) = self.admission.miss(tile, self.now, has_place) {
            self.request(request);
            self.queue.shed(Need::Asked, 2 * self.capacity + MAX_FILLS);
        }
    }

    /// Queues the tiles over an area, from its centre outwards and no more than the cache holds.
    pub fn prefetch(&mut self, area: &Area) -> usize {
        let [x, z] = area.centre();
        let mut nearest = self.nearest(self.distances(area, x, z).collect());
        let mut prefetched = std::mem::take(&mut self.prefetched);
        if prefetched.len() > 4 * self.capacity + MAX_FILLS {
            prefetched.retain(|&tile| self.cache.holds(tile) || self.is_queued(tile));
        }
        prefetched.extend(&nearest);
        self.prefetched = prefetched;
        nearest.retain(|&tile| !self.cache.touch(tile));
        for &tile in &nearest {
            self.request(Request { tile, need: Need::Prefetch, evicts_before: self.now });
        }
        for need in [Need::Asked, Need::Prefetch] {
            self.queue.shed(need, 2 * self.capacity + MAX_FILLS);
        }
        nearest.len()
    }

    /// Pins and queues the tiles within `radius` of the points, nearest first.
    pub fn focus(&mut self, points: &[[f64; 2]], radius: f64) {
        let mut distances = FxHashMap::default();
        for &[x, z] in points.iter().filter(|_| radius > 0.0) {
            let near =
                self.distances(&Area::around(x, z, radius), x, z).filter(|found| found.1 <= radius);
            for (tile, distance) in near {
                let least = distances.entry(tile).or_insert(distance);
                *least = distance.min(*least);
            }
        }
        let nearest = self.nearest(distances.into_iter().collect());
        let before = std::mem::replace(&mut self.pinned, nearest.iter().copied().collect());
        for &tile in before.difference(&self.pinned) {
            self.cache.unpin(tile);
            self.left_behind.insert(tile, self.now);
        }
        self.left_behind.retain(|tile, _| !self.pinned.contains(tile));
        self.queue.shed(Need::Focus, 0);
        for tile in nearest {
            self.request(Request { tile, need: Need::Focus, evicts_before: u64::MAX });
        }
    }

    /// Makes the first request a fill that awaits its shapes, or abandons it if it is not worth another
    /// tile's place. Returns false if there is none, or it must wait for fills to finish.
    pub fn start_next(&mut self) -> bool {
        let Some(request) = self.queue.first() else { return false };
        let as_urgent = self.fills.iter().filter(|active| active.request.need <= request.need);
        if as_urgent.count() >= MAX_FILLS {
            return false;
        }
        if self.make_room(&request) {
            self.fills.push(ActiveFill { request, stage: FillState::AwaitsShapes });
        } else if !self.fills.is_empty() {
            return false;
        }
        self.queue.remove(request.tile);
        true
    }

    /// The most urgent first.
    pub fn awaiting_shapes(&mut self) -> Vec<TileKey> {
        self.fills.sort_by_key(|active| active.request.need);
        let waiting =
            self.fills.iter().filter(|active| matches!(active.stage, FillState::AwaitsShapes));
        waiting.map(|active| active.request.tile).collect()
    }

    pub fn set_stage(&mut self, tile: TileKey, stage: FillState) {
        if let Some(at) = self.fill_of(tile) {
            self.fills[at].stage = stage;
        }
    }

    /// Ends the fills for which `take` has a result.
    pub fn take_finished<T>(
        &mut self,
        take: impl Fn(&Task<Indexed>) -> Option<T>,
    ) -> Vec<(TileKey, T)> {
        let mut finished = Vec::new();
        self.fills.retain(|active| {
            let FillState::Indexing(indexing) = &active.stage else { return true };
            take(indexing).map(|result| finished.push((active.request.tile, result))).is_none()
        });
        finished
    }

    /// The most urgent fill that has points to cast. With `start`, a better one from the queue is begun.
    pub fn next_sampling(
        &mut self,
        start: Option<impl Fn(TileKey) -> Fill>,
    ) -> Option<(TileKey, &mut Fill)> {
        let is_ready =
            |stage: &FillState| matches!(stage, FillState::Sampling(fill) if fill.has_points());
        loop {
            let ready = self.fills.iter().enumerate().filter(|(_, active)| is_ready(&active.stage));
            let best = ready.map(|(index, active)| (active.request.need, index)).min();
            let better =
                self.queue.first().filter(|first| best.is_none_or(|(need, _)| first.need < need));
            if let Some((request, start)) = better.zip(start.as_ref())
                && self.start_next()
            {
                self.set_stage(request.tile, FillState::Sampling(start(request.tile)));
                continue;
            }
            let active = &mut self.fills[best?.1];
            let FillState::Sampling(fill) = &mut active.stage else { return None };
            return Some((active.request.tile, fill));
        }
    }

    pub fn record(&mut self, tile: TileKey, index: usize, finding: Finding) {
        let Some(at) = self.fill_of(tile) else { return };
        let store = &self.cache.store;
        if let FillState::Sampling(fill) = &mut self.fills[at].stage
            && let Some(filled) = fill.record(index, finding, &store.grid, &store.settings)
        {
            let filled = store.prepare(filled);
            self.fills.remove(at);
            self.store(tile, filled);
        }
    }

    /// Adds a tile whose fill has ended, in the place that the fill held.
    pub fn store(&mut self, tile: TileKey, filled: StoredTile) {
        self.cache.insert(tile, filled);
        self.filled += 1;
    }

    /// Drops the tiles that a region touches. Fills there start again.
    pub fn drop_in(&mut self, region: &Region, dropped: &mut Dropped) {
        let grid = *self.grid();
        let range = region.area().map(|area| grid.tiles_over(&area));
        self.drop_where(range, dropped, |tile| {
            !matches!(region, Region::Circle { .. }) || region.touches(&grid.area_of(tile))
        });
    }

    /// Drops the chosen tiles of a range, or of all.
    pub fn drop_where(
        &mut self,
        range: Option<TileRange>,
        dropped: &mut Dropped,
        is_chosen: impl Fn(TileKey) -> bool,
    ) {
        let is_spoilt = |active: &mut ActiveFill| {
            let tile = active.request.tile;
            let has_begun = !matches!(active.stage, FillState::AwaitsShapes);
            has_begun && range.is_none_or(|range| range.contains(tile)) && is_chosen(tile)
        };
        for active in self.fills.extract_if(.., is_spoilt) {
            dropped.filling.push(active.request.tile);
            self.queue.push(active.request);
        }
        for tile in self.cache.held_in(range).into_iter().filter(|&tile| is_chosen(tile)) {
            self.cache.remove(tile);
            self.dropped += 1;
            dropped.cached.push(tile);
        }
    }

    /// Evicts the tiles of a range that have expired, and says whether any is held or wanted still.
    pub fn keeps_any_in(&mut self, range: TileRange) -> bool {
        range.tiles().for_each(|tile| self.evict_if_idle(tile, MAX_IDLE_TICKS));
        range.tiles().any(|tile| self.cache.holds(tile) || self.is_queued(tile))
    }

    pub fn let_expire(&mut self, tiles: &[TileKey]) {
        tiles.iter().for_each(|tile| _ = self.prefetched.remove(tile));
    }

    /// Queues dropped tiles behind everything else.
    pub fn refill(&mut self, tiles: &[TileKey]) {
        for &tile in tiles {
            self.request(Request { tile, need: Need::Asked, evicts_before: 0 });
        }
    }

    pub fn clear_queue(&mut self) {
        self.queue = Queue::default();
        self.fills.retain(|active| !matches!(active.stage, FillState::AwaitsShapes));
        self.admission = Admission::default();
    }

    fn request(&mut self, request: Request) {
        if let Some(at) = self.fill_of(request.tile) {
            let need = &mut self.fills[at].request.need;
            *need = request.need.min(*need);
        } else if !self.cache.holds(request.tile) {
            self.queue.push(request);
        }
    }

    fn make_room(&mut self, request: &Request) -> bool {
        if self.cache.len() + self.fills.len() < self.capacity {
            return true;
        }
        let oldest = self.cache.oldest(|tile| self.pinned.contains(&tile));
        let Some((tile, _)) = oldest.filter(|&(_, read_at)| read_at < request.evicts_before) else {
            return false;
        };
        self.evict(tile);
        true
    }

    fn evict(&mut self, tile: TileKey) {
        self.cache.remove(tile);
        self.prefetched.remove(&tile);
        self.evicted.push(self.grid().area_of(tile));
        self.dropped += 1;
    }

    fn fill_of(&self, tile: TileKey) -> Option<usize> {
        self.fills.iter().position(|active| active.request.tile == tile)
    }

    fn distances(
        &self,
        area: &Area,
        x: f64,
        z: f64,
    ) -> impl Iterator<Item = (TileKey, f64)> + use<> {
        let grid = *self.grid();
        let tiles = grid.tiles_over(area).middle(self.capacity).tiles();
        tiles.map(move |tile| (tile, grid.area_of(tile).distance_to(x, z)))
    }

    fn nearest(&self, mut distances: Vec<(TileKey, f64)>) -> Vec<TileKey> {
        distances.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        distances.into_iter().take(self.capacity).map(|(tile, _)| tile).collect()
    }
}
