//! The nodes of a world's tiles: those that stand, those being made and those being freed.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::RoadSource;
use groundwork_core::world::{Detail, Tile};

use crate::convert::Mirror;
use crate::ground::Land;
use crate::model::{self, Assembly, Demolition};

pub type Coordinates = [i32; 2];

/// A tile, and the root of its nodes.
pub struct Placed {
    pub root: Gd<Node3D>,
    tile: Arc<Tile>,
    land: Option<Land>,
}

impl Placed {
    pub fn new(tile: Arc<Tile>, root: Gd<Node3D>, origin: DVec3) -> Self {
        let mut placed = Self { root, tile, land: None };
        placed.measure_from(origin);
        placed
    }

    pub fn is_solid(&self) -> bool {
        self.tile.detail == Detail::Near && self.root.is_instance_valid()
    }

    fn measure_from(&mut self, origin: DVec3) {
        self.root.set_position((self.tile.origin() - origin).mirrored());
        model::move_bodies_now(&self.root);
        let roads = Arc::new(TileRoads(self.tile.clone()));
        self.land = Land::new(self.root.instance_id(), self.tile.terrain(), Some(roads), -origin);
    }
}

struct TileRoads(Arc<Tile>);

impl RoadSource for TileRoads {
    fn nearest_road_point(&self, point: [f64; 2]) -> Option<DVec3> {
        self.0.plan().nearest_road_point(point)
    }
}

/// A tile that stands stays until the one that replaces it is whole.
#[derive(Default)]
pub struct Tiles {
    pub standing: BTreeMap<Coordinates, Placed>,
    /// An assembly is lent out while it advances, because that runs scripts.
    arriving: BTreeMap<Coordinates, (Placed, Option<Assembly>)>,
    pub rubble: Demolition,
}

impl Tiles {
    pub fn arrive(&mut self, placed: Placed, assembly: Assembly) {
        let old = self.arriving.insert(placed.tile.coordinates, (placed, Some(assembly)));
        old.into_iter().for_each(|(old, _)| self.rubble.add(old.root));
    }

    /// Whether a tile's colliders all stand, and none are on their way to replace them.
    pub fn stands_solid(&self, coordinates: Coordinates) -> bool {
        self.standing.get(&coordinates).is_some_and(Placed::is_solid)
            && !self.arriving.contains_key(&coordinates)
    }

    pub fn arriving_count(&self) -> usize {
        self.arriving.len()
    }

    /// Those that have lost their root, or a branch that is still being filled.
    pub fn freed(&self) -> Vec<Coordinates> {
        let standing = self.standing.iter().filter(|(_, placed)| !placed.root.is_instance_valid());
        let arriving = self.arriving.iter().filter(|(_, (placed, assembly))| {
            !placed.root.is_instance_valid()
                || assembly.as_ref().is_some_and(|each| !each.is_intact())
        });
        standing.map(|entry| *entry.0).chain(arriving.map(|entry| *entry.0)).collect()
    }

    /// Returns whether a tile stood there.
    pub fn remove(&mut self, coordinates: Coordinates) -> bool {
        self.arriving
            .remove(&coordinates)
            .into_iter()
            .for_each(|(old, _)| self.rubble.add(old.root));
        self.standing.remove(&coordinates).map(|old| self.rubble.add(old.root)).is_some()
    }

    /// Returns where tiles stood.
    pub fn remove_all(&mut self) -> Vec<Coordinates> {
        let mut all = Vec::from_iter(self.standing.keys().chain(self.arriving.keys()).copied());
        all.retain(|&coordinates| self.remove(coordinates));
        all
    }

    /// Lends the assembly that is nearest to any of some points, in the nodes' coordinates.
    pub fn lend_nearest(
        &mut self,
        points: &[Vector3],
        tile_size: f32,
    ) -> Option<(Coordinates, Assembly)> {
        let distance = |placed: &Placed| {
            let middle = placed.root.get_position() + Vector3::splat(tile_size / 2.0);
            let away = points.iter().map(|&point| (point - middle).abs());
            away.map(|away| away.x.max(away.z)).fold(f32::MAX, f32::min)
        };
        let ranked = self.arriving.iter_mut().map(|entry| (distance(&entry.1.0), entry));
        let (_, (&coordinates, (_, assembly))) = ranked.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((coordinates, assembly.take()?))
    }

    /// Takes a lent assembly back, and returns its tile if that now stands.
    pub fn take_back(
        &mut self,
        coordinates: Coordinates,
        mut assembly: Assembly,
        is_whole: bool,
    ) -> Option<&Placed> {
        // A script may have stopped the world meanwhile.
        let (placed, _) = self.arriving.remove(&coordinates)?;
        if !is_whole {
            self.arriving.insert(coordinates, (placed, Some(assembly)));
            return None;
        }
        assembly.set_drawn(true);
        self.standing
            .insert(coordinates, placed)
            .into_iter()
            .for_each(|old| self.rubble.add(old.root));
        self.standing.get(&coordinates)
    }

    /// The newest of each tile, whether or not its nodes are made.
    pub fn lands(&self) -> Vec<Land> {
        let unreplaced = self.standing.iter().filter(|(at, _)| !self.arriving.contains_key(*at));
        let newest =
            unreplaced.map(|entry| entry.1).chain(self.arriving.values().map(|entry| &entry.0));
        newest.filter_map(|placed| placed.land.clone()).collect()
    }

    pub fn shift(&mut self, origin: DVec3, offset: Vector3) {
        let arriving = self.arriving.values_mut().map(|entry| &mut entry.0);
        self.standing.values_mut().chain(arriving).for_each(|placed| placed.measure_from(origin));
        self.rubble.shift(offset);
    }

    pub fn set_collision_layer(&mut self, layer: u32) {
        self.standing.values().for_each(|placed| model::set_collision_layer(&placed.root, layer));
        let assemblies = self.arriving.values_mut().filter_map(|entry| entry.1.as_mut());
        assemblies.for_each(|assembly| assembly.set_collision_layer(layer));
    }
}
