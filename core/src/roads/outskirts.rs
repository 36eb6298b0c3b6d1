//! The uneven edge of a town that has a whole map to itself.

use glam::DVec2;

use super::RoadSettings;
use crate::InvalidValue;
use crate::geometry::random::mix;
use crate::terrain::{Heightfield, Noise};

/// A town fills a map that is narrower than this many metres.
const LEAST_SIDE: f64 = 600.0;

// As shares of the distance from the map's middle to its rim.
/// Where the edge lies on average, and how far noise of strength 1 moves it.
const EDGE: f64 = 1.0;
const UNEVENNESS: f64 = 0.3;
/// The width of the band in which the town thins out.
const FRINGE: f64 = 0.2;
const WAVELENGTH: f64 = 0.8;

pub(crate) struct Outskirts {
    middle: DVec2,
    half: DVec2,
    /// `None` if the town fills its map.
    noise: Option<Box<dyn Fn(f64, f64) -> f64 + Send + Sync>>,
}

impl Outskirts {
    pub(crate) fn new(land: &Heightfield, settings: &RoadSettings) -> Result<Self, InvalidValue> {
        let [min, max] = land.corners();
        let half = (max - min) / 2.0;
        let noise = Noise {
            wavelength: WAVELENGTH * half.min_element().max(1.0),
            octaves: 2,
            crest: 0.0,
            warp: 0.0,
        };
        let has_edge = !settings.trace.fills_map && 2.0 * half.min_element() >= LEAST_SIDE;
        let noise = Box::new(noise.sampler(mix(settings.seed).rotate_left(31))?);
        Ok(Self { middle: min + half, half, noise: has_edge.then_some(noise) })
    }

    /// 1 or more well inside the town, 0 at its edge, and less outside.
    pub(crate) fn fullness(&self, point: DVec2) -> f64 {
        let offset = ((point - self.middle) / self.half).abs();
        // Between a circle and a square.
        let out = libm::cbrt((offset * offset * offset).element_sum());
        let Some(noise) = self.noise.as_ref().filter(|_| out > EDGE - UNEVENNESS - FRINGE) else {
            return 1.0;
        };
        (EDGE + UNEVENNESS * noise(point.x, point.y) - out) / FRINGE
    }
}
