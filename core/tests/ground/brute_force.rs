//! Floors found by trying every triangle and by bisection, with none of the index's code.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};
use groundwork_core::geometry::{Diagonal, Form, HeightGrid, Hull, Shape, Sides, TriangleMesh};

#[derive(Clone, Debug)]
pub enum Solid {
    Triangles(Vec<[[f32; 3]; 3]>),
    Hull(Vec<[f32; 3]>),
    Heightmap { columns: usize, heights: Vec<f32>, diagonal: Diagonal, hole: Option<usize> },
    Box(DVec3),
    Sphere(f64),
    Capsule(f64, f64),
    Cylinder(f64, f64),
    Plane,
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub solid: Solid,
    pub transform: DAffine3,
    pub sides: Sides,
}

impl Placed {
    pub fn shape(&self, collider: u64) -> Shape {
        let form = match self.solid.clone() {
            Solid::Triangles(triangles) => {
                Form::Mesh(Arc::new(TriangleMesh::from_corners(Arc::new(triangles.concat()))))
            }
            Solid::Hull(points) => Form::Hull(Arc::new(Hull::new(points).unwrap())),
            Solid::Heightmap { columns, heights, diagonal, hole } => {
                let grid = HeightGrid::new(columns, Arc::new(heights), diagonal).unwrap();
                let holes = (0..grid.cells().iter().product()).map(|cell| Some(cell) == hole);
                Form::Heightmap(Arc::new(grid.with_holes(holes.collect()).unwrap()))
            }
            Solid::Box(half_size) => Form::Box { half_size },
            Solid::Sphere(radius) => Form::Sphere { radius },
            Solid::Capsule(radius, half_height) => Form::Capsule { radius, half_height },
            Solid::Cylinder(radius, half_height) => Form::Cylinder { radius, half_height },
            Solid::Plane => Form::Plane,
        };
        Shape { collider, transform: self.transform, form, sides: self.sides }
    }

    /// The heights at which a ray from above could stop.
    pub fn floors(&self, point: DVec2) -> Vec<f64> {
        let to_own = self.transform.inverse();
        let own = |y: f64| to_own.transform_point3(DVec3::new(point.x, y, point.y));
        let stops = |front: DVec3| match self.sides {
            Sides::Front => front.dot(own(1.0) - own(0.0)) > 0.0,
            Sides::Back => front.dot(own(1.0) - own(0.0)) < 0.0,
            Sides::Both => true,
        };
        let of_sheet = |triangles: &[[[f32; 3]; 3]]| {
            let triangles = triangles.iter().map(|corners| corners.map(widened));
            let solid = triangles.filter(|&[a, b, c]| stops((b - a).cross(c - a)));
            solid.filter_map(|corners| self.crossing(corners, point)).collect()
        };
        match &self.solid {
            Solid::Triangles(triangles) => of_sheet(triangles),
            Solid::Heightmap { columns, heights, diagonal, hole } => {
                of_sheet(&heightmap_triangles(*columns, heights, *diagonal, *hole))
            }
            Solid::Hull(points) => {
                self.top_of_hull(&Vec::from_iter(points.iter().copied().map(widened)), point)
            }
            Solid::Box(half) => {
                let signs =
                    (0..8).map(|at| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
                self.top_of_hull(
                    &Vec::from_iter(signs.map(|signs| *half * DVec3::from(signs))),
                    point,
                )
            }
            Solid::Sphere(radius) => top_of_convex(|y| own(y).length() - radius),
            Solid::Capsule(radius, half) => {
                top_of_convex(|y| own(y).distance(DVec3::Y * own(y).y.clamp(-half, *half)) - radius)
            }
            Solid::Cylinder(radius, half) => {
                top_of_convex(|y| (own(y).xz().length() - radius).max(own(y).y.abs() - half))
            }
            Solid::Plane => {
                Vec::from_iter(stops(DVec3::Y).then(|| own(0.0).y / (own(0.0).y - own(1.0).y)))
            }
        }
    }

    /// Every triangle between three of the points lies in their hull, and some are its top.
    fn top_of_hull(&self, points: &[DVec3], point: DVec2) -> Vec<f64> {
        let triples = (0..points.len()).flat_map(|a| {
            (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c].map(|at| points[at])))
        });
        Vec::from_iter(triples.filter_map(|corners| self.crossing(corners, point)).reduce(f64::max))
    }

    fn crossing(&self, corners: [DVec3; 3], point: DVec2) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| self.transform.transform_point3(corner));
        let [p, q, r] = [a, b, c].map(|corner| corner.xz() - point);
        let areas = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
        let weights = areas / areas.element_sum();
        let is_inside = areas.element_sum().abs() > 1e-9 && weights.min_element() >= 0.0;
        is_inside.then(|| weights.dot(DVec3::new(a.y, b.y, c.y)))
    }
}

fn widened(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

fn heightmap_triangles(
    columns: usize,
    heights: &[f32],
    diagonal: Diagonal,
    hole: Option<usize>,
) -> Vec<[[f32; 3]; 3]> {
    let cells =
        (0..(columns - 1) * (heights.len() / columns - 1)).filter(|&cell| Some(cell) != hole);
    let of_cell = |cell: usize| {
        let first = cell + cell / (columns - 1);
        let [a, b, c, d] = [0, 1, columns, columns + 1]
            .map(|step| first + step)
            .map(|at| [(at % columns) as f32, heights[at], (at / columns) as f32]);
        if diagonal == Diagonal::Anti { [[a, c, b], [d, b, c]] } else { [[c, d, a], [b, a, d]] }
    };
    cells.flat_map(of_cell).filter(|corners| corners.iter().all(|at| at[1].is_finite())).collect()
}

/// The greatest height at which a convex measure of distance is not positive.
fn top_of_convex(distance: impl Fn(f64) -> f64) -> Vec<f64> {
    let [mut low, mut high] = [-200.0, 200.0];
    for _ in 0..60 {
        let third = (high - low) / 3.0;
        if distance(low + third) < distance(high - third) { high -= third } else { low += third }
    }
    if distance(low) > 0.0 {
        return Vec::new();
    }
    high = 200.0;
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        if distance(middle) <= 0.0 { low = middle } else { high = middle }
    }
    vec![low]
}
