//! A folder of tiles holds one world.

use std::fs;
use std::path::Path;

use groundwork_core::model::Model;
use groundwork_core::terrain::{Heightfield, ReadOptions, Source};
use groundwork_core::world::{Bake, BakeError, Detail, Recipe, TileMaker};
use groundwork_core::{Folder, Job};
use tempfile::tempdir;

use crate::recipe;

/// Bakes some of the first row, and returns how many tiles were written and skipped.
fn bake(recipe: &Recipe, [first, last]: [i32; 2], folder: &Path) -> Result<[usize; 2], BakeError> {
    let bake = Bake::new(recipe, &Folder(folder.into())).unwrap();
    let report = bake.write([[first, 0], [last, 0]], folder, 1, Job::default())?;
    Ok([report.baked, report.skipped])
}

fn assert_refused(recipe: &Recipe, column: i32, folder: &Path, words: &str) {
    let error = bake(recipe, [column; 2], folder).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
    assert!(!folder.join(format!("tile_{column}_0.glb")).exists());
}

#[test]
fn another_seed_is_refused_near_or_far_but_other_streaming_is_the_same_world() {
    let folder = tempdir().unwrap();
    bake(&recipe(1), [0, 0], folder.path()).unwrap();
    for column in [1, 40] {
        assert_refused(&recipe(2), column, folder.path(), "another recipe or seed");
    }
    let mut same = recipe(1);
    same.streaming.far_radius = 900.0;
    assert_eq!(bake(&same, [0, 1], folder.path()).unwrap(), [1, 1]);
}

#[test]
fn a_heightmap_that_has_changed_under_its_name_is_refused() {
    let (folder, mut recipe) = (tempdir().unwrap(), recipe(1));
    recipe.terrain = Source::Heightmap { file: "land.asc".into(), options: ReadOptions::default() };
    let save = |y: f32| {
        let land = Heightfield::new(65, 4.0, vec![y; 65 * 65]).unwrap();
        land.write(&folder.path().join("land.asc")).unwrap();
    };
    save(0.0);
    bake(&recipe, [0, 0], folder.path()).unwrap();
    save(13.0);
    assert_refused(&recipe, 1, folder.path(), "other heights");
}

#[test]
fn a_tile_with_no_stamp_is_joined_only_if_this_world_would_make_it() {
    let folder = tempdir().unwrap();
    let maker = TileMaker::new(&recipe(1), &Folder::default(), None).unwrap();
    let tile = maker.tile([0, 0], Detail::Near, Job::default()).unwrap();
    fs::write(folder.path().join("tile_0_0.glb"), tile.model().to_glb().unwrap()).unwrap();
    assert_refused(&recipe(2), 1, folder.path(), "not the tile that this recipe and release make");
    assert_eq!(bake(&recipe(1), [0, 1], folder.path()).unwrap(), [1, 1]);
}

#[test]
fn a_tile_of_the_first_release_opens() {
    let folder =
        Folder(format!("{}/../tests/released/files/bake", env!("CARGO_MANIFEST_DIR")).into());
    let [min, max] = Model::read("tile_0_0.glb", &folder).unwrap().bounds().unwrap();
    assert!(min.x <= 0.0 && max.x >= 16.0);
}
