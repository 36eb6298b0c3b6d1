//! The stages of a city, for a caller who wants to work between them.

use super::town::{Centres, lots_of};
use super::{Carved, Lot, Plan, Roads, Settings};
use crate::model::Model;
use crate::roads::Graft;
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem, roads};

/// Traces major roads along the field and minor roads across it, and joins them where they cross. The
/// nodes lie on the land, whatever its slope.
pub fn trace(land: &Heightfield, settings: &Settings, job: Job) -> Result<Roads, JobError> {
    settings.validate_for(land)?;
    roads::trace(land, &settings.roads_on_threads()?, job)
}

/// Straightens each artery and rounds its bends, joins the roads again, and gives them heights within
/// the grade limit. Streets that would be pinched, too steep or cut off are left out. So are most dead
/// ends, and those that would make a spike or a tiny block. Then the drawn roads are laid over the rest.
pub fn rationalize(
    traced: &Roads,
    land: &Heightfield,
    settings: &Settings,
    job: Job,
) -> Result<Roads, JobError> {
    settings.validate()?;
    let rules = settings.roads_on_threads()?;
    let roads = roads::rationalize(traced, land, &rules, job)?;
    if settings.drawn.is_empty() {
        return Ok(roads);
    }
    Ok(Graft::new(&roads, &settings.drawn, |edge| !edge.drawn, land, &rules, job.quiet())?
        .applied_to(&roads))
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
    let centres = Centres::new(roads, &settings.places, settings);
    lots_of(roads, &settings.places, &centres, land, settings, &settings.roads_on_threads()?, job)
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
    roads::carve(land, roads, lots.iter().filter_map(Lot::pad), &settings.roads_on_threads()?, job)
}

/// The roads' meshes, in the materials `road_major`, `road_minor`, `junction`, `pavement`, `verge`,
/// `shoulder`, `bridge`, `retaining_wall` and `marking`. Their UVs are in metres. Piers reach down to `terrain`.
pub fn road_meshes(
    roads: &Roads,
    terrain: &Heightfield,
    settings: &Settings,
    job: Job,
) -> Result<Model, JobError> {
    settings.validate()?;
    let rules = settings.roads_on_threads()?;
    roads::Paver::new(&roads::Layout::new(roads, &rules.design, &rules.threads), terrain, &rules)
        .model(job)
}

impl Plan {
    /// [`City::check`](super::City::check), for a plan that was read or put together from the stages.
    pub fn check(
        &self,
        land: &Heightfield,
        carved: &Heightfield,
        rules: &Settings,
    ) -> Vec<Problem> {
        self.problems(land, carved, &rules.standards(&rules.roads()), Job::default())
            .expect("nothing can cancel it")
    }
}
