//! One cell's surface in sixteen bytes.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU16, AtomicU32};

use bytemuck::Zeroable;
use glam::{DVec2, DVec3};

use super::grid::Offset;

/// Heights over a unit square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub at_origin: f64,
    pub rise: DVec2,
}

impl Plane {
    pub fn through(point: DVec2, y: f64, rise: DVec2) -> Self {
        Self { at_origin: y - rise.dot(point), rise }
    }

    pub fn at(&self, point: DVec2) -> f64 {
        self.at_origin + self.rise.dot(point)
    }
}

/// Two planes that meet at a crease, or the same plane twice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fold {
    pub planes: [Plane; 2],
    /// A valley follows the higher plane at each point, a ridge the lower.
    pub valley: bool,
}

impl Fold {
    pub fn flat(plane: Plane) -> Self {
        Self { planes: [plane; 2], valley: true }
    }

    pub fn at(&self, point: DVec2) -> f64 {
        let [first, second] = self.planes.map(|plane| plane.at(point));
        if self.valley { first.max(second) } else { first.min(second) }
    }
}

/// A [`Fold`] as `base + scale × max(a·u + b·v, c + d·u + e·v)`, with a negative scale for a ridge.
/// A zero scale marks a cell with no surface of its own, and `base` then holds a [`Special`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    base: u32,
    /// The top bits of an `f64`: a signed power of two.
    scale: u16,
    terms: [i16; 5],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Special {
    Casts,
    Empty,
    /// Split into the quad with this index.
    Split(u32),
}

impl Patch {
    /// Packs a fold, unless rounding could move it by more than `allowed`.
    pub fn pack(fold: &Fold, allowed: f64) -> Option<Self> {
        let [first, second] = fold.planes;
        let gap = second.at_origin - first.at_origin;
        let terms = [first.rise.x, first.rise.y, gap, second.rise.x, second.rise.y];
        let largest = terms.iter().fold(1e-3, |largest: f64, term| largest.max(term.abs()));
        let exponent = (largest / f64::from(i16::MAX)).to_bits() >> 52;
        let step = f64::from_bits((exponent + 1) << 52);
        let base = first.at_origin as f32;
        let rounding = 1.5 * step + (f64::from(base) - first.at_origin).abs();
        let signed_step = if fold.valley { step } else { -step };
        (rounding <= allowed).then(|| Self {
            base: base.to_bits(),
            scale: ((signed_step / Offset::ONE).to_bits() >> 48) as u16,
            terms: terms.map(|term| (term / signed_step).round() as i16),
        })
    }

    pub fn from_special(special: Special) -> Self {
        let base = match special {
            Special::Casts => 0,
            Special::Empty => 1,
            Special::Split(quad) => quad + 2,
        };
        Self { base, scale: 0, terms: [0; 5] }
    }

    #[inline(always)]
    pub fn special(&self) -> Option<Special> {
        (self.scale == 0).then(|| match self.base {
            0 => Special::Casts,
            1 => Special::Empty,
            code => Special::Split(code - 2),
        })
    }

    #[inline(always)]
    pub fn height(&self, at: Offset) -> f64 {
        let [first, second] = self.sides(at);
        f64::from(f32::from_bits(self.base)) + self.scale() * first.max(second) as f64
    }

    /// The normal, given the side of the square that the patch covers.
    pub fn normal(&self, at: Offset, size: f64) -> DVec3 {
        let [first, second] = self.sides(at);
        let [a, b, _, d, e] = self.terms.map(|term| f64::from(term) * self.scale() * Offset::ONE);
        let [along_x, along_z] = if first >= second { [a, b] } else { [d, e] };
        DVec3::new(-along_x, size, -along_z).normalize()
    }

    #[inline(always)]
    fn scale(&self) -> f64 {
        f64::from_bits(u64::from(self.scale) << 48)
    }

    #[inline(always)]
    fn sides(&self, at: Offset) -> [i64; 2] {
        let [a, b, c, d, e] = self.terms.map(i64::from);
        let (u, v) = (i64::from(at.u), i64::from(at.v));
        [a * u + b * v, (c << 32) + d * u + e * v]
    }
}

/// A [`Patch`] that can be read while it is overwritten. The directory detects a torn read.
#[derive(Zeroable)]
#[repr(align(16))]
pub struct SharedPatch {
    base: AtomicU32,
    scale: AtomicU16,
    terms: [AtomicI16; 5],
}

impl SharedPatch {
    #[inline(always)]
    pub fn load(&self) -> Patch {
        Patch {
            base: self.base.load(Relaxed),
            scale: self.scale.load(Relaxed),
            terms: self.terms.each_ref().map(|term| term.load(Relaxed)),
        }
    }

    pub fn store(&self, patch: Patch) {
        self.base.store(patch.base, Relaxed);
        self.scale.store(patch.scale, Relaxed);
        for (shared, term) in self.terms.iter().zip(patch.terms) {
            shared.store(term, Relaxed);
        }
    }
}
