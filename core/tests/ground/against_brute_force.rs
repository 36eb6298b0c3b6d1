//! Random shapes, edits and queries, held against brute force.

use std::collections::BTreeMap;
use std::time::Instant;

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot, Vec3Swizzles};
use groundwork_core::geometry::{Diagonal, Shape, Sides};
use groundwork_core::ground::{Answer, Area, Body, Ground, Progress, Region, ShapeSource};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute_force::{Placed, Solid};
use crate::level::{fill, ground_with, unavailable};

const REACH: f64 = 6.0;
const STEP_HEIGHT: f64 = 0.25;
/// An answer is right if brute force gives it this near the point, to within `TOLERANCE`.
const BESIDE: f64 = 0.0001;
const TOLERANCE: f64 = 0.002;

#[derive(Clone, Debug)]
enum Step {
    Put(u64, Placed),
    Move(u64, DAffine3),
    Remove(u64),
    Invalidate(DVec3),
    Query(Vec<DVec3>),
}

/// Half of all numbers are round, because levels are built on grids, where edges meet exactly.
fn number(low: f64, high: f64) -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        low..high,
        ((2.0 * low).ceil() as i32..=(2.0 * high) as i32).prop_map(|n| f64::from(n) / 2.0)
    ]
}

fn vector(low: f64, high: f64) -> impl Strategy<Value = DVec3> + Clone {
    proptest::array::uniform3(number(low, high)).prop_map(DVec3::from)
}

fn solid() -> impl Strategy<Value = Solid> {
    let vertex = vector(-3.0, 3.0).prop_map(|at| at.as_vec3().to_array());
    let size = || number(0.1, 2.0);
    let height = prop_oneof![60 => number(-1.0, 1.0).prop_map(|y| y as f32), 1 => Just(f32::NAN)];
    let diagonal = prop_oneof![Just(Diagonal::Anti), Just(Diagonal::Main)];
    let heightmap = (vec(height, 42), diagonal, proptest::option::weighted(0.2, 0..30usize));
    let flat =
        |points: Vec<[f32; 3]>| points.iter().map(|&[x, _, z]| [x, 0.0, z]).collect::<Vec<_>>();
    prop_oneof![
        2 => vec(proptest::array::uniform3(vertex.clone()), 1..30).prop_map(Solid::Triangles),
        2 => vec(vertex.clone(), 3..40).prop_map(move |points| Solid::Triangles(flat(points).as_chunks().0.to_vec())),
        2 => vec(vertex.clone(), 0..12).prop_map(Solid::Hull),
        1 => vec(vertex, 3..8).prop_map(move |points| Solid::Hull(flat(points))),
        4 => heightmap.prop_map(|(heights, diagonal, hole)| Solid::Heightmap { columns: 7, heights, diagonal, hole }),
        4 => vector(0.05, 4.0).prop_map(Solid::Box),
        1 => size().prop_map(Solid::Sphere),
        1 => (size(), size()).prop_map(|(radius, half)| Solid::Capsule(radius, half)),
        1 => (size(), size()).prop_map(|(radius, half)| Solid::Cylinder(radius, half)),
        1 => Just(Solid::Plane),
    ]
}

fn transform() -> impl Strategy<Value = DAffine3> {
    let angle = || prop_oneof![3 => Just(0.0), 1 => Just(std::f64::consts::PI), 2 => -1.2..1.2];
    let turn =
        (angle(), angle(), angle()).prop_map(|(y, x, z)| DQuat::from_euler(EulerRot::YXZ, y, x, z));
    let factor = prop_oneof![3 => Just(1.0), 2 => number(0.3, 3.0), 1 => number(-2.0, -0.5)];
    (proptest::array::uniform3(factor), turn, vector(-REACH, REACH)).prop_map(
        |(scale, turn, at)| DAffine3::from_scale_rotation_translation(scale.into(), turn, at),
    )
}

fn step() -> impl Strategy<Value = Step> {
    let sides =
        prop_oneof![3 => Just(Sides::Front), 1 => Just(Sides::Back), 1 => Just(Sides::Both)];
    let placed = (solid(), transform(), sides).prop_map(|(solid, transform, sides)| Placed {
        solid,
        transform,
        sides,
    });
    prop_oneof![
        8 => (0..12u64, placed).prop_map(|(id, placed)| Step::Put(id, placed)),
        2 => (0..12u64, transform()).prop_map(|(id, transform)| Step::Move(id, transform)),
        1 => (0..12u64).prop_map(Step::Remove),
        1 => vector(-REACH, REACH).prop_map(Step::Invalidate),
        3 => vec(vector(-REACH, REACH), 40).prop_map(Step::Query),
    ]
}

#[derive(Default)]
struct Scene {
    bodies: BTreeMap<u64, (u64, Placed, Shape)>,
    edits: u64,
}

impl ShapeSource for Scene {
    fn list(&mut self, _: &Area, _: Instant, bodies: &mut Vec<Body>) -> Progress {
        let listed = self.bodies.iter().map(|(&id, body)| Body {
            id,
            revision: body.0,
            checked_within: None,
        });
        bodies.extend(listed);
        Progress::Done
    }

    fn read(&mut self, body: u64, _: &Area, shapes: &mut Vec<Shape>) -> Progress {
        shapes.push(self.bodies[&body].2.clone());
        Progress::Done
    }
}

impl Scene {
    fn put(&mut self, id: u64, placed: Placed) {
        self.edits += 1;
        self.bodies.insert(id, (self.edits, placed.clone(), placed.shape(id)));
    }

    /// Whether brute force finds a floor at this height beside the point, and nothing above it all round.
    fn agrees(&self, answer: Answer, point: DVec2, top: f64) -> bool {
        let around = (0..17).map(|at| {
            point + DVec2::from_angle(f64::from(at) * 0.4) * BESIDE * f64::from(at.min(1))
        });
        let floors = around
            .map(|at| Vec::from_iter(self.bodies.values().flat_map(|body| body.1.floors(at))));
        let highest = |floors: &[f64], top: f64| {
            floors.iter().copied().filter(|&y| y <= top).fold(-1e9, f64::max)
        };
        let Some(y) = (answer != Answer::Unknown).then(|| answer.ground().unwrap_or(-1e9)) else {
            return false;
        };
        let [mut least, mut greatest] = [f64::MAX, f64::MIN];
        floors.into_iter().any(|floors| {
            least = least.min(highest(&floors, top - TOLERANCE));
            greatest = greatest.max(highest(&floors, top + TOLERANCE));
            (least - TOLERANCE..=greatest + TOLERANCE).contains(&y)
        })
    }

    fn check(&mut self, ground: &mut Ground, positions: &[DVec3]) -> Result<(), TestCaseError> {
        ground.prefetch(Area::new(-REACH, -REACH, REACH, REACH)).unwrap();
        (0..ground.settings().watch_every)
            .for_each(|_| ground.tick_with_shapes(self, &mut unavailable));
        fill(ground, self, &mut unavailable);

        let reader = ground.reader();
        let mut batches = vec![[Answer::Unknown; 2]; positions.len()];
        reader.ground_y_many(positions.iter().map(|at| [at.x, at.z]), |at, y| batches[at][0] = y);
        reader.ground_y_below_many(positions.iter().copied(), |at, y| batches[at][1] = y);
        for (&at, [top_in_batch, below_in_batch]) in positions.iter().zip(batches) {
            let surface = reader.ground_at(at.x, at.z);
            for top in [reader.ground_y(at.x, at.z), top_in_batch, surface.map(|found| found.y)] {
                prop_assert!(self.agrees(top, at.xz(), 1e4), "{top:?} at {at}");
            }
            for below in [reader.ground_y_below(at), below_in_batch] {
                prop_assert!(
                    self.agrees(below, at.xz(), at.y + STEP_HEIGHT),
                    "{below:?} under {at}"
                );
            }
            if let Answer::Ground(found) = surface {
                self.check_surface(at.with_y(found.y), found.normal, found.collider)?;
            }
        }
        Ok(())
    }

    /// Where the named collider is smooth, it must be at this height and have this normal.
    fn check_surface(&self, at: DVec3, normal: DVec3, collider: u64) -> Result<(), TestCaseError> {
        let height = |step: DVec2| {
            let floors = self.bodies[&collider].1.floors(at.xz() + step * 0.001);
            floors.into_iter().reduce(f64::max).unwrap_or(f64::NAN)
        };
        let [east, west, south, north] = [DVec2::X, -DVec2::X, DVec2::Y, -DVec2::Y].map(height);
        let bend = (east + west - 2.0 * height(DVec2::ZERO)).abs()
            + (south + north - 2.0 * height(DVec2::ZERO)).abs();
        let expected = DVec3::new(west - east, 0.002, north - south).normalize();
        if bend < 1e-5 && expected.y > 0.1 {
            prop_assert!(
                (height(DVec2::ZERO) - at.y).abs() < TOLERANCE,
                "{collider} is not at {at}"
            );
            prop_assert!(normal.distance(expected) < 0.01, "{normal} at {at}, not {expected}");
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(crate::sweep::cases(128, 4096))]

    #[test]
    fn every_floor_is_where_brute_force_finds_it(
        steps in vec(step(), 1..24),
        cell_size in prop_oneof![Just(1.0), Just(0.5), 0.4..4.0],
        tile_cells in 4..17u32,
    ) {
        let mut ground = ground_with(|settings| {
            settings.cell_size = cell_size;
            settings.tile_cells = tile_cells;
            settings.shape_budget_ms = 1000.0;
        });
        let mut scene = Scene::default();
        for step in steps {
            match step {
                Step::Put(id, placed) => scene.put(id, placed),
                Step::Move(id, transform) => {
                    let moved = scene.bodies.get(&id).map(|body| Placed { transform, ..body.1.clone() });
                    moved.into_iter().for_each(|moved| scene.put(id, moved));
                }
                Step::Remove(id) => _ = scene.bodies.remove(&id),
                Step::Invalidate(at) => {
                    ground.invalidate(Region::Circle { x: at.x, z: at.z, radius: 2.0 }).unwrap();
                }
                Step::Query(positions) => scene.check(&mut ground, &positions)?,
            }
        }
    }
}
