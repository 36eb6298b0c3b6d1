//! Scan-converts a scene through a lens.

use glam::{DVec3, Vec3};

use super::lens::Lens;
use super::scene::Scene;
use crate::{Job, JobError};

/// Indices of an object and of one of its triangles.
pub(super) type Face = [u32; 2];
pub(super) const SKY: Face = [u32::MAX; 2];

/// What is nearest at the middle of each pixel, row by row.
pub(super) struct Raster {
    pub lens: Lens,
    pub nearness: Vec<f32>,
    /// Empty for a light.
    pub faces: Vec<Face>,
}

impl Raster {
    /// Only fronts are seen, as in an engine.
    pub fn for_camera(lens: Lens) -> Self {
        Self { faces: vec![SKY; lens.size[0] * lens.size[1]], ..Self::for_light(lens) }
    }

    /// Both sides of a triangle block light.
    pub fn for_light(lens: Lens) -> Self {
        Self { lens, nearness: vec![f32::MIN; lens.size[0] * lens.size[1]], faces: Vec::new() }
    }

    pub fn draw(&mut self, scene: &Scene, job: Job) -> Result<(), JobError> {
        let lens = self.lens;
        let mut projected = Vec::new();
        let near = lens.near.unwrap_or(f64::MIN);
        for (index, object) in scene.objects.iter().enumerate() {
            job.quiet().reached(0, 1)?;
            let is_for_light = self.faces.is_empty();
            if lens.misses(object.bounds) || is_for_light && !object.casts_shadow {
                continue;
            }
            let transform = lens.from_world * object.transform;
            let seen =
                |position: [f32; 3]| transform.transform_point3(Vec3::from(position).as_dvec3());
            projected.clear();
            let points = object.mesh.positions.iter().copied().map(seen);
            projected.extend(
                points.map(|point| if point.z < near { DVec3::NAN } else { lens.project(point) }),
            );
            for (triangle, &[a, b, c]) in object.mesh.triangles.iter().enumerate() {
                let face = [index as u32, triangle as u32];
                let [a, b, c] =
                    if object.mirrored { [a, c, b] } else { [a, b, c] }.map(|at| at as usize);
                let corners = [projected[a], projected[b], projected[c]];
                if (corners[0].z + corners[1].z + corners[2].z).is_nan() {
                    self.clip([a, b, c].map(|at| seen(object.mesh.positions[at])), near, face);
                } else {
                    self.fill(corners, face);
                }
            }
        }
        Ok(())
    }

    /// Fills the part of a triangle that is beyond `near`.
    fn clip(&mut self, corners: [DVec3; 3], near: f64, face: Face) {
        let mut kept = [DVec3::ZERO; 4];
        let mut count = 0;
        for (from, to) in [0, 1, 2].map(|at| (corners[at], corners[(at + 1) % 3])) {
            let (inside, outside) = if from.z >= near { (from, to) } else { (to, from) };
            let crosses = (from.z >= near) != (to.z >= near);
            let crossing = crosses.then(|| {
                inside.lerp(outside, (inside.z - near) / (inside.z - outside.z)).with_z(near)
            });
            for point in (from.z >= near).then_some(from).into_iter().chain(crossing) {
                kept[count] = self.lens.project(point);
                count += 1;
            }
        }
        for last in 2..count {
            self.fill([kept[0], kept[last - 1], kept[last]], face);
        }
    }

    fn fill(&mut self, [a, b, c]: [DVec3; 3], face: Face) {
        let [width, height] = self.lens.size;
        let sort = |p: DVec3, q: DVec3| if p.y <= q.y { (p, q) } else { (q, p) };
        let (upper, lower) = sort(a, b);
        let (lower, bottom) = sort(lower, c);
        let (top, middle) = sort(upper, lower);
        let rows = first_pixel(top.y, height)..first_pixel(bottom.y, height);
        if rows.is_empty() {
            return;
        }
        let plane = (b - a).cross(c - a);
        if plane.z == 0.0 || plane.z > 0.0 && !self.faces.is_empty() {
            return;
        }
        let slope = plane.truncate() / -plane.z;
        for row in rows {
            let y = row as f64 + 0.5;
            // Both triangles at an edge follow it from its upper end, so no pixel falls between them.
            let along =
                |from: DVec3, to: DVec3| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let short = if y < middle.y { along(top, middle) } else { along(middle, bottom) };
            let [one, other] = [along(top, bottom), short].map(|x| first_pixel(x, width));
            let start = a.z + slope.y * (y - a.y) + slope.x * (0.5 - a.x);
            for column in one.min(other)..one.max(other) {
                let at = row * width + column;
                let nearness = (start + slope.x * f64::from(column as u32)) as f32;
                if nearness > self.nearness[at] {
                    self.nearness[at] = nearness;
                    if let Some(nearest) = self.faces.get_mut(at) {
                        *nearest = face;
                    }
                }
            }
        }
    }
}

/// The first of `count` pixels whose middle is at or after a coordinate.
fn first_pixel(coordinate: f64, count: usize) -> usize {
    let whole = coordinate as u32;
    (whole as usize).saturating_add(usize::from(f64::from(whole) + 0.5 < coordinate)).min(count)
}
