//! Heights sampled with rays, for a host that cannot give its shapes.

mod colliders;
mod lattice;
mod shape_box;

use glam::DVec2;

pub(super) use self::colliders::Colliders;
pub(super) use self::lattice::{BORDER, read};
pub use self::shape_box::ShapeBox;
use super::cache::{Tile, TileGrid, TileKey};
use super::rays::Finding;
use super::{Area, Settings};

/// No ray can land on an upright sheet thinner than this, in metres, such as a leaf card.
const THINNEST: f64 = 1e-4;

/// One tile's rays on their way. The tile does not depend on the ray budget or on the order of answers.
pub(super) struct Fill {
    points: Vec<DVec2>,
    findings: Vec<Finding>,
    handed_out: usize,
    missing: usize,
    /// The cells under a watched shape that is narrow enough to fall between the rays.
    casts: Vec<bool>,
}

impl Fill {
    pub fn new(tile: TileKey, grid: &TileGrid, settings: &Settings, colliders: &Colliders) -> Self {
        let area = grid.area_of(tile);
        let mut casts = vec![false; grid.tile_cells.pow(2)];
        for shape in colliders.over(&area) {
            if shape.is_narrower_than(grid.cell_size) && !shape.is_narrower_than(THINNEST) {
                cells_under(shape, grid, &area).for_each(|cell| casts[cell] = true);
            }
        }
        let points = lattice::points(grid, &area, settings);
        let findings = vec![Finding::Blocked; points.len()];
        Self { missing: points.len(), points, findings, handed_out: 0, casts }
    }

    pub fn has_points(&self) -> bool {
        self.handed_out < self.points.len()
    }

    /// The next point to cast, with the index to [`record`](Self::record) its finding under.
    pub fn next_point(&mut self) -> Option<(usize, DVec2)> {
        let point = *self.points.get(self.handed_out)?;
        self.handed_out += 1;
        Some((self.handed_out - 1, point))
    }

    /// Returns the tile once every point has its finding.
    pub fn record(
        &mut self,
        index: usize,
        finding: Finding,
        grid: &TileGrid,
        settings: &Settings,
    ) -> Option<Tile> {
        self.findings[index] = finding;
        self.missing -= 1;
        (self.missing == 0).then(|| lattice::tile(&self.findings, &self.casts, grid, settings))
    }
}

/// The indices of a tile's cells that a shape lies over.
fn cells_under(shape: &ShapeBox, grid: &TileGrid, tile: &Area) -> impl Iterator<Item = usize> {
    let shape = *shape;
    let TileGrid { cell_size, tile_cells, .. } = *grid;
    let origin = DVec2::new(tile.min_x, tile.min_z);
    let reach = shape.area();
    let span = move |min: f64, max: f64| {
        (min / cell_size - 1e-9) as usize..=((max / cell_size) as usize).min(tile_cells - 1)
    };
    span(reach.min_z - origin.y, reach.max_z - origin.y).flat_map(move |row| {
        span(reach.min_x - origin.x, reach.max_x - origin.x).filter_map(move |column| {
            let centre = origin + (DVec2::new(column as f64, row as f64) + 0.5) * cell_size;
            shape.covers_part_of(centre, cell_size / 2.0).then_some(row * tile_cells + column)
        })
    })
}
