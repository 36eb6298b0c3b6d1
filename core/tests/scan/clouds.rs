use glam::{DQuat, DVec3};
use groundwork_core::level::Level;
use groundwork_core::scan::Recipe;

use crate::room::{error_at, points};
use crate::{Memory, area_where, codes, floor_area, refuses, scan, upright};

fn file(bytes: impl Into<Vec<u8>>) -> Memory {
    Memory([("room.ply".into(), bytes.into())].into())
}

fn header(format: &str, count: usize, kind: &str, names: &str) -> String {
    let properties =
        String::from_iter(names.split(' ').map(|name| format!("property {kind} {name}\n")));
    format!(
        "ply\nformat {format} 1.0\ncomment a room\nelement vertex {count}\n{properties}end_header\n"
    )
}

fn ascii(points: &[[DVec3; 2]]) -> String {
    let lines = points.iter().map(|[at, _]| format!("{} {} {}\n", at.x, at.y, at.z));
    header("ascii", points.len(), "double", "x y z") + &String::from_iter(lines)
}

fn binary(points: &[[DVec3; 2]], format: &str, to_bytes: fn(f64) -> [u8; 8]) -> Vec<u8> {
    let mut bytes = header(format, points.len(), "double", "x y z nx ny nz").into_bytes();
    bytes.extend(points.as_flattened().iter().flat_map(DVec3::to_array).flat_map(to_bytes));
    bytes
}

#[track_caller]
fn is_walkable(level: &Level) {
    assert!(floor_area(level) > 14.0, "{}", floor_area(level));
    assert!(level.spawn().unwrap().position.y.abs() < 0.01);
    assert_eq!(codes(level), [""; 0]);
    let crate_top =
        area_where(level, |middle, normal| (middle.y - 0.9).abs() < 0.03 && normal.y > 0.9);
    let ceiling =
        area_where(level, |middle, normal| (middle.y - 2.6).abs() < 0.03 && normal.y < -0.9);
    assert!(crate_top > 0.3 && ceiling > 14.0, "{crate_top} {ceiling}");
}

#[test]
fn a_cloud_with_normals_is_the_same_room_in_either_byte_order() {
    let points = points(1500.0);
    let level = scan(
        &upright("room.ply"),
        &file(binary(&points, "binary_little_endian", f64::to_le_bytes)),
    );
    is_walkable(&level);
    assert!(area_where(&level, |middle, _| error_at(middle) > 0.05) < 0.2);
    let swapped = file(binary(&points, "binary_big_endian", f64::to_be_bytes));
    assert!(scan(&upright("room.ply"), &swapped).model == level.model);
}

#[test]
fn a_bare_cloud_faces_inward_and_is_stood_upright_however_it_lies() {
    for (density, turn) in [
        (1500.0, DQuat::from_rotation_x(2.2)),
        (300.0, DQuat::from_scaled_axis(DVec3::new(1.0, 0.5, 2.0))),
    ] {
        let turned = points(density).into_iter().map(|[at, normal]| [turn * at + 7.0, normal]);
        let as_windows_saves_it = ascii(&Vec::from_iter(turned)).replace('\n', "\r\n");
        is_walkable(&scan(
            &Recipe::new("room.ply"),
            &file(format!("\u{feff}{as_windows_saves_it}")),
        ));
    }
}

#[test]
fn a_level_written_as_ply_has_its_triangles() {
    let level = scan(&upright("room.ply"), &file(ascii(&points(300.0))));
    let ply = level.model.to_ply().unwrap();
    let faces = crate::faces(&level).len();
    let vertices: usize = level.model.meshes.iter().map(|mesh| mesh.positions.len()).sum();
    let body = ply.windows(11).position(|bytes| bytes == b"end_header\n").unwrap() + 11;
    assert!(String::from_utf8_lossy(&ply[..body]).contains(&format!("element face {faces}\n")));
    assert_eq!(ply.len() - body, 27 * vertices + 13 * faces);
    let last = u32::from_le_bytes(*ply.last_chunk().unwrap());
    assert!(
        (vertices - level.model.meshes.last().unwrap().positions.len()..vertices)
            .contains(&(last as usize))
    );
}

#[test]
fn each_kind_of_bad_cloud_is_named() {
    let points = points(20.0);
    let text = ascii(&points);
    let bytes = binary(&points, "binary_little_endian", f64::to_le_bytes);
    let in_millimetres = Vec::from_iter(points.iter().map(|[at, normal]| [1000.0 * at, *normal]));
    let cut_off =
        format!("cut off: it ends after {} of its {} points", points.len() - 1, points.len());
    for (bytes, words) in [
        (&bytes[..bytes.len() - 1], &*cut_off),
        (&text.as_bytes()[..text.len() - 30], &*cut_off),
        (&bytes[..40], "cut off"),
        (b"solid cube", "not a PLY file"),
        (text.replace("double z", "double w").as_bytes(), "lack x, y or z"),
        (text.replace("double z", "quad z").as_bytes(), "unknown type \"quad\""),
        (
            text.replace("end_header\n", "end_header\n1,5 2,5 3\n").as_bytes(),
            "point 1 must be 3 numbers",
        ),
        (header("ascii", 0, "float", "x y z").as_bytes(), "no points"),
        (ascii(&in_millimetres).as_bytes(), "set unit"),
    ] {
        refuses(&upright("room.ply"), &file(bytes), &["room.ply", words]);
    }
    refuses(&upright("room.obj"), &file(text), &["a transforms.json or a .ply file"]);
}

#[test]
fn the_manuals_recipe_builds() {
    let page = include_str!("../../../docs/scans.md");
    let json = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    is_walkable(&scan(&Recipe::from_json(json.as_bytes()).unwrap(), &file(ascii(&points(300.0)))));
}
