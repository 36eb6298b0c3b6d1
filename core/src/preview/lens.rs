//! Projections, and how they are fitted to a scene.
//!
//! A lens's own space has x to the right, y down and z ahead.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::View;
use super::scene::{Scene, corners, enclose};

/// Tangents of half the vertical field of view.
const ORBIT_SPREAD: f64 = 0.3;
const EYE_SPREAD: f64 = 0.58;
/// From the ground, haze is what tells near from far.
const EYE_HAZE: f64 = 1.0 / 1500.0;
/// The share of the picture's width or height that a framed model takes.
const FILL: f64 = 0.96;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub from_world: DAffine3,
    /// The nearest depth that is seen, or `None` without perspective.
    pub near: Option<f64>,
    /// Pixels to a unit of length, or with perspective to a unit of tangent.
    pub zoom: f64,
    pub size: [usize; 2],
    /// How fast things fade with depth, per metre.
    pub haze: f64,
}

/// From the world's axes to a lens's.
fn axes(yaw: f64, pitch: f64) -> DMat3 {
    let flip = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
    flip * DMat3::from_rotation_x(pitch) * DMat3::from_rotation_y(-yaw)
}

fn axes_along(ahead: DVec3) -> DMat3 {
    let level = libm::hypot(ahead.x, ahead.z);
    let yaw = if level > 0.0 { libm::atan2(-ahead.x, -ahead.z) } else { 0.0 };
    axes(yaw, libm::atan2(-ahead.y, level))
}

impl Lens {
    fn perspective(view: &View, from_world: DAffine3, spread: f64, near: f64) -> Self {
        let size = [view.width as usize, view.height as usize];
        Self {
            from_world,
            near: Some(near),
            zoom: f64::from(view.height) / (2.0 * spread),
            size,
            haze: 0.0,
        }
    }

    pub fn eye(view: &View, eye: DVec3, target: DVec3) -> Self {
        let from_world =
            DAffine3::from_mat3(axes_along(target - eye)) * DAffine3::from_translation(-eye);
        let near = (eye.distance(target) / 10.0).min(0.05);
        Self { haze: EYE_HAZE, ..Self::perspective(view, from_world, EYE_SPREAD, near) }
    }

    /// A lens for each yaw, all on one circle, as near as keeps every vertex in every picture.
    pub fn orbit(scene: &Scene, view: &View, yaws: &[f64], pitch: f64) -> Vec<Self> {
        let spread =
            DVec2::new(f64::from(view.width) / f64::from(view.height), 1.0) * ORBIT_SPREAD * FILL;
        let turn = |yaw| {
            DAffine3::from_mat3(axes(yaw, pitch)) * DAffine3::from_translation(-scene.centre())
        };
        // Each side of the frustum is pushed in until it touches; opposite sides then meet at the eye.
        let [mut high, mut low] = [spread * scene.span() * -0.5; 2];
        for turn in yaws.iter().copied().map(turn) {
            for point in scene.objects.iter().flat_map(|object| object.vertices()) {
                let point = turn.transform_point3(point);
                high = high.max(point.truncate() - spread * point.z);
                low = low.max(-point.truncate() - spread * point.z);
            }
        }
        let distance = ((high + low) / (2.0 * spread)).max_element();
        let near = scene.span() * 1e-4;
        let back = DAffine3::from_translation(((low - high) / 2.0).extend(distance + 2.0 * near));
        yaws.iter()
            .map(|&yaw| Self::perspective(view, back * turn(yaw), ORBIT_SPREAD, near))
            .collect()
    }

    pub fn top(scene: &Scene, view: &View) -> Self {
        let mut lens = Self::parallel(
            axes(0.0, FRAC_PI_2),
            scene.bounds,
            [view.width as usize, view.height as usize],
        );
        lens.zoom *= FILL;
        lens
    }

    /// A square lens that sees a box as a distant light in `direction` does.
    pub fn light(direction: DVec3, bounds: [DVec3; 2], side: usize) -> Self {
        Self::parallel(axes_along(-direction), bounds, [side; 2])
    }

    fn parallel(axes: DMat3, bounds: [DVec3; 2], size: [usize; 2]) -> Self {
        let from_world =
            DAffine3::from_mat3(axes) * DAffine3::from_translation(-bounds[0].midpoint(bounds[1]));
        let [_, half] =
            enclose(corners(bounds).into_iter().map(|corner| from_world.transform_point3(corner)));
        let lens = Self { from_world, near: None, zoom: 1.0, size, haze: 0.0 };
        Self {
            zoom: (lens.middle() / half.truncate().max(DVec2::splat(1e-6))).min_element(),
            ..lens
        }
    }

    pub fn magnified(&self, factor: usize) -> Self {
        Self { zoom: self.zoom * factor as f64, size: self.size.map(|side| side * factor), ..*self }
    }

    fn middle(&self) -> DVec2 {
        DVec2::new(self.size[0] as f64, self.size[1] as f64) / 2.0
    }

    /// The pixel that a point in the lens's space falls on, and a nearness that is linear across pixels.
    pub fn project(&self, point: DVec3) -> DVec3 {
        let (scale, nearness) = if self.near.is_some() {
            (self.zoom / point.z, 1.0 / point.z)
        } else {
            (self.zoom, -point.z)
        };
        (point.truncate() * scale + self.middle()).extend(nearness)
    }

    /// The line through a pixel in the world: a point at depth 0, and the step for a unit of depth.
    pub fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let offset = (pixel - self.middle()) / self.zoom;
        let to_world = self.from_world.matrix3.transpose();
        let (start, step) = if self.near.is_some() {
            (DVec3::ZERO, offset.extend(1.0))
        } else {
            (offset.extend(0.0), DVec3::Z)
        };
        (to_world * (start - self.from_world.translation), to_world * step)
    }

    /// Whether a box is certainly out of sight.
    pub fn misses(&self, bounds: [DVec3; 2]) -> bool {
        let centre = bounds[0].midpoint(bounds[1]);
        let half = (bounds[1] - bounds[0]) / 2.0;
        let centre = self.from_world.transform_point3(centre);
        let half = self.from_world.matrix3.abs() * half;
        let depth = if self.near.is_some() { centre.z + half.z } else { 1.0 };
        depth <= 0.0
            || ((centre.abs() - half).truncate() * self.zoom).cmpgt(self.middle() * depth).any()
    }
}
