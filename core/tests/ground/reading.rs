//! When a host's shapes are listed and read, and what a change to them drops.

use std::collections::BTreeMap;
use std::time::Instant;

use glam::{DAffine3, DVec3};
use groundwork_core::geometry::{Form, Shape};
use groundwork_core::ground::{
    Answer, Area, Body, ChangeReason, Event, Ground, Progress, Region, Settings, ShapeSource,
};

use crate::level::{Level, Slab, fill, ground_with, is_cached, unavailable};
use crate::shapes::{block, plane};

#[derive(Default)]
struct Host {
    bodies: BTreeMap<u64, (u64, Vec<Shape>)>,
    checked_within: Option<[DVec3; 2]>,
    is_busy: bool,
    sees_change: bool,
    listed: Vec<Area>,
    distrusts: usize,
    released: usize,
    reads: usize,
}

impl Host {
    fn put(&mut self, id: u64, shapes: Vec<Shape>) {
        let body = self.bodies.entry(id).or_default();
        *body = (body.0 + 1, shapes);
    }

    fn tick(&mut self, ground: &mut Ground, count: u32) {
        (0..count).for_each(|_| ground.tick_with_shapes(self, &mut unavailable));
    }
}

impl ShapeSource for Host {
    fn list(&mut self, area: &Area, _: Instant, bodies: &mut Vec<Body>) -> Progress {
        self.listed.push(*area);
        let checked_within = self.checked_within;
        bodies.extend(self.bodies.iter().map(|(&id, body)| Body {
            id,
            revision: body.0,
            checked_within,
        }));
        if self.is_busy { Progress::Later } else { Progress::Done }
    }

    fn read(&mut self, body: u64, _: &Area, shapes: &mut Vec<Shape>) -> Progress {
        self.reads += 1;
        shapes.extend_from_slice(&self.bodies[&body].1);
        Progress::Done
    }

    fn has_changed(&mut self, _: &Area) -> bool {
        self.sees_change
    }

    fn distrust(&mut self) {
        self.distrusts += 1;
    }

    fn release(&mut self, _: &Area) {
        self.released += 1;
    }
}

fn patient(settings: &mut Settings) {
    settings.shape_budget_ms = 1000.0;
}

/// One block of sixteen tiles, with a crate on each square metre of it.
fn warm_block(change: impl FnOnce(&mut Settings)) -> (Ground, Host) {
    let crate_at = |at: u32| {
        let [x, z] = [at % 64, at / 64].map(f64::from);
        block(2, [x + 0.2, 0.0, z + 0.2], [x + 0.8, 1.0, z + 0.8])
    };
    let mut host = Host::default();
    host.put(1, vec![plane(0.0)]);
    host.put(2, (0..64 * 64).map(crate_at).collect());
    let mut ground = ground_with(|settings| {
        patient(settings);
        change(settings);
    });
    ground.prefetch(Area::new(1.0, 1.0, 63.0, 63.0)).unwrap();
    fill(&mut ground, &mut host, &mut unavailable);
    while ground.poll_event().is_some() {}
    (ground, host)
}

#[test]
fn the_host_is_asked_only_about_ground_in_use_and_reads_nothing_twice() {
    let (mut ground, mut host) = warm_block(|_| {});
    host.listed.clear();
    host.tick(&mut ground, 100);
    assert_eq!((host.listed.len(), host.reads, ground.stats().colliders), (10, 2, 2));
    assert!(host.listed.iter().all(|area| area.min_x > -1.0 && area.max_z < 65.0));
    assert_eq!((ground.stats().filled, ground.poll_event()), (16, None));
}

#[test]
fn one_edit_of_a_large_body_drops_and_refills_only_its_tile() {
    let (mut ground, mut host) = warm_block(|_| {});
    let mut crates = host.bodies[&2].1.clone();
    crates.remove(20 * 64 + 40);
    host.put(2, crates);
    host.tick(&mut ground, 10);
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.reader().cached_y(40.5, 20.5), Some(Answer::Ground(0.0)));
    assert!(matches!(
        ground.poll_event(),
        Some(Event::Changed { reason: ChangeReason::Colliders, area: Some(area), tiles: 1 })
            if area.contains(40.5, 20.5) && !area.contains(41.5, 20.5)
    ));
}

#[test]
fn a_change_that_the_host_points_out_is_followed_on_the_next_tick_or_at_once() {
    let (mut ground, mut host) = warm_block(|settings| settings.watch_every = 3600);
    host.put(3, vec![block(3, [3.0; 3], [5.0; 3])]);
    host.sees_change = true;
    host.tick(&mut ground, 1);
    assert_ne!(ground.reader().cached_y(4.5, 4.5), Some(Answer::Ground(1.0)));
    fill(&mut ground, &mut host, &mut unavailable);

    host.bodies.remove(&3);
    host.sees_change = false;
    ground.colliders_changed(Area::new(3.0, 3.0, 5.0, 5.0)).unwrap();
    assert!(!is_cached(&ground, 4.5, 4.5));
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.reader().cached_y(4.5, 4.5), Some(Answer::Ground(1.0)));
}

#[test]
fn the_host_hears_once_of_an_invalidation_even_where_nothing_is_cached() {
    let (mut ground, mut host) = warm_block(|_| {});
    assert_eq!(host.distrusts, 0);
    ground.invalidate(Region::Box(Area::new(900.0, 900.0, 901.0, 901.0))).unwrap();
    host.tick(&mut ground, 3);
    assert_eq!(host.distrusts, 1);
}

#[test]
fn without_watching_only_an_invalidation_reads_again_and_it_ignores_revisions() {
    let (mut ground, mut host) = warm_block(|settings| settings.watch_colliders = false);
    host.bodies.get_mut(&1).unwrap().1 = vec![plane(4.0)];
    host.put(3, vec![plane(2.0)]);
    host.tick(&mut ground, 30);
    assert_eq!(ground.reader().cached_y(4.5, 4.5), Some(Answer::Ground(1.0)));
    ground.invalidate(Region::All).unwrap();
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.reader().cached_y(4.5, 4.5), Some(Answer::Ground(4.0)));
}

#[test]
fn no_tile_is_made_while_the_host_cannot_answer() {
    let mut host = Host { is_busy: true, ..Host::default() };
    host.put(1, vec![plane(2.0)]);
    let mut ground = ground_with(patient);
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    host.tick(&mut ground, 20);
    assert_eq!((ground.stats().tiles, ground.stats().queued, host.reads), (0, 1, 0));
    host.is_busy = false;
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.reader().cached_y(1.5, 1.5), Some(Answer::Ground(2.0)));
}

#[test]
fn the_smallest_budget_still_fills_every_tile() {
    let mut host = Host::default();
    (0..300).for_each(|id| host.put(id, vec![plane(id as f64)]));
    let mut ground =
        ground_with(|settings| (settings.shape_budget_ms, settings.tile_cells) = (0.01, 2));
    ground.prefetch(Area::new(-1.0, -1.0, 1.0, 1.0)).unwrap();
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.reader().cached_y(-0.5, 0.5), Some(Answer::Ground(299.0)));
}

#[test]
fn ground_that_nobody_reads_is_let_go_unless_it_was_prefetched() {
    let (mut ground, mut host) = warm_block(|_| {});
    ground.ground_y(500.0, 500.0, &mut Level::default());
    fill(&mut ground, &mut host, &mut unavailable);
    assert_eq!(ground.stats().tiles, 17);
    host.tick(&mut ground, 1850);
    assert_eq!((ground.stats().tiles, host.released), (16, 1));
}

#[test]
fn ground_that_a_focus_has_left_is_soon_let_go_unless_it_is_read() {
    let mut ground = ground_with(patient);
    let mut host = Host::default();
    host.put(1, vec![plane(0.0)]);
    for x in [0.0, 1000.0, 2000.0, 0.0] {
        ground.set_focus(&[[x, 0.0]]).unwrap();
        fill(&mut ground, &mut host, &mut unavailable);
    }
    let is_held = |ground: &Ground, x| ground.reader().cached_y(x, 1.0).is_some();
    host.tick(&mut ground, 1);
    assert!(is_held(&ground, 2001.0));
    host.tick(&mut ground, 70);
    assert_eq!([1.0, 1001.0, 2001.0].map(|x| is_held(&ground, x)), [true, false, true]);
}

#[test]
fn a_body_that_disagrees_with_the_rays_is_unreadable_and_is_named_once() {
    let checked_within = Some([DVec3::new(-9.0, 0.0, -9.0), DVec3::splat(9.0)]);
    let ball =
        Shape::new(5, DAffine3::from_translation(DVec3::splat(3.0)), Form::Sphere { radius: 1.0 });
    let deck = block(5, [-8.0, 1.0, -8.0], [8.0, 2.0, 8.0]);
    for (shape, true_y, agrees) in
        [(&deck, 2.0, true), (&deck, 2.04, false), (&deck, 3.0, false), (&ball, 2.0, false)]
    {
        let mut host = Host { checked_within, ..Host::default() };
        host.put(5, vec![shape.clone()]);
        let mut level = Level(vec![Slab::new(5, [-8.0, -8.0, 8.0, 8.0], true_y)]);
        let mut ground = ground_with(patient);
        ground.prefetch(Area::new(-9.0, -9.0, 9.0, 9.0)).unwrap();
        fill(&mut ground, &mut host, &mut level);
        assert_eq!(is_cached(&ground, 1.5, 1.5), agrees);
        assert_eq!(ground.ground_y(1.5, 1.5, &mut level), Answer::Ground(true_y));
        assert_eq!(
            [ground.next_unreadable(), ground.next_unreadable()],
            [(!agrees).then_some(5), None]
        );
    }
}

#[test]
fn a_shape_that_makes_no_sense_casts_and_is_warned_of() {
    let mut host = Host::default();
    host.put(4, vec![Shape::new(4, DAffine3::IDENTITY, Form::Sphere { radius: f64::NAN })]);
    let mut ground = ground_with(patient);
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    fill(&mut ground, &mut host, &mut unavailable);
    assert!(!is_cached(&ground, 1.5, 1.5));
    let events = Vec::from_iter(std::iter::from_fn(|| ground.poll_event()).skip(1));
    assert!(
        matches!(&events[..], [Event::Warning(text)] if text.starts_with("collider 4 cannot be read: a shape's size is NaN"))
    );
}

#[test]
fn a_deferred_point_over_an_unreadable_collider_is_cast_again_from_time_to_time() {
    let mut shapes = [Shape::unreadable(1, [DVec3::ZERO, DVec3::splat(9.0)])];
    let mut ground = ground_with(patient);
    let reader = ground.reader();
    for y in [2.0, 3.0] {
        for _ in 0..15 {
            reader.ground_y(1.0, 1.0);
            fill(&mut ground, &mut shapes[..], &mut Level(vec![Slab::floor(y)]));
        }
        assert_eq!(reader.ground_y(1.0, 1.0), Answer::Ground(y));
    }
}

#[test]
fn with_neither_shapes_nor_sampling_every_query_casts_and_the_host_is_told_once() {
    let mut level = Level(vec![Slab::floor(2.0)]);
    let mut ground = ground_with(|_| {});
    for _ in 0..3 {
        assert_eq!(ground.ground_y(1.0, 1.0, &mut level), Answer::Ground(2.0));
        ground.tick(&mut level);
    }
    assert_eq!((ground.stats().rays, ground.stats().queued), (3, 0));
    let events = Vec::from_iter(std::iter::from_fn(|| ground.poll_event()).skip(1));
    assert!(matches!(&events[..], [Event::Warning(text)] if text.contains("sampling")));
}

#[test]
fn with_sampling_a_hosts_shapes_only_tell_where_to_sample_again() {
    let mut level = Level(vec![Slab::floor(0.0)]);
    let mut ground = ground_with(|settings| settings.sampling = true);
    ground.prefetch(Area::new(1.0, 1.0, 2.0, 2.0)).unwrap();
    fill(&mut ground, &mut level.clone(), &mut level);
    assert_eq!(ground.stats().rays, 17 * 17 + 2 * 256);
    level.0.push(Slab::new(2, [2.0, 2.0, 9.0, 9.0], 3.0));
    fill(&mut ground, &mut level.clone(), &mut level);
    assert_eq!(ground.reader().cached_y(5.5, 5.5), Some(Answer::Ground(3.0)));
}
