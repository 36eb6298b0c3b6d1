//! Finds floors, walls and other flat parts, and makes them exactly flat.

use glam::{DMat3, DVec3, Vec3};

use super::surface::{Surface, VertexLists};

/// A vertex belongs to a plane if it is within this many voxels of it...
const THICKNESS: f32 = 0.6;
/// ...and the cosine between their normals is above this.
const LEAST_ALIGNMENT: f32 = 0.5;
/// A curved surface fills all that thickness, where noise keeps within this share of it.
const MAX_SCATTER: f32 = 0.45;
const LEAST_VERTICES: usize = 256;
/// A growing plane is first fitted to this many vertices, and again whenever they have doubled.
const FIRST_FIT: usize = 16;

/// The sums from which the best plane through some points follows.
#[derive(Clone, Copy)]
pub struct PlaneFit {
    weight: f64,
    sum: DVec3,
    products: DMat3,
}

/// A flat part of a scan.
pub struct Plane {
    pub centre: Vec3,
    pub normal: Vec3,
    pub area: f32,
    pub vertices: Vec<u32>,
}

impl PlaneFit {
    pub const EMPTY: Self = Self { weight: 0.0, sum: DVec3::ZERO, products: DMat3::ZERO };

    pub fn add(&mut self, point: Vec3, weight: f32) {
        let point = point.as_dvec3();
        let weighted = f64::from(weight) * point;
        self.weight += f64::from(weight);
        self.sum += weighted;
        self.products += outer_product(weighted, point);
    }

    pub fn centre(&self) -> Vec3 {
        (self.sum / self.weight).as_vec3()
    }

    /// The direction in which the points spread least, with either sign. Points on a line have none.
    pub fn normal(&self) -> Option<Vec3> {
        let mean = self.sum / self.weight;
        let spread = self.products * self.weight.recip() - outer_product(mean, mean);
        // The adjugate has the same axes, with the least made the greatest. Squaring leaves only that.
        let [a, b, c] = [spread.x_axis, spread.y_axis, spread.z_axis];
        let mut adjugate = DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b));
        for _ in 0..3 {
            let scaled = adjugate * diagonal_of(adjugate).element_sum().recip();
            adjugate = scaled * scaled;
        }
        let longest = adjugate.col(diagonal_of(adjugate).max_position());
        longest.try_normalize().map(|normal| normal.as_vec3())
    }
}

fn diagonal_of(matrix: DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

fn outer_product(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Plane {
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.centre)
    }

    fn follow(&mut self, fit: &PlaneFit) {
        let normal = fit.normal().unwrap_or(self.normal);
        self.normal = normal * normal.dot(self.normal).signum();
        self.centre = fit.centre();
    }
}

/// Grows planes from vertex to vertex.
struct Grower<'a> {
    positions: &'a [Vec3],
    followers: VertexLists,
    areas: Vec<Vec3>,
    is_taken: Vec<bool>,
    thickness: f32,
}

/// Moves the vertices of each flat part onto its plane, and returns the planes.
pub fn flatten(surface: &mut Surface, voxel_size: f32) -> Vec<Plane> {
    let count = surface.positions.len();
    let mut grower = Grower {
        positions: &surface.positions,
        followers: surface.followers(),
        areas: surface.vertex_areas(),
        is_taken: vec![false; count],
        thickness: THICKNESS * voxel_size,
    };
    let mut was_tried = vec![false; count];
    let mut planes = Vec::new();
    for seed in 0..count {
        if was_tried[seed] {
            continue;
        }
        let plane = grower.grow(seed as u32);
        plane.vertices.iter().for_each(|&vertex| was_tried[vertex as usize] = true);
        if plane.vertices.len() < LEAST_VERTICES {
            // It started at a corner, so its vertices are left for a better plane.
            plane.vertices.iter().for_each(|&vertex| grower.is_taken[vertex as usize] = false);
        } else if grower.scatter(&plane) <= MAX_SCATTER * grower.thickness {
            planes.push(plane);
        }
    }
    for plane in &planes {
        for &vertex in &plane.vertices {
            let position = &mut surface.positions[vertex as usize];
            *position -= plane.distance_to(*position) * plane.normal;
        }
    }
    planes
}

impl Grower<'_> {
    fn grow(&mut self, seed: u32) -> Plane {
        let around = self.followers.of(seed).iter().map(|&vertex| self.areas[vertex as usize]);
        let mut plane = Plane {
            centre: self.positions[seed as usize],
            normal: around.sum::<Vec3>().normalize_or_zero(),
            area: 0.0,
            vertices: vec![seed],
        };
        self.is_taken[seed as usize] = true;
        let mut fit = PlaneFit::EMPTY;
        let mut done = 0;
        while let Some(&vertex) = plane.vertices.get(done) {
            fit.add(self.positions[vertex as usize], 1.0);
            plane.area += self.areas[vertex as usize].length();
            done += 1;
            if done >= FIRST_FIT && done.is_power_of_two() {
                plane.follow(&fit);
            }
            for &next in self.followers.of(vertex) {
                if !self.is_taken[next as usize] && self.lies_on(&plane, next as usize) {
                    self.is_taken[next as usize] = true;
                    plane.vertices.push(next);
                }
            }
        }
        plane.follow(&fit);
        plane
    }

    fn lies_on(&self, plane: &Plane, vertex: usize) -> bool {
        let area = self.areas[vertex];
        plane.distance_to(self.positions[vertex]).abs() <= self.thickness
            && area.dot(plane.normal) > LEAST_ALIGNMENT * area.length()
    }

    /// The root mean square of its vertices' distances from it.
    fn scatter(&self, plane: &Plane) -> f32 {
        let distances =
            plane.vertices.iter().map(|&at| plane.distance_to(self.positions[at as usize]));
        (distances.map(|distance| distance * distance).sum::<f32>() / plane.vertices.len() as f32)
            .sqrt()
    }
}
