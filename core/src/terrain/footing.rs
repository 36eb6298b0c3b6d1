//! The ground under a footprint.

use glam::DVec2;

use super::Heightfield;
use crate::geometry::plane::{bounds, convex_contains, range, sides};

impl Heightfield {
    /// The lowest and the highest ground under a convex outline, exactly.
    pub(crate) fn range_under(&self, outline: &[DVec2]) -> [f64; 2] {
        self.range_over_plane(outline, |_| 0.0)
    }

    /// Likewise, as heights above a tilted plane.
    pub(crate) fn range_over_plane(
        &self,
        outline: &[DVec2],
        plane: impl Fn(DVec2) -> f64,
    ) -> [f64; 2] {
        // The ground is made of triangles, so its extremes lie where two edges meet.
        let [min, max] = bounds(outline);
        let [mut low, mut high] = range([]);
        let mut measure = |point: DVec2, y: f64| {
            let above = y - plane(point);
            (low, high) = (low.min(above), high.max(above));
        };
        for (from, to) in sides(outline) {
            measure(from, self.height_near(from));
            self.for_edge_crossings(from, to, |point| measure(point, self.height_near(point)));
        }
        self.for_samples_in(min, max, |index, point| {
            if convex_contains(outline, point) {
                measure(point, self.heights[index].into());
            }
        });
        [low, high]
    }

    #[inline]
    fn for_edge_crossings(&self, from: DVec2, to: DVec2, mut visit: impl FnMut(DVec2)) {
        let last_line = (self.columns + self.rows()) as f64;
        let next_line = |at: f64| (at.min(last_line) + 1.0) as u32;
        for axis in [DVec2::X, DVec2::Y, DVec2::ONE] {
            let [start, end] = [from, to].map(|at| (at - self.origin).dot(axis) / self.cell_size);
            for line in next_line(start.min(end))..next_line(start.max(end)) {
                visit(from.lerp(to, (f64::from(line) - start) / (end - start)));
            }
        }
    }
}
