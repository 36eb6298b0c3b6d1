//! Leaving out what is cut off, and all but the best dead ends.

use petgraph::unionfind::UnionFind;

use super::Network;

/// Dead ends for each junction.
const DEAD_ENDS_PER_JUNCTION: f64 = 0.11;

/// A shorter dead end serves nobody.
const SHORTEST_DEAD_END: f64 = 22.0;

impl Network {
    /// Of the `buildable` streets, those that are worth building.
    pub(super) fn trimmed(&self, buildable: Vec<bool>) -> Vec<bool> {
        let arms = self.arms();
        let mut kept = buildable.clone();
        let degree = |kept: &[bool], junction: usize| {
            arms[junction].iter().filter(|arm| kept[arm.0]).count()
        };
        let mut tips: Vec<_> = (0..self.junctions).collect();
        while let Some(tip) = tips.pop() {
            let only = arms[tip].iter().find(|arm| kept[arm.0]).filter(|_| degree(&kept, tip) == 1);
            if let Some(&(street, end)) = only.filter(|arm| !self.streets[arm.0].is_fixed()) {
                kept[street] = false;
                tips.push(self.streets[street].ends[1 - end]);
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
        for (_, index) in spare {
            let mut degrees = self.streets[index].ends.map(|end| degree(&kept, end));
            degrees.sort_unstable();
            if room > 0 && degrees[0] == 0 && degrees[1] >= 2 {
                kept[index] = true;
                room -= 1;
            }
        }
        kept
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
