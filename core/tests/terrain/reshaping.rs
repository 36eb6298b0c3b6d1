use groundwork_core::terrain::Heightfield;
use groundwork_core::{DVec3, Job};

use crate::hills;

fn steepest(field: &Heightfield) -> f32 {
    let steps = field.heights().chunks(field.columns()).flat_map(|row| row.windows(2));
    steps.map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
}

fn total(field: &Heightfield) -> f64 {
    field.heights().iter().copied().map(f64::from).sum()
}

#[test]
fn a_turned_pad_is_level_to_its_corners_and_the_rest_is_untouched() {
    let mut land = hills();
    land.flatten_pad([10.3, -4.2], [30.0, 4.0], 0.5, 30.0, 3.0).unwrap();
    let at = |along: f64, across: f64| {
        DVec3::new(10.3, 0.0, -4.2) + DVec3::new(along, 0.0, across).rotate_y(0.5)
    };
    for point in [at(15.0, 2.0), at(-15.0, 2.0), at(15.0, -2.0), at(3.0, 0.0)] {
        assert_eq!(land.height(point.x, point.z), Some(30.0));
    }
    for point in [at(0.0, 8.0), at(21.0, 0.0), at(-12.0, -8.0)] {
        assert_eq!(land.height(point.x, point.z), hills().height(point.x, point.z));
    }
}

#[test]
fn a_network_is_graded_to_one_level_and_a_river_cut_after_it_is_not_dammed() {
    let mut land = hills();
    let streets =
        [vec![[-500.0, -300.0], [50.0, 30.0]], vec![[0.0, -35.0], [0.0, 0.0], [-20.0, 35.0]]];
    land.grade(&streets, 4.0, 2.0, 5.0).unwrap();
    for step in -50..=50 {
        let x = f64::from(step);
        assert_eq!(land.height(x, x * 0.6 + 2.0), Some(2.0));
    }
    assert_eq!(land.height(-10.0, 17.5), Some(2.0));

    let before = land.clone();
    land.carve_channel(&[[20.0, -40.0], [20.0, 40.0]], 3.0, -1.0, 4.0).unwrap();
    assert!((-40..=40).all(|z| land.height(21.4, z.into()).unwrap() <= -1.0));
    assert!(land.heights().iter().zip(before.heights()).all(|(after, before)| after <= before));
}

#[test]
fn terraces_are_mostly_level_treads() {
    let mut land = hills();
    land.terrace(2.0, 0.2).unwrap();
    let on_a_tread = land.heights().iter().filter(|&&y| y % 2.0 == 0.0).count();
    assert!(on_a_tread * 4 > land.heights().len() * 3);
    assert!(
        land.heights()
            .iter()
            .zip(hills().heights())
            .all(|(after, before)| (after - before).abs() <= 1.0)
    );
}

#[test]
fn bad_arguments_change_nothing() {
    let mut land = hills();
    assert!(
        land.grade(&[[[0.0, 0.0], [9.0, 9.0]], [[0.0, 0.0], [f64::NAN, 0.0]]], 4.0, 2.0, 5.0)
            .is_err()
    );
    assert!(land.carve_channel(&[[0.0, 0.0]], 4.0, f64::NAN, 1.0).is_err());
    assert!(land.level([0.0, 0.0], -1.0, 0.0, 0.0).is_err() && land.terrace(0.0, 0.5).is_err());
    land.level([9e6, 0.0], 5.0, 0.0, 0.0).unwrap();
    assert_eq!(land, hills());
}

#[test]
fn steep_ground_slides_to_the_talus_and_loses_nothing() {
    let slid = hills().eroded_thermally(0.4, 600, Job::default()).unwrap();
    assert!(steepest(&hills()) > 1.0 && steepest(&slid) < 0.45, "{}", steepest(&slid));
    assert!((total(&slid) - total(&hills())).abs() < 0.1);
}

#[test]
fn rain_lowers_high_ground_and_fills_low_ground_without_spikes() {
    let (before, after) = (hills(), hills().eroded_by_rain(2.0, 1, Job::default()).unwrap());
    let mut changes: Vec<_> =
        before.heights().iter().zip(after.heights()).map(|(old, new)| (*old, new - old)).collect();
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean =
        |part: &[(f32, f32)]| part.iter().map(|change| change.1).sum::<f32>() / part.len() as f32;
    assert!(mean(&changes[..500]) > 0.05 && mean(&changes[changes.len() - 500..]) < -0.05);
    assert!(steepest(&after) < 1.5 * steepest(&before) && total(&after) <= total(&before));
}
