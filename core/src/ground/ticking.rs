//! Spending each tick's rays on tiles and deferred points, at once or by ticket.

use super::rays::{Finding, Probe, RayStep};
use super::sampled::Fill;
use super::settings::{DEFAULT_RAY_LENGTH, in_world};
use super::tickets::{OpenRay, Purpose};
use super::{
    Area, Event, Ground, Hit, MAX_COORDINATE, Ray, RayCaster, RayResult, Region, ShapeSource,
    Ticket,
};
use crate::InvalidValue;
use crate::error::check_range;

/// The most focus points that can be set.
pub const MAX_FOCUS_POINTS: usize = 256;

/// The share of a tile that a focus point moves before its tiles are chosen again.
const FOCUS_SLACK: f64 = 0.125;

impl Ground {
    /// Sets the points, as `[x, z]`, around which tiles are filled first and never evicted.
    pub fn set_focus(&mut self, points: &[[f64; 2]]) -> Result<(), InvalidValue> {
        check_range("the number of focus points", points.len(), 0..=MAX_FOCUS_POINTS)?;
        if let Some([x, z]) = points.iter().find(|[x, z]| !in_world(*x, *z)) {
            return Err(InvalidValue::new(
                "focus",
                format!("({x}, {z})"),
                format!("within ±{MAX_COORDINATE}"),
            ));
        }
        let slack = FOCUS_SLACK * self.tiles.grid().tile_size().min(self.settings.prefetch_radius);
        let is_near =
            |(a, b): (&[f64; 2], &[f64; 2])| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= slack;
        if points.len() != self.focus.points.len()
            || !points.iter().zip(&self.focus.points).all(is_near)
        {
            points.clone_into(&mut self.focus.points);
            self.focus.is_stale = true;
        }
        Ok(())
    }

    /// Queues the tiles over an area, and returns how many of them were not yet cached. Of an area
    /// larger than `max_tiles`, the middle is taken.
    pub fn prefetch(&mut self, area: Area) -> Result<usize, InvalidValue> {
        area.validate("area")?;
        Ok(self.tiles.prefetch(&area))
    }

    /// Advances one tick: follows the host's shapes, fills tiles from them, and casts any deferred points.
    pub fn tick_with_shapes(
        &mut self,
        source: &mut (impl ShapeSource + ?Sized),
        caster: &mut (impl RayCaster + ?Sized),
    ) {
        self.begin_tick();
        self.read_shapes(source, caster);
        self.spend_rays(caster);
    }

    /// Advances one tick for a host that has only rays, and spends them at once. Tiles are filled only
    /// with `sampling`.
    pub fn tick(&mut self, caster: &mut (impl RayCaster + ?Sized)) {
        self.begin_tick();
        self.spend_rays(caster);
    }

    fn spend_rays(&mut self, caster: &mut (impl RayCaster + ?Sized)) {
        let mut batch = std::mem::take(&mut self.batch);
        let mut tickets = Vec::new();
        loop {
            batch.rays.clear();
            // One tile at a time, so that the most urgent is finished first.
            self.hand_out(usize::MAX, false, &mut |ticket, ray| {
                tickets.push(ticket);
                batch.rays.push(ray);
            });
            if tickets.is_empty() {
                break;
            }
            batch.cast(caster);
            for (ticket, &result) in tickets.drain(..).zip(&batch.results) {
                self.submit(ticket, result);
            }
            if batch.results.iter().any(|result| result.hit == Hit::Unavailable) {
                break;
            }
        }
        self.batch = batch;
    }

    /// Advances one tick and renews the ray budget, for a host that answers by ticket.
    pub fn begin_tick(&mut self) {
        for tile in std::mem::take(&mut self.shared.inbox.lock().wanted_tiles) {
            self.tiles.note_miss(tile);
        }
        self.now += 1;
        self.shared.inbox.lock().points.now = self.now;
        for area in self.tiles.evicted.drain(..) {
            // No change is seen where there is no tile.
            self.shared.inbox.lock().points.forget_answers_in(&Region::Box(area));
        }
        self.budget = self.settings.rays_per_tick as usize;
        // Rounding up on every other tick lets points and tiles share even a budget of one.
        self.point_budget = (self.budget + (self.now % 2) as usize) / 2;
        self.tiles.tick(self.now);
        self.tickets.queue_overdue(self.now);
        if std::mem::take(&mut self.focus.is_stale) {
            self.tiles.focus(&self.focus.points, self.settings.prefetch_radius);
        }
        if let Some(probe) = self.overhead.look(self.now, &self.settings) {
            self.tickets.send_soon(OpenRay { probe, purpose: Purpose::Overhead });
        }
        let is_length_idle =
            !self.settings.has_ray_top() && self.settings.ray_length != DEFAULT_RAY_LENGTH;
        if is_length_idle && !std::mem::replace(&mut self.has_warned.of_ray_length, true) {
            let text = "ray_length counts down from ray_top, so it does nothing until that is set";
            self.events.push(Event::Warning(text.into()));
        }
    }

    /// Calls `take` with up to `limit` rays from this tick's budget. Answer each with
    /// [`submit`](Self::submit), in any order; one unanswered after 30 ticks is handed out again.
    pub fn take_rays(&mut self, limit: usize, mut take: impl FnMut(Ticket, Ray)) {
        self.hand_out(limit, true, &mut take);
    }

    /// Answers a ray. Returns false if the ticket is void: answered already, or older than an
    /// invalidation of its place.
    pub fn submit(&mut self, ticket: Ticket, result: RayResult) -> bool {
        let Some(mut flight) = self.tickets.land(ticket) else { return false };
        match self.follow(&mut flight.probe, result) {
            RayStep::Done(finding) => self.deliver(flight.purpose, finding),
            RayStep::CastAgain => self.tickets.send_soon(flight),
            RayStep::Unavailable => self.tickets.send_next_tick(flight, self.now),
        }
        true
    }

    fn deliver(&mut self, purpose: Purpose, finding: Finding) {
        match (purpose, finding) {
            (Purpose::Fill { tile, index }, _) => self.tiles.record(tile, index, finding),
            (Purpose::Point(key), _) => self.shared.inbox.lock().points.answer(key, finding),
            (Purpose::Overhead, Finding::Ground(surface)) => self.warn_if_overhead(surface.y),
            (Purpose::Overhead, _) => {}
        }
    }

    pub(super) fn warn_if_overhead(&mut self, y: f64) {
        if let Some(warning) = self.overhead.warning(y, &self.settings) {
            self.events.push(warning);
        }
    }

    fn hand_out(&mut self, limit: usize, many_tiles: bool, take: &mut dyn FnMut(Ticket, Ray)) {
        if self.blocks.last_read.is_none() && !self.settings.sampling {
            self.give_up_tiles();
        }
        let allowed = limit.min(self.budget);
        let mut left = allowed;
        while left > 0
            && let Some((ticket, ray)) = self.tickets.send_unsent(self.now)
        {
            take(ticket, ray);
            left -= 1;
        }
        let points = self.hand_out_points(left.min(self.point_budget), take);
        self.point_budget -= points;
        left -= points;
        while left > 0 && (many_tiles || left == allowed) {
            match self.hand_out_fill(left, take) {
                0 => {
                    left -= self.hand_out_points(left, take);
                    break;
                }
                count => left -= count,
            }
        }
        self.budget -= allowed - left;
    }

    /// With neither shapes nor samples, nothing can fill a tile, and nobody should wait for one.
    fn give_up_tiles(&mut self) {
        if self.tiles.queued() > 0 && !std::mem::replace(&mut self.has_warned.of_no_shapes, true) {
            let text = "no shapes are given, so every query casts a ray: give the ground your \
                        colliders' shapes, or turn on sampling";
            self.events.push(Event::Warning(text.into()));
        }
        self.tiles.clear_queue();
    }

    fn hand_out_points(&mut self, limit: usize, take: &mut dyn FnMut(Ticket, Ray)) -> usize {
        for count in 0..limit {
            let Some(key) = self.shared.inbox.lock().points.next_waiting() else { return count };
            let [x, z, top] = key.x_z_top();
            let probe = Probe::careful(x, z, top, &self.settings);
            let (ticket, ray) =
                self.tickets.send(OpenRay { probe, purpose: Purpose::Point(key) }, self.now);
            take(ticket, ray);
        }
        limit
    }

    fn hand_out_fill(&mut self, limit: usize, take: &mut dyn FnMut(Ticket, Ray)) -> usize {
        let grid = *self.tiles.grid();
        // Where a host lends shapes, they are read first, so that a change under the rays is seen.
        let may_start = self.settings.sampling && self.blocks.last_read.is_none();
        let start = |tile| Fill::new(tile, &grid, &self.settings, &self.colliders);
        let Some((tile, fill)) = self.tiles.next_sampling(may_start.then_some(start)) else {
            return 0;
        };
        let [_, top] = self.settings.height_range();
        for count in 0..limit {
            let Some((index, point)) = fill.next_point() else { return count };
            // A sample lost in a crack only makes its cell cast, so it needs no second look.
            let probe = Probe::literal(point.x, point.y, top, &self.settings);
            let purpose = Purpose::Fill { tile, index };
            let (ticket, ray) = self.tickets.send(OpenRay { probe, purpose }, self.now);
            take(ticket, ray);
        }
        limit
    }
}
