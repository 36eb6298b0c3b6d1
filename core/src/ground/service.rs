//! The [`Ground`] itself: its state, settings and counters.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::events::Events;
use super::exact::Blocks;
use super::given::Given;
use super::overhead::Overhead;
use super::queries::Batch;
use super::rays::RayCounts;
use super::reader::Shared;
use super::roads::RoadSources;
use super::sampled::Colliders;
use super::stats::QueryCounts;
use super::tickets::Tickets;
use super::tiles::Tiles;
use super::world::HookedSpawn;
use super::{ChangeReason, Event, Reader, Region, Settings, Stats};
use crate::InvalidValue;
use crate::threads::Pool;

/// Answers where the ground is, from a cache of a host's shapes, and with its rays where that is cold.
///
/// One thread at a time queries and ticks it. Other threads use a [`Reader`].
pub struct Ground {
    pub(super) settings: Settings,
    pub(super) now: u64,
    /// Rays that this tick may still hand out.
    pub(super) budget: usize,
    /// The part of the budget that deferred points may take before any tile.
    pub(super) point_budget: usize,
    pub(super) tiles: Tiles,
    /// After `tiles`, so that work which is no longer wanted is skipped before the threads are joined.
    /// Started for the first tile that is indexed.
    pub(super) workers: Option<Pool>,
    pub(super) blocks: Blocks,
    pub(super) tickets: Tickets,
    pub(super) colliders: Colliders,
    pub(super) given: Given,
    pub(super) roads: RoadSources,
    pub(super) focus: Focus,
    pub(super) overhead: Overhead,
    pub(super) spawn: Option<HookedSpawn>,
    pub(super) shared: Arc<Shared>,
    pub(super) events: Events,
    is_announced: bool,
    pub(super) has_warned: HasWarned,
    pub(super) query_counts: QueryCounts,
    pub(super) ray_counts: RayCounts,
    pub(super) batch: Batch,
}

/// The warnings that are given only once.
#[derive(Default)]
pub(super) struct HasWarned {
    pub of_density: bool,
    pub of_no_shapes: bool,
    pub of_ray_length: bool,
}

#[derive(Default)]
pub(super) struct Focus {
    /// The points that the pinned tiles were, or will be, chosen for.
    pub points: Vec<[f64; 2]>,
    pub is_stale: bool,
}

impl Ground {
    /// Starts with an empty cache and a [`Ready`](Event::Ready) event.
    pub fn new(settings: Settings) -> Result<Self, InvalidValue> {
        settings.validate()?;
        let tiles = Tiles::new(&settings, 0);
        Ok(Self {
            settings,
            now: 0,
            budget: 0,
            point_budget: 0,
            workers: None,
            blocks: Blocks::default(),
            shared: Arc::new(Shared::new(tiles.cache.store.clone())),
            tiles,
            tickets: Tickets::default(),
            colliders: Colliders::default(),
            given: Given::default(),
            roads: RoadSources::default(),
            focus: Focus::default(),
            overhead: Overhead::default(),
            spawn: None,
            events: Events::default(),
            is_announced: false,
            has_warned: HasWarned::default(),
            query_counts: QueryCounts::default(),
            ray_counts: RayCounts::default(),
            batch: Batch::default(),
        })
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, and drops the cache if heights depend on what changed.
    pub fn configure(&mut self, settings: Settings) -> Result<(), InvalidValue> {
        settings.validate()?;
        let before = std::mem::replace(&mut self.settings, settings);
        self.focus.is_stale = true;
        let spawn_of = |of: &Settings| (of.spawn, of.spawn_yaw, of.spawn_on_ground);
        if spawn_of(&before) != spawn_of(&self.settings) {
            self.spawn = None;
        }
        if !self.settings.watch_colliders {
            self.colliders = Colliders::default();
        }
        if !self.settings.keeps_cache_of(&before) {
            self.replace_cache();
        }
        Ok(())
    }

    /// A view of the cache for other threads and for callbacks.
    pub fn reader(&self) -> Reader {
        Reader { store: self.tiles.cache.store.clone(), shared: self.shared.clone() }
    }

    /// Takes the oldest event. The last 1,024 are kept.
    pub fn poll_event(&mut self) -> Option<Event> {
        if !std::mem::replace(&mut self.is_announced, true) {
            return Some(Event::Ready(self.bounds()));
        }
        self.events.pop()
    }

    /// The counters, readers' queries included.
    pub fn stats(&self) -> Stats {
        let inbox = self.shared.inbox.lock();
        let own = self.query_counts;
        let readers = inbox.counts;
        let cached = own.cached + readers.cached + self.shared.cached.load(Relaxed);
        let exact = own.exact + readers.exact;
        Stats {
            tiles: self.tiles.cache.len() as u64,
            filled: self.tiles.filled,
            queued: self.tiles.queued() as u64,
            in_flight: (self.tickets.len() + inbox.points.waiting()) as u64,
            bytes: self.tiles.cache.bytes() as u64,
            calls: cached + exact + own.unanswered + readers.unanswered,
            cached,
            exact,
            rays: self.ray_counts.rays,
            dropped: self.tiles.dropped,
            moving: self.ray_counts.moving,
            colliders: (self.colliders.len() + self.blocks.bookkeeping.bodies()) as u64,
        }
    }

    fn replace_cache(&mut self) {
        // Emptying the old store sends readers that still hold it to the inbox, and so to the new.
        let tiles = self.drop_regions(&[Region::All]).cached.len();
        let before = std::mem::replace(&mut self.tiles, Tiles::new(&self.settings, self.now));
        (self.tiles.filled, self.tiles.dropped) = (before.filled, before.dropped);
        self.blocks.clear();
        let mut inbox = self.shared.inbox.lock();
        inbox.store = self.tiles.cache.store.clone();
        inbox.wanted_tiles.clear();
        self.overhead = Overhead::default();
        if tiles > 0 {
            self.events.push(Event::Changed { reason: ChangeReason::Settings, area: None, tiles });
        }
    }
}
