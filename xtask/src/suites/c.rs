//! The C test host and the C example.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::package;
use crate::shell::{Run, scratch, sources};
use crate::tools::native::{self, SANITIZERS};

pub const C_FLAGS: &str = "-std=c11 -Wall -Wextra -Wpedantic -Werror";

pub fn run() -> Result<()> {
    let sdk = scratch("c")?;
    package::c_sdk(&sdk)?;

    let tests = sdk.join("tests");
    let mut build = native::c(&format!("{C_FLAGS} {SANITIZERS}"), &tests)?;
    build.arg("-I").arg(sdk.join("include")).args(sources(&["tests/c"], &["c"])?);
    build.args(native::static_link(&sdk)).run()?;
    native::program(&tests, &sdk).arg(&sdk).run()?;

    with_shared_library(&sdk, "tests/limits.c")?.run()?;

    example(&sdk, "ground", "y = 3.00, and 0.00 under the deck; 1 of 2 from the cache")?;
    example(&sdk, "sampled_ground", "y = 1.00, then 1.00; 1 of 2 from the cache")?;
    example(&sdk, "site", "0 problems; the spawn stands on the terrain")?;
    example(&sdk, "world", "5 tiles loaded, 0 failed")
}

fn with_shared_library(sdk: &Path, source: &str) -> Result<Command> {
    let program = sdk.join("program");
    let mut build = native::c(C_FLAGS, &program)?;
    build.arg("-I").arg(sdk.join("include")).arg(source);
    build.args(native::shared_link(sdk)).run()?;
    Ok(native::program(&program, sdk))
}

/// Checks the last line that an example prints.
fn example(sdk: &Path, name: &str, expected: &str) -> Result<()> {
    let printed = with_shared_library(sdk, &format!("examples/c/{name}.c"))?.read()?;
    ensure!(printed.lines().last() == Some(expected), "the example {name} printed {printed:?}");
    Ok(())
}
