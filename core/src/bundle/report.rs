//! What validation says, and how it is collected.

use std::fmt::{self, Display, Write};

use serde::Serialize;

/// A small file can hold millions of mistakes.
const MAX_ISSUES: usize = 1000;
const MAX_TEXT: usize = 1000;

/// How much an issue matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The bundle is not valid.
    Error,
    /// The bundle is valid all the same.
    Warning,
}

/// One thing that is wrong with a bundle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Issue {
    /// Whether it makes the bundle invalid.
    pub severity: Severity,
    /// Its kind, which stays the same in later releases.
    pub code: &'static str,
    /// A file, or a place in one such as `scene.json#/spawnPoints/0/position/y`.
    pub path: String,
    /// What is wrong, for people.
    pub message: String,
}

/// The size of a bundle, inflated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stats {
    /// The files in the manifest's folder and below it.
    pub file_count: u64,
    /// Their bytes.
    pub bundle_bytes: u64,
    /// The bytes of the model's own file, or 0 if there is none.
    pub main_asset_bytes: u64,
}

/// The result of validation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The errors and warnings, in the order that they were found.
    pub issues: Vec<Issue>,
    /// The bundle's size.
    pub stats: Stats,
}

impl Report {
    /// Whether no issue is an error.
    pub fn ok(&self) -> bool {
        self.errors().next().is_none()
    }

    /// `{ version, ok, issues, stats }`, as `groundwork bundle validate --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Printed<'a> {
            version: u32,
            ok: bool,
            issues: &'a [Issue],
            stats: Stats,
        }
        crate::recipe::to_json(&Printed {
            version: 1,
            ok: self.ok(),
            issues: &self.issues,
            stats: self.stats,
        })
    }

    fn errors(&self) -> impl Iterator<Item = &Issue> {
        self.issues.iter().filter(|issue| issue.severity == Severity::Error)
    }

    pub(super) fn summary(&self) -> String {
        let first = self.errors().next().map(Issue::to_string).unwrap_or_default();
        let first = first.trim_start_matches("error: ");
        match self.errors().count() {
            0 | 1 => first.into(),
            count => format!("{first} (and {} more)", count - 1),
        }
    }

    pub(super) fn error(&mut self, code: &'static str, path: impl Display, message: impl Display) {
        self.add(Severity::Error, code, path, message);
    }

    pub(super) fn warn(&mut self, code: &'static str, path: impl Display, message: impl Display) {
        self.add(Severity::Warning, code, path, message);
    }

    pub(super) fn add(
        &mut self,
        severity: Severity,
        code: &'static str,
        path: impl Display,
        message: impl Display,
    ) {
        match self.issues.get_mut(MAX_ISSUES) {
            Some(overflow) if severity == Severity::Error => overflow.severity = severity,
            Some(_) => {}
            None => self.issues.push(if self.issues.len() < MAX_ISSUES {
                Issue {
                    severity,
                    code,
                    path: shorten(path, MAX_TEXT),
                    message: shorten(message, MAX_TEXT),
                }
            } else {
                let message = format!("only the first {MAX_ISSUES} issues are listed");
                Issue { severity, code: "too_many_issues", path: super::MANIFEST.into(), message }
            }),
        }
    }
}

pub(super) fn shorten(text: impl Display, characters: usize) -> String {
    let text = text.to_string();
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// One line. Control characters are escaped, as a stranger's text may reach a terminal.
impl Display for Issue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { severity, code, path, message } = self;
        let severity = if *severity == Severity::Error { "error" } else { "warning" };
        format!("{severity}: {path}: {message} [{code}]").chars().try_for_each(|character| {
            if character.is_control() {
                write!(formatter, "{}", character.escape_default())
            } else {
                formatter.write_char(character)
            }
        })
    }
}

/// A list's entries, with the indices by which an issue's path names them.
pub(super) fn items(list: &serde_json::Value) -> impl Iterator<Item = (usize, &serde_json::Value)> {
    list.as_array().into_iter().flatten().enumerate()
}
