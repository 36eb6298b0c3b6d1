//! Runs Windows programs on Linux.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::{cache_folder, mingw, system};
use crate::shell::{Run, command};

/// A private Wine, which is stopped when this is dropped.
pub struct Wine {
    wine: PathBuf,
    server: PathBuf,
    prefix: PathBuf,
}

impl Wine {
    pub fn start() -> Result<Self> {
        let wine = Self {
            wine: system("wine", "wine wine64")?,
            server: system("wineserver", "wine wine64")?,
            prefix: cache_folder()?.join("wine"),
        };
        std::fs::create_dir_all(&wine.prefix)?;
        // Wine's own services would otherwise start with a test, and hold its output open.
        for mut starter in [
            wine.with_settings(&wine.server, "--persistent"),
            wine.with_settings(&wine.wine, "wineboot"),
        ] {
            starter.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        }
        let stand_in = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !stand_in.exists() {
            command(mingw()?, "-shared tests/windows/bcryptprimitives.c -o").arg(stand_in).run()?;
        }
        Ok(wine)
    }

    pub fn program(&self, program: &Path) -> Command {
        let mut wine = self.with_settings(&self.wine, "");
        wine.arg(program);
        wine
    }

    fn with_settings(&self, program: &Path, arguments: &str) -> Command {
        let mut command = command(program, arguments);
        command.env("WINEPREFIX", &self.prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        // No window, and no offer to download .NET or a browser.
        command
            .env_remove("DISPLAY")
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        _ = self.with_settings(&self.server, "--kill").status();
    }
}
