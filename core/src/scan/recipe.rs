//! What to scan, and how finely.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::frames;
use crate::error::check_range;
use crate::recipe::{Version, json_methods, whole};
use crate::{Files, InvalidValue};

const TRIANGLES_PER_SQUARE_METRE: f32 = 150.0;
/// What a small scan may have, however little surface it has.
const LEAST_DEFAULT_BUDGET: usize = 10_000;

/// A scanned room.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    version: Version,
    /// A `transforms.json` of depth frames, or a `.ply` point cloud, from the recipe's folder.
    pub input: String,
    /// The input's axis that points up. Without it, the floor is found, levelled and put at y = 0.
    #[serde(default)]
    pub up: Option<Up>,
    /// The metres in one unit of depth, or of a cloud's coordinates: 0.000001 to 1,000. Without it, a
    /// PNG holds millimetres and the others metres.
    #[serde(default)]
    pub unit: Option<f64>,
    /// The finest detail in metres: 0.005 to 0.5. Without it, it is 0.025, or more for a sparse cloud.
    #[serde(default)]
    pub voxel_size: Option<f64>,
    /// Depth beyond this many metres is taken for sky: 0.5 to 100.
    #[serde(default = "default_max_depth")]
    pub max_depth: f64,
    /// The budget of triangles, from 100. With 0, it is 150 for each square metre of surface.
    #[serde(default, deserialize_with = "whole")]
    pub max_triangles: u32,
    /// Threads that share the work, up to 64, or 0 for one on each core. The result is the same.
    #[serde(default, deserialize_with = "whole")]
    pub threads: u32,
}

/// An axis of a scan's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    /// The level keeps the input's coordinates.
    Y,
    /// The input's (x, y, z) becomes the level's (x, z, -y).
    Z,
}

impl Up {
    pub(super) fn direction(self) -> DVec3 {
        match self {
            Self::Y => DVec3::Y,
            Self::Z => DVec3::Z,
        }
    }
}

fn default_max_depth() -> f64 {
    20.0
}

impl Recipe {
    /// The voxel size in metres, where none is given.
    pub(super) const VOXEL_SIZE: f64 = 0.025;

    /// One with every setting at its default.
    pub fn new(input: impl Into<String>) -> Self {
        Self {
            version: Version::default(),
            input: input.into(),
            up: None,
            unit: None,
            voxel_size: None,
            max_depth: default_max_depth(),
            max_triangles: 0,
            threads: 0,
        }
    }

    json_methods!();

    /// The input and the pictures that it names, which a game must ship with the recipe. There are
    /// none if the input is no scan.
    pub fn files(&self, files: &dyn Files) -> Vec<String> {
        let pictures =
            if self.has_extension(".json") { frames::pictures(self, files) } else { Vec::new() };
        let is_scan = self.is_cloud() || !pictures.is_empty();
        is_scan.then(|| self.input.clone()).into_iter().chain(pictures).collect()
    }

    pub(super) fn is_cloud(&self) -> bool {
        self.has_extension(".ply")
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.input.to_ascii_lowercase().ends_with(extension)
    }

    pub(super) fn triangle_budget(&self, area: f32) -> usize {
        match self.max_triangles {
            0 => ((TRIANGLES_PER_SQUARE_METRE * area) as usize).max(LEAST_DEFAULT_BUDGET),
            given => given as usize,
        }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        if !self.is_cloud() && !self.has_extension(".json") {
            let allowed = "a transforms.json or a .ply file";
            return Err(InvalidValue::new("input", format!("{:?}", self.input), allowed));
        }
        self.unit.map_or(Ok(()), |unit| check_range("unit", unit, 1e-6..=1e3))?;
        self.voxel_size.map_or(Ok(()), |size| check_range("voxel_size", size, 0.005..=0.5))?;
        check_range("max_depth", self.max_depth, 0.5..=100.0)?;
        if self.max_triangles != 0 {
            check_range("max_triangles", self.max_triangles, 100..=u32::MAX)?;
        }
        check_range("threads", self.threads, 0..=64)
    }
}
