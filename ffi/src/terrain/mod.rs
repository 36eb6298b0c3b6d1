//! Heightfields.

mod files;

use std::ffi::c_void;
use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::terrain::{Heightfield, MAX_SAMPLES, MeshOptions};

pub use self::files::*;
use crate::growing::{Prefix, grows_after};
use crate::handles::{self, Kind};
use crate::model::ModelState;
use crate::pointers::{Buffer, input, inputs_up_to, output};
use crate::progress::Progress;
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwArea, GwModel, GwProgress, GwVec3};

/// Heights on a regular grid, which never change. Each cell is two triangles that meet between its
/// corners (i + 1, j) and (i, j + 1). Zero is the null handle.
pub type GwHeightfield = u64;

/// The size and place of a heightfield. It may grow.
#[repr(C)]
pub struct GwHeightfieldInfo {
    /// From the first sample to the last.
    pub area: GwArea,
    /// The distance between two samples.
    pub cell_size: f64,
    /// The lowest sample.
    pub min_y: f64,
    /// The highest sample.
    pub max_y: f64,
    /// Samples along x.
    pub columns: usize,
    /// Samples along z.
    pub rows: usize,
}

grows_after!(GwHeightfieldInfo.rows: usize);

impl Kind for Heightfield {
    const NAME: &str = "GwHeightfield";
}

pub(crate) fn insert(field: Heightfield) -> GwHeightfield {
    handles::share(Arc::new(field))
}

/// Creates a heightfield from `count` heights in rows of `columns`: from 2 x 2 to 8,193 x 8,193 of
/// them, 0.01 to 1,000 apart. The first lies at the origin, and rows follow one another along +Z. The
/// caller owns it until `gw_heightfield_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_create(
    heights: *const f32,
    count: usize,
    columns: usize,
    cell_size: f64,
    field: *mut GwHeightfield,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (heights, field) = unsafe {
            (inputs_up_to(MAX_SAMPLES, "heights", heights, count)?, output("field", field)?)
        };
        field.write(insert(Heightfield::new(columns, cell_size, heights.to_vec())?));
        Ok(())
    })
}

/// Creates a copy that is moved by `offset`. The caller owns it until `gw_heightfield_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_translated(
    field: GwHeightfield,
    offset: *const GwVec3,
    copy: *mut GwHeightfield,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&offset, copy) = unsafe { (input("offset", offset)?, output("copy", copy)?) };
        copy.write(insert(handles::get::<Heightfield>(field)?.translated(offset.into())?));
        Ok(())
    })
}

/// Gets a heightfield's size and place. It reads every sample. `struct_size` is `sizeof *info`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_info(
    field: GwHeightfield,
    info: *mut GwHeightfieldInfo,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let info = unsafe { Prefix::new("info", info, struct_size) }?;
        let field = handles::get::<Heightfield>(field)?;
        let [min_x, min_z] = field.origin();
        let [max_x, max_z] = field.far_corner();
        let [min_y, max_y] = field.height_range();
        info.write(GwHeightfieldInfo {
            area: GwArea { min_x, min_z, max_x, max_z },
            cell_size: field.cell_size(),
            min_y,
            max_y,
            columns: field.columns(),
            rows: field.rows(),
        });
        Ok(())
    })
}

/// Lists the samples, row by row.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_heights(
    field: GwHeightfield,
    heights: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let heights = unsafe { Buffer::new("heights", heights, capacity, count) };
    handles::list(field, heights, |field: &Heightfield, heights| heights.copy(field.heights()))
}

/// Lists, row by row, the heights of another grid that spans the field from rim to rim, for an engine
/// whose terrain has fixed sizes. It has the limits of `gw_heightfield_create`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_resample(
    field: GwHeightfield,
    columns: usize,
    rows: usize,
    heights: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let heights = unsafe { Buffer::new("heights", heights, capacity, count) };
    list_resampled(field, heights, |field| field.resample(columns, rows))
}

/// As `gw_heightfield_resample`, but samples beside a crease are lowered until the new grid is nowhere
/// above the field. Use it under roads, which the ground could otherwise come up through.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_resample_beneath(
    field: GwHeightfield,
    columns: usize,
    rows: usize,
    heights: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let heights = unsafe { Buffer::new("heights", heights, capacity, count) };
    list_resampled(field, heights, |field| field.resample_beneath(columns, rows))
}

fn list_resampled(
    field: GwHeightfield,
    heights: Outcome<Buffer<f32>>,
    resample: impl FnOnce(&Heightfield) -> Result<Vec<f32>, InvalidValue>,
) -> GwStatus {
    guard(|| {
        heights?.copy(&resample(&*handles::get::<Heightfield>(field)?)?);
        Ok(())
    })
}

/// Gets the height of the triangle at a point, or NaN off the field. The rim is on it.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_height_at(
    field: GwHeightfield,
    x: f64,
    z: f64,
    y: *mut f64,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let y = unsafe { output("y", y) };
    handles::give(field, y, |field: &Heightfield| field.height(x, z).unwrap_or(f64::NAN))
}

/// Meshes a heightfield as solid chunks named `terrain_i_j`, coloured by slope and height. `progress`
/// and `user` may be null. The caller owns the model until `gw_model_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_heightfield_to_model(
    field: GwHeightfield,
    progress: GwProgress,
    user: *mut c_void,
    model: *mut GwModel,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (progress, model) = unsafe { (Progress::new(progress, user), output("model", model)?) };
        let field = handles::get::<Heightfield>(field)?;
        let state = progress
            .step(0.0..1.0, |job| ModelState::new(field.to_model(&MeshOptions::default(), job)?))?;
        model.write(handles::share(state));
        Ok(())
    })
}

/// Destroys a heightfield. Calls on other threads finish safely, and a ground service that was given
/// it keeps it.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_heightfield_destroy(field: GwHeightfield) -> GwStatus {
    handles::destroy::<Heightfield>(field)
}
