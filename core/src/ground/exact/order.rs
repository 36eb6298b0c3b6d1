//! What a worker thread is given to index one tile.

use std::sync::Arc;

use glam::DVec3;

use super::blocks::BodyShapes;
use super::frame::Frame;
use super::index::{index, unreadable_tile};
use super::pieces::Pieces;
use crate::geometry::Shape;
use crate::ground::cache::{Store, StoredTile, TileKey};

/// Everything that one tile is made from.
pub struct Order {
    pub tile: TileKey,
    pub store: Arc<Store>,
    pub bodies: Arc<[BodyShapes]>,
    pub given_shapes: Vec<Shape>,
    pub given_terrain: Vec<Shape>,
}

#[derive(Default)]
pub struct Indexed {
    pub tile: Option<StoredTile>,
    /// Whether it held too much to index, so that queries there cast.
    pub is_too_dense: bool,
}

impl Order {
    pub fn carry_out(&self) -> Indexed {
        let grid = &self.store.grid;
        let area = grid.area_of(self.tile);
        let frame =
            Frame { origin: DVec3::new(area.min_x, 0.0, area.min_z), side: grid.tile_size() };
        let heights = self.store.settings.height_range();
        let mut pieces = Pieces::new(frame);
        let read = self.bodies.iter().flat_map(|body| body.over(frame.area()));
        read.chain(&self.given_shapes).for_each(|shape| pieces.add(shape, false));
        self.given_terrain.iter().for_each(|shape| pieces.add(shape, true));

        let tile = index(&pieces, grid.tile_cells, heights);
        let is_too_dense = tile.is_none();
        let tile = tile.or_else(|| unreadable_tile(frame, grid.tile_cells, heights));
        Indexed { tile: tile.map(|tile| self.store.prepare(tile)), is_too_dense }
    }
}
