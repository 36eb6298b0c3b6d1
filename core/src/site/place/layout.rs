//! Where props may stand, and which way they face.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::plane::{length, resampled, yaw_towards};
use crate::geometry::random::Random;
use crate::recipe::whole;
use crate::site::earthworks::checked_path;
use crate::site::limits::MAX_PROPS;
use crate::site::survey::LandFeatures;
use crate::terrain::{check_coordinate, check_length, check_points};

/// A place and a yaw.
type Spot = (DVec2, f64);

/// An arrangement of spots. Points are `[x, z]`, and angles run from +x towards +z.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Layout {
    /// `count` columns and rows, turned as a whole by `yaw`.
    Grid {
        centre: [f64; 2],
        #[serde(deserialize_with = "whole")]
        count: [u32; 2],
        spacing: [f64; 2],
        #[serde(default)]
        yaw: f64,
    },
    /// A circle, facing its centre.
    Ring {
        centre: [f64; 2],
        radius: f64,
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    /// Part of a circle with both its ends, facing its centre.
    Arc {
        centre: [f64; 2],
        radius: f64,
        from: f64,
        to: f64,
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    /// A straight line with both its ends, facing along it.
    Line {
        from: [f64; 2],
        to: [f64; 2],
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    /// A line that swings `sway` metres to alternate sides, `bends` times.
    Winding {
        from: [f64; 2],
        to: [f64; 2],
        #[serde(deserialize_with = "whole")]
        count: u32,
        sway: f64,
        #[serde(deserialize_with = "whole")]
        bends: u32,
    },
    /// Anywhere on the site, facing any way.
    Scatter {
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    /// `count` spots within `radius` of each centre, facing it.
    Clusters {
        centres: Vec<[f64; 2]>,
        radius: f64,
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    /// `count` blocks with streets between them, each cut into `lots`. Lots on a street face it, and
    /// the others stay empty.
    Blocks {
        centre: [f64; 2],
        #[serde(deserialize_with = "whole")]
        count: [u32; 2],
        block: [f64; 2],
        street: f64,
        #[serde(deserialize_with = "whole")]
        lots: [u32; 2],
    },
    /// Both sides of a path, `offset` from it and facing it.
    Beside { path: Vec<[f64; 2]>, spacing: f64, offset: f64 },
    /// Likewise, along the lowest way through the terrain from −z to +z.
    Channel { spacing: f64, offset: f64 },
}

impl Layout {
    pub(super) fn spots(
        &self,
        survey: &LandFeatures,
        random: &mut Random,
    ) -> Result<Vec<Spot>, InvalidValue> {
        let spots = match *self {
            Self::Grid { centre, count, spacing, yaw } => {
                check_coordinate("yaw", yaw)?;
                let centre = point(centre)?;
                let turn = DVec2::from_angle(-yaw);
                lattice(count, lengths("spacing", spacing)?)?
                    .map(|at| (centre + turn.rotate(at), yaw))
                    .collect()
            }
            Self::Ring { centre, radius, count } => {
                arc(point(centre)?, radius, [0.0, TAU - TAU / f64::from(count.max(1))], count)?
            }
            Self::Arc { centre, radius, from, to, count } => {
                arc(point(centre)?, radius, [from, to], count)?
            }
            Self::Line { from, to, count } => winding([point(from)?, point(to)?], count, 0.0, 0)?,
            Self::Winding { from, to, count, sway, bends } => {
                winding([point(from)?, point(to)?], count, sway, bends)?
            }
            Self::Scatter { count } => {
                let site = [survey.centre - survey.half, survey.centre + survey.half];
                shares(count)?.map(|_| (random.in_box(site), random.angle())).collect()
            }
            Self::Clusters { ref centres, radius, count } => {
                check_points(centres)?;
                check_length("radius", radius)?;
                check_count(centres.len() as f64 * f64::from(count))?;
                let each =
                    centres.iter().flat_map(|&centre| (0..count).map(move |_| DVec2::from(centre)));
                each.map(|centre| (centre, random.in_disc(radius)))
                    .map(|(centre, out)| (centre + out, yaw_towards(-out)))
                    .collect()
            }
            Self::Blocks { centre, count, block, street, lots } => {
                check_length("street", street)?;
                blocks(point(centre)?, count, lengths("block", block)?, street, lots)?
            }
            Self::Beside { ref path, spacing, offset } => {
                beside(&checked_path(path)?, spacing, offset)?
            }
            Self::Channel { spacing, offset } => beside(&survey.floor, spacing, offset)?,
        };
        Ok(spots)
    }
}

fn point(point: [f64; 2]) -> Result<DVec2, InvalidValue> {
    check_points(&[point]).map(|()| point.into())
}

fn lengths(field: &'static str, pair: [f64; 2]) -> Result<DVec2, InvalidValue> {
    pair.iter().try_for_each(|&length| check_length(field, length)).map(|()| pair.into())
}

fn check_count(count: f64) -> Result<(), InvalidValue> {
    check_range("the layout's number of spots", count, 0.0..=MAX_PROPS as f64)
}

/// Evenly from 0 to 1.
fn shares(count: u32) -> Result<impl Iterator<Item = f64>, InvalidValue> {
    check_count(count.into())?;
    Ok((0..count).map(move |at| f64::from(at) / f64::from(count.max(2) - 1)))
}

/// Centred on the origin.
fn lattice(
    [columns, rows]: [u32; 2],
    spacing: DVec2,
) -> Result<impl Iterator<Item = DVec2> + Clone, InvalidValue> {
    check_count(f64::from(columns) * f64::from(rows))?;
    let middle = (DVec2::new(columns.into(), rows.into()) - 1.0) / 2.0;
    Ok((0..columns * rows).map(move |at| {
        (DVec2::new((at % columns).into(), (at / columns).into()) - middle) * spacing
    }))
}

fn arc(
    centre: DVec2,
    radius: f64,
    [from, to]: [f64; 2],
    count: u32,
) -> Result<Vec<Spot>, InvalidValue> {
    check_length("radius", radius)?;
    [from, to].iter().try_for_each(|&angle| check_coordinate("an angle", angle))?;
    let outwards = shares(count)?.map(|share| DVec2::from_angle(from + (to - from) * share));
    Ok(outwards.map(|out| (centre + out * radius, yaw_towards(-out))).collect())
}

fn winding(
    [from, to]: [DVec2; 2],
    count: u32,
    sway: f64,
    bends: u32,
) -> Result<Vec<Spot>, InvalidValue> {
    check_length("sway", sway)?;
    let side = (to - from).perp().normalize_or_zero() * sway;
    let turns = PI * f64::from(bends);
    let spot = |share: f64| {
        let swing = DVec2::from_angle(turns * share);
        (from.lerp(to, share) + side * swing.y, yaw_towards(to - from + side * turns * swing.x))
    };
    Ok(shares(count)?.map(spot).collect())
}

fn blocks(
    centre: DVec2,
    count: [u32; 2],
    block: DVec2,
    street: f64,
    lots: [u32; 2],
) -> Result<Vec<Spot>, InvalidValue> {
    check_count(count.iter().chain(&lots).map(|&each| f64::from(each)).product())?;
    let lot = block / DVec2::new(lots[0].into(), lots[1].into());
    let fronting = lattice(lots, lot)?.filter_map(|at| {
        let on_street = (at.abs() + lot * 0.75).cmpgt(block / 2.0);
        let out = if on_street.y { DVec2::Y * at.y.signum() } else { DVec2::X * at.x.signum() };
        on_street.any().then(|| (at, yaw_towards(out)))
    });
    let in_block =
        |middle: DVec2| fronting.clone().map(move |(at, yaw)| (centre + middle + at, yaw));
    Ok(lattice(count, block + street)?.flat_map(in_block).collect())
}

fn beside(path: &[DVec2], spacing: f64, offset: f64) -> Result<Vec<Spot>, InvalidValue> {
    check_range("spacing", spacing, 0.01..=100_000.0)?;
    check_length("offset", offset)?;
    check_count((2.0 * length(path) / spacing).ceil())?;
    let sides: &[f64] = if offset > 0.0 { &[1.0, -1.0] } else { &[1.0] };
    let points = resampled(path, spacing / 3.0);
    let stations = points.windows(3).step_by(3).flat_map(|around| {
        let across = (around[2] - around[0]).perp().normalize_or_zero();
        sides
            .iter()
            .map(move |&side| (around[1] + across * side * offset, yaw_towards(-across * side)))
    });
    Ok(stations.collect())
}
