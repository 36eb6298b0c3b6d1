//! Keeps track of the files that some work has read.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Files, Folder, Seekable};

/// The files that some work was made from, and must not be written over. Its clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Inputs {
    /// Adds a file.
    pub fn add(&self, path: impl Into<PathBuf>) {
        self.0.lock().insert(path.into());
    }

    /// A [`Folder`] that adds each file which is read from it.
    pub fn folder(&self, path: &Path) -> impl Files + use<> {
        RecordingFolder { folder: Folder(path.into()), inputs: self.clone() }
    }

    /// Whether one of them is this file, under any name.
    pub(super) fn contains(&self, file: &Path) -> bool {
        let is_it = |input: &PathBuf| same_file::is_same_file(input, file).unwrap_or(false);
        // Opening a pipe could wait for ever.
        self.0.lock().iter().filter(|input| input.is_file()).any(is_it)
    }
}

struct RecordingFolder {
    folder: Folder,
    inputs: Inputs,
}

impl RecordingFolder {
    fn record(&self, path: &str) -> &Folder {
        self.inputs.add(self.folder.0.join(path));
        &self.folder
    }
}

impl Files for RecordingFolder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.record(path).open(path)
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.record(path).read(path, limit)
    }

    fn open_seekable(&self, path: &str) -> io::Result<Box<dyn Seekable>> {
        self.record(path).open_seekable(path)
    }
}
