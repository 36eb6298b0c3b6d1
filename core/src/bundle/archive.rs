//! A valid bundle as a zip that Vrata's server takes.

use std::path::Path;

use super::manifest::text;
use super::output::zip_of;
use super::store::{NONPORTABLE_ZIP, Store};
use super::{BundleError, Input, MANIFEST, Manifest, Report, Settings, paths, validate};
use crate::output::checksum;
use crate::{Files, Folder, Job, OutputError};

/// The record that leads to a Zip64 directory, and how far from a zip's end it can be.
const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";
const ZIP_TAIL_BYTES: usize = 0xffff + 42;

/// A bundle that is ready to upload.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Archive {
    /// The zip's bytes. The same files always give the same ones.
    pub zip: Vec<u8>,
    /// Their SHA-256, in hexadecimal.
    pub checksum: String,
    /// The manifest's `sceneId`.
    pub scene_id: String,
    /// Its warnings and its size.
    pub report: Report,
}

impl Archive {
    /// Validates a folder, its `scene.json` or a zip. A zip that the server can read is taken as it is.
    /// Anything else is zipped without its hidden files, such as `.git` or `.env`, and without links.
    pub fn of(path: &Path, settings: &Settings, job: Job) -> Result<Self, BundleError> {
        let valid = |input: Input, job: Job| match validate(input, settings, job)? {
            report if report.ok() => Ok(report),
            report => Err(BundleError::Refused(report)),
        };
        let mut report = Report::default();
        let Some(store) = Store::open(Input::Path(path), settings, &mut report, job.quiet())?
        else {
            return Err(BundleError::Refused(report));
        };
        let names = store.visible_names();
        // What is left out does not count against the budget.
        let size =
            names.iter().filter_map(|name| store.size(name).ok()).fold(0, u64::saturating_add);
        let is_zip = path.is_file() && paths::has_extension(&path.to_string_lossy(), &["zip"]);
        if is_zip || size > settings.max_bundle_bytes {
            job.part(0.0, 0.2, |job| valid(Input::Path(path), job))?;
        }

        let unreadable = OutputError::at(path);
        let is_portable = is_zip && report.issues.iter().all(|issue| issue.code != NONPORTABLE_ZIP);
        let own = is_portable.then(|| {
            Folder::default().read(&path.to_string_lossy(), 2 * settings.max_bundle_bytes)
        });
        let zip = match own.transpose().map_err(&unreadable)?.filter(|zip| !is_zip64(zip)) {
            Some(zip) => zip,
            None => {
                let contents = names.iter().map(|name| store.read(name, settings.max_bundle_bytes));
                let contents = contents.collect::<Result<Vec<_>, _>>().map_err(&unreadable)?;
                let files = names.iter().zip(&contents).map(|(name, bytes)| (*name, &bytes[..]));
                job.part(0.2, 0.8, |job| zip_of(&Vec::from_iter(files), job))?
            }
        };
        let report = job.part(0.8, 1.0, |job| valid(Input::Zip(&zip), job))?;
        let manifest =
            Manifest::from_json(&store.read(MANIFEST, text::MAX_BYTES).map_err(&unreadable)?)?;
        Ok(Self { checksum: checksum(&zip), zip, scene_id: manifest.scene_id, report })
    }
}

fn is_zip64(zip: &[u8]) -> bool {
    zip.windows(ZIP64_LOCATOR.len()).rev().take(ZIP_TAIL_BYTES).any(|bytes| bytes == ZIP64_LOCATOR)
}
