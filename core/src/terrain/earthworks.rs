//! The one way in which ground is levelled: flat under each thing, with banks that ease back.

use crate::geometry::plane::smoothstep;

/// Keeps a bank's weight finite at the very edge of its level ground, in metres.
const LEAST_DISTANCE: f64 = 0.01;

/// What the level areas near one sample of a heightfield want of it. It does not depend on the order
/// in which they are added, so tiles that overlap agree.
#[derive(Clone, Copy)]
pub(crate) struct Levelling {
    /// How far outside the nearest level area it is.
    pub outside: f32,
    /// That area's height.
    nearest: f32,
    /// How far each area is over the ground, weighted by nearness so that banks meet smoothly.
    sum: f32,
    weight: f32,
}

impl Levelling {
    pub(crate) const NONE: Self = Self { outside: f32::MAX, nearest: 0.0, sum: 0.0, weight: 0.0 };

    /// Adds an area at height `y` with banks `blend` wide. `ground` is the sample's natural height.
    pub(crate) fn add(&mut self, outside: f64, y: f64, blend: f64, ground: f32) {
        if outside > 0.0 && outside >= blend {
            return;
        }
        if (outside as f32) < self.outside {
            self.outside = outside as f32;
            self.nearest = y as f32;
        }
        if outside > 0.0 {
            let nearness = ((blend - outside) / (outside + LEAST_DISTANCE)) as f32;
            self.sum += nearness * nearness * (y as f32 - ground);
            self.weight += nearness * nearness;
        }
    }

    /// The sample's new height. `from` is its height after any earlier work.
    pub(crate) fn height(&self, ground: f32, from: f32, blend: f64) -> f32 {
        if self.outside <= 0.0 {
            self.nearest
        } else if self.weight > 0.0 {
            let share = 1.0 - smoothstep(f64::from(self.outside) / blend);
            from + (ground + self.sum / self.weight - from) * share as f32
        } else {
            from
        }
    }
}
