//! What Vrata's runtime needs of a scene before a player can move in it.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// Vrata stops a player this many metres from the origin, along x and along z.
const WALKING_RANGE: f64 = 24.0;

/// A spawn that has to be moved ends up this many metres inside that range.
const ROOM_BEHIND: f64 = 4.0;

/// How far to move a scene so that its spawn is in range. As much of the range as can be then lies
/// towards the scene's middle. It is in whole metres, so that places stay easy to convert.
pub(super) fn offset_into_range(spawn: DVec3, [min, max]: [DVec3; 2]) -> DVec3 {
    if spawn.xz().abs().max_element() < WALKING_RANGE {
        return DVec3::ZERO;
    }
    let reach = DVec2::splat(WALKING_RANGE - ROOM_BEHIND);
    let origin = min.midpoint(max).xz().clamp(spawn.xz() - reach, spawn.xz() + reach).round();
    DVec3::new(-origin.x, 0.0, -origin.y)
}
