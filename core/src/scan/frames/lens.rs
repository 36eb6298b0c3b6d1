//! Cameras. In a camera's own space x is to the right, y is down and z is ahead.

use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

/// From a camera's space to the scan's.
#[derive(Clone, Copy)]
pub struct Pose {
    pub turn: Mat3,
    pub position: Vec3,
}

impl Pose {
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.turn * point + self.position
    }

    pub fn inverse(&self) -> Self {
        let turn = self.turn.transpose();
        Self { turn, position: -(turn * self.position) }
    }

    /// The pose that applies `first`, and then this one.
    pub fn after(&self, first: &Self) -> Self {
        Self { turn: self.turn * first.turn, position: self.apply(first.position) }
    }
}

/// A camera with no distortion. Pixel (i, j) covers the square from (i, j) to (i + 1, j + 1).
#[derive(Clone, Copy)]
pub struct Pinhole {
    pub size: UVec2,
    pub focal: Vec2,
    pub centre: Vec2,
}

impl Pinhole {
    /// The same camera with a picture of another size.
    pub fn resized(&self, size: UVec2) -> Self {
        let scale = size.as_vec2() / self.size.as_vec2();
        Self { size, focal: self.focal * scale, centre: self.centre * scale }
    }

    /// The same camera with each square of `side` pixels made one.
    pub fn reduced(&self, side: u32) -> Self {
        let scale = (side as f32).recip();
        Self { size: self.size / side, focal: self.focal * scale, centre: self.centre * scale }
    }

    pub fn pixel_count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// Each pixel's middle, row by row.
    pub fn middles(&self) -> impl Iterator<Item = Vec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5))
    }

    /// The point at a depth of 1 that a place in the picture shows.
    pub fn ray(&self, place: Vec2) -> Vec3 {
        ((place - self.centre) / self.focal).extend(1.0)
    }

    /// The index of the pixel that shows a point, if any does.
    #[inline]
    pub fn pixel_of(&self, point: Vec3) -> Option<usize> {
        let place = point.xy() * point.z.recip() * self.focal + self.centre;
        let is_inside =
            point.z > 0.0 && place.min_element() >= 0.0 && place.cmplt(self.size.as_vec2()).all();
        is_inside.then(|| (place.x as i32 + self.size.x as i32 * place.y as i32) as usize)
    }
}

/// How a real lens bends rays, in OpenCV's terms.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Distortion {
    pub radial: [f32; 4],
    pub tangential: [f32; 2],
    pub is_fisheye: bool,
}

impl Distortion {
    /// The ray at which a pinhole would show what this lens shows for `ray`.
    pub fn bend(&self, ray: Vec3) -> Vec3 {
        let ideal = ray.xy();
        let stretch =
            |squared: f32| 1.0 + self.radial.iter().rfold(0.0, |sum, k| (sum + k) * squared);
        if self.is_fisheye {
            let angle = libm::atanf(ideal.length());
            return (ideal.normalize_or_zero() * angle * stretch(angle * angle)).extend(1.0);
        }
        let squared = ideal.length_squared();
        let [p1, p2] = self.tangential;
        let skew = 2.0 * ideal.x * ideal.y * Vec2::new(p1, p2);
        let shift = Vec2::new(p2, p1) * (squared + 2.0 * ideal * ideal);
        (ideal * stretch(squared) + skew + shift).extend(1.0)
    }
}
