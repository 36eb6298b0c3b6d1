//! What tiles made from shapes answer.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use groundwork_core::geometry::{Diagonal, Form, HeightGrid, Hull, Shape, TriangleMesh};
use groundwork_core::ground::{Answer, Area, Event, Ground, Hit, Ray, Settings};
use groundwork_core::model::{Instance, Mesh, Model};
use groundwork_core::terrain::Heightfield;

use crate::level::{Level, Slab, fill, ground_with, is_cached, unavailable};
use crate::terrain::{self, Random};

pub fn block(collider: u64, min: [f64; 3], max: [f64; 3]) -> Shape {
    let [min, max] = [min, max].map(DVec3::from);
    let centre = DAffine3::from_translation(min.midpoint(max));
    Shape::new(collider, centre, Form::Box { half_size: (max - min) / 2.0 })
}

pub fn plane(y: f64) -> Shape {
    Shape::new(1, DAffine3::from_translation(DVec3::Y * y), Form::Plane)
}

fn warm_with(shapes: &[Shape], change: impl FnOnce(&mut Settings)) -> Ground {
    let mut ground = ground_with(change);
    ground.prefetch(Area::new(-15.0, -15.0, 15.0, 15.0)).unwrap();
    fill(&mut ground, &mut shapes.to_vec()[..], &mut unavailable);
    ground
}

fn warm_over(shapes: &[Shape]) -> Ground {
    warm_with(shapes, |_| {})
}

/// The cached floor under a position, to the millimetre.
#[track_caller]
fn below(ground: &Ground, position: [f64; 3]) -> Option<f64> {
    let answer = ground.reader().cached_y_below(position.into()).expect("it is cached");
    answer.ground().map(|y| (y * 1000.0).round() / 1000.0)
}

#[test]
fn every_storey_is_cached_and_costs_no_ray() {
    let storey = |level: u64| {
        block(level, [-9.3, level as f64 * 3.0 - 0.2, -9.3], [9.3, level as f64 * 3.0, 9.3])
    };
    let ground = warm_over(&[0, 1, 2].map(storey));
    let found = [99.0, 5.76, 5.74, 2.9, 0.0, -0.3].map(|y| below(&ground, [9.1, y, 0.4]));
    assert_eq!(found, [Some(6.0), Some(6.0), Some(3.0), Some(3.0), Some(0.0), None]);
    assert_eq!(below(&ground, [9.4, 4.0, 0.4]), None);
    assert_eq!((ground.stats().rays, ground.stats().exact), (0, 0));
}

#[test]
fn a_position_at_the_height_of_its_floor_finds_that_floor_with_no_step_allowed() {
    let ground =
        warm_with(&[terrain::mesh(16), plane(-40.0)], |settings| settings.step_height = 0.0);
    let mut random = Random::new(1);
    for [x, z] in (0..2000).map(|_| random.point(15.0)) {
        let y = terrain::surface(x, z).y;
        assert!((below(&ground, [x, y, z]).unwrap() - y).abs() < 0.002);
    }
}

#[test]
fn the_rim_of_a_floor_is_ground_on_the_borders_of_cells_and_tiles() {
    let ground = warm_over(&[block(1, [-4.0, 0.0, -4.0], [0.0, 2.0, 4.0])]);
    for [x, z] in [[0.0, 4.0], [-4.0, 4.0], [0.0, 0.5], [-4.0, -4.0], [0.0, 0.0]] {
        assert_eq!(below(&ground, [x, 9.0, z]), Some(2.0), "at {x}, {z}");
    }
    assert_eq!(below(&ground, [0.001, 9.0, 0.5]), None);
}

#[test]
fn no_point_falls_between_the_slivers_of_a_fan() {
    let rim = |step: u32| {
        let (sin, cos) = (std::f32::consts::TAU * (step % 20_000) as f32 / 20_000.0).sin_cos();
        [14.0 * sin, cos, 14.0 * cos]
    };
    let corners = (0..20_000).flat_map(|step| [[0.3, 5.0, 0.7], rim(step), rim(step + 1)]);
    let fan = TriangleMesh::from_corners(Arc::new(Vec::from_iter(corners)));
    let ground = warm_over(&[Shape::new(1, DAffine3::IDENTITY, Form::Mesh(Arc::new(fan)))]);
    let mut random = Random::new(2);
    ground.reader().ground_y_many((0..100_000).map(|_| random.point(9.0)), |_, answer| {
        assert!(answer.ground().is_some_and(|y| (-1.0..=5.0).contains(&y)), "{answer:?}");
    });
}

#[test]
fn ground_is_found_at_any_altitude_unless_ray_top_is_set() {
    let shapes = [plane(-10_900.0), block(2, [0.0, 8800.0, 0.0], [4.0, 8848.86, 4.0])];
    let ground = warm_over(&shapes);
    assert!((below(&ground, [1.5, 9999.0, 1.5]).unwrap() - 8848.86).abs() < 0.002);
    assert_eq!(below(&ground, [-1.5, 9999.0, 1.5]), Some(-10_900.0));

    let limited = warm_with(&[plane(-1500.0), plane(3.0), plane(1200.0)], |settings| {
        settings.ray_top = 1000.0
    });
    assert_eq!(limited.reader().ground_y(1.5, 1.5), Answer::Ground(3.0));
    assert_eq!(below(&limited, [1.5, 0.0, 1.5]), None);
}

#[test]
fn shapes_far_from_the_origin_keep_their_millimetres() {
    let far = 4e6;
    let mut shapes = [block(1, [far, 0.0, -far], [far + 0.301, 1.0, 5.0 - far])];
    let mut ground = ground_with(|_| {});
    ground.prefetch(Area::new(far, -far, far + 1.0, 1.0 - far)).unwrap();
    fill(&mut ground, &mut shapes[..], &mut unavailable);
    assert_eq!([0.3, 0.302].map(|x| below(&ground, [far + x, 2.0, 0.5 - far])), [Some(1.0), None]);
}

#[test]
fn only_queries_that_could_reach_an_unreadable_collider_cast() {
    let statue = Shape::unreadable(9, [DVec3::new(2.0, 4.0, 2.0), DVec3::new(3.5, 6.0, 3.5)]);
    let roof = block(3, [0.0, 8.0, 0.0], [3.0, 9.0, 9.0]);
    let mut ground = warm_over(&[plane(0.0), statue, roof]);
    assert_eq!([ground.next_unreadable(), ground.next_unreadable()], [Some(9), None]);
    assert_eq!([2.5, 3.2, 3.6].map(|x| is_cached(&ground, x, 2.5)), [true, false, true]);
    assert_eq!(below(&ground, [3.2, 3.0, 2.5]), Some(0.0));
    assert_eq!(ground.reader().cached_y_below(DVec3::new(3.2, 5.0, 2.5)), None);

    let mut level = Level(vec![Slab::new(9, [2.0, 2.0, 3.5, 3.5], 5.5)]);
    let mut answers = Vec::new();
    let positions = [DVec3::new(2.5, 7.0, 2.5), DVec3::new(5.0, 7.0, 2.5)];
    ground.ground_y_below_many(positions, &mut level, |at, answer| answers.push((at, answer)));
    assert_eq!(answers, [(1, Answer::Ground(0.0)), (0, Answer::Ground(5.5))]);
}

#[test]
fn impossible_positions_have_no_ground_alone_or_in_a_batch() {
    let ground = warm_over(&[plane(0.0)]);
    let positions =
        [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e30].map(|y| DVec3::new(1.0, y, 1.0));
    for position in positions.into_iter().chain([DVec3::new(f64::NAN, 1.0, 1.0)]) {
        assert_eq!(ground.reader().ground_y_below(position), Answer::NoGround);
        ground
            .reader()
            .ground_y_below_many([position], |_, answer| assert_eq!(answer, Answer::NoGround));
    }
}

#[test]
fn a_heightmap_takes_little_more_memory_than_its_cells() {
    let heights = (0..33 * 33)
        .map(|at| terrain::vertex_height(f64::from(at % 33), f64::from(at / 33)) as f32);
    let grid = HeightGrid::new(33, Arc::new(Vec::from_iter(heights)), Diagonal::Anti).unwrap();
    let corner = DAffine3::from_translation(DVec3::new(-16.0, 0.0, -16.0));
    let ground = warm_over(&[Shape::new(1, corner, Form::Heightmap(Arc::new(grid)))]);
    assert!(ground.stats().bytes < 4 * 8192, "{:?}", ground.stats());
    assert!(
        (below(&ground, [1.3, 50.0, 2.9]).unwrap() - terrain::surface(17.3, 18.9).y).abs() < 0.002
    );
}

#[test]
fn given_terrain_loses_to_its_own_collider_and_is_ground_past_it() {
    let mut ground = ground_with(|_| {});
    ground.set_heightfield(7, Some(Arc::new(Heightfield::new(2, 12.0, vec![1.0; 4]).unwrap())));
    ground.prefetch(Area::new(0.0, 0.0, 9.0, 9.0)).unwrap();
    fill(&mut ground, &mut [block(2, [0.0; 3], [5.0, 0.999, 5.0])][..], &mut unavailable);
    let at = |x| ground.reader().ground_at(x, 2.0).ground().map(|found| found.collider);
    assert_eq!([2.0, 8.0, 13.0].map(at), [Some(2), Some(7), None]);
    assert_eq!(below(&ground, [8.0, 2.0, 2.0]), Some(1.0));
}

#[test]
fn a_models_shapes_are_ground_with_no_collider_cold_or_warm() {
    let mut mesh = Mesh::default();
    mesh.positions = vec![[0.0; 3], [0.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
    mesh.triangles = vec![[0, 1, 2]];
    let mut model = Model::default();
    model.meshes.push(mesh);
    model.instances.extend([9.0, 2.0, 5.0].map(|y| Instance::new("floor", 0, DVec3::Y * y)));
    model.instances[0].solid = false;

    let mut ground = ground_with(|_| {});
    let mut misses = |_: &Ray| Hit::Miss;
    ground.set_shapes(1, model.shapes().unwrap()).unwrap();
    for _cold_then_warm in 0..2 {
        assert_eq!(ground.ground_at(1.0, 1.0, &mut misses).ground().map(|at| at.collider), Some(2));
        assert_eq!(
            ground.ground_y_below(DVec3::new(1.0, 4.0, 1.0), &mut misses),
            Answer::Ground(2.0)
        );
        fill(&mut ground, &mut [][..], &mut misses);
    }
    assert_eq!(ground.stats().cached, 2);
    ground.set_shapes(1, Vec::new()).unwrap();
    assert_eq!(ground.ground_y(1.0, 1.0, &mut misses), Answer::NoGround);
}

#[test]
fn a_tile_with_too_many_floors_casts_and_says_so() {
    let sheets = Vec::from_iter((0..20_000).map(|level| plane(f64::from(level) * 0.1)));
    let mut ground = ground_with(|_| {});
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    fill(&mut ground, &mut sheets.clone()[..], &mut unavailable);
    assert!(ground.stats().tiles == 1 && !is_cached(&ground, 1.5, 1.5));
    let events = Vec::from_iter(std::iter::from_fn(|| ground.poll_event()).skip(1));
    assert!(matches!(&events[..], [Event::Warning(text)] if text.contains("too many floors")));
}

#[test]
fn geometry_that_makes_no_sense_is_refused_with_its_cause() {
    let refusals = [
        TriangleMesh::new(vec![[0.0; 3]; 3], vec![[0, 1, 3]]).unwrap_err(),
        Hull::new(vec![[0.0, f32::NAN, 0.0]]).unwrap_err(),
        HeightGrid::new(2, Arc::new([0.0; 5]), Diagonal::Anti).unwrap_err(),
        Shape::new(1, DAffine3::IDENTITY, Form::Sphere { radius: -1.0 }).validate().unwrap_err(),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.to_string()),
        [
            "an index is 3, but must be less than 3",
            "a coordinate in a hull is NaN, but must be finite",
            "a heightmap is 5 heights in 2 columns, but must be whole rows, and at least 2 × 2",
            "a shape's size is -1, but must be from 0 to 1e12",
        ]
    );
}
