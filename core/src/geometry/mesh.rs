//! Triangles, and the tree of boxes that finds those over an area.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::{Buffer, QUICK_TO_MEASURE};
use crate::InvalidValue;

const TRIANGLES_PER_LEAF: usize = 8;
const EMPTY: [Vec3; 2] = [Vec3::INFINITY, Vec3::NEG_INFINITY];

/// Triangles in a shape's own space. One with a corner that is not finite is left out.
///
/// A mesh equals only itself, so share one between the shapes and the readings that use it.
pub struct TriangleMesh {
    positions: Buffer<[f32; 3]>,
    /// Without indices, each three positions are a triangle.
    indices: Option<Vec<[u32; 3]>>,
    bounds: OnceLock<[Vec3; 2]>,
    tree: OnceLock<Tree>,
}

impl TriangleMesh {
    /// Triangles as indices into positions.
    pub fn new(positions: Vec<[f32; 3]>, indices: Vec<[u32; 3]>) -> Result<Self, InvalidValue> {
        let count = positions.len();
        if let Some(index) = indices.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(InvalidValue::new("an index", index, format!("less than {count}")));
        }
        Ok(Self { indices: Some(indices), ..Self::from_corners(Arc::new(positions)) })
    }

    /// Triangles as three corners each. It takes the same short time for any number of them.
    pub fn from_corners(corners: Buffer<[f32; 3]>) -> Self {
        Self { positions: corners, indices: None, bounds: OnceLock::new(), tree: OnceLock::new() }
    }

    /// The vertices.
    pub fn positions(&self) -> &[[f32; 3]] {
        (*self.positions).as_ref()
    }

    pub(crate) fn len(&self) -> usize {
        self.indices.as_ref().map_or(self.positions().len() / 3, Vec::len)
    }

    pub(crate) fn triangle(&self, index: usize) -> [Vec3; 3] {
        let positions = self.positions();
        let corners = match &self.indices {
            Some(indices) => indices[index].map(|corner| corner as usize),
            None => [0, 1, 2].map(|corner| 3 * index + corner),
        };
        corners.map(|corner| positions[corner].into())
    }

    pub(super) fn is_quick_to_measure(&self) -> bool {
        self.bounds.get().is_some() || self.positions().len() <= QUICK_TO_MEASURE
    }

    pub(super) fn bounds(&self) -> [DVec3; 2] {
        self.bounds.get_or_init(|| bounds_of(self.positions())).map(|corner| corner.as_dvec3())
    }

    /// Visits the triangles in each box that `is_wanted` accepts, and a few beside them.
    pub(super) fn search(
        &self,
        is_wanted: &impl Fn([DVec3; 2]) -> bool,
        visit: &mut impl FnMut([Vec3; 3]),
    ) {
        let tree = self.tree.get_or_init(|| Tree::new(self));
        tree.search(0, &tree.order, is_wanted, &mut |index| visit(self.triangle(index as usize)));
    }
}

impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} triangles", self.len())
    }
}

/// The box around the points that are finite.
pub(super) fn bounds_of(points: &[[f32; 3]]) -> [Vec3; 2] {
    let finite = points.iter().map(|&point| Vec3::from(point)).filter(|point| point.is_finite());
    finite.fold(EMPTY, including)
}

fn including([min, max]: [Vec3; 2], point: Vec3) -> [Vec3; 2] {
    [min.min(point), max.max(point)]
}

/// Node `n` has the children `2n + 1` and `2n + 2`, which each hold half of its part of `order`.
struct Tree {
    boxes: Vec<[Vec3; 2]>,
    order: Vec<u32>,
}

impl Tree {
    fn new(mesh: &TriangleMesh) -> Self {
        let centre = |index| mesh.triangle(index).iter().sum::<Vec3>() / 3.0;
        let centres = (0..mesh.len()).map(|index| (centre(index), index as u32));
        let mut centres = Vec::from_iter(centres.filter(|(centre, _)| centre.is_finite()));
        let leaves = centres.len().div_ceil(TRIANGLES_PER_LEAF).next_power_of_two();
        let mut tree = Self { boxes: vec![EMPTY; 2 * leaves], order: Vec::new() };
        tree.split(0, &mut centres, mesh);
        tree.order = centres.iter().map(|&(_, index)| index).collect();
        tree
    }

    fn split(&mut self, node: usize, centres: &mut [(Vec3, u32)], mesh: &TriangleMesh) {
        if centres.len() <= TRIANGLES_PER_LEAF {
            let corners = centres.iter().flat_map(|&(_, index)| mesh.triangle(index as usize));
            self.boxes[node] = corners.fold(EMPTY, including);
            return;
        }
        let [min, max] = centres.iter().map(|&(centre, _)| centre).fold(EMPTY, including);
        let axis = (max - min).max_position();
        let middle = centres.len() / 2;
        centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (first, second) = centres.split_at_mut(middle);
        self.split(2 * node + 1, first, mesh);
        self.split(2 * node + 2, second, mesh);
        let second_box = self.boxes[2 * node + 2];
        self.boxes[node] = second_box.into_iter().fold(self.boxes[2 * node + 1], including);
    }

    fn search(
        &self,
        node: usize,
        triangles: &[u32],
        is_wanted: &impl Fn([DVec3; 2]) -> bool,
        visit: &mut impl FnMut(u32),
    ) {
        if !is_wanted(self.boxes[node].map(|corner| corner.as_dvec3())) {
            return;
        }
        if triangles.len() <= TRIANGLES_PER_LEAF {
            return triangles.iter().for_each(|&index| visit(index));
        }
        let (first, second) = triangles.split_at(triangles.len() / 2);
        self.search(2 * node + 1, first, is_wanted, visit);
        self.search(2 * node + 2, second, is_wanted, visit);
    }
}
