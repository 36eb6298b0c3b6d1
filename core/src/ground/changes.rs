//! Dropping what a change to the level has made wrong.

use super::cache::BORDER;
use super::flights::Purpose;
use super::overhead::Overhead;
use super::tiles::Dropped;
use super::{Area, ChangeReason, Event, Ground, Region, ShapeBox};
use crate::InvalidValue;

impl Ground {
    /// Drops the tiles that a region touches, and returns how many. Rays in flight there are void.
    pub fn invalidate(&mut self, region: Region) -> Result<usize, InvalidValue> {
        region.validate()?;
        Ok(self.drop_and_report(region, ChangeReason::Invalidate))
    }

    /// Drops the whole cache if `topic` is one of `invalidate_on`, and returns how many tiles went.
    pub fn publish(&mut self, topic: &str) -> usize {
        if !self.settings.invalidate_on.iter().any(|listed| listed == topic) {
            return 0;
        }
        self.drop_and_report(Region::All, ChangeReason::Topic(topic.to_owned()))
    }

    /// Forgets the last scene's tiles, queue and spawn. Returns how many tiles went.
    pub fn enter_scene(&mut self) -> usize {
        let tiles = self.drop_and_report(Region::All, ChangeReason::SceneEntered);
        self.tiles.clear_queue();
        self.shared.inbox.lock().wanted_tiles.clear();
        self.overhead = Overhead::default();
        self.spawn = None;
        tiles
    }

    /// Tells where a static collider's shapes are now. Report each collider when it appears, and
    /// then every `watch_every` ticks; only shapes that differ from the last report drop tiles.
    pub fn watch_collider(
        &mut self,
        collider: u64,
        shapes: &[ShapeBox],
    ) -> Result<(), InvalidValue> {
        shapes.iter().try_for_each(ShapeBox::validate)?;
        if self.settings.watch_colliders {
            shapes.iter().for_each(|shape| self.warn_if_overhead(shape.top()));
            self.move_shapes(collider, shapes);
        }
        Ok(())
    }

    /// Tells that a watched collider has gone, or can no longer be ground.
    pub fn forget_collider(&mut self, collider: u64) {
        self.move_shapes(collider, &[]);
    }

    /// The watched colliders over the tiles that this tick's rays went to, some more than once. A host
    /// that looks at these now also catches a change that is undone before their regular look.
    pub fn sampled_colliders(&self) -> impl Iterator<Item = u64> {
        self.sampled.iter().flat_map(|area| self.colliders.over(area)).map(|(collider, _)| collider)
    }

    fn move_shapes(&mut self, collider: u64, shapes: &[ShapeBox]) {
        let changed = self.colliders.set(collider, shapes);
        self.refill_under(&Vec::from_iter(changed.iter().map(ShapeBox::area)));
    }

    pub(super) fn refill_under(&mut self, changed: &[Area]) {
        let areas = || changed.iter().copied();
        let Some(whole) = areas().reduce(Area::union) else { return };
        // A tile's last samples lie just over its border.
        let regions: Vec<_> = areas().map(|area| Region::Box(area.grown(2.0 * BORDER))).collect();
        let dropped = self.drop_regions(&regions);
        // Nobody asked for these to go, so an area that was prefetched stays warm.
        self.tiles.refill(&dropped.cached);
        if !dropped.cached.is_empty() {
            self.events.push_collider_change(whole, dropped.cached.len());
        }
    }

    fn drop_and_report(&mut self, region: Region, reason: ChangeReason) -> usize {
        let tiles = self.drop_regions(&[region]).cached.len();
        self.events.push(Event::Changed { reason, area: region.area(), tiles });
        tiles
    }

    pub(super) fn drop_regions(&mut self, regions: &[Region]) -> Dropped {
        let mut dropped = Dropped::default();
        regions.iter().for_each(|region| self.tiles.drop_in(region, &mut dropped));
        self.focus.is_stale |= !(dropped.cached.is_empty() && dropped.filling.is_empty());

        // Points are cheap to cast again, so one pass over the enclosing box serves many regions.
        let enclosing = match regions {
            [region] => *region,
            _ => regions
                .iter()
                .filter_map(Region::area)
                .reduce(Area::union)
                .map_or(Region::All, Region::Box),
        };
        let cancelled = self.flights.cancel(|purpose| match purpose {
            Purpose::Fill { tile, .. } => dropped.filling.contains(tile),
            Purpose::Point(key) => key.lies_in(&enclosing),
            Purpose::Overhead => enclosing == Region::All,
        });
        let points = &mut self.shared.inbox.lock().points;
        points.forget_answers_in(&enclosing);
        for purpose in cancelled {
            if let Purpose::Point(key) = purpose {
                points.wait_for(key);
            }
        }
        dropped
    }
}
