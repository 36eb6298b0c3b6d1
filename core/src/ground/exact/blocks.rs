//! The shapes last read from a host, kept by square blocks of tiles.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Body, Progress, ShapeSource};
use super::spot_check::rays_agree;
use crate::geometry::{Area, Form, Shape};
use crate::ground::cache::{TileGrid, TileKey, TileRange};
use crate::ground::settings::MAX_DEPTH;
use crate::ground::{RayCaster, Region};

/// About the side of a block, in metres: few enough calls to the host, each about little.
const BLOCK_SIDE: f64 = 64.0;
/// A block is read this far past its border, in metres, for the rims of its neighbours' shapes.
const MARGIN: f64 = 0.01;
/// What listing costs a host for a block and for each body, where each shape costs 1.
const BLOCK_COST: usize = 16;
const BODY_COST: usize = 4;
/// The most unreadable colliders that are remembered, so that each is reported once.
const MAX_REPORTED: usize = 1 << 16;

/// One body's shapes in one block, each with the part of the block that it may lie over.
#[derive(Clone, Default)]
pub struct BodyShapes(Arc<[(Area, Shape)]>);

impl BodyShapes {
    fn new(shapes: impl IntoIterator<Item = Shape>, block: &Area) -> Self {
        let placed = shapes.into_iter().filter_map(|shape| {
            let area = shape.quick_bounds().map_or(*block, Area::under);
            area.touches(block).then(|| (area.within(block), shape))
        });
        Self(placed.collect())
    }

    pub fn over(&self, area: Area) -> impl Iterator<Item = &Shape> {
        self.0.iter().filter(move |placed| placed.0.touches(&area)).map(|placed| &placed.1)
    }

    /// Where the two differ. One edit of a large body leaves most of its list as it was.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Area> + 'a {
        let is_same = |(a, b): &(&(Area, Shape), &(Area, Shape))| a.1 == b.1;
        let start = self.0.iter().zip(other.0.iter()).take_while(is_same).count();
        let [these, those] = [&self.0[start..], &other.0[start..]];
        let end = these.iter().rev().zip(those.iter().rev()).take_while(is_same).count();
        let [these, those] = [these, those].map(|list| &list[..list.len() - end]);
        let only_in = |list: &'a [(Area, Shape)], other: &'a [(Area, Shape)]| {
            let is_kept = move |at: usize| other.get(at).is_some_and(|same| same.1 == list[at].1);
            (0..list.len()).filter(move |&at| !is_kept(at)).map(|at| list[at].0)
        };
        only_in(these, those).chain(only_in(those, these))
    }
}

struct Known {
    /// `None` if it must be read again whatever its revision.
    revision: Option<u64>,
    shapes: BodyShapes,
}

pub struct Block {
    pub tiles: TileRange,
    pub area: Area,
    /// Whether it has yet to be read whole, so that no tile depends on it.
    pub is_new: bool,
    /// Whether it must be listed before its shapes can be trusted.
    pub is_stale: bool,
    /// The last listing, to which the next is usually equal.
    listed: Vec<Body>,
    unread: Vec<Body>,
    bodies: BTreeMap<u64, Known>,
    /// What workers are given, until a body changes.
    snapshot: Option<Arc<[BodyShapes]>>,
    shape_count: usize,
}

impl Block {
    pub fn is_current(&self) -> bool {
        !self.is_stale && self.unread.is_empty()
    }

    pub fn listing_cost(&self) -> usize {
        BLOCK_COST + BODY_COST * self.bodies.len() + self.shape_count
    }

    pub fn snapshot(&mut self) -> Arc<[BodyShapes]> {
        let shapes = || self.bodies.values().map(|known| known.shapes.clone()).collect();
        self.snapshot.get_or_insert_with(shapes).clone()
    }

    fn replace(&mut self, id: u64, known: Option<Known>, bookkeeping: &mut Bookkeeping) {
        let new = known.as_ref().map(|known| known.shapes.clone());
        let old = match known {
            Some(known) => self.bodies.insert(id, known),
            None => self.bodies.remove(&id),
        };
        bookkeeping.count(id, old.is_some(), new.is_some());
        let [old, new] = [old.map(|known| known.shapes), new].map(Option::unwrap_or_default);
        bookkeeping.changed.extend(old.differences(&new));
        self.shape_count = self.shape_count + new.0.len() - old.0.len();
        self.snapshot = None;
    }
}

/// What reading has found, across all blocks.
#[derive(Default)]
pub struct Bookkeeping {
    /// Where shapes have changed since this was last emptied.
    pub changed: Vec<Area>,
    /// Unreadable colliders that the host has not been told of.
    pub unreadable: Vec<u64>,
    /// What was wrong with the first shape that was refused.
    pub refusal: Option<String>,
    reported: FxHashSet<u64>,
    /// How many blocks each body is in.
    bodies: FxHashMap<u64, u32>,
}

impl Bookkeeping {
    pub fn bodies(&self) -> usize {
        self.bodies.len()
    }

    fn count(&mut self, body: u64, was_there: bool, is_there: bool) {
        let blocks = self.bodies.entry(body).or_default();
        *blocks = *blocks + u32::from(is_there) - u32::from(was_there);
        if *blocks == 0 {
            self.bodies.remove(&body);
        }
    }

    fn is_first_report(&mut self, collider: u64) -> bool {
        self.reported.len() < MAX_REPORTED && self.reported.insert(collider)
    }
}

#[derive(Default)]
pub struct Blocks {
    /// Each by its first tile.
    pub all: BTreeMap<TileKey, Block>,
    pub bookkeeping: Bookkeeping,
    /// Areas that the host has yet to be told are no longer in use.
    pub released: Vec<Area>,
    /// Whether the host has yet to be told of an invalidation.
    pub is_distrusted: bool,
    /// The blocks that were listed and glanced at last.
    pub last_listed: Option<TileKey>,
    pub last_glanced: Option<TileKey>,
    /// When the last tick's reading ended, if the host has ever lent its shapes.
    pub last_read: Option<Instant>,
    listing: Vec<Body>,
}

impl Blocks {
    /// The key of the block that holds a tile. The block is added if it is new.
    pub fn holding(&mut self, tile: TileKey, grid: &TileGrid) -> TileKey {
        let tiles = tile.block((BLOCK_SIDE / grid.tile_size()).round().clamp(1.0, 16.0) as i64);
        self.all.entry(tiles.first()).or_insert_with(|| Block {
            tiles,
            area: grid.area_of_range(&tiles).grown(MARGIN),
            is_new: true,
            is_stale: true,
            listed: Vec::new(),
            unread: Vec::new(),
            bodies: BTreeMap::new(),
            snapshot: None,
            shape_count: 0,
        });
        tiles.first()
    }

    /// The block after another, going round for ever.
    pub fn after(&self, key: Option<TileKey>) -> Option<TileKey> {
        let later = key.and_then(|key| self.all.range(TileKey(key.0 + 1)..).next());
        later.or(self.all.first_key_value()).map(|(&key, _)| key)
    }

    pub fn remove(&mut self, key: TileKey) {
        if let Some(block) = self.all.remove(&key) {
            block.bodies.keys().for_each(|&body| self.bookkeeping.count(body, true, false));
            self.released.push(block.area);
        }
    }

    pub fn clear(&mut self) {
        self.released.extend(std::mem::take(&mut self.all).values().map(|block| block.area));
        self.bookkeeping.bodies.clear();
    }

    /// Has a region listed again before a tile is made there.
    pub fn mark_stale(&mut self, region: &Region) {
        self.all.values_mut().for_each(|block| block.is_stale |= region.touches(&block.area));
    }

    /// Has the bodies in a region read again before a tile is made there, whatever their revisions.
    pub fn distrust(&mut self, region: &Region) {
        self.is_distrusted = true;
        for block in self.all.values_mut().filter(|block| region.touches(&block.area)) {
            block.is_stale = true;
            block.listed.clear();
            for known in block.bodies.values_mut() {
                if known.shapes.0.is_empty()
                    || known.shapes.0.iter().any(|at| region.touches(&at.0))
                {
                    known.revision = None;
                }
            }
        }
    }

    /// Lists a block if it is stale, and reads its new and changed bodies: one at least, and then on
    /// until the deadline.
    pub fn update(
        &mut self,
        key: TileKey,
        host: &mut Host<impl ShapeSource + ?Sized, impl RayCaster + ?Sized>,
    ) -> Progress {
        let Some(block) = self.all.get_mut(&key) else { return Progress::Done };
        if block.is_stale {
            self.listing.clear();
            if host.source.list(&block.area, host.deadline, &mut self.listing) == Progress::Later {
                return Progress::Later;
            }
            block.is_stale = false;
            if self.listing != block.listed || block.listed.is_empty() {
                std::mem::swap(&mut self.listing, &mut block.listed);
                compare_listing(block, &mut self.bookkeeping);
            }
        }
        while let Some(&body) = block.unread.last() {
            let Some(shapes) = host.read(&body, &block.area, &mut self.bookkeeping) else { break };
            block.unread.pop();
            block.replace(
                body.id,
                Some(Known { revision: Some(body.revision), shapes }),
                &mut self.bookkeeping,
            );
            if Instant::now() >= host.deadline {
                break;
            }
        }
        block.is_new &= !block.is_current();
        if block.is_current() { Progress::Done } else { Progress::Later }
    }
}

/// Forgets the bodies that are no longer listed, and notes those that must be read.
fn compare_listing(block: &mut Block, bookkeeping: &mut Bookkeeping) {
    let listed = FxHashSet::from_iter(block.listed.iter().map(|body| body.id));
    let gone = Vec::from_iter(block.bodies.keys().copied().filter(|id| !listed.contains(id)));
    gone.into_iter().for_each(|id| block.replace(id, None, bookkeeping));
    let is_known = |body: &Body| {
        block.bodies.get(&body.id).is_some_and(|known| known.revision == Some(body.revision))
    };
    block.unread = block.listed.iter().copied().filter(|body| !is_known(body)).collect();
}

/// What a host lends for one tick.
pub struct Host<'a, S: ?Sized, C: ?Sized> {
    pub source: &'a mut S,
    pub caster: &'a mut C,
    pub deadline: Instant,
    pub max_skips: u32,
}

impl<S: ShapeSource + ?Sized, C: RayCaster + ?Sized> Host<'_, S, C> {
    /// `None` if the body must be read later.
    fn read(
        &mut self,
        body: &Body,
        block: &Area,
        bookkeeping: &mut Bookkeeping,
    ) -> Option<BodyShapes> {
        let mut shapes = Vec::new();
        if self.source.read(body.id, block, &mut shapes) == Progress::Later {
            return None;
        }
        let collider = shapes.first().map_or(body.id, |shape| shape.collider);
        let refusal = shapes.iter().find_map(|shape| shape.validate().err());
        let is_sound = refusal.is_none()
            && (body.checked_within.is_none()
                || rays_agree(&shapes, block, self.max_skips, self.caster)?);
        if !is_sound {
            let is_finite = |corners: &[DVec3; 2]| corners.iter().all(|at| at.is_finite());
            let corners =
                body.checked_within.filter(is_finite).unwrap_or_else(|| column_over(block));
            shapes = vec![Shape::unreadable(collider, corners)];
        }
        for shape in shapes.iter().filter(|shape| matches!(shape.form, Form::Unreadable { .. })) {
            if bookkeeping.is_first_report(shape.collider) {
                bookkeeping.unreadable.push(shape.collider);
                let text = |error| format!("collider {collider} cannot be read: {error}");
                bookkeeping.refusal = bookkeeping.refusal.take().or(refusal.as_ref().map(text));
            }
        }
        Some(BodyShapes::new(shapes, block))
    }
}

/// Everything over and under an area.
fn column_over(area: &Area) -> [DVec3; 2] {
    let reach = MAX_DEPTH;
    [DVec3::new(area.min_x, -reach, area.min_z), DVec3::new(area.max_x, reach, area.max_z)]
}
