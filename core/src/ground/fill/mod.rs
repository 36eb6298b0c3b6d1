//! One tile on its way into the cache.

mod fit;
mod lattice;
mod node;
mod solve;
mod square;
mod survey;

use glam::DVec2;

use self::lattice::Lattice;
use self::survey::Survey;
use super::cache::{Grid, Tile, TileKey};
use super::colliders::Colliders;
use super::rays::Finding;
use super::{Area, Settings, ShapeBox};

enum Method {
    Fitted(Survey),
    Plain(Lattice),
}

/// Hands out a round of points, waits for all their findings, and plans the next round. The tile
/// therefore does not depend on the ray budget or on the order of answers.
pub struct Fill {
    method: Method,
    points: Vec<DVec2>,
    findings: Vec<Finding>,
    handed_out: usize,
    missing: usize,
}

impl Fill {
    pub fn new(tile: TileKey, grid: &Grid, settings: &Settings, colliders: &Colliders) -> Self {
        let area = grid.area_of(tile);
        // No ray can land on an upright sheet, such as a leaf card in a mesh.
        let shapes = colliders
            .over(&area)
            .map(|(_, shape)| shape)
            .filter(|shape| !shape.is_narrower_than(1e-4));
        let method = if settings.accuracy == 0.0 {
            Method::Plain(Lattice::new(grid, &area, settings.edge_tolerance, shapes))
        } else {
            Method::Fitted(Survey::new(grid, &area, settings.accuracy, shapes))
        };
        let mut fill =
            Self { method, points: Vec::new(), findings: Vec::new(), handed_out: 0, missing: 0 };
        fill.plan_round();
        fill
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

    pub fn record(&mut self, index: usize, finding: Finding) {
        self.findings[index] = finding;
        self.missing -= 1;
        if self.missing == 0 {
            self.plan_round();
        }
    }

    pub fn is_done(&self) -> bool {
        self.points.is_empty()
    }

    pub fn finish(self) -> Tile {
        match self.method {
            Method::Fitted(survey) => Tile::Fitted(survey.finish()),
            Method::Plain(lattice) => Tile::Plain(lattice.finish()),
        }
    }

    fn plan_round(&mut self) {
        self.points = match &mut self.method {
            Method::Fitted(survey) => survey.next_round(&self.findings),
            Method::Plain(lattice) => lattice.next_round(&self.findings),
        };
        self.findings.resize(self.points.len(), Finding::Blocked);
        (self.handed_out, self.missing) = (0, self.points.len());
    }
}

/// The indices of a tile's cells that a shape lies over.
fn cells_under(shape: &ShapeBox, grid: &Grid, tile: &Area) -> impl Iterator<Item = usize> {
    let (shape, Grid { cell_size, tile_cells, .. }) = (*shape, *grid);
    let (origin, reach) = (DVec2::new(tile.min_x, tile.min_z), shape.area());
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
