//! Runs the real command, each test in a folder of its own.

mod bundle;
mod city;
mod heightmap;
mod keeping;
mod library;
mod preview;
mod problems;
mod publish;
mod scan;
mod site;
mod vrata_server;
mod world;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

struct Sandbox(PathBuf);

impl Sandbox {
    fn new(name: &str) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    /// All but the folder of checksums.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != ".groundwork");
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_groundwork"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Demands an exit status, and returns the standard output and error.
    fn run(&self, arguments: &str, status: i32) -> [String; 2] {
        let output = self.command(arguments).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}: {texts:?}");
        texts
    }

    fn refuses(&self, arguments: &str, words: &str) {
        let [printed, error] = self.run(arguments, 2);
        assert!(printed.is_empty() && error.contains(words), "{arguments}: {printed}{error}");
    }
}

/// The width, height and number of frames of a PNG.
fn picture_size(file: &[u8]) -> [u32; 3] {
    let reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let info = reader.info();
    [info.width, info.height, info.animation_control.map_or(1, |control| control.num_frames)]
}
