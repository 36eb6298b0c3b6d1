//! Writes files beside their places, and moves them in only once all are whole.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tempfile::TempDir;

use super::OutputError;

const PREFIX: &str = ".groundwork-tmp-";
const LOCK: &str = "lock";

/// How often a stage is made again when another run has just cleared it.
const ATTEMPTS: usize = 8;

/// A temporary folder. Its lock, which the system releases when a process dies, shows that it is in use.
pub(crate) struct TemporaryFolder {
    // Closed first, since Windows keeps a folder that holds an open file.
    _lock: File,
    folder: TempDir,
    files: AtomicU64,
}

impl TemporaryFolder {
    /// Creates `parent` if need be, and clears what interrupted runs have left there.
    pub(crate) fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        clear_abandoned(parent);
        for _ in 0..ATTEMPTS {
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
            let path = folder.path().join(LOCK);
            let lock = match File::create(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                created => created?,
            };
            // Where a file system has no locks, no other run can take this one either.
            _ = lock.lock();
            if path.exists() {
                return Ok(Self { _lock: lock, folder, files: AtomicU64::new(0) });
            }
        }
        Err(io::Error::other("its temporary folder keeps being removed"))
    }

    /// A path in the stage that nothing else has.
    pub(crate) fn new_path(&self) -> PathBuf {
        self.folder.path().join(self.files.fetch_add(1, Relaxed).to_string())
    }

    /// Writes a file through to the disk, and returns where it is.
    pub(crate) fn put(&self, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.new_path();
        let mut file = File::create(&path)?;
        file.write_all(bytes)?;
        file.sync_all().map(|()| path)
    }
}

/// Removes the stages whose runs have ended. One that cannot be removed does no harm.
pub(crate) fn clear_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_stage = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_stage
            && let Ok(lock) =
                File::options().append(true).create(true).open(entry.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Files that take their places together.
#[derive(Default)]
pub(crate) struct Replacement {
    stages: BTreeMap<PathBuf, TemporaryFolder>,
    moves: Vec<Move>,
}

struct Move {
    from: PathBuf,
    to: PathBuf,
    /// Where the file that it replaces is kept until all have moved.
    backup: PathBuf,
}

impl Replacement {
    /// Writes a file in a stage in `folder`, which is on the same disk as `path`.
    pub(crate) fn add(
        &mut self,
        folder: &Path,
        path: PathBuf,
        bytes: &[u8],
    ) -> Result<(), OutputError> {
        let stage = match self.stages.entry(folder.into()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(TemporaryFolder::new(folder).map_err(OutputError::at(folder))?)
            }
        };
        let from = stage.put(bytes).map_err(OutputError::at(&path))?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to keep.
            _ = fs::set_permissions(&from, old.permissions());
        }
        self.moves.push(Move { from, to: path, backup: stage.new_path() });
        Ok(())
    }

    /// Moves the files in, in order. If one cannot be, those before it are put back.
    pub(crate) fn commit(self) -> Result<(), OutputError> {
        for (done, step) in self.moves.iter().enumerate() {
            let is_last = done + 1 == self.moves.len();
            if let Err(cause) = step.make(!is_last) {
                self.moves[..done].iter().rev().for_each(Move::undo);
                return Err(OutputError::at(&step.to)(cause));
            }
        }
        Ok(())
    }
}

impl Move {
    fn make(&self, keeps_backup: bool) -> io::Result<()> {
        fs::create_dir_all(folder_of(&self.to))?;
        // A second name costs no room, but not every file system has them.
        if keeps_backup && self.to.exists() && fs::hard_link(&self.to, &self.backup).is_err() {
            fs::copy(&self.to, &self.backup)?;
        }
        fs::rename(&self.from, &self.to)
    }

    fn undo(&self) {
        _ = if self.backup.exists() {
            fs::rename(&self.backup, &self.to)
        } else {
            fs::remove_file(&self.to)
        };
    }
}

/// Writes one file whole or not at all, over whatever is there.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::default();
    let written = replacement.add(folder_of(path), path.into(), bytes);
    written.and_then(|()| replacement.commit()).map_err(|error| match error {
        OutputError::Io { cause, .. } => cause,
        other => io::Error::other(other),
    })
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    #[test]
    fn a_file_that_cannot_take_its_place_puts_the_others_back() {
        let folder = TempDir::new().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("old"), "before").unwrap();
        let mut replacement = Replacement::default();
        for name in ["old", "new", "blocked"] {
            replacement.add(folder.path(), path(name), b"after").unwrap();
        }
        fs::create_dir_all(path("blocked/inner")).unwrap();
        assert!(replacement.commit().unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read(path("old")).unwrap(), b"before");
        assert_eq!(names(folder.path()), ["blocked", "old"]);
    }

    #[test]
    fn an_abandoned_stage_is_cleared_and_one_in_use_is_not() {
        let folder = TempDir::new().unwrap();
        let in_use = TemporaryFolder::new(folder.path()).unwrap();
        let kept = in_use.put(b"half a file").unwrap();
        let abandoned = folder.path().join(format!("{PREFIX}abc123"));
        fs::create_dir(&abandoned).unwrap();
        fs::write(abandoned.join("0"), "half a file").unwrap();
        replace(&folder.path().join("a"), b"whole").unwrap();
        assert!(kept.exists() && !abandoned.exists());
    }
}
