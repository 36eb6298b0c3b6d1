//! Builds, tests and packages Groundwork. Run it as `cargo xtask`.

mod bench;
mod bindings;
mod demo;
mod fuzz;
mod gallery;
mod lint;
mod package;
mod shell;
mod soak;
mod suites;
mod tasks;
mod tools;

use anyhow::{Result, bail};

use crate::shell::Run;

const USAGE: &str = "usage: cargo xtask COMMAND

  demo [ARGUMENT...]  build and run the Godot demo; headless if there is no display
  test [SUITE...]     run every test, or the named suites
  sweep               run the Rust tests with every seed, where `test` tries a few
  lint [NAME...]      run the formatters' checks, the linters and the type checks
  bench [NAME...]     run the benchmarks beside their peers
  fuzz [TARGET...]    fuzz the readers and the C ABI
  soak [MINUTES]      stream, query and change scenes in Godot, and watch for leaks
  gallery [NAME...]   render the manual's pictures into docs/images
  package [--all]     write this platform's packages to dist/, or every platform's
  arm                 run the C tests and the command for ARM Linux, under QEMU
  unity-branch ZIP    commit Unity's package to this repository's branch upm
  join FOLDER         join every platform's zips into one for each engine, in dist/
  bindings            write the files that are generated from the ffi crate";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let called_from = std::env::current_dir()?;
    // Every path in this crate is relative to the workspace.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    match arguments[..] {
        ["demo", ref rest @ ..] => demo::run(rest),
        ["test", ref names @ ..] => suites::run(names),
        ["sweep"] => suites::rust_tests().env("GROUNDWORK_SWEEP", "1").run(),
        ["lint", ref names @ ..] => lint::run(names),
        ["bench", ref names @ ..] => bench::run(names),
        ["fuzz", ref names @ ..] => fuzz::run(names),
        ["soak", ref rest @ ..] => soak::run(rest),
        ["gallery", ref names @ ..] => gallery::run(names),
        ["package"] => package::for_this_platform("dist".as_ref()),
        ["package", "--all"] => package::for_all_platforms("dist".as_ref()),
        ["arm"] => suites::emulated::arm(),
        ["unity-branch", zip] => {
            package::unity_branch::commit(&called_from.join(zip), ".".as_ref())
        }
        ["join", folder] => package::zips::join(&called_from.join(folder), "dist".as_ref()),
        ["bindings"] => bindings::write(),
        _ => bail!("{USAGE}"),
    }
}
