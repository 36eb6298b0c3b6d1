//! Cities, through their public API.

mod bad_input;
mod check;
mod coarse_land;
mod dressing;
mod drivable;
mod edits;
mod generation;
mod lanes;
mod manual;
mod places;
mod queries;
mod reported_cases;
mod stages;
#[path = "../common/sweep.rs"]
mod sweep;

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::city::{City, Edge, Recipe, RoadClass, Roads, Settings};
use groundwork_core::model::Model;
use groundwork_core::terrain::{Heightfield, Noise, Shape, Terrain};
use groundwork_core::{Folder, Job};

/// From the origin, with 4 m cells.
fn land([width, depth]: [u32; 2], height: impl Fn(f64, f64) -> f64) -> Heightfield {
    let (columns, rows) = (width.div_ceil(4) + 1, depth.div_ceil(4) + 1);
    let sample = |at: u32| height(f64::from(at % columns * 4), f64::from(at / columns * 4)) as f32;
    Heightfield::new(columns as usize, 4.0, (0..columns * rows).map(sample).collect()).unwrap()
}

fn flat() -> Heightfield {
    land([500, 400], |_, _| 0.0)
}

fn hills(amplitude: f64, seed: u64) -> Heightfield {
    let mut noise = Noise::default();
    (noise.wavelength, noise.crest) = (400.0, (seed % 3) as f64 * 0.3);
    let mut terrain = Terrain::new(Shape::Noise { noise, amplitude }, 640.0, 520.0);
    (terrain.cell_size, terrain.seed) = ([4.0, 2.0, 5.0, 3.0][seed as usize % 4], seed);
    terrain.bake(Job::default()).unwrap()
}

fn generate(land: &Heightfield, change: impl FnOnce(&mut Settings)) -> City {
    let mut settings = Settings::default();
    change(&mut settings);
    City::generate(land, &settings, Job::default()).unwrap()
}

/// A city from the keys of a recipe that names no file.
fn from_json(land: &Heightfield, mut recipe: serde_json::Value) -> City {
    recipe["version"] = 1.into();
    let recipe = Recipe::from_json(recipe.to_string().as_bytes()).unwrap();
    City::generate(land, &recipe.settings(&Folder::default()).unwrap(), Job::default()).unwrap()
}

fn codes(city: &City, land: &Heightfield) -> Vec<&'static str> {
    city.check(land).iter().map(|problem| problem.code).collect()
}

/// Level roads between `[x, z]` points.
fn roads(points: &[[f64; 2]], edges: &[[usize; 2]], width: f64) -> Roads {
    let nodes = points.iter().map(|&[x, z]| DVec3::new(x, 0.0, z)).collect();
    Roads::new(
        nodes,
        edges.iter().map(|&[a, b]| Edge::new(a, b, RoadClass::Major, width)).collect(),
    )
    .unwrap()
}

fn distance_to(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    point.distance(
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
    )
}

fn outline(roads: &Roads, edge: &Edge) -> [DVec2; 2] {
    [edge.a, edge.b].map(|node| roads.nodes()[node].xz())
}

/// The triangles that are driven on.
fn asphalt(model: &Model) -> Vec<[DVec3; 3]> {
    let is_road = |name: &str| name.starts_with("road_") || name.starts_with("junction");
    let placed = model.instances.iter().filter(|each| is_road(&each.name)).flat_map(|each| {
        let mesh = &model.meshes[each.mesh];
        mesh.triangles.iter().map(|corners| {
            corners
                .map(|at| each.position + DVec3::from(mesh.positions[at as usize].map(f64::from)))
        })
    });
    placed.collect()
}

/// Its corners, and points across it.
fn spread([a, b, c]: [DVec3; 3]) -> impl Iterator<Item = DVec3> {
    (0..=6).flat_map(move |u| {
        (0..=6 - u).map(move |v| a + ((b - a) * f64::from(u) + (c - a) * f64::from(v)) / 6.0)
    })
}
