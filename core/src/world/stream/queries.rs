//! What the loaded tiles answer, by themselves or through a ground.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::World;
use crate::geometry::plane::at_height;
use crate::ground::{Area, Ground, Region, RoadSource};
use crate::roads::EDGE_LENGTH;
use crate::world::{Detail, Tile};

impl<T: Send + 'static> World<T> {
    /// Gives a ground the loaded tiles' terrain and roads, and takes back those that are gone, which
    /// refreshes its cache there. It is cheap when nothing has changed. [`Ground::remove_land`] with
    /// [`ground_id`](Self::ground_id) takes all of it back.
    pub fn update_ground(&mut self, ground: &mut Ground) {
        let shift = self.shift();
        let fields = self.slots.values_mut().filter_map(|slot| {
            // An origin at the other end of the world puts a tile out of any ground's range.
            let moved = || slot.tile.terrain().translated(-shift).ok().map(Arc::new);
            slot.offered = slot.offered.take().or_else(moved);
            slot.offered.clone()
        });
        ground.set_heightfields(self.ground_id, &Vec::from_iter(fields));
        ground.set_roads(self.ground_id, Some(self.roads.clone()), -shift);
    }

    /// Drops what a ground has cached wherever a tile's colliders may reach. A host that does not see
    /// colliders arrive calls it when it has made those of a near tile.
    pub fn refresh_ground(&self, ground: &mut Ground, coordinates: [i32; 2]) {
        let corner = DVec2::from(coordinates.map(f64::from)) * self.tile_size() - self.origin;
        let overhang = self.maker.overhang();
        let min = corner - overhang;
        let max = corner + self.tile_size() + overhang;
        let area = Area { min_x: min.x, min_z: min.y, max_x: max.x, max_z: max.y };
        // Only an area that is out of the ground's range is refused, and nothing is cached there.
        _ = ground.invalidate(Region::Box(area));
    }

    /// The loaded tiles.
    pub fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.slots.values().map(|slot| &slot.tile)
    }

    /// The loaded tile under a point.
    pub fn tile_at(&self, point: [f64; 2]) -> Option<&Arc<Tile>> {
        let point = Some(self.origin + DVec2::from(point)).filter(|point| point.is_finite())?;
        self.slots.get(&self.maker.owner(point)).map(|slot| &slot.tile)
    }

    /// Whether the ground at a point is final: its own tile, and each whose roads or buildings may reach
    /// over it, is loaded in full detail. `stands` says whether the host has finished making a tile.
    pub fn is_solid_at(&self, point: [f64; 2], stands: impl Fn(&Tile) -> bool) -> bool {
        let is_solid = |tile: &Tile| tile.detail == Detail::Near && stands(tile);
        // A neighbour that failed has nothing more to add.
        let is_final = |coordinates| match self.slots.get(&coordinates) {
            Some(slot) => is_solid(&slot.tile),
            None => self.failed.contains(&coordinates),
        };
        self.tile_at(point).is_some_and(|tile| is_solid(tile))
            && self
                .maker
                .tiles_near(self.origin + DVec2::from(point), self.maker.overhang())
                .all(is_final)
    }

    /// The loaded tile and the index in its plan of the lot whose building covers a point. The lot
    /// itself is in the world's own coordinates.
    pub fn lot_at(&self, point: [f64; 2]) -> Option<(&Arc<Tile>, usize)> {
        let point = Some(self.origin + DVec2::from(point)).filter(|point| point.is_finite())?;
        // A building may reach over the rim of the tile that owns it.
        self.maker.tiles_near(point, self.maker.overhang()).find_map(|coordinates| {
            let tile = &self.slots.get(&coordinates)?.tile;
            Some((tile, tile.plan().lot_at(point.into())?))
        })
    }

    /// The height of the carved terrain, where a tile is loaded.
    pub fn height(&self, x: f64, z: f64) -> Option<f64> {
        Some(self.tile_at([x, z])?.terrain().height_near(self.origin + DVec2::new(x, z)))
    }

    /// The nearest point on the middle line of a loaded road.
    pub fn nearest_road_point(&self, point: [f64; 2]) -> Option<DVec3> {
        Some(
            self.roads.nearest_road_point((self.origin + DVec2::from(point)).into())?
                - self.shift(),
        )
    }

    /// Whether a [`route`](Self::route) to or from a point gets as near to it as the world's roads do. If
    /// not, a nearer road may lie in a tile that is not loaded, and the route stops short.
    pub fn route_reaches(&self, point: [f64; 2]) -> bool {
        let Some(end) = self.nearest_road_point(point) else { return false };
        let point = DVec2::from(point);
        // A tile's roads reach at most one edge past its rim.
        let reach = point.distance(end.xz()) + EDGE_LENGTH;
        let is_loaded = |tile| self.slots.contains_key(&tile);
        self.maker.tiles_near(self.origin + point, reach).all(is_loaded)
    }

    /// The way along loaded roads between the road points nearest to two places. Ask
    /// [`route_reaches`](Self::route_reaches) whether it stops short. The first route after tiles change
    /// takes time in proportion to the loaded roads.
    pub fn route(&self, from: [f64; 2], to: [f64; 2]) -> Option<Vec<DVec3>> {
        let route =
            self.roads.route(self.origin + DVec2::from(from), self.origin + DVec2::from(to))?;
        Some(route.into_iter().map(|point| point - self.shift()).collect())
    }

    /// The host's origin, at height 0.
    pub fn shift(&self) -> DVec3 {
        at_height(self.origin, 0.0)
    }
}
