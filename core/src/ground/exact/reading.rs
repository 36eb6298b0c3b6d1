//! Spends a tick's time on the host's shapes: first to find what has changed, then to fill tiles.

use std::time::{Duration, Instant};

use super::blocks::{Block, Host};
use super::order::Order;
use super::pieces::MAX_PIECES;
use super::source::{Progress, ShapeSource};
use crate::ground::cache::TileKey;
use crate::ground::sampled::Fill;
use crate::ground::tiles::FillState;
use crate::ground::{Event, Ground, RayCaster};
use crate::threads::{Pool, spare_cores};

/// A scene that costs no more than so many shapes to list is looked at whole on every tick.
const SMALL_SCENE: usize = 512;

/// The share of the budget for the tiles that a moving focus is coming to, which can wait a little.
const SHARE_FOR_TILES_AHEAD: f64 = 0.2;

/// Ticks that follow one another this closely are a loop that waits for tiles, not frames.
const LOOP_GAP: Duration = Duration::from_millis(1);

impl Ground {
    /// Reads a host's shapes for up to `shape_budget_ms`, starts the tiles that are wanted on worker
    /// threads, and takes in those that are done.
    ///
    /// [`tick_with_shapes`](Self::tick_with_shapes) calls it. A host that answers rays by ticket calls
    /// it after [`begin_tick`](Self::begin_tick). The caster is used only to check bodies that ask for it.
    pub fn read_shapes(
        &mut self,
        source: &mut (impl ShapeSource + ?Sized),
        caster: &mut (impl RayCaster + ?Sized),
    ) {
        let start = Instant::now();
        let is_looping = self.blocks.last_read.is_some_and(|last| start - last < LOOP_GAP);
        let budget = Duration::from_secs_f64(self.settings.shape_budget_ms / 1000.0);
        self.blocks.released.drain(..).for_each(|area| source.release(&area));
        if std::mem::take(&mut self.blocks.is_distrusted) {
            source.distrust();
        }

        // Watching leaves half of the time to any tiles that wait.
        let deadline = start + if self.tiles.queued() > 0 { budget / 2 } else { budget };
        let mut host = Host { source, caster, deadline, max_skips: self.settings.max_skips };
        self.list_in_turn(&mut host);
        self.glance(&mut host);
        self.take_indexed(None);
        while self.tiles.start_next() {}
        let share = if self.tiles.are_only_wanted_ahead() { SHARE_FOR_TILES_AHEAD } else { 1.0 };
        host.deadline = start + budget.mul_f64(share);
        self.start_tiles(&mut host);
        if is_looping {
            self.take_indexed(Some(start + budget));
        }
        if let Some(refusal) = self.blocks.bookkeeping.refusal.take() {
            self.events.push(Event::Warning(refusal));
        }
        self.blocks.last_read = Some(Instant::now());
    }

    /// Takes the id of a collider whose shapes could not be read, or disagreed with the host's rays.
    /// Queries over it cast. Each is given once.
    pub fn next_unreadable(&mut self) -> Option<u64> {
        self.blocks.bookkeeping.unreadable.pop()
    }

    /// Lists this tick's share of the blocks again, and lets go of those that are no longer in use.
    fn list_in_turn(
        &mut self,
        host: &mut Host<impl ShapeSource + ?Sized, impl RayCaster + ?Sized>,
    ) {
        let count = self.blocks.all.len();
        let period = u64::from(self.settings.watch_every);
        // Each block has one turn in a period, and the turns are spread evenly over its ticks.
        let turns_by = |tick: u64| (tick * count as u64 / period) as usize;
        let due = turns_by(self.now % period + 1) - turns_by(self.now % period);
        let cost: usize = self.blocks.all.values().map(Block::listing_cost).sum();
        for _ in 0..if cost <= SMALL_SCENE { count } else { due } {
            let Some(key) = self.blocks.after(self.blocks.last_listed) else { return };
            let block = &self.blocks.all[&key];
            self.blocks.last_listed = Some(key);
            if !self.tiles.keeps_any_in(block.tiles) {
                self.blocks.remove(key);
            } else if self.settings.watch_colliders && !block.is_new {
                self.update_block(key, true, host);
            }
            if Instant::now() >= host.deadline {
                return;
            }
        }
    }

    /// Goes on with the blocks that are half read, and lists those where the host sees a change.
    fn glance(&mut self, host: &mut Host<impl ShapeSource + ?Sized, impl RayCaster + ?Sized>) {
        for _ in 0..self.blocks.all.len() {
            let Some(key) = self.blocks.after(self.blocks.last_glanced) else { return };
            self.blocks.last_glanced = Some(key);
            let block = &self.blocks.all[&key];
            if block.is_new {
                continue;
            }
            let is_watched = block.is_current() && self.settings.watch_colliders;
            let has_changed = is_watched && host.source.has_changed(&block.area);
            self.update_block(key, has_changed, host);
            if Instant::now() >= host.deadline {
                return;
            }
        }
    }

    fn update_block(
        &mut self,
        key: TileKey,
        is_stale: bool,
        host: &mut Host<impl ShapeSource + ?Sized, impl RayCaster + ?Sized>,
    ) -> Progress {
        let Some(block) = self.blocks.all.get_mut(&key) else { return Progress::Later };
        block.is_stale |= is_stale;
        let tiles = block.tiles;
        let progress = self.blocks.update(key, host);
        let changed = std::mem::take(&mut self.blocks.bookkeeping.changed);
        self.refill_in_block(tiles, &changed);
        progress
    }

    fn start_tiles(&mut self, host: &mut Host<impl ShapeSource + ?Sized, impl RayCaster + ?Sized>) {
        let grid = *self.tiles.grid();
        let mut unfinished = Vec::new();
        for (turn, tile) in self.tiles.awaiting_shapes().into_iter().enumerate() {
            let key = self.blocks.holding(tile, &grid);
            let has_time = turn == 0 || Instant::now() < host.deadline;
            if has_time
                && !unfinished.contains(&key)
                && self.update_block(key, false, host) == Progress::Later
            {
                unfinished.push(key);
            }
            let Some(block) = self.blocks.all.get_mut(&key).filter(|block| block.is_current())
            else {
                continue;
            };
            let stage = if self.settings.sampling {
                FillState::Sampling(Fill::new(tile, &grid, &self.settings, &self.colliders))
            } else {
                let area = grid.area_of(tile).grown(super::RIM * grid.tile_size());
                let order = Order {
                    tile,
                    store: self.tiles.cache.store.clone(),
                    bodies: block.snapshot(),
                    given_shapes: self.given.shapes_over(&area).cloned().collect(),
                    given_terrain: self.given.terrain_over(&area),
                };
                // Without a thread the tile stays cold, and queries there cast.
                self.workers = self.workers.take().or_else(|| Pool::new(spare_cores()).ok());
                let Some(workers) = &self.workers else { return };
                FillState::Indexing(workers.start(move |_| order.carry_out()))
            };
            self.tiles.set_stage(tile, stage);
        }
    }

    fn take_indexed(&mut self, wait_until: Option<Instant>) {
        for (tile, indexed) in self.tiles.take_finished(|indexing| indexing.take(wait_until)) {
            // The panic hook has reported the cause of a failure.
            let indexed = indexed.unwrap_or_default();
            if indexed.is_too_dense && !std::mem::replace(&mut self.has_warned.of_density, true) {
                let [x, z] = self.tiles.grid().area_of(tile).centre();
                self.events.push(Event::Warning(format!(
                    "the tile around ({x}, {z}) has too many floors to index, about {MAX_PIECES} \
                     triangles or more, so queries there cast rays: lower tile_cells or cell_size, \
                     or simplify the colliders"
                )));
            }
            if let Some(stored) = indexed.tile {
                self.tiles.store(tile, stored);
            }
        }
    }
}
