//! Fractal, ridged and warped noise.

use glam::DVec2;
use noise::{Fbm, MultiFractal, NoiseFn, Seedable};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::random::mix;

/// The settings of a noise, whose values lie in −1 to 1. Start from `default()` and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Noise {
    /// The size of the largest features: 0.01 to 1,000,000.
    pub wavelength: f64,
    /// Layers of detail, each about half the size of the last and under half its height: 1 to 16.
    #[serde(deserialize_with = "crate::recipe::whole")]
    pub octaves: u32,
    /// The share that is ridged, with narrow crests over broad hollows: 0 to 1.
    pub crest: f64,
    /// How far other noise displaces it, in wavelengths, which makes slopes run: 0 to 4.
    pub warp: f64,
}

impl Default for Noise {
    fn default() -> Self {
        Self { wavelength: 200.0, octaves: 5, crest: 0.0, warp: 0.18 }
    }
}

/// The warp bends whole slopes, so it needs no fine detail.
const WARP_OCTAVES: u32 = 2;

/// Each octave's height as a share of the last's. Its powers are exact, so every platform agrees.
const PERSISTENCE: f64 = 0.375;

impl Noise {
    /// The noise as a function of x and z. It does not repeat, and is the same on every platform.
    pub fn sampler(
        &self,
        seed: u64,
    ) -> Result<impl Fn(f64, f64) -> f64 + Send + Sync + use<>, InvalidValue> {
        check_range("wavelength", self.wavelength, 0.01..=1e6)?;
        check_range("octaves", self.octaves, 1..=16)?;
        check_range("crest", self.crest, 0.0..=1.0)?;
        check_range("warp", self.warp, 0.0..=4.0)?;
        let Self { wavelength, octaves, crest, warp } = *self;
        // `Fbm` adds each octave's number to its seed, which must not overflow.
        let seed_for = |layer: u64| (mix(mix(seed) ^ layer) >> 33) as u32;
        let rolling = fractal::<Gradients>(seed_for(1), octaves);
        let ridged = fractal::<Folded>(seed_for(2), octaves);
        let pushes = [3, 4].map(|layer| fractal::<Gradients>(seed_for(layer), WARP_OCTAVES));
        Ok(move |x: f64, z: f64| {
            let mut point = [x / wavelength, z / wavelength];
            if warp > 0.0 {
                point = [0, 1].map(|axis| point[axis] + warp * pushes[axis].get(point));
            }
            let smooth = if crest < 1.0 { (1.0 - crest) * rolling.get(point) } else { 0.0 };
            smooth + if crest > 0.0 { crest * ridged.get(point) } else { 0.0 }
        })
    }
}

fn fractal<T: Default + Seedable>(seed: u32, octaves: u32) -> Fbm<T> {
    Fbm::new(seed).set_octaves(octaves as usize).set_persistence(PERSISTENCE)
}

/// Gradient noise that hashes its lattice. The crate's own reads a table, and so repeats every 256
/// cells, which an endless world would show.
#[derive(Clone, Copy, Default)]
struct Gradients {
    seed: u32,
    salt: u64,
    /// Gradient noise is zero on its lattice, so each octave's is shifted off the origin.
    shift: DVec2,
}

impl Seedable for Gradients {
    fn set_seed(self, seed: u32) -> Self {
        let salt = mix(u64::from(seed) + 1);
        Self {
            seed,
            salt,
            shift: DVec2::new((salt as u16).into(), ((salt >> 16) as u16).into()) / 65_536.0,
        }
    }

    fn seed(&self) -> u32 {
        self.seed
    }
}

/// Sixteen directions, none along an axis. At a length just under √2, values reach ±1 and no further.
const DIRECTIONS: [DVec2; 16] = {
    let quarter = [[1.383, 0.275], [1.172, 0.783], [0.783, 1.172], [0.275, 1.383]];
    let mut all = [DVec2::ZERO; 16];
    let mut index = 0;
    while index < 16 {
        let [x, z] = quarter[index % 4];
        all[index] =
            DVec2::new(if index & 4 == 0 { x } else { -x }, if index & 8 == 0 { z } else { -z });
        index += 1;
    }
    all
};

impl NoiseFn<f64, 2> for Gradients {
    #[inline(always)]
    fn get(&self, point: [f64; 2]) -> f64 {
        const STEPS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f];
        // Adding this rounds to a whole number and leaves it in the low bits, with no conversion.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let at = DVec2::from(point) + self.shift;
        let rounded = at - 0.5 + ROUNDER;
        let inside = at - (rounded - ROUNDER);
        let [across, down] = [0, 1].map(|axis| rounded[axis].to_bits().wrapping_mul(STEPS[axis]));
        let corner = |right: u64, far: u64| {
            let key = across.wrapping_add(right * STEPS[0])
                ^ down.wrapping_add(far * STEPS[1])
                ^ self.salt;
            let direction = DIRECTIONS[(key.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 60) as usize];
            direction * (inside - DVec2::new(right as f64, far as f64))
        };
        let ease = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
        let edge = |far: u64| corner(0, far) + (corner(1, far) - corner(0, far)) * ease.x;
        (edge(0) + (edge(1) - edge(0)) * ease.y).element_sum()
    }
}

/// An octave folded at zero, so that its zero lines become crests.
#[derive(Clone, Copy, Default)]
struct Folded(Gradients);

impl Seedable for Folded {
    fn set_seed(self, seed: u32) -> Self {
        Self(self.0.set_seed(seed))
    }

    fn seed(&self) -> u32 {
        self.0.seed
    }
}

impl NoiseFn<f64, 2> for Folded {
    #[inline]
    fn get(&self, point: [f64; 2]) -> f64 {
        let ridge = 1.0 - self.0.get(point).abs();
        2.0 * ridge * ridge - 1.0
    }
}
