//! Leaving out a street of each block that is too small to build in, since its junctions would run together.

use super::Network;
use crate::roads::{Block, RoadSettings};

/// A block is too small if it has less than this share of the area that the spacings give one.
const LEAST_AREA_SHARE: f64 = 0.2;
/// One of so many square metres holds buildings, whatever the spacings.
const AMPLE_AREA: f64 = 900.0;

impl Network {
    pub(in crate::roads) fn open_small_blocks(&mut self, settings: &RoadSettings) {
        let usual_area = settings.trace.major_spacing * settings.trace.minor_spacing;
        let least_area = AMPLE_AREA.min(LEAST_AREA_SHARE * usual_area);
        let roads = self.to_roads();
        let streets = self.streets.iter().enumerate();
        let street_of_edge =
            Vec::from_iter(streets.flat_map(|(index, street)| {
                std::iter::repeat_n(index, street.line.points.len() - 1)
            }));
        let mut kept = vec![true; self.streets.len()];
        for face in roads.faces() {
            let streets = face.iter().map(|half| street_of_edge[half / 2]);
            let is_small =
                roads.encloses(&face) && Block::inside(&face, &roads).area() < least_area;
            if is_small
                && streets.clone().all(|street| kept[street])
                && let Some(street) = self.least_wanted(streets)
            {
                kept[street] = false;
            }
        }
        self.keep(&kept);
    }
}
