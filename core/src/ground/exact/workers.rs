//! The threads that index tiles.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Instant;

use crossbeam::channel::{Receiver, Sender, bounded, unbounded};
use glam::DVec3;

use super::blocks::BodyShapes;
use super::index::{index, unreadable_tile};
use super::pieces::{Frame, Pieces};
use crate::geometry::Shape;
use crate::ground::cache::{Store, StoredTile, TileKey};

const MAX_THREADS: usize = 4;

/// Everything that one tile is made from.
pub struct Order {
    pub tile: TileKey,
    pub store: Arc<Store>,
    pub bodies: Arc<[BodyShapes]>,
    pub given_shapes: Vec<Shape>,
    pub given_terrain: Vec<Shape>,
}

pub struct Indexed {
    pub tile: Option<StoredTile>,
    /// Whether it held too much to index, so that queries there cast.
    pub is_too_dense: bool,
}

impl Order {
    fn carry_out(&self) -> Indexed {
        let grid = &self.store.grid;
        let area = grid.area_of(self.tile);
        let frame =
            Frame { origin: DVec3::new(area.min_x, 0.0, area.min_z), side: grid.tile_size() };
        let heights = self.store.settings.height_range();
        let mut pieces = Pieces::new(frame);
        let read = self.bodies.iter().flat_map(|body| body.over(frame.area()));
        read.chain(&self.given_shapes).for_each(|shape| pieces.add(shape, false));
        self.given_terrain.iter().for_each(|shape| pieces.add(shape, true));

        let tile = index(&pieces, grid.tile_cells, heights);
        let is_too_dense = tile.is_none();
        let tile = tile.or_else(|| unreadable_tile(frame, grid.tile_cells, heights));
        Indexed { tile: tile.map(|tile| self.store.prepare(tile)), is_too_dense }
    }
}

struct Job {
    order: Order,
    result: Sender<Indexed>,
    wanted: Weak<()>,
}

impl Job {
    fn run(self) {
        if self.wanted.strong_count() > 0 {
            // The panic hook reports the cause. The tile stays cold, and the thread lives on.
            let indexed = catch_unwind(AssertUnwindSafe(|| self.order.carry_out()));
            _ = self.result.send(indexed.unwrap_or(Indexed { tile: None, is_too_dense: false }));
        }
    }
}

/// A tile that a worker is indexing. Dropping it cancels work that has not begun.
pub struct Indexing {
    result: Receiver<Indexed>,
    _wanted: Arc<()>,
}

impl Indexing {
    /// The result, if it is ready now or by a deadline.
    pub fn take(&self, wait_until: Option<Instant>) -> Option<Indexed> {
        match wait_until {
            Some(deadline) => self.result.recv_deadline(deadline).ok(),
            None => self.result.try_recv().ok(),
        }
    }
}

/// Its threads start with the first order, and are joined when it drops.
#[derive(Default)]
pub struct Workers {
    jobs: Option<Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn start(&mut self, order: Order) -> Indexing {
        let (sender, result) = bounded(1);
        let wanted = Arc::new(());
        let job = Job { order, result: sender, wanted: Arc::downgrade(&wanted) };
        // Where no thread could be started, nothing receives the job, and it is done here.
        if let Err(refused) = self.jobs().send(job) {
            refused.into_inner().run();
        }
        Indexing { result, _wanted: wanted }
    }

    fn jobs(&mut self) -> &Sender<Job> {
        self.jobs.get_or_insert_with(|| {
            let (jobs, waiting) = unbounded::<Job>();
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            for _ in 0..(cores - 1).clamp(1, MAX_THREADS) {
                let waiting = waiting.clone();
                let thread = std::thread::Builder::new().name("groundwork ground".into());
                self.threads.extend(thread.spawn(move || waiting.iter().for_each(Job::run)));
            }
            jobs
        })
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.jobs = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
