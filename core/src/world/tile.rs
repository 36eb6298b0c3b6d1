//! Making one tile.

use std::hash::Hash;
use std::num::NonZero;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use lru::LruCache;
use parking_lot::Mutex;

use super::arterials::{ArterialGrid, Arterials, Link, LinkId};
use super::district::District;
use super::land::Land;
use super::own_roads::{OwnRoad, Request};
use super::planning::{Planned, UnmeshedTile};
use super::{HeightSource, Recipe};
use crate::city::{Edit, Settings};
use crate::error::check_range;
use crate::geometry::plane::at_height;
use crate::level::Plan;
use crate::model::Model;
use crate::model::steps::HORIZON;
use crate::placement::{BlockMap, Dresser, Lot, Zoning};
use crate::roads::{EDGE_LENGTH, Layout, RoadSettings, Surroundings};
use crate::terrain::{Heightfield, add_beaches};
use crate::{Files, InvalidValue, Job, JobError, Problem, RecipeError};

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
    /// Coarse terrain, nothing small, and nothing solid.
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
    pub(super) plan: Arc<Plan>,
    model: Model,
    bytes: usize,
    pub(super) arterials: Arterials,
    /// What the designer asked for in it, and could not have.
    pub(super) problems: Vec<Problem>,
}

impl Tile {
    /// One that only draws far land.
    pub(super) fn of_horizon(terrain: Heightfield, model: Model) -> Self {
        let (plan, bytes, arterials, problems) = Default::default();
        Self {
            coordinates: HORIZON,
            detail: Detail::Far,
            terrain: terrain.into(),
            plan,
            model,
            bytes,
            arterials,
            problems,
        }
    }

    /// Its carved ground, always in full detail. Its rim is also its neighbours'.
    pub fn terrain(&self) -> &Arc<Heightfield> {
        &self.terrain
    }

    /// The roads, blocks and lots that it owns. They may reach a little past its rim, where a road's
    /// last node is the first of the neighbour's. Its lanes and footways are made when they are first
    /// asked for, which a [`World`](super::World) does on its workers.
    pub fn plan(&self) -> &Arc<Plan> {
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

    /// Roughly the memory that it held when it was streamed in.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Builds what its queries need, so that no frame has to, and notes its memory.
    pub(super) fn prepare_to_stream(&mut self) {
        self.plan.prepare_queries();
        let meshes = self.model.meshes.iter().map(|mesh| {
            32 * mesh.positions.len() + 12 * (mesh.colours.len() + mesh.triangles.len())
        });
        let plan = 160 * self.plan.roads().edges().len() + size_of_val(self.plan.lots());
        self.bytes = meshes.sum::<usize>()
            + 160 * self.model.instances.len()
            + self.plan.ways().bytes()
            + 2 * size_of_val(self.terrain.heights())
            + plan;
    }
}

/// Makes any tile of one world, on any thread and in any order, always the same.
pub struct TileMaker {
    pub(super) land: Land,
    pub(super) settings: Settings,
    pub(super) rules: RoadSettings,
    pub(super) cells: usize,
    /// The width of its widest road.
    pub(super) widest: f64,
    pub(super) arterial_grid: ArterialGrid,
    pub(super) requests: Vec<Request>,
    pub(super) made_requests: Mutex<LruCache<usize, Arc<OwnRoad>>>,
    pub(super) links: Mutex<LruCache<LinkId, Arc<Link>>>,
    pub(super) districts: Mutex<LruCache<IVec2, Arc<District>>>,
}

/// The lock is not held while making, so two threads may make the same thing. They make it alike.
pub(super) fn cached<K: Hash + Eq, V, E>(
    cache: &Mutex<LruCache<K, Arc<V>>>,
    key: K,
    make: impl FnOnce() -> Result<V, E>,
) -> Result<Arc<V>, E> {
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
        let settings = recipe.city.with_files(&recipe.kit, &recipe.materials, files)?;
        Ok(Self::on(Land::new(recipe, files, heights)?, recipe, settings)?)
    }

    pub(super) fn on(
        land: Land,
        recipe: &Recipe,
        settings: Settings,
    ) -> Result<Self, InvalidValue> {
        let cells = (recipe.land.tile_size / land.cell_size).round() as usize;
        check_range("the cells along a tile", cells, 4..=2048)?;
        let arterial_grid = ArterialGrid::new(&land, recipe);
        let rules = settings.roads();
        let own_widths = settings
            .drawn
            .iter()
            .filter_map(|road| road.width)
            .chain(settings.edits.iter().filter_map(Edit::width));
        let class_widths = rules.design.classes.values().map(|section| section.width);
        let requests = Request::all(&settings, recipe.land.arterial_spacing, land.cell_size)?;
        Ok(Self {
            cells,
            widest: own_widths
                .chain(class_widths)
                .fold(arterial_grid.width.max(2.0 * rules.design.turning_radius), f64::max),
            arterial_grid,
            made_requests: LruCache::new(NonZero::<usize>::MIN.saturating_add(requests.len()))
                .into(),
            links: LruCache::new(LINKS_KEPT).into(),
            districts: LruCache::new(DISTRICTS_KEPT).into(),
            requests,
            land,
            settings,
            rules,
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
        let UnmeshedTile { planned, kerbs, carved, margin, .. } = unmeshed;
        let Planned { coordinates, plan, roads, lots, districts, arterials, problems } = planned;
        let around = &carved.terrain;
        let far = detail == Detail::Far;
        let terrain = around.window([margin; 2], [self.cells + 1; 2]);
        let land = || {
            let stride = if far { FAR_STRIDE } else { 1 };
            let mut model =
                around.inner_model(margin, self.land.colour_range, stride, &carved.road_mask);
            if let Some(level) = self.rules.water_level {
                add_beaches(&mut model, level);
                model.append(terrain.water(level));
            }
            Ok(model)
        };
        let owns = |point| self.owner(point) == coordinates;
        let layout = Layout::with_kerbs(kerbs, &roads, &self.rules.design, &self.rules.threads);
        let zoning = Zoning {
            patches: &self.settings.zones,
            centrality: &|point| self.land.centrality(point),
        };
        let dresser = Dresser {
            layout: &layout,
            roads: &self.rules,
            rules: &self.settings.dressing,
            look: self.settings.look(),
            zoning,
            blocks: &BlockMap::new(districts.iter().flat_map(|district| &district.blocks), zoning),
            terrain: around,
            own_lots: plan.lots(),
            lots: &lots,
            area: self.corners(coordinates),
            owns: &owns,
            has_detail: !far,
        };
        let mut model = dresser.dress(land, job)?;
        if far {
            model.materials.iter_mut().for_each(|material| material.casts_shadow = false);
        }
        for instance in &mut model.instances {
            instance.position -= at_height(terrain.corners()[0], 0.0);
            instance.solid &= !far;
        }
        let terrain = terrain.into();
        let doors = lots.iter().map(Lot::door).collect();
        let surroundings =
            Surroundings { roads, doors, tile: coordinates.into(), tile_size: self.tile_size() };
        let plan = plan.within(surroundings).into();
        Ok(Tile { coordinates, detail, terrain, plan, model, bytes: 0, arterials, problems })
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
        let road =
            EDGE_LENGTH + self.widest + self.rules.design.widest_pavement() + mesh.skirt_width;
        // A building belongs to the tile that its middle is in, and so does its garden.
        let lots = &self.settings.lots;
        road.max(self.settings.look().longest_diagonal(lots) / 2.0 + lots.front_setback + 1.0)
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

    /// Keeps about as many districts and heights as lie under a block of tiles, so that the caches are
    /// as full after the first view has loaded as they will ever be.
    pub(super) fn size_caches_for(&self, tiles: usize) {
        self.land.sampler.keep_samples(tiles * self.cells * self.cells);
        let side =
            (tiles as f64).sqrt() * self.tile_size() / self.arterial_grid.pitch.min_element();
        let count = NonZero::<usize>::MIN.saturating_add(((side + 2.0) * (side + 2.0)) as usize);
        self.districts.lock().resize(count.clamp(FEWEST_DISTRICTS_KEPT, DISTRICTS_KEPT));
    }

    /// Forgets the roads that were left out while the height source was failing.
    pub(super) fn forget(&self) {
        self.made_requests.lock().clear();
        self.links.lock().clear();
        self.districts.lock().clear();
        self.land.sampler.forget();
    }
}
