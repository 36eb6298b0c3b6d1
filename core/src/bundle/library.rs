//! Searches a folder of bundles by words and by licence. Only their manifests are read.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::manifest::{Attribution, text};
use super::store::Store;
use super::{BundleError, Input, MANIFEST, Manifest, Report, Settings, paths};
use crate::{Files, InvalidValue, Job};

/// What a word is worth in a bundle's names, its notes and its credits.
const WORTH: [u32; 3] = [4, 2, 1];
/// A whole word is worth this many times the start of a longer one.
const WHOLE_WORD: u32 = 2;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Search {
    words: Vec<String>,
    licences: Vec<String>,
}

/// A bundle that matches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// Its folder or zip.
    pub path: PathBuf,
    /// Its `scene.json`.
    pub manifest: Manifest,
    /// The size of its files, inflated.
    pub bytes: u64,
    /// How many of the words it has.
    pub words: usize,
    /// What they are worth, where they stand.
    pub score: u32,
}

/// The result of a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// Those with the most words come first, and among them the highest score.
    pub found: Vec<Found>,
    /// What looks like a bundle but could not be read, and why.
    pub skipped: Vec<(PathBuf, String)>,
}

impl Search {
    /// A bundle matches if it has any of the words, in either case and with or without accents. With
    /// `licences`, which are SPDX ids, it must also have credits, and each must allow one of them.
    pub fn new(words: &[String], licences: &[String]) -> Result<Self, InvalidValue> {
        let is_known = |id: &str| {
            let mut known = spdx::identifiers::LICENSES.iter();
            id.starts_with("LicenseRef-")
                || known.any(|licence| licence.name.eq_ignore_ascii_case(id))
        };
        let licences = Vec::from_iter(licences.iter().map(|id| id.trim().to_owned()));
        if let Some(unknown) = licences.iter().find(|id| !is_known(id)) {
            let allowed = "an SPDX id, such as CC0-1.0 or CC-BY-4.0";
            return Err(InvalidValue::new("a licence", format!("{unknown:?}"), allowed));
        }
        let mut words = words_of(&words.join(" "));
        words.sort();
        words.dedup();
        if words.is_empty() {
            return Err(InvalidValue::new("the search", "empty", "at least one word"));
        }
        Ok(Self { words, licences })
    }

    /// Looks in a folder and all below it. Links to folders are not followed.
    pub fn run(&self, folder: &Path, job: Job) -> Result<Findings, BundleError> {
        if !folder.is_dir() {
            Err(InvalidValue::new("the library", folder.display(), "a folder"))?;
        }
        let mut findings = Findings::default();
        let mut pending = vec![folder.to_owned()];
        while let Some(path) = pending.pop() {
            job.go_on()?;
            let outcome = if path.is_file() || path.join(MANIFEST).is_file() {
                self.judge(&path, job).map(|found| findings.found.extend(found))
            } else {
                candidates_in(&path)
                    .map(|inner| pending.extend(inner))
                    .map_err(|cause| cause.to_string())
            };
            findings.skipped.extend(outcome.err().map(|cause| (path, cause)));
        }
        job.go_on()?;
        findings
            .found
            .sort_by(|a, b| (b.words, b.score, &a.path).cmp(&(a.words, a.score, &b.path)));
        findings.skipped.sort();
        Ok(findings)
    }

    fn judge(&self, path: &Path, job: Job) -> Result<Option<Found>, String> {
        // With no budget, only the manifest is inflated.
        let settings = Settings { max_bundle_bytes: 1, ..Settings::default() };
        let mut report = Report::default();
        let store = Store::open(Input::Path(path), &settings, &mut report, job.quiet());
        let store = store.map_err(|cause| cause.to_string())?.ok_or_else(|| report.summary())?;
        let bytes = store
            .read(MANIFEST, text::MAX_BYTES)
            .map_err(|cause| format!("{MANIFEST}: {cause}"))?;
        let manifest = Manifest::from_json(&bytes).map_err(|cause| cause.to_string())?;

        let name = if path.is_file() { path.file_stem() } else { path.file_name() };
        let names =
            [&*manifest.label, &manifest.scene_id, &*name.unwrap_or_default().to_string_lossy()]
                .join(" ");
        let notes = [manifest.notes.as_deref().unwrap_or_default(), &manifest.source].join(" ");
        let credit_text = |credit: &Attribution| {
            [&*credit.title, &credit.author, credit.changes.as_deref().unwrap_or_default()]
                .join(" ")
        };
        let credits = Vec::from_iter(manifest.attributions.iter().map(credit_text)).join(" ");
        let fields = [names, notes, credits].map(|text| words_of(&text));
        let scores = self.words.iter().map(|word| {
            fields
                .iter()
                .zip(WORTH)
                .map(|(field, worth)| worth * likeness(word, field))
                .sum::<u32>()
        });
        let scores = Vec::from_iter(scores.filter(|&score| score > 0));
        Ok((!scores.is_empty() && self.allows(&manifest.attributions)).then(|| Found {
            path: path.into(),
            manifest,
            bytes: store.totals().1,
            words: scores.len(),
            score: scores.iter().sum(),
        }))
    }

    fn allows(&self, credits: &[Attribution]) -> bool {
        let is_wanted =
            |id: &str| self.licences.iter().any(|wanted| wanted.eq_ignore_ascii_case(id));
        let is_allowed = |credit: &Attribution| {
            let offer = credit.license.trim();
            let expression = spdx::Expression::parse(offer);
            is_wanted(offer)
                || expression.is_ok_and(|offer| offer.evaluate(|term| is_wanted(&term.to_string())))
        };
        self.licences.is_empty() || !credits.is_empty() && credits.iter().all(is_allowed)
    }
}

/// The zips and the real folders in a folder.
fn candidates_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut candidates = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_zip = paths::has_extension(&name, &["zip"]) && entry.path().is_file();
        if !paths::is_hidden(&name) && (is_zip || entry.file_type()?.is_dir()) {
            candidates.push(entry.path());
        }
    }
    Ok(candidates)
}

/// In lower case and without accents.
fn words_of(text: &str) -> Vec<String> {
    let plain =
        String::from_iter(text.nfkd().filter(|&letter| !is_combining_mark(letter))).to_lowercase();
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn likeness(word: &str, field: &[String]) -> u32 {
    // Chinese and Japanese put no spaces between words.
    let is_part_of =
        |other: &str| if word.is_ascii() { other.starts_with(word) } else { other.contains(word) };
    let of = |other: &String| match other == word {
        true => WHOLE_WORD,
        false => u32::from(is_part_of(other) || word.strip_suffix('s') == Some(other)),
    };
    field.iter().map(of).max().unwrap_or(0)
}
