//! Keeping the tiles round some moving points loaded.

mod feed;
mod queries;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec2};
use rustc_hash::FxHashSet;

use self::feed::Horizon;
use super::arterials::Arterials;
use super::loaded::LoadedRoads;
use super::tile::MAX_DISTANCE;
use super::wants::{FOCUS_SLACK, Wants};
use super::{Detail, HeightSource, Recipe, StreamSettings, Tile, TileMaker};
use crate::error::check_range;
use crate::terrain::Heightfield;
use crate::threads::{Pool, Task, spare_cores};
use crate::traffic::StreetMap;
use crate::{Files, InvalidValue, Job, Problem, RecipeError};

const MAX_FOCUSES: usize = 64;

/// A change that the host must make.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<T> {
    /// A tile is loaded. It replaces any earlier one with its coordinates.
    Ready {
        /// The tile.
        tile: Arc<Tile>,
        /// What the host's `prepare` made of it.
        prepared: T,
    },
    /// A tile is no longer loaded.
    Gone {
        /// Which.
        coordinates: [i32; 2],
    },
    /// A tile could not be made. It is not tried again until it is evicted or has been out of range.
    Failed {
        /// Which.
        coordinates: [i32; 2],
        /// Why.
        message: String,
    },
}

/// How a world's tiles stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Those whose `Ready` has been taken.
    pub loaded: usize,
    /// Those that are wanted, and not yet loaded as finely as they should be.
    pub waiting: usize,
    /// Those in range that failed.
    pub failed: usize,
    /// Roughly the memory of the loaded ones, each with its model even if the host took that.
    pub bytes: usize,
}

type Prepare<T> = dyn Fn(&mut Tile, Job) -> Result<T, String> + Send + Sync;

/// A tile that a thread is making.
struct Order<T> {
    coordinates: [i32; 2],
    detail: Detail,
    task: Task<Result<(Tile, T), String>>,
}

struct Slot {
    tile: Arc<Tile>,
    /// Its terrain in the host's coordinates, once a ground has had it.
    offered: Option<Arc<Heightfield>>,
}

/// Streams tiles on its own threads, which it joins when it is dropped. `T` is what the host makes of
/// a tile on those threads. Every point that it takes or gives is measured from its
/// [`origin`](Self::origin).
pub struct World<T = ()> {
    /// Dropped before the threads, which cancels their work.
    orders: Vec<Order<T>>,
    horizon: Horizon<T>,
    threads: Pool,
    prepare: Arc<Prepare<T>>,
    maker: Arc<TileMaker>,
    rules: StreamSettings,
    origin: DVec2,
    focuses: BTreeMap<u64, DVec2>,
    wants: Wants,
    slots: BTreeMap<[i32; 2], Slot>,
    failed: FxHashSet<[i32; 2]>,
    /// Tiles whose `Gone` has yet to be taken.
    gone: Vec<[i32; 2]>,
    roads: Arc<LoadedRoads>,
    street_map: StreetMap,
    /// The id under which a ground gets the terrain and roads, and which it gives as their collider.
    /// It starts as one that nothing else has.
    pub ground_id: u64,
    /// Round the tiles so far. `None` once the first view has loaded and been judged.
    arterials: Option<Arterials>,
    problems: Vec<Problem>,
}

impl<T: Send + 'static> World<T> {
    /// Starts the threads. Heights come from `heights` if there is one, and otherwise from the recipe.
    /// `prepare` is the host's chance to convert each tile off its main thread.
    pub fn new(
        recipe: &Recipe,
        files: &dyn Files,
        heights: Option<Arc<dyn HeightSource>>,
        prepare: impl Fn(&mut Tile, Job) -> Result<T, String> + Send + Sync + 'static,
    ) -> Result<Self, RecipeError> {
        let maker = Arc::new(TileMaker::new(recipe, files, heights)?);
        let rules = recipe.streaming.clone();
        for (field, distance) in [
            ("near_radius", rules.near_radius),
            ("far_radius", rules.far_radius),
            ("hysteresis", rules.hysteresis),
        ] {
            check_range(field, distance, 0.0..=32.0 * maker.tile_size())?;
        }
        Ok(Self {
            orders: Vec::new(),
            horizon: Horizon::default(),
            threads: Pool::new(if rules.threads > 0 {
                rules.threads as usize
            } else {
                spare_cores()
            })?,
            prepare: Arc::new(prepare),
            ground_id: Arc::as_ptr(&maker).addr() as u64,
            arterials: Some(Arterials::default()),
            problems: Vec::from_iter(maker.land.gap_warning()),
            maker,
            rules,
            origin: DVec2::ZERO,
            focuses: BTreeMap::new(),
            wants: Wants::default(),
            slots: BTreeMap::new(),
            failed: FxHashSet::default(),
            gone: Vec::new(),
            roads: Arc::default(),
            street_map: StreetMap::default(),
        })
    }

    /// The side of a tile.
    pub fn tile_size(&self) -> f64 {
        self.maker.tile_size()
    }

    /// Adds or moves one of up to 64 points that tiles load round, or with `None` removes it.
    pub fn set_focus(&mut self, id: u64, point: Option<[f64; 2]>) -> Result<(), InvalidValue> {
        let before = self.focuses.get(&id).copied();
        match point
            .map(|point| in_world("a focus", self.origin + DVec2::from(point)))
            .transpose()?
        {
            // Planning again for every small step would change nothing.
            Some(point)
                if before.is_some_and(|old| {
                    old.distance(point) < self.tile_size() * FOCUS_SLACK
                        && self.maker.owner(old) == self.maker.owner(point)
                }) =>
            {
                return Ok(());
            }
            Some(point) => {
                check_range(
                    "the number of focuses",
                    self.focuses.len() + usize::from(before.is_none()),
                    0..=MAX_FOCUSES,
                )?;
                self.focuses.insert(id, point);
            }
            None => _ = self.focuses.remove(&id),
        }
        self.replan();
        Ok(())
    }

    /// The next change, if one is ready. It never waits. Call it every frame, for as long as the frame
    /// has time: new tiles are only started as finished ones are taken.
    pub fn next_event(&mut self) -> Option<Event<T>> {
        if let Some(coordinates) = self.gone.pop() {
            return Some(Event::Gone { coordinates });
        }
        let outcome_of =
            |(at, order): (usize, &Order<T>)| Some((at, order.task.take(None)?.flatten()));
        let (at, outcome) = self.orders.iter().enumerate().find_map(outcome_of)?;
        let coordinates = self.orders.remove(at).coordinates;
        let event = match outcome {
            Ok((tile, prepared)) => {
                let tile = Arc::new(tile);
                self.arterials = self.arterials.map(|so_far| so_far.with(tile.arterials));
                let is_new = |problem: &&Problem| !self.problems.contains(problem);
                self.problems.extend(Vec::from_iter(tile.problems.iter().filter(is_new).cloned()));
                self.wants.record(coordinates, tile.detail, tile.bytes());
                self.slots.insert(coordinates, Slot { tile: tile.clone(), offered: None });
                self.gather_roads();
                Event::Ready { tile, prepared }
            }
            Err(message) => {
                self.failed.insert(coordinates);
                Event::Failed { coordinates, message }
            }
        };
        self.replan();
        self.judge_first_view();
        Some(event)
    }

    /// What is wrong with the world: gaps in its heightmap, and no road in the first view that loaded.
    /// The list only grows, so a host can show what is new each frame.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    fn judge_first_view(&mut self) {
        // A failing height source also leaves roads out, and has been reported as that.
        if self.arterials.is_some() && self.failed.is_empty() && self.missing().next().is_none() {
            let place = self.focuses.values().next().copied().unwrap_or_default();
            self.problems.extend(self.arterials.take().and_then(|all| all.problem(place)));
        }
    }

    /// Drops a tile, or forgets that it failed. It is made again if it is still wanted. The tiles
    /// round a failed one go too, since they lack the streets that its fault kept from being built.
    pub fn evict(&mut self, coordinates: [i32; 2]) {
        if self.failed.remove(&coordinates) {
            self.maker.forget();
            let centre = |tile: [i32; 2]| self.maker.corners(tile)[0];
            let reach = self.maker.influence() + self.tile_size();
            let near = self.slots.keys().filter(|&&other| {
                (centre(other) - centre(coordinates)).abs().max_element() <= reach
            });
            near.copied().collect::<Vec<_>>().into_iter().for_each(|other| self.unload(other));
            self.orders.clear();
        }
        self.unload(coordinates);
        self.gather_roads();
        self.replan();
    }

    /// Where the host's own origin lies in the world, as `[x, z]`.
    pub fn origin(&self) -> [f64; 2] {
        self.origin.into()
    }

    /// Moves the host's origin, to keep its numbers small. Tiles and focuses stay where they are in the
    /// world, so the host moves its nodes by the opposite of the change.
    pub fn set_origin(&mut self, origin: [f64; 2]) -> Result<(), InvalidValue> {
        self.origin = in_world("origin", origin.into())?;
        self.slots.values_mut().for_each(|slot| slot.offered = None);
        self.street_map.place(DAffine3::from_translation(-self.shift()));
        Ok(())
    }

    /// How its tiles stand.
    pub fn stats(&self) -> Stats {
        let bytes = self.tiles().map(|tile| tile.bytes()).sum();
        Stats {
            loaded: self.slots.len(),
            waiting: self.missing().count() + usize::from(self.horizon.is_awaited()),
            failed: self.failed.len(),
            bytes,
        }
    }

    fn missing(&self) -> impl Iterator<Item = ([i32; 2], Detail)> {
        let is_loaded = |coordinates, detail| {
            self.slots.get(&coordinates).is_some_and(|slot| slot.tile.detail == detail)
        };
        self.wants.tiles.iter().copied().filter(move |&(coordinates, detail)| {
            !is_loaded(coordinates, detail) && !self.failed.contains(&coordinates)
        })
    }

    fn replan(&mut self) {
        let loaded = |coordinates| self.slots.get(&coordinates).map(|slot| slot.tile.detail);
        self.wants.update(self.focuses.values().copied(), loaded, &self.maker, &self.rules);
        self.maker.size_caches_for(self.wants.tiles.len());
        let wanted: FxHashSet<_> = self.wants.tiles.iter().map(|each| each.0).collect();
        if self.failed.extract_if(|coordinates| !wanted.contains(coordinates)).count() > 0 {
            self.maker.forget();
        }
        let unwanted: Vec<_> = self
            .slots
            .keys()
            .copied()
            .filter(|coordinates| !wanted.contains(coordinates))
            .collect();
        if !unwanted.is_empty() {
            unwanted.into_iter().for_each(|coordinates| self.unload(coordinates));
            self.gather_roads();
        }
        self.orders.retain(|order| self.wants.tiles.contains(&(order.coordinates, order.detail)));
        // Few orders are open at once, so that the next is always chosen for where the focus is now.
        let room = 2 * self.threads.thread_count() - self.orders.len();
        let is_new = |tile: &(_, _)| self.orders.iter().all(|order| order.coordinates != tile.0);
        let next = Vec::from_iter(self.missing().filter(is_new).take(room));
        next.into_iter().for_each(|(coordinates, detail)| self.order(coordinates, detail));
    }

    fn order(&mut self, coordinates: [i32; 2], detail: Detail) {
        let maker = self.maker.clone();
        let prepare = self.prepare.clone();
        let task = self.threads.start(move |job| {
            let mut tile =
                maker.tile(coordinates, detail, job).map_err(|error| error.to_string())?;
            tile.prepare_to_stream();
            prepare(&mut tile, job).map(|prepared| (tile, prepared))
        });
        self.orders.push(Order { coordinates, detail, task });
    }

    fn unload(&mut self, coordinates: [i32; 2]) {
        self.gone.extend(self.slots.remove(&coordinates).map(|_| coordinates));
    }

    fn gather_roads(&mut self) {
        self.roads = Arc::new(LoadedRoads::new(self.tiles().cloned().collect()));
        self.street_map.show(self.tiles().map(|tile| tile.plan().clone()).collect());
    }

    /// The lanes and footways of the loaded tiles. The map follows the tiles and the origin.
    pub fn street_map(&self) -> &StreetMap {
        &self.street_map
    }

    /// Keeps a map that the host already has up to date, in place of its own.
    pub fn use_street_map(&mut self, map: StreetMap) {
        map.place(DAffine3::from_translation(-self.shift()));
        self.street_map = map;
        self.gather_roads();
    }
}

impl<T> Drop for World<T> {
    /// A host may keep the map, and its travellers must learn that their ways are gone.
    fn drop(&mut self) {
        self.street_map.show(Vec::new());
    }
}

fn in_world(field: &'static str, point: DVec2) -> Result<DVec2, InvalidValue> {
    point
        .to_array()
        .into_iter()
        .try_for_each(|at| check_range(field, at, -MAX_DISTANCE..=MAX_DISTANCE))
        .map(|()| point)
}
