//! Where a line leaves a sphere, a capsule or a cylinder.

use glam::DVec3;

/// A solid around the y axis. A sphere is a capsule with no straight part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    pub radius: f64,
    /// Half the length of the straight part.
    pub half_height: f64,
    pub has_flat_ends: bool,
}

impl Round {
    pub fn half_size(&self) -> DVec3 {
        let end = if self.has_flat_ends { 0.0 } else { self.radius };
        DVec3::new(self.radius, self.half_height + end, self.radius)
    }

    /// The greatest `t` at which `origin + t × direction` is in the solid, and a vector that points
    /// straight out of the surface there.
    pub fn exit(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let [enters, leaves] = span_within(self.radius, origin.with_y(0.0), direction.with_y(0.0))?;
        let at_side = origin + leaves * direction;
        if leaves.is_finite() && at_side.y.abs() <= self.half_height {
            return Some((leaves, at_side.with_y(0.0)));
        }
        if self.has_flat_ends {
            let outwards = direction.y.signum();
            let t = (outwards * self.half_height - origin.y) / direction.y;
            return (enters..=leaves).contains(&t).then_some((t, DVec3::Y * outwards));
        }
        let through_end = |y: f64| {
            let from_centre = origin - DVec3::Y * y;
            let [_, t] = span_within(self.radius, from_centre, direction)?;
            Some((t, from_centre + t * direction))
        };
        let exits = [self.half_height, -self.half_height].into_iter().filter_map(through_end);
        exits.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The span of a line that lies within `radius` of zero. Measuring from the nearest point keeps
/// the precision that the usual quadratic loses on a distant origin.
fn span_within(radius: f64, origin: DVec3, direction: DVec3) -> Option<[f64; 2]> {
    let speed_squared = direction.length_squared();
    if speed_squared == 0.0 {
        return (origin.length() <= radius).then_some([f64::NEG_INFINITY, f64::INFINITY]);
    }
    let nearest = -origin.dot(direction) / speed_squared;
    let depth_squared = radius * radius - (origin + nearest * direction).length_squared();
    let half_span = (depth_squared / speed_squared).sqrt();
    (depth_squared >= 0.0).then_some([nearest - half_span, nearest + half_span])
}
