use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use groundwork_core::site::{Recipe, Site, Template};
use groundwork_core::{DQuat, DVec3, Folder, Job, RecipeError};

use crate::build;
use crate::sweep::seeds;

fn site(landform: Template, foreground: Template, size: f64, seed: u64) -> Site {
    let mut recipe = Recipe::pair(landform, foreground);
    (recipe.size, recipe.seed) = (size, seed);
    build(&recipe)
}

fn all_pass(size: f64, seeds: std::ops::Range<u64>) {
    for (template, seed) in
        Template::ALL.into_iter().flat_map(|each| seeds.clone().map(move |seed| (each, seed)))
    {
        assert_eq!(site(template, template, size, seed).check(), [], "{template:?}, seed {seed}");
    }
}

#[test]
fn every_seed_passes_at_70_m() {
    all_pass(70.0, seeds(12, 100));
}

#[test]
fn every_seed_passes_at_150_m() {
    all_pass(150.0, seeds(6, 100));
}

#[test]
fn every_seed_passes_at_400_m() {
    all_pass(400.0, seeds(2, 100));
}

#[test]
fn any_foreground_goes_on_any_landform() {
    for (landform, foreground) in
        Template::ALL.into_iter().flat_map(|each| Template::ALL.map(|other| (each, other)))
    {
        for size in [60.0, 150.0] {
            assert_eq!(
                site(landform, foreground, size, 5).check(),
                [],
                "{foreground:?} on {landform:?}"
            );
        }
    }
}

#[test]
fn a_spur_climbs_out_of_a_canyon() {
    for seed in 0..20 {
        assert_eq!(site(Template::Canyon, Template::Hills, 150.0, seed).check(), [], "seed {seed}");
    }
}

#[test]
fn a_small_town_s_roads_miss_its_towers() {
    for seed in 0..40 {
        let town = site(Template::WalledTown, Template::WalledTown, 60.0, seed);
        assert_eq!(town.check(), [], "seed {seed}");
    }
}

#[test]
fn each_template_has_what_it_promises() {
    let promised: [&[&str]; 6] = [
        &["track", "house", "hedge", "windmill"],
        &["beacon", "watchtower", "house", "wall"],
        &["house", "jetty", "reed", "track"],
        &["house", "cairn", "boulder", "trestle"],
        &["rampart", "gate", "street", "keep"],
        &["street", "bridge", "flyover", "ramp", "building"],
    ];
    for (template, names) in Template::ALL.into_iter().zip(promised) {
        let site = site(template, template, 150.0, 1);
        for name in names {
            assert!(
                site.props().iter().any(|prop| prop.id.starts_with(name)),
                "{template:?} has no {name}"
            );
        }
    }
}

#[test]
fn towers_stand_above_homes_in_the_hills() {
    for seed in 0..10 {
        let site = site(Template::Hills, Template::Hills, 200.0, seed);
        let homes = site.props().iter().filter(|prop| prop.id.starts_with("house"));
        let highest_home = homes.map(|prop| prop.position.y).fold(f64::MIN, f64::max);
        assert!(site.landmark().unwrap().position.y > highest_home + 3.0, "seed {seed}");
    }
}

#[test]
fn no_street_dams_the_river() {
    let site = site(Template::City, Template::City, 150.0, 2);
    let wet = |x: i32, z: i32| site.terrain().height(x.into(), z.into()) < site.water_level();
    assert!((-75..=75).all(|z| (-15..=15).any(|x| wet(x, z))));
}

#[test]
fn the_spawn_looks_at_the_landmark() {
    let model = site(Template::Hills, Template::Hills, 90.0, 4).to_model(Job::default()).unwrap();
    let [spawn, landmark] = &model.markers[..] else { panic!("{:?}", model.markers) };
    let view = (landmark.position - spawn.position).with_y(0.0).normalize();
    assert!((DQuat::from_rotation_y(spawn.yaw) * DVec3::NEG_Z).distance(view) < 1e-9);
}

#[test]
fn every_solid_faces_outwards() {
    for template in Template::ALL {
        let model = site(template, template, 70.0, 0).to_model(Job::default()).unwrap();
        for mesh in model.meshes.iter().filter(|mesh| mesh.convex) {
            let points: Vec<_> =
                mesh.positions.iter().map(|point| DVec3::from(point.map(f64::from))).collect();
            for [a, b, c] in
                mesh.triangles.iter().map(|corners| corners.map(|at| points[at as usize]))
            {
                let normal = (b - a).cross(c - a).normalize();
                assert!(points.iter().all(|point| (point - a).dot(normal) < 1e-5));
            }
        }
    }
}

#[test]
fn sites_are_the_same_on_every_platform() {
    let models =
        Template::ALL.map(|each| site(each, each, 70.0, 1).to_model(Job::default()).unwrap());
    let numbers = models
        .iter()
        .flat_map(|model| &model.instances)
        .flat_map(|each| each.transform().to_cols_array());
    let fnv = |hash: u64, number: f64| {
        (hash ^ number.to_bits()).wrapping_mul(0x100_0000_01b3).rotate_left(7)
    };
    assert_eq!(numbers.fold(0xcbf2_9ce4_8422_2325, fnv), 5012113899074088369);
}

#[test]
fn progress_only_rises_and_a_build_can_be_cancelled() {
    let (shares, cancel) = (std::sync::Mutex::new(Vec::new()), AtomicBool::new(false));
    let progress = |share| shares.lock().unwrap().push(share);
    let job = Job { progress: Some(&progress), cancel: Some(&cancel) };
    Recipe::new(Template::Basin).build(&Folder::default(), job).unwrap();
    assert!(shares.lock().unwrap().is_sorted() && shares.lock().unwrap().last() == Some(&1.0));
    cancel.store(true, Relaxed);
    assert_eq!(
        Recipe::new(Template::Basin).build(&Folder::default(), job).unwrap_err(),
        RecipeError::Cancelled
    );
}
