//! Choosing places for villages, on land that is too steep for a town.

use glam::DVec2;

use super::Disc;
use crate::geometry::random::Random;
use crate::roads::RoadSettings;
use crate::terrain::Heightfield;

// In metres.
const RADIUS: f64 = 110.0;
const LEAST_SPACING: f64 = 300.0;
/// The pitch of the lattice of spots that are judged, unless that makes more than `MAX_SPOTS`.
const PITCH: f64 = 24.0;
const MAX_SPOTS: f64 = 20_000.0;

const AREA_FOR_A_VILLAGE: f64 = 170_000.0;
const MAX_VILLAGES: f64 = 24.0;

/// Ground is gentle up to this many times the steepest grade. Land of which more than the share below
/// is gentle has no need of villages.
const GENTLE_GRADES: f64 = 2.0;
const GENTLE_SHARE: f64 = 0.5;
/// How much of a spot's merit is luck.
const LUCK: f64 = 0.25;

/// The gentlest spots, well apart, or none if the land is not mountainous.
pub(super) fn village_places(land: &Heightfield, rules: &RoadSettings) -> Vec<Disc> {
    let [min, max] = land.corners();
    let area = (max - min).element_product();
    let pitch = PITCH.max((area / MAX_SPOTS).sqrt());
    let count = ((max - min) / pitch).as_uvec2();
    let lattice = (0..count.x * count.y)
        .map(|at| min + (DVec2::new((at % count.x).into(), (at / count.x).into()) + 0.5) * pitch);
    let is_dry =
        |point: DVec2| land.height(point.x, point.y).is_some_and(|y| y > rules.water() + 1.0);
    let steepness = |point: DVec2| {
        land.plane_near(point).1.length() / (GENTLE_GRADES * rules.rationalize.max_grade)
    };
    let spots = Vec::from_iter(lattice.filter(|&spot| is_dry(spot)));
    if spots.iter().filter(|&&spot| steepness(spot) < 1.0).count() as f64
        >= GENTLE_SHARE * spots.len() as f64
    {
        return Vec::new();
    }

    // It falls from 1 on the flat to a half where the ground stops being gentle.
    let gentleness = |point: DVec2| {
        if is_dry(point) { 1.0 / (1.0 + steepness(point) * steepness(point)) } else { 0.0 }
    };
    let mut random = Random::new(rules.seed, "villages");
    let around = [(); 48].map(|()| random.in_disc(0.7 * RADIUS));
    let mut judged = Vec::from_iter(spots.into_iter().map(|spot| {
        let merit = around.iter().map(|&offset| gentleness(spot + offset)).sum::<f64>()
            * gentleness(spot).sqrt();
        (merit * random.between(1.0 - LUCK, 1.0), spot)
    }));
    judged.sort_by(|a, b| b.0.total_cmp(&a.0));

    let wanted = (area / AREA_FOR_A_VILLAGE).round().min(MAX_VILLAGES) as usize;
    let mut places = Vec::<Disc>::new();
    for (_, spot) in judged {
        if places.len() < wanted
            && places.iter().all(|place| spot.distance(place.centre.into()) > LEAST_SPACING)
        {
            places.push(Disc { centre: spot.into(), radius: RADIUS });
        }
    }
    places
}
