//! How large props are.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::random::Random;
use crate::site::prop::check_size;
use crate::terrain::check_points;

/// A rule for sizes, each `[width, height, depth]`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Sizes {
    /// All alike.
    Uniform([f64; 3]),
    /// Anywhere between two sizes, roughly in proportion.
    Varied { min: [f64; 3], max: [f64; 3] },
    /// From `near` at a centre to `far` at `radius` from it.
    Graded { centre: [f64; 2], radius: f64, near: [f64; 3], far: [f64; 3] },
    /// One of 1 to 16 sizes, each half as common as the one before.
    Tiered(Vec<[f64; 3]>),
    /// In even steps from the layout's first spot to its last.
    Stepped { first: [f64; 3], last: [f64; 3] },
}

impl Sizes {
    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        match *self {
            Self::Uniform(size) => check_size(size),
            Self::Varied { min: a, max: b } | Self::Stepped { first: a, last: b } => {
                check_size(a).and(check_size(b))
            }
            Self::Graded { centre, radius, near, far } => {
                check_points(&[centre])?;
                check_range("radius", radius, 0.01..=100_000.0)?;
                check_size(near).and(check_size(far))
            }
            Self::Tiered(ref tiers) => {
                check_range("the number of tiers", tiers.len(), 1..=16)?;
                tiers.iter().copied().try_for_each(check_size)
            }
        }
    }

    /// The size for a spot that is `along` its layout, from 0 to 1.
    pub(in crate::site) fn pick(&self, at: DVec2, along: f64, random: &mut Random) -> DVec3 {
        let between = |a: [f64; 3], b: [f64; 3], share: DVec3| {
            DVec3::from(a) + (DVec3::from(b) - DVec3::from(a)) * share
        };
        match *self {
            Self::Uniform(size) => size.into(),
            Self::Varied { min, max } => {
                let own = DVec3::new(random.share(), random.share(), random.share());
                between(min, max, 0.3 * own + 0.7 * random.share())
            }
            Self::Graded { centre, radius, near, far } => {
                between(near, far, DVec3::splat((at.distance(centre.into()) / radius).min(1.0)))
            }
            Self::Tiered(ref tiers) => {
                let ticket = 1 + (random.share() * f64::from((1 << tiers.len()) - 1)) as u32;
                tiers[tiers.len() - 1 - ticket.ilog2() as usize].into()
            }
            Self::Stepped { first, last } => between(first, last, DVec3::splat(along)),
        }
    }
}
