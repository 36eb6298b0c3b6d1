//! The samples near a path, found in a time that does not multiply its points by its reach.

use glam::{DVec2, USizeVec2};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use super::Heightfield;
use crate::geometry::plane::distance_to_segment;

/// A block of samples is split no further than this many a side.
const LEAF: usize = 4;

/// A straight piece of a path, which may be a single point.
struct Segment {
    ends: [DVec2; 2],
    index: usize,
}

impl Segment {
    fn distance(&self, point: DVec2) -> f64 {
        distance_to_segment(point, self.ends[0], self.ends[1])
    }
}

impl RTreeObject for Segment {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.ends[0].into(), self.ends[1].into())
    }
}

impl PointDistance for Segment {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        let distance = self.distance((*point).into());
        distance * distance
    }
}

impl Heightfield {
    /// Visits each sample within `reach` of some segments once, with its index, the index of the
    /// nearest segment, and the distance to it.
    pub(super) fn change_near(
        &mut self,
        segments: impl Iterator<Item = [DVec2; 2]>,
        reach: f64,
        mut change: impl FnMut(&mut Self, usize, usize, f64),
    ) {
        let tree = RTree::bulk_load(
            segments.enumerate().map(|(index, ends)| Segment { ends, index }).collect(),
        );
        let nearest = |point: DVec2| {
            // The tree's shape, and so its choice among equals, may differ between platforms.
            let nearest = tree.nearest_neighbors(&point.into());
            let segment = nearest.into_iter().min_by_key(|segment| segment.index)?;
            Some((segment.index, segment.distance(point)))
        };
        let mut blocks = vec![[USizeVec2::ZERO, USizeVec2::new(self.columns, self.rows())]];
        while let Some([first, end]) = blocks.pop() {
            let [min, max] = [first, end - 1].map(|at| self.point(at.y * self.columns + at.x));
            let within = reach + min.distance(max) / 2.0;
            if nearest(min.midpoint(max)).is_none_or(|(_, distance)| distance > within) {
                continue;
            }
            if (end - first).max_element() > LEAF {
                let axis = (end - first).max_position();
                let mut near_end = end;
                let mut far_first = first;
                near_end[axis] = first[axis].midpoint(end[axis]);
                far_first[axis] = near_end[axis];
                blocks.extend([[far_first, end], [first, near_end]]);
                continue;
            }
            for row in first.y..end.y {
                for index in row * self.columns + first.x..row * self.columns + end.x {
                    if let Some((segment, distance)) = nearest(self.point(index))
                        && distance <= reach
                    {
                        change(self, index, segment, distance);
                    }
                }
            }
        }
    }
}
