//! What the cache alone can say about each kind of query.

use glam::DVec3;

use super::cache::{Reading, Store, TileKey};
use super::settings::in_world;
use super::{Answer, Surface};

pub(super) enum Lookup<T> {
    Cached(Answer<T>),
    /// NaN, or outside the space that rays cover.
    OutOfRange,
    Miss(Miss),
}

/// A query that needs its own ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    pub x: f64,
    pub z: f64,
    pub top: f64,
    /// The tile that is not cached, if that was the cause.
    pub wants_tile: Option<TileKey>,
}

pub(super) fn height(store: &Store, [x, z]: [f64; 2]) -> Lookup<f64> {
    let [_, top] = store.settings.height_range();
    consult(store, DVec3::new(x, top, z), store.height(x, z, store.top))
}

pub(super) fn surface(store: &Store, x: f64, z: f64) -> Lookup<Surface> {
    let [_, top] = store.settings.height_range();
    consult(store, DVec3::new(x, top, z), store.surface(x, z))
}

pub(super) fn height_below(store: &Store, position: DVec3) -> Lookup<f64> {
    let [bottom, top] = store.settings.height_range();
    let top = top.min(position.y + store.settings.step_height);
    if !position.y.is_finite() || top <= bottom {
        return Lookup::OutOfRange;
    }
    let reading = store.height(position.x, position.z, store.top_over(position.y));
    consult(store, position.with_y(top), reading)
}

/// `start` is where a ray would begin.
fn consult<T, U: From<T>>(store: &Store, start: DVec3, reading: Reading<T>) -> Lookup<U> {
    let DVec3 { x, y: top, z } = start;
    if !in_world(x, z) {
        return Lookup::OutOfRange;
    }
    let lacks_tile = store.settings.cache && matches!(reading, Reading::NoTile);
    let miss = || Miss { x, z, top, wants_tile: store.grid.tile_at(x, z).filter(|_| lacks_tile) };
    reading.answer().map_or_else(|| Lookup::Miss(miss()), Lookup::Cached)
}
