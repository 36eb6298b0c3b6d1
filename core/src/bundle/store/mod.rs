//! A bundle's files, wherever they are, behind one [`Files`] that cannot be left.

mod folder;
mod zip;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use unicode_normalization::UnicodeNormalization;

use super::{Input, MANIFEST, Report, Settings, paths};
use crate::{Files, Job, JobError};

/// A model may name one file many times. It may read this many times the bundle's budget.
const REREADS: u64 = 4;

/// The code of a warning that Vrata may not read a zip.
pub(super) const NONPORTABLE_ZIP: &str = "nonportable_scene_bundle_zip";

/// The cause of an [`io::Error`] for a path that could lead out of the bundle.
#[derive(Debug, thiserror::Error)]
pub(super) enum Escape {
    #[error("it is outside the bundle")]
    Outside,
    #[error("it is reached through a link, which is never followed")]
    Link,
}

impl Escape {
    pub fn caused(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

enum Content {
    Disk(PathBuf),
    Bytes(Vec<u8>),
    Link,
    /// In a zip that is over budget.
    Deflated,
}

struct Entry {
    size: u64,
    content: Content,
}

/// By composed name, as macOS stores "é" as two characters and a manifest has it as one.
type Listing = BTreeMap<String, Entry>;

fn composed(name: &str) -> String {
    name.nfc().collect()
}

enum Backing<'a> {
    Listed(Listing),
    /// An engine's files, and the sizes of those asked for so far.
    Lent(&'a dyn Files, Mutex<BTreeMap<String, u64>>),
}

pub(super) struct Store<'a> {
    /// What issues about the whole bundle have as their path.
    pub name: String,
    backing: Backing<'a>,
    budget: u64,
    /// The bytes of a zip's entries that are not under the manifest's folder.
    strays: u64,
    bytes_read: Mutex<u64>,
}

/// Why there is no store.
enum Failure {
    Issue(&'static str, String),
    Job(JobError),
}

impl From<JobError> for Failure {
    fn from(error: JobError) -> Self {
        Self::Job(error)
    }
}

fn too_many_entries(settings: &Settings) -> Failure {
    let message = format!("it has more than {} files and folders", settings.max_entries);
    Failure::Issue("scene_bundle_too_large", message)
}

fn unreadable(cause: io::Error) -> Failure {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            Failure::Issue("scene_bundle_input_not_found", "there is no such file or folder".into())
        }
        _ => Failure::Issue("unreadable_scene_bundle_input", cause.to_string()),
    }
}

impl<'a> Store<'a> {
    /// `None` if the report has been told why not.
    pub fn open(
        input: Input<'a>,
        settings: &Settings,
        report: &mut Report,
        job: Job,
    ) -> Result<Option<Self>, JobError> {
        let name = match input {
            Input::Path(path) => path.display().to_string(),
            Input::Zip(_) | Input::Files(_) => ".".into(),
        };
        let listed = |(listing, strays)| (Backing::Listed(listing), strays);
        let opened = match input {
            Input::Files(files) => Ok((Backing::Lent(files, Mutex::default()), 0)),
            Input::Zip(bytes) => zip::list(Cursor::new(bytes), settings, report, job).map(listed),
            Input::Path(path) => list_path(path, settings, report, job).map(listed),
        };
        match opened {
            Ok((backing, strays)) => {
                let budget = settings.max_bundle_bytes;
                Ok(Some(Self { name, backing, budget, strays, bytes_read: Mutex::new(0) }))
            }
            Err(Failure::Issue(code, message)) => {
                report.error(code, name, message);
                Ok(None)
            }
            Err(Failure::Job(error)) => Err(error),
        }
    }

    /// The number of files and their bytes.
    pub fn totals(&self) -> (u64, u64) {
        let add = |(count, bytes): (u64, u64), size: u64| (count + 1, bytes.saturating_add(size));
        match &self.backing {
            Backing::Listed(listing) => {
                let files =
                    listing.values().filter(|entry| !matches!(entry.content, Content::Link));
                files.map(|entry| entry.size).fold((0, 0), add)
            }
            Backing::Lent(_, sizes) => sizes.lock().values().copied().fold((0, 0), add),
        }
    }

    /// The listed files in order, but for links and for those that a system or a tool hides.
    pub fn visible_names(&self) -> Vec<&str> {
        let Backing::Listed(listing) = &self.backing else { return Vec::new() };
        let files = listing.iter().filter(|(_, entry)| !matches!(entry.content, Content::Link));
        files
            .map(|(name, _)| &**name)
            .filter(|name| !name.split('/').any(paths::is_hidden))
            .collect()
    }

    /// What counts against the budget.
    pub fn bytes(&self) -> u64 {
        self.totals().1.saturating_add(self.strays)
    }

    /// A lent file is measured only until it is past both the budget and 1 GiB.
    pub fn size(&self, path: &str) -> io::Result<u64> {
        if !paths::is_safe(path) {
            return Err(io::Error::other(Escape::Outside));
        }
        match &self.backing {
            Backing::Listed(listing) => Ok(find(listing, path)?.size),
            Backing::Lent(files, sizes) => {
                if let Some(&size) = sizes.lock().get(path) {
                    return Ok(size);
                }
                let size = io::copy(
                    &mut files.open(path)?.take(self.budget.max(1 << 30) + 1),
                    &mut io::sink(),
                )?;
                sizes.lock().insert(path.into(), size);
                Ok(size)
            }
        }
    }
}

fn list_path(
    path: &Path,
    settings: &Settings,
    report: &mut Report,
    job: Job,
) -> Result<(Listing, u64), Failure> {
    let metadata = path.metadata().map_err(unreadable)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if metadata.is_dir() {
        Ok((folder::list(path, settings, job)?, 0))
    } else if metadata.is_file() && name == MANIFEST {
        Ok((folder::list(&path.with_file_name("."), settings, job)?, 0))
    } else if metadata.is_file() && paths::has_extension(&name, &["zip"]) {
        zip::list(BufReader::new(File::open(path).map_err(unreadable)?), settings, report, job)
    } else {
        let message = format!("it must be a folder, a {MANIFEST} or a .zip file");
        Err(Failure::Issue("unsupported_scene_bundle_input", message))
    }
}

/// Names match in case on every system, as they do on a web server.
fn find<'a>(listing: &'a Listing, path: &str) -> io::Result<&'a Entry> {
    let path = composed(path);
    let mut steps = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path.as_str()]);
    if steps
        .any(|step| listing.get(step).is_some_and(|entry| matches!(entry.content, Content::Link)))
    {
        return Err(io::Error::other(Escape::Link));
    }
    listing.get(&path).ok_or_else(|| {
        let message = match listing.keys().find(|name| name.eq_ignore_ascii_case(&path)) {
            Some(name) => format!("the bundle has no such file, and {name:?} differs in case"),
            None => "the bundle has no such file".into(),
        };
        io::Error::new(ErrorKind::NotFound, message)
    })
}

impl Files for Store<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let size = self.size(path)?;
        let mut bytes_read = self.bytes_read.lock();
        let total = bytes_read.saturating_add(size);
        if path != MANIFEST && total > REREADS * self.budget {
            return Err(io::Error::other(format!(
                "counted each time they are named, the files are over {REREADS} times the bundle's budget"
            )));
        }
        *bytes_read = total;
        let reader: Box<dyn Read> = match &self.backing {
            Backing::Lent(files, _) => files.open(path)?,
            Backing::Listed(listing) => match &find(listing, path)?.content {
                Content::Disk(path) => Box::new(File::open(path)?),
                Content::Bytes(bytes) => Box::new(&bytes[..]),
                Content::Link => return Err(io::Error::other(Escape::Link)),
                Content::Deflated => return Err(io::Error::other("it is too large to inflate")),
            },
        };
        Ok(reader)
    }
}
