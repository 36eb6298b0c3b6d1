//! A tile's life: wanted, queued, filled, cached, and dropped.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::{Cache, Grid, TileKey};
use super::colliders::Colliders;
use super::fill::Fill;
use super::queue::{Admission, Need, Queue, Request};
use super::rays::Finding;
use super::{Area, Region, Settings};

/// Fills under way at once for each need, which keeps a host with slow answers busy.
const MAX_FILLS: usize = 16;

pub(super) struct ActiveFill {
    pub request: Request,
    pub fill: Fill,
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
            capacity: if settings.cache { settings.max_tiles as usize } else { 0 },
            filled: 0,
            dropped: 0,
            now,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.cache.store.grid
    }

    pub fn queued(&self) -> usize {
        self.queue.len() + self.fills.len()
    }

    pub fn is_queued(&self, tile: TileKey) -> bool {
        self.queue.holds(tile) || self.fill_of(tile).is_some()
    }

    pub fn tick(&mut self, now: u64) {
        self.now = now;
        self.cache.set_tick(now);
        self.admission.tick(now);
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
        }
        self.queue.shed(Need::Focus, 0);
        for tile in nearest {
            self.request(Request { tile, need: Need::Focus, evicts_before: u64::MAX });
        }
    }

    /// The most urgent fill that has points to cast, started now if the queue holds a better one.
    pub fn next_fill(
        &mut self,
        settings: &Settings,
        colliders: &Colliders,
    ) -> Option<&mut ActiveFill> {
        loop {
            let ready =
                self.fills.iter().enumerate().filter(|(_, active)| active.fill.has_points());
            let best = ready.map(|(index, active)| (active.request.need, index)).min();
            let better =
                self.queue.first().filter(|first| best.is_none_or(|(need, _)| first.need < need));
            if !better.is_some_and(|request| self.start(request, settings, colliders)) {
                return best.map(|(_, index)| &mut self.fills[index]);
            }
        }
    }

    pub fn record(&mut self, tile: TileKey, index: usize, finding: Finding) {
        let Some(at) = self.fill_of(tile) else { return };
        self.fills[at].fill.record(index, finding);
        if self.fills[at].fill.is_done() {
            let done = self.fills.remove(at);
            self.store(tile, done.fill);
        }
    }

    /// Drops the tiles that a region touches. Fills there start again.
    pub fn drop_in(&mut self, region: &Region, dropped: &mut Dropped) {
        let grid = *self.grid();
        let range = region.area().map(|area| grid.tiles_over(&area));
        let touched = |tile: TileKey| match region {
            Region::Circle { .. } => region.touches(&grid.area_of(tile)),
            _ => range.is_none_or(|range| range.contains(tile)),
        };
        for active in self.fills.extract_if(.., |active| touched(active.request.tile)) {
            dropped.filling.push(active.request.tile);
            self.queue.push(active.request);
        }
        for tile in self.cache.held_in(range).into_iter().filter(|&tile| touched(tile)) {
            self.cache.remove(tile);
            self.dropped += 1;
            dropped.cached.push(tile);
        }
    }

    /// Queues dropped tiles behind everything else.
    pub fn refill(&mut self, tiles: &[TileKey]) {
        for &tile in tiles {
            self.request(Request { tile, need: Need::Asked, evicts_before: 0 });
        }
    }

    pub fn clear_queue(&mut self) {
        self.queue = Queue::default();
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

    /// Starts or abandons the first request. Returns false if it must wait for fills to finish.
    fn start(&mut self, request: Request, settings: &Settings, colliders: &Colliders) -> bool {
        if self.fills.iter().filter(|active| active.request.need <= request.need).count()
            >= MAX_FILLS
        {
            return false;
        }
        if !self.make_room(&request) {
            if self.fills.is_empty() {
                self.queue.remove(request.tile);
            }
            return self.fills.is_empty();
        }
        self.queue.remove(request.tile);
        let fill = Fill::new(request.tile, self.grid(), settings, colliders);
        if fill.is_done() {
            self.store(request.tile, fill);
        } else {
            self.fills.push(ActiveFill { request, fill });
        }
        true
    }

    fn make_room(&mut self, request: &Request) -> bool {
        if self.cache.len() + self.fills.len() < self.capacity {
            return true;
        }
        let oldest = self.cache.oldest(|tile| self.pinned.contains(&tile));
        let Some((tile, _)) = oldest.filter(|&(_, read_at)| read_at < request.evicts_before) else {
            return false;
        };
        self.cache.remove(tile);
        self.dropped += 1;
        true
    }

    fn store(&mut self, tile: TileKey, fill: Fill) {
        self.cache.insert(tile, &fill.finish());
        self.filled += 1;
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
