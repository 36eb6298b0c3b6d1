//! Handing a world's tiles to a [`Schedule`].

use glam::{DVec2, DVec3};

use super::{Event, World};
use crate::geometry::plane::at_height;
use crate::model::steps::Schedule;
use crate::world::Detail;

impl<S: Send + 'static> World<Vec<S>> {
    /// Moves every waiting event into a schedule, which then takes the tiles nearest to a focus first.
    /// Call it once in each frame, in place of [`next_event`](Self::next_event). `prepare` must have
    /// given each tile's steps. Returns whether there was an event.
    pub fn feed(&mut self, schedule: &mut Schedule<S>) -> bool {
        let mut has_changed = false;
        schedule.set_origin(self.shift());
        while let Some(event) = self.next_event() {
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
        let to_middle = at_height(DVec2::splat(self.tile_size() / 2.0), 0.0);
        schedule.prefer(|corner: DVec3| {
            let distance = |focus: &DVec2| at_height(*focus, 0.0).distance(corner + to_middle);
            self.focuses.values().map(distance).fold(f64::MAX, f64::min)
        });
        has_changed
    }
}
