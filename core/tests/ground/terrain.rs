//! A triangulated heightmap with 1 m cells, and seeded points on it.

use std::sync::Arc;

use groundwork_core::geometry::{Form, Shape, TriangleMesh};
use groundwork_core::ground::{Hit, Ray, Surface};
use groundwork_core::{DAffine3, DVec3};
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

/// The same surface as triangles, `reach` metres each way.
pub fn mesh(reach: i32) -> Shape {
    let cells = (-reach..reach).flat_map(|z| (-reach..reach).map(move |x| [x, z]));
    let corners = cells.flat_map(|[x, z]| {
        [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
            let [x, z] = [x + right, z + down].map(f64::from);
            [x, vertex_height(x, z), z].map(|value| value as f32)
        })
    });
    let mesh = TriangleMesh::from_corners(Arc::new(Vec::from_iter(corners)));
    Shape::new(1, DAffine3::IDENTITY, Form::Mesh(Arc::new(mesh)))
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
