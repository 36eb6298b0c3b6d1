//! A generator's `write_bundle`.

use godot::classes::{Json, Os};
use godot::prelude::*;
use groundwork_core::Job;
use groundwork_core::bundle::{BundleError, Draft};
use groundwork_core::model::Model;

use super::report::{NOT_WRITTEN, Report};
use super::source;
use crate::files::ProjectFiles;
use crate::worker::Outcome;

/// Writes what stands, and returns the report. `fields` replace those of the manifest.
pub fn write(
    model: Outcome<&Model>,
    id: &str,
    path: &str,
    fields: &Variant,
    budgets: &Variant,
) -> VarDictionary {
    let (Ok(report) | Err(report)) = try_write(model, id, path, fields, budgets);
    report.to_dictionary()
}

fn try_write(
    model: Outcome<&Model>,
    id: &str,
    path: &str,
    fields: &Variant,
    budgets: &Variant,
) -> Result<Report, Report> {
    let refuse = |message: &str| Report::error(NOT_WRITTEN, path, message);
    let failed = |error: BundleError| Report::of_failure(error, NOT_WRITTEN, path);
    let settings = source::settings(true, budgets)?;
    let job = Job::default();
    let fields = Json::stringify(&source::dictionary("manifest", fields)?.to_variant());
    let whole = ProjectFiles::default().locate(path);
    let folder = source::on_disk(&whole);
    if whole.starts_with("res://") && !Os::singleton().has_feature("editor") {
        return Err(refuse("an exported game cannot write to res://: use user://"));
    }
    if path.is_empty() || !folder.is_absolute() {
        return Err(refuse("the path must name a folder or a .zip file"));
    }
    let model = model.map_err(|cause| refuse(&cause))?;
    let mut draft = Draft::new(id, model, job).map_err(failed)?;
    // An id that was not asked for gives way to that of the bundle that is there.
    draft.set_is_default("sceneId", true);
    let fields = serde_json::from_str(&fields.to_string());
    let fields =
        fields.map_err(|cause| Report::error("invalid_scene_json", "scene.json", cause))?;
    draft.amend(fields).map_err(failed)?;
    Ok(draft.write(&folder, &settings, job).map_err(failed)?.into())
}
