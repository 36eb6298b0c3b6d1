//! Towns where the designer asks for them, and the roads between them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Disc, Edge, RoadClass, Roads};
use crate::geometry::Id;
use crate::geometry::random::{Random, mix};
use crate::roads::{Course, End, RoadSettings, Router, streets_round};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// A road that passes within this many metres of a place's middle serves it.
pub(crate) const SERVED_WITHIN: f64 = 12.0;

/// Lanes are added until a place has a metre of road for this many square metres.
const AREA_FOR_A_METRE: f64 = 55.0;
const MAX_LANES: usize = 24;
/// With less than this share of that road, it is worth more tries and a slower search.
const NEEDED_SHARE: f64 = 0.6;
const MAX_NEEDED_LANES: usize = 120;
/// A lane ends at the gentlest of this many spots, at least this many metres from any road.
const SPOTS_TRIED: usize = 16;
const LEAST_LANE: f64 = 34.0;
/// How much more the grade from a spot to the roads counts than the slope at the spot.
const CLIMB_WEIGHT: f64 = 4.0;
/// How far outside its place a lane may stray, in metres.
const LANE_DETOUR: f64 = 15.0;

/// Roads that join the places.
pub(super) fn join(
    places: &[Disc],
    land: &Heightfield,
    rules: &RoadSettings,
    problems: &mut Vec<Problem>,
    job: Job,
) -> Result<Roads, JobError> {
    let router = Router {
        land,
        settings: rules,
        width: rules.major_width,
        is_wanted: true,
        is_open: &|_| true,
    };
    let ends = Vec::from_iter(places.iter().map(|place| End::at(place.centre.into(), None)));
    let edges_of = |course: &Course| classed(course, places, RoadClass::Major, rules).collect();
    let (roads, failed) = router.join_all(&ends, Roads::default(), SERVED_WITHIN, edges_of, job)?;
    problems.extend(failed.iter().map(|end| no_route(end.point)));
    Ok(roads)
}

pub(crate) fn no_route(place: DVec2) -> Problem {
    let message =
        "no road within the limits on grade, earthwork and bridges joins a place to the others";
    Problem::new("no_route", message.into()).near(place).into_warning()
}

/// A course's edges. It is a street of this class inside a place, and a country road between them.
fn classed<'a>(
    course: &'a Course,
    places: &'a [Disc],
    class: RoadClass,
    rules: &RoadSettings,
) -> impl Iterator<Item = ([DVec3; 2], Edge)> + use<'a> {
    let edges = course.edges(Edge::new(0, 0, class, rules.width(class)));
    let width = rules.width(RoadClass::Country);
    edges.map(move |(ends, edge)| {
        let is_inside = class == RoadClass::Minor
            || places.iter().any(|place| place.distance_to(ends[0].midpoint(ends[1]).xz()) < 0.0);
        (ends, if is_inside { edge } else { Edge { class: RoadClass::Country, width, ..edge } })
    })
}

/// Adds each place's streets: blocks where the land allows them, and otherwise lanes along the slopes.
pub(super) fn fill(
    mut roads: Roads,
    places: &[Disc],
    land: &Heightfield,
    rules: &RoadSettings,
    job: Job,
) -> Result<Roads, JobError> {
    let towns = Vec::from_iter(places.iter().copied().filter(|place| place.radius > 0.0));
    let luck_of =
        |place: &Disc| Random::new(rules.seed ^ mix(Id::at(place.centre.into()).bits()), "lanes");
    for place in &towns {
        let centre = DVec2::from(place.centre);
        // Streets grow only from a road, so a place that has none gets one from its middle.
        let is_served = roads
            .nearest(centre)
            .is_some_and(|(_, point)| point.xz().distance(centre) <= SERVED_WITHIN);
        let mut random = luck_of(place);
        for _ in (0..MAX_LANES).filter(|_| !is_served) {
            let Some(spot) = gentle_spot(place, &Roads::default(), land, rules, &mut random)
                .filter(|spot| spot.distance(centre) > place.radius / 2.0)
            else {
                continue;
            };
            let is_open = |point: DVec2| place.distance_to(point) < LANE_DETOUR;
            let router = Router {
                land,
                settings: rules,
                width: rules.major_width,
                is_wanted: false,
                is_open: &is_open,
            };
            if let Some(course) =
                router.join(End::at(centre, None), &roads, &[End::at(spot, None)], job)?
            {
                roads = roads.with(classed(&course, &towns, RoadClass::Major, rules));
                break;
            }
        }
    }
    if !towns.is_empty() {
        let is_within = |point: DVec2| towns.iter().any(|place| place.distance_to(point) < 0.0);
        roads = roads
            .with(streets_round(&roads, &is_within, &[], land, rules, job.quiet())?.segments());
    }
    // A lane is there for its houses, so it has no bridges.
    let mut on_ground = rules.clone();
    on_ground.trace.max_bridge = 0.0;
    for place in &towns {
        let mut random = luck_of(place);
        let wanted = std::f64::consts::PI * place.radius * place.radius / AREA_FOR_A_METRE;
        let is_open = |point: DVec2| place.distance_to(point) < LANE_DETOUR;
        let router = Router {
            land,
            settings: &on_ground,
            width: rules.minor_width,
            is_wanted: false,
            is_open: &is_open,
        };
        for attempt in 0..MAX_NEEDED_LANES {
            let inside = (0..roads.edges().len())
                .filter(|&edge| place.distance_to(roads.outline(edge)[0]) < 0.0);
            let share = inside.map(|edge| roads.length(edge)).sum::<f64>() / wanted;
            if share >= if attempt < MAX_LANES { 1.0 } else { NEEDED_SHARE } {
                break;
            }
            let router = Router { is_wanted: share < NEEDED_SHARE, ..router };
            let Some(spot) = gentle_spot(place, &roads, land, rules, &mut random) else { continue };
            if let Some(course) = router.join(End::at(spot, None), &roads, &[], job)? {
                roads = roads.with(classed(&course, &towns, RoadClass::Minor, rules));
            }
        }
    }
    Ok(roads)
}

/// A dry spot in a place, away from its roads.
fn gentle_spot(
    place: &Disc,
    roads: &Roads,
    land: &Heightfield,
    rules: &RoadSettings,
    random: &mut Random,
) -> Option<DVec2> {
    let [min, max] = land.corners();
    let margin = 2.0 * rules.reach();
    let spots = (0..SPOTS_TRIED).map(|_| DVec2::from(place.centre) + random.in_disc(place.radius));
    let is_free = |&spot: &DVec2| {
        spot.cmpgt(min + margin).all()
            && spot.cmplt(max - margin).all()
            && land.height_near(spot) > rules.water() + 1.0
            && roads
                .nodes()
                .iter()
                .all(|node| node.xz().distance_squared(spot) > LEAST_LANE * LEAST_LANE)
    };
    let effort = |spot: DVec2| {
        let (y, slope) = land.plane_near(spot);
        let grades = roads.nodes().iter().filter(|node| place.distance_to(node.xz()) < 0.0);
        let grades = grades.map(|node| (node.y - y).abs() / node.xz().distance(spot));
        slope.length() + CLIMB_WEIGHT * grades.min_by(f64::total_cmp).unwrap_or(0.0)
    };
    let judged = spots.filter(is_free).map(|spot| (effort(spot), spot));
    judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
}
