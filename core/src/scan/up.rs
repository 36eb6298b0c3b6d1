//! Tells a scan's floor from its walls and its ceiling.

use glam::{DVec3, Vec3};

use super::planes::Plane;
use super::surface::Surface;

/// Only so many of the largest planes are tried as the floor.
const CANDIDATES: usize = 16;
/// A plane of this many square metres is part of the room itself. What is over so many metres from
/// all of those is furniture.
const SHELL_AREA: f32 = 3.0;
const SHELL_MARGIN: f32 = 0.2;
/// The cosine within which two directions count as the same.
const PARALLEL: f32 = 0.98;
/// With another plane facing it from nearer than this, in metres, a plane is a corridor's wall.
const HEADROOM: f32 = 1.9;
const CRAMPED_ODDS: f32 = 0.25;
/// Most clouds are saved with y or z up.
const USUAL_AXIS_ODDS: f32 = 1.5;
/// A phone may be held on its side, so the pictures' own up is evidence and not proof.
const CAMERA_ODDS_BASE: f32 = 1.2;

/// The normal of the plane that is most like a floor: large, with the furniture at its end of the room.
/// With no plane at all, it is the cameras' up.
pub fn find(surface: &Surface, planes: &[Plane], camera_up: Option<Vec3>) -> Option<DVec3> {
    let mut largest = Vec::from_iter(planes);
    largest.sort_by(|a, b| b.area.total_cmp(&a.area));
    largest.truncate(CANDIDATES);
    let furniture = middle_of_furniture(surface, &largest);
    let odds = |floor: &Plane| {
        let up = floor.normal;
        let parallel = planes.iter().filter(|plane| plane.normal.dot(up) > PARALLEL);
        let size = parallel.map(|plane| plane.area).sum::<f32>().sqrt();
        let height = surface.positions.iter().map(|&at| floor.distance_to(at)).fold(0.0, f32::max);
        let height_share = furniture.map_or(0.5, |middle| floor.distance_to(middle) / height);
        let lowness = if height_share > 0.0 { 1.0 - height_share } else { 0.5 };
        let opposite = largest.iter().find(|plane| plane.normal.dot(up) < -PARALLEL);
        let is_cramped = opposite
            .is_some_and(|plane| (0.0..HEADROOM).contains(&floor.distance_to(plane.centre)));
        let habit = match camera_up {
            Some(camera_up) => CAMERA_ODDS_BASE + camera_up.dot(up),
            None if up.y.max(up.z) > PARALLEL => USUAL_AXIS_ODDS,
            None => 1.0,
        };
        size * lowness * habit * if is_cramped { CRAMPED_ODDS } else { 1.0 }
    };
    let scored = largest.iter().map(|plane| (odds(plane), plane.normal));
    let (_, likeliest) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).unzip();
    // The largest plane that faces that way has the most exact normal.
    let floor =
        likeliest.and_then(|up| largest.iter().find(|plane| plane.normal.dot(up) > PARALLEL));
    floor.map(|floor| floor.normal).or(camera_up)?.as_dvec3().try_normalize()
}

fn middle_of_furniture(surface: &Surface, largest: &[&Plane]) -> Option<Vec3> {
    let shell = Vec::from_iter(largest.iter().filter(|plane| plane.area >= SHELL_AREA));
    let is_furniture =
        |point: &&Vec3| shell.iter().all(|plane| plane.distance_to(**point).abs() > SHELL_MARGIN);
    let points = Vec::from_iter(surface.positions.iter().filter(is_furniture));
    let sum: DVec3 = points.iter().map(|point| point.as_dvec3()).sum();
    (!points.is_empty()).then(|| (sum / points.len() as f64).as_vec3())
}
