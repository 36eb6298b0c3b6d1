//! `Path3D` children as roads that the designer drew.

use godot::classes::Path3D;
use godot::prelude::*;
use groundwork_core::city::{DrawnRoad, RoadClass};

const WIDTH: &str = "road_width";
const IS_MINOR: &str = "road_is_minor";

/// In the city's own space. A path with under two points is still being drawn, and is left out.
pub fn roads_under(city: &Node3D) -> Vec<DrawnRoad> {
    let children = city.get_children();
    children.iter_shared().filter_map(|child| road(&child.try_cast().ok()?)).collect()
}

fn road(path: &Gd<Path3D>) -> Option<DrawnRoad> {
    let curve = path.get_curve().filter(|curve| curve.get_point_count() >= 2)?;
    let to_city = path.get_transform();
    let points = curve.tessellate();
    let placed = points.as_slice().iter().map(|&point| to_city * point);
    let mut road = DrawnRoad::new(Vec::from_iter(placed.map(|at| [at.x.into(), at.z.into()])));
    let meta = |key: &str| path.has_meta(key).then(|| path.get_meta(key));
    // A width that is no number becomes 0, which the core refuses by name.
    road.width = meta(WIDTH).map(|width| width.try_to_relaxed().unwrap_or_default());
    if meta(IS_MINOR).is_some_and(|flag| flag.booleanize()) {
        road.class = RoadClass::Minor;
    }
    Some(road)
}
