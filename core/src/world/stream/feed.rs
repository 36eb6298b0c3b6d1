//! Handing a world's tiles to a [`Schedule`].

use glam::{DVec2, DVec3};

use super::{Event, World};
use crate::geometry::plane::at_height;
use crate::model::steps::{HORIZON, Schedule};
use crate::threads::Task;
use crate::world::Detail;
use crate::world::horizon::View;

/// The horizon is made again when a focus has moved this many metres.
const HORIZON_SLACK: f64 = 128.0;
/// While so many tiles wait for their steps, no more are taken, since they would only hold memory.
const MOST_UNFINISHED: usize = 2;

/// The horizon that was last asked for.
pub(super) struct Horizon<T> {
    view: Option<View>,
    /// It gives the place of its corner.
    task: Option<Task<Result<(DVec3, T), String>>>,
    has_arrived: bool,
}

impl<T> Default for Horizon<T> {
    fn default() -> Self {
        Self { view: None, task: None, has_arrived: false }
    }
}

impl<T> Horizon<T> {
    /// Whether the first one is on its way.
    pub(super) fn is_awaited(&self) -> bool {
        self.task.is_some() && !self.has_arrived
    }
}

impl<S: Send + 'static> World<Vec<S>> {
    /// Moves the waiting events into a schedule, which then takes the tiles nearest to a focus first.
    /// They stay waiting while the schedule is behind. Returns whether there was an event.
    ///
    /// Call it once in each frame, in place of [`next_event`](Self::next_event). `prepare` must have
    /// given each tile's steps. The schedule also gets the horizon, as the tile [`HORIZON`].
    pub fn feed(&mut self, schedule: &mut Schedule<S>) -> bool {
        let mut has_changed = false;
        schedule.set_origin(self.shift());
        let has_room = schedule.unfinished_count() < MOST_UNFINISHED;
        while has_room && let Some(event) = self.next_event() {
            has_changed = true;
            match event {
                Event::Ready { tile, prepared } => {
                    let is_solid = tile.detail == Detail::Near;
                    schedule.add_tile(tile.coordinates, tile.origin(), is_solid, prepared);
                }
                Event::Gone { coordinates } => schedule.remove(coordinates),
                Event::Failed { coordinates, message } => schedule.fail(coordinates, message),
            }
        }
        self.feed_horizon(schedule);
        let to_middle = at_height(DVec2::splat(self.tile_size() / 2.0), 0.0);
        schedule.prefer(|corner: DVec3| {
            let distance = |focus: &DVec2| at_height(*focus, 0.0).distance(corner + to_middle);
            self.focuses.values().map(distance).fold(f64::MAX, f64::min)
        });
        has_changed
    }

    fn feed_horizon(&mut self, schedule: &mut Schedule<S>) {
        if let Some(outcome) = self.horizon.task.as_ref().and_then(|task| task.take(None)) {
            self.horizon.task = None;
            self.horizon.has_arrived = true;
            // Heights that fail out there spoil no tile, and the last horizon stays.
            if let Ok((corner, steps)) = outcome.flatten() {
                schedule.add_tile(HORIZON, corner, false, steps);
            }
        }
        let furthest =
            self.wants.reach + self.rules.hysteresis + std::f64::consts::SQRT_2 * self.tile_size();
        let view = View {
            focuses: self.focuses.values().copied().collect(),
            radius: self.rules.horizon + HORIZON_SLACK,
            covered: [self.wants.reach - 2.0 * HORIZON_SLACK, furthest + 2.0 * HORIZON_SLACK],
        };
        let is_like = |old: &View| {
            let is_near = |(old, new): (&DVec2, &DVec2)| old.distance(*new) < HORIZON_SLACK;
            old.focuses.len() == view.focuses.len()
                && old.focuses.iter().zip(&view.focuses).all(is_near)
                && old.covered[0] < view.covered[0] + HORIZON_SLACK
        };
        if view.focuses.is_empty() && self.horizon.view.is_some() {
            self.horizon = Horizon::default();
            schedule.remove(HORIZON);
        }
        // The ground under a focus comes first.
        let is_wanted = self.rules.horizon > self.wants.reach
            && !self.slots.is_empty()
            && !view.focuses.is_empty();
        if !is_wanted
            || self.horizon.task.is_some()
            || self.horizon.view.as_ref().is_some_and(is_like)
        {
            return;
        }
        self.horizon.view = Some(view.clone());
        let maker = self.maker.clone();
        let prepare = self.prepare.clone();
        self.horizon.task = Some(self.threads.start(move |job| {
            let mut tile = maker.horizon(&view).map_err(|error| error.to_string())?;
            Ok((tile.origin(), prepare(&mut tile, job)?))
        }));
    }
}
