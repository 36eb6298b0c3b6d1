//! Writes files without losing any: never over an input or over someone else's file, and all together.
//!
//! [`check_replaceable`] decides whether a file may be replaced, for every command and for bundles.

mod inputs;
mod staging;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub use self::inputs::Inputs;
pub(crate) use self::staging::{Replacement, TemporaryFolder, clear_abandoned, folder_of, replace};
use crate::files::open_file;

/// The folder, beside the files that were written, that holds a checksum of each.
const RECORDS: &str = ".groundwork";

/// Why files were not written. Those that were there are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// The work was made from this file.
    #[error("{} is an input, and would be overwritten: write elsewhere", .0.display())]
    IsInput(PathBuf),
    /// Groundwork has no record of writing this file as it now is.
    #[error(
        "{} is in the way: Groundwork did not write it, or it has been changed since. Move or delete it, or write elsewhere",
        .0.display()
    )]
    Occupied(PathBuf),
    /// The system refused.
    #[error("cannot write {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
}

impl OutputError {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}

/// Files that are written together, or not at all.
#[derive(Default)]
pub struct Outputs(Vec<(PathBuf, Vec<u8>)>);

impl Outputs {
    /// Adds a file. Nothing is written yet.
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.push((path.into(), bytes.into()));
    }

    /// Writes every file, creating missing folders, and returns their paths.
    ///
    /// A file is replaced only if an earlier call wrote it and it has not changed since. To know that,
    /// each file's checksum is kept beside it, in the folder `.groundwork`.
    pub fn write(self, inputs: &Inputs) -> Result<Vec<PathBuf>, OutputError> {
        let mut records = Vec::new();
        for (index, (path, bytes)) in self.0.iter().enumerate() {
            if self.0[..index].iter().any(|(earlier, _)| earlier == path) {
                return Err(OutputError::at(path)(io::Error::other("two files have that name")));
            }
            let recorded = std::fs::read_to_string(record_of(path)).unwrap_or_default();
            let mut record = checksum(bytes) + "\n";
            check_replaceable(path, inputs, || {
                let found = checksum_of_file(path)?;
                let is_known = record.contains(&found) || recorded.contains(&found);
                // The old file must stay known, in case this run is interrupted before replacing it.
                record += &found;
                Ok(is_known)
            })?;
            records.push(record);
        }
        let mut replacement = Replacement::default();
        for ((path, _), record) in self.0.iter().zip(records) {
            replacement.add(folder_of(path), record_of(path), record.as_bytes())?;
        }
        for (path, bytes) in &self.0 {
            replacement.add(folder_of(path), path.clone(), bytes)?;
        }
        replacement.commit()?;
        Ok(self.0.into_iter().map(|(path, _)| path).collect())
    }
}

fn record_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    folder_of(path).join(RECORDS).join(name).with_added_extension("sha256")
}

/// Refuses to write where something would be lost. `is_ours` is asked whether Groundwork wrote the
/// file that is there, just as it is now.
pub(crate) fn check_replaceable(
    path: &Path,
    inputs: &Inputs,
    is_ours: impl FnOnce() -> io::Result<bool>,
) -> Result<(), OutputError> {
    // This does not follow links, so a link to nothing is in the way too.
    let Ok(found) = path.symlink_metadata() else { return Ok(()) };
    if found.is_file() || path.is_file() {
        if inputs.contains(path) {
            return Err(OutputError::IsInput(path.into()));
        }
        if found.is_file() && (found.len() == 0 || is_ours().map_err(OutputError::at(path))?) {
            return Ok(());
        }
    }
    Err(OutputError::Occupied(path.into()))
}

/// SHA-256, in hexadecimal.
pub(crate) fn checksum(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub(crate) fn checksum_of_file(path: &Path) -> io::Result<String> {
    let mut file = open_file(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hexadecimal(&hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
