//! The convex hull of some points.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::TriangleMesh;
use super::mesh::bounds_of;
use crate::InvalidValue;
use crate::error::check_range;

/// The most points that a [`Hull`] may have. Physics engines keep about 256.
pub const MAX_HULL_POINTS: usize = 4096;

/// The smallest convex solid around some points, in a shape's own space. It equals only itself.
#[derive(Debug)]
pub struct Hull {
    points: Vec<[f32; 3]>,
    bounds: [Vec3; 2],
    surface: OnceLock<TriangleMesh>,
}

impl Hull {
    /// Takes finite points in any order. Those inside the hull make no difference.
    pub fn new(points: Vec<[f32; 3]>) -> Result<Self, InvalidValue> {
        check_range("the number of points in a hull", points.len(), 0..=MAX_HULL_POINTS)?;
        if let Some(number) = points.as_flattened().iter().find(|number| !number.is_finite()) {
            return Err(InvalidValue::new("a coordinate in a hull", number, "finite"));
        }
        Ok(Self { bounds: bounds_of(&points), points, surface: OnceLock::new() })
    }

    /// The points that it was made from.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points
    }

    pub(super) fn bounds(&self) -> [DVec3; 2] {
        self.bounds.map(|corner| corner.as_dvec3())
    }

    pub(super) fn surface(&self) -> &TriangleMesh {
        self.surface.get_or_init(|| {
            let points = self.points.iter().map(|&point| Vec3::from(point).as_dvec3());
            let faces = faces_around(points.collect()).unwrap_or_default();
            let corners = faces.as_flattened().iter().map(|&index| self.points[index]);
            TriangleMesh::from_corners(Arc::new(Vec::from_iter(corners)))
        })
    }
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The hull's triangles, facing outwards, or `None` if the points lie on one line.
///
/// Each point in turn replaces the faces that it can see (de Berg et al., *Computational Geometry*,
/// chapter 11). The test of sides is exact, because the points of a level are often coplanar.
fn faces_around(mut points: Vec<DVec3>) -> Option<Vec<[usize; 3]>> {
    let count = points.len();
    let furthest = |distance: &dyn Fn(DVec3) -> f64| {
        let distances = points.iter().map(|&point| distance(point)).enumerate();
        let (index, greatest) = distances.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (greatest > 0.0).then_some(index)
    };
    let first = *points.first()?;
    let b = furthest(&|point| point.distance_squared(first))?;
    let along = points[b] - first;
    let c = furthest(&|point| along.cross(point - first).length_squared())?;
    let apex = furthest(&|point| height_over([first, points[b], points[c]], point).abs());
    // Flat points borrow an apex, whose faces are taken away again at the end.
    let d = apex.unwrap_or(count);
    points.push(first + along.cross(points[c] - first).normalize() * along.length());

    let sees =
        |face: [usize; 3], point| height_over(face.map(|at| points[at]), points[point]) > 0.0;
    let [b, c] = if sees([0, b, c], d) { [c, b] } else { [b, c] };
    let mut faces = vec![[0, b, c], [0, d, b], [b, d, c], [c, d, 0]];
    for point in 0..count {
        let seen = faces.extract_if(.., |&mut face| sees(face, point));
        let edges = Vec::from_iter(seen.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
        let inner = FxHashSet::from_iter(edges.iter().map(|&[from, to]| [to, from]));
        let horizon = edges.iter().filter(|&edge| !inner.contains(edge));
        faces.extend(horizon.map(|&[from, to]| [from, to, point]));
    }
    if apex.is_none() {
        faces.retain(|face| !face.contains(&count));
        faces.extend(faces.clone().into_iter().map(|[a, b, c]| [a, c, b]));
    }
    Some(faces)
}

/// Positive in front of a triangle and negative behind it, in proportion to the distance.
fn height_over([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    -robust::orient3d(a, b, c, point)
}
