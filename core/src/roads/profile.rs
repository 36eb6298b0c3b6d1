//! The heights that one road may have, and finding heights that a whole graph of them allows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use crate::geometry::plane::length;
use crate::roads::RoadSettings;
use crate::terrain::Heightfield;
use crate::threads::Threads;

/// A road stays this far above the water, and a bridge this far.
pub(super) const FREEBOARD: f64 = 0.5;
pub(super) const HEADROOM: f64 = 1.2;

/// At each point: the lowest and highest that the road may be, and where it would like to be.
pub(crate) struct Profile {
    pub limits: Vec<[f64; 2]>,
    pub wishes: Vec<f64>,
    /// The most that each segment may rise or fall.
    pub rises: Vec<f64>,
    /// Whether each segment crosses water or a ravine.
    pub spans: Vec<bool>,
    /// Whether it has a span that is too long, or ends in one.
    pub overreaches: bool,
}

impl Profile {
    /// The first and last segments climb only at `landing` times the grade.
    pub(crate) fn new(
        path: &[DVec2],
        width: f64,
        landing: f64,
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> Self {
        let rules = &settings.rationalize;
        let last = path.len() - 1;
        let water = settings.water();
        let ground: Vec<_> = path.iter().map(|&point| land.height_near(point)).collect();
        let total = length(path);
        let mut walked = 0.0;
        let chord = |at: usize| {
            walked += path[at.saturating_sub(1)].distance(path[at]);
            ground[0] + (ground[last] - ground[0]) * walked / total
        };
        let chord: Vec<_> = (0..=last).map(chord).collect();
        let deepest = ground.iter().copied().fold(f64::MAX, f64::min);
        let ravine = ground[0].min(ground[last]) - deepest > rules.max_earthwork
            && total < 2.0 * settings.trace.max_bridge;
        let mut carried: Vec<_> = (0..=last)
            .map(|at| ravine && chord[at] - ground[at] > 0.7 * rules.max_earthwork)
            .collect();
        if carried
            .iter()
            .zip(path.windows(2))
            .filter(|each| *each.0)
            .map(|each| length(each.1))
            .sum::<f64>()
            > settings.trace.max_bridge
        {
            carried.fill(false);
        }

        let mut limits = Vec::with_capacity(path.len());
        let mut wishes = ground.clone();
        for at in 0..=last {
            let aside =
                (path[(at + 1).min(last)] - path[at.saturating_sub(1)]).perp().normalize_or_zero()
                    * width
                    / 2.0;
            let [low, high] = crate::geometry::plane::range([
                ground[at],
                land.height_near(path[at] + aside),
                land.height_near(path[at] - aside),
            ]);
            let wet = ground[at] < water - 0.2;
            let floor =
                (high - rules.max_earthwork).max(water + if wet { HEADROOM } else { FREEBOARD });
            if carried[at] {
                wishes[at] = chord[at];
            }
            carried[at] |= wet;
            limits.push([floor, if carried[at] { f64::MAX } else { low + rules.max_earthwork }]);
            wishes[at] = wishes[at].max(floor.min(water + HEADROOM));
        }
        let share = |at: usize| if at == 0 || at + 1 == last { landing } else { 1.0 };
        let rises = (0..last)
            .map(|at| 0.995 * rules.max_grade * share(at) * path[at].distance(path[at + 1]))
            .collect();
        let spans: Vec<_> = carried.windows(2).map(|pair| pair[0] || pair[1]).collect();
        let mut span = 0.0;
        let too_long = (0..last).any(|at| {
            span = if carried[at] && carried[at + 1] {
                span + path[at].distance(path[at + 1])
            } else {
                0.0
            };
            span > settings.trace.max_bridge
        });
        let unbridgeable = settings.trace.max_bridge == 0.0 && carried.contains(&true);
        Self {
            limits,
            wishes,
            rises,
            spans,
            overreaches: too_long || unbridgeable || carried[0] || carried[last],
        }
    }

    /// The limits that the whole road puts on each of its ends, or `None` if it cannot be built.
    pub(crate) fn end_limits(&self) -> Option<[[f64; 2]; 2]> {
        let narrow = |[low, high]: [f64; 2], (own, rise): (&[f64; 2], &f64)| {
            Some([own[0].max(low - rise), own[1].min(high + rise)])
                .filter(|[low, high]| low <= high)
        };
        let first = self.limits[0];
        let last = self.limits[self.limits.len() - 1];
        let at_start = self.limits.iter().zip(&self.rises).rev().try_fold(last, narrow)?;
        let at_end = self.limits[1..].iter().zip(&self.rises).try_fold(first, narrow)?;
        (!self.overreaches).then_some([at_start, at_end])
    }
}

/// Heights for the points of one road, as [`Relaxation::solve`] gives them. `rises` has the most that
/// each segment may rise or fall.
pub(crate) fn heights_along(
    limits: &[[f64; 2]],
    wishes: Vec<f64>,
    rises: &[f64],
    passes: u32,
) -> Vec<f64> {
    let neighbours = |at: usize| {
        let behind = at.checked_sub(1).map(|back| (back, rises[back]));
        behind.into_iter().chain(rises.get(at).map(|&rise| (at + 1, rise)))
    };
    Relaxation { neighbours }.solve(limits, wishes, passes, &Threads::default())
}

/// Nodes, each with its neighbours and the most that their heights may differ.
pub(crate) struct Relaxation<F> {
    pub neighbours: F,
}

impl<F: Fn(usize) -> I, I: Iterator<Item = (usize, f64)>> Relaxation<F> {
    /// Lowers values, spreading out from `sources`, until none is too far above a neighbour.
    pub(crate) fn lower(&self, values: &mut [f64], sources: impl Iterator<Item = usize>) {
        // Flipping bits so makes integers sort as the floats do.
        let key = |value: f64| {
            Reverse(value.to_bits() ^ ((value.to_bits() as i64 >> 63) as u64 | 1 << 63))
        };
        let mut waiting = BinaryHeap::new();
        let spread = |node: usize, values: &mut [f64], waiting: &mut BinaryHeap<_>| {
            for (other, rise) in (self.neighbours)(node) {
                if values[node] + rise < values[other] {
                    values[other] = values[node] + rise;
                    waiting.push((key(values[other]), other));
                }
            }
        };
        sources.for_each(|node| spread(node, values, &mut waiting));
        while let Some((at, node)) = waiting.pop() {
            if at == key(values[node]) {
                spread(node, values, &mut waiting);
            }
        }
    }

    /// The floors and the ceilings, once each node's limits have been passed on to all the others.
    pub(crate) fn narrowed(&self, limits: &[[f64; 2]]) -> [Vec<f64>; 2] {
        [(0, -1.0), (1, 1.0)].map(|(side, sign)| {
            let mut values = Vec::from_iter(limits.iter().map(|each| sign * each[side]));
            self.lower(&mut values, 0..limits.len());
            values.into_iter().map(|value| sign * value).collect()
        })
    }

    /// Heights near the wishes that keep every rise, and the limits too if any heights can.
    pub(crate) fn solve(
        &self,
        limits: &[[f64; 2]],
        mut wishes: Vec<f64>,
        passes: u32,
        threads: &Threads,
    ) -> Vec<f64>
    where
        F: Sync,
    {
        let ease_wishes = || {
            for node in (0..passes / 2).flat_map(|_| 0..limits.len()) {
                wishes[node] = self.eased(&wishes, node);
            }
            self.narrowed(&Vec::from_iter(wishes.iter().map(|&y| [y; 2])))
        };
        let ([floors, ceilings], [filled, cut]) =
            threads.join(|| self.narrowed(limits), ease_wishes);
        // Halfway between cutting everything and filling everything shares the work, and keeps the rises.
        let limited = |node: usize, y: f64| y.min(ceilings[node]).max(floors[node]);
        let mut heights: Vec<_> =
            (0..limits.len()).map(|node| limited(node, cut[node].midpoint(filled[node]))).collect();
        for node in (passes / 2..passes).flat_map(|_| 0..limits.len()) {
            let within_rise = |y: f64, (other, rise): (usize, f64)| {
                y.clamp(heights[other] - rise, heights[other] + rise)
            };
            heights[node] = limited(
                node,
                (self.neighbours)(node).fold(self.eased(&heights, node), within_rise),
            );
        }
        heights
    }

    /// Halfway to the height that would bend the road least.
    fn eased(&self, heights: &[f64], node: usize) -> f64 {
        let add = |(sum, weight): (f64, f64), (other, rise): (usize, f64)| {
            (sum + heights[other] / rise, weight + 1.0 / rise)
        };
        let (sum, weight) = (self.neighbours)(node).fold((0.0, 0.0), add);
        if weight > 0.0 { heights[node].midpoint(sum / weight) } else { heights[node] }
    }
}
