//! What every generator takes and returns: a recipe, and a [`Level`].
//!
//! ```
//! use groundwork_core::level::Generator;
//! use groundwork_core::{Folder, Job, site};
//!
//! let recipe = site::Recipe::from_json(br#"{ "version": 1, "landform": "basin", "size": 70 }"#)?;
//! let level = recipe.level(&Folder::default(), Job::default())?;
//! assert!(level.problems.is_empty() && level.spawn().is_some());
//! # Ok::<(), groundwork_core::RecipeError>(())
//! ```

mod check;
mod plan;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

pub(crate) use self::check::{Findings, Standards};
pub use self::plan::Plan;
use crate::ground::Ground;
use crate::model::{Marker, Model};
pub use crate::placement::{HostModel, Kit, KitEntry, MaterialSwap, Zone};
use crate::terrain::Heightfield;
use crate::{Files, Job, Problem, RecipeError};

/// A recipe that makes one level. A host needs nothing more to show it.
pub trait Generator: Sized + Send + 'static {
    /// What messages call the level, such as "site".
    const NOUN: &str;

    /// Reads the recipe's JSON.
    fn parse(json: &[u8]) -> Result<Self, RecipeError>;

    /// Its kit and its materials, if it takes them, so that a host can add its own.
    fn art_mut(&mut self) -> Option<(&mut Kit, &mut BTreeMap<String, MaterialSwap>)> {
        None
    }

    /// Builds, checks and meshes the level. The files that the recipe names come from `files`.
    fn level(&self, files: &dyn Files, job: Job) -> Result<Level, RecipeError>;
}

/// A finished level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// All that is seen and solid.
    pub model: Model,
    /// The ground, after every cut. A scan has none: its floor is part of its model.
    pub terrain: Option<Arc<Heightfield>>,
    /// Its roads and lots, if it has a town.
    pub plan: Option<Arc<Plan>>,
    /// With a plan, whether a road or its pavement lies on each of the terrain's samples.
    pub road_mask: Vec<bool>,
    /// What its check found.
    pub problems: Vec<Problem>,
}

impl Level {
    /// Where a player starts.
    pub fn spawn(&self) -> Option<&Marker> {
        self.model.markers.iter().find(|marker| marker.name == "spawn")
    }

    /// Gives a ground its terrain and roads under `id`, moved by `offset`. [`Ground::remove_land`] takes
    /// them back. An offset that is out of range leaves the terrain out.
    pub fn update_ground(&self, ground: &mut Ground, id: u64, offset: DVec3) {
        let terrain = self.terrain.as_ref().and_then(|terrain| terrain.translated(offset).ok());
        if ground.heightfield(id) != terrain.as_ref() {
            ground.set_heightfield(id, terrain.map(Arc::new));
        }
        ground.set_roads(id, self.plan.clone().map(|plan| plan as _), offset);
    }
}
