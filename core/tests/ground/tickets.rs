use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Area, Ground, Hit, Ray, RayResult, Region, Surface, Ticket};

use crate::level::{Level, Slab, is_cached, sampling_ground, settle};

fn take(ground: &mut Ground) -> Vec<(Ticket, Ray)> {
    let mut rays = Vec::new();
    ground.begin_tick();
    ground.take_rays(usize::MAX, |ticket, ray| rays.push((ticket, ray)));
    rays
}

/// Answers in reverse order, and returns how many answers were accepted.
fn answer(ground: &mut Ground, rays: &[(Ticket, Ray)], y: f64) -> usize {
    let level = Level(vec![Slab::floor(y)]);
    rays.iter()
        .rev()
        .filter(|(ticket, ray)| ground.submit(*ticket, level.first_hit(ray).into()))
        .count()
}

fn with_one_tile_queued() -> Ground {
    let mut ground = sampling_ground(|_| {});
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    ground
}

#[test]
fn late_answers_fill_a_tile_and_count_once() {
    let mut ground = with_one_tile_queued();
    let rays = take(&mut ground);
    assert_eq!(ground.stats().in_flight, rays.len() as u64);
    assert!(take(&mut ground).is_empty());
    assert_eq!([answer(&mut ground, &rays, 2.0), answer(&mut ground, &rays, 9.0)], [rays.len(), 0]);
    assert_eq!(ground.reader().ground_y(5.0, 5.0), Answer::Ground(2.0));
}

#[test]
fn an_answer_older_than_an_invalidation_is_dropped() {
    let mut ground = with_one_tile_queued();
    assert_eq!(ground.reader().ground_y(5.0, 5.0), Answer::Unknown);
    let stale = take(&mut ground);
    ground.invalidate(Region::Circle { x: 5.0, z: 5.0, radius: 1.0 }).unwrap();
    let fresh = take(&mut ground);
    assert_eq!(
        [answer(&mut ground, &stale, 2.0), answer(&mut ground, &fresh, 3.0)],
        [0, stale.len()]
    );
    assert_eq!(ground.reader().ground_y(5.0, 5.0), Answer::Ground(3.0));
}

#[test]
fn a_lost_ray_is_asked_for_again_and_a_very_late_answer_still_counts() {
    let mut ground = with_one_tile_queued();
    let rays = take(&mut ground);
    answer(&mut ground, &rays[1..], 2.0);
    let again: Vec<_> = (0..30).flat_map(|_| take(&mut ground)).collect();
    assert_eq!(again, rays[..1]);
    assert_eq!(answer(&mut ground, &rays[..1], 2.0), 1);
    assert!(is_cached(&ground, 5.0, 5.0));
}

#[test]
fn not_known_is_never_cached() {
    let mut ground = sampling_ground(|_| {});
    let mut unavailable = |_: &Ray| Hit::Unavailable;
    for _ in 0..50 {
        assert_eq!(ground.ground_y(5.0, 5.0, &mut unavailable), Answer::Unknown);
        ground.tick(&mut unavailable);
    }
    assert_eq!((ground.stats().tiles, ground.stats().rays), (0, 0));
    settle(&mut ground, &mut Level(vec![Slab::floor(2.0)]));
    assert_eq!(ground.ground_y(5.0, 5.0, &mut unavailable), Answer::Ground(2.0));
}

#[test]
fn a_reader_gets_a_later_answer_in_a_cell_that_casts() {
    let mut level = Level(vec![Slab::floor(0.0), Slab::new(2, [3.4, 3.4, 3.5, 3.5], 2.0)]);
    let mut ground = sampling_ground(|_| {});
    level.watched_by(&mut ground);
    let reader = ground.reader();
    assert_eq!(reader.ground_y(3.45, 3.45), Answer::Unknown);
    settle(&mut ground, &mut level);
    assert_eq!(reader.ground_y(3.45, 3.45), Answer::Ground(2.0));
    assert_eq!((ground.stats().calls, ground.stats().exact), (2, 1));
    ground.forget_collider(2);
    assert_eq!(reader.ground_y(3.45, 3.45), Answer::Unknown);
}

#[test]
fn unordered_hits_give_the_highest_ground_and_what_lies_above_it() {
    let ground = |y| Hit::Ground(Surface { y, normal: DVec3::Y, collider: 1 });
    let hits = [
        ground(1.0),
        Hit::Moving(2.0),
        Hit::Ignored(9.0),
        ground(4.0),
        Hit::Moving(5.0),
        ground(f64::NAN),
    ];
    let expected = RayResult { hit: ground(4.0), moving_skipped: 1, ignored_skipped: 1 };
    assert_eq!(RayResult::from_all(&hits), expected);
    assert_eq!(RayResult::from_all(&[]), Hit::Miss.into());
}
