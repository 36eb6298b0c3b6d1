use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};

use glam::{DVec2, DVec3, Vec3Swizzles};
use groundwork_core::ground::{Ground, Hit, Ray, Settings};
use groundwork_core::model::steps::Schedule;
use groundwork_core::world::{
    Detail, Event, HeightSource, Recipe, Tile, TileError, TileMaker, World,
};
use groundwork_core::{Folder, Job};

use crate::recipe;

pub fn world(recipe: &Recipe, heights: Option<Arc<dyn HeightSource>>) -> World {
    World::new(recipe, &Folder::default(), heights, |_, _| Ok(())).unwrap()
}

/// Moves focus 0, and takes events until no more are due.
pub fn go(world: &mut World, point: [f64; 2]) -> Vec<Event<()>> {
    world.set_focus(0, Some(point)).unwrap();
    let mut events = Vec::new();
    loop {
        match world.next_event() {
            Some(event) => events.push(event),
            None if world.stats().waiting == 0 => return events,
            None => std::thread::sleep(std::time::Duration::from_millis(1)),
        }
    }
}

fn ready(events: &[Event<()>]) -> Vec<[i32; 2]> {
    events
        .iter()
        .filter_map(|event| {
            if let Event::Ready { tile, .. } = event { Some(tile.coordinates) } else { None }
        })
        .collect()
}

#[test]
fn tiles_load_nearest_first_and_coarser_further_off() {
    let mut recipe = recipe(0);
    recipe.streaming.threads = 1;
    let mut world = world(&recipe, None);
    let order = ready(&go(&mut world, [60.0, 50.0]));
    let distance = |[x, z]: [i32; 2]| {
        f64::hypot(
            60.0 - 60f64.clamp(128.0 * f64::from(x), 128.0 * f64::from(x + 1)),
            50.0 - 50f64.clamp(128.0 * f64::from(z), 128.0 * f64::from(z + 1)),
        )
    };
    assert!(order.len() == 21 && order.iter().map(|&tile| distance(tile)).is_sorted(), "{order:?}");
    assert!(
        world
            .tiles()
            .all(|tile| (tile.detail == Detail::Near) == (distance(tile.coordinates) <= 100.0))
    );
}

#[test]
fn pacing_to_and_fro_loads_nothing_twice() {
    let mut world = world(&recipe(0), None);
    go(&mut world, [0.0, 64.0]);
    assert!(!go(&mut world, [25.0, 64.0]).is_empty());
    assert!(go(&mut world, [0.0, 64.0]).is_empty() && go(&mut world, [25.0, 64.0]).is_empty());
}

#[test]
fn each_focus_holds_its_own_tiles_and_they_come_back_the_same() {
    let mut world = world(&recipe(0), None);
    world.set_focus(7, Some([5000.0, 0.0])).unwrap();
    go(&mut world, [0.0; 2]);
    let first = world.tile_at([0.0; 2]).unwrap().clone();
    let events = go(&mut world, [5000.0, 0.0]);
    assert!(events.len() > 10 && events.iter().all(|event| matches!(event, Event::Gone { .. })));
    assert!(world.height(0.0, 0.0).is_none() && world.height(5000.0, 0.0).is_some());
    go(&mut world, [0.0; 2]);
    world.evict([0, 0]);
    assert!(matches!(
        go(&mut world, [0.0; 2])[..],
        [Event::Gone { coordinates: [0, 0] }, Event::Ready { .. }]
    ));
    assert!(world.tile_at([0.0; 2]).unwrap().model() == first.model());
    assert!(world.set_focus(0, Some([f64::NAN, 0.0])).is_err());
}

#[test]
fn the_memory_budget_drops_the_furthest_tiles() {
    let mut recipe = recipe(0);
    for (megabytes, most) in [(1.5, 15), (0.0, 1)] {
        recipe.streaming.memory_megabytes = megabytes;
        let mut world = world(&recipe, None);
        let events = go(&mut world, [60.0, 50.0]);
        let stats = world.stats();
        assert!(
            world.height(60.0, 50.0).is_some()
                && stats.loaded <= most
                && events.len() < 2 * most + 9,
            "{stats:?}"
        );
        assert!(stats.loaded == 1 || stats.bytes as f64 <= megabytes * 1e6, "{stats:?}");
    }
}

fn void(_: &Ray) -> Hit {
    Hit::Miss
}

#[test]
fn the_ground_answers_with_no_collider_and_follows_the_origin() {
    let (mut world, mut ground) =
        (world(&recipe(0), None), Ground::new(Settings::default()).unwrap());
    let mut ground_y = |world: &mut World, x: f64| {
        world.update_ground(&mut ground);
        ground.ground_y(x, 9.0, &mut void).ground()
    };
    assert_eq!(ground_y(&mut world, 100_005.0), None);
    go(&mut world, [100_000.0, 0.0]);
    let (y, road) = (
        world.height(100_005.0, 9.0).unwrap(),
        world.nearest_road_point([100_000.0, 0.0]).unwrap(),
    );
    assert!((ground_y(&mut world, 100_005.0).unwrap() - y).abs() < 0.02);

    world.set_origin([100_000.0, 0.0]).unwrap();
    assert!(go(&mut world, [0.0; 2]).is_empty());
    assert!(
        (ground_y(&mut world, 5.0).unwrap() - y).abs() < 0.02
            && ground_y(&mut world, 100_005.0).is_none()
    );
    assert_eq!(world.nearest_road_point([0.0; 2]), Some(road - DVec3::X * 100_000.0));
    go(&mut world, [9000.0, 0.0]);
    assert_eq!(ground_y(&mut world, 5.0), None);
}

#[test]
fn a_route_crosses_tiles() {
    let mut world = world(&recipe(0), None);
    go(&mut world, [0.0; 2]);
    let route = world.route([-150.0, -100.0], [150.0, 100.0]).unwrap();
    assert!(route[0].x < -100.0 && route[route.len() - 1].x > 100.0);
    for middle in route.windows(2).map(|pair| pair[0].midpoint(pair[1])) {
        assert!(world.nearest_road_point(middle.xz().into()).unwrap().distance(middle) < 1e-6);
        assert!(world.height(middle.x, middle.z).unwrap() < middle.y);
    }
}

/// Level, but for a fault in the middle of tile (1, 0) while it is `broken`.
struct Faulty {
    fault: fn(&mut f32) -> Result<(), String>,
    broken: AtomicBool,
}

impl HeightSource for Faulty {
    fn heights(
        &self,
        origin: [f64; 2],
        cell: f64,
        columns: usize,
        heights: &mut [f32],
    ) -> Result<(), String> {
        heights.fill(3.0);
        let is_fault = |at: usize| {
            [origin[0] + (at % columns) as f64 * cell, origin[1] + (at / columns) as f64 * cell]
                == [140.0, 64.0]
        };
        (0..heights.len())
            .find(|&at| is_fault(at) && self.broken.load(Relaxed))
            .map_or(Ok(()), |at| (self.fault)(&mut heights[at]))
    }
}

#[test]
fn a_failing_source_fails_only_its_tile() {
    let nan: fn(&mut f32) -> _ = |y| {
        *y = f32::NAN;
        Ok(())
    };
    for (fault, expected) in
        [(nan, "the height at [140, 64] is NaN"), (|_| Err("no disk".into()), "no disk")]
    {
        let source = Arc::new(Faulty { fault, broken: true.into() });
        let mut world = world(&recipe(0), Some(source.clone()));
        let events = go(&mut world, [60.0, 50.0]);
        let failures: Vec<_> = events
            .iter()
            .filter_map(|event| {
                if let Event::Failed { coordinates, message } = event {
                    Some((*coordinates, &**message))
                } else {
                    None
                }
            })
            .collect();
        assert_eq!((&failures[..], world.stats().loaded), (&[([1, 0], expected)][..], 20));
        source.broken.store(false, Relaxed);
        world.evict([1, 0]);
        assert!(ready(&go(&mut world, [60.0, 50.0])).contains(&[1, 0]));
        let unharmed = TileMaker::new(&recipe(0), &Folder::default(), Some(source)).unwrap();
        let fresh =
            |tile: &Tile| unharmed.tile(tile.coordinates, tile.detail, Job::default()).unwrap();
        assert!(world.tiles().all(|tile| tile.model() == fresh(tile).model()));
    }
}

/// Level land that refuses so many requests in a row, from the first that is too far from the origin
/// for the tile there to need, unless for its districts.
struct Flaky {
    in_a_row: u32,
    refusals_left: Mutex<Option<u32>>,
}

impl HeightSource for Flaky {
    fn heights(&self, origin: [f64; 2], _: f64, _: usize, out: &mut [f32]) -> Result<(), String> {
        let mut left = self.refusals_left.lock().unwrap();
        if left.is_none() && origin[0].max(origin[1]) > 250.0 {
            *left = Some(self.in_a_row);
        }
        out.fill(3.0);
        match &mut *left {
            Some(left @ 1..) => {
                *left -= 1;
                Err("busy".into())
            }
            _ => Ok(()),
        }
    }
}

#[test]
fn a_passing_fault_is_mended_or_else_reported() {
    let tiles = |in_a_row| {
        let source = Arc::new(Flaky { in_a_row, refusals_left: Mutex::default() });
        let maker = TileMaker::new(&recipe(0), &Folder::default(), Some(source.clone())).unwrap();
        let around = [[0, 0]].into_iter().chain((0..64).map(|at| [at % 8 - 4, at / 8 - 4]));
        let tiles = Vec::from_iter(around.map(|at| {
            maker.tile(at, Detail::Far, Job::default()).map(|tile| tile.plan().to_json())
        }));
        assert_eq!(*source.refusals_left.lock().unwrap(), Some(0));
        tiles
    };
    assert!(tiles(1) == tiles(0));
    let faults = Vec::from_iter(tiles(2).into_iter().filter_map(Result::err));
    assert_eq!(faults, [TileError::Heights("busy".into())]);
}

/// Level land that counts the requests that hold one sample.
struct Counted {
    sample: DVec2,
    requests: AtomicU32,
}

impl HeightSource for Counted {
    fn heights(
        &self,
        at: [f64; 2],
        cell: f64,
        columns: usize,
        out: &mut [f32],
    ) -> Result<(), String> {
        let size = DVec2::new(columns as f64, (out.len() / columns) as f64) * cell;
        let inside = self.sample - DVec2::from(at);
        self.requests
            .fetch_add((inside.min_element() >= 0.0 && inside.cmplt(size).all()).into(), Relaxed);
        out.fill(3.0);
        Ok(())
    }
}

#[test]
fn tiles_and_their_districts_share_one_request_for_a_height() {
    let source = Arc::new(Counted { sample: DVec2::splat(24.0), requests: 0.into() });
    let maker = TileMaker::new(&recipe(0), &Folder::default(), Some(source.clone())).unwrap();
    for tile in [[0, 0], [-1, 0], [0, -1], [-1, -1]] {
        maker.tile(tile, Detail::Far, Job::default()).unwrap();
    }
    assert_eq!(source.requests.load(Relaxed), 1);
}

#[test]
fn a_model_that_the_host_takes_still_counts_against_the_budget() {
    let take = |tile: &mut Tile, _: Job| {
        assert!(!tile.take_model().meshes.is_empty());
        Ok(())
    };
    let mut taken = World::new(&recipe(0), &Folder::default(), None, take).unwrap();
    let mut kept = world(&recipe(0), None);
    go(&mut taken, [0.0; 2]);
    go(&mut kept, [0.0; 2]);
    assert_eq!(taken.stats(), kept.stats());
    assert!(taken.tiles().all(|tile| tile.model().meshes.is_empty()));
}

#[test]
fn a_panic_on_a_worker_is_a_failed_tile() {
    let mut world: World = World::new(&recipe(0), &Folder::default(), None, |tile, _| {
        if tile.coordinates == [0, 0] { panic!("oops") } else { Ok(()) }
    })
    .unwrap();
    assert!(
        go(&mut world, [60.0, 50.0]).iter().any(
            |event| matches!(event, Event::Failed { message, .. } if message.contains("oops"))
        )
    );
    assert_eq!(world.stats().loaded, 20);
}

#[test]
fn dropping_a_world_cancels_and_joins_its_threads() {
    let working = Arc::new(AtomicBool::new(false));
    let flag = working.clone();
    let until_cancelled = move |_: &mut _, job: Job| {
        flag.store(true, Relaxed);
        while !job.cancel.unwrap().load(Relaxed) {
            std::thread::yield_now();
        }
        Ok(())
    };
    let mut world = World::new(&recipe(0), &Folder::default(), None, until_cancelled).unwrap();
    world.set_focus(0, Some([0.0; 2])).unwrap();
    while !working.load(Relaxed) {
        std::thread::yield_now();
    }
    drop(world);
    assert_eq!(Arc::strong_count(&working), 1);
}

#[test]
fn a_schedule_that_is_behind_is_fed_no_more_tiles() {
    let mut recipe = recipe(0);
    recipe.streaming.horizon = 0.0;
    let mut world = World::new(&recipe, &Folder::default(), None, |_, _| Ok(vec![()])).unwrap();
    let mut schedule = Schedule::default();
    world.set_focus(0, Some([60.0, 50.0])).unwrap();
    let pause = || std::thread::sleep(std::time::Duration::from_millis(1));
    while schedule.unfinished_count() < 2 {
        world.feed(&mut schedule);
        pause();
    }
    assert!(world.stats().waiting > 0);
    for _ in 0..300 {
        assert!(!world.feed(&mut schedule));
        pause();
    }
    while world.stats().waiting > 0 || !schedule.is_idle() {
        world.feed(&mut schedule);
        schedule.begin_frame(std::time::Duration::MAX);
        while schedule.next_action().is_some() {}
        pause();
    }
    assert_eq!(schedule.standing_tiles().count(), 21);
}
