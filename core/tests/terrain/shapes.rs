use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use groundwork_core::terrain::{Heightfield, Noise, Shape, Terrain};
use groundwork_core::{DVec3, Job, JobError};

use crate::{baked, hills};

#[test]
fn heights_and_normals_are_those_of_two_triangles() {
    let field = Heightfield::new(3, 2.0, vec![0.0, 0.0, 0.0, 0.0, 4.0, 1.0])
        .unwrap()
        .with_origin([10.0, -2.0])
        .unwrap();
    let heights = [[10.5, -1.5], [11.5, -0.5], [14.0, 0.0], [14.001, 0.0], [f64::NAN, -1.0]]
        .map(|[x, z]| field.height(x, z));
    assert_eq!(heights, [Some(0.0), Some(2.0), Some(1.0), None, None]);
    assert_eq!(field.normal(11.5, -0.5), Some(DVec3::new(-2.0, 1.0, -2.0).normalize()));
}

#[test]
fn impossible_fields_are_refused_before_anything_is_allocated() {
    let refusal = |width, cell_size| {
        let mut terrain = Terrain::new(Shape::Flat { ripple: 1.0 }, width, width);
        terrain.cell_size = cell_size;
        terrain.bake(Job::default()).unwrap_err().to_string()
    };
    assert!(refusal(1e6, 0.01).starts_with("the heightfield is 100000001 × 100000001"));
    assert!(
        refusal(100.0, 0.0).starts_with("cell_size is 0")
            && refusal(f64::NAN, 1.0).starts_with("width is NaN")
    );
    for (columns, heights) in
        [(0, vec![]), (1, vec![0.0; 4]), (2, vec![0.0; 5]), (2, vec![f32::NAN; 4])]
    {
        assert!(Heightfield::new(columns, 1.0, heights).is_err());
    }
}

#[test]
fn each_landform_has_its_form_for_any_seed() {
    for seed in (0..12).chain([u64::MAX]) {
        let [low, high] = baked(Shape::Flat { ripple: 0.3 }, seed).height_range();
        assert!(low >= -0.3 && high <= 0.3 && high - low > 0.1);

        let slope = baked(Shape::Slope { rise: 20.0, heading: 90f64.to_radians() }, seed);
        assert!(
            (15.0..25.0)
                .contains(&(slope.height(0.0, 40.0).unwrap() - slope.height(0.0, -40.0).unwrap()))
        );

        let bowl = baked(Shape::Bowl { depth: 10.0 }, seed);
        assert!(
            (bowl.height_range()[0] + 10.0).abs() < 0.05 && bowl.height(0.0, 0.0).unwrap() > -9.5
        );
        assert!(bowl.height(60.0, 40.0).unwrap().abs() < 1.0);

        let mound = baked(Shape::Mound { height: 8.0, top: 0.5 }, seed);
        assert!(
            mound.height(20.0, 8.0) == Some(8.0) && mound.height(-60.0, 40.0).unwrap().abs() < 1.0
        );

        let canyon = baked(Shape::Canyon { depth: 15.0, floor: 0.1 }, seed);
        let floors: Vec<_> = canyon
            .heights()
            .chunks(121)
            .map(|row| row.iter().position(|&y| y == -15.0).unwrap())
            .collect();
        assert!(
            floors.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 6),
            "the floor is unbroken"
        );
        assert!(floors.iter().max().unwrap() - floors.iter().min().unwrap() > 3, "and it winds");
    }
}

#[test]
fn noise_is_bounded_continuous_and_does_not_repeat() {
    for crest in [0.0, 1.0] {
        let mut noise = Noise::default();
        noise.crest = crest;
        let sample = noise.sampler(3).unwrap();
        let line =
            |shift: f64| Vec::from_iter((-2000..2000).map(|x| sample(f64::from(x) + shift, 7.0)));
        assert!(
            line(0.0)
                .windows(2)
                .all(|pair| pair[0].abs() <= 1.0 && (pair[0] - pair[1]).abs() < 0.15)
        );
        assert!(
            line(0.0).iter().zip(line(256.0 * 200.0)).any(|(near, far)| (near - far).abs() > 0.3)
        );
    }
}

#[test]
fn the_same_terrain_gives_the_same_bytes() {
    let weathered = hills()
        .eroded_by_rain(1.0, 5, Job::default())
        .unwrap()
        .eroded_thermally(0.6, 3, Job::default())
        .unwrap();
    let fields = [
        weathered,
        baked(Shape::Bowl { depth: 9.0 }, 2),
        baked(Shape::Slope { rise: 9.0, heading: 1.0 }, 3),
    ];
    let fnv = |hash: u64, y: &f32| (hash ^ u64::from(y.to_bits())).wrapping_mul(0x100_0000_01b3);
    assert_eq!(
        fields.iter().flat_map(Heightfield::heights).fold(0xcbf2_9ce4_8422_2325, fnv),
        11413904198413065559
    );
}

#[test]
fn long_work_reports_progress_and_can_be_cancelled() {
    let cancel = AtomicBool::new(false);
    let stop_halfway = |share: f64| {
        assert!(share < 0.6, "it went on after being cancelled");
        cancel.store(share >= 0.5, Relaxed);
    };
    let job = Job { progress: Some(&stop_halfway), cancel: Some(&cancel) };
    assert_eq!(
        Terrain::new(Shape::Flat { ripple: 1.0 }, 50.0, 50.0).bake(job),
        Err(JobError::Cancelled)
    );
    assert_eq!(hills().eroded_thermally(0.5, 100, job), Err(JobError::Cancelled));
    assert_eq!(hills().eroded_by_rain(8.0, 0, job), Err(JobError::Cancelled));
}
