//! The places that a change can be limited to.

use super::Area;
use crate::InvalidValue;

/// Where the ground has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// Everywhere.
    All,
    /// Inside a rectangle.
    Box(Area),
    /// Inside a circle.
    Circle {
        /// The centre's x.
        x: f64,
        /// The centre's z.
        z: f64,
        /// The radius.
        radius: f64,
    },
}

impl Region {
    /// The enclosing rectangle, or `None` for everywhere.
    pub(super) fn area(&self) -> Option<Area> {
        match *self {
            Self::All => None,
            Self::Box(area) => Some(area),
            Self::Circle { x, z, radius } => Some(Area::around(x, z, radius)),
        }
    }

    pub(super) fn contains(&self, x: f64, z: f64) -> bool {
        self.touches(&Area::around(x, z, 0.0))
    }

    pub(super) fn touches(&self, other: &Area) -> bool {
        match *self {
            Self::All => true,
            Self::Box(area) => area.touches(other),
            Self::Circle { x, z, radius } => other.distance_to(x, z) <= radius,
        }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        if let Self::Circle { radius, .. } = *self
            && !(radius.is_finite() && radius >= 0.0)
        {
            return Err(InvalidValue::new("radius", radius, "finite and at least 0"));
        }
        self.area().map_or(Ok(()), |area| area.validate("area"))
    }
}
