//! A turned rectangle on the ground plane.

use glam::{DVec2, Vec2Swizzles};

/// `along` is the direction of its width, and its `perp` that of its depth.
#[derive(Clone, Copy)]
pub(crate) struct Rectangle {
    pub centre: DVec2,
    pub along: DVec2,
    pub half: DVec2,
}

impl Rectangle {
    pub(crate) fn corners(&self) -> [DVec2; 4] {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|corner| self.centre + self.along.rotate(self.half * DVec2::from(corner)))
    }

    fn local(&self, point: DVec2) -> DVec2 {
        self.along.with_y(-self.along.y).rotate(point - self.centre)
    }

    /// Zero inside it.
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        (self.local(point).abs() - self.half).max(DVec2::ZERO).length()
    }

    /// How far the two must be pushed apart. It is negative if they are apart already.
    pub(crate) fn overlap(&self, other: &Self) -> f64 {
        let turn = DVec2::new(self.along.dot(other.along), self.along.perp_dot(other.along)).abs();
        let on_axes_of = |own: &Self, other: &Self| {
            let reach = DVec2::new(other.half.dot(turn), other.half.dot(turn.yx()));
            (own.half + reach - own.local(other.centre).abs()).min_element()
        };
        on_axes_of(self, other).min(on_axes_of(other, self))
    }

    /// Whether a segment enters it once it has grown by `margin` on every side.
    pub(crate) fn is_near(&self, [from, to]: [DVec2; 2], margin: f64) -> bool {
        let middle = self.local(from.midpoint(to));
        let reach = self.local(to) - self.local(from.midpoint(to));
        let half = self.half + margin;
        middle.abs().cmplt(half + reach.abs()).all()
            && middle.perp_dot(reach).abs() < half.dot(reach.perp().abs())
    }
}
