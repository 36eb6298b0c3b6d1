//! A sphere, capsule or cylinder as a tile stores it.

use glam::{DMat3, DVec2, DVec3};

use super::frame::Frame;
use crate::geometry::{Round, Shape};

#[derive(Clone, Copy, Debug)]
pub struct PlacedRound {
    round: Round,
    /// From the tile's space to the solid's own.
    axes: DMat3,
    origin: DVec3,
}

impl PlacedRound {
    pub const WORDS: usize = 15;

    /// `None` for a shape that is not round, or is squashed flat.
    pub fn new(shape: &Shape, frame: &Frame) -> Option<Self> {
        let round = shape.round()?;
        let to_own = shape.transform.inverse() * frame.to_world();
        to_own.is_finite().then_some(Self {
            round,
            axes: to_own.matrix3,
            origin: to_own.translation,
        })
    }

    /// The height of its top at a point, and its normal there in the tile's space.
    pub fn top_at(&self, point: DVec2) -> Option<(f64, DVec3)> {
        let origin = self.origin + self.axes * DVec3::new(point.x, 0.0, point.y);
        let (y, outwards) = self.round.exit(origin, self.axes.y_axis)?;
        Some((y, self.axes.transpose() * outwards))
    }

    pub fn to_words(self) -> [u64; Self::WORDS] {
        let Round { radius, half_height, has_flat_ends } = self.round;
        let sizes = DVec3::new(radius, half_height, has_flat_ends.into());
        let rows = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis, self.origin, sizes];
        bytemuck::cast(rows.map(|row| row.to_array()))
    }

    pub fn from_words(words: [u64; Self::WORDS]) -> Self {
        let [x, y, z, origin, sizes] = bytemuck::cast::<_, [[f64; 3]; 5]>(words).map(DVec3::from);
        let round = Round { radius: sizes.x, half_height: sizes.y, has_flat_ends: sizes.z != 0.0 };
        Self { round, axes: DMat3::from_cols(x, y, z), origin }
    }
}
