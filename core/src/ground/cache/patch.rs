//! One cell's highest floor in sixteen bytes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use glam::{DVec2, IVec4, Vec4, Vec4Swizzles};

use super::grid::Offset;

/// A value that changes evenly from point to point, such as a height.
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

    pub fn minus(&self, other: &Self) -> Self {
        Self { at_origin: self.at_origin - other.at_origin, rise: self.rise - other.rise }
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

/// A [`Fold`] as `base + scale × max(a·u + b·v, d·u + e·v + c)`, with a negative scale for a ridge.
///
/// The words are `base`; `c` and `scale`; `a` and `b`; `d` and `e`. `base` is an `f32`, `scale` the
/// top half of one, and the rest are `i16`. A zero scale marks a cell with no simple surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch(pub [u32; 4]);

/// The side of the square as `height` measures it: an [`Offset`] halved to fit an `i32`.
const SIDE: f32 = (1u32 << 31) as f32;
const TOP_HALF: u32 = 0xffff_0000;

impl Patch {
    pub const NONE: Self = Self([0; 4]);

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
        let [a, b, c, d, e] =
            terms.map(|term| u32::from((term / signed_step).round() as i16 as u16));
        let scale = (signed_step as f32 / SIDE).to_bits();
        (rounding <= allowed).then_some(Self([base.to_bits(), c | scale, a | b << 16, d | e << 16]))
    }

    #[inline(always)]
    pub fn is_some(&self) -> bool {
        self.0[1] != 0
    }

    /// The height, with the four products taken side by side.
    #[inline(always)]
    pub fn height(&self, at: Offset) -> f32 {
        let slopes: [i16; 4] = bytemuck::cast([self.0[2], self.0[3]]);
        let [u, v] = [at.u, at.v].map(|axis| (axis >> 1) as i32);
        let products = Vec4::from_array(slopes.map(f32::from)) * IVec4::new(u, v, u, v).as_vec4();
        let sums = products + products.yxwz();
        self.higher([sums.x, sums.z + halves(self.0[1])[0] * SIDE])
    }

    /// That height, if there is a surface and it is not over `top`.
    #[inline(always)]
    pub fn height_up_to(&self, at: Offset, top: f32) -> Option<f32> {
        self.is_some().then(|| self.height(at)).filter(|&y| y <= top)
    }

    /// The same height, in a form that lets a loop take several points side by side instead.
    #[inline(always)]
    pub fn height_in_loop(&self, at: Offset) -> f32 {
        self.higher(self.sides(at))
    }

    #[inline(always)]
    fn higher(&self, [first, second]: [f32; 2]) -> f32 {
        // Not `max`, whose care for NaN costs four more instructions.
        f32::from_bits(self.0[0]) + self.scale() * if first > second { first } else { second }
    }

    #[inline(always)]
    fn scale(&self) -> f32 {
        f32::from_bits(self.0[1] & TOP_HALF)
    }

    #[inline(always)]
    fn sides(&self, at: Offset) -> [f32; 2] {
        let [u, v] = [at.u, at.v].map(|axis| (axis >> 1) as i32 as f32);
        let [c, _] = halves(self.0[1]);
        let [a, b] = halves(self.0[2]);
        let [d, e] = halves(self.0[3]);
        [a * u + b * v, d * u + e * v + c * SIDE]
    }
}

#[inline(always)]
fn halves(word: u32) -> [f32; 2] {
    [f32::from(word as i16), (word as i32 >> 16) as f32]
}

/// A [`Patch`] that can be read while it is overwritten. The directory detects a torn read.
#[derive(Zeroable)]
#[repr(align(16))]
pub struct SharedPatch([AtomicU64; 2]);

impl SharedPatch {
    #[inline(always)]
    pub fn load(&self) -> Patch {
        Patch(bytemuck::cast([self.0[0].load(Relaxed), self.0[1].load(Relaxed)]))
    }

    pub fn store(&self, patch: Patch) {
        for (shared, word) in self.0.iter().zip(bytemuck::cast::<_, [u64; 2]>(patch.0)) {
            shared.store(word, Relaxed);
        }
    }
}
