//! Tests that a prop must pass to be placed.

use glam::{DVec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::site::claims::Claim;
use crate::site::{Prop, Stage, limits};
use crate::terrain::{check_coordinate, check_length, check_points};

/// A test of a spot. `fits`, `dry` and `slope` see how wide the prop is; the others see its middle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Filter {
    /// Outside a circle.
    ClearOfCircle { centre: [f64; 2], radius: f64 },
    /// At least this far from every prop that is not a way.
    ClearOfProps(f64),
    /// At least this far from every track, paving, deck and stair.
    ClearOfWays(f64),
    /// On ground between two heights.
    HeightBand { low: f64, high: f64 },
    /// On this share of the site, from 0 to 1, counted from the top.
    HighGround(f64),
    /// On this share of the site, counted from the bottom.
    LowGround(f64),
    /// On a slope between two rises over run.
    Slope {
        #[serde(default)]
        min: f64,
        max: f64,
    },
    /// Wholly out of the water.
    Dry,
    /// Wholly on the terrain, and this far from ways, the spawn and props outside its group.
    Fits(f64),
}

impl Filter {
    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        match *self {
            Self::ClearOfCircle { centre, radius } => {
                check_points(&[centre]).and(check_length("radius", radius))
            }
            Self::ClearOfProps(gap) | Self::ClearOfWays(gap) | Self::Fits(gap) => {
                check_length("a filter's distance", gap)
            }
            Self::HeightBand { low, high } => {
                check_coordinate("low", low).and(check_range("high", high, low..=f64::MAX))
            }
            Self::HighGround(share) | Self::LowGround(share) => {
                check_range("a share of the ground", share, 0.0..=1.0)
            }
            Self::Slope { min, max } => {
                check_range("min", min, 0.0..=1000.0).and(check_range("max", max, min..=1000.0))
            }
            Self::Dry => Ok(()),
        }
    }
}

impl Stage {
    pub(in crate::site) fn admits(
        &mut self,
        prop: &Prop,
        filters: &[Filter],
    ) -> Result<bool, InvalidValue> {
        if filters.contains(&Filter::Dry) && self.site.water_level.is_some() {
            self.filtered_ground += limits::cover(&prop.footprint(), self.terrain()) as usize;
        }
        let steps = self.filtered_ground + self.ways.looked_at() + self.obstacles.looked_at();
        limits::check_filter_steps(steps).map(|()| self.passes(prop, filters))
    }

    fn passes(&self, prop: &Prop, filters: &[Filter]) -> bool {
        let terrain = self.terrain();
        let at = prop.position.xz();
        let outline = prop.footprint();
        let y = terrain.height_near(at);
        filters.iter().all(|filter| match *filter {
            Filter::ClearOfCircle { centre, radius } => at.distance(centre.into()) >= radius,
            Filter::ClearOfProps(gap) => self.obstacles.clear_of(&[at], gap, |_| false),
            Filter::ClearOfWays(gap) => self.ways.clear_of(&[at], gap, |_| false),
            Filter::HeightBand { low, high } => (low..=high).contains(&y),
            Filter::HighGround(share) => y >= self.survey.height_over(1.0 - share),
            Filter::LowGround(share) => y <= self.survey.height_over(share),
            Filter::Slope { min, max } => (min..=max).contains(&self.slope_under(prop)),
            Filter::Dry => {
                self.site.water_level.is_none_or(|level| terrain.range_under(&outline)[0] >= level)
            }
            Filter::Fits(gap) => {
                let in_group = |claim: &Claim| {
                    claim.prop.is_some_and(|other| prop.shares_group_with(&self.site.props[other]))
                };
                outline.iter().all(|point| terrain.height(point.x, point.y).is_some())
                    && self.ways.clear_of(&outline, gap, in_group)
                    && self.obstacles.clear_of(&outline, gap, in_group)
            }
        })
    }

    /// Measured across the prop's width, so that a ledge in a cliff is not level ground to a house.
    fn slope_under(&self, prop: &Prop) -> f64 {
        let at = prop.position.xz();
        let reach = prop.size.xz().max_element() / 2.0;
        let rise = |axis: DVec2| {
            self.terrain().height_near(at + axis * reach)
                - self.terrain().height_near(at - axis * reach)
        };
        DVec2::new(rise(DVec2::X), rise(DVec2::Y)).length() / (2.0 * reach)
    }
}
