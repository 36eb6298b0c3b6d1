//! The cache's contents, for a host to draw.

use super::settings::in_world;
use super::{Answer, Area, Ground};

/// The furthest that the view reaches, in cells, which bounds what a host must draw.
const MAX_REACH: f64 = 48.0;
/// A cell that is not smooth is shown as up to 4 × 4 squares.
const MAX_HALVINGS: u32 = 2;
/// A square is smooth if its middle is this near the mean of two opposite corners, in metres.
const SMOOTH: f64 = 0.02;

/// A square of the cache.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugSquare {
    /// What it covers.
    pub area: Area,
    /// How a query there is answered.
    pub state: SquareState,
}

/// How a query in a [`DebugSquare`] is answered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SquareState {
    /// From the cache. The heights go round from (min x, min z) by way of (max x, min z).
    Cached([f64; 4]),
    /// By a ray, because a collider here cannot be read, or no sampled fit held.
    Casts,
    /// By a ray, until this tile is filled.
    Queued,
}

impl Ground {
    /// The squares of the tiles within `reach` of a point, up to 48 cells away. Those with no
    /// ground are left out.
    pub fn debug_squares(&self, x: f64, z: f64, reach: f64) -> Vec<DebugSquare> {
        let grid = self.tiles.grid();
        let mut squares = Vec::new();
        if !(in_world(x, z) && reach >= 0.0) {
            return squares;
        }
        let view = Area::around(x, z, reach.min(MAX_REACH * grid.cell_size));
        for tile in grid.tiles_over(&view).tiles() {
            let area = grid.area_of(tile);
            if self.tiles.is_queued(tile) {
                squares.push(DebugSquare { area, state: SquareState::Queued });
            } else if self.tiles.cache.holds(tile) {
                parts(area, grid.tile_cells)
                    .for_each(|cell| self.describe(cell, MAX_HALVINGS, &mut squares));
            }
        }
        squares
    }

    fn describe(&self, area: Area, halvings_left: u32, squares: &mut Vec<DebugSquare>) {
        let side = area.max_x - area.min_x;
        let Area { min_x, min_z, max_x, max_z } = area.grown(-0.02 * side);
        let peek = |[x, z]: [f64; 2]| self.tiles.cache.peek(x, z).answer::<f64>();
        let corners = [[min_x, min_z], [max_x, min_z], [max_x, max_z], [min_x, max_z]].map(peek);
        let middle = peek(area.centre());
        let is_smooth = match middle {
            Some(Answer::Ground(y)) => {
                let [a, b, c, d] =
                    corners.map(|at| at.and_then(Answer::ground).unwrap_or(f64::NAN));
                let bends = [a + c, b + d].map(|sum| (sum / 2.0 - y).abs());
                bends[0].min(bends[1]) <= SMOOTH && bends[0] + bends[1] <= side / 4.0
            }
            _ => corners.iter().all(|corner| *corner == middle),
        };
        if !is_smooth && halvings_left > 0 {
            return parts(area, 2)
                .for_each(|quarter| self.describe(quarter, halvings_left - 1, squares));
        }
        let state = match middle {
            Some(Answer::Ground(y)) => {
                // A square that a step crosses is drawn on one side of it.
                let is_joined = |corner: &f64| is_smooth || (corner - y).abs() <= side;
                let height = |at: Option<Answer>| at?.ground().filter(is_joined);
                SquareState::Cached(corners.map(|corner| height(corner).unwrap_or(y)))
            }
            Some(_) => return,
            None => SquareState::Casts,
        };
        squares.push(DebugSquare { area, state });
    }
}

fn parts(area: Area, per_side: usize) -> impl Iterator<Item = Area> {
    let side = (area.max_x - area.min_x) / per_side as f64;
    (0..per_side * per_side).map(move |index| {
        let x = area.min_x + (index % per_side) as f64 * side;
        let z = area.min_z + (index / per_side) as f64 * side;
        Area::new(x, z, x + side, z + side)
    })
}
