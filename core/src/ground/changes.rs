//! Dropping what a change to the level has made wrong.

use super::cache::TileRange;
use super::overhead::Overhead;
use super::sampled::BORDER;
use super::tickets::Purpose;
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
        self.blocks.clear();
        self.shared.inbox.lock().wanted_tiles.clear();
        self.overhead = Overhead::default();
        self.spawn = None;
        tiles
    }

    /// Tells where a static collider's shapes are now, for a host that has only rays. Report each
    /// collider when it appears, and then every `watch_every` ticks. Only shapes that differ from the
    /// last report drop tiles.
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

    /// Has the host's shapes listed again wherever tiles are in use, without waiting for their turn.
    /// [`read_shapes`](Self::read_shapes) does it, and drops only the tiles under what has changed.
    pub fn list_again(&mut self) {
        self.blocks.mark_stale(&Region::All);
    }

    /// Tells that a collider has come, gone or changed over an area, sooner than a tick would find out.
    /// The tiles there are dropped now and filled again. Without `watch_colliders` it does nothing.
    pub fn colliders_changed(&mut self, area: Area) -> Result<(), InvalidValue> {
        area.validate("area")?;
        if self.settings.watch_colliders {
            self.refill_under(&[area]);
        }
        Ok(())
    }

    /// Tells that a watched collider has gone, or can no longer be ground.
    pub fn forget_collider(&mut self, collider: u64) {
        self.move_shapes(collider, &[]);
    }

    fn move_shapes(&mut self, collider: u64, shapes: &[ShapeBox]) {
        let changed = self.colliders.set(collider, shapes);
        self.refill_under(&Vec::from_iter(changed.iter().map(ShapeBox::area)));
    }

    pub(super) fn refill_under(&mut self, changed: &[Area]) {
        // A sampled tile's last rays lie just over its border, and a rim reaches over it too.
        let grown =
            Vec::from_iter(changed.iter().map(|area| Region::Box(area.grown(2.0 * BORDER))));
        grown.iter().for_each(|region| self.blocks.mark_stale(region));
        let dropped = self.drop_regions(&grown);
        self.refill(&dropped, changed);
    }

    /// The same for one block's tiles, of which each may lie under many of the changes.
    pub(super) fn refill_in_block(&mut self, block: TileRange, changed: &[Area]) {
        let Some(whole) = changed.iter().copied().reduce(Area::union) else { return };
        let grid = *self.tiles.grid();
        let mut dropped = Dropped::default();
        self.tiles.drop_where(Some(block), &mut dropped, |tile| {
            let area = grid.area_of(tile).grown(2.0 * BORDER);
            changed.iter().any(|change| change.touches(&area))
        });
        self.void_rays(&dropped, Region::Box(whole.grown(2.0 * BORDER)));
        self.refill(&dropped, changed);
    }

    /// Nobody asked for these tiles to go, so an area that was prefetched stays warm.
    fn refill(&mut self, dropped: &Dropped, changed: &[Area]) {
        self.tiles.refill(&dropped.cached);
        if let Some(whole) = changed.iter().copied().reduce(Area::union)
            && !dropped.cached.is_empty()
        {
            self.events.push_collider_change(whole, dropped.cached.len());
        }
    }

    fn drop_and_report(&mut self, region: Region, reason: ChangeReason) -> usize {
        let dropped = self.drop_regions(&[region]).cached;
        self.tiles.let_expire(&dropped);
        self.blocks.distrust(&region);
        self.events.push(Event::Changed { reason, area: region.area(), tiles: dropped.len() });
        dropped.len()
    }

    pub(super) fn drop_regions(&mut self, regions: &[Region]) -> Dropped {
        let mut dropped = Dropped::default();
        regions.iter().for_each(|region| self.tiles.drop_in(region, &mut dropped));
        // Points are cheap to cast again, so one pass over the enclosing box serves many regions.
        let enclosing = match regions {
            [region] => Some(*region),
            _ => regions.iter().filter_map(Region::area).reduce(Area::union).map(Region::Box),
        };
        enclosing.into_iter().for_each(|region| self.void_rays(&dropped, region));
        dropped
    }

    /// Cancels the rays of dropped tiles, and has the points in a region cast again.
    fn void_rays(&mut self, dropped: &Dropped, region: Region) {
        self.focus.is_stale |= !(dropped.cached.is_empty() && dropped.filling.is_empty());
        let cancelled = self.tickets.cancel(|purpose| match purpose {
            Purpose::Fill { tile, .. } => dropped.filling.contains(tile),
            Purpose::Point(key) => key.lies_in(&region),
            Purpose::Overhead => region == Region::All,
        });
        let points = &mut self.shared.inbox.lock().points;
        points.forget_answers_in(&region);
        for purpose in cancelled {
            if let Purpose::Point(key) = purpose {
                points.wait_for(key);
            }
        }
    }
}
