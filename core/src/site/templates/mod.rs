//! The six templates: each a landform, and a foreground that goes on any landform.

mod basin;
mod canyon;
mod city;
mod common;
mod hills;
mod plains;
mod walled_town;

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::survey::LandFeatures;
use super::{Earthworks, Stage};
use crate::InvalidValue;
use crate::geometry::random::Random;
use crate::terrain::{MeshOptions, Shape};

/// A landform, and what usually stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Template {
    /// Level, rippled ground, with farms along a track.
    Plains,
    /// Rolling ground, with towers on its ridges and homes in its hollows.
    Hills,
    /// A dish, with hamlets on terraces round a lake.
    Basin,
    /// A winding channel, with a chain of houses along its floor.
    Canyon,
    /// A plateau, with a rampart, gates and spokes.
    WalledTown,
    /// Graded streets and a river, with bridges, a flyover and dense quarters.
    City,
}

/// Which template's props and cuts a site gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the rest are the templates")]
pub enum Foreground {
    /// That of the landform's own template.
    #[default]
    Own,
    /// Bare ground.
    None,
    Plains,
    Hills,
    Basin,
    Canyon,
    WalledTown,
    City,
}

/// The second half of a foreground, which runs once the ground has settled.
pub(super) type PlaceProps = Box<dyn FnOnce(&mut Stage) -> Result<(), InvalidValue>>;

impl Template {
    /// Every template.
    pub const ALL: [Self; 6] =
        [Self::Plains, Self::Hills, Self::Basin, Self::Canyon, Self::WalledTown, Self::City];

    /// Its name in recipes and on the command line.
    pub fn name(self) -> &'static str {
        ["plains", "hills", "basin", "canyon", "walled_town", "city"][self as usize]
    }

    pub(super) fn shape(self, size: f64) -> Shape {
        match self {
            Self::Plains => Shape::Flat { ripple: (0.008 * size).min(2.5) },
            Self::Hills => Shape::Hills { relief: (0.15 * size).min(90.0), crest: 0.4 },
            Self::Basin => Shape::Bowl { depth: (4.0 + 0.09 * size).min(70.0) },
            Self::Canyon => {
                Shape::Canyon { depth: (5.0 + 0.09 * size).min(55.0), floor: 0.08 + 13.0 / size }
            }
            Self::WalledTown => Shape::Mound { height: (0.06 * size).min(45.0), top: 0.6 },
            Self::City => Shape::Flat { ripple: 0.5 },
        }
    }

    pub(super) fn ground_colours(self) -> MeshOptions {
        let own = MeshOptions::default();
        match self {
            Self::Canyon => MeshOptions {
                low: [0.66, 0.52, 0.33],
                high: [0.46, 0.22, 0.10],
                rock: [0.34, 0.12, 0.06],
                ..own
            },
            Self::Plains => {
                MeshOptions { low: [0.17, 0.28, 0.07], high: [0.42, 0.42, 0.13], ..own }
            }
            _ => own,
        }
    }

    /// Makes the foreground's cuts, and returns the rest of its work.
    pub(super) fn cut(self, works: &mut Earthworks) -> Result<PlaceProps, InvalidValue> {
        let [_, top] = works.terrain().height_range();
        if let Some(level) = works.water_level.filter(|&level| level >= top) {
            let allowed = format!("under the highest ground, at {top:.2} m");
            return Err(InvalidValue::new("water_level", level, allowed));
        }
        let survey = LandFeatures::of(works.terrain());
        let random = Random::new(works.seed, self.name());
        let cut = match self {
            Self::Plains => plains::cut,
            Self::Hills => hills::cut,
            Self::Basin => basin::cut,
            Self::Canyon => canyon::cut,
            Self::WalledTown => walled_town::cut,
            Self::City => city::cut,
        };
        let furnish = cut(works, &survey, random)?;
        works.mend_tracks();
        Ok(furnish)
    }
}

impl FromStr for Template {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        Self::ALL.into_iter().find(|template| template.name() == name).ok_or_else(|| {
            let allowed = format!("one of {}", Self::ALL.map(Self::name).join(", "));
            InvalidValue::new("the template", format!("\"{name}\""), allowed)
        })
    }
}

impl From<Template> for Foreground {
    fn from(template: Template) -> Self {
        [Self::Plains, Self::Hills, Self::Basin, Self::Canyon, Self::WalledTown, Self::City]
            [template as usize]
    }
}

impl Foreground {
    pub(super) fn on(self, landform: Template) -> Option<Template> {
        let named = Template::ALL.into_iter().find(|&template| self == template.into());
        named.or((self == Self::Own).then_some(landform))
    }
}
