//! Why a bundle was not published, in words that say what to do.

use std::time::Duration;

use groundwork_core::bundle::Report;
use serde_json::{Value, json};

use super::text;

const INVALID: &str = "scene_bundle_validation_failed";
const CONFLICT: &str = "scene_bundle_version_conflict";

/// The start of each `error` that the server gives, and what it means.
const MEANINGS: [(&str, &str); 14] = [
    (INVALID, "the server found that the bundle is not valid"),
    ("unsupported_scene_bundle_upload_format", "the server did not take the upload for a zip"),
    ("invalid_scene_bundle_id", "the server refused the bundle's id: change sceneId in scene.json"),
    (
        "invalid_scene_bundle_version",
        "the server refused the version's name: pass another --version",
    ),
    ("unauthorized", "the server did not accept the token in VRATA_ADMIN_TOKEN"),
    ("forbidden", "the token may not write scene bundles: use an admin's token, not a room's"),
    ("scene_bundle_upload_disabled", "this server has uploads turned off"),
    (
        CONFLICT,
        "that version exists with other bytes: pass another --version, or none for the next free one",
    ),
    (
        "expected_multipart_scene_bundle_upload",
        "the upload did not arrive as a form: a proxy may have changed it",
    ),
    ("internal_error", "the server failed: try again later, or look in its log"),
    ("misconfigured_scene_bundle_upload_storage", "the server's storage for uploads is not set up"),
    ("missing_scene_bundle_id", "the request to bind the room arrived without the bundle's id"),
    ("scene_bundle_not_found", "the server does not have that version of the bundle"),
    ("room_not_found", "the server has no such room: check --room"),
];

#[derive(Debug)]
pub struct Failure {
    /// The server's own `error`, or one of ours.
    pub code: String,
    pub message: String,
    pub issues: Vec<Value>,
    /// Whether the server may have done what was asked all the same.
    pub(super) may_have_arrived: bool,
}

impl std::error::Error for Failure {}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Failure {
    pub(super) fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
            issues: Vec::new(),
            may_have_arrived: false,
        }
    }

    pub fn from_any(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|other| Self::new("bad_input", format!("{other:#}")))
    }

    pub fn invalid_bundle(report: &Report) -> Self {
        let issues = report.issues.iter().map(|issue| json!(issue)).collect();
        Self { issues, ..Self::new(INVALID, "the bundle is not valid, so nothing was sent") }
    }

    pub(super) fn version_is_taken() -> Self {
        Self::new(CONFLICT, format!("{} [{CONFLICT}]", meaning_of(CONFLICT).unwrap_or_default()))
    }

    pub(super) fn wrong_checksum(version: &str, sent: &str, returned: &str) -> Self {
        let message = format!(
            "the server's checksum of {version} is {returned:?}, but what was sent has {sent}. That version \
             may be damaged, and no room was bound to it: publish again under another"
        );
        Self::new("checksum_mismatch", message)
    }

    /// An answer that is not the expected one. Its body is null unless it is JSON.
    pub(super) fn of_answer(status: u16, body: &Value) -> Self {
        let error = text(&body["error"]);
        let meaning = meaning_of(&error).unwrap_or(match status {
            300..400 => "the server redirects, and the token follows no redirect: pass the final address as --url",
            400 if !error.is_empty() => "the server could not store the bundle",
            413 => "a proxy before the server takes no upload this large",
            _ => "the answer is not one that a Vrata server gives: check --url",
        });
        let details = [format!("HTTP {status}"), error.clone(), text(&body["reason"])];
        let details =
            Vec::from_iter(details.into_iter().filter(|detail| !detail.is_empty())).join(": ");
        let issue = |given: &Value| {
            Value::from_iter(
                ["severity", "path", "code", "message"].map(|key| (key, text(&given[key]))),
            )
        };
        Self {
            code: if error.is_empty() { "unexpected_answer".into() } else { error },
            message: format!("{meaning} [{details}]"),
            issues: body["issues"].as_array().into_iter().flatten().map(issue).collect(),
            // A gateway may give up on a server that then finishes.
            may_have_arrived: !(300..500).contains(&status),
        }
    }

    pub(super) fn of_transport(error: &ureq::Error, patience: Duration) -> Self {
        let failure = match error {
            ureq::Error::Timeout(_) => {
                let message = format!(
                    "timed out: the server was silent for {} s (--timeout)",
                    patience.as_secs()
                );
                Self::new("timed_out", message)
            }
            other => Self::new(
                "connection_failed",
                format!("the connection to the server failed: {other}"),
            ),
        };
        Self { may_have_arrived: true, ..failure }
    }

    pub(super) fn with_advice_to_repeat(self) -> Self {
        let advice = "The server does not list the upload. Run this again: the same bytes make no second version";
        Self { message: format!("{}. {advice}", self.message), ..self }
    }

    pub(super) fn is_conflict(&self) -> bool {
        self.code == CONFLICT
    }

    pub fn is_about_the_bundle(&self) -> bool {
        self.code == INVALID
    }
}

fn meaning_of(error: &str) -> Option<&'static str> {
    MEANINGS.iter().find(|(start, _)| error.starts_with(start)).map(|(_, meaning)| *meaning)
}
