//! Scene bundles: validating, loading and writing.

mod contents;
mod report;

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::bundle::{self, Bundle, BundleError, Draft, Input, Report, Settings};

pub use self::contents::*;
pub use self::report::*;
use crate::growing::{self, Prefix, grows_after};
use crate::handles;
use crate::model::ModelState;
use crate::pointers::{self, OptionalOut, optional_output, output, text};
use crate::progress::Progress;
use crate::status::{Failure, Outcome, guard};
use crate::{
    GW_ERROR_CANCELLED, GW_ERROR_FILE, GW_ERROR_INVALID_ARGUMENT, GW_ERROR_REFUSED, GwModel,
    GwProgress, GwStatus,
};

/// Where a bundle is: at a path, or in memory.
#[repr(C)]
pub struct GwBundleInput {
    /// A folder, its `scene.json` or a `.zip` file. Null to read `zip` instead.
    pub path: *const c_char,
    /// The bytes of a zip.
    pub zip: *const u8,
    /// How many there are. It must be 0 if there is a path.
    pub zip_length: usize,
}

/// The budgets, and how findings are judged. Start from `gw_bundle_settings_default`. It may grow.
#[repr(C)]
pub struct GwBundleSettings {
    /// Set by `gw_bundle_settings_default`.
    pub struct_size: u32,
    /// Anything but 0 makes what is found inside the model and the pictures an error, not a warning.
    pub strict: u32,
    /// Files and folders: 1 to 65,535.
    pub max_entries: u32,
    /// The size of the model's own file: 1 byte to 1 GiB.
    pub max_model_bytes: u64,
    /// The size of all files, inflated: 1 byte to 4 GiB.
    pub max_bundle_bytes: u64,
    /// The pixels of all pictures: 1 to 2^30.
    pub max_pixels: u64,
}

grows_after!(GwBundleSettings.max_pixels: u64);

impl From<BundleError> for Failure {
    fn from(error: BundleError) -> Self {
        let status = match error {
            BundleError::Refused(_) => GW_ERROR_REFUSED,
            BundleError::Invalid(_) => GW_ERROR_INVALID_ARGUMENT,
            BundleError::Cancelled => GW_ERROR_CANCELLED,
            _ => GW_ERROR_FILE,
        };
        Self::new(status, error)
    }
}

unsafe fn read_input<'a>(input: *const GwBundleInput) -> Outcome<Input<'a>> {
    // SAFETY: by the header's contract, for the struct and for what it points to.
    unsafe {
        let &GwBundleInput { path, zip, zip_length } = pointers::input("input", input)?;
        if path.is_null() {
            let limit = isize::MAX.unsigned_abs();
            Ok(Input::Zip(pointers::inputs_up_to(limit, "zip", zip, zip_length)?))
        } else if zip_length == 0 {
            Ok(Input::Path(Path::new(text("path", path)?)))
        } else {
            Err(InvalidValue::new("zip_length", zip_length, "0 where there is a path").into())
        }
    }
}

fn default_settings(struct_size: usize) -> GwBundleSettings {
    let defaults = Settings::default();
    GwBundleSettings {
        struct_size: struct_size as u32,
        strict: defaults.strict.into(),
        max_entries: defaults.max_entries,
        max_model_bytes: defaults.max_model_bytes,
        max_bundle_bytes: defaults.max_bundle_bytes,
        max_pixels: defaults.max_pixels,
    }
}

unsafe fn read_settings(given: *const GwBundleSettings) -> Outcome<Settings> {
    let mut settings = Settings::default();
    if !given.is_null() {
        // SAFETY: by the header's contract.
        let given = unsafe { growing::read("settings", given, default_settings(0)) }?;
        settings.max_entries = given.max_entries;
        settings.max_model_bytes = given.max_model_bytes;
        settings.max_bundle_bytes = given.max_bundle_bytes;
        settings.max_pixels = given.max_pixels;
        settings.strict = given.strict != 0;
    }
    settings.validate()?;
    Ok(settings)
}

fn give(report: Report, out: OptionalOut<GwBundleReport>) {
    if let Some(out) = out {
        out.write(handles::share(Arc::new(ReportState::new(report))));
    }
}

/// The failure for an error. A refusal also gives its report.
fn refuse(error: BundleError, out: OptionalOut<GwBundleReport>) -> Failure {
    if let BundleError::Refused(report) = &error {
        give(report.clone(), out);
    }
    error.into()
}

/// Writes the default settings. `struct_size` is `sizeof *settings`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_settings_default(
    settings: *mut GwBundleSettings,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { Prefix::new("settings", settings, struct_size) }?
            .write(default_settings(struct_size));
        Ok(())
    })
}

/// Finds every issue of a bundle. One that is invalid or missing is a report, not a failed call.
/// `settings` may be null for the defaults, and `progress` and `user` may be null. The caller owns the
/// report until `gw_bundle_report_destroy`.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_validate(
    input: *const GwBundleInput,
    settings: *const GwBundleSettings,
    progress: GwProgress,
    user: *mut c_void,
    report: *mut GwBundleReport,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (input, settings, progress, report) = unsafe {
            let progress = Progress::new(progress, user);
            (read_input(input)?, read_settings(settings)?, progress, output("report", report)?)
        };
        let found = progress.step(0.0..1.0, |job| Ok(bundle::validate(input, &settings, job)?))?;
        give(found, Some(report));
        Ok(())
    })
}

/// Validates a bundle and reads it whole. One with an error fails with `GW_ERROR_REFUSED`, as does one
/// whose model is broken or reaches outside it, strict or not. `settings` may be null for the defaults,
/// and `progress`, `user` and `report` may be null. The report is written on `GW_ERROR_REFUSED` as well
/// as on success. The caller owns the results until `gw_bundle_report_destroy` and `gw_bundle_destroy`.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_load(
    input: *const GwBundleInput,
    settings: *const GwBundleSettings,
    progress: GwProgress,
    user: *mut c_void,
    report: *mut GwBundleReport,
    bundle: *mut GwBundle,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (input, settings, progress, mut report, bundle) = unsafe {
            let progress = Progress::new(progress, user);
            let report = optional_output(report);
            let bundle = output("bundle", bundle)?;
            (read_input(input)?, read_settings(settings)?, progress, report, bundle)
        };
        let mut loaded = progress.step(0.0..1.0, |job| {
            Bundle::load(input, &settings, job).map_err(|error| refuse(error, report.take()))
        })?;
        let found = std::mem::take(&mut loaded.report);
        bundle.write(handles::share(Arc::new(BundleState::new(loaded)?)));
        give(found, report);
        Ok(())
    })
}

/// Writes a model as a bundle with bounds and a preview: a zip if `path` ends in `.zip`, and otherwise
/// a folder. The spawn is the marker `spawn`, or else open ground near the middle. `scene_id` is in
/// lower-kebab case, and is also the label if `label` is null. A bundle that would fail strict
/// validation is not written: that is `GW_ERROR_REFUSED`. Only a bundle that Groundwork wrote is
/// replaced, and what was added to its manifest is kept. Another file in the way is `GW_ERROR_FILE`.
/// `settings`, `progress`, `user` and `report` are as for `gw_bundle_load`, but a callback that cancels at
/// the very end finds the bundle written.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_write(
    model: GwModel,
    path: *const c_char,
    scene_id: *const c_char,
    label: *const c_char,
    settings: *const GwBundleSettings,
    progress: GwProgress,
    user: *mut c_void,
    report: *mut GwBundleReport,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (path, scene_id, label, settings, progress, mut report) = unsafe {
            let path = text("path", path)?;
            let scene_id = text("scene_id", scene_id)?;
            let label = if label.is_null() { None } else { Some(text("label", label)?) };
            let progress = Progress::new(progress, user);
            let report = optional_output(report);
            (Path::new(path), scene_id, label, read_settings(settings)?, progress, report)
        };
        let state = handles::get::<ModelState>(model)?;
        let mut draft = progress.step(0.0..0.6, |job| {
            Draft::new(scene_id, &state.model, job).map_err(|error| refuse(error, report.take()))
        })?;
        if let Some(label) = label {
            draft.manifest.label = label.into();
            draft.set_is_default("label", false);
        }
        let written = progress.step(0.6..1.0, |job| {
            draft.write(path, &settings, job).map_err(|error| refuse(error, report.take()))
        })?;
        give(written, report);
        Ok(())
    })
}
