//! The argument of `invalidate`.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotConvert, GodotImmutable};
use godot::prelude::*;
use groundwork_core::InvalidValue;
use groundwork_core::ground::{Area, Region};

use crate::convert::Mirror;

/// Any value. It exists because a plain `Variant` parameter cannot be given a default.
#[derive(Clone, Debug, Default)]
pub struct RegionArgument(Variant);

impl RegionArgument {
    pub fn region(&self) -> Result<Region, InvalidValue> {
        let allowed = "null, a Rect2, an AABB, or a Dictionary with \"at\" and \"radius\"";
        self.parse().ok_or_else(|| InvalidValue::new("area", &self.0, allowed))
    }

    fn parse(&self) -> Option<Region> {
        let flat = |point: Vector3| Vector2::new(point.x, point.z);
        let rect = |rect: Rect2| Region::Box(Area::from_mirror(&rect));
        match self.0.get_type() {
            VariantType::NIL => Some(Region::All),
            VariantType::AABB => self
                .0
                .try_to()
                .ok()
                .map(|aabb: Aabb| rect(Rect2::new(flat(aabb.position), flat(aabb.size)))),
            VariantType::DICTIONARY => {
                let circle = self.0.try_to::<AnyDictionary>().ok()?;
                let at = circle.get("at")?;
                let at = at.try_to_relaxed().or_else(|_| at.try_to_relaxed().map(flat)).ok()?;
                let radius = circle.get("radius")?.try_to_relaxed().ok()?;
                Some(Region::Circle { x: at.x.into(), z: at.y.into(), radius })
            }
            _ => self.0.try_to_relaxed().ok().map(rect),
        }
    }
}

impl GodotConvert for RegionArgument {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for RegionArgument {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for RegionArgument {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only default ever given is null, which nobody can change.
unsafe impl GodotImmutable for RegionArgument {}
