//! The core's report, with the issues that only Godot can find, as dictionaries.

use godot::prelude::*;
use groundwork_core::bundle::{self, BundleError, Severity, Stats};
use groundwork_core::{InvalidValue, JobError};

/// The code for a sound bundle of which Godot could make no scene.
pub const NOT_LOADED: &str = "scene_bundle_not_loaded";
pub const NOT_WRITTEN: &str = "scene_bundle_not_written";

#[derive(Clone)]
struct Issue {
    is_error: bool,
    code: &'static str,
    path: String,
    message: String,
}

impl Issue {
    fn line(&self) -> String {
        let Self { code, path, message, .. } = self;
        let place = if path.is_empty() { String::new() } else { format!("{path}: ") };
        format!("{place}{message} [{code}]").replace(char::is_control, " ")
    }
}

#[derive(Clone, Default)]
pub struct Report {
    issues: Vec<Issue>,
    stats: Stats,
}

impl Report {
    pub fn error(code: &'static str, path: &str, message: impl ToString) -> Self {
        Self::default().with_error(code, path, message)
    }

    pub fn with_error(mut self, code: &'static str, path: &str, message: impl ToString) -> Self {
        let path = path.into();
        let message = message.to_string();
        self.issues.push(Issue { is_error: true, code, path, message });
        self
    }

    pub fn bad_settings(cause: impl ToString) -> Self {
        Self::error("invalid_scene_bundle_settings", "", cause)
    }

    /// `code` stands for a failure that has no report of its own.
    pub fn of_failure(error: BundleError, code: &'static str, path: &str) -> Self {
        match error {
            BundleError::Refused(report) => report.into(),
            other => Self::error(code, path, other),
        }
    }

    fn errors(&self) -> impl Iterator<Item = &Issue> {
        self.issues.iter().filter(|issue| issue.is_error)
    }

    /// The first error, on one line.
    pub fn summary(&self) -> String {
        let mut errors = self.errors();
        let Some(first) = errors.next().map(Issue::line) else { return String::new() };
        match errors.count() {
            0 => first,
            more => format!("{first} (and {more} more)"),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.issues.iter().map(Issue::line)
    }

    fn issues(&self) -> Array<VarDictionary> {
        let describe = |issue: &Issue| {
            vdict! {
                "severity" => if issue.is_error { "error" } else { "warning" },
                "code" => issue.code,
                "path" => issue.path.as_str(),
                "message" => issue.message.as_str(),
            }
        };
        self.issues.iter().map(describe).collect()
    }

    /// With the keys of `groundwork bundle validate --json`.
    pub fn to_dictionary(&self) -> VarDictionary {
        let count = |value: u64| i64::try_from(value).unwrap_or(i64::MAX);
        let stats: VarDictionary = vdict! {
            "fileCount" => count(self.stats.file_count),
            "bundleBytes" => count(self.stats.bundle_bytes),
            "mainAssetBytes" => count(self.stats.main_asset_bytes),
        };
        vdict! { "ok" => self.errors().next().is_none(), "issues" => &self.issues(), "stats" => &stats }
    }
}

impl From<bundle::Report> for Report {
    fn from(report: bundle::Report) -> Self {
        let issues = report.issues.into_iter().map(|issue| Issue {
            is_error: issue.severity == Severity::Error,
            code: issue.code,
            path: issue.path,
            message: issue.message,
        });
        Self { issues: issues.collect(), stats: report.stats }
    }
}

impl From<InvalidValue> for Report {
    fn from(error: InvalidValue) -> Self {
        Self::bad_settings(error)
    }
}

/// The report of a cancelled job is never seen.
impl From<JobError> for Report {
    fn from(error: JobError) -> Self {
        Self::bad_settings(error)
    }
}
