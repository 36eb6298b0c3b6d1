//! Cities whose roads follow the land.
//!
//! [`City::generate`] makes a town from the seed and the land alone, and then makes the designer's changes
//! to it, each of which reaches only a little way. A plain town takes seven stages, and each can be called
//! alone: [`trace`], [`rationalize`], [`blocks`], [`lots`], [`prune`], [`carve`] and [`road_meshes`].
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

mod base;
mod drawings;
mod edits;
mod islands;
mod pads;
mod places;
mod prune;
mod recipe;
mod settings;
mod stages;
mod surgery;
mod town;
mod villages;

use std::borrow::Cow;
use std::sync::Arc;

pub use self::base::{Base, TownCache};
pub use self::edits::Edit;
pub(crate) use self::edits::{Pending, edit_lots, edit_streets};
pub use self::pads::LevelPad;
pub(crate) use self::pads::spur;
pub(crate) use self::places::{SERVED_WITHIN, no_route};
pub use self::prune::prune;
pub use self::recipe::{LandSettings, Recipe};
pub use self::settings::{Art, Settings};
pub use self::stages::{carve, lots, rationalize, road_meshes, trace};
pub(crate) use self::surgery::refitted;
pub(crate) use self::town::{CITY_RADIUS, Town};
use self::town::{Centres, Ended};
pub use crate::geometry::Id;
use crate::geometry::plane::yaw_towards;
pub use crate::level::Plan;
use crate::model::{Marker, Model};
use crate::placement::{BlockMap, Dresser, Zoning};
pub use crate::placement::{
    ByWater, DressingSettings, HostModel, Kit, KitEntry, Lot, LotSettings, Mask, MaterialSwap,
    ScatterSettings, Zone, ZonePatch,
};
pub use crate::roads::{
    BasisField, Block, CarveSettings, Carved, ClassSettings, Disc, DrawnRoad, DrivingSide, Edge,
    FieldSettings, Junction, MeshSettings, RationalizeSettings, RoadClass, Roads, Street, Streets,
    TraceSettings, blocks,
};
use crate::roads::{Layout, RoadSettings, fine_enough_for_roads};
use crate::terrain::{Heightfield, MeshOptions, add_beaches};
use crate::threads::Threads;
use crate::{InvalidValue, Job, JobError, Problem};

/// A plan, and the land carved to carry it.
#[derive(Debug)]
pub struct City {
    plan: Arc<Plan>,
    carved: Carved,
    settings: Settings,
    centres: Centres,
    /// What was asked for and could not be made.
    unmet: Vec<Problem>,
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
        Self::remembering(land, settings, None, job, ended)
    }

    fn remembering(
        land: &Heightfield,
        settings: &Settings,
        cache: Option<&TownCache>,
        job: Job,
        ended: Ended,
    ) -> Result<Self, JobError> {
        settings.validate_for(land)?;
        let land = &*fine_enough_for_roads(land)?;
        let rules = settings.roads_on_threads()?;
        let mut make = || job.part(0.0, 0.7, |job| Town::new(land, settings, &rules, job, ended));
        let town = match cache {
            Some(cache) => cache.town(land, settings, make)?,
            None => make()?,
        };
        job.part(0.7, 1.0, |job| Self::finish(town, land, settings, &rules, job, ended))
    }

    pub(crate) fn of_town(
        town: Town,
        land: &Heightfield,
        settings: &Settings,
        job: Job,
    ) -> Result<Self, JobError> {
        Self::finish(town, land, settings, &settings.roads_on_threads()?, job, &mut |_| ())
    }

    /// Makes the designer's changes to a town, and carves the land for it.
    fn finish(
        town: Town,
        land: &Heightfield,
        settings: &Settings,
        rules: &RoadSettings,
        job: Job,
        ended: Ended,
    ) -> Result<Self, JobError> {
        let land = &*with_pads(land, settings)?;
        let Town { roads, lots, problems: mut unmet, centres } =
            town.changed(land, settings, rules, job.quiet())?;
        unmet.extend(settings.look().zones_unserved(lots.iter()));
        unmet.extend(settings.look().buildings_unused(&lots));
        ended("edit");
        let own_pads =
            settings.pads.iter().map(|pad| pad.carved(land.height_near(pad.centre.into())));
        let pads = lots.iter().filter_map(Lot::pad).chain(own_pads);
        let (carved, blocks) = rules
            .threads
            .join(|| crate::roads::carve(land, &roads, pads, rules, job), || blocks(&roads));
        ended("carve");
        Ok(Self {
            plan: Plan::new(roads, blocks, lots).with_design(rules.design.clone()).into(),
            carved: carved?,
            settings: settings.clone(),
            centres,
            unmet,
        })
    }

    /// Its roads, blocks and lots, and the questions that they answer.
    pub fn plan(&self) -> &Arc<Plan> {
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

    /// What is wrong with the city, given the land that it was generated on. What the designer
    /// drew or changed is kept however it turns out, so its problems are warnings. The manual lists the codes.
    pub fn check(&self, land: &Heightfield) -> Vec<Problem> {
        self.check_with(land, Job::default())
            .expect("it is not cancelled, and its settings were taken")
    }

    /// The same as [`check`](Self::check), for a city so large that it should be followed or cancelled.
    pub fn check_with(&self, land: &Heightfield, job: Job) -> Result<Vec<Problem>, JobError> {
        let Self { plan, settings, .. } = self;
        let rules = settings.roads_on_threads().unwrap_or_else(|_| settings.roads());
        let mut problems = plan.problems(
            &*with_pads(land, settings)?,
            self.terrain(),
            &settings.standards(&rules),
            job,
        )?;
        let is_everywhere =
            settings.places.is_empty() && settings.streets && settings.base.is_none();
        if let Some(water) =
            settings.water_level.filter(|_| is_everywhere && !plan.lots().is_empty())
        {
            problems.extend(islands::left_empty(plan.roads(), land, water));
        }
        Ok([&self.unmet[..], &problems].concat())
    }

    /// The roads alone, as [`road_meshes`] makes them.
    pub fn road_model(&self, job: Job) -> Result<Model, JobError> {
        road_meshes(self.plan.roads(), self.terrain(), &self.settings, job)
    }

    /// Terrain, water, roads, buildings and their dressing, and a marker `spawn` on a road near the middle,
    /// whose −Z points along it.
    pub fn to_model(&self, job: Job) -> Result<Model, JobError> {
        self.model_with(|_| (), job)
    }

    /// `meanwhile` is given the layout, on another thread if there is one.
    fn model_with(
        &self,
        meanwhile: impl FnOnce((&Layout, &Threads)) + Send,
        job: Job,
    ) -> Result<Model, JobError> {
        let Self { plan, settings, .. } = self;
        let terrain = self.terrain();
        let rules = settings.roads_on_threads()?;
        let zoning = Zoning {
            patches: &settings.zones,
            centrality: &|point| self.centres.centrality(point),
        };
        let layout = Layout::new(plan.roads(), &rules.design, &rules.threads);
        let land = || {
            let mut model = terrain.to_model(&MeshOptions::in_metres(), job.quiet())?;
            settings.water_level.inspect(|&level| add_beaches(&mut model, level));
            model.append(terrain.scenery(settings.water_level, |own| (own, 1.0)));
            Ok(model)
        };
        let [min, max] = terrain.corners();
        let dresser = Dresser {
            layout: &layout,
            roads: &rules,
            rules: &settings.dressing,
            look: settings.look(),
            zoning,
            blocks: &BlockMap::new(plan.blocks().iter(), zoning),
            terrain,
            own_lots: plan.lots(),
            lots: plan.lots(),
            area: [min, max],
            owns: &|_| true,
            has_detail: true,
        };
        let dress = || job.part(0.0, 0.9, |job| dresser.dress(land, job));
        let mut model = rules.threads.join(dress, || meanwhile((&layout, &rules.threads))).0?;
        model.markers.extend(self.plan.nearest_on_road(min.midpoint(max)).map(|(edge, point)| {
            let [from, to] = self.plan.roads().outline(edge);
            Marker::new("spawn", point, yaw_towards(from - to))
        }));
        job.reached(1, 1)?;
        Ok(model)
    }
}

fn with_pads<'a>(
    land: &'a Heightfield,
    settings: &Settings,
) -> Result<Cow<'a, Heightfield>, InvalidValue> {
    let mut levelled = Cow::Borrowed(land);
    for pad in &settings.pads {
        pad.level(levelled.to_mut(), land.height_near(pad.centre.into()))?;
    }
    Ok(levelled)
}
