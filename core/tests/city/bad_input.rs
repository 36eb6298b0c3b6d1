use groundwork_core::city::{City, DrawnRoad, Plan, Recipe, Settings};
use groundwork_core::terrain::Heightfield;
use groundwork_core::{Folder, Job};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{flat, generate};

fn refusal(land: &Heightfield, change: impl FnOnce(&mut Settings)) -> String {
    let mut settings = Settings::default();
    change(&mut settings);
    City::generate(land, &settings, Job::default()).unwrap_err().to_string()
}

#[test]
fn land_that_is_no_heightfield_is_refused() {
    assert!(
        Heightfield::new(2, 4.0, vec![0.0, f32::NAN, 0.0, 0.0])
            .unwrap_err()
            .to_string()
            .contains("NaN")
    );
    assert!(Heightfield::new(1, 4.0, vec![0.0]).unwrap_err().to_string().contains("1 × 1"));
    assert_eq!(Heightfield::new(2, 1e30, vec![0.0; 4]).unwrap_err().field(), "cell_size");
}

#[test]
fn land_with_no_room_gets_an_empty_city() {
    let tiny = [0.01, 4.0].map(|cell| Heightfield::new(2, cell, vec![0.0; 4]).unwrap());
    for (land, water) in [(&tiny[0], None), (&tiny[1], None), (&flat(), Some(5.0))] {
        let city = generate(land, |settings| settings.water_level = water);
        assert_eq!((city.plan().roads().edges().len(), city.terrain()), (0, land));
        assert_eq!(city.check(land)[0].code, "empty");
        assert_eq!(city.plan().route([0.0; 2], [1.0; 2]), None);
        assert!(city.to_model(Job::default()).unwrap().to_glb().is_ok());
    }
}

#[test]
fn absurd_settings_are_refused_by_name() {
    let vast = Heightfield::new(30, 1000.0, vec![0.0; 900]).unwrap();
    for (message, expected) in [
        (
            refusal(&flat(), |settings| settings.trace.minor_spacing = 0.001),
            "minor_spacing is 0.001, but must be from 10 to 2000",
        ),
        (
            refusal(&flat(), |settings| settings.mesh.cap_segments = 4_000_000_000),
            "cap_segments is 4000000000",
        ),
        (refusal(&flat(), |settings| settings.trace.step = f64::NAN), "step is NaN"),
        (refusal(&flat(), |settings| settings.water_level = Some(f64::NAN)), "water_level is NaN"),
        (refusal(&flat(), |settings| settings.lots.max_area = 10.0), "max_area is 10"),
        (
            refusal(&flat(), |settings| settings.drawn.push(DrawnRoad::new([[5.0, 5.0]]))),
            "a drawn road's length is",
        ),
        (
            refusal(&flat(), |settings| {
                settings.drawn.push(DrawnRoad::new([[5.0, 5.0], [900.0, 5.0]]))
            }),
            "on the map",
        ),
        (refusal(&vast, |_| ()), "kilometres of road"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn settings_at_their_limits_still_give_a_valid_model() {
    let land = crate::hills(20.0, 0);
    for section in [
        r#""trace": {"step": 20, "inertia": 0.95, "snap": 20}"#,
        r#""trace": {"step": 0.25, "inertia": 0, "snap": 0, "max_bridge": 0}"#,
        r#""trace": {"major_spacing": 10, "minor_spacing": 10}"#,
        r#""major_width": 18, "minor_width": 1"#,
        r#""trace": {"major_spacing": 2000, "minor_spacing": 2000}"#,
        r#""field": {"smoothing": 0, "flat_threshold": 0}"#,
        r#""rationalize": {"tolerance": 0, "major_fillet": 0, "minor_fillet": 0, "smoothing_passes": 0}"#,
        r#""rationalize": {"tolerance": 20, "major_fillet": 200, "max_grade": 0.01, "max_earthwork": 100}"#,
        r#""lots": {"front_setback": 0, "side_setback": 0, "rear_setback": 0}, "prune": true"#,
        r#""lots": {"rear_setback": 0}"#,
        r#""carve": {"road_blend": 0, "lot_blend": 0, "depth_bias": 0}"#,
        r#""mesh": {"pavement_width": 0, "kerb_height": 0, "skirt_width": 0, "cap_segments": 64}"#,
    ] {
        let settings =
            Recipe::from_json(format!(r#"{{"version": 1, "city": {{{section}}}}}"#).as_bytes())
                .unwrap()
                .city;
        let city = City::generate(&land, &settings, Job::default()).unwrap();
        assert_eq!(city.to_model(Job::default()).unwrap().validate(), Ok(()), "{section}");
        let faults: Vec<_> = city
            .check(&land)
            .into_iter()
            .filter(|problem| !["empty", "dead_ends"].contains(&problem.code))
            .collect();
        assert_eq!(faults, [], "{section}");
    }
}

proptest! {
    #![proptest_config(crate::sweep::cases(30, 600))]

    /// A coarse grain makes roads that lie on one another and meet at their points.
    #[test]
    fn scribbled_roads_still_give_a_valid_graph(
        paths in any::<[[[u8; 2]; 4]; 4]>(),
        grain in select(vec![1, 3, 30]),
    ) {
        let place = |number: u8| f64::from(100 + number % 120 / grain * grain);
        let paths = paths.map(|path| path.map(|point| point.map(place)));
        prop_assume!(paths.iter().all(|path| path.iter().any(|point| *point != path[0])));
        let drawn = paths.map(DrawnRoad::new);
        let city = generate(&flat(), |settings| settings.drawn = drawn.into());
        prop_assert!(Plan::from_json(city.plan().to_json().as_bytes()).is_ok());
        prop_assert_eq!(city.to_model(Job::default()).unwrap().validate(), Ok(()));
    }
}

#[test]
fn a_misspelt_key_is_named() {
    let error = Recipe::from_json(br#"{"version": 1, "city": {"trace": {"major_spaceing": 80}}}"#)
        .unwrap_err();
    assert!(error.to_string().contains("city.trace.major_spaceing"), "{error}");
    let huge = Recipe::from_json(br#"{"version": 1, "land": {"width": 30000, "cell_size": 0.01}}"#)
        .unwrap();
    assert!(
        huge.build(&Folder::default(), Job::default()).unwrap_err().to_string().contains("samples")
    );
}
