//! Queries that may cast a ray on the spot.

use glam::DVec3;

use super::cache::{Query, Store};
use super::lookup::{self, Lookup, Miss};
use super::rays::{Finding, Probe, RayStep};
use super::settings::in_world;
use super::{Answer, Ground, Ray, RayCaster, RayResult, Surface};

/// Buffers kept between casts, so that a query that casts does not allocate either.
#[derive(Default)]
pub(super) struct Batch {
    pub rays: Vec<Ray>,
    pub results: Vec<RayResult>,
    probes: Vec<(usize, Probe)>,
}

impl Batch {
    pub fn cast(&mut self, caster: &mut (impl RayCaster + ?Sized)) {
        self.results.clear();
        self.results.resize(self.rays.len(), RayResult::default());
        caster.cast(&self.rays, &mut self.results);
    }
}

impl Ground {
    /// The height of the highest static collider at a point.
    ///
    /// A point that the cache cannot answer casts its own ray, and asks for its tile.
    #[inline(always)]
    pub fn ground_y(&mut self, x: f64, z: f64, caster: &mut (impl RayCaster + ?Sized)) -> Answer {
        match self.tiles.cache.store.top_height(x, z).answer() {
            Some(answer) => {
                self.query_counts.cached += 1;
                answer
            }
            None => self.uncached_y(x, z, caster),
        }
    }

    /// Calls `answer` once with each point's index and height, in no set order. The points that
    /// need rays are cast together.
    #[inline(always)]
    pub fn ground_y_many(
        &mut self,
        points: impl IntoIterator<Item = [f64; 2]>,
        caster: &mut (impl RayCaster + ?Sized),
        answer: impl FnMut(usize, Answer),
    ) {
        self.heights(points, lookup::height, caster, answer);
    }

    /// [`ground_y_below`](Self::ground_y_below) for many positions, answered as in
    /// [`ground_y_many`](Self::ground_y_many).
    #[inline(always)]
    pub fn ground_y_below_many(
        &mut self,
        positions: impl IntoIterator<Item = DVec3>,
        caster: &mut (impl RayCaster + ?Sized),
        answer: impl FnMut(usize, Answer),
    ) {
        self.heights(positions, lookup::height_below, caster, answer);
    }

    /// The floor under a position, beneath any roof or bridge and up to `step_height` above it.
    pub fn ground_y_below(
        &mut self,
        position: DVec3,
        caster: &mut (impl RayCaster + ?Sized),
    ) -> Answer {
        let lookup = lookup::height_below(&self.tiles.cache.store, position);
        self.settle(lookup, caster, |surface| surface.y)
    }

    /// The height, normal and collider at a point.
    pub fn ground_at(
        &mut self,
        x: f64,
        z: f64,
        caster: &mut (impl RayCaster + ?Sized),
    ) -> Answer<Surface> {
        self.settle(lookup::surface(&self.tiles.cache.store, x, z), caster, |surface| surface)
    }

    /// Casts one ray now. The cache is neither read nor asked to fill.
    pub fn cast(
        &mut self,
        x: f64,
        z: f64,
        caster: &mut (impl RayCaster + ?Sized),
    ) -> Answer<Surface> {
        if !in_world(x, z) {
            return Answer::NoGround;
        }
        let mut answer = Answer::Unknown;
        let [_, top] = self.settings.height_range();
        self.batch.probes.push((0, Probe::literal(x, z, top, &self.settings)));
        self.run_probes(caster, |_, _, finding| {
            answer = finding.map_or(Answer::Unknown, Finding::answer)
        });
        answer
    }

    #[inline(always)]
    fn heights<Q: Query>(
        &mut self,
        queries: impl IntoIterator<Item = Q>,
        look_up: fn(&Store, Q) -> Lookup<f64>,
        caster: &mut (impl RayCaster + ?Sized),
        mut answer: impl FnMut(usize, Answer),
    ) {
        let store = &*self.tiles.cache.store;
        let mut misses = Vec::new();
        let cached = store.heights(queries, |index, found| {
            match found.or_else(|query| self.query_counts.settle(look_up(store, query))) {
                Ok(height) => answer(index, height),
                Err(miss) => misses.push((index, miss)),
            }
        });
        self.query_counts.cached += cached;
        self.cast_misses(&misses, caster, |index, found| {
            answer(index, found.map(|surface| surface.y))
        });
    }

    #[inline(never)]
    fn uncached_y(&mut self, x: f64, z: f64, caster: &mut (impl RayCaster + ?Sized)) -> Answer {
        self.settle(lookup::height(&self.tiles.cache.store, [x, z]), caster, |surface| surface.y)
    }

    fn settle<T>(
        &mut self,
        lookup: Lookup<T>,
        caster: &mut (impl RayCaster + ?Sized),
        convert: fn(Surface) -> T,
    ) -> Answer<T> {
        self.query_counts.settle(lookup).unwrap_or_else(|miss| {
            let mut answer = Answer::Unknown;
            self.cast_misses(&[(0, miss)], caster, |_, found| answer = found);
            answer.map(convert)
        })
    }

    fn cast_misses(
        &mut self,
        misses: &[(usize, Miss)],
        caster: &mut (impl RayCaster + ?Sized),
        mut answer: impl FnMut(usize, Answer<Surface>),
    ) {
        for (at, (_, miss)) in misses.iter().enumerate() {
            if let Some(tile) = miss.wants_tile {
                self.tiles.note_miss(tile);
            }
            self.batch.probes.push((at, Probe::careful(miss.x, miss.z, miss.top, &self.settings)));
        }
        self.run_probes(caster, |ground, at, finding| {
            let (index, miss) = &misses[at];
            let found = match finding {
                Some(finding) => finding.answer(),
                None => ground.shared.inbox.lock().points.ask(miss, &ground.settings),
            };
            answer(*index, ground.query_counts.count_cast(found));
        });
    }

    /// Follows the batch's probes to their ends. `done` gets `None` where the host could not cast.
    fn run_probes(
        &mut self,
        caster: &mut (impl RayCaster + ?Sized),
        mut done: impl FnMut(&mut Self, usize, Option<Finding>),
    ) {
        let mut batch = std::mem::take(&mut self.batch);
        while !batch.probes.is_empty() {
            batch.rays.clear();
            batch.rays.extend(batch.probes.iter().map(|(_, probe)| probe.ray()));
            batch.cast(caster);
            let mut results = batch.results.iter();
            batch.probes.retain_mut(|(index, probe)| {
                match self.follow(probe, results.next().copied().unwrap_or_default()) {
                    RayStep::CastAgain => return true,
                    RayStep::Done(finding) => done(self, *index, Some(finding)),
                    RayStep::Unavailable => done(self, *index, None),
                }
                false
            });
        }
        self.batch = batch;
    }

    pub(super) fn follow(&mut self, probe: &mut Probe, mut result: RayResult) -> RayStep {
        result.hit = self.given.intercept(&probe.ray(), result.hit);
        let step = probe.follow(result, &mut self.ray_counts);
        if let RayStep::Done(Finding::Nothing) = step {
            let Ray { x, z, .. } = probe.ray();
            self.overhead.note_empty(x, z);
        }
        step
    }
}
