//! The loop behind `ground_y_many`, built once for any processor and once for wider vectors.

use godot::builtin::Vector2;
use groundwork_core::ground::{Answer, Ground, Reader};

use super::rays::Rays;

pub enum Asked<'a> {
    Casting(&'a mut Ground, &'a mut Rays),
    Reading(&'a Reader),
}

pub fn heights(asked: Asked, points: &[Vector2], heights: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(asked, points, heights) };
    }
    run(asked, points, heights);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(asked: Asked, points: &[Vector2], heights: &mut [f32]) {
    run(asked, points, heights);
}

#[inline(always)]
fn run(asked: Asked, points: &[Vector2], heights: &mut [f32]) {
    let points = points.iter().map(|point| [point.x.into(), point.y.into()]);
    let store = move |index: usize, answer: Answer| {
        heights[index] = answer.ground().map_or(f32::NAN, |y| y as f32)
    };
    match asked {
        Asked::Casting(ground, rays) => ground.ground_y_many(points, rays, store),
        Asked::Reading(reader) => reader.ground_y_many(points, store),
    }
}
