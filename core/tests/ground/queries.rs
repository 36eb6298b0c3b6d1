use groundwork_core::DVec3;
use groundwork_core::ground::{
    Answer, Area, Event, Ground, Hit, Ray, Region, Settings, Spawn, Surface,
};

use crate::level::{Kind, Level, Slab, is_cached, sampling_ground, settle, unavailable, warm};
use crate::terrain;

#[test]
fn a_cold_point_casts_and_its_tile_is_ready_a_tick_later() {
    let mut ground = sampling_ground(|_| {});
    let expected = terrain::surface(3.0, 4.0).y;
    assert_eq!(ground.ground_y(3.0, 4.0, &mut terrain::hit), Answer::Ground(expected));
    let stats = ground.stats();
    assert_eq!((stats.calls, stats.exact, stats.rays, stats.queued, stats.tiles), (1, 1, 1, 1, 0));

    ground.tick(&mut terrain::hit);
    assert!(
        (ground.ground_y(3.0, 4.0, &mut unavailable).ground().unwrap() - expected).abs() < 0.002
    );
    let stats = ground.stats();
    assert_eq!(
        (stats.calls, stats.cached, stats.queued, stats.tiles, stats.filled),
        (2, 1, 0, 1, 1)
    );
}

#[test]
fn without_the_cache_each_call_is_one_ray() {
    let mut ground = sampling_ground(|settings| settings.cache = false);
    ground.set_focus(&[[0.0, 0.0]]).unwrap();
    assert_eq!(ground.prefetch(Area::new(0.0, 0.0, 50.0, 50.0)), Ok(0));
    for _ in 0..3 {
        ground.ground_y(3.0, 4.0, &mut terrain::hit);
        ground.tick(&mut terrain::hit);
    }
    assert_eq!((ground.stats().rays, ground.stats().tiles), (3, 0));
}

#[test]
fn many_points_get_the_answers_of_single_queries() {
    let mut level = Level(vec![Slab::new(1, [-20.0, -20.0, 40.0, 20.0], 1.0)]);
    let mut ground = sampling_ground(|_| {});
    warm(&mut ground, &mut level, 10.0);
    let points = [[1.0, 1.0], [35.0, 1.0], [90.0, 0.0], [f64::NAN, 0.0], [-3.0, 2.0]];
    let mut answers = [Answer::Unknown; 5];
    ground.ground_y_many(points, &mut level, |index, answer| answers[index] = answer);
    assert_eq!(answers.map(Answer::ground), [Some(1.0), Some(1.0), None, None, Some(1.0)]);
    assert!(!answers.contains(&Answer::Unknown));
    assert_eq!((ground.stats().calls, ground.stats().cached, ground.stats().exact), (5, 2, 2));
}

#[test]
fn the_floor_below_is_found_under_a_deck() {
    let mut level = Level(vec![Slab::floor(0.0), Slab::new(2, [-5.0, -5.0, 5.0, 5.0], 10.0)]);
    let mut ground = sampling_ground(|_| {});
    for _cold_then_warm in 0..2 {
        let below = [11.0, 9.999, 2.0, -3.0]
            .map(|y| ground.ground_y_below(DVec3::new(1.0, y, 1.0), &mut level));
        assert_eq!(below.map(Answer::ground), [Some(10.0), Some(10.0), Some(0.0), None]);
        settle(&mut ground, &mut level);
    }
}

#[test]
fn the_full_query_gives_the_normal_and_collider_even_where_floors_meet() {
    let ramp = Slab { slope: [0.5, -0.25], ..Slab::new(7, [0.0, 0.0, 8.0, 8.0], 9.0) };
    let mut level = Level(vec![
        Slab::new(5, [-9.0, -9.0, -2.5, 0.0], 0.0),
        Slab::new(6, [-2.5, -9.0, 0.0, 0.0], 0.0),
        ramp,
    ]);
    let mut ground = sampling_ground(|_| {});
    warm(&mut ground, &mut level, 15.0);

    let on_ramp = ground.ground_at(3.3, 3.3, &mut level).ground().unwrap();
    assert_eq!(on_ramp.collider, 7);
    assert!(on_ramp.normal.abs_diff_eq(DVec3::new(-0.5, 1.0, 0.25).normalize(), 1e-3));
    let colliders =
        [-2.6, -2.4].map(|x| ground.ground_at(x, -3.3, &mut level).ground().unwrap().collider);
    assert_eq!(colliders, [5, 6]);
}

#[test]
fn rays_go_through_max_skips_colliders_and_a_blocked_point_is_not_cached() {
    let cover = |id, kind| Slab { kind, ..Slab::new(id, [0.0, 0.0, 8.0, 8.0], id as f64) };
    let mut level = Level(vec![Slab::floor(0.0), cover(2, Kind::Moving), cover(3, Kind::Ignored)]);
    let mut ground = sampling_ground(|settings| settings.max_skips = 2);
    assert_eq!(ground.ground_y(4.0, 4.0, &mut level), Answer::Ground(0.0));
    assert_eq!((ground.stats().rays, ground.stats().moving), (3, 1));

    level.0.push(cover(4, Kind::Moving));
    settle(&mut ground, &mut level);
    assert_eq!(ground.ground_y(4.4, 4.4, &mut level), Answer::NoGround);
    level.0.pop();
    assert_eq!(ground.ground_y(4.4, 4.4, &mut level), Answer::Ground(0.0));
}

#[test]
fn ignore_matches_prefixes_and_an_empty_one_matches_nothing() {
    let ground = sampling_ground(|settings| settings.ignore = vec!["roof".into(), String::new()]);
    assert_eq!(
        ["roof_3", "Roof", "floor"].map(|id| ground.reader().ignores(id)),
        [true, false, false]
    );
}

#[test]
fn impossible_coordinates_and_hits_are_no_ground() {
    let mut ground = sampling_ground(|_| {});
    warm(&mut ground, &mut terrain::hit, 10.0);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e30, -1e300, 1.1e7] {
        assert_eq!(ground.ground_y(bad, 0.0, &mut terrain::hit), Answer::NoGround);
        assert_eq!(ground.reader().ground_y(0.0, bad), Answer::NoGround);
        assert_eq!(ground.cast(bad, bad, &mut terrain::hit), Answer::NoGround);
        assert!(ground.set_focus(&[[bad, 0.0]]).is_err());
    }
    assert_eq!(
        ground.ground_y_below(DVec3::new(0.0, f64::NAN, 0.0), &mut terrain::hit),
        Answer::NoGround
    );
    assert!(ground.prefetch(Area::new(0.0, 0.0, f64::NAN, 1.0)).is_err());
    assert!(ground.invalidate(Region::Circle { x: 0.0, z: 0.0, radius: -1.0 }).is_err());

    let mut broken =
        |_: &Ray| Hit::Ground(Surface { y: f64::NAN, normal: DVec3::NAN, collider: 1 });
    assert_eq!(ground.ground_y(100.5, 100.5, &mut broken), Answer::NoGround);
    settle(&mut ground, &mut broken);
    assert_eq!(ground.ground_y(100.5, 100.5, &mut broken), Answer::NoGround);
}

#[test]
fn points_too_far_out_for_small_tiles_still_answer() {
    let mut ground =
        sampling_ground(|settings| (settings.cell_size, settings.tile_cells) = (0.1, 2));
    assert!(ground.ground_y(9e6, -9e6, &mut terrain::hit).ground().is_some());
    settle(&mut ground, &mut terrain::hit);
    assert!(!is_cached(&ground, 9e6, -9e6));
}

#[test]
fn a_bad_setting_is_refused_with_its_name_value_and_range() {
    let refusal = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        Ground::new(settings).err().unwrap().to_string()
    };
    assert_eq!(refusal(|s| s.cell_size = 0.01), "cell_size is 0.01, but must be from 0.1 to 16");
    assert_eq!(
        refusal(|s| s.ray_top = 1e6),
        "ray_top is 1000000, but must be from -10000 to 10000"
    );
    assert_eq!(refusal(|s| s.accuracy = f64::NAN), "accuracy is NaN, but must be from 0 to 1");
    assert_eq!(
        refusal(|s| (s.tile_cells, s.max_tiles) = (64, 5000)),
        "max_tiles is 5000, but must be at most 4096 with tile_cells 64"
    );
    assert!(refusal(|s| s.bounds.min_x = 2000.0).starts_with("bounds is (2000, -1024) to"));
}

#[test]
fn the_world_reports_its_limits_once_and_on_request() {
    let mut ground =
        sampling_ground(|settings| settings.bounds = Area::new(-10.0, 0.0, 30.0, 100.0));
    let bounds = ground.bounds();
    assert_eq!(
        (bounds.min, bounds.max),
        (DVec3::new(-10.0, -12_000.0, 0.0), DVec3::new(30.0, 10_000.0, 100.0))
    );
    assert_eq!([ground.poll_event(), ground.poll_event()], [Some(Event::Ready(bounds)), None]);
    assert_eq!(ground.extent(), 100.0);
    assert!(
        ground.inside(DVec3::new(30.0, 5e3, 1.0)) && !ground.inside(DVec3::new(0.0, 0.0, -1.0))
    );
    let road =
        ground.nearest_road_point(DVec3::new(90.0, 50.0, 2.0), &mut Level(vec![Slab::floor(3.0)]));
    assert_eq!(road, DVec3::new(90.0, 3.0, 2.0));
}

#[test]
fn the_spawn_hook_runs_once_per_scene_when_the_ground_is_known() {
    let mut ground = sampling_ground(|settings| settings.spawn = DVec3::new(2.0, 50.0, 3.0));
    let floor = |y| Level(vec![Slab::floor(y)]);
    let at = |y, yaw| Spawn { position: DVec3::new(2.0, y, 3.0), yaw };
    assert_eq!(
        [ground.offer_spawn(&mut unavailable), ground.default_spawn(&mut unavailable)],
        [None; 2]
    );
    assert_eq!(ground.offer_spawn(&mut floor(4.0)), Some(at(4.0, 0.0)));
    ground.choose_spawn(at(4.0, 3.0)).unwrap();
    assert_eq!(ground.offer_spawn(&mut floor(4.0)), None);
    assert_eq!(ground.default_spawn(&mut floor(5.0)), Some(at(5.0, 3.0)), "it follows the ground");

    ground.enter_scene();
    assert_eq!(ground.offer_spawn(&mut floor(6.0)), Some(at(6.0, 0.0)));
    assert!(ground.choose_spawn(at(f64::NAN, 0.0)).is_err());
    ground.choose_spawn(at(20.0, 1.0)).unwrap();
    assert_eq!(
        ground.default_spawn(&mut floor(7.0)),
        Some(at(20.0, 1.0)),
        "the hook's position stays"
    );

    let mut ground = sampling_ground(|settings| settings.spawn_on_ground = false);
    assert_eq!(ground.default_spawn(&mut floor(7.0)).unwrap().position, DVec3::ZERO);
}

#[test]
fn ground_above_ray_top_is_warned_of_once_watched_or_not() {
    for watched in [true, false] {
        let mut level = Level(vec![Slab::floor(1200.0)]);
        let mut ground = sampling_ground(|settings| settings.ray_top = 1000.0);
        if watched {
            level.watched_by(&mut ground);
        }
        for _ in 0..100 {
            assert_eq!(ground.ground_y(0.0, 0.0, &mut level), Answer::NoGround);
            ground.tick(&mut level);
        }
        let events: Vec<_> = std::iter::from_fn(|| ground.poll_event()).skip(1).collect();
        assert!(
            matches!(&events[..], [Event::Warning(text)] if text.contains("ray_top")),
            "{events:?}"
        );
    }
}

#[test]
fn ray_length_without_ray_top_is_warned_of_and_limits_nothing() {
    let mut level = Level(vec![Slab::floor(-3000.0)]);
    let mut ground = sampling_ground(|settings| settings.ray_length = 100.0);
    assert_eq!(ground.ground_y(0.0, 0.0, &mut level), Answer::Ground(-3000.0));
    (0..3).for_each(|_| ground.tick(&mut level));
    let events: Vec<_> = std::iter::from_fn(|| ground.poll_event()).skip(1).collect();
    assert!(matches!(&events[..], [Event::Warning(text)] if text.contains("ray_length")));
}
