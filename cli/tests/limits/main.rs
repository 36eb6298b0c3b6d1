//! Provokes each refusal in `docs/limits.md` with little memory, and holds the page to what is said.
//!
//! An allocation past the cap ends the program. The last limit printed is then the one at fault.

mod bundles;
mod generators;
mod models;
mod scans;
mod services;

use std::alloc::System;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

const PAGE: &str = include_str!("../../../docs/limits.md");
const CAP_BYTES: usize = 256 << 20;

#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, CAP_BYTES);

struct Row {
    limit: &'static str,
    figures: Vec<u64>,
    refusal: &'static str,
}

/// The rows that have not been checked yet, and what was wrong with the others.
struct Page {
    rows: Vec<Row>,
    faults: Vec<String>,
}

impl Page {
    fn read() -> Self {
        let tables = PAGE.split("| Limit | At most | The refusal says |").skip(1);
        let lines =
            tables.flat_map(|table| table.lines().skip(2).take_while(|line| !line.is_empty()));
        let row = |line: &'static str| {
            let cells = Vec::from_iter(line.split('|').map(str::trim));
            Row { limit: cells[1], figures: numbers(cells[2]), refusal: cells[3] }
        };
        Self { rows: lines.map(row).collect(), faults: Vec::new() }
    }

    /// The refusal must have the row's words and its first figure.
    fn check(&mut self, limit: &str, provoke: impl FnOnce() -> String) {
        self.check_derived(limit, |figures| figures[0], provoke);
    }

    /// For a refusal whose figure follows from those of the row.
    fn check_derived(
        &mut self,
        limit: &str,
        derive: fn(&[u64]) -> u64,
        provoke: impl FnOnce() -> String,
    ) {
        #[expect(clippy::explicit_write, reason = "what eprintln! captures is lost on an abort")]
        writeln!(std::io::stderr(), "{limit}").unwrap();
        let index = self.rows.iter().position(|row| row.limit == limit);
        let row = self.rows.remove(index.expect("the page has a row for each limit"));
        let (message, figure) = (provoke(), derive(&row.figures));
        let rest = row
            .refusal
            .split('…')
            .try_fold(&*message, |rest, words| Some(rest.split_once(words)?.1));
        // What was found comes first, and must not pass for the limit.
        let allowed = message.split_once(", but ").map_or(&*message, |halves| halves.1);
        if rest.is_none() || !numbers(allowed).contains(&figure) {
            self.faults
                .push(format!("{limit}: {:?} and {figure} are not in {message:?}", row.refusal));
        }
    }
}

fn numbers(text: &str) -> Vec<u64> {
    let text = text.replace(',', "");
    text.split(|each: char| !each.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

#[track_caller]
fn refusal<T>(result: Result<T, impl Display>) -> String {
    result.err().expect("it is refused").to_string()
}

/// A folder that is emptied each time, with files of zeros that take no memory to make.
fn folder_with(blanks: &[(&str, u64)]) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("limits");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in blanks {
        File::create(folder.join(name)).unwrap().set_len(*bytes).unwrap();
    }
    folder
}

/// The error of the real command. Only Linux caps another program's memory.
fn command_refusal(arguments: &str, blanks: &[(&str, u64)]) -> String {
    let program = env!("CARGO_BIN_EXE_groundwork");
    let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { program });
    if cfg!(target_os = "linux") {
        let script = format!("ulimit -v {} && exec \"$0\" \"$@\"", CAP_BYTES / 1024);
        command.args(["-c", &script, program]);
    }
    let output =
        command.args(arguments.split(' ')).current_dir(folder_with(blanks)).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// One test, since the cap is shared by all threads.
#[test]
fn each_limit_on_the_page_is_refused_under_a_memory_cap() {
    assert!(Vec::<u8>::new().try_reserve(CAP_BYTES).is_err(), "the cap does not hold");
    let mut page = Page::read();
    generators::recipes_and_heightmaps(&mut page);
    generators::sites(&mut page);
    generators::cities(&mut page);
    scans::scans(&mut page);
    services::worlds(&mut page);
    services::ground_and_finalizer(&mut page);
    models::reading(&mut page);
    models::writing(&mut page);
    models::previews(&mut page);
    bundles::budgets(&mut page);
    bundles::manifests(&mut page);
    folder_with(&[]);
    page.faults.extend(page.rows.iter().map(|row| format!("{}: nothing provokes it", row.limit)));
    assert!(page.faults.is_empty(), "{}", page.faults.join("\n"));
}
