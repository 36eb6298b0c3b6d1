//! Models: what every generator returns.

mod meshes;
mod parts;
mod pixels;

use std::ffi::{CString, c_char};
use std::sync::{Arc, OnceLock};

use groundwork_core::model::Model;
use groundwork_core::model::steps::Step;
use groundwork_core::{Folder, InvalidValue};

pub use self::meshes::*;
pub use self::parts::*;
pub use self::pixels::*;
use crate::handles::{self, Kind};
use crate::pointers::{Buffer, c_string, output, text};
use crate::status::{Failure, GW_ERROR_FILE, GwStatus, Outcome, guard};

/// Meshes, materials, instances and markers. It never changes, every index in it is valid and every
/// number finite. Zero is the null handle.
pub type GwModel = u64;

/// A model, and the text that its parts lend to C.
pub(crate) struct ModelState {
    pub(crate) model: Model,
    /// Empty unless it has been arranged.
    pub(crate) steps: Vec<Step>,
    material_names: Vec<CString>,
    instance_names: Vec<CString>,
    marker_names: Vec<CString>,
    glb: OnceLock<Result<Vec<u8>, InvalidValue>>,
}

impl ModelState {
    pub(crate) fn new(model: Model) -> Outcome<Arc<Self>> {
        model.validate()?;
        Ok(Self::with_steps(model, Vec::new()))
    }

    pub(crate) fn with_steps(model: Model, steps: Vec<Step>) -> Arc<Self> {
        Arc::new(Self {
            material_names: model.materials.iter().map(|each| c_string(&each.name)).collect(),
            instance_names: model.instances.iter().map(|each| c_string(&each.name)).collect(),
            marker_names: model.markers.iter().map(|each| c_string(&each.name)).collect(),
            glb: OnceLock::new(),
            model,
            steps,
        })
    }
}

impl Kind for ModelState {
    const NAME: &str = "GwModel";
}

fn part<'a, T>(name: &'static str, parts: &'a [T], index: usize) -> Outcome<&'a T> {
    let refusal = || InvalidValue::new(name, index, format!("below {}", parts.len())).into();
    parts.get(index).ok_or_else(refusal)
}

/// Reads the static geometry of a `.glb` or `.gltf` file, and the files that it names by relative
/// paths. The caller owns the model until `gw_model_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_read(path: *const c_char, model: *mut GwModel) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (path, model) = unsafe { (text("path", path)?, output("model", model)?) };
        let read = Model::read(path, &Folder::default())
            .map_err(|error| Failure::new(GW_ERROR_FILE, error))?;
        model.write(handles::share(ModelState::new(read)?));
        Ok(())
    })
}

/// Lists the bytes of the model as a binary glTF file. The first call encodes it, and the model keeps
/// the result.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_to_glb(
    model: GwModel,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let bytes = unsafe { Buffer::new("bytes", bytes, capacity, count) }?;
        let state = handles::get::<ModelState>(model)?;
        bytes.copy(state.glb.get_or_init(|| state.model.to_glb()).as_ref().map_err(Clone::clone)?);
        Ok(())
    })
}

/// Destroys a model. Calls on other threads finish safely, but the names that it lent are gone.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_model_destroy(model: GwModel) -> GwStatus {
    handles::destroy::<ModelState>(model)
}
