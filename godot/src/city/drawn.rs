//! `Path3D` children as roads that the designer drew.

use godot::classes::Path3D;
use godot::prelude::*;
use groundwork_core::city::{DrawnRoad, RoadClass};

const WIDTH: &str = "road_width";
const IS_MINOR: &str = "road_is_minor";
const CLASS: &str = "road_class";
const IS_ONE_WAY: &str = "road_is_one_way";
const IS_ROUTED: &str = "road_is_routed";
const HAS_HEIGHTS: &str = "road_has_heights";

/// In the city's own space. A path with under two points is still being drawn, and is left out.
pub fn roads_under(city: &Node3D) -> Vec<DrawnRoad> {
    let children = city.get_children();
    children.iter_shared().filter_map(|child| road(&child.try_cast().ok()?)).collect()
}

fn road(path: &Gd<Path3D>) -> Option<DrawnRoad> {
    let curve = path.get_curve().filter(|curve| curve.get_point_count() >= 2)?;
    let to_city = path.get_transform();
    let meta = |key: &str| path.has_meta(key).then(|| path.get_meta(key));
    let flag = |key: &str| meta(key).is_some_and(|flag| flag.booleanize());
    let points = match flag(IS_ROUTED) {
        true => (0..curve.get_point_count()).map(|index| curve.get_point_position(index)).collect(),
        false => curve.tessellate(),
    };
    let placed = Vec::from_iter(points.as_slice().iter().map(|&point| to_city * point));
    let mut road =
        DrawnRoad::new(Vec::from_iter(placed.iter().map(|at| [at.x.into(), at.z.into()])));
    if flag(HAS_HEIGHTS) {
        road.heights = placed.iter().map(|at| Some(at.y.into())).collect();
    }
    (road.routed, road.one_way) = (flag(IS_ROUTED), flag(IS_ONE_WAY));
    // A width that is no number becomes 0, and a class that is no name becomes "?". The core refuses both by name.
    road.width = meta(WIDTH).map(|width| width.try_to_relaxed().unwrap_or_default());
    road.class = match meta(CLASS) {
        Some(name) => name.to_string().parse().or_else(|_| "?".parse()).ok()?,
        None if flag(IS_MINOR) => RoadClass::Minor,
        None => RoadClass::Major,
    };
    Some(road)
}
