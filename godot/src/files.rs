//! The project's files, on disk or in an exported game's pack, from any thread.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use godot::classes::file_access::ModeFlags;
use godot::classes::{ConfigFile, FileAccess, Os, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use groundwork_core::{Files, Seekable};
use parking_lot::Mutex;

/// Reads through `FileAccess`, and remembers what was asked for.
pub struct ProjectFiles {
    folder: String,
    /// With the times they had then.
    asked_for: Mutex<BTreeMap<String, Stamp>>,
}

/// When a file was last changed, if it is there.
type Stamp = Option<u64>;

impl Default for ProjectFiles {
    /// Relative paths start at `res://`.
    fn default() -> Self {
        Self { folder: "res://".into(), asked_for: Mutex::default() }
    }
}

impl ProjectFiles {
    /// Relative paths start in the folder of `file`, which is given in full.
    pub fn beside(file: &str) -> Self {
        Self { folder: GString::from(file).get_base_dir().to_string(), ..Self::default() }
    }

    /// The whole path of a file. The inspector stores a chosen one as `uid://…`.
    pub fn locate(&self, path: &str) -> String {
        let path = GString::from(path);
        let ids = ResourceUid::singleton();
        if path.begins_with("uid://") && ids.has_id(ids.text_to_id(&path)) {
            ids.get_id_path(ids.text_to_id(&path)).to_string()
        } else if path.is_absolute_path() {
            path.to_string()
        } else {
            GString::from(&self.folder).path_join(&path).simplify_path().to_string()
        }
    }

    /// Whether any file has been changed, made or removed since it was asked for.
    pub fn have_changed(&self) -> bool {
        self.asked_for.lock().iter().any(|(path, then)| stamp(path) != *then)
    }

    /// The whole path of each file that has been asked for.
    pub fn asked_for(&self) -> Vec<String> {
        self.asked_for.lock().keys().cloned().collect()
    }

    /// A warning for each file that no export can hold.
    pub fn export_warnings(&self) -> Vec<String> {
        let outside =
            self.asked_for().into_iter().filter(|path| !is_in_project(path) && exists(path));
        outside
            .map(|path| format!("{path} is outside the project, so an exported game will lack it"))
            .collect()
    }

    fn access(&self, path: &str) -> io::Result<Gd<FileAccess>> {
        let path = self.locate(path);
        self.asked_for.lock().insert(path.clone(), stamp(&path));
        if !exists(&path) {
            let cause = format!("there is no file {path}{}", export_advice(&path));
            return Err(io::Error::new(io::ErrorKind::NotFound, cause));
        }
        FileAccess::open(&path, ModeFlags::READ).ok_or_else(|| {
            io::Error::other(format!("cannot open {path}: {:?}", FileAccess::get_open_error()))
        })
    }
}

impl Files for ProjectFiles {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Reader(self.access(path)?)))
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut file = self.access(path)?;
        let length = file.get_length();
        if length > limit {
            let cause = format!("it is larger than {limit} bytes");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        Ok(file.get_buffer(length as i64).to_vec())
    }

    fn open_seekable(&self, path: &str) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(Reader(self.access(path)?)))
    }
}

struct Reader(Gd<FileAccess>);

// SAFETY: a reader holds the only reference to its file, which Godot does not tie to a thread.
unsafe impl Send for Reader {}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.0.get_length().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.0.get_position().checked_add_signed(offset),
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;
        // Past the end there is nothing to read, and Godot would log an error.
        let end = self.0.get_length();
        self.0.seek(position.min(end));
        Ok(position)
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.0.get_length().saturating_sub(self.0.get_position());
        let bytes = self.0.get_buffer(left.min(buffer.len() as u64) as i64);
        bytes.as_slice().read(buffer)
    }
}

/// The end of a message about a missing file, if an export may have left it out.
pub fn export_advice(path: &str) -> &'static str {
    if is_imported(path) {
        ", only its imported form: in the Import dock, import it as \"Keep File (exported as is)\""
    } else if is_in_project(path) && !Os::singleton().has_feature("editor") {
        ": if the project has it, add it to the export preset's filter for non-resource files"
    } else {
        ""
    }
}

pub fn is_in_project(path: &str) -> bool {
    path.starts_with("res://") && !path.starts_with("res://../")
}

pub fn exists(path: &str) -> bool {
    // Godot logs an error when asked about an id that it does not know.
    !path.starts_with("uid://") && FileAccess::file_exists(path)
}

fn stamp(path: &str) -> Stamp {
    exists(path).then(|| FileAccess::get_modified_time(path))
}

/// Whether an export would take what Godot made of the file, and not the file.
pub fn is_imported(path: &str) -> bool {
    let path = format!("{path}.import");
    let mut settings = ConfigFile::new_gd();
    exists(&path)
        && settings.load(&path) == Error::OK
        && settings.has_section_key("remap", "importer")
        && settings.get_value("remap", "importer") != "keep".to_variant()
}
