//! Choosing the streets that can be built within the grade and earthwork limits, and their heights.

use glam::{DVec3, Vec3Swizzles};

use super::{Candidate, Freedom, Network, landing_grade_share};
use crate::roads::kerbs::{SHARP_COSINE, corner_lead};
use crate::roads::profile::{HEADROOM, Profile, Relaxation};
use crate::roads::{Design, RoadSettings, Roads};
use crate::terrain::Heightfield;

/// A landing reaches this share of the way along the kerb's curve, past where two carriageways part.
const CURVE_SHARE: f64 = 0.5;
/// Roads that part by a smaller sine are taken to part by this one.
const LEAST_FORK_SINE: f64 = 0.4;

/// Heights are whole multiples of this many metres, so that a change dies out along a long road.
const HEIGHT_STEP: f64 = 1.0 / 8192.0;

/// The tightest limits that any of its streets puts on each node.
pub(super) fn limits_of_nodes<'a>(
    count: usize,
    streets: impl Iterator<Item = (&'a Profile, &'a Vec<usize>)>,
) -> Vec<[f64; 2]> {
    let mut limits = vec![[f64::MIN, f64::MAX]; count];
    for (&node, [low, high]) in
        streets.flat_map(|(profile, nodes)| nodes.iter().zip(&profile.limits))
    {
        limits[node] = [low.max(limits[node][0]), high.min(limits[node][1])];
    }
    limits
}

/// The gentle part at one end of a street.
struct Landing {
    length: f64,
    grade_share: f64,
}

impl Candidate {
    /// How far from one of its ends its carriageway is still joined to that of another arm there.
    fn overlap(&self, end: usize, (other, other_end): (&Self, usize), design: &Design) -> f64 {
        let [own, theirs] = [self.leaving(end), other.leaving(other_end)];
        let cosine = own.dot(theirs);
        if cosine < -SHARP_COSINE {
            return 0.0;
        }
        let sine = own.perp_dot(theirs).abs().max(LEAST_FORK_SINE);
        let parting = (other.line.width + self.line.width * cosine) / (2.0 * sine);
        parting + CURVE_SHARE * corner_lead(libm::acos((-cosine).clamp(-1.0, 1.0)), design)
    }

    /// It climbs gently along its `landings`, so that no junction is twisted.
    fn profile(
        &self,
        landings: [Landing; 2],
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> Profile {
        let line = &self.line;
        let mut profile = Profile::new(&line.outline(), line.width, 1.0, land, settings);
        profile.overreaches &= !self.is_fixed();
        let count = profile.rises.len();
        let grade_share = |end: usize, at: usize| {
            let from_end = line.points[at + end].xz().distance(line.points[end * count].xz());
            if from_end <= landings[end].length { landings[end].grade_share } else { 1.0 }
        };
        for (at, rise) in profile.rises.iter_mut().enumerate() {
            *rise *= grade_share(0, at).min(grade_share(1, at));
        }
        match line.freedom {
            Freedom::Traced => {}
            // It is built whatever the earthwork.
            Freedom::Drawn => {
                let lowest = settings.water() + HEADROOM;
                profile
                    .limits
                    .iter_mut()
                    .for_each(|limits| *limits = [limits[0].min(lowest), f64::MAX]);
                let own_wishes = profile
                    .wishes
                    .iter_mut()
                    .zip(&line.points)
                    .filter(|(_, point)| point.is_finite());
                own_wishes.for_each(|(wish, point)| *wish = point.y);
            }
            Freedom::Pinned => {
                profile.limits = line.points.iter().map(|point| [point.y; 2]).collect();
                profile.wishes = line.points.iter().map(|point| point.y).collect();
                profile.rises.fill(1e6);
            }
        }
        profile
    }
}

impl Network {
    /// Leaves out what cannot be built or reached, and gives the rest heights. Drawn roads pass through
    /// the `given` points. The pinned streets are not in the result.
    pub(in crate::roads) fn lift(
        mut self,
        given: &[DVec3],
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> Roads {
        let (mut profiles, mut kept) = self.choose(given, land, settings);
        if self.bridge_ravines(&profiles, &kept, land, settings) {
            (profiles, kept) = self.choose(given, land, settings);
        }
        self.keep(&kept);
        let mut kept = kept.into_iter();
        profiles.retain(|_| kept.next() == Some(true));

        let (flat, numbers) = self.to_graph();
        let limits = limits_of_nodes(flat.nodes().len(), profiles.iter().zip(&numbers));
        let mut wishes = vec![0.0; flat.nodes().len()];
        for (profile, numbers) in profiles.iter().zip(&numbers) {
            numbers.iter().zip(&profile.wishes).for_each(|(&node, &wish)| wishes[node] = wish);
        }
        let rises: Vec<_> = profiles.iter().flat_map(|profile| &profile.rises).copied().collect();
        let neighbours =
            |node: usize| flat.fan(node).iter().map(|&half| (flat.end(half), rises[half / 2]));
        let heights = Relaxation { neighbours }.solve(
            &limits,
            wishes,
            settings.rationalize.smoothing_passes,
            &settings.threads,
        );

        let set_heights =
            |((street, profile), numbers): ((&mut Candidate, Profile), Vec<usize>)| {
                let points = &mut street.line.points;
                for (point, node) in points.iter_mut().zip(numbers) {
                    point.y = (heights[node] / HEIGHT_STEP).round() * HEIGHT_STEP;
                }
                let deepest_fill = 1.01 * settings.rationalize.max_earthwork;
                let is_aloft =
                    |point: &DVec3| point.y - land.height_near(point.xz()) > deepest_fill;
                let segments = profile.spans.iter().zip(points.windows(2));
                street.bridges =
                    segments.map(|(&span, ends)| span || ends.iter().any(is_aloft)).collect();
            };
        settings.threads.map(self.streets.iter_mut().zip(profiles).zip(numbers), set_heights);
        self.streets.retain(|street| street.line.freedom != Freedom::Pinned);
        self.to_roads()
    }

    /// Each street's profile, and whether it is to be built.
    fn choose(
        &self,
        given: &[DVec3],
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> (Vec<Profile>, Vec<bool>) {
        let arms = self.arms();
        let profile = |(index, street): (usize, &Candidate)| {
            let landings = [0, 1].map(|end| {
                let others = arms[street.ends[end]].iter().filter(|&&arm| arm != (index, end));
                let overlap = |&(other, at): &(usize, usize)| {
                    street.overlap(end, (&self.streets[other], at), &settings.design)
                };
                let widths =
                    arms[street.ends[end]].iter().map(|arm| self.streets[arm.0].line.width);
                Landing {
                    length: others.map(overlap).fold(0.0, f64::max),
                    grade_share: landing_grade_share(widths.fold(0.0, f64::max)),
                }
            });
            street.profile(landings, land, settings)
        };
        let mut profiles = settings.threads.map(self.streets.iter().enumerate(), profile);
        if self.streets.iter().any(|street| street.line.freedom == Freedom::Drawn) {
            self.settle_drawn(&mut profiles, given, land, settings);
        }
        let kept = self.trimmed(self.buildable(&profiles), settings);
        (profiles, kept)
    }

    /// Lets streets in from the most wanted down. Each junction keeps the range of heights that those
    /// so far allow, and a street is refused if it would leave some junction none.
    fn buildable(&self, profiles: &[Profile]) -> Vec<bool> {
        let climbs: Vec<f64> = profiles.iter().map(|profile| profile.rises.iter().sum()).collect();
        let effort = |index: usize| {
            (profiles[index].wishes[0] - profiles[index].wishes[profiles[index].rises.len()]).abs()
                / climbs[index]
        };
        let mut order: Vec<_> = (0..self.streets.len())
            .map(|index| (self.streets[index].line.freedom, effort(index), index))
            .collect();
        order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        // Floors are negated, so that both kinds of limit only ever fall.
        let mut bounds = [(); 2].map(|()| vec![f64::MAX; self.junctions]);
        let arms = self.arms();
        let mut kept = vec![false; self.streets.len()];
        for (_, _, index) in order {
            let (street, Some(own)) = (&self.streets[index], profiles[index].end_limits()) else {
                kept[index] = self.streets[index].is_fixed();
                continue;
            };
            let [first, last] = [0, 1].map(|end| {
                [
                    (-own[end][0]).min(bounds[0][street.ends[end]]),
                    own[end][1].min(bounds[1][street.ends[end]]),
                ]
            });
            let fits =
                |floor: [f64; 2], ceiling: [f64; 2], climb: f64| -floor[0] - climb <= ceiling[1];
            let climb = climbs[index];
            kept[index] = street.is_fixed()
                || fits(first, first, 0.0)
                    && fits(last, last, 0.0)
                    && fits(first, last, climb)
                    && fits(last, first, climb);
            if kept[index] {
                let neighbours = |junction: usize| {
                    let built = arms[junction].iter().filter(|arm| kept[arm.0]);
                    built.map(|&(other, end)| (self.streets[other].ends[1 - end], climbs[other]))
                };
                for (side, values) in bounds.iter_mut().enumerate() {
                    values[street.ends[0]] = first[side];
                    values[street.ends[1]] = last[side].min(values[street.ends[1]]);
                    Relaxation { neighbours }.lower(values, street.ends.into_iter());
                }
            }
        }
        kept
    }
}
