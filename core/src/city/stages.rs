//! The stages of a city, for a caller who wants to work between them.

use super::{Carved, Lot, Plan, Roads, Settings};
use crate::model::Model;
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem, placement, roads};

/// Traces major roads along the field and minor roads across it, and joins them where they cross. The
/// nodes lie on the land, whatever its slope.
pub fn trace(land: &Heightfield, settings: &Settings, job: Job) -> Result<Roads, JobError> {
    settings.validate_for(land)?;
    roads::trace(land, &settings.roads(), job)
}

/// Straightens each artery and rounds its bends, joins the roads again, and gives them heights within
/// the grade limit. Streets that would be pinched, too steep or cut off are left out, and so are most
/// dead ends. Drawn roads stay as they are.
pub fn rationalize(
    traced: &Roads,
    land: &Heightfield,
    settings: &Settings,
    job: Job,
) -> Result<Roads, JobError> {
    settings.validate()?;
    roads::rationalize(traced, land, &settings.roads(), job)
}

/// Lots along both sides of every road, clear of all roads by their real widths. Buildings grow taller
/// towards the centre.
pub fn lots(
    roads: &Roads,
    land: &Heightfield,
    settings: &Settings,
    job: Job,
) -> Result<Vec<Lot>, JobError> {
    settings.validate()?;
    placement::lots(roads, land, &settings.roads(), &settings.lots, job)
}

/// A copy of the land, level under each lot and just under each road, with banks that blend back. The
/// ground under a bridge is spared. Nothing moves further from a pavement than `road_blend` and two
/// cells, or further from a building than `lot_blend` and one cell. Cells over 5 m are subdivided.
pub fn carve(
    land: &Heightfield,
    roads: &Roads,
    lots: &[Lot],
    settings: &Settings,
    job: Job,
) -> Result<Carved, JobError> {
    settings.validate()?;
    roads::carve(land, roads, lots.iter().filter_map(Lot::pad), &settings.roads(), job)
}

/// The roads' meshes, in the materials `road_major`, `road_minor`, `junction`, `pavement`, `verge` and
/// `bridge`. On a road, u runs from 0 at one kerb to 1 at the other, and v along it. Piers reach down
/// to `terrain`.
pub fn road_meshes(
    roads: &Roads,
    terrain: &Heightfield,
    settings: &Settings,
    job: Job,
) -> Result<Model, JobError> {
    settings.validate()?;
    roads::meshes_of(roads, terrain, &settings.roads(), &|_| true, true, job)
}

impl Plan {
    /// [`City::check`](super::City::check), for a plan that was read or put together from the stages.
    pub fn check(
        &self,
        land: &Heightfield,
        carved: &Heightfield,
        rules: &Settings,
    ) -> Vec<Problem> {
        self.problems(land, carved, &rules.roads(), &rules.lots, Job::default())
            .expect("nothing can cancel it")
    }
}
