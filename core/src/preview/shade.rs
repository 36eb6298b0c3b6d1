//! Colours each pixel from the triangles that its samples see.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::lens::Lens;
use super::light::Daylight;
use super::raster::{Face, Raster, SKY};
use super::scene::Scene;
use crate::model::srgb::Encoder;
use crate::threads::Pool;
use crate::{Job, JobError};

/// Samples along each side of a pixel. A very large picture has fewer, to stay under `MAX_SAMPLES`.
const SAMPLES: usize = 3;
const MAX_SAMPLES: usize = 36 << 20;

const ZENITH: Vec3 = Vec3::new(0.2, 0.38, 0.75);
const HORIZON: Vec3 = Vec3::new(0.68, 0.77, 0.87);
const NADIR: Vec3 = Vec3::new(0.3, 0.39, 0.52);
/// Light above this is eased towards white instead of being cut off.
const SHOULDER: f32 = 0.7;

/// sRGB pixels, row by row.
pub(super) fn picture(
    scene: &Scene,
    daylight: &Daylight,
    lens: &Lens,
    pool: &Pool,
    job: Job,
) -> Result<Vec<[u8; 3]>, JobError> {
    let [width, height] = lens.size;
    let side = (MAX_SAMPLES / (width * height)).isqrt().clamp(1, SAMPLES);
    let mut raster = Raster::for_camera(lens.magnified(side));
    raster.draw(scene, job)?;

    let shader = Shader { scene, daylight, lens };
    let encoder = Encoder::new();
    let mut pixels = vec![[0; 3]; width * height];
    pool.for_each(pixels.chunks_mut(width).enumerate(), job, |(row, pixels)| {
        let mut shares: Vec<Share> = Vec::new();
        for (column, pixel) in pixels.iter_mut().enumerate() {
            for y in row * side..(row + 1) * side {
                for x in column * side..(column + 1) * side {
                    let face = raster.faces[y * width * side + x];
                    let place = DVec2::new(x as f64, y as f64) + 0.5;
                    match shares.iter_mut().find(|share| share.face == face) {
                        Some(share) => {
                            (share.places, share.samples) =
                                (share.places + place, share.samples + 1)
                        }
                        None => shares.push(Share { face, places: place, samples: 1 }),
                    }
                }
            }
            let colours = shares.drain(..).map(|Share { face, places, samples }| {
                shader.colour(face, places / (samples * side) as f64) * samples as f32
            });
            *pixel = encoder.encode(colours.sum::<Vec3>() / (side * side) as f32);
        }
        Ok::<(), JobError>(())
    })??;
    Ok(pixels)
}

/// The samples of one pixel that see one face. It is shaded at their centroid.
struct Share {
    face: Face,
    /// The sum of their positions.
    places: DVec2,
    samples: usize,
}

struct Shader<'a> {
    scene: &'a Scene<'a>,
    daylight: &'a Daylight,
    lens: &'a Lens,
}

impl Shader<'_> {
    fn colour(&self, face: Face, pixel: DVec2) -> Vec3 {
        let (start, step) = self.lens.ray(pixel);
        if face == SKY {
            let up = step.normalize().y as f32;
            return if up > 0.0 {
                HORIZON.lerp(ZENITH, up * (2.0 - up))
            } else {
                HORIZON.lerp(NADIR, -up)
            };
        }
        let object = &self.scene.objects[face[0] as usize];
        let mesh = object.mesh;
        let corners = object.mesh.triangles[face[1] as usize];
        let [a, b, c] = corners.map(|corner| object.vertex(corner));
        let plane = (b - a).cross(c - a);
        let depth = (a - start).dot(plane) / step.dot(plane);
        let point = start + step * depth;
        let areas = DVec3::new(
            (c - b).cross(point - b).dot(plane),
            (a - c).cross(point - c).dot(plane),
            (b - a).cross(point - a).dot(plane),
        );
        let weights = (areas / plane.length_squared()).as_vec3();
        let blend = |values: &[[f32; 3]]| {
            (0..3).map(|at| Vec3::from(values[corners[at] as usize]) * weights[at]).sum::<Vec3>()
        };

        let mut colour = object.colour;
        if !mesh.colours.is_empty() {
            colour *= blend(&mesh.colours);
        }
        if let Some(paint) = object.paint {
            let [u, v, w] =
                corners.map(|at| mesh.uvs.get(at as usize).map_or(Vec2::ZERO, |&uv| uv.into()));
            let pixel_side = if self.lens.near.is_some() { depth } else { 1.0 } / self.lens.zoom;
            let share_of_triangle = pixel_side * pixel_side / step.dot(plane).abs();
            let area = (v - u).perp_dot(w - u).abs() * share_of_triangle as f32;
            colour *= self.scene.paints[paint]
                .sample(u * weights.x + v * weights.y + w * weights.z, area);
        }
        let facet = if object.mirrored { -plane } else { plane }.normalize_or(DVec3::Y);
        let normal = (object.normal_matrix * blend(&mesh.normals).as_dvec3()).normalize_or(facet);
        let lit = (colour * self.daylight.on(point, facet, normal)).map(ease_highlight);
        HORIZON.lerp(lit, 1.0 / (1.0 + depth * self.lens.haze) as f32)
    }
}

fn ease_highlight(light: f32) -> f32 {
    let excess = (light - SHOULDER).max(0.0);
    light - excess + excess / (1.0 + excess / (1.0 - SHOULDER))
}
