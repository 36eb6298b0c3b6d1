//! Scans of a room whose true shape is known.

mod clouds;
mod frames;
mod room;

use std::collections::BTreeMap;
use std::io::{self, Read};

use glam::{DVec3, Vec3};
use groundwork_core::level::{Generator, Level};
use groundwork_core::scan::{Recipe, Up};
use groundwork_core::{Files, Job};

#[derive(Clone, Default)]
struct Memory(BTreeMap<String, Vec<u8>>);

impl Files for Memory {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.0.get(path).ok_or(io::ErrorKind::NotFound)?[..]))
    }
}

fn upright(input: &str) -> Recipe {
    let mut recipe = Recipe::new(input);
    recipe.up = Some(Up::Y);
    recipe
}

fn scan(recipe: &Recipe, files: &Memory) -> Level {
    recipe.level(files, Job::default()).unwrap()
}

#[track_caller]
fn refuses(recipe: &Recipe, files: &Memory, words: &[&str]) {
    let message = recipe.level(files, Job::default()).map(drop).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks {words:?}");
}

fn codes(level: &Level) -> Vec<&str> {
    level.problems.iter().map(|problem| problem.code).collect()
}

/// The middle of each triangle, and its normal with the length of its area.
fn faces(level: &Level) -> Vec<(DVec3, DVec3)> {
    let of_instance = level.model.instances.iter().flat_map(|instance| {
        let mesh = &level.model.meshes[instance.mesh];
        mesh.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle
                .map(|at| instance.position + Vec3::from(mesh.positions[at as usize]).as_dvec3());
            ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0)
        })
    });
    of_instance.collect()
}

fn area_where(level: &Level, holds: impl Fn(DVec3, DVec3) -> bool) -> f64 {
    let faces =
        faces(level).into_iter().filter(|&(middle, area)| holds(middle, area.normalize_or_zero()));
    faces.map(|(_, area)| area.length()).sum()
}

/// The area that faces up within a centimetre of y = 0.
fn floor_area(level: &Level) -> f64 {
    area_where(level, |middle, normal| middle.y.abs() < 0.01 && normal.y > 0.999)
}
