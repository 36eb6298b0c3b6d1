//! Programs written for the first release still run, and the files that it stored still open.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::c::C_FLAGS;
use super::cpp::CPP_FLAGS;
use crate::package;
use crate::shell::{Run, scratch, sources};
use crate::tools::native::{self, SANITIZERS};

const BROKEN: &str = "a stored file must open, and a program must run unless CHANGELOG.md says how to \
                      upgrade it";

pub fn run() -> Result<()> {
    crate::tasks::in_turn(
        &[
            ("c program and stored files", c_program),
            ("c++ program", cpp_program),
            ("unloading", unloading),
        ],
        &[],
    )
}

fn sdk() -> Result<PathBuf> {
    let sdk = scratch("released")?;
    package::c_sdk(&sdk)?;
    Ok(sdk)
}

/// It sees only the released header, and runs with today's library.
fn c_program() -> Result<()> {
    let sdk = sdk()?;
    let program = sdk.join("program");
    let mut build = native::c(&format!("{C_FLAGS} {SANITIZERS}"), &program)?;
    build.args(sources(&["tests/released/c"], &["c"])?).args(native::shared_link(&sdk));
    build.run().context(BROKEN)?;
    native::program(&program, &sdk).arg(&sdk).run().context(BROKEN)
}

/// The wrapper is compiled into a program, so this one is built with today's.
fn cpp_program() -> Result<()> {
    let sdk = sdk()?;
    let program = sdk.join("program");
    let mut build = native::cpp(CPP_FLAGS, &program)?;
    build.arg("-I").arg(sdk.join("include")).arg("tests/released/program.cpp");
    build.args(native::shared_link(&sdk)).run().context(BROKEN)?;
    native::program(&program, &sdk).arg(&sdk).run().context(BROKEN)
}

fn unloading() -> Result<()> {
    let sdk = sdk()?;
    let program = sdk.join("program");
    let mut build = native::c(C_FLAGS, &program)?;
    build.arg("-I").arg(sdk.join("include")).arg("tests/released/unload.c");
    build.args(
        native::system_libraries(std::env::consts::OS).iter().map(|name| format!("-l{name}")),
    );
    build.run()?;
    let library = sdk.join("lib").join(package::shared_library("groundwork"));
    native::program(&program, &sdk).arg(library).run()
}
