//! Writes a range of a world's tiles into a folder, and never joins them to another world's.
//!
//! Each tile's file says which recipe, heights and release made it, so machines can share a folder or
//! merge theirs with no coordination.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::arterials::Arterials;
use super::{Detail, Recipe, StreamSettings, TileError, TileMaker};
use crate::level::Findings;
use crate::model::{Instance, Model};
use crate::output::{TemporaryFolder, checksum};
use crate::terrain::{Heightfield, Source};
use crate::threads::Pool;
use crate::{Files, Folder, InvalidValue, Job, OutputError, Problem, RecipeError};

const MAX_TILES: f64 = 1e6;

/// Going down strips this many metres wide keeps the districts that neighbours share in the cache.
const STRIP_WIDTH: f64 = 4096.0;

/// In a GLB, the length of the JSON is the fourth word, and the JSON follows the fifth.
const GLB_HEADER_BYTES: usize = 20;
const MAX_JSON_BYTES: u64 = 256 << 20;

/// A world that is written to files, one GLB for each tile.
pub struct Bake {
    maker: TileMaker,
    stamp: Stamp,
}

/// What made a tile. It is in the extras of the file's `asset`.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct Stamp {
    release: String,
    /// Checksums.
    recipe: String,
    heights: Option<String>,
}

/// What a bake did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeReport {
    /// The tiles that were written.
    pub baked: usize,
    /// Those that were there already.
    pub skipped: usize,
    /// What the city check found in those that were written.
    pub problems: Vec<Problem>,
}

/// Why a bake stopped. The tiles that it wrote are whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// The folder holds a tile that would not meet the new ones. Nothing was written.
    #[error("{} {cause}, so it would not meet the new tiles: bake into an empty folder", path.display())]
    OtherWorld {
        /// The tile's file.
        path: PathBuf,
        /// How it differs.
        cause: String,
    },
    /// The range is refused, or a tile could not be made.
    #[error(transparent)]
    Tile(#[from] TileError),
    /// A file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
}

impl From<InvalidValue> for BakeError {
    fn from(error: InvalidValue) -> Self {
        Self::Tile(error.into())
    }
}

impl Bake {
    /// Reads the recipe's heightmap from `files`, if it has one.
    pub fn new(recipe: &Recipe, files: &dyn Files) -> Result<Self, RecipeError> {
        let maker = TileMaker::new(recipe, files, None)?;
        let heights = maker.land.heightmap.as_deref().map(checksum_of_heights);
        Ok(Self { stamp: Stamp::new(recipe, &maker.settings.look().contents(), heights), maker })
    }

    /// The side of a tile.
    pub fn tile_size(&self) -> f64 {
        self.maker.tile_size()
    }

    /// Writes `tile_X_Z.glb` for each tile from `first` to `last` that the folder lacks. With 0
    /// `threads` it uses every core.
    pub fn write(
        &self,
        [first, last]: [[i32; 2]; 2],
        folder: &Path,
        threads: usize,
        job: Job,
    ) -> Result<BakeReport, BakeError> {
        let (there, missing): (Vec<_>, Vec<_>) =
            self.tiles_between(first, last)?.into_iter().partition(|&tile| is_in(folder, tile));
        let pool = Pool::new(threads)?;
        self.check_folder([first, last], folder, &pool, job.quiet())?;

        let stage = TemporaryFolder::new(folder).map_err(OutputError::at(folder))?;
        let totals = Mutex::new((Findings::default(), Arterials::default(), BTreeMap::new()));
        pool.for_each(missing.iter(), job, |&coordinates| -> Result<(), BakeError> {
            let quiet = job.quiet();
            let unmeshed = self.maker.plan_and_carve(coordinates, quiet)?;
            let findings = unmeshed.findings(&self.maker, quiet).map_err(TileError::from)?;
            let tile = self.maker.mesh(unmeshed, Detail::Near, quiet)?;
            let glb = tile.model().to_glb_with_extras(Some(json!({ "bake": self.stamp })))?;
            let path = path_of(folder, tile.coordinates);
            stage
                .put(&glb)
                .and_then(|file| fs::rename(file, &path))
                .map_err(OutputError::at(&path))?;

            let (all_findings, arterials, unmet) = &mut *totals.lock();
            *all_findings = std::mem::take(all_findings).with(findings);
            unmet.extend((!tile.problems.is_empty()).then_some((coordinates, tile.problems)));
            *arterials = arterials.with(tile.arterials);
            Ok(())
        })
        .map_err(TileError::from)??;

        let (findings, arterials, unmet) = totals.into_inner();
        let middle = self.maker.corners(first)[0].midpoint(self.maker.corners(last)[1]);
        let mut problems = Vec::from_iter(self.maker.land.gap_warning());
        // The tiles that were skipped may have roads.
        problems.extend(arterials.problem(middle).filter(|_| there.is_empty()));
        for problem in unmet.into_values().flatten() {
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
        problems.extend(findings.problems());
        Ok(BakeReport { baked: missing.len(), skipped: there.len(), problems })
    }

    fn tiles_between(
        &self,
        first: [i32; 2],
        last: [i32; 2],
    ) -> Result<Vec<[i32; 2]>, InvalidValue> {
        let refuse =
            |found: String, allowed: String| InvalidValue::new("the range", found, allowed);
        let sides = [0, 1].map(|axis| f64::from(last[axis]) - f64::from(first[axis]) + 1.0);
        let range = format!("from {first:?} to {last:?}");
        if sides.iter().any(|&side| side < 1.0) {
            return Err(refuse(range, "from its least tile to its greatest".into()));
        }
        if sides[0] * sides[1] > MAX_TILES {
            return Err(refuse(
                format!("{} tiles", sides[0] * sides[1]),
                format!("at most {MAX_TILES}"),
            ));
        }
        let across = ((STRIP_WIDTH / self.tile_size()) as i32).max(1);
        let mut tiles = Vec::new();
        for left in (first[0]..=last[0]).step_by(across as usize) {
            let right = left.saturating_add(across - 1).min(last[0]);
            for z in first[1]..=last[1] {
                tiles.extend(
                    (left..=right).map(|x| [x, z]).filter(|&tile| self.maker.has_tile(tile)),
                );
            }
        }
        if tiles.is_empty() {
            Err(refuse(range, "partly inside the world".into()))
        } else {
            Ok(tiles)
        }
    }

    /// Checks the tiles in and around a range. If there are none, any one other stands for the folder,
    /// since each earlier bake has checked it in the same way.
    fn check_folder(
        &self,
        [first, last]: [[i32; 2]; 2],
        folder: &Path,
        pool: &Pool,
        job: Job,
    ) -> Result<(), BakeError> {
        let around = |axis: usize| first[axis].saturating_sub(1)..=last[axis].saturating_add(1);
        let near = around(1).flat_map(|z| around(0).map(move |x| [x, z]));
        let mut tiles = Vec::from_iter(near.filter(|&tile| is_in(folder, tile)));
        if tiles.is_empty() {
            let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
            tiles.extend(entries.find_map(|entry| coordinates_of(entry.file_name().to_str()?)));
        }
        pool.for_each(tiles.into_iter(), job, |tile| {
            let path = path_of(folder, tile);
            let cause = self.difference(&path, tile, job)?;
            cause.map_or(Ok(()), |cause| Err(BakeError::OtherWorld { path, cause }))
        })
        .map_err(TileError::from)?
    }

    /// Why a file is not this world's tile.
    fn difference(
        &self,
        path: &Path,
        tile: [i32; 2],
        job: Job,
    ) -> Result<Option<String>, BakeError> {
        let cause = match Stamp::read(path).ok() {
            Some(stamp) if stamp == self.stamp => return Ok(None),
            Some(stamp) if stamp.release != self.stamp.release => {
                format!("was baked by release {:.20}", stamp.release)
            }
            Some(stamp) if stamp.recipe != self.stamp.recipe => {
                "was baked from another recipe or seed".into()
            }
            Some(_) => "was baked from other heights".into(),
            // Release 0.1.0 left no stamp, so the tile is made again to compare.
            None if self.maker.has_tile(tile) && self.would_make(path, tile, job)? => {
                return Ok(None);
            }
            None => "is not the tile that this recipe and release make".into(),
        };
        Ok(Some(cause))
    }

    /// Whether a file has the shapes of this world's tile. Its pictures may be compressed in another way.
    fn would_make(&self, path: &Path, tile: [i32; 2], job: Job) -> Result<bool, BakeError> {
        let Ok(found) = Model::read(&path.to_string_lossy(), &Folder::default()) else {
            return Ok(false);
        };
        let tile = self.maker.tile(tile, Detail::Near, job)?;
        let made = tile.model();
        let is_same = |(a, b): (&Instance, &Instance)| {
            a.position.abs_diff_eq(b.position, 1e-6)
                && found.meshes[a.mesh].positions == made.meshes[b.mesh].positions
        };
        let mut pairs = found.instances.iter().zip(&made.instances);
        Ok(found.instances.len() == made.instances.len() && pairs.all(is_same))
    }
}

impl Stamp {
    fn new(recipe: &Recipe, art: &[u8], heights: Option<String>) -> Self {
        // What does not shape a tile is left out, the heightmap's name included.
        let mut shaping = recipe.clone();
        shaping.schema = None;
        shaping.streaming = StreamSettings::default();
        if let Source::Heightmap { file, options } = &mut shaping.terrain {
            file.clear();
            *options = <_>::default();
        }
        let recipe = checksum(&[shaping.to_json().as_bytes(), art].concat());
        Self { release: env!("CARGO_PKG_VERSION").into(), recipe, heights }
    }

    fn read(path: &Path) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Document {
            asset: Asset,
        }
        #[derive(Deserialize)]
        struct Asset {
            extras: Extras,
        }
        #[derive(Deserialize)]
        struct Extras {
            bake: Stamp,
        }

        let mut file = crate::files::open_file(path)?;
        let mut header = [[0; 4]; GLB_HEADER_BYTES / 4];
        file.read_exact(header.as_flattened_mut())?;
        let length = u64::from(u32::from_le_bytes(header[3])).min(MAX_JSON_BYTES);
        let document: Document = serde_json::from_reader(io::BufReader::new(file.take(length)))?;
        Ok(document.asset.extras.bake)
    }
}

fn checksum_of_heights(field: &Heightfield) -> String {
    let heights = checksum(bytemuck::cast_slice(field.heights()));
    checksum(format!("{} {} {heights}", field.columns(), field.cell_size()).as_bytes())
}

fn path_of(folder: &Path, [x, z]: [i32; 2]) -> PathBuf {
    folder.join(format!("tile_{x}_{z}.glb"))
}

fn coordinates_of(name: &str) -> Option<[i32; 2]> {
    let (x, z) = name.strip_prefix("tile_")?.strip_suffix(".glb")?.split_once('_')?;
    Some([x.parse().ok()?, z.parse().ok()?]).filter(|&tile| path_of("".as_ref(), tile) == *name)
}

/// Whatever has a tile's name counts, so that nothing is ever written over.
fn is_in(folder: &Path, tile: [i32; 2]) -> bool {
    path_of(folder, tile).symlink_metadata().is_ok()
}
