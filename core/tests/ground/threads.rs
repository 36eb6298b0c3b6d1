use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use groundwork_core::geometry::{Form, Shape};
use groundwork_core::ground::{Area, Ray, Region};
use groundwork_core::{DAffine3, DVec3};

use crate::level::{ground_with, sampling_ground, unavailable, warm};
use crate::terrain::{self, Random};

#[test]
fn a_reader_never_sees_another_tiles_heights_while_storage_is_reused() {
    // The deck makes each query search its tile's list of floors.
    let deck = Shape::new(2, DAffine3::from_translation(DVec3::Y * 50.0), Form::Plane);
    let mut shapes = [terrain::mesh(8), deck];
    let mut ground = ground_with(|settings| (settings.tile_cells, settings.max_tiles) = (2, 4));
    let (reader, enough) = (ground.reader(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let reading = scope.spawn(|| {
            let (mut random, mut hits) = (Random::new(1), 0);
            while hits < 300_000 {
                let [x, z] = random.point(4.0);
                let Some(answer) = reader.cached_y_below(DVec3::new(x, 20.0, z)) else { continue };
                assert!((answer.ground().unwrap() - terrain::surface(x, z).y).abs() < 0.01);
                hits += 1;
            }
            enough.store(true, Relaxed);
        });
        let mut random = Random::new(2);
        while !reading.is_finished() {
            let [x, z] = random.point(3.0);
            ground.invalidate(Region::Circle { x: z, z: x, radius: 1.5 }).unwrap();
            ground.prefetch(Area::new(x - 1.0, z - 1.0, x + 1.0, z + 1.0)).unwrap();
            ground.tick_with_shapes(&mut shapes[..], &mut unavailable);
        }
    });
    assert!(enough.load(Relaxed));
    assert_eq!(ground.stats().cached, 300_000);
}

#[test]
fn a_ray_callback_can_read_the_cache() {
    let mut ground = sampling_ground(|_| {});
    warm(&mut ground, &mut terrain::hit, 10.0);
    let reader = ground.reader();
    let mut curious = |ray: &Ray| {
        assert!(reader.ground_y(1.0, 1.0).ground().is_some());
        reader.ground_y(500.0, 500.0);
        terrain::hit(ray)
    };
    warm(&mut ground, &mut curious, 20.0);
    assert!(reader.ground_y(500.0, 500.0).ground().is_some());
}
