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

pub(super) fn height(store: &Store, x: f64, z: f64) -> Lookup<f64> {
    consult(store, x, z, store.settings.ray_top, Reading::height)
}

pub(super) fn surface(store: &Store, x: f64, z: f64) -> Lookup<Surface> {
    consult(store, x, z, store.settings.ray_top, Reading::surface)
}

pub(super) fn height_below(store: &Store, position: DVec3) -> Lookup<f64> {
    let settings = &store.settings;
    let top = (position.y + settings.step_height).min(settings.ray_top);
    if !position.y.is_finite() || top <= settings.ray_bottom() {
        return Lookup::OutOfRange;
    }
    // The cache holds the highest surface only. If that is overhead, a ray finds the floor.
    consult(store, position.x, position.z, top, |reading| {
        reading.height().filter(|answer| answer.ground().is_none_or(|y| y <= top))
    })
}

fn consult<T>(
    store: &Store,
    x: f64,
    z: f64,
    top: f64,
    answer: impl FnOnce(&Reading) -> Option<Answer<T>>,
) -> Lookup<T> {
    if !in_world(x, z) {
        return Lookup::OutOfRange;
    }
    let reading = store.read(x, z);
    if let Some(answer) = answer(&reading) {
        return Lookup::Cached(answer);
    }
    let lacks_tile = store.settings.cache && matches!(reading, Reading::NoTile);
    let wants_tile = store.grid.tile_at(x, z).filter(|_| lacks_tile);
    Lookup::Miss(Miss { x, z, top, wants_tile })
}
