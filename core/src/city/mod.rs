//! Cities whose roads follow the land.
//!
//! [`City::generate`] runs seven stages, and each can be called alone: [`trace`], [`rationalize`],
//! [`blocks`], [`lots`], [`prune`], [`carve`] and [`road_meshes`].
//!
//! ```
//! use groundwork_core::Job;
//! use groundwork_core::city::{City, Settings};
//! use groundwork_core::terrain::{Shape, Terrain};
//!
//! let land = Terrain::new(Shape::Hills { relief: 15.0, crest: 0.0 }, 500.0, 400.0).bake(Job::default())?;
//! let city = City::generate(&land, &Settings::default(), Job::default())?;
//! assert_eq!(city.check(&land), []);
//! let route = city.plan().route([-150.0, -100.0], [150.0, 100.0]).unwrap();
//! # Ok::<(), groundwork_core::JobError>(())
//! ```

mod drawings;
mod prune;
mod recipe;
mod settings;
mod stages;

pub use self::prune::prune;
pub use self::recipe::{LandSettings, Recipe};
pub use self::settings::Settings;
pub use self::stages::{carve, lots, rationalize, road_meshes, trace};
use crate::geometry::plane::yaw_towards;
pub use crate::level::Plan;
use crate::model::{Marker, Model};
use crate::placement::buildings;
pub use crate::placement::{ByWater, Lot, LotSettings};
use crate::roads::fine_enough_for_roads;
pub use crate::roads::{
    BasisField, Block, CarveSettings, Carved, Disc, DrawnRoad, Edge, FieldSettings, Junction,
    MeshSettings, RationalizeSettings, RoadClass, Roads, Street, Streets, TraceSettings, blocks,
};
use crate::terrain::{Heightfield, MeshOptions};
use crate::{Job, JobError, Problem};

/// Land where under this share of the dry ground gets blocks is tried again with smaller ones.
const POOR_COVER: f64 = 0.08;

/// Smaller blocks than this have no room for a building.
const LEAST_SPACING: f64 = 26.0;

/// A plan, and the land carved to carry it.
#[derive(Debug)]
pub struct City {
    plan: std::sync::Arc<Plan>,
    carved: Carved,
    settings: Settings,
}

impl City {
    /// Builds what the land allows, which may be nothing.
    pub fn generate(land: &Heightfield, settings: &Settings, job: Job) -> Result<Self, JobError> {
        Self::generate_in_stages(land, settings, job, &mut |_| ())
    }

    /// Likewise, and names each stage as it ends, so that the caller can time it.
    pub fn generate_in_stages(
        land: &Heightfield,
        settings: &Settings,
        job: Job,
        ended: &mut dyn FnMut(&'static str),
    ) -> Result<Self, JobError> {
        settings.validate_for(land)?;
        let land = &*fine_enough_for_roads(land)?;
        let (mut roads, mut found) =
            job.part(0.0, 0.5, |job| streets(land, settings, job, ended))?;
        let mut tighter = settings.clone();
        let poor = POOR_COVER * dry_area(land, settings);
        while covered(&found) < poor && tighter.trace.major_spacing > 1.5 * LEAST_SPACING {
            tighter.trace.major_spacing *= 0.6;
            tighter.trace.minor_spacing = (0.7 * tighter.trace.minor_spacing)
                .max(LEAST_SPACING.min(settings.trace.minor_spacing));
            tighter.field.smoothing *= 0.5;
            if tighter.validate_for(land).is_err() {
                break;
            }
            let other = job.part(0.5, 0.5, |job| streets(land, &tighter, job, ended))?;
            if covered(&other.1) > covered(&found) {
                (roads, found) = other;
            }
        }
        let lots = job.part(0.5, 0.7, |job| lots(&roads, land, settings, job))?;
        ended("lots");
        if settings.prune {
            roads = prune(&roads, &lots);
            found = blocks(&roads);
            ended("prune");
        }
        let carved = job.part(0.7, 1.0, |job| carve(land, &roads, &lots, settings, job))?;
        ended("carve");
        Ok(Self::from_parts(Plan::new(roads, found, lots), carved, settings.clone()))
    }

    pub(crate) fn from_parts(plan: Plan, carved: Carved, settings: Settings) -> Self {
        Self { plan: plan.into(), carved, settings }
    }

    /// Its roads, blocks and lots, and the questions that they answer.
    pub fn plan(&self) -> &std::sync::Arc<Plan> {
        &self.plan
    }

    /// The carved land, whose cells are at most 5 m.
    pub fn terrain(&self) -> &Heightfield {
        &self.carved.terrain
    }

    /// For each of the terrain's samples, whether a road or its pavement lies on it.
    pub fn road_mask(&self) -> &[bool] {
        &self.carved.road_mask
    }

    /// What is wrong with the city, given the land that it was generated on. A drawn road is kept
    /// however it forks or cuts, so its problems are warnings. The manual lists the codes.
    pub fn check(&self, land: &Heightfield) -> Vec<Problem> {
        self.plan.check(land, self.terrain(), &self.settings)
    }

    /// The same as [`check`](Self::check), for a city so large that it should be followed or cancelled.
    pub fn check_with(&self, land: &Heightfield, job: Job) -> Result<Vec<Problem>, JobError> {
        self.plan.problems(land, self.terrain(), &self.settings.roads(), &self.settings.lots, job)
    }

    /// The roads alone, as [`road_meshes`] makes them.
    pub fn road_model(&self, job: Job) -> Result<Model, JobError> {
        road_meshes(self.plan.roads(), self.terrain(), &self.settings, job)
    }

    /// Terrain, water, roads and buildings, and a marker `spawn` on a road near the middle, whose −Z
    /// points along it.
    pub fn to_model(&self, job: Job) -> Result<Model, JobError> {
        let terrain = self.terrain();
        let mut model = job.part(0.0, 0.3, |job| terrain.to_model(&MeshOptions::default(), job))?;
        self.settings.water_level.inspect(|&level| crate::terrain::add_beaches(&mut model, level));
        model.append(terrain.scenery(self.settings.water_level, |own| (own, 1.0)));
        model.append(job.part(0.3, 0.9, |job| self.road_model(job))?);
        model.append(buildings(self.plan.lots(), terrain, true));
        let [min, max] = terrain.corners();
        model.markers.extend(self.plan.nearest_on_road(min.midpoint(max)).map(|(edge, point)| {
            let [from, to] = self.plan.roads().outline(edge);
            Marker::new("spawn", point, yaw_towards(from - to))
        }));
        job.reached(1, 1)?;
        Ok(model)
    }
}

fn streets(
    land: &Heightfield,
    settings: &Settings,
    job: Job,
    ended: &mut dyn FnMut(&'static str),
) -> Result<(Roads, Vec<Block>), JobError> {
    let traced = job.part(0.0, 0.5, |job| trace(land, settings, job))?;
    ended("trace");
    let roads = job.part(0.5, 1.0, |job| rationalize(&traced, land, settings, job))?;
    ended("rationalize");
    let found = blocks(&roads);
    ended("blocks");
    Ok((roads, found))
}

fn covered(blocks: &[Block]) -> f64 {
    blocks.iter().map(Block::area).sum()
}

fn dry_area(land: &Heightfield, settings: &Settings) -> f64 {
    let water = settings.water_level.unwrap_or(f64::MIN);
    let dry = land.heights().iter().filter(|&&y| f64::from(y) > water).count();
    dry as f64 * land.cell_size() * land.cell_size()
}
