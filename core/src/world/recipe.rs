//! A world as JSON.

use std::collections::BTreeMap;

use crate::InvalidValue;
use crate::city::{Kit, MaterialSwap, Settings};
use crate::error::check_range;
use crate::recipe::Version;
use crate::recipe::{json_methods, settings};
use crate::terrain::rolling_land;
use crate::terrain::{Source, check_coordinate};

/// Land, the towns on it, and how they are streamed.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Groundwork world")]
#[non_exhaustive]
pub struct Recipe {
    /// Where an editor finds the schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub(super) schema: Option<String>,
    version: Version,
    /// The shape `noise`, which is endless, or a heightmap, whose first sample is the origin. It is
    /// rolling noise unless given.
    #[serde(default = "rolling_land")]
    pub terrain: Source,
    /// How the land is divided.
    #[serde(default)]
    pub land: LandSettings,
    /// The towns. Its seed is the world's. It takes no `base`, `prune`, `threads` or `lots.centre`.
    #[serde(default)]
    pub city: Settings,
    /// Your own models, in place of the greybox.
    #[serde(default, skip_serializing_if = "Kit::is_empty")]
    pub kit: Kit,
    /// Materials to change, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(deserialize_with = "crate::recipe::unique_keys")]
    pub materials: BTreeMap<String, MaterialSwap>,
    /// Which tiles are kept loaded.
    #[serde(default)]
    pub streaming: StreamSettings,
}

settings! {
    /// How the land is divided.
    LandSettings {
        /// The side of a tile. It is rounded to whole cells, of which it must have 4 to 2,048.
        tile_size: f64 = 256.0, 16.0 to 4096.0;
        /// The distance between samples. A heightmap has its own. Cells over 5 m are subdivided.
        cell_size: f64 = 4.0, 0.5 to 32.0;
        /// Roughly the share of the land that is built up.
        towns: f64 = 0.3, 0.0 to 1.0;
        /// Roughly the distance from one town to the next.
        town_spacing: f64 = 2200.0, 500.0 to 50000.0;
        /// The distance between arterial roads in a town. In the country it is three times this.
        arterial_spacing: f64 = 380.0, 200.0 to 1000.0;
        /// The width of every arterial road, from 1 to 40. Unless it is given, each has its class's: an
        /// avenue's in a town, a major road's at its edge, and a country road's between towns.
        arterial_width: Option<f64> = None;
        /// The heights that get the colours of low and of high ground, if not the terrain's own.
        colour_range: Option<[f64; 2]> = None;
    }
}

settings! {
    /// Which tiles are kept loaded. Distances run from a focus to a tile's nearest point.
    StreamSettings {
        /// Tiles within this have all their detail, and colliders.
        near_radius: f64 = 320.0, 0.0 to 50000.0;
        /// Tiles within this are loaded, coarsely if they are not near. At most 32 tiles.
        far_radius: f64 = 900.0, 0.0 to 50000.0;
        /// Coarse land is drawn out to this, where there are no tiles. With 0 there is none.
        horizon: f64 = 4500.0, 0.0 to 50000.0;
        /// How much further off a tile must get before it is coarsened or dropped.
        hysteresis: f64 = 64.0, 0.0 to 4096.0;
        /// The furthest tiles are left out to stay within this. Those that may reach over a focus never are.
        memory_megabytes: f64 = 512.0, 0.0 to 1000000.0;
        /// Worker threads. With 0 it takes one fewer than the machine has cores, from 1 to 4.
        #[serde(deserialize_with = "crate::recipe::whole")]
        threads: u32 = 0, 0 to 64;
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            schema: None,
            version: Version::default(),
            terrain: rolling_land(),
            land: LandSettings::default(),
            city: Settings::default(),
            kit: Kit::default(),
            materials: BTreeMap::new(),
            streaming: StreamSettings::default(),
        }
    }
}

impl Recipe {
    json_methods!();

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        self.land.check_ranges().and(self.streaming.check_ranges()).and(self.city.validate())?;
        self.land
            .colour_range
            .iter()
            .flatten()
            .try_for_each(|&y| check_coordinate("colour_range", y))?;
        self.land
            .arterial_width
            .map_or(Ok(()), |width| check_range("arterial_width", width, 1.0..=40.0))?;
        let whole_city_only = [
            ("base", self.city.base.is_some()),
            ("city.threads", self.city.threads != 0),
            ("prune", self.city.prune),
            ("centre", self.city.lots.centre.is_some()),
        ];
        if let Some(&(field, _)) = whole_city_only.iter().find(|each| each.1) {
            return Err(InvalidValue::new(field, "set", "left out of a world or a tiled city"));
        }
        Ok(())
    }
}
