//! Fills one tile of the plain grid: a ray at each corner of each cell.

use glam::DVec2;

use crate::ground::cache::{Grid, PlainTile};
use crate::ground::rays::Finding;
use crate::ground::{Area, ShapeBox};

/// Engines lose rays that run exactly along the edges of a heightmap's triangles.
const OFF_THE_EDGES: DVec2 = DVec2::new(0.0003, 0.0005);

pub struct Lattice {
    side: usize,
    edge_tolerance: f32,
    points: Vec<DVec2>,
    tile: PlainTile,
}

impl Lattice {
    pub fn new<'a>(
        grid: &Grid,
        area: &Area,
        edge_tolerance: f64,
        shapes: impl Iterator<Item = &'a ShapeBox>,
    ) -> Self {
        let side = grid.tile_cells + 1;
        let mut casts = vec![false; grid.tile_cells.pow(2)];
        for shape in shapes.filter(|shape| shape.is_narrower_than(grid.cell_size)) {
            super::cells_under(shape, grid, area).for_each(|cell| casts[cell] = true);
        }
        let origin = DVec2::new(area.min_x, area.min_z) + OFF_THE_EDGES;
        let point = |index| {
            origin + DVec2::new((index % side) as f64, (index / side) as f64) * grid.cell_size
        };
        Self {
            side,
            edge_tolerance: edge_tolerance as f32,
            points: (0..side * side).map(point).collect(),
            tile: PlainTile { heights: Vec::new(), casts },
        }
    }

    /// Returns every point on the first call, and takes their findings on the second.
    pub fn next_round(&mut self, findings: &[Finding]) -> Vec<DVec2> {
        if findings.is_empty() {
            return std::mem::take(&mut self.points);
        }
        let height = |finding: &Finding| finding.answer().ground().map_or(f32::NAN, |s| s.y as f32);
        self.tile.heights = findings.iter().map(height).collect();
        for (cell, casts) in self.tile.casts.iter_mut().enumerate() {
            let first = cell + cell / (self.side - 1);
            let corners = [0, 1, self.side, self.side + 1].map(|step| first + step);
            let empty = corners.iter().all(|&corner| findings[corner] == Finding::Nothing);
            let heights = corners.map(|corner| self.tile.heights[corner]);
            let even = heights.iter().all(|a| heights.iter().all(|b| a - b <= self.edge_tolerance));
            *casts |= !(empty || even);
        }
        Vec::new()
    }

    pub fn finish(self) -> PlainTile {
        self.tile
    }
}
