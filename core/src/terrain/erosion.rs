//! Weathering. Each call returns a new heightfield, so a cancelled one loses nothing.

use glam::DVec2;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::Heightfield;
use crate::error::check_range;
use crate::{Job, JobError};

/// Cells that a drop runs before it dries up.
const LIFETIME: u32 = 40;
/// The share of its last direction that a drop keeps at each cell.
const INERTIA: f64 = 0.3;
/// The load that a fresh drop can carry, as a multiple of its fall over one cell.
const CAPACITY: f64 = 3.0;
/// The shares of its spare capacity that it digs, and of its excess load that it sheds.
const DIGGING: f64 = 0.1;
const SHEDDING: f64 = 0.2;

/// The radius in cells over which it digs, so that gullies are not grooves one sample wide.
const BRUSH: f64 = 3.0;

const DROPS_PER_REPORT: usize = 4096;

impl Heightfield {
    /// Lets ground steeper than `talus`, a rise over run, slide down, in 0 to 10,000 passes. No
    /// material is lost.
    pub fn eroded_thermally(&self, talus: f64, passes: u32, job: Job) -> Result<Self, JobError> {
        check_range("talus", talus, 0.0..=100.0)?;
        check_range("passes", passes, 0..=10_000)?;
        let mut before = self.heights.clone();
        let mut after = self.heights.clone();
        let stable = (talus * self.cell_size) as f32;
        for pass in 1..=passes as usize {
            for (index, height) in after.iter_mut().enumerate() {
                let excess = |other: usize| {
                    let rise = before[other] - before[index];
                    rise - rise.clamp(-stable, stable)
                };
                // A fifth of the excess with each of four neighbours can never overshoot.
                *height = before[index] + 0.2 * self.neighbours(index).map(excess).sum::<f32>();
            }
            std::mem::swap(&mut before, &mut after);
            job.reached(pass, passes as usize)?;
        }
        Ok(Self { heights: before, ..*self })
    }

    /// Runs raindrops downhill, 0 to 64 for each sample, which cut gullies and fill hollows.
    pub fn eroded_by_rain(
        &self,
        drops_per_sample: f64,
        seed: u64,
        job: Job,
    ) -> Result<Self, JobError> {
        check_range("drops_per_sample", drops_per_sample, 0.0..=64.0)?;
        let mut land = self.clone();
        let mut random = Pcg64::seed_from_u64(seed);
        let mut share = || f64::from(random.next_u32()) / f64::from(u32::MAX);
        let drops = (drops_per_sample * self.heights.len() as f64) as usize;
        let size = DVec2::from(self.far_corner()) - self.origin;
        for drop in 1..=drops {
            land.run_drop(self.origin + size * DVec2::new(share(), share()));
            if drop % DROPS_PER_REPORT == 0 || drop == drops {
                job.reached(drop, drops)?;
            }
        }
        Ok(land)
    }

    fn run_drop(&mut self, mut at: DVec2) -> Option<()> {
        let mut direction = DVec2::ZERO;
        let mut load = 0.0;
        for age in 0..LIFETIME {
            let (y, slope) = self.smooth_plane_at(at)?;
            direction = (direction * INERTIA - slope.normalize_or_zero() * (1.0 - INERTIA))
                .normalize_or_zero();
            let next = at + direction * self.cell_size;
            // What runs off the edge is gone.
            let fall = y - self.smooth_plane_at(next)?.0;
            let spare = CAPACITY * fall * f64::from(LIFETIME - age) / f64::from(LIFETIME) - load;
            // Digging no deeper than the next point, and filling no higher, makes no pit or spike.
            let dug = match fall {
                ..=0.0 => fall.max(-load),
                _ if spare > 0.0 => (DIGGING * spare).min(fall),
                _ => SHEDDING * spare,
            };
            if dug > 0.0 {
                self.dig(at, dug)
            } else {
                self.fill(at, -dug)?
            }
            (at, load) = (next, load + dug);
        }
        Some(())
    }

    /// The bilinear height and slope, which unlike the triangles' favour no diagonal.
    fn smooth_plane_at(&self, point: DVec2) -> Option<(f64, DVec2)> {
        let (first, DVec2 { x: u, y: v }) = self.cell_at(point)?;
        let [a, b, c, d] = self.cell_corners(first).map(|index| f64::from(self.heights[index]));
        let near = a + (b - a) * u;
        let far = c + (d - c) * u;
        Some((near + (far - near) * v, DVec2::new((b - a) * (1.0 - v) + (d - c) * v, far - near)))
    }

    fn dig(&mut self, point: DVec2, depth: f64) {
        let radius = BRUSH * self.cell_size;
        let weigh = |index: usize| {
            let nearness =
                (1.0 - self.point(index).distance_squared(point) / (radius * radius)).max(0.0);
            (index, nearness * nearness * nearness)
        };
        let weights: Vec<_> = self.samples_in(point - radius, point + radius).map(weigh).collect();
        let per_weight = depth / weights.iter().map(|(_, weight)| weight).sum::<f64>();
        weights
            .into_iter()
            .for_each(|(index, weight)| self.heights[index] -= (per_weight * weight) as f32);
    }

    /// Only the one cell, or it would raise the rim of the pit that it is meant for.
    fn fill(&mut self, point: DVec2, by: f64) -> Option<()> {
        let (first, DVec2 { x: u, y: v }) = self.cell_at(point)?;
        let weights = [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v];
        for (index, weight) in self.cell_corners(first).into_iter().zip(weights) {
            self.heights[index] += (by * weight) as f32;
        }
        Some(())
    }
}
