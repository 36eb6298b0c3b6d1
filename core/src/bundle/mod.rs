//! Scene bundles in Vrata's format: `scene.json`, a model and a preview, as a folder or a zip.
//!
//! [`validate`] reports on one, [`Bundle::load`] makes a stranger's safe for an engine, and [`Draft`]
//! writes one.
//!
//! ```
//! use groundwork_core::bundle::{Bundle, Draft, Input, Settings};
//! use groundwork_core::site::{Recipe, Template};
//! use groundwork_core::{Folder, Job};
//!
//! let (settings, job) = (Settings::default(), Job::default());
//! let model = Recipe::new(Template::Plains).build(&Folder::default(), job)?.to_model(job)?;
//! let zip = Draft::new("open-plains", &model, job)?.to_zip(&settings, job)?;
//!
//! let bundle = Bundle::load(Input::Zip(&zip), &settings, job)?;
//! assert_eq!(bundle.manifest.spawn_points[0].id, "main");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod draft;
mod floor;
mod inspect;
mod library;
mod lightmap;
mod load;
pub mod manifest;
mod output;
mod paths;
mod report;
mod rewrite;
mod store;
mod vrata;

use std::path::Path;

pub use self::archive::Archive;
pub use self::draft::{Draft, Spawn};
use self::inspect::{Inspection, Purpose};
pub use self::library::{Findings, Found, Search};
pub use self::lightmap::Lightmap;
pub use self::load::{Bundle, BundleMaterial};
pub use self::manifest::Manifest;
pub use self::report::{Issue, Report, Severity, Stats};
use crate::error::check_range;
use crate::model::ModelError;
use crate::{Files, InvalidValue, Job, JobError, OutputError};

const MANIFEST: &str = "scene.json";

/// Where a bundle is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Input<'a> {
    /// A folder, its `scene.json`, or a `.zip` file. No link inside it is followed.
    Path(&'a Path),
    /// The bytes of a zip.
    Zip(&'a [u8]),
    /// A folder in an engine's own storage, with `scene.json` at its root.
    ///
    /// It is asked only for relative paths with no `..`; refusing links is up to it. As it cannot be
    /// listed, the stats count only the files that the bundle names.
    Files(&'a dyn Files),
}

/// The budgets, and how findings are judged. Start from `default()` and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The size of the model's own file: 1 byte to 1 GiB. The default is 40 MiB.
    pub max_model_bytes: u64,
    /// The size of all files, inflated: 1 byte to 4 GiB. The default is 50 MiB.
    pub max_bundle_bytes: u64,
    /// Files and folders: 1 to 65,535. The default is 4,096.
    pub max_entries: u32,
    /// The pixels of all pictures: 1 to 2³⁰. The default is 2²⁸.
    pub max_pixels: u64,
    /// Whether what is found inside the model and the pictures is an error, not a warning.
    pub strict: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_model_bytes: 40 << 20,
            max_bundle_bytes: 50 << 20,
            max_entries: 4096,
            max_pixels: 1 << 28,
            strict: false,
        }
    }
}

impl Settings {
    /// Checks every setting against its range.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        check_range("max_model_bytes", self.max_model_bytes, 1..=1 << 30)?;
        check_range("max_bundle_bytes", self.max_bundle_bytes, 1..=1 << 32)?;
        check_range("max_entries", self.max_entries, 1..=65_535)?;
        check_range("max_pixels", self.max_pixels, 1..=1 << 30)
    }
}

/// Why a bundle was not loaded or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BundleError {
    /// The bundle has errors. The report holds every issue.
    #[error("{}", .0.summary())]
    Refused(Report),
    /// A setting or argument is out of range.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The model file for a draft could not be read.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A file is in the way, or could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The cancel flag was set.
    #[error("cancelled")]
    Cancelled,
}

impl From<JobError> for BundleError {
    fn from(error: JobError) -> Self {
        match error {
            JobError::Invalid(invalid) => Self::Invalid(invalid),
            JobError::Cancelled => Self::Cancelled,
        }
    }
}

/// Finds every issue of a bundle, a missing one included. Only bad settings and cancelling fail.
pub fn validate(input: Input, settings: &Settings, job: Job) -> Result<Report, JobError> {
    Ok(Inspection::of(input, settings, Purpose::Validate, job)?.report)
}
