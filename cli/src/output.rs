//! What a command prints and writes.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use groundwork_core::terrain::Heightfield;
use groundwork_core::{Inputs, Outputs, Problem};

/// How a command that ran to its end judges its input.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Sound,
    Faulty,
    /// It met an error, and has reported that itself.
    Failed,
}

impl Verdict {
    pub fn of(problems: &[Problem]) -> Self {
        if problems.iter().all(|problem| problem.is_warning) { Self::Sound } else { Self::Faulty }
    }
}

/// Prints a line of the result. A reader that has left is no reason to stop the work.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}

/// Prints a line on standard error, where a failure could not be reported.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Escapes control characters, since a stranger's text may reach a terminal.
pub fn printable(text: impl Display) -> String {
    let escape = |letter: char| match letter.is_control() {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.to_string().chars().map(escape).collect()
}

/// A count and its noun, such as "2 files".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes a command's files together, and says so.
pub fn write(outputs: Outputs, inputs: &Inputs) -> Result<()> {
    outputs.write(inputs)?.iter().try_for_each(|path| wrote(path))
}

pub fn write_one(path: &Path, bytes: Vec<u8>, inputs: &Inputs) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.add(path, bytes);
    write(outputs, inputs)
}

/// Prints each problem on standard error, and judges them.
pub fn report(problems: &[Problem]) -> Verdict {
    for problem in problems {
        note(format_args!("{}: {problem}", if problem.is_warning { "warning" } else { "problem" }));
    }
    Verdict::of(problems)
}

pub fn wrote(path: &Path) -> Result<()> {
    print(format_args!("Wrote {}", path.display()))
}

/// What a heightmap's file may not keep, and whatever imports it will ask for.
pub fn measures(field: &Heightfield) -> String {
    let columns = field.columns();
    let rows = field.rows();
    let cell_size = field.cell_size();
    let [low, high] = field.height_range().map(|y| y as f32);
    format!("{columns} × {rows} samples, {cell_size} m apart, with heights from {low} to {high} m")
}
