use groundwork_core::ground::{Area, Region, SquareState};

use crate::level::{Level, Slab, is_cached, sampling_ground, settle};
use crate::terrain::Random;

fn floor() -> Level {
    Level(vec![Slab::floor(0.0)])
}

#[test]
fn a_tile_larger_than_the_budget_resumes() {
    let mut ground =
        sampling_ground(|settings| (settings.tile_cells, settings.rays_per_tick) = (64, 100));
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    while ground.stats().tiles == 0 {
        let before = ground.stats().rays;
        ground.tick(&mut floor());
        assert!((1..=100).contains(&(ground.stats().rays - before)));
    }
    assert_eq!(ground.stats().rays, 65 * 65 + 2 * 64 * 64);
}

#[test]
fn the_least_recently_read_tile_goes_first() {
    let mut ground = sampling_ground(|settings| settings.max_tiles = 3);
    for x in [8.0, 24.0, 40.0, 8.0, 56.0] {
        ground.ground_y(x, 8.0, &mut floor());
        settle(&mut ground, &mut floor());
    }
    assert_eq!(
        [8.0, 24.0, 40.0, 56.0].map(|x| is_cached(&ground, x, 8.0)),
        [true, false, true, true]
    );
    assert_eq!((ground.stats().tiles, ground.stats().dropped), (3, 1));
}

#[test]
fn tiles_around_each_focus_point_fill_first_and_come_back() {
    let mut ground = sampling_ground(|settings| settings.prefetch_radius = 4.0);
    ground.prefetch(Area::new(500.0, 500.0, 900.0, 900.0)).unwrap();
    ground.tick(&mut floor());
    ground.set_focus(&[[8.0, 8.0], [-200.0, 40.0]]).unwrap();
    for _ in 0..2 {
        ground.tick(&mut floor());
        ground.tick(&mut floor());
        assert!(is_cached(&ground, 8.0, 8.0) && is_cached(&ground, -200.0, 40.0));
        ground.invalidate(Region::All).unwrap();
    }
}

#[test]
fn a_moving_focus_keeps_its_tiles_in_a_small_cache() {
    let mut ground = sampling_ground(|settings| (settings.max_tiles, settings.tile_cells) = (6, 4));
    for step in 0..400 {
        let x = f64::from(step) * 0.5;
        ground.set_focus(&[[x, 1.0]]).unwrap();
        ground.tick(&mut floor());
        assert!(is_cached(&ground, x, 1.0) && ground.stats().tiles <= 6, "at {x}");
    }
}

#[test]
fn an_oversized_prefetch_fills_its_middle_once_and_spares_the_player() {
    let mut ground =
        sampling_ground(|settings| (settings.max_tiles, settings.prefetch_radius) = (20, 4.0));
    ground.set_focus(&[[-904.0, 8.0]]).unwrap();
    ground.ground_y(904.0, 8.0, &mut floor());
    settle(&mut ground, &mut floor());
    assert_eq!(ground.prefetch(Area::new(-1e6, -1e6, 1e6, 1e6)), Ok(20));
    for _ in 0..100 {
        assert!(is_cached(&ground, 904.0, 8.0), "a tile read every tick stays");
        ground.tick(&mut floor());
    }
    assert!(is_cached(&ground, -904.0, 8.0) && is_cached(&ground, 1.0, 1.0));
    let stats = ground.stats();
    assert_eq!((stats.queued, stats.filled, stats.dropped), (0, 20, 0));
}

#[test]
fn scattered_queries_neither_thrash_nor_starve_a_player_without_focus() {
    let mut ground = sampling_ground(|settings| settings.max_tiles = 32);
    let (mut random, mut player_misses) = (Random::new(5), 0);
    for tick in 0..600 {
        for _ in 0..100 {
            let [x, z] = random.point(2000.0);
            ground.ground_y(x, z, &mut floor());
        }
        let before = ground.stats().cached;
        ground.ground_y(f64::from(tick) * 0.1, 8.0, &mut floor());
        player_misses += before + 1 - ground.stats().cached;
        ground.tick(&mut floor());
    }
    assert!(player_misses <= 4 * 10, "{player_misses} misses on four tiles");
    assert!(ground.stats().filled <= 32 + 30, "{:?}", ground.stats());
}

#[test]
fn the_debug_view_shows_cached_casting_and_queued_ground() {
    let mut level = Level(vec![Slab::floor(2.0), Slab::new(2, [3.3, 3.3, 3.4, 3.4], 3.0)]);
    let mut ground = sampling_ground(|_| {});
    level.watched_by(&mut ground);
    ground.ground_y(1.0, 1.0, &mut level);
    settle(&mut ground, &mut level);
    ground.ground_y(20.0, 1.0, &mut level);

    let squares = ground.debug_squares(8.0, 8.0, 30.0);
    let with = |state| {
        squares.iter().filter(move |square| square.state == state).map(|square| square.area)
    };
    assert_eq!(with(SquareState::Cached([2.0; 4])).count(), 255);
    assert!(with(SquareState::Casts).eq([Area::new(3.0, 3.0, 4.0, 4.0)]));
    assert!(with(SquareState::Queued).eq([Area::new(16.0, 0.0, 32.0, 16.0)]));
}
