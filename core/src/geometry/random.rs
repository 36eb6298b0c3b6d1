//! Seeded choices that are the same on every platform.

use std::f64::consts::TAU;

use glam::DVec2;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// SplitMix64's finalizer.
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[derive(Clone)]
pub(crate) struct Random(Pcg64);

impl Random {
    /// Each purpose has its own stream, so that changing one part of a recipe leaves the others be.
    pub(crate) fn new(seed: u64, purpose: &str) -> Self {
        Self(Pcg64::seed_from_u64(
            purpose.bytes().fold(mix(seed), |all, byte| mix(all ^ u64::from(byte))),
        ))
    }

    /// From 0 up to 1.
    pub(crate) fn share(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.share()
    }

    pub(crate) fn chance(&mut self, share: f64) -> bool {
        self.share() < share
    }

    pub(crate) fn angle(&mut self) -> f64 {
        TAU * self.share()
    }

    pub(crate) fn in_box(&mut self, [min, max]: [DVec2; 2]) -> DVec2 {
        min + (max - min) * DVec2::new(self.share(), self.share())
    }

    pub(crate) fn in_disc(&mut self, radius: f64) -> DVec2 {
        DVec2::from_angle(self.angle()) * radius * self.share().sqrt()
    }
}

/// A few quick choices that depend only on a seed and a place, for each of very many things.
pub(crate) struct Luck(u64);

impl Luck {
    pub(crate) fn at(seed: u64, place: DVec2) -> Self {
        // Adding zero turns -0 into 0.
        Self(mix(mix(seed ^ (place.x + 0.0).to_bits()) ^ (place.y + 0.0).to_bits()))
    }

    /// From 0 up to 1.
    pub(crate) fn share(&mut self) -> f64 {
        // SplitMix64's step.
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (mix(self.0) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.share()
    }
}
