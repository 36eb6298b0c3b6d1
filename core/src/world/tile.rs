//! Making one tile.

use std::hash::Hash;
use std::num::NonZero;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use lru::LruCache;
use parking_lot::Mutex;

use super::arterials::{ArterialGrid, Arterials, Link, LinkId};
use super::district::District;
use super::land::Land;
use super::{HeightSource, Recipe};
use crate::error::check_range;
use crate::geometry::plane::at_height;
use crate::level::{Findings, Plan};
use crate::model::Model;
use crate::placement::{Lot, LotSettings, buildings};
use crate::roads::{
    Carved, EDGE_LENGTH, Edge, RoadClass, RoadSettings, Roads, Welder, carve, meshes_of,
};
use crate::terrain::Heightfield;
use crate::{Files, InvalidValue, Job, JobError, RecipeError};

/// How far from the origin tiles exist, in metres.
pub(super) const MAX_DISTANCE: f64 = 5e6;

/// Enough for three rows of districts across 15 km, so that a bake makes each once.
const DISTRICTS_KEPT: NonZero<usize> = NonZero::new(128).unwrap();
const FEWEST_DISTRICTS_KEPT: NonZero<usize> = NonZero::new(32).unwrap();
const LINKS_KEPT: NonZero<usize> = NonZero::new(512).unwrap();

/// A far tile's terrain keeps every fourth sample.
const FAR_STRIDE: usize = 4;

/// How finely a tile is meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Everything, and solid.
    Near,
    /// Coarse terrain, no verges or doors, and nothing solid.
    Far,
}

/// Why a tile was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileError {
    /// The height source failed, or gave something that is not a height.
    #[error("{0}")]
    Heights(String),
    /// The tile lies outside the world.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The cancel flag was set.
    #[error("cancelled")]
    Cancelled,
}

impl From<JobError> for TileError {
    fn from(error: JobError) -> Self {
        match error {
            JobError::Invalid(invalid) => Self::Invalid(invalid),
            JobError::Cancelled => Self::Cancelled,
        }
    }
}

/// One square of a world. Its terrain and plan are in the world's own coordinates.
#[derive(Debug)]
pub struct Tile {
    /// It reaches from these times the tile size to the next.
    pub coordinates: [i32; 2],
    /// How finely it is meshed.
    pub detail: Detail,
    terrain: Arc<Heightfield>,
    plan: Plan,
    model: Model,
    bytes: usize,
    pub(super) arterials: Arterials,
}

impl Tile {
    /// Its carved ground, always in full detail. Its rim is also its neighbours'.
    pub fn terrain(&self) -> &Arc<Heightfield> {
        &self.terrain
    }

    /// The roads, blocks and lots that it owns. They may reach a little past its rim, where a road's
    /// last node is the first of the neighbour's.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Terrain, water, roads and buildings, placed from [`origin`](Self::origin).
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Takes the model and leaves an empty one, so that a host's own copy is the only one.
    pub fn take_model(&mut self) -> Model {
        std::mem::take(&mut self.model)
    }

    /// Its corner of least x and z, at height 0.
    pub fn origin(&self) -> DVec3 {
        at_height(self.terrain.corners()[0], 0.0)
    }

    /// Roughly the memory that it held when it was made.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn weigh(&self) -> usize {
        let meshes = self.model.meshes.iter().map(|mesh| {
            32 * mesh.positions.len() + 12 * (mesh.colours.len() + mesh.triangles.len())
        });
        let plan = 160 * self.plan.roads().edges().len() + size_of_val(self.plan.lots());
        meshes.sum::<usize>()
            + 160 * self.model.instances.len()
            + 2 * size_of_val(self.terrain.heights())
            + plan
    }
}

/// A tile before it is meshed: its part of the plan, and the land and roads a little way round it.
pub(super) struct UnmeshedTile {
    pub carved: Carved,
    /// The samples between the carved land's rim and the tile's.
    pub margin: usize,
    pub plan: Plan,
    coordinates: [i32; 2],
    /// Before it was carved.
    land: Heightfield,
    roads: Roads,
    arterials: Arterials,
}

impl UnmeshedTile {
    pub(super) fn findings(&self, maker: &TileMaker, job: Job) -> Result<Findings, JobError> {
        let TileMaker { settings, lots, .. } = maker;
        self.plan.findings_in_tile(
            &self.roads,
            &self.land,
            &self.carved.terrain,
            settings,
            lots,
            job,
        )
    }
}

/// Makes any tile of one world, on any thread and in any order, always the same.
pub struct TileMaker {
    pub(super) land: Land,
    pub(super) settings: RoadSettings,
    lots: LotSettings,
    pub(super) cells: usize,
    arterial_width: f64,
    arterial_grid: ArterialGrid,
    links: Mutex<LruCache<LinkId, Arc<Link>>>,
    districts: Mutex<LruCache<IVec2, Arc<District>>>,
}

/// The lock is not held while making, so two threads may make the same thing. They make it alike.
fn cached<K: Hash + Eq, V>(
    cache: &Mutex<LruCache<K, Arc<V>>>,
    key: K,
    make: impl FnOnce() -> Result<V, JobError>,
) -> Result<Arc<V>, JobError> {
    if let Some(known) = cache.lock().get(&key) {
        return Ok(known.clone());
    }
    let made = Arc::new(make()?);
    cache.lock().put(key, made.clone());
    Ok(made)
}

impl TileMaker {
    /// Heights come from `heights` if there is one, and otherwise from the recipe's terrain.
    pub fn new(
        recipe: &Recipe,
        files: &dyn Files,
        heights: Option<Arc<dyn HeightSource>>,
    ) -> Result<Self, RecipeError> {
        recipe.validate()?;
        Ok(Self::on(Land::new(recipe, files, heights)?, recipe)?)
    }

    pub(super) fn on(land: Land, recipe: &Recipe) -> Result<Self, InvalidValue> {
        let cells = (recipe.land.tile_size / land.cell_size).round() as usize;
        let arterial_width = recipe.land.arterial_width;
        check_range("the cells along a tile", cells, 4..=2048)?;
        let arterial_grid = ArterialGrid::new(&land, recipe.land.arterial_spacing, arterial_width);
        let links = LruCache::new(LINKS_KEPT).into();
        let districts = LruCache::new(DISTRICTS_KEPT).into();
        Ok(Self {
            land,
            settings: recipe.city.roads(),
            lots: recipe.city.lots.clone(),
            cells,
            arterial_width,
            arterial_grid,
            links,
            districts,
        })
    }

    /// The side of a tile, in whole cells.
    pub fn tile_size(&self) -> f64 {
        self.cells as f64 * self.land.cell_size
    }

    /// Whether a tile touches the heightmap, or in an endless world lies within 5,000 km of the origin.
    pub fn has_tile(&self, coordinates: [i32; 2]) -> bool {
        let [min, max] = self.bounds();
        let [near, far] = self.corners(coordinates);
        near.cmplt(max - 1e-6).all() && far.cmpgt(min).all()
    }

    /// Makes a tile.
    pub fn tile(&self, coordinates: [i32; 2], detail: Detail, job: Job) -> Result<Tile, TileError> {
        let unmeshed = job.part(0.0, 0.7, |job| self.plan_and_carve(coordinates, job))?;
        job.part(0.7, 1.0, |job| self.mesh(unmeshed, detail, job))
    }

    pub(super) fn mesh(
        &self,
        unmeshed: UnmeshedTile,
        detail: Detail,
        job: Job,
    ) -> Result<Tile, TileError> {
        let UnmeshedTile { coordinates, carved, margin, plan, roads, arterials, .. } = unmeshed;
        let around = &carved.terrain;
        let far = detail == Detail::Far;
        let terrain = around.window([margin; 2], [self.cells + 1; 2]);
        let stride = if far { FAR_STRIDE } else { 1 };
        let mut model =
            around.inner_model(margin, self.land.colour_range, stride, &carved.road_mask);
        if let Some(level) = self.settings.water_level {
            crate::terrain::add_beaches(&mut model, level);
            model.append(terrain.water(level));
        }
        let owns = |point| self.owner(point) == coordinates;
        model.append(meshes_of(&roads, around, &self.settings, &owns, !far, job)?);
        model.append(buildings(plan.lots(), around, !far));
        for instance in &mut model.instances {
            instance.position -= at_height(terrain.corners()[0], 0.0);
            instance.solid &= !far;
        }
        let terrain = terrain.into();
        let tile = Tile { coordinates, detail, terrain, plan, model, bytes: 0, arterials };
        Ok(Tile { bytes: tile.weigh(), ..tile })
    }

    pub(super) fn corners(&self, coordinates: [i32; 2]) -> [DVec2; 2] {
        [0.0, 1.0].map(|step| (IVec2::from(coordinates).as_dvec2() + step) * self.tile_size())
    }

    pub(super) fn owner(&self, point: DVec2) -> [i32; 2] {
        (point / self.tile_size()).floor().as_ivec2().into()
    }

    /// How far past its rim a tile's roads and buildings can reach.
    pub(super) fn overhang(&self) -> f64 {
        let mesh = &self.settings.mesh;
        let widest = self.arterial_width.max(2.0 * self.settings.reach());
        let road = EDGE_LENGTH + widest + mesh.pavement_width + mesh.skirt_width;
        // A building belongs to the tile that its middle is in, and its roof juts out under a metre.
        road.max(self.lots.longest_diagonal() / 2.0 + 1.0)
    }

    /// The world's tiles that come within `reach` of a point. The one nearest to it comes first.
    pub(super) fn tiles_near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = [i32; 2]> {
        let [min, max] = self.bounds();
        let owner = |point: DVec2| self.owner(point.clamp(min, max));
        let [first, last] = [point - reach, point + reach].map(owner);
        let square =
            (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]));
        let tiles = [owner(point)].into_iter().chain(square);
        tiles.filter(move |&tile| self.has_tile(tile) && self.distance(point, tile) <= reach)
    }

    fn bounds(&self) -> [DVec2; 2] {
        self.land.bounds.unwrap_or([-MAX_DISTANCE, MAX_DISTANCE].map(DVec2::splat))
    }

    /// From a point to the nearest point of a tile.
    pub(super) fn distance(&self, point: DVec2, tile: [i32; 2]) -> f64 {
        let [min, max] = self.corners(tile);
        point.distance(point.clamp(min, max))
    }

    /// How far off a height can change a tile: a junction moves its arterials, and they their districts.
    pub(super) fn influence(&self) -> f64 {
        2.0 * self.arterial_grid.pitch.max_element()
    }

    /// Keeps about as many districts as lie under a block of tiles, so that the cache is as full
    /// after the first view has loaded as it will ever be.
    pub(super) fn keep_districts_for(&self, tiles: usize) {
        let side =
            (tiles as f64).sqrt() * self.tile_size() / self.arterial_grid.pitch.min_element();
        let count = NonZero::<usize>::MIN.saturating_add(((side + 2.0) * (side + 2.0)) as usize);
        self.districts.lock().resize(count.clamp(FEWEST_DISTRICTS_KEPT, DISTRICTS_KEPT));
    }

    /// Forgets the roads that were left out while the height source was failing.
    pub(super) fn forget(&self) {
        self.links.lock().clear();
        self.districts.lock().clear();
        self.land.sampler.forget_faults();
    }

    pub(super) fn plan_and_carve(
        &self,
        coordinates: [i32; 2],
        job: Job,
    ) -> Result<UnmeshedTile, TileError> {
        if !self.has_tile(coordinates) {
            Err(InvalidValue::new("the tile", format!("{coordinates:?}"), "inside the world"))?;
        }
        // A sample's carving depends on the ground under the roads that touch it, and that on their
        // neighbours, so both are taken from well past the rim.
        let rules = &self.settings;
        let widest = self.arterial_width.max(2.0 * self.settings.reach());
        let margin = ((30.0 + 2.0 * widest) / self.land.cell_size).ceil() as usize + 3;
        let land = self.heights(coordinates, margin)?;
        let reach =
            30.0 + widest + rules.carve.road_blend.max(rules.carve.lot_blend) + self.land.cell_size;
        let [min, max] = land.corners();
        let area = [min - reach, max + reach];
        let is_near = |point: DVec2| point == point.clamp(area[0], area[1]);

        let mut welder = Welder::default();
        let mut districts = Vec::new();
        let mut welded = Vec::new();
        let mut arterials = Arterials::default();
        let cells: Vec<_> = self.arterial_grid.districts_near(area).collect();
        for (index, &cell) in cells.iter().enumerate() {
            let ids = [(cell, 0), (cell, 1), (cell + IVec2::X, 1), (cell + IVec2::Y, 0)];
            let links = [
                self.link(ids[0], job)?,
                self.link(ids[1], job)?,
                self.link(ids[2], job)?,
                self.link(ids[3], job)?,
            ];
            arterials =
                links.iter().map(|link| Arterials::of(link)).fold(arterials, Arterials::with);
            let [low, high] = crate::geometry::plane::bounds(
                &links
                    .iter()
                    .flat_map(|link| &link.points)
                    .map(|point| point.xz())
                    .collect::<Vec<_>>(),
            );
            if low.cmple(area[1]).all() && high.cmpge(area[0]).all() {
                let make = |job: Job| {
                    District::new(
                        cell,
                        &links,
                        &self.land,
                        rules,
                        &self.lots,
                        self.arterial_width,
                        job,
                    )
                };
                districts.push(cached(&self.districts, cell, || make(job.quiet()))?);
                welded.extend(ids.into_iter().zip(links));
            }
            job.part(0.0, 0.8, |job| job.reached(index + 1, cells.len()))?;
        }
        self.land.sampler.fault_in(coordinates).map_or(Ok(()), Err)?;
        // Neighbouring tiles must add the roads that they share in the same order.
        welded.sort_by_key(|((cell, axis), _)| (cell.y, cell.x, *axis));
        welded.dedup_by_key(|each| each.0);
        for (_, link) in &welded {
            let edges = link
                .points
                .array_windows()
                .zip(link.bridges.iter().flatten())
                .filter(|(ends, _)| is_near(ends[0].xz()));
            edges.for_each(|(&ends, &bridge)| {
                welder.add(
                    ends,
                    Edge { bridge, ..Edge::new(0, 0, RoadClass::Major, self.arterial_width) },
                )
            });
        }
        districts.iter().for_each(|district| welder.add_roads(&district.streets, is_near));
        let roads = welder.finish();

        let lots = districts.iter().flat_map(|district| &district.lots);
        let lot_reach = reach + self.lots.max_area.sqrt();
        let lots: Vec<Lot> = lots
            .filter(|lot| {
                lot.frame().centre.distance(lot.frame().centre.clamp(min, max)) < lot_reach
            })
            .cloned()
            .collect();
        let carved = job.part(0.8, 1.0, |job| {
            carve(&land, &roads, lots.iter().filter_map(Lot::pad), rules, job)
        })?;
        let owns = |point: DVec2| self.owner(point) == coordinates;
        let blocks = districts
            .iter()
            .flat_map(|district| &district.blocks)
            .filter(|block| owns(block.outline[0].into()));
        let lots = lots.into_iter().filter(|lot| owns(lot.frame().centre));
        let plan = Plan::new(
            roads.filtered(|edge| owns(roads.anchor(edge))),
            blocks.cloned().collect(),
            lots.collect(),
        );
        Ok(UnmeshedTile { carved, margin, plan, coordinates, land, roads, arterials })
    }

    fn link(&self, id: LinkId, job: Job) -> Result<Arc<Link>, JobError> {
        job.quiet().reached(0, 1)?;
        cached(&self.links, id, || Ok(self.arterial_grid.link(id, &self.land, &self.settings)))
    }

    /// A fault in the margin belongs to a neighbour, so the tile's own rim then stands in for it.
    fn heights(&self, coordinates: [i32; 2], margin: usize) -> Result<Heightfield, TileError> {
        let first = IVec2::from(coordinates).as_dvec2() * self.cells as f64;
        let cells = |margin: f64| [first - margin, first + self.cells as f64 + margin];
        let sampler = &self.land.sampler;
        sampler
            .samples(cells(margin as f64))
            .or_else(|_| Ok(sampler.samples(cells(0.0))?.padded(margin)))
    }
}
