use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};
use groundwork_core::level::{Generator, Level};
use groundwork_core::scan::{Recipe, Up};
use groundwork_core::terrain::{Format, Heightfield};
use groundwork_core::{Job, RecipeError};
use serde_json::{Value, json};

use crate::room::{Camera, Capture, HEIGHT, WIDTH, error_at, png};
use crate::{area_where, codes, faces, floor_area, refuses, scan, upright};

const INPUT: &str = "room/transforms.json";

#[track_caller]
fn is_the_room(level: &Level) {
    let area = area_where(level, |_, _| true);
    let error: f64 =
        faces(level).iter().map(|(middle, area)| error_at(*middle) * area.length()).sum();
    let stray = area_where(level, |middle, _| error_at(middle) > 0.05);
    assert!(area > 65.0 && error / area < 0.003 && stray < 0.002 * area, "{area} {error} {stray}");
    assert!(floor_area(level) > 16.5, "{}", floor_area(level));
    let spawn = level.spawn().unwrap().position;
    assert!(spawn.y.abs() < 0.01 && spawn.xz().length() < 1.6, "{spawn}");
}

fn without(capture: &mut Capture, member: &str) {
    capture.frames().iter_mut().for_each(|frame| _ = frame.as_object_mut().unwrap().remove(member));
}

#[test]
fn a_room_is_accurate_coloured_and_the_same_on_any_number_of_threads() {
    let files = Camera::default().capture().files();
    let mut recipe = upright(INPUT);
    recipe.max_triangles = 3000;
    recipe.threads = 3;
    let level = scan(&recipe, &files);
    is_the_room(&level);
    assert!(faces(&level).len() <= 3000);
    assert!(codes(&level).iter().all(|code| *code == "floor_hole"), "{:?}", level.problems);
    assert!(level.terrain.is_none() && level.model.instances.iter().all(|each| each.solid));
    for mesh in &level.model.meshes {
        for ([_, y, _], [red, _, blue]) in mesh.positions.iter().zip(&mesh.colours) {
            assert!(*y < 0.1 || blue > red, "a wall is blue");
        }
    }
    let colours = level.model.meshes.iter().flat_map(|mesh| &mesh.colours);
    assert!(
        colours.into_iter().any(|[red, _, blue]| (red - 0.188).abs() < 0.01 && *blue < 0.02),
        "the floor is brown"
    );
    recipe.threads = 1;
    assert!(scan(&recipe, &files).model == level.model);
}

#[test]
fn the_sky_is_culled_by_its_mask_or_its_look_and_a_blue_wall_stays() {
    let mut capture =
        Camera { is_open: |hit| hit.y > 2.59 && hit.x.abs() < 0.6, ..Camera::default() }.capture();
    is_the_room(&scan(&upright(INPUT), &capture.files()));
    without(&mut capture, "mask_path");
    is_the_room(&scan(&upright(INPUT), &capture.files()));

    // With no colour either, only its distance is left to go by.
    without(&mut capture, "file_path");
    let is_outside = |middle: DVec3, _| middle.y > 2.7;
    assert!(area_where(&scan(&upright(INPUT), &capture.files()), is_outside) > 1.0);
    let mut near = upright(INPUT);
    near.max_depth = 4.0;
    assert_eq!(area_where(&scan(&near, &capture.files()), is_outside), 0.0);
}

#[test]
fn up_is_found_from_the_floor_and_far_coordinates_lose_nothing() {
    let tilt = DQuat::from_rotation_x(2.0) * DQuat::from_rotation_z(0.3);
    let placed = DAffine3::from_rotation_translation(tilt, DVec3::new(5e5, 40.0, -6e6));
    let level =
        scan(&Recipe::new(INPUT), &Camera { placed, ..Camera::default() }.capture().files());
    assert!(floor_area(&level) > 16.5 && level.spawn().unwrap().position.y.abs() < 0.01);
    assert!(
        area_where(&level, |middle, normal| (middle.y - 0.9).abs() < 0.01 && normal.y > 0.99) > 0.5
    );

    let placed = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let mut recipe = Recipe::new(INPUT);
    recipe.up = Some(Up::Z);
    is_the_room(&scan(&recipe, &Camera { placed, ..Camera::default() }.capture().files()));
}

#[test]
fn a_bent_lens_float_depth_and_a_camera_for_each_frame_are_honoured() {
    let mut capture = Camera { k1: 0.12, ..Camera::default() }.capture();
    // The camera has twice the pixels of its depth pictures, as a phone's has.
    let camera = json!({ "fl_x": 200, "fl_y": 200.0, "cx": 160, "cy": 120, "w": 320.0, "h": 240 });
    for index in 0..capture.frames().len() {
        let file = &capture.pictures.0[&format!("room/depth/{index}.png")];
        let mut bytes = vec![0; 2 * WIDTH * HEIGHT];
        png::Decoder::new(Cursor::new(file)).read_info().unwrap().next_frame(&mut bytes).unwrap();
        let metres =
            bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair)) / 1000.0);
        let exr =
            Heightfield::new(WIDTH, 1.0, metres.collect()).unwrap().encode(Format::Exr).unwrap();
        capture.pictures.0.insert(format!("room/{index}.EXR"), exr);
        let frame = &mut capture.frames()[index];
        frame.as_object_mut().unwrap().extend(camera.as_object().unwrap().clone());
        frame["depth_file_path"] = format!("{index}.EXR").into();
    }
    is_the_room(&scan(&upright(INPUT), &capture.files()));
}

#[test]
fn drift_a_hole_and_an_open_scene_each_have_a_code() {
    let problem = |capture: &Capture, code: &str| {
        let level = scan(&upright(INPUT), &capture.files());
        level.problems.into_iter().find(|problem| problem.code == code).expect(code)
    };
    let mut drifting = Camera::default().capture();
    let moved = &mut drifting.frames()[19]["transform_matrix"];
    (0..3).for_each(|axis| moved[axis][3] = (moved[axis][3].as_f64().unwrap() + 0.15).into());
    assert!(problem(&drifting, "frames_drift").message.contains("depth/19.png most of all"));

    let is_blind = |hit: DVec3| hit.y < 0.01 && (hit.x + 1.2).hypot(hit.z - 0.5) < 0.6;
    let hole = problem(&Camera { is_blind, ..Camera::default() }.capture(), "floor_hole");
    assert!(glam::DVec2::from(hole.place.unwrap()).distance([-1.2, 0.5].into()) < 0.1, "{hole}");

    let open = problem(
        &Camera { is_open: |hit| hit.y > 0.95, ..Camera::default() }.capture(),
        "open_scene",
    );
    assert!(open.is_warning && open.message.contains("site"));
}

#[test]
fn a_pinhole_is_closed() {
    let is_blind = |hit: DVec3| hit.y < 0.01 && (hit.x + 1.2).hypot(hit.z - 0.5) < 0.05;
    let whole = floor_area(&scan(&upright(INPUT), &Camera::default().capture().files()));
    let level = scan(&upright(INPUT), &Camera { is_blind, ..Camera::default() }.capture().files());
    let covers_it = level.model.meshes.iter().any(|mesh| {
        mesh.triangles.iter().any(|triangle| {
            let [a, b, c] = triangle.map(|at| {
                glam::Vec3::from(mesh.positions[at as usize]) - glam::vec3(-1.2, 0.0, 0.5)
            });
            [a.cross(b), b.cross(c), c.cross(a)].iter().all(|turn| turn.y >= 0.0)
                && a.y.abs() < 0.01
        })
    });
    assert!(covers_it && (floor_area(&level) - whole).abs() < 0.5);
}

#[test]
fn each_kind_of_bad_capture_is_named() {
    let good = Camera::default().capture();
    let with = |change: &dyn Fn(&mut Capture), words: &[&str]| {
        let mut capture = Capture { list: good.list.clone(), pictures: good.pictures.clone() };
        change(&mut capture);
        refuses(&upright(INPUT), &capture.files(), words);
    };
    let with_picture = |name: &str, bytes: Vec<u8>, words: &str| {
        with(
            &|capture| _ = capture.pictures.0.insert(format!("room/{name}"), bytes.clone()),
            &[name, words],
        );
    };
    let with_pose = |rows: Value, words: &str| {
        with(
            &|capture| capture.frames()[4]["transform_matrix"] = rows.clone(),
            &["frames[4]", words],
        );
    };
    for name in ["room/depth/20.png", "room/colour/3.png", "room/mask/0.png"] {
        with(&|capture| _ = capture.pictures.0.remove(name), &[name, "not found"]);
    }
    with_picture(
        "depth/5.png",
        png(100, 100, &[1; 20_000]),
        "100 × 100 pixels, but the camera's w and h are 160 × 120",
    );
    with_picture(
        "depth/0.png",
        png(80, 60, &[1; 9600]),
        "80 × 60 pixels, but that of the other frames is 160 × 120",
    );
    with_picture("mask/5.png", png(120, 160, &[1; 19_200]), "120 × 160 pixels");
    with_picture("depth/5.png", png(WIDTH, HEIGHT, &[1; WIDTH * HEIGHT]), "8 bits");
    with_pose(json!(vec![[0; 4]; 4]), "singular");
    with_pose(json!([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 0]]), "mirrored");
    with_pose(json!([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]), "row by row");
    with(&|capture| capture.list["fl_x"] = Value::Null, &["fl_x"]);
    with(&|capture| capture.list["camera_model"] = "EQUIRECTANGULAR".into(), &["camera_model"]);
    with(&|capture| without(capture, "depth_file_path"), &["depth_file_path"]);
    with(&|capture| capture.frames().clear(), &["the number of frames is 0"]);
}

#[test]
fn depth_in_the_wrong_unit_is_refused_until_the_unit_is_given() {
    for (steps_in_a_metre, advice) in
        [(1.0, "such as 0.001"), (100.0, "e-"), (5000.0, "about 2.0e-4")]
    {
        let files = Camera { steps_in_a_metre, ..Camera::default() }.capture().files();
        refuses(&upright(INPUT), &files, &["wrong unit", advice]);
    }
    let mut recipe = upright(INPUT);
    recipe.unit = Some(0.0002);
    is_the_room(&scan(
        &recipe,
        &Camera { steps_in_a_metre: 5000.0, ..Camera::default() }.capture().files(),
    ));
}

#[test]
fn it_stops_when_it_is_cancelled_and_lists_its_files() {
    let files = Camera::default().capture().files();
    let cancel = AtomicBool::new(false);
    let progress = |done: f64| cancel.store(done > 0.3, Ordering::Relaxed);
    let stopped =
        upright(INPUT).level(&files, Job { progress: Some(&progress), cancel: Some(&cancel) });
    assert_eq!(stopped.map(drop), Err(RecipeError::Cancelled));
    let mut listed = upright(INPUT).files(&files);
    listed.sort();
    assert!(listed.iter().eq(files.0.keys()));
}

#[test]
fn the_schema_is_current() {
    let stored = include_str!("../../../docs/schemas/scan.json").replace("\r\n", "\n");
    assert!(stored == Recipe::schema(), "run `groundwork schema scan`");
}
