//! Meshes, hulls and heightmaps for a host's shapes.

use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::geometry::{Diagonal, Form, HeightGrid, Hull, TriangleMesh};

use crate::handles::{self, Kind};
use crate::pointers::{inputs, output};
use crate::status::{GwStatus, Outcome, guard};

/// A mesh, hull or heightmap in its own space, which any number of `GwShape`s may place. It never
/// changes. Keep one for as long as its collider stays the same, because a new one is indexed anew.
/// Zero is the null handle.
pub type GwGeometry = u64;

impl Kind for Form {
    const NAME: &str = "GwGeometry";
}

/// One of the `GW_DIAGONAL_` values: which two corners of a heightmap's cell its triangles meet between.
pub type GwDiagonal = u32;

/// The corners (i + 1, j) and (i, j + 1).
pub const GW_DIAGONAL_ANTI: GwDiagonal = 0;
/// The corners (i, j) and (i + 1, j + 1).
pub const GW_DIAGONAL_MAIN: GwDiagonal = 1;

/// The body of an export that makes a geometry.
pub(crate) unsafe fn create_geometry(
    geometry: *mut GwGeometry,
    make: impl FnOnce() -> Outcome<Form>,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { output("geometry", geometry) }?.write(handles::share(Arc::new(make()?)));
        Ok(())
    })
}

/// Copies a mesh. `positions` holds three floats for each vertex, and `indices` three for each
/// triangle. The caller owns the geometry until `gw_geometry_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_geometry_create_mesh(
    positions: *const f32,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    geometry: *mut GwGeometry,
) -> GwStatus {
    // SAFETY: by the header's contract; an array of three has the layout of three in a row.
    unsafe {
        create_geometry(geometry, || {
            let positions = inputs("positions", positions.cast::<[f32; 3]>(), vertex_count)?;
            let indices = inputs("indices", indices.cast::<[u32; 3]>(), triangle_count)?;
            Ok(Form::Mesh(Arc::new(TriangleMesh::new(positions.to_vec(), indices.to_vec())?)))
        })
    }
}

/// Makes the convex hull of up to 4,096 points. `positions` holds three floats for each. The caller
/// owns the geometry until `gw_geometry_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_geometry_create_hull(
    positions: *const f32,
    point_count: usize,
    geometry: *mut GwGeometry,
) -> GwStatus {
    // SAFETY: by the header's contract; an array of three has the layout of three in a row.
    unsafe {
        create_geometry(geometry, || {
            let points = inputs("positions", positions.cast::<[f32; 3]>(), point_count)?;
            Ok(Form::Hull(Arc::new(Hull::new(points.to_vec())?)))
        })
    }
}

/// Copies a heightmap, row by row. Sample (i, j) lies at x = i and z = j, and a triangle with a NaN
/// height is a hole. `holes`, which may be null, has a byte for each cell, row by row, that is not 0
/// for a hole. The caller owns the geometry until `gw_geometry_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_geometry_create_heightmap(
    heights: *const f32,
    columns: usize,
    rows: usize,
    diagonal: GwDiagonal,
    holes: *const u8,
    geometry: *mut GwGeometry,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        create_geometry(geometry, || {
            let diagonal = match diagonal {
                GW_DIAGONAL_ANTI => Diagonal::Anti,
                GW_DIAGONAL_MAIN => Diagonal::Main,
                _ => Err(InvalidValue::new("diagonal", diagonal, "a GW_DIAGONAL_ value"))?,
            };
            let heights = inputs("heights", heights, columns.saturating_mul(rows))?;
            let mut grid = HeightGrid::new(columns, Arc::new(heights.to_vec()), diagonal)?;
            if !holes.is_null() {
                let holes = inputs("holes", holes, grid.cells().iter().product())?;
                grid = grid.with_holes(holes.iter().map(|&hole| hole != 0).collect())?;
            }
            Ok(Form::Heightmap(Arc::new(grid)))
        })
    }
}

/// Destroys the handle. A ground service keeps what it has read for as long as it needs to.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_geometry_destroy(geometry: GwGeometry) -> GwStatus {
    handles::destroy::<Form>(geometry)
}
