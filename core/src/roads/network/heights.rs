//! Choosing the streets that can be built within the grade and earthwork limits, and their heights.

use super::{Candidate, Freedom, LANDING_GRADE_SHARE, Network};
use crate::geometry::plane::at_height;
use crate::roads::profile::{Profile, Relaxation};
use crate::roads::{RoadSettings, Roads};
use crate::terrain::Heightfield;

/// Roads that part at under 72° stay side by side for this far, and so must stay near in height.
const FORK_COSINE: f64 = 0.3;
const FORK_LENGTH: f64 = 13.0;

impl Candidate {
    fn profile(&self, forks: [bool; 2], land: &Heightfield, settings: &RoadSettings) -> Profile {
        let line = &self.line;
        let mut profile =
            Profile::new(&line.outline(), line.width, LANDING_GRADE_SHARE, land, settings);
        profile.overreaches &= !self.is_fixed();
        let last = profile.rises.len() - 1;
        let near = |end: usize, at: usize| {
            forks[end]
                && line.points[at + end].distance(line.points[end * (last + 1)]) < FORK_LENGTH
        };
        (1..last)
            .filter(|&at| near(0, at) || near(1, at))
            .for_each(|at| profile.rises[at] *= LANDING_GRADE_SHARE);
        match line.freedom {
            Freedom::Traced => {}
            // It is built whatever the earthwork.
            Freedom::Drawn => profile
                .limits
                .iter_mut()
                .for_each(|limits| *limits = [limits[0].min(settings.water() + 1.2), f64::MAX]),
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
    /// Leaves out what cannot be built or reached, and gives the rest heights.
    pub(in crate::roads) fn lift(mut self, land: &Heightfield, settings: &RoadSettings) -> Roads {
        let arms = self.arms();
        let profile = |(index, street): (usize, &Candidate)| {
            let forks = [0, 1].map(|end| {
                let mut others = arms[street.ends[end]].iter().filter(|&&arm| arm != (index, end));
                others.any(|&(other, at)| {
                    street.leaving(end).dot(self.streets[other].leaving(at)) > FORK_COSINE
                })
            });
            street.profile(forks, land, settings)
        };
        let mut profiles: Vec<_> = self.streets.iter().enumerate().map(profile).collect();
        let kept = self.trimmed(self.buildable(&profiles));
        self.keep(&kept);
        let mut kept = kept.into_iter();
        profiles.retain(|_| kept.next() == Some(true));

        let (flat, numbers) = self.to_graph();
        let mut limits = vec![[f64::MIN, f64::MAX]; flat.nodes().len()];
        let mut wishes = vec![0.0; flat.nodes().len()];
        for (profile, numbers) in profiles.iter().zip(&numbers) {
            for ((&node, [low, high]), &wish) in
                numbers.iter().zip(&profile.limits).zip(&profile.wishes)
            {
                limits[node] = [low.max(limits[node][0]), high.min(limits[node][1])];
                wishes[node] = wish;
            }
        }
        let rises: Vec<_> = profiles.iter().flat_map(|profile| &profile.rises).copied().collect();
        let neighbours =
            |node: usize| flat.fan(node).iter().map(|&half| (flat.end(half), rises[half / 2]));
        let heights =
            Relaxation { neighbours }.solve(&limits, wishes, settings.rationalize.smoothing_passes);

        for ((street, profile), numbers) in self.streets.iter_mut().zip(profiles).zip(numbers) {
            let path = street.line.outline();
            street.line.points = path
                .iter()
                .zip(numbers)
                .map(|(&point, node)| at_height(point, heights[node]))
                .collect();
            let aloft = |at: usize| {
                street.line.points[at].y - land.height_near(path[at])
                    > 1.01 * settings.rationalize.max_earthwork
            };
            street.bridges = profile
                .spans
                .iter()
                .enumerate()
                .map(|(at, &span)| span || aloft(at) || aloft(at + 1))
                .collect();
        }
        self.to_roads()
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
