//! What the loaded tiles answer, by themselves or through a ground.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::World;
use crate::city::EDGE_LENGTH;
use crate::ground::{Area, Ground, Region, RoadSource};
use crate::plane::at_height;
use crate::world::{Detail, Tile};

impl<T> World<T> {
    /// Gives a ground the loaded tiles' terrain and roads, and takes back those that are gone, which
    /// refreshes its cache there. It is cheap when nothing has changed.
    pub fn update_ground(&mut self, ground: &mut Ground) {
        self.withdrawn.drain(..).for_each(|field| ground.set_heightfield(id_of(&field), None));
        let (known, shift) = (FxHashSet::from_iter(ground.heightfield_ids()), self.shift());
        for slot in self.slots.values_mut() {
            if slot.offered.is_none() {
                // An origin at the other end of the world puts a tile out of any ground's range.
                slot.offered = slot.tile.terrain().translated(-shift).ok().map(Arc::new);
            }
            if let Some(field) =
                slot.offered.as_ref().filter(|field| !known.contains(&id_of(field)))
            {
                ground.set_heightfield(id_of(field), Some(field.clone()));
            }
        }
        ground.set_roads(id_of(&self.maker), Some(self.roads.clone()), -shift);
    }

    /// Drops what a ground has cached wherever a tile's colliders may reach. A host that does not see
    /// colliders arrive calls it when it has made those of a near tile.
    pub fn refresh_ground(&self, ground: &mut Ground, coordinates: [i32; 2]) {
        let corner = DVec2::from(coordinates.map(f64::from)) * self.tile_size() - self.origin;
        let overhang = self.maker.overhang();
        let (min, max) = (corner - overhang, corner + self.tile_size() + overhang);
        let area = Area { min_x: min.x, min_z: min.y, max_x: max.x, max_z: max.y };
        // Only an area that is out of the ground's range is refused, and nothing is cached there.
        _ = ground.invalidate(Region::Box(area));
    }

    /// Takes back all that [`update_ground`](Self::update_ground) gave.
    pub fn withdraw_from(&mut self, ground: &mut Ground) {
        let offered = self.slots.values_mut().filter_map(|slot| slot.offered.take());
        self.withdrawn
            .drain(..)
            .chain(offered)
            .for_each(|field| ground.set_heightfield(id_of(&field), None));
        ground.set_roads(id_of(&self.maker), None, DVec3::ZERO);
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

    fn shift(&self) -> DVec3 {
        at_height(self.origin, 0.0)
    }
}

/// An id that nothing else has while this lives.
fn id_of<T>(shared: &Arc<T>) -> u64 {
    Arc::as_ptr(shared).addr() as u64
}
