//! Gives each pixel a tangent plane, and drops those that would hang a curtain from an occlusion edge.

use glam::{Vec2, Vec3};

use super::depth::DepthMap;

/// Three pixels are on one plane if their nearness bends by less than this many times its noise...
const BEND_NOISE: f32 = 8.0;
/// ...plus this share of itself.
const BEND_SHARE: f32 = 0.004;
/// A slope is measured over up to so many pixels each way.
const SLOPE_REACH: usize = 3;
/// Smeared depth lies along the rays, so a surface whose cosine to its ray is under this is dropped.
const LEAST_FACING: f32 = 0.12;
/// So is a pixel whose normal has less than this cosine to the mean of its neighbours'.
const LEAST_AGREEMENT: f32 = 0.5;

/// A pixel's piece of surface, in the camera's space. One that was dropped is all zeros.
#[derive(Clone, Copy, Default)]
pub struct Tangent {
    /// It faces the camera.
    pub normal: Vec3,
    /// The camera's distance from the plane.
    pub offset: f32,
    pub depth: f32,
    /// The cosine between the normal and the way back to the camera.
    pub facing: f32,
}

impl Tangent {
    pub fn is_dropped(&self) -> bool {
        self.depth == 0.0
    }

    /// Positive on the camera's side.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.offset + self.normal.dot(point)
    }
}

pub fn tangents(depth: &DepthMap) -> Vec<Tangent> {
    let pinhole = &depth.pinhole;
    let [columns, rows] = pinhole.size.to_array().map(|count| count as usize);
    let across = |at: usize, x: usize| follow(depth, at, 1, [x, columns - 1 - x]);
    let down = |at: usize, y: usize| follow(depth, at, columns, [y, rows - 1 - y]);
    let tangent = |(at, place): (usize, Vec2)| {
        let (first, slope_x) = across(at, place.x as usize)?;
        let (second, slope_y) = down(at, place.y as usize)?;
        let nearness = first.midpoint(second);
        let ray = pinhole.ray(place);
        // The plane holds the points whose dot product with this is 1.
        let tilt = Vec2::new(slope_x, slope_y) * pinhole.focal;
        let plane = tilt.extend(nearness - tilt.dot(ray.truncate()));
        let offset = plane.length_recip();
        let facing = offset * nearness * ray.length_recip();
        (facing >= LEAST_FACING).then(|| Tangent {
            normal: -offset * plane,
            offset,
            depth: nearness.recip(),
            facing,
        })
    };
    let mut tangents = Vec::with_capacity(pinhole.pixel_count());
    pinhole
        .middles()
        .enumerate()
        .for_each(|pixel| tangents.push(tangent(pixel).unwrap_or_default()));
    drop_disagreeing(&mut tangents, columns);
    tangents
}

/// A pixel's smoothed nearness and its slope along one axis, if it continues the plane of its neighbours
/// on both sides or on one. `room` is the number of pixels before and after it.
#[inline]
fn follow(depth: &DepthMap, at: usize, stride: usize, room: [usize; 2]) -> Option<(f32, f32)> {
    let here = Some(depth.nearness[at]).filter(|&near| near > 0.0)?;
    let before =
        |steps: usize| if steps <= room[0] { depth.nearness[at - steps * stride] } else { 0.0 };
    let after =
        |steps: usize| if steps <= room[1] { depth.nearness[at + steps * stride] } else { 0.0 };
    let tolerance = BEND_NOISE * depth.noise + BEND_SHARE * here;
    let is_straight = |a: f32, b: f32, c: f32| {
        a > 0.0 && b > 0.0 && c > 0.0 && (a - 2.0 * b + c).abs() <= tolerance
    };

    if is_straight(before(1), here, after(1)) {
        let mut rise = after(1) - before(1);
        let mut run = 2.0;
        for steps in
            (2..=SLOPE_REACH).take_while(|&steps| is_straight(before(steps), here, after(steps)))
        {
            rise += steps as f32 * (after(steps) - before(steps));
            run += (2 * steps * steps) as f32;
        }
        Some(((before(1) + here + after(1)) / 3.0, rise / run))
    } else if is_straight(before(2), before(1), here) {
        Some((here, (here - before(2)) / 2.0))
    } else {
        is_straight(here, after(1), after(2)).then(|| (here, (after(2) - here) / 2.0))
    }
}

fn drop_disagreeing(tangents: &mut [Tangent], columns: usize) {
    let normal = |at: usize| tangents.get(at).map_or(Vec3::ZERO, |tangent| tangent.normal);
    let disagrees = |&at: &usize| {
        let around = normal(at.wrapping_sub(1))
            + normal(at + 1)
            + normal(at.wrapping_sub(columns))
            + normal(at + columns);
        around.dot(normal(at)) <= LEAST_AGREEMENT * around.length()
    };
    for at in Vec::from_iter((0..tangents.len()).filter(disagrees)) {
        tangents[at] = Tangent::default();
    }
}
