//! The town that a seed and the land make, before any of the designer's changes.

use glam::{DVec2, Vec3Swizzles};

use super::villages::village_places;
use super::{Block, Disc, Lot, RoadClass, Roads, Settings, blocks, places, prune};
use crate::placement::Frontage;
use crate::roads::{RoadSettings, rationalize, trace};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// Steep land where under this share of the dry ground gets blocks has villages instead.
const POOR_COVER: f64 = 0.08;

/// A town's buildings grow taller inside this many times its roads' mean distance from their middle,
/// or this many metres.
const DOWNTOWN_SHARE: f64 = 1.3;
const LEAST_DOWNTOWN: f64 = 150.0;
/// A place with a smaller radius than this, in metres, does not have the tallest buildings.
pub(crate) const CITY_RADIUS: f64 = 450.0;

/// Is told the name of each stage as it ends.
pub(super) type Ended<'a> = &'a mut dyn FnMut(&'static str);

#[derive(Clone, Debug, Default)]
pub(crate) struct Town {
    pub roads: Roads,
    pub lots: Vec<Lot>,
    pub centres: Centres,
    /// What was asked for and could not be made.
    pub problems: Vec<Problem>,
}

impl Town {
    pub(super) fn new(
        land: &Heightfield,
        settings: &Settings,
        rules: &RoadSettings,
        job: Job,
        ended: Ended,
    ) -> Result<Self, JobError> {
        if let Some(base) = &settings.base {
            let plan = base.plan_on(land)?;
            return Ok(Self::of(plan.roads().clone(), plan.lots().into(), settings));
        }
        // Discs are cleared afterwards, so that they change nothing far from them.
        let mut rules = rules.clone();
        rules.trace.keep_out.clear();
        let mut problems = Vec::new();
        let (roads, places) = job.part(0.0, 0.7, |job| {
            if settings.places.is_empty() && settings.streets {
                return wherever_land_allows(land, &rules, job, ended);
            }
            let joined = places::join(&settings.places, land, &rules, &mut problems, job)?;
            ended("route");
            let roads = if settings.streets {
                places::fill(joined, &settings.places, land, &rules, job)?
            } else {
                joined
            };
            ended("trace");
            Ok((roads, settings.places.clone()))
        })?;

        let centres = Centres::new(&roads, &places, settings);
        let is_in_a_place = |plot: [DVec2; 4]| {
            places.iter().any(|place| place.distance_to(plot[0].midpoint(plot[2])) < 0.0)
        };
        let frontage = Frontage {
            roads: &roads,
            land,
            settings: &rules,
            rules: &settings.lots,
            centrality: &|point| centres.centrality(point),
            admits: &|plot, class| {
                class != RoadClass::Country && (places.is_empty() || is_in_a_place(plot))
            },
        };
        let lots = job.part(0.7, 1.0, |job| frontage.lots(job))?;
        ended("lots");
        let mut town = Self { roads, lots, centres, problems };
        if settings.prune {
            town.roads = prune(&town.roads, &town.lots);
            ended("prune");
        }
        Ok(town)
    }

    /// One whose roads and lots were made elsewhere.
    pub(crate) fn of(roads: Roads, lots: Vec<Lot>, settings: &Settings) -> Self {
        Self {
            centres: Centres::new(&roads, &settings.places, settings),
            roads,
            lots,
            problems: Vec::new(),
        }
    }
}

/// Streets over all the land, or on mountains some villages, whose places are returned too.
fn wherever_land_allows(
    land: &Heightfield,
    rules: &RoadSettings,
    job: Job,
    ended: Ended,
) -> Result<(Roads, Vec<Disc>), JobError> {
    let traced = job.part(0.0, 0.5, |job| trace(land, rules, job))?;
    ended("trace");
    let roads = job.part(0.5, 1.0, |job| rationalize(&traced, land, rules, job))?;
    ended("rationalize");
    let is_poor =
        || blocks(&roads).iter().map(Block::area).sum::<f64>() < POOR_COVER * dry_area(land, rules);
    let mut places = village_places(land, rules);
    if places.is_empty() || !is_poor() {
        return Ok((roads, Vec::new()));
    }
    let joined =
        places::join(&places, land, rules, &mut Vec::new(), job.quiet())?.longest_network();
    let is_joined = |place: &Disc| {
        joined.nodes().iter().any(|node| place.distance_to(node.xz()) < -place.radius / 2.0)
    };
    places.retain(is_joined);
    let roads = places::fill(joined, &places, land, rules, job)?;
    ended("villages");
    Ok((roads, places))
}

fn dry_area(land: &Heightfield, rules: &RoadSettings) -> f64 {
    let dry = land.heights().iter().filter(|&&y| f64::from(y) > rules.water()).count();
    dry as f64 * land.cell_size() * land.cell_size()
}

/// Where the tall buildings stand: discs, each with how tall they are at its middle, from 0 to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Centres(Vec<(Disc, f64)>);

impl Centres {
    pub(super) fn new(roads: &Roads, places: &[Disc], settings: &Settings) -> Self {
        let is_rural = roads.edges().iter().any(|edge| edge.class == RoadClass::Country);
        if settings.lots.centre.is_none()
            && (is_rural || !places.is_empty() || roads.nodes().is_empty())
        {
            return Self(
                places
                    .iter()
                    .map(|&place| (place, (place.radius / CITY_RADIUS).min(1.0)))
                    .collect(),
            );
        }
        let points = || roads.nodes().iter().map(|node| node.xz());
        let count = roads.nodes().len().max(1) as f64;
        let mean = points().sum::<DVec2>() / count;
        let spread =
            (points().map(|point| point.distance_squared(mean)).sum::<f64>() / count).sqrt();
        let radius = (DOWNTOWN_SHARE * spread).max(LEAST_DOWNTOWN);
        Self(vec![(Disc { centre: settings.lots.centre.unwrap_or(mean.into()), radius }, 1.0)])
    }

    /// From 0 in the outskirts to 1 downtown.
    pub(super) fn centrality(&self, point: DVec2) -> f64 {
        let each = self
            .0
            .iter()
            .map(|(disc, peak)| -peak * disc.distance_to(point) / disc.radius.max(1.0));
        each.fold(0.0, f64::max)
    }
}
