//! A model cut into batches and colliders, and the schedule that hands out the steps.

use std::time::Duration;

use groundwork_core::level::Generator;
use groundwork_core::model::steps::{
    Abilities, Action, Arranged, Collider, FrameShare, Schedule, Step,
};
use groundwork_core::model::{Model, Role};
use groundwork_core::{DVec3, Folder, Job, city};

fn town() -> Model {
    let json = br#"{ "version": 1, "land": { "width": 1100, "depth": 300 } }"#;
    city::Recipe::from_json(json).unwrap().level(&Folder::default(), Job::default()).unwrap().model
}

fn arranged(model: &Model, has_instancing: bool, has_bodies: bool) -> Arranged {
    let abilities =
        Abilities { has_instancing, has_bodies, skews_normals: has_bodies, ..Abilities::default() };
    model.arrange(abilities, Job::default()).unwrap()
}

/// The area of some instances' triangles, and their first moment.
fn surface(model: &Model, indices: impl Iterator<Item = usize>) -> (f64, DVec3) {
    let mut sum = (0.0, DVec3::ZERO);
    for instance in indices.map(|index| &model.instances[index]) {
        let mesh = &model.meshes[instance.mesh];
        let place = |at: u32| {
            instance.transform().transform_point3(mesh.positions[at as usize].map(f64::from).into())
        };
        for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(place)) {
            let area = (b - a).cross(c - a).length() / 2.0;
            sum = (sum.0 + area, sum.1 + area * (a + b + c) / 3.0);
        }
    }
    sum
}

#[track_caller]
fn assert_same_surface(found: (f64, DVec3), expected: (f64, DVec3)) {
    assert!((found.0 / expected.0 - 1.0).abs() < 1e-5, "{found:?} against {expected:?}");
    assert!((found.1 / found.0).distance(expected.1 / expected.0) < 1e-3);
}

#[test]
fn every_host_draws_the_whole_model_and_makes_the_same_parts_solid() {
    let model = town();
    let all = 0..model.instances.len();
    let drawn = surface(&model, all.clone());
    let solid = surface(&model, all.filter(|&index| model.instances[index].solid));
    for (has_instancing, has_bodies) in [(false, false), (true, false), (true, true)] {
        let Arranged { model, steps, .. } = arranged(&model, has_instancing, has_bodies);
        let in_batches = steps.iter().flat_map(|step| match step {
            Step::Batch(range, ..) => range.clone(),
            _ => 0..0,
        });
        let in_colliders = steps.iter().flat_map(|step| match step {
            Step::Batch(range, Some(_), _) | Step::Body(range) => range.clone(),
            _ => 0..0,
        });
        assert_same_surface(surface(&model, in_batches), drawn);
        assert_same_surface(surface(&model, in_colliders), solid);
    }
}

#[test]
fn a_batch_follows_its_mesh_and_is_small_enough_to_be_culled() {
    let Arranged { model, steps, .. } = arranged(&town(), true, false);
    let mut made = Vec::new();
    for step in &steps {
        match step {
            Step::Mesh(mesh) => made.push(*mesh),
            Step::Batch(range, ..) => {
                let batch = &model.instances[range.clone()];
                let first = &batch[0];
                assert!(made.contains(&first.mesh));
                assert!(
                    batch.iter().all(|each| (each.mesh, each.role) == (first.mesh, first.role))
                );
                assert!(
                    batch.iter().all(|each| (each.position.x - first.position.x).abs() <= 512.0)
                );
            }
            _ => {}
        }
    }
    let is_box = |step: &Step| matches!(step, Step::Batch(_, Some(Collider::Box { .. }), _));
    assert!(steps.iter().any(is_box), "walls collide as boxes");
}

#[test]
fn each_instance_says_what_it_is() {
    let model = town();
    let role_of = |start: &str| {
        let mut named = model.instances.iter().filter(|each| each.name.starts_with(start));
        let role = named.next().unwrap().role;
        assert!(named.all(|each| each.role == role), "{start}");
        role
    };
    let roles = ["terrain_0", "road_", "pavement", "building-"].map(role_of);
    assert_eq!(roles, [Role::Terrain, Role::Road, Role::Road, Role::Building]);
}

/// Each action of one frame with no time to spare, and its group's id.
fn frame(schedule: &mut Schedule<char>) -> Vec<(u64, Action<char>)> {
    schedule.begin_frame(Duration::ZERO);
    std::iter::from_fn(|| schedule.next_action())
        .map(|(group, action)| (group.id, action))
        .collect()
}

#[test]
fn a_level_stands_until_its_successor_is_whole() {
    let mut schedule = Schedule::default();
    let old = schedule.show(vec!['a']);
    assert_eq!(frame(&mut schedule), [(old, Action::Build('a'))]);
    assert_eq!(frame(&mut schedule), [(old, Action::Show)]);

    let abandoned = schedule.show(vec!['b', 'c']);
    assert_eq!(frame(&mut schedule), [(abandoned, Action::Build('b'))]);
    let new = schedule.show(vec!['d']);
    assert_eq!(frame(&mut schedule), [(abandoned, Action::Close), (new, Action::Build('d'))]);
    assert_eq!(frame(&mut schedule), [(old, Action::Close), (new, Action::Show)]);

    schedule.clear();
    let hidden = (new, Action::Hide { is_gone: true });
    assert_eq!(frame(&mut schedule), [hidden, (new, Action::DestroyOne)]);
    assert_eq!(frame(&mut schedule), [(new, Action::Close)]);
    assert!(schedule.is_idle());
}

#[test]
fn steps_sit_out_a_busy_frame_but_not_steady_work() {
    let micros = Duration::from_micros;
    let mut share = FrameShare::default();
    let mut left_after = |spent| share.left_of(micros(1600), micros(spent));
    assert_eq!(left_after(100), Some(micros(1500)));
    assert_eq!(left_after(5000), None);
    assert_eq!(left_after(0), Some(micros(1600)));
    let sat_out = (0..1000).filter(|_| left_after(1200).is_none()).count();
    assert!((1..100).contains(&sat_out), "{sat_out}");
    assert_eq!(left_after(1200), Some(micros(800)));
}
