//! Samples that a heightmap had no data for.

use std::collections::VecDeque;

use glam::DVec2;

use super::Heightfield;
use super::heightfield::neighbours;
use crate::Problem;

/// The gaps that were filled when a field was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FilledGaps {
    pub count: usize,
    /// Where one of them lies, from the field's first sample.
    pub offset: DVec2,
}

impl Heightfield {
    /// The warning `heightmap_gaps`, if it was read from a file in which some samples had no data.
    pub fn gap_warning(&self) -> Option<Problem> {
        let FilledGaps { count, offset } = self.filled_gaps?;
        let message = format!("samples with no data took the nearest height: {count}");
        Some(Problem::new("heightmap_gaps", message).near(self.origin + offset).into_warning())
    }
}

/// Grows the known samples over the NaNs, a ring at a time. Returns how many there were, and the index
/// of the one that was furthest from any data.
pub(super) fn fill(samples: &mut [f32], columns: usize) -> Option<(usize, usize)> {
    let total = samples.len();
    let first_gap = samples.iter().position(|sample| sample.is_nan())?;
    let gaps = (first_gap..total).filter(|&index| samples[index].is_nan());
    let beside_gaps = gaps.flat_map(|gap| neighbours(gap, columns, total));
    let mut rim: VecDeque<_> = beside_gaps.filter(|&index| !samples[index].is_nan()).collect();
    let mut count = 0;
    let mut deepest = first_gap;
    while let Some(known) = rim.pop_front() {
        for next in neighbours(known, columns, total) {
            if samples[next].is_nan() {
                samples[next] = samples[known];
                rim.push_back(next);
                count += 1;
                deepest = next;
            }
        }
    }
    Some((count, deepest))
}
