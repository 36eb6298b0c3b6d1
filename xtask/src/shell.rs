//! Running programs and moving files.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub trait Run {
    /// Runs with the output on screen, and fails if the program does.
    fn run(&mut self) -> Result<()>;
    /// Runs and returns the standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status =
            self.status().with_context(|| format!("cannot start {:?}", self.get_program()))?;
        ensure!(status.success(), "{:?} failed: {status}", self.get_program());
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {:?}", self.get_program()))?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(
            output.status.success(),
            "{:?} failed: {}\n{text}",
            self.get_program(),
            output.status
        );
        Ok(text)
    }
}

/// A command whose first arguments are the words of `arguments`.
pub fn command(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace());
    command
}

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command(env!("CARGO"), arguments);
    // Build scripts that watch these would run again whenever cargo is not called through xtask.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    // On Windows npm is a batch file.
    let suffixes: &[_] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| {
        let mut paths = suffixes.iter().map(|suffix| folder.join(format!("{program}{suffix}")));
        paths.find(|path| path.is_file())
    })
}

/// A relative path with forward slashes on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

pub fn target_folder() -> Result<PathBuf> {
    Ok(std::path::absolute(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))?)
}

/// An empty folder for the files of one task.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let task = std::env::var_os(crate::tasks::NAME_VARIABLE).unwrap_or_default();
    let folder = target_folder()?.join("xtask").join(task).join(name);
    empty_folder(&folder)?;
    Ok(folder)
}

pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Every file under a folder, sorted, without the hidden ones.
pub fn files_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let folder = folder.as_ref();
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            files.extend(files_in(entry.path())?)
        } else {
            files.push(entry.path())
        }
    }
    files.sort();
    Ok(files)
}

/// The files under some folders that have one of some extensions.
pub fn sources(folders: &[&str], extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = folders.iter().map(files_in).collect::<Result<Vec<_>>>()?.concat();
    files.retain(|file| {
        extensions.iter().any(|&extension| file.extension() == Some(extension.as_ref()))
    });
    Ok(files)
}

/// Copies a file into a folder, which it creates.
pub fn copy_into(file: impl AsRef<Path>, folder: &Path) -> Result<()> {
    let file = file.as_ref();
    fs::create_dir_all(folder)?;
    let copy = folder.join(file.file_name().context("a file has a name")?);
    fs::copy(file, copy).with_context(|| format!("cannot copy {}", file.display()))?;
    Ok(())
}

pub fn copy_tree(from: impl AsRef<Path>, to: &Path) -> Result<()> {
    for file in files_in(&from)? {
        let inner = file.strip_prefix(&from)?.parent().unwrap_or(Path::new(""));
        copy_into(&file, &to.join(inner))?;
    }
    Ok(())
}

/// Waits until no other task holds the lock of this name, and holds it until the file is dropped.
pub fn lock(name: &str) -> Result<fs::File> {
    let folder = target_folder()?.join("xtask/locks");
    fs::create_dir_all(&folder)?;
    let file = fs::File::create(folder.join(name))?;
    file.lock()?;
    Ok(file)
}
