//! What shapes lots.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Zone;
use crate::InvalidValue;
use crate::error::check_range;
use crate::recipe::settings;
use crate::terrain::check_points;

/// A lot's frontage is the root of this share of its area, so it is a little deeper than wide.
pub(super) const FRONTAGE_SHARE: f64 = 0.72;

/// A lot with a short frontage is not made much more than this many times as deep.
pub(super) const MAX_DEPTH_RATIO: f64 = 1.6;

settings! {
    /// Lots, and the buildings on them.
    LotSettings {
        /// A lot's least area, setbacks included.
        min_area: f64 = 50.0, 1.0 to 100000.0;
        /// Its greatest.
        max_area: f64 = 400.0, 1.0 to 100000.0;
        /// From a house or works to the kerb of any road.
        front_setback: f64 = 6.0, 0.0 to 100.0;
        /// From a shop or a building of the centre to the kerb, if that is less.
        centre_setback: f64 = 3.0, 0.0 to 100.0;
        /// From a building to the side of its lot. In the centre there is none.
        side_setback: f64 = 1.5, 0.0 to 100.0;
        /// From a building to the back of its lot.
        rear_setback: f64 = 2.0, 0.0 to 100.0;
        /// A building's least width.
        min_width: f64 = 6.0, 2.0 to 200.0;
        /// Its least depth.
        min_depth: f64 = 6.0, 2.0 to 200.0;
        /// What becomes of a lot that reaches into water.
        by_water: ByWater = ByWater::Skip;
        /// The height of the tallest buildings.
        max_height: f64 = 45.0, 3.0 to 500.0;
        /// Where they stand, if not in the middle of the roads.
        centre: Option<[f64; 2]> = None;
    }
}

/// What becomes of a lot that reaches into water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ByWater {
    /// It is left out.
    Skip,
    /// It is kept and tagged, and the ground under it is left alone.
    Shoreline,
    /// The ground under it is filled.
    Raise,
}

/// The gap between walls that touch, in metres.
const PARTY_GAP: f64 = 0.02;

/// The setbacks of one zone.
#[derive(Clone, Copy)]
pub(super) struct Yards {
    pub front: f64,
    pub side: f64,
    pub rear: f64,
}

impl LotSettings {
    pub(super) fn yards(&self, zone: Zone) -> Yards {
        let own =
            Yards { front: self.front_setback, side: self.side_setback, rear: self.rear_setback };
        let front = own.front.min(self.centre_setback);
        match zone {
            Zone::Centre => Yards { front, side: PARTY_GAP, ..own },
            Zone::Shop => Yards { front, ..own },
            _ => own,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        self.check_ranges()?;
        let smallest = (self.min_width + 2.0 * self.side_setback)
            * (self.min_depth + self.front_setback + self.rear_setback);
        check_range("max_area", self.max_area, self.min_area.max(smallest)..=100_000.0)?;
        check_points(self.centre.as_slice())
    }

    /// No building is longer than this from corner to corner.
    pub(crate) fn longest_diagonal(&self) -> f64 {
        let narrowest = self.min_width + 2.0 * self.side_setback;
        let widest = narrowest.max((FRONTAGE_SHARE * self.max_area).sqrt());
        let least_depth =
            self.min_depth + self.front_setback + self.rear_setback + self.min_area / narrowest;
        let deepest = (MAX_DEPTH_RATIO * widest + least_depth).min(self.max_area / self.min_width);
        DVec2::new(widest, deepest).length()
    }
}
