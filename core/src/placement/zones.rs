//! What each part of a town is for.

use std::fmt;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, polygon_contains, sides};
use crate::geometry::random::Luck;
use crate::roads::{Block, RoadClass};
use crate::terrain::{check_length, check_points};

// Centrality runs from 0 in the outskirts to 1 downtown.
const CENTRE_FROM: f64 = 0.58;
const SQUARES_FROM: f64 = 0.5;
const WORKS_UP_TO: f64 = 0.3;
/// Shops line an avenue, a major road and any street from these.
const SHOPS_FROM: [f64; 3] = [0.12, 0.36, 0.5];

/// A block is left open if it holds a point of a jittered lattice with this pitch, in metres. Outside
/// the centre only a share of the points count.
const OPEN_PITCH: f64 = 220.0;
const PARK_SHARE: f64 = 0.5;
/// Works stand within a distance of the points of a wider one.
const WORKS_PITCH: f64 = 480.0;
const WORKS_RADIUS: f64 = 70.0;

// In square metres.
const LARGEST_OPEN_BLOCK: f64 = 9000.0;
/// The middle of a larger block is open country.
const LARGEST_TOWN_BLOCK: f64 = 40_000.0;

/// What some land is for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Zone {
    /// Tall buildings that stand wall to wall, on paved ground.
    Centre,
    /// Low buildings at the back of the pavement.
    Shop,
    /// Houses with gardens.
    #[default]
    House,
    /// Wide, low sheds.
    Works,
    /// Grass and trees, with no buildings.
    Park,
    /// Paved ground, with no buildings.
    Square,
    /// The land outside a town.
    Country,
}

impl Zone {
    /// Each zone, in order.
    pub const ALL: [Self; 7] = [
        Self::Centre,
        Self::Shop,
        Self::House,
        Self::Works,
        Self::Park,
        Self::Square,
        Self::Country,
    ];

    pub(crate) fn has_buildings(self) -> bool {
        self <= Self::Works
    }

    pub(crate) fn is_paved(self) -> bool {
        matches!(self, Self::Centre | Self::Square)
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Land that the designer has given a zone: all within `radius` of some points, or inside them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ZonePatch {
    /// What it is for.
    pub zone: Zone,
    /// Up to 1,024 `[x, z]` points. With no radius, they are the corners of a polygon.
    pub points: Vec<[f64; 2]>,
    /// The radius of a disc round each point.
    #[serde(default)]
    pub radius: f64,
}

impl ZonePatch {
    /// One disc.
    pub fn disc(zone: Zone, centre: [f64; 2], radius: f64) -> Self {
        Self { zone, points: vec![centre], radius }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check_points(&self.points).and(check_length("a zone's radius", self.radius))?;
        let least = if self.radius > 0.0 { 1 } else { 3 };
        check_range("the number of a zone's points", self.points.len(), least..=1024)
    }

    fn contains(&self, point: DVec2) -> bool {
        match self.radius {
            0.0 => polygon_contains(
                sides(&self.points).map(|(from, to)| (from.into(), to.into())),
                point,
            ),
            radius => self
                .points
                .iter()
                .any(|&centre| point.distance_squared(centre.into()) < radius * radius),
        }
    }
}

/// Gives zones by place alone, so that they stay when a town is edited or kept.
#[derive(Clone, Copy)]
pub(crate) struct Zoning<'a> {
    /// A later one covers an earlier.
    pub patches: &'a [ZonePatch],
    /// From 0 in the outskirts to 1 downtown.
    pub centrality: &'a (dyn Fn(DVec2) -> f64 + Sync),
}

/// The points of a jittered lattice in the cells that a box touches, each with a share from 0 to 1.
fn lattice_in([min, max]: [DVec2; 2], pitch: f64) -> impl Iterator<Item = (DVec2, f64)> {
    let [first, last] = [min, max].map(|corner| (corner / pitch).floor().as_ivec2());
    let cells = (first.y..=last.y)
        .flat_map(move |z| (first.x..=last.x).map(move |x| DVec2::new(x.into(), z.into())));
    cells.map(move |cell| {
        let mut luck = Luck::at(pitch.to_bits(), cell);
        ((cell + 0.2 + 0.6 * DVec2::new(luck.share(), luck.share())) * pitch, luck.share())
    })
}

impl Zoning<'_> {
    pub(crate) fn painted(&self, point: DVec2) -> Option<Zone> {
        self.patches.iter().rev().find(|patch| patch.contains(point)).map(|patch| patch.zone)
    }

    pub(crate) fn of_block(&self, block: &Block) -> Zone {
        let around = block.bounds();
        let middle = around[0].midpoint(around[1]);
        let area = block.area();
        let centrality = (self.centrality)(middle);
        let is_open = || {
            let share = if centrality > SQUARES_FROM { 1.0 } else { PARK_SHARE };
            area < LARGEST_OPEN_BLOCK
                && lattice_in(around, OPEN_PITCH)
                    .any(|(point, luck)| luck < share && block.contains(point))
        };
        let has_works = || {
            let near = [middle - WORKS_RADIUS, middle + WORKS_RADIUS];
            lattice_in(near, WORKS_PITCH).any(|(point, _)| point.distance(middle) < WORKS_RADIUS)
        };
        match self.painted(middle) {
            _ if area > LARGEST_TOWN_BLOCK => Zone::Country,
            Some(zone) => zone,
            None if is_open() => {
                if centrality > SQUARES_FROM {
                    Zone::Square
                } else {
                    Zone::Park
                }
            }
            None if centrality > CENTRE_FROM => Zone::Centre,
            None if centrality < WORKS_UP_TO && has_works() => Zone::Works,
            None => Zone::House,
        }
    }

    /// For a lot on a road of some class, in a block of some zone.
    pub(crate) fn of_lot(&self, point: DVec2, class: RoadClass, block: Zone) -> Zone {
        let shops_from = match class {
            RoadClass::Avenue => SHOPS_FROM[0],
            RoadClass::Major => SHOPS_FROM[1],
            _ => SHOPS_FROM[2],
        };
        self.painted(point).unwrap_or_else(|| match block {
            Zone::House | Zone::Country if (self.centrality)(point) > shops_from => Zone::Shop,
            Zone::Country => Zone::House,
            other => other,
        })
    }
}

/// Finds the zone of the block that a point is in.
pub(crate) struct BlockMap<'a> {
    all: Grid<(&'a Block, Zone)>,
    paved: Grid<&'a Block>,
}

impl<'a> BlockMap<'a> {
    pub(crate) fn new(blocks: impl Iterator<Item = &'a Block> + Clone, zoning: Zoning) -> Self {
        let around = bounds(&Vec::from_iter(blocks.clone().flat_map(Block::bounds)));
        let mut map = Self { all: Grid::new(around, 32.0), paved: Grid::new(around, 32.0) };
        for (block, zone) in blocks
            .map(|block| (block, zoning.of_block(block)))
            .filter(|each| each.1 != Zone::Country)
        {
            map.all.insert(block.bounds(), (block, zone));
            zone.is_paved().then(|| map.paved.insert(block.bounds(), block));
        }
        map
    }

    pub(crate) fn zone_at(&self, point: DVec2) -> Zone {
        self.all
            .near([point; 2], 0.0)
            .find(|(block, _)| block.contains(point))
            .map_or(Zone::Country, |each| each.1)
    }

    pub(crate) fn is_paved(&self, point: DVec2) -> bool {
        self.paved.near([point; 2], 0.0).any(|block| block.contains(point))
    }
}
