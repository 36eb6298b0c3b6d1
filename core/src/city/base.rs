//! A town that is kept: one that was saved, or one that is remembered from the last build.

use std::sync::Arc;

use glam::Vec3Swizzles;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Plan, Settings, Town, blocks};
use crate::terrain::Heightfield;
use crate::{Files, InvalidValue, JobError, RecipeError};

const MAX_BYTES: u64 = 1 << 30;

/// A saved town. In a recipe it is the path of a `city.json`.
#[derive(Clone, Debug, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Base {
    file: String,
    #[serde(skip)]
    plan: Option<Arc<Plan>>,
}

impl Base {
    /// One that has been read already. `name` is what messages call it.
    pub fn new(name: impl Into<String>, plan: Arc<Plan>) -> Self {
        Self { file: name.into(), plan: Some(plan) }
    }

    /// Reads its file, unless that is done.
    pub fn read(&mut self, files: &dyn Files) -> Result<(), RecipeError> {
        if self.plan.is_none() {
            let bytes = files
                .read(&self.file, MAX_BYTES)
                .map_err(|cause| RecipeError::file(&self.file, cause))?;
            let plan =
                Plan::from_json(&bytes).map_err(|cause| RecipeError::file(&self.file, cause))?;
            self.plan = Some(plan.into());
        }
        Ok(())
    }

    pub(super) fn plan_on(&self, land: &Heightfield) -> Result<&Plan, InvalidValue> {
        let plan = self
            .plan
            .as_deref()
            .ok_or_else(|| InvalidValue::new("base", &self.file, "read first, with Base::read"))?;
        let [min, max] = land.corners();
        match plan
            .roads()
            .nodes()
            .iter()
            .map(|node| node.xz())
            .find(|point| *point != point.clamp(min, max))
        {
            Some(point) => Err(InvalidValue::new(
                "a road of the base",
                format!("at {}", point.round()),
                format!("on the map, from {min} to {max}"),
            )),
            None => Ok(plan),
        }
    }
}

impl PartialEq for Base {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
            && self.plan.as_ref().map(Arc::as_ptr) == other.plan.as_ref().map(Arc::as_ptr)
    }
}

/// Remembers the last town as it was before any disc, pad, drawn road or edit, so that a change to only
/// those is quick. Its clones share one memory. It makes no difference to what is built.
#[derive(Clone, Debug, Default)]
pub struct TownCache(Arc<Mutex<Option<Arc<Remembered>>>>);

#[derive(Debug)]
struct Remembered {
    land: Heightfield,
    settings: Settings,
    town: Town,
}

impl TownCache {
    /// That town. As a [`Base`] under the same changes, it gives the same city whatever the seed.
    pub fn plan(&self) -> Option<Plan> {
        let known = self.0.lock().clone()?;
        let Town { roads, lots, .. } = known.town.clone();
        let blocks = blocks(&roads);
        Some(Plan::new(roads, blocks, lots).with_design(known.settings.roads().design))
    }

    pub(super) fn town(
        &self,
        land: &Heightfield,
        settings: &Settings,
        make: impl FnOnce() -> Result<Town, JobError>,
    ) -> Result<Town, JobError> {
        let settings = settings.without_changes();
        let known =
            self.0.lock().clone().filter(|known| known.settings == settings && known.land == *land);
        if let Some(known) = known {
            return Ok(known.town.clone());
        }
        let town = make()?;
        *self.0.lock() =
            Some(Arc::new(Remembered { land: land.clone(), settings, town: town.clone() }));
        Ok(town)
    }
}

impl PartialEq for TownCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
