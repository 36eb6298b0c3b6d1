//! The town that a seed and the land make, before any of the designer's changes.

use glam::{DVec2, Vec3Swizzles};

use super::villages::village_places;
use super::{Block, Disc, Lot, RoadClass, Roads, Settings, blocks, places, prune};
use crate::geometry::random::Luck;
use crate::placement::{Frontage, Zoning};
use crate::roads::{Outskirts, RoadSettings, rationalize, trace};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// Steep land where under this share of the dry ground gets blocks has villages instead.
const POOR_COVER: f64 = 0.08;
/// In metres.
const HAMLET_RADIUS: f64 = 110.0;

/// A town's buildings grow taller inside this many times its roads' mean distance from their middle,
/// or this many metres.
const DOWNTOWN_SHARE: f64 = 1.3;
const LEAST_DOWNTOWN: f64 = 150.0;
/// A town with a smaller radius than this, in metres, does not have the tallest buildings.
pub(crate) const CITY_RADIUS: f64 = 450.0;

/// The share of its lots that a town has at its very edge.
const AT_THE_EDGE: f64 = 0.35;
/// A place thins out over this share of its radius.
const PLACE_FRINGE: f64 = 0.25;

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
            plan.roads().edges().iter().try_for_each(|edge| rules.design.check_has(edge.class))?;
            let mut lots = Vec::from(plan.lots());
            lots.iter_mut().for_each(|lot| settings.look().suit(lot));
            return Ok(Self::of(plan.roads().clone(), lots, settings));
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
        let lots = job.part(0.7, 1.0, |job| {
            lots_of(&roads, &places, &centres, land, settings, &rules, job)
        })?;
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

/// The lots of a town that has these places, or that covers its map if it has none.
pub(super) fn lots_of(
    roads: &Roads,
    places: &[Disc],
    centres: &Centres,
    land: &Heightfield,
    settings: &Settings,
    rules: &RoadSettings,
    job: Job,
) -> Result<Vec<Lot>, JobError> {
    let outskirts = Outskirts::new(land, rules)?;
    let is_wanted = |point: DVec2| {
        let in_places =
            places.iter().map(|place| -place.distance_to(point) / (PLACE_FRINGE * place.radius));
        let fullness = if places.is_empty() {
            outskirts.fullness(point).max(1e-9)
        } else {
            in_places.fold(0.0, f64::max)
        };
        fullness > 0.0 && Luck::at(rules.seed, point).share() < AT_THE_EDGE + fullness
    };
    let frontage = Frontage {
        roads,
        land,
        settings: rules,
        rules: &settings.lots,
        zoning: Zoning { patches: &settings.zones, centrality: &|point| centres.centrality(point) },
        look: settings.look(),
        admits: &|plot, edge| {
            !rules.design.is_rural(edge) && (edge.drawn || is_wanted(plot[0].midpoint(plot[2])))
        },
    };
    frontage.lots(job)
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
    if places.is_empty() && roads.edges().is_empty() {
        // The map is too small for a block, but may hold a hamlet.
        let [min, max] = land.corners();
        let radius = ((max - min).max_element() / 2.0).min(HAMLET_RADIUS);
        places.push(Disc { centre: min.midpoint(max).into(), radius });
    }
    if places.is_empty() || !is_poor() {
        return Ok((roads, Vec::new()));
    }
    let joined =
        places::join(&places, land, rules, &mut Vec::new(), job.quiet())?.longest_network();
    let is_joined = |place: &Disc| {
        joined.nodes().iter().any(|node| place.distance_to(node.xz()) < -place.radius / 2.0)
    };
    if places.len() > 1 {
        places.retain(is_joined);
    }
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
        let peak =
            if settings.lots.centre.is_some() { 1.0 } else { (radius / CITY_RADIUS).min(1.0) };
        Self(vec![(Disc { centre: settings.lots.centre.unwrap_or(mean.into()), radius }, peak)])
    }

    /// From 0 in the outskirts to 1 downtown.
    pub(crate) fn centrality(&self, point: DVec2) -> f64 {
        let each = self
            .0
            .iter()
            .map(|(disc, peak)| -peak * disc.distance_to(point) / disc.radius.max(1.0));
        each.fold(0.0, f64::max)
    }
}
