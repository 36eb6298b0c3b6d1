//! The argument of `invalidate`.

use godot::prelude::*;
use groundwork_core::InvalidValue;
use groundwork_core::ground::{Area, Region};

use crate::convert::Mirror;

pub fn read(area: &Variant) -> Result<Region, InvalidValue> {
    let allowed = "null, a Rect2, an AABB, or a Dictionary with \"at\" and \"radius\"";
    parse(area).ok_or_else(|| InvalidValue::new("area", area, allowed))
}

fn parse(area: &Variant) -> Option<Region> {
    let flat = |point: Vector3| Vector2::new(point.x, point.z);
    let rect = |rect: Rect2| Region::Box(Area::from_mirror(&rect));
    match area.get_type() {
        VariantType::NIL => Some(Region::All),
        VariantType::AABB => area
            .try_to()
            .ok()
            .map(|aabb: Aabb| rect(Rect2::new(flat(aabb.position), flat(aabb.size)))),
        VariantType::DICTIONARY => {
            let circle = area.try_to::<AnyDictionary>().ok()?;
            let at = circle.get("at")?;
            let at = at.try_to_relaxed().or_else(|_| at.try_to_relaxed().map(flat)).ok()?;
            let radius = circle.get("radius")?.try_to_relaxed().ok()?;
            Some(Region::Circle { x: at.x.into(), z: at.y.into(), radius })
        }
        _ => area.try_to_relaxed().ok().map(rect),
    }
}
