//! Bridges a ravine that has a traced road along its floor.
//!
//! Such a road cuts each street that crosses the ravine in two, and neither half can climb the cliff.

use super::{Candidate, Network};
use crate::roads::RoadSettings;
use crate::roads::profile::Profile;
use crate::terrain::Heightfield;

/// Two halves continue one another if the cosine between them is below this.
const OPPOSITE: f64 = -0.9;

impl Network {
    /// At each junction that is left out, joins two streets that could be built only as one bridge. The
    /// junction's other streets are removed. Returns whether it found any.
    pub(super) fn bridge_ravines(
        &mut self,
        profiles: &[Profile],
        kept: &[bool],
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> bool {
        let mut stays = vec![true; self.streets.len()];
        let mut bridges = Vec::new();
        for arms in self.arms().iter().filter(|arms| arms.iter().all(|arm| !kept[arm.0])) {
            let is_cliff =
                |arm: &&(usize, usize)| stays[arm.0] && profiles[arm.0].end_limits().is_none();
            let cliffs = Vec::from_iter(arms.iter().filter(is_cliff));
            let mut pairs =
                (0..cliffs.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
            let bridge = pairs.find_map(|pair| {
                let whole = self.joined(pair.map(|at| *cliffs[at]))?;
                let profile =
                    Profile::new(&whole.line.outline(), whole.line.width, 1.0, land, settings);
                (profile.spans.contains(&true) && profile.end_limits().is_some()).then_some(whole)
            });
            if let Some(bridge) = bridge {
                arms.iter().for_each(|arm| stays[arm.0] = false);
                bridges.push(bridge);
            }
        }
        self.keep(&stays);
        let has_found = !bridges.is_empty();
        self.streets.extend(bridges);
        has_found
    }

    /// One street of two that leave a junction in opposite directions, each from one of its ends.
    fn joined(&self, arms: [(usize, usize); 2]) -> Option<Candidate> {
        let [first, second] = arms.map(|(street, end)| (&self.streets[street], end));
        if arms[0].0 == arms[1].0
            || first.0.leaving(first.1).dot(second.0.leaving(second.1)) > OPPOSITE
        {
            return None;
        }
        let outward = |(street, end): (&Candidate, usize)| {
            let mut points = street.line.points.clone();
            if end == 1 {
                points.reverse();
            }
            points
        };
        let mut line = first.0.line.clone();
        line.points =
            outward(first).into_iter().rev().chain(outward(second).into_iter().skip(1)).collect();
        let ends = [first, second].map(|(street, end)| street.ends[1 - end]);
        Some(Candidate { line, ends, bridges: Vec::new() })
    }
}
