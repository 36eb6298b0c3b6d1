//! A sampled tile: heights at the corners of its cells, and how each cell is read between them.

use std::sync::atomic::AtomicU64;

use glam::{DVec2, Vec2};

use crate::ground::cache::{
    Fold, Location, Offset, Patch, Plane, Reading, Tile, TileGrid, load_half, paired,
};
use crate::ground::rays::Finding;
use crate::ground::{Area, Settings};

/// A cell's link says how it is read where it has no patch.
const CASTS: u32 = 0;
const BILINEAR: u32 = 1;
const EMPTY: u32 = 2;

/// Engines lose rays that run exactly along the edges of a heightmap's triangles.
const OFF_THE_EDGES: DVec2 = DVec2::new(0.0003, 0.0005);

/// The ground next to an empty cell may end this far inside it, in metres, so points there cast.
pub const BORDER: f64 = 0.003;

/// Where a cell is checked. Whichever diagonal splits it, there is one in each triangle.
const CHECKS: [DVec2; 2] = [DVec2::new(0.5, 0.25), DVec2::new(0.5, 0.75)];
/// The least weight that a corner has at a check: a step at that corner shows only so much there.
const LEAST_WEIGHT: f64 = 0.25;

/// Where a tile's rays go: to every corner, and with an `accuracy` then to every cell's checks.
pub fn points(grid: &TileGrid, tile: &Area, settings: &Settings) -> Vec<DVec2> {
    let square = |side: usize| {
        (0..side * side).map(move |index| DVec2::new((index % side) as f64, (index / side) as f64))
    };
    let checked_cells = if settings.accuracy > 0.0 { grid.tile_cells } else { 0 };
    let checks = square(checked_cells).flat_map(|cell| CHECKS.map(|check| cell + check));
    let origin = DVec2::new(tile.min_x, tile.min_z) + OFF_THE_EDGES;
    square(grid.tile_cells + 1).chain(checks).map(|at| origin + at * grid.cell_size).collect()
}

/// The tile, from what was found at each of [`points`]. `casts` marks cells that must not be cached.
pub fn tile(findings: &[Finding], casts: &[bool], grid: &TileGrid, settings: &Settings) -> Tile {
    let height = |finding: &Finding| finding.answer().ground().map_or(f64::NAN, |found| found.y);
    let side = grid.tile_cells + 1;
    let (lattice, checks) = findings.split_at(side * side);
    let describe = |cell: usize| {
        let corners = corners_of(cell, grid).map(|corner| lattice[corner]);
        let checks = checks.as_chunks::<2>().0.get(cell);
        let heights = corners.each_ref().map(height);
        if casts[cell] {
            (Patch::NONE, CASTS)
        } else if corners
            .iter()
            .chain(checks.into_iter().flatten())
            .all(|at| *at == Finding::Nothing)
        {
            (Patch::NONE, EMPTY)
        } else if let Some(checks) = checks {
            let patch = fit(heights, checks.each_ref().map(height), grid, settings.accuracy);
            (patch.unwrap_or(Patch::NONE), CASTS)
        } else {
            let is_near = |a: &f64| heights.iter().all(|b| a - b <= settings.edge_tolerance);
            (Patch::NONE, if heights.iter().all(is_near) { BILINEAR } else { CASTS })
        }
    };
    let (patches, links) = (0..casts.len()).map(describe).unzip();
    let words = paired(lattice.iter().map(|finding| (height(finding) as f32).to_bits())).collect();
    Tile { patches, links, words }
}

/// Reads a cell that its patch did not answer. Only the highest floor is known.
pub fn read(
    words: &[AtomicU64],
    link: u32,
    at: &Location,
    grid: &TileGrid,
    top: f32,
) -> Option<Reading> {
    let inside = Vec2::new(at.offset.u as f32, at.offset.v as f32) / Offset::ONE as f32;
    let from_border = f64::from(inside.min(1.0 - inside).min_element()) * grid.cell_size;
    Some(match link {
        EMPTY if from_border >= BORDER => Reading::Empty,
        BILINEAR => {
            let [a, b, c, d] =
                corners_of(at.cell, grid).map(|at| load_half(words, at).map(f32::from_bits));
            let near = a? + (b? - a?) * inside.x;
            let far = c? + (d? - c?) * inside.x;
            let y = near + (far - near) * inside.y;
            if y <= top { Reading::Found(y) } else { Reading::Casts }
        }
        _ => Reading::Casts,
    })
}

/// The places of a cell's corners in the lattice, row by row.
fn corners_of(cell: usize, grid: &TileGrid) -> [usize; 4] {
    let side = grid.tile_cells + 1;
    [0, 1, side, side + 1].map(|step| cell + cell / grid.tile_cells + step)
}

/// Two triangles through the corners, if those on either diagonal also pass through the checks.
fn fit([a, b, c, d]: [f64; 4], checks: [f64; 2], grid: &TileGrid, accuracy: f64) -> Option<Patch> {
    let shift = OFF_THE_EDGES / grid.cell_size;
    let plane = |corner: DVec2, y, rise: [f64; 2]| Plane::through(corner + shift, y, rise.into());
    let anti = [plane(DVec2::ZERO, a, [b - a, c - a]), plane(DVec2::ONE, d, [d - c, d - b])];
    let main = [plane(DVec2::X, b, [b - a, d - b]), plane(DVec2::Y, c, [d - c, c - a])];
    let folds = [
        Fold { planes: anti, valley: b + c < a + d },
        Fold { planes: main, valley: a + d < b + c },
    ];
    let fits = |fold: &&Fold| {
        let errors =
            CHECKS.iter().zip(checks).map(|(&check, y)| (fold.at(check + shift) - y).abs());
        errors.into_iter().all(|error| error <= LEAST_WEIGHT * accuracy / 2.0)
    };
    let is_all_ground = (a + b + c + d).is_finite();
    Patch::pack(folds.iter().filter(|_| is_all_ground).find(fits)?, accuracy / 2.0)
}
