use std::sync::Arc;

use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Area, ChangeReason, Event, Ground, Region, ShapeBox};
use groundwork_core::terrain::Heightfield;

use crate::level::{Level, Slab, is_cached, sampling_ground, settle, warm};

/// Sixteen tiles of flat ground, from −32 to 32.
fn warm_floor() -> (Ground, Level) {
    let mut level = Level(vec![Slab::floor(0.0)]);
    let mut ground =
        sampling_ground(|settings| settings.invalidate_on = vec!["terrain.dug".into()]);
    level.watched_by(&mut ground);
    warm(&mut ground, &mut level, 31.0);
    while ground.poll_event().is_some() {}
    (ground, level)
}

fn changed(reason: ChangeReason, area: Option<Area>, tiles: usize) -> Option<Event> {
    Some(Event::Changed { reason, area, tiles })
}

#[test]
fn invalidation_drops_the_tiles_that_a_box_or_circle_touches() {
    let (mut ground, _) = warm_floor();
    let area = Area::new(17.0, 1.0, 20.0, 20.0);
    assert_eq!(ground.invalidate(Region::Box(area)), Ok(2));
    assert_eq!(ground.poll_event(), changed(ChangeReason::Invalidate, Some(area), 2));
    assert_eq!(ground.invalidate(Region::Circle { x: -12.0, z: -12.0, radius: 5.0 }), Ok(3));
    assert!(
        is_cached(&ground, -20.0, -20.0),
        "the circle's box touches this tile, the circle does not"
    );
    assert_eq!(ground.invalidate(Region::Box(Area::new(-1e300, -1e300, 1e300, 1e300))), Ok(11));
    let stats = ground.stats();
    assert_eq!((stats.tiles, stats.bytes, stats.dropped), (0, 0, 16));
}

#[test]
fn only_listed_topics_drop_the_cache() {
    let (mut ground, _) = warm_floor();
    assert_eq!([ground.publish("door.opened"), ground.publish("terrain.dug")], [0, 16]);
    assert_eq!(ground.poll_event(), changed(ChangeReason::Topic("terrain.dug".into()), None, 16));
}

#[test]
fn a_new_scene_drops_the_cache_and_the_queue() {
    let (mut ground, mut level) = warm_floor();
    ground.prefetch(Area::new(100.0, 100.0, 400.0, 400.0)).unwrap();
    ground.tick(&mut level);
    assert_eq!(ground.enter_scene(), 17);
    assert_eq!(ground.poll_event(), changed(ChangeReason::SceneEntered, None, 17));
    assert_eq!((ground.stats().tiles, ground.stats().queued), (0, 0));
}

#[test]
fn a_collider_that_comes_moves_or_goes_drops_and_refills_its_tiles() {
    let (mut ground, mut level) = warm_floor();
    level.watched_by(&mut ground);
    assert_eq!(ground.poll_event(), None, "an unchanged collider changes nothing");

    level.0.push(Slab::new(2, [2.0, 2.0, 6.0, 6.0], 1.0));
    level.watched_by(&mut ground);
    assert_eq!(ground.poll_event(), changed(ChangeReason::Colliders, Some(level.0[1].area), 1));
    settle(&mut ground, &mut level);
    assert_eq!(ground.reader().cached_y(4.0, 4.0), Some(Answer::Ground(1.0)));

    level.0[1].area = Area::new(20.0, 2.0, 24.0, 6.0);
    level.watched_by(&mut ground);
    assert_eq!(
        ground.poll_event(),
        changed(ChangeReason::Colliders, Some(Area::new(2.0, 2.0, 24.0, 6.0)), 2)
    );
    settle(&mut ground, &mut level);
    assert_eq!(ground.stats().colliders, 2);

    level.0.pop();
    ground.forget_collider(2);
    assert_eq!(ground.ground_y(22.0, 4.0, &mut level), Answer::Ground(0.0));
    assert_eq!(ground.stats().colliders, 1);
}

#[test]
fn one_changed_shape_of_a_large_collider_drops_only_its_tile() {
    let (mut ground, mut level) = warm_floor();
    let block = |x: f64| ShapeBox::between(DVec3::new(x, -2.0, 2.0), DVec3::new(x + 2.0, 0.0, 4.0));
    let mut shapes = [-20.0, -4.0, 4.0, 20.0].map(block);
    ground.watch_collider(2, &shapes).unwrap();
    settle(&mut ground, &mut level);
    shapes[2].revision += 1;
    ground.watch_collider(2, &shapes).unwrap();
    assert_eq!(ground.stats().tiles, 15);
    assert!(ground.watch_collider(2, &[block(f64::NAN)]).is_err());
}

#[test]
fn colliders_are_not_watched_when_that_is_off() {
    let mut level = Level(vec![Slab::floor(0.0)]);
    let mut ground = sampling_ground(|settings| settings.watch_colliders = false);
    warm(&mut ground, &mut level, 15.0);
    level.watched_by(&mut ground);
    assert_eq!((ground.stats().tiles, ground.stats().colliders), (4, 0));
}

#[test]
fn only_settings_that_heights_depend_on_drop_the_cache() {
    let (mut ground, mut level) = warm_floor();
    let (reader, mut settings) = (ground.reader(), ground.settings().clone());
    settings.rays_per_tick = 5000;
    ground.configure(settings.clone()).unwrap();
    assert_eq!(ground.stats().tiles, 16);

    settings.cell_size = 2.0;
    ground.configure(settings.clone()).unwrap();
    assert_eq!(ground.poll_event(), changed(ChangeReason::Settings, None, 16));
    level.0[0].y = 5.0;
    warm(&mut ground, &mut level, 31.0);
    assert_eq!(reader.ground_y(1.0, 1.0), Answer::Ground(5.0), "an old reader sees the new cache");

    settings.tile_cells = 1;
    assert!(ground.configure(settings).is_err());
    assert_eq!((ground.settings().tile_cells, ground.stats().tiles), (16, 4));
}

#[test]
fn a_heightfield_is_sampling_groundout_a_collider_and_static_colliders_above_it_win() {
    let (mut ground, mut level) = warm_floor();
    level.0.push(Slab::new(2, [2.0, 2.0, 4.0, 4.0], 9.0));
    level.0[0].area.max_x = 6.0;
    level.watched_by(&mut ground);
    let ramp = Heightfield::new(2, 12.0, vec![1.0, 4.0, 1.0, 4.0]).unwrap();
    ground.set_heightfield(7, Some(Arc::new(ramp)));
    for _cold_then_warm in 0..2 {
        let found = [[1.0, 1.0], [8.0, 5.0], [3.0, 3.0], [13.5, 5.0]].map(|[x, z]| {
            ground
                .ground_at(x, z, &mut level)
                .ground()
                .map(|at| ((at.y * 100.0).round(), at.collider))
        });
        assert_eq!(found, [Some((125.0, 7)), Some((300.0, 7)), Some((900.0, 2)), None]);
        settle(&mut ground, &mut level);
    }
    assert!(is_cached(&ground, 8.5, 5.5));
    assert_eq!(ground.ground_y_below(DVec3::new(3.0, 5.0, 3.0), &mut level), Answer::Ground(1.75));
    ground.set_heightfield(7, None);
    assert_eq!(ground.ground_y(8.5, 5.5, &mut level), Answer::NoGround);
}
