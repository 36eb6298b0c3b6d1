//! A city as JSON.

use std::collections::BTreeMap;

use super::{Carved, City, Kit, Lot, MaterialSwap, Settings, TownCache};
use crate::level::{Generator, Level};
use crate::recipe::{Version, json_methods, settings};
use crate::roads::{Layout, Share, Ways};
use crate::terrain::{Heightfield, Source, rolling_land};
use crate::threads::Threads;
use crate::{Files, Job, RecipeError};

/// Land, and the settings of the city on it.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Groundwork city")]
#[non_exhaustive]
pub struct Recipe {
    /// Where an editor finds the schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    version: Version,
    /// The land. A shape is centred on the origin, and a heightmap starts there. It is rolling noise
    /// unless given.
    #[serde(default = "rolling_land")]
    pub terrain: Source,
    /// How a shape is baked.
    #[serde(default)]
    pub land: LandSettings,
    /// The city. Its seed also picks the shape's variation.
    #[serde(default)]
    pub city: Settings,
    /// Your own models, in place of the greybox.
    #[serde(default, skip_serializing_if = "Kit::is_empty")]
    pub kit: Kit,
    /// Materials to change, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(deserialize_with = "crate::recipe::unique_keys")]
    pub materials: BTreeMap<String, MaterialSwap>,
    /// Give an editor's recipes the same one, and a small change is built sooner. It is not part of the JSON.
    #[serde(skip)]
    pub cache: Option<TownCache>,
}

settings! {
    /// How a shape is baked. A heightmap has its own size.
    LandSettings {
        /// The size along x.
        width: f64 = 1024.0, 1.0 to 32768.0;
        /// The size along z.
        depth: f64 = 1024.0, 1.0 to 32768.0;
        /// The distance between samples. Cells over 5 m are subdivided.
        cell_size: f64 = 4.0, 0.01 to 1000.0;
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            schema: None,
            version: Version::default(),
            terrain: rolling_land(),
            land: LandSettings::default(),
            city: Settings::default(),
            kit: Kit::default(),
            materials: BTreeMap::new(),
            cache: None,
        }
    }
}

impl Recipe {
    json_methods!();

    /// The land before it is carved.
    pub fn heightfield(&self, files: &dyn Files, job: Job) -> Result<Heightfield, RecipeError> {
        self.land.check_ranges()?;
        self.city.validate()?;
        self.terrain.heightfield(
            [self.land.width, self.land.depth],
            self.land.cell_size,
            self.city.seed,
            files,
            |size| self.city.check_size(size),
            job,
        )
    }

    /// Its settings, with the base, the kit, the textures and the mask that it names read from `files`.
    pub fn settings(&self, files: &dyn Files) -> Result<Settings, RecipeError> {
        self.city.with_files(&self.kit, &self.materials, files)
    }

    /// Builds the city, taking the files that the recipe names from `files`.
    pub fn build(&self, files: &dyn Files, job: Job) -> Result<City, RecipeError> {
        let land = job.part(0.0, 0.2, |job| self.heightfield(files, job))?;
        job.part(0.2, 1.0, |job| self.build_on(&land, files, job))
    }

    fn build_on(
        &self,
        land: &Heightfield,
        files: &dyn Files,
        job: Job,
    ) -> Result<City, RecipeError> {
        let settings = self.settings(files)?;
        Ok(City::remembering(land, &settings, self.cache.as_ref(), job, &mut |_| ())?)
    }

    /// [`level`](Generator::level), on other land than the recipe's.
    pub fn level_on(
        &self,
        land: &Heightfield,
        files: &dyn Files,
        job: Job,
    ) -> Result<Level, RecipeError> {
        let city = job.part(0.0, 0.6, |job| self.build_on(land, files, job))?;
        let problems = job.part(0.6, 0.7, |job| city.check_with(land, job))?;
        // An editor seldom asks, and wants to see its change at once.
        let prepare_queries = |(layout, threads): (&Layout, &Threads)| {
            if self.cache.is_none() {
                let doors = Vec::from_iter(city.plan.lots().iter().map(Lot::door));
                city.plan.make_ways(|| Ways::new(layout, &doors, Share::ALL, threads));
                city.plan.prepare_queries();
                city.plan.route([0.0; 2], [0.0; 2]);
            }
        };
        let model = job.part(0.7, 1.0, |job| city.model_with(prepare_queries, job))?;
        let Carved { terrain, road_mask } = city.carved;
        Ok(Level {
            model,
            terrain: Some(terrain.into()),
            plan: Some(city.plan),
            road_mask,
            problems,
        })
    }
}

impl Generator for Recipe {
    const NOUN: &str = "city";

    fn parse(json: &[u8]) -> Result<Self, RecipeError> {
        Self::from_json(json)
    }

    fn art_mut(&mut self) -> Option<(&mut Kit, &mut BTreeMap<String, MaterialSwap>)> {
        Some((&mut self.kit, &mut self.materials))
    }

    fn level(&self, files: &dyn Files, job: Job) -> Result<Level, RecipeError> {
        let land = job.part(0.0, 0.1, |job| self.heightfield(files, job))?;
        job.part(0.1, 1.0, |job| self.level_on(&land, files, job))
    }
}
