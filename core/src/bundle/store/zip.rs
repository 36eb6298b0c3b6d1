//! Reads a zip into memory, once its directory shows that it fits the budget.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};

use zip::{CompressionMethod, ZipArchive};

use super::{Content, Entry, Failure, Listing, composed, too_many_entries};
use crate::Job;
use crate::bundle::manifest::text;
use crate::bundle::{MANIFEST, Report, Settings, paths};

/// What may be read to find and parse the directory: this much, and more for each entry allowed.
const DIRECTORY_BYTES: u64 = 1 << 20;
const DIRECTORY_BYTES_PER_ENTRY: u64 = 512;
/// Inflated between two looks at the cancel flag.
const STEP: u64 = 1 << 20;

/// Stops the parser after so many bytes, which bounds its time and memory.
struct Metered<'a, R> {
    reader: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::Error::other("its entries overlap"));
        }
        let count = self.reader.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(count as u64));
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

struct Member {
    index: usize,
    size: u64,
    is_link: bool,
}

fn invalid(cause: impl Display) -> Failure {
    Failure::Issue("invalid_scene_bundle_zip", cause.to_string())
}

/// The files under the manifest's folder, and the bytes of all others.
pub(super) fn list(
    mut reader: impl Read + Seek,
    settings: &Settings,
    report: &mut Report,
    job: Job,
) -> Result<(Listing, u64), Failure> {
    let length = reader.seek(SeekFrom::End(0)).map_err(invalid)?;
    let max_entries = u64::from(settings.max_entries);
    let left = Cell::new(DIRECTORY_BYTES + DIRECTORY_BYTES_PER_ENTRY * max_entries);
    let mut archive = ZipArchive::new(Metered { reader, left: &left }).map_err(|cause| {
        if left.get() == 0 { too_many_entries(settings) } else { invalid(cause) }
    })?;
    if archive.len() as u64 > max_entries {
        return Err(too_many_entries(settings));
    }
    left.set(length.saturating_mul(2).saturating_add(DIRECTORY_BYTES));

    let members = members(&archive, report)?;
    let root = root(&members)?;
    let total = members.values().fold(0, |total, member| member.size.saturating_add(total));
    let mut listing = Listing::new();
    let mut strays = 0_u64;
    let mut done = 0.0;
    for (name, member) in &members {
        let inner = name.strip_prefix(&root);
        let is_small_manifest = inner == Some(MANIFEST) && member.size <= text::MAX_BYTES;
        let share = member.size as f64 / total.max(1) as f64;
        let content = if member.is_link {
            Content::Link
        } else if total <= settings.max_bundle_bytes || is_small_manifest {
            let entry = archive
                .by_index(member.index)
                .map_err(|cause| invalid(format_args!("{name:?}: {cause}")))?;
            Content::Bytes(
                job.part(done, done + share, |job| inflate(entry, name, member.size, job))?,
            )
        } else {
            Content::Deflated
        };
        done = (done + share).min(1.0);
        match inner {
            Some(inner) => drop(listing.insert(inner.into(), Entry { size: member.size, content })),
            None => strays = strays.saturating_add(member.size),
        }
    }
    Ok((listing, strays))
}

fn members(
    archive: &ZipArchive<impl Read + Seek>,
    report: &mut Report,
) -> Result<BTreeMap<String, Member>, Failure> {
    if archive.has_duplicate_names() {
        return Err(invalid("two entries have the same name"));
    }
    let mut members = BTreeMap::new();
    let mut quirks = BTreeMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(invalid)?;
        let stored = entry.name().map_err(invalid)?.into_owned();
        if stored.ends_with(['/', '\\']) {
            continue;
        }
        let name = composed(stored.replace('\\', "/").trim_start_matches("./"));
        if !paths::is_safe(&name) {
            return Err(invalid(format_args!(
                "the entry {stored:?} would land outside the bundle"
            )));
        }
        let found = [
            (stored.contains('\\'), "has backslashes in its name"),
            (stored.starts_with("./"), "has a name that starts with \"./\""),
            (
                composed(&stored).as_bytes() != entry.name_raw(),
                "has a name that is not composed UTF-8",
            ),
            (entry.compression() == CompressionMethod::Deflate64, "is compressed with Deflate64"),
        ];
        for (_, quirk) in found.into_iter().filter(|(is_found, _)| *is_found) {
            quirks.entry(quirk).or_insert_with(|| name.clone());
        }
        let member = Member { index, size: entry.size(), is_link: entry.is_symlink() };
        if members.insert(name, member).is_some() {
            return Err(invalid(format_args!("two entries are named {stored:?}")));
        }
    }
    for (quirk, name) in quirks {
        let message = format!(
            "this entry {quirk}, so Vrata may not read it: zip the bundle with another tool"
        );
        report.warn(super::NONPORTABLE_ZIP, name, message);
    }
    Ok(members)
}

/// The manifest's folder, with its slash.
fn root(members: &BTreeMap<String, Member>) -> Result<String, Failure> {
    if members.contains_key(MANIFEST) {
        return Ok(String::new());
    }
    let mut manifests = members.keys().filter(|name| paths::file_name(name) == MANIFEST);
    match (manifests.next(), manifests.next()) {
        (Some(first), Some(second)) => Err(Failure::Issue(
            "multiple_scene_json_files",
            format!(
                "it has {first:?} and {second:?}, but must have one {MANIFEST}, or one at its root"
            ),
        )),
        (only, _) => {
            Ok(only.and_then(|name| name.strip_suffix(MANIFEST)).unwrap_or_default().into())
        }
    }
}

/// The declared size is a stranger's word, so no more than that is inflated.
fn inflate(mut entry: impl Read, name: &str, size: u64, job: Job) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    loop {
        let step = STEP.min(size + 1 - bytes.len() as u64);
        let read = entry.by_ref().take(step).read_to_end(&mut bytes);
        if read.map_err(|cause| invalid(format_args!("{name:?}: {cause}")))? == 0 {
            break;
        }
        job.reached(bytes.len(), size as usize + 1)?;
    }
    if bytes.len() as u64 != size {
        return Err(invalid(format_args!(
            "{name:?} does not have the {size} bytes that it declares"
        )));
    }
    Ok(bytes)
}
