//! How a recipe names its ground.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files::OpenHeightmap;
use super::{FileError, GridSize, Heightfield, Noise, ReadOptions, Shape, Terrain};
use crate::{Files, InvalidValue, Job, RecipeError};

/// Where a recipe's heights come from.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Source {
    /// A landform, baked at the recipe's size.
    Shape(Shape),
    /// A heightmap, which has its own size.
    Heightmap {
        /// Its path, from the recipe's folder.
        file: String,
        /// What the file does not say itself.
        #[serde(default)]
        options: ReadOptions,
    },
}

impl Source {
    /// Bakes a shape at `[width, depth]`, or reads a heightmap. Before either, `admit` may refuse the
    /// size that it will have.
    pub(crate) fn heightfield(
        &self,
        [width, depth]: [f64; 2],
        cell_size: f64,
        seed: u64,
        files: &dyn Files,
        admit: impl FnOnce(GridSize) -> Result<(), InvalidValue>,
        job: Job,
    ) -> Result<Heightfield, RecipeError> {
        match self {
            Self::Shape(shape) => {
                let terrain = Terrain { shape: *shape, width, depth, cell_size, seed };
                admit(terrain.size()?)?;
                Ok(terrain.bake(job)?)
            }
            Self::Heightmap { file, options } => {
                let failed = |error| match error {
                    FileError::Io { path, cause } => RecipeError::file(&path, cause),
                    other => RecipeError::file(file, other),
                };
                let heightmap = OpenHeightmap::in_files(files, file, options).map_err(failed)?;
                admit(heightmap.size())?;
                Ok(heightmap.read().map_err(failed)?.field)
            }
        }
    }
}

/// The land of a recipe that names none.
pub(crate) fn rolling_land() -> Source {
    Source::Shape(Shape::Noise {
        noise: Noise { wavelength: 650.0, octaves: 4, ..Noise::default() },
        amplitude: 36.0,
    })
}
