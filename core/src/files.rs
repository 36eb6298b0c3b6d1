//! Where the files that a recipe or a model names come from.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

/// The largest file that [`Files::open_seekable`] holds in memory: 1 GiB.
const MAX_HELD_BYTES: u64 = 1 << 30;

/// An open file whose parts can be read in any order.
pub trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// Gives the bytes of named files. An engine implements it to read from its own packs.
pub trait Files: Sync {
    /// Opens a file by the path that names it. One that is not there is [`io::ErrorKind::NotFound`].
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// Reads a whole file, and refuses one of more than `limit` bytes.
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(too_large(limit));
        }
        Ok(bytes)
    }

    /// Opens a file of which only a part may be needed. Unless this is overridden, all of it is read.
    fn open_seekable(&self, path: &str) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(Cursor::new(self.read(path, MAX_HELD_BYTES)?)))
    }
}

/// Files on disk. A relative path starts at this folder; others may lead anywhere.
#[derive(Clone, Debug, Default)]
pub struct Folder(pub PathBuf);

impl Files for Folder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(open_file(&self.0.join(path))?))
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.0.join(path);
        if open_file(&path)?.metadata()?.len() > limit {
            return Err(too_large(limit));
        }
        std::fs::read(path)
    }

    fn open_seekable(&self, path: &str) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(open_file(&self.0.join(path))?))
    }
}

/// Refuses a pipe or a device, which has no size and may have no end.
pub(crate) fn open_file(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    File::open(path)
}

fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {limit} bytes"))
}
