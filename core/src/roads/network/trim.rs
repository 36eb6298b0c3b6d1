//! Leaving out what is cut off or ends in a spike, and all but the best dead ends.

use glam::Vec3Swizzles;
use petgraph::unionfind::UnionFind;

use super::Network;
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, distance_to_segment};
use crate::roads::RoadSettings;

/// Dead ends for each junction.
const DEAD_ENDS_PER_JUNCTION: f64 = 0.11;

/// A shorter dead end serves nobody.
const SHORTEST_DEAD_END: f64 = 28.0;

/// The cosine of 65°. Two streets that meet at less, with no third, make a spike.
const SPIKE_COSINE: f64 = 0.42;
/// Their angle is measured at the corner and this many metres along them, in case they bend together.
const SPIKE_REACHES: [f64; 2] = [0.0, 16.0];

impl Network {
    /// Of the `buildable` streets, those that are worth building.
    pub(super) fn trimmed(&self, buildable: Vec<bool>, settings: &RoadSettings) -> Vec<bool> {
        let arms = self.arms();
        let mut kept = buildable.clone();
        let degree = |kept: &[bool], junction: usize| {
            arms[junction].iter().filter(|arm| kept[arm.0]).count()
        };
        let mut tips: Vec<_> = (0..self.junctions).collect();
        while let Some(tip) = tips.pop() {
            let mut left = arms[tip].iter().copied().filter(|arm| kept[arm.0]);
            let useless = match (left.next(), left.next(), left.next()) {
                (Some((street, _)), None, _) => Some(street),
                (Some(first), Some(second), None) if self.is_spike([first, second]) => {
                    self.least_wanted([first.0, second.0])
                }
                _ => None,
            };
            if let Some(street) = useless.filter(|&street| !self.streets[street].is_fixed()) {
                kept[street] = false;
                tips.extend(self.streets[street].ends);
            }
        }
        self.keep_connected(&mut kept);

        let count = |wanted: fn(usize) -> bool| {
            (0..self.junctions).filter(|&junction| wanted(degree(&kept, junction))).count()
        };
        let mut room = ((DEAD_ENDS_PER_JUNCTION * count(|degree| degree >= 3) as f64) as usize)
            .saturating_sub(count(|degree| degree == 1));
        let spare = (0..self.streets.len()).filter(|&index| buildable[index] && !kept[index]);
        let mut spare: Vec<_> = spare
            .map(|index| (self.streets[index].line.length(), index))
            .filter(|each| each.0 >= SHORTEST_DEAD_END)
            .collect();
        spare.sort_by(|a, b| b.0.total_cmp(&a.0));
        let has_room = self.room_for_turning(settings);
        for (_, index) in spare {
            let mut degrees = self.streets[index].ends.map(|end| degree(&kept, end));
            degrees.sort_unstable();
            if room > 0
                && degrees[0] == 0
                && degrees[1] >= 2
                && has_room(index, degree(&kept, self.streets[index].ends[0]) > 0, &kept)
            {
                kept[index] = true;
                room -= 1;
            }
        }
        kept
    }

    /// Whether two arms with no third make a corner too sharp to drive round.
    fn is_spike(&self, arms: [(usize, usize); 2]) -> bool {
        SPIKE_REACHES.into_iter().any(|reach| {
            let [first, second] =
                arms.map(|(street, end)| self.streets[street].towards(end, reach));
            first.dot(second) > SPIKE_COSINE
        })
    }

    /// Says whether a turning circle at a street's first or last point would be clear of those that are kept.
    fn room_for_turning(&self, settings: &RoadSettings) -> impl Fn(usize, bool, &[bool]) -> bool {
        let boxes =
            Vec::from_iter(self.streets.iter().map(|street| bounds(&street.line.outline())));
        let mut grid = Grid::new(bounds(boxes.as_flattened()), 64.0);
        boxes.iter().enumerate().for_each(|(index, &around)| grid.insert(around, index));
        let circle = settings.design.turning_radius + settings.pavement;
        move |index, is_last, kept| {
            let points = &self.streets[index].line.points;
            let centre = points[if is_last { points.len() - 1 } else { 0 }].xz();
            let is_in_way = |other: usize| {
                let line = &self.streets[other].line;
                let reach = circle
                    + settings.pavement
                    + settings.design.turning_radius.max(line.width / 2.0);
                let is_near = |[from, to]: &[_; 2]| distance_to_segment(centre, *from, *to) < reach;
                kept[other] && line.outline().array_windows().any(is_near)
            };
            !grid.near([centre; 2], 2.0 * circle + settings.reach()).any(is_in_way)
        }
    }

    /// Keeps what joins a fixed road, and the longest network unless pinned roads lead elsewhere.
    fn keep_connected(&self, kept: &mut [bool]) {
        let mut networks = UnionFind::new(self.junctions);
        let built = || self.streets.iter().zip(&*kept).filter(|each| *each.1).map(|each| each.0);
        built().for_each(|street| _ = networks.union(street.ends[0], street.ends[1]));
        let mut lengths = vec![0.0; self.junctions];
        let mut wanted = vec![false; self.junctions];
        for street in built() {
            lengths[networks.find_mut(street.ends[0])] += street.line.length();
            wanted[networks.find_mut(street.ends[0])] |= street.is_fixed();
        }
        if self.streets.iter().all(|street| street.line.freedom != super::Freedom::Pinned) {
            let longest =
                (0..self.junctions).max_by(|&a, &b| f64::total_cmp(&lengths[a], &lengths[b]));
            longest.into_iter().for_each(|longest| wanted[longest] = true);
        }
        for (street, kept) in self.streets.iter().zip(kept) {
            *kept &= wanted[networks.find_mut(street.ends[0])];
        }
    }
}
