//! A triangulated heightmap with 1 m cells, and seeded points on it.

use groundwork_core::DVec3;
use groundwork_core::ground::{Hit, Ray, Surface};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub fn vertex_height(x: f64, z: f64) -> f64 {
    12.0 * (x * 0.03).sin() * (z * 0.021).cos() + 2.0 * (x * 0.17 + z * 0.11).sin()
}

pub fn surface(x: f64, z: f64) -> Surface {
    let (left, near) = (x.floor(), z.floor());
    // The corner with the right angle, in the triangle that holds the point.
    let far = if (x - left) + (z - near) > 1.0 { 1.0 } else { 0.0 };
    let (corner_x, corner_z, step) = (left + far, near + far, 1.0 - 2.0 * far);
    let base = vertex_height(corner_x, corner_z);
    let along_x = (vertex_height(corner_x + step, corner_z) - base) * step;
    let along_z = (vertex_height(corner_x, corner_z + step) - base) * step;
    Surface {
        y: base + along_x * (x - corner_x) + along_z * (z - corner_z),
        normal: DVec3::new(-along_x, 1.0, -along_z).normalize(),
        collider: 1,
    }
}

pub fn hit(ray: &Ray) -> Hit {
    Hit::Ground(surface(ray.x, ray.z))
}

pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn point(&mut self, reach: f64) -> [f64; 2] {
        [self.between(-reach, reach), self.between(-reach, reach)]
    }
}
