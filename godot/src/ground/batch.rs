//! The loops behind `ground_y_many` and `ground_y_below_many`, built once for any processor and once
//! for wider vectors.

use godot::builtin::{Vector2, Vector3};
use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Ground, Reader};

use super::rays::Rays;

pub enum Asked<'a> {
    Casting(&'a mut Ground, &'a mut Rays),
    Reading(&'a Reader),
}

/// What a batch is made of: a point asks for the highest floor, and a position for the one under it.
pub trait Place: Sized {
    fn ask(asked: Asked, places: &[Self], store: impl FnMut(usize, Answer));
}

impl Place for Vector2 {
    #[inline(always)]
    fn ask(asked: Asked, places: &[Self], store: impl FnMut(usize, Answer)) {
        let points = places.iter().map(|point| [point.x.into(), point.y.into()]);
        match asked {
            Asked::Casting(ground, rays) => ground.ground_y_many(points, rays, store),
            Asked::Reading(reader) => reader.ground_y_many(points, store),
        }
    }
}

impl Place for Vector3 {
    #[inline(always)]
    fn ask(asked: Asked, places: &[Self], store: impl FnMut(usize, Answer)) {
        let positions = places.iter().map(|at| DVec3::new(at.x.into(), at.y.into(), at.z.into()));
        match asked {
            Asked::Casting(ground, rays) => ground.ground_y_below_many(positions, rays, store),
            Asked::Reading(reader) => reader.ground_y_below_many(positions, store),
        }
    }
}

pub fn heights(asked: Asked, places: &[impl Place], heights: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(asked, places, heights) };
    }
    run(asked, places, heights);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(asked: Asked, places: &[impl Place], heights: &mut [f32]) {
    run(asked, places, heights);
}

#[inline(always)]
fn run(asked: Asked, places: &[impl Place], heights: &mut [f32]) {
    Place::ask(asked, places, move |index: usize, answer: Answer| {
        heights[index] = answer.ground().map_or(f32::NAN, |y| y as f32)
    });
}
