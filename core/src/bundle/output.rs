//! Puts a bundle on disk, whole or not at all, and over nothing but an earlier one.

use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use serde_json::{Map, Value};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::inspect::over_budget;
use super::manifest::text;
use super::store::Store;
use super::{BundleError, Input, MANIFEST, Report, Settings, paths};
use crate::output::{self, Replacement, TemporaryFolder, check_replaceable, checksum, folder_of};
use crate::{Files, Inputs, Job, OutputError};

pub(super) const MODEL: &str = "scene.glb";
pub(super) const PREVIEW: &str = "preview.png";
/// The manifest's `generator`, by which a bundle that may be replaced is known.
pub(super) const GENERATOR: &str = "Groundwork";
/// The manifest's member that holds the checksums of the model and the preview.
pub(super) const CHECKSUMS: &str = "generatedFiles";

/// The largest budget that settings may have, so that any bundle of ours can be opened.
const MAX_BUNDLE_BYTES: u64 = 1 << 32;

/// The name and bytes of each file, the manifest last.
pub(super) struct Contents<'a> {
    pub files: [(&'static str, &'a [u8]); 3],
    /// The folder that they go into, whose other files the manifest may name.
    pub beside: Option<&'a Store<'a>>,
}

impl Files for Contents<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        match (self.files.iter().find(|(name, _)| *name == path), self.beside) {
            (Some((_, bytes)), _) => Ok(Box::new(*bytes)),
            (None, Some(folder)) => folder.open(path),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Contents<'_> {
    pub fn to_zip(&self, job: Job) -> Result<Vec<u8>, BundleError> {
        zip_of(&self.files, job)
    }
}

/// The same files always give the same bytes.
pub(super) fn zip_of(files: &[(&str, &[u8])], job: Job) -> Result<Vec<u8>, BundleError> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let failed = OutputError::at(Path::new("the zip"));
    let total = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let mut done = 0;
    for (name, bytes) in files {
        writer.start_file(*name, options).map_err(|cause| failed(cause.into()))?;
        for chunk in bytes.chunks(1 << 20) {
            writer.write_all(chunk).map_err(&failed)?;
            done += chunk.len();
            job.reached(done, total)?;
        }
    }
    Ok(writer.finish().map_err(|cause| failed(cause.into()))?.into_inner())
}

/// Where a bundle is about to be written, and what is there now.
pub(super) struct Destination<'a> {
    path: &'a Path,
    is_zip: bool,
    pub store: Option<Store<'a>>,
    /// That of the bundle which is there, if Groundwork wrote it.
    pub manifest: Option<Map<String, Value>>,
}

impl<'a> Destination<'a> {
    /// Refuses one in which something would be lost.
    pub fn open(
        path: &'a Path,
        inputs: &Inputs,
        settings: &Settings,
        job: Job,
    ) -> Result<Self, BundleError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_zip = paths::has_extension(&name, &["zip"]);
        let mut destination = Self { path, is_zip, store: None, manifest: None };
        if is_zip && path.is_file() {
            let any_size = Settings { max_bundle_bytes: MAX_BUNDLE_BYTES, ..*settings };
            // With no budget, only the manifest is inflated, so a stranger's zip costs nothing.
            destination.look(&Settings { max_bundle_bytes: 1, ..*settings }, job)?;
            if destination.manifest.is_some() {
                destination.look(&any_size, job)?;
            }
        } else if !is_zip && path.is_dir() {
            output::clear_abandoned(path);
            let report = destination.look(settings, job)?;
            if destination.store.is_none() {
                return Err(BundleError::Refused(report));
            }
            for name in [MODEL, PREVIEW, MANIFEST] {
                // A model's credits are read from the manifest beside it, which is merged and so not lost.
                if name != MANIFEST || destination.manifest.is_none() {
                    check_replaceable(&path.join(name), inputs, || {
                        Ok(destination.holds_ours(name))
                    })?;
                }
            }
            return Ok(destination);
        }
        check_replaceable(path, inputs, || Ok(is_zip && destination.holds_only_ours()))?;
        Ok(destination)
    }

    fn look(&mut self, settings: &Settings, job: Job) -> Result<Report, BundleError> {
        let mut report = Report::default();
        self.store = Store::open(Input::Path(self.path), settings, &mut report, job)?;
        let bytes =
            self.store.as_ref().and_then(|store| store.read(MANIFEST, text::MAX_BYTES).ok());
        self.manifest = match bytes.and_then(|bytes| text::parse(&bytes, &mut Report::default())) {
            Some(json) if json["generator"] == GENERATOR => json.as_object().cloned(),
            _ => None,
        };
        Ok(report)
    }

    /// Whether Groundwork wrote this file of the bundle. The manifest may have been edited since.
    fn holds_ours(&self, name: &str) -> bool {
        let Some(manifest) = &self.manifest else { return false };
        let is_named = |member: &str| manifest.get(member).is_some_and(|value| value == name);
        match manifest.get(CHECKSUMS) {
            _ if name == MANIFEST => true,
            Some(recorded) => self.checksum_of(name).is_some_and(|found| recorded[name] == found),
            // Release 0.1.0 recorded none.
            None => is_named("glbPath") || is_named("preview"),
        }
    }

    fn holds_only_ours(&self) -> bool {
        let Some(store) = &self.store else { return false };
        let names = [MODEL, PREVIEW, MANIFEST];
        let sizes: Option<u64> = names.iter().map(|name| store.size(name).ok()).sum();
        store.totals().0 == 3
            && sizes == Some(store.bytes())
            && names.iter().all(|name| self.holds_ours(name))
    }

    pub fn checksum_of(&self, name: &str) -> Option<String> {
        let store = self.store.as_ref()?;
        if self.is_zip {
            store.read(name, MAX_BUNDLE_BYTES).ok().map(|bytes| checksum(&bytes))
        } else {
            output::checksum_of_file(&self.path.join(name)).ok()
        }
    }

    /// Takes the report on the contents, and counts the folder's other files in it.
    pub fn write(
        &self,
        contents: &Contents,
        mut report: Report,
        settings: &Settings,
        job: Job,
    ) -> Result<Report, BundleError> {
        job.reached(0, 1)?;
        match &self.store {
            _ if self.is_zip => {
                let zip = contents.to_zip(job)?;
                output::replace(self.path, &zip).map_err(OutputError::at(self.path))?;
            }
            None => create_folder(self.path, contents).map_err(OutputError::at(self.path))?,
            Some(folder) => {
                weigh_with_others(contents, folder, &mut report, settings);
                if !report.ok() {
                    return Err(BundleError::Refused(report));
                }
                let mut replacement = Replacement::default();
                for (name, bytes) in contents.files {
                    replacement.add(self.path, self.path.join(name), bytes)?;
                }
                replacement.commit()?;
            }
        }
        Ok(report)
    }
}

fn weigh_with_others(
    contents: &Contents,
    folder: &Store,
    report: &mut Report,
    settings: &Settings,
) {
    let (mut count, mut total) = folder.totals();
    for (name, bytes) in contents.files {
        let old_size = folder.size(name).ok();
        count += u64::from(old_size.is_none());
        total = total - old_size.unwrap_or(0) + bytes.len() as u64;
    }
    report.stats.file_count = count;
    report.stats.bundle_bytes = total;
    if total > settings.max_bundle_bytes {
        let excess = over_budget(total, settings.max_bundle_bytes);
        let message = format!("with the files already there, {excess}");
        report.error("scene_bundle_too_large", &folder.name, message);
    }
}

/// A new folder appears with all its files at once.
fn create_folder(path: &Path, contents: &Contents) -> io::Result<()> {
    let stage = TemporaryFolder::new(folder_of(path))?;
    let folder = stage.new_path();
    fs::create_dir(&folder)?;
    for (name, bytes) in contents.files {
        fs::rename(stage.put(bytes)?, folder.join(name))?;
    }
    fs::rename(folder, path)
}
