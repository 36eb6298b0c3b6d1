use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Ground, Hit, Ray, Surface};

use crate::level::{Level, Slab, is_cached, sampling_ground, settle, warm};
use crate::terrain::{self, Random};

/// The shares of random points that are cached, and that are cached over 1 cm off.
fn cached_and_wrong(
    ground: &Ground,
    reach: f64,
    truth: impl Fn(f64, f64) -> Option<f64>,
) -> (f64, f64) {
    let (reader, mut random) = (ground.reader(), Random::new(1));
    let (mut cached, mut wrong) = (0.0, 0.0);
    for _ in 0..20_000 {
        let [x, z] = random.point(reach);
        let Some(answer) = reader.cached_y(x, z) else { continue };
        cached += 1.0;
        wrong += f64::from(match (answer.ground(), truth(x, z)) {
            (Some(y), Some(true_y)) => (y - true_y).abs() > 0.01,
            (y, true_y) => y != true_y,
        });
    }
    (cached / 20_000.0, wrong / 20_000.0)
}

fn survey(slabs: &[Slab], watched: bool) -> (f64, f64) {
    let (mut level, mut ground) = (Level(slabs.to_vec()), sampling_ground(|_| {}));
    if watched {
        level.watched_by(&mut ground);
    }
    warm(&mut ground, &mut level, 15.0);
    cached_and_wrong(&ground, 15.0, |x, z| level.truth(x, z))
}

#[test]
fn a_heightmap_is_wholly_cached_whatever_normals_the_host_gives() {
    let smoothed =
        |surface: Surface| Surface { normal: surface.normal + DVec3::X * 0.1, ..surface };
    let missing = |surface: Surface| Surface { normal: DVec3::ZERO, ..surface };
    for normals in [|surface| surface, smoothed, missing] {
        let mut ground = sampling_ground(|_| {});
        warm(
            &mut ground,
            &mut |ray: &Ray| Hit::Ground(normals(terrain::surface(ray.x, ray.z))),
            30.0,
        );
        assert_eq!(
            cached_and_wrong(&ground, 30.0, |x, z| Some(terrain::surface(x, z).y)),
            (1.0, 0.0)
        );
        assert!(ground.stats().rays < 16 * 256 * 4, "{:?}", ground.stats());
    }
}

#[test]
fn a_kerb_stays_a_step_at_any_height_and_angle() {
    for (height, yaw) in [(0.3, 0.0), (0.3, 0.6), (0.02, 0.2), (0.012, 1.0)] {
        let kerb = Slab { yaw, ..Slab::new(2, [0.37, -99.0, 99.0, 99.0], height) };
        let (cached, wrong) = survey(&[Slab::floor(0.0), kerb], false);
        assert!(
            cached > 0.94 && wrong == 0.0,
            "{height} m at {yaw}: {cached} cached, {wrong} wrong"
        );
    }
}

#[test]
fn a_steep_plane_is_cached() {
    let cliff = Slab { slope: [9.0, 4.0], ..Slab::new(2, [-99.0, -99.0, 99.3, 99.0], 0.0) };
    let (cached, wrong) = survey(&[Slab::floor(0.0), cliff], false);
    assert!(cached > 0.94 && wrong == 0.0, "{cached} cached, {wrong} wrong");
}

#[test]
fn a_watched_fence_between_samples_is_found_at_any_angle() {
    for yaw in [0.0, 0.785, 2.0] {
        let fence = Slab { yaw, ..Slab::new(2, [0.8, -12.0, 0.9, 12.0], 1.5) };
        let (cached, wrong) = survey(&[Slab::floor(0.0), fence], true);
        assert!(cached > 0.94 && wrong == 0.0, "at {yaw}: {cached} cached, {wrong} wrong");
    }
    let unwatched = survey(&[Slab::floor(0.0), Slab::new(2, [0.8, -12.0, 0.9, 12.0], 1.5)], false);
    assert!(unwatched.1 > 0.0, "the fence should lie between samples");
}

#[test]
fn holes_are_cached_but_the_rim_of_the_ground_is_ground() {
    let mut level = Level(vec![Slab::new(1, [-4.0, -4.0, 4.0, 4.0], 2.0)]);
    let mut ground = sampling_ground(|_| {});
    warm(&mut ground, &mut level, 15.0);
    assert_eq!(ground.reader().cached_y(8.5, 8.5), Some(Answer::NoGround));
    for [x, z] in [[4.0, 4.0], [-4.0, 4.0], [4.0, 0.5], [-4.0, -4.0]] {
        assert_eq!(ground.ground_y(x, z, &mut level), Answer::Ground(2.0), "at {x}, {z}");
    }
}

#[test]
fn rays_lost_on_triangle_edges_do_not_read_as_holes() {
    let mut leaky = |ray: &Ray| {
        let on_edge = [ray.x, ray.z, ray.x + ray.z].iter().any(|value| value.fract() == 0.0);
        if on_edge { Hit::Miss } else { terrain::hit(ray) }
    };
    for accuracy in [0.0, 0.01] {
        let mut ground = sampling_ground(|settings| settings.accuracy = accuracy);
        for _cold_then_warm in 0..2 {
            let y = ground.ground_y(3.0, 4.0, &mut leaky).ground().unwrap();
            assert!((y - terrain::vertex_height(3.0, 4.0)).abs() < 0.01);
            settle(&mut ground, &mut leaky);
        }
    }
}

#[test]
fn noise_costs_a_bounded_number_of_rays_and_is_not_cached() {
    let mut random = Random::new(3);
    let mut noise = |_: &Ray| {
        Hit::Ground(Surface { y: random.between(0.0, 9.0), normal: DVec3::Y, collider: 1 })
    };
    let mut ground = sampling_ground(|_| {});
    ground.ground_y(1.0, 1.0, &mut noise);
    settle(&mut ground, &mut noise);
    assert!(ground.stats().rays == 1 + 17 * 17 + 2 * 256, "{:?}", ground.stats());
    assert!(!is_cached(&ground, 5.3, 5.3));
}

#[test]
fn zero_accuracy_is_the_plain_grid() {
    let low = Slab::new(2, [2.5, 0.0, 4.5, 16.0], 0.3);
    let high = Slab::new(3, [8.5, 0.0, 10.5, 16.0], 0.6);
    let post = Slab::new(4, [13.4, 3.4, 13.6, 3.6], 2.0);
    let mut level = Level(vec![Slab::floor(0.0), low, high, post]);
    let mut ground = sampling_ground(|settings| settings.accuracy = 0.0);
    level.watched_by(&mut ground);
    ground.ground_y(1.0, 1.0, &mut level);
    assert_eq!(settle(&mut ground, &mut level), 1);

    assert_eq!(ground.stats().rays, 1 + 17 * 17);
    let ramp = ground.reader().cached_y(2.25, 5.0).and_then(Answer::ground).unwrap();
    assert!((ramp - 0.075).abs() < 1e-4, "a step under edge_tolerance is interpolated");
    assert!(!is_cached(&ground, 8.25, 5.0) && !is_cached(&ground, 13.1, 3.1));
    assert_eq!(ground.ground_y(13.5, 3.5, &mut level), Answer::Ground(2.0));
}

#[test]
fn an_upright_sheet_makes_nothing_cast() {
    assert_eq!(
        survey(&[Slab::floor(0.0), Slab::new(2, [0.8, -9.0, 0.8, 9.0], 1.5)], true),
        (1.0, 0.0)
    );
}
