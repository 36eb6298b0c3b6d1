//! The first stage of a site, in which the ground can be cut and no prop exists.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Stage;
use super::limits::{MAX_SIDE, MAX_TRACKS};
use super::track::Track;
use crate::InvalidValue;
use crate::error::check_range;
use crate::terrain::{Heightfield, check_coordinate, check_points};

/// A change to the ground. Points are `[x, z]`, and the ground eases back over `blend` metres.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Cut {
    /// Levels a turned rectangle at `y`, or at its centre's height.
    Pad {
        centre: [f64; 2],
        size: [f64; 2],
        #[serde(default)]
        yaw: f64,
        y: Option<f64>,
        blend: f64,
    },
    /// Levels a disc likewise.
    Level { centre: [f64; 2], radius: f64, y: Option<f64>, blend: f64 },
    /// Grades a network of paths to one level. Do it before carving a river, or they dam it.
    Grade { paths: Vec<Vec<[f64; 2]>>, width: f64, y: f64, blend: f64 },
    /// Cuts a track that follows the land along a path, never too steep to walk.
    Track { path: Vec<[f64; 2]>, width: f64 },
    /// Carves a channel down to a bed at `y`.
    Channel { path: Vec<[f64; 2]>, width: f64, y: f64, blend: f64 },
    /// Turns slopes into treads `step` apart. `riser` is the share of the run that climbs.
    Terrace { step: f64, riser: f64 },
}

/// Ground that is still being cut. Props need a [`Stage`], and [`settle`](Self::settle) gives one only
/// in exchange for this, so no prop is measured against ground that later moves.
///
/// ```compile_fail,E0382
/// # use groundwork_core::site::{Cut, Earthworks};
/// # fn build(mut works: Earthworks) {
/// let stage = works.settle();
/// works.cut(&Cut::Terrace { step: 2.0, riser: 0.3 });
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Earthworks {
    pub(super) terrain: Heightfield,
    pub(super) seed: u64,
    pub(super) water_level: Option<f64>,
    pub(super) tracks: Vec<Track>,
    /// The metres of track that [`cut`](Self::cut) has made.
    track_length: f64,
}

impl Earthworks {
    /// Starts from ground of at most 2,048 m a side. The seed drives every later choice.
    pub fn new(terrain: Heightfield, seed: u64) -> Result<Self, InvalidValue> {
        let [min, max] = terrain.corners();
        check_range("the terrain's side", (max - min).max_element(), 1.0..=MAX_SIDE)?;
        Ok(Self { terrain, seed, water_level: None, tracks: Vec::new(), track_length: 0.0 })
    }

    /// The ground as it is so far.
    pub fn terrain(&self) -> &Heightfield {
        &self.terrain
    }

    /// Covers all ground under `level` with water.
    pub fn flood(&mut self, level: f64) -> Result<(), InvalidValue> {
        check_coordinate("water_level", level).map(|()| self.water_level = Some(level))
    }

    /// Makes one cut. An error changes nothing.
    pub fn cut(&mut self, cut: &Cut) -> Result<(), InvalidValue> {
        let height =
            |y: Option<f64>, at: [f64; 2]| y.unwrap_or(self.terrain.height_near(at.into()));
        match *cut {
            Cut::Pad { centre, size, yaw, y, blend } => {
                let y = height(y, centre);
                self.terrain.flatten_pad(centre, size, yaw, y, blend)
            }
            Cut::Level { centre, radius, y, blend } => {
                let y = height(y, centre);
                self.terrain.level(centre, radius, y, blend)
            }
            Cut::Grade { ref paths, width, y, blend } => self.terrain.grade(paths, width, y, blend),
            Cut::Track { ref path, width } => {
                check_range("width", width, 0.01..=100.0)?;
                let path = checked_path(path)?;
                let total = self.track_length + crate::geometry::plane::length(&path);
                check_range("the length of all tracks", total, 0.0..=MAX_TRACKS)?;
                self.track_length = total;
                self.cut_track(&path, width);
                Ok(())
            }
            Cut::Channel { ref path, width, y, blend } => {
                self.terrain.carve_channel(path, width, y, blend)
            }
            Cut::Terrace { step, riser } => self.terrain.terrace(step, riser),
        }
    }

    /// Ends the cutting.
    pub fn settle(self) -> Stage {
        Stage::new(self)
    }

    /// Levels a disc at its centre's height, clear of any water, and returns that height.
    pub(super) fn clearing(&mut self, centre: DVec2, radius: f64) -> Result<f64, InvalidValue> {
        let y = self.dry_height(centre);
        self.terrain.level(centre.into(), radius, y, 0.5 * radius + 2.0).map(|()| y)
    }

    pub(super) fn dry_height(&self, point: DVec2) -> f64 {
        self.terrain.height_near(point).max(self.water_level.map_or(f64::MIN, |level| level + 0.45))
    }
}

pub(super) fn checked_path(path: &[[f64; 2]]) -> Result<Vec<DVec2>, InvalidValue> {
    check_points(path)?;
    let mut path: Vec<_> = path.iter().copied().map(DVec2::from).collect();
    path.dedup();
    check_range("the length of path", crate::geometry::plane::length(&path), 0.01..=50_000.0)?;
    Ok(path)
}
