//! The platforms that packages are made for, and how each names its files.

use std::env::consts::ARCH;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Os {
    Linux,
    Windows,
    Macos,
}

impl Os {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Macos => "macos",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Platform {
    pub os: Os,
    pub arch: &'static str,
}

impl Platform {
    pub const LINUX: Self = Self { os: Os::Linux, arch: "x86_64" };
    pub const LINUX_ARM: Self = Self { os: Os::Linux, arch: "aarch64" };
    pub const WINDOWS: Self = Self { os: Os::Windows, arch: "x86_64" };
    /// One file for both processors, because an exported app keeps its libraries in one folder.
    pub const MACOS: Self = Self { os: Os::Macos, arch: "universal" };
    pub const RELEASED: [Self; 4] = [Self::LINUX, Self::LINUX_ARM, Self::WINDOWS, Self::MACOS];

    pub const HOST: Self = if cfg!(target_os = "macos") {
        Self::MACOS
    } else {
        Self { os: if cfg!(windows) { Os::Windows } else { Os::Linux }, arch: ARCH }
    };

    /// The system's name, with the processor's where that is not the usual one.
    pub fn short_name(self) -> String {
        if self == Self::LINUX_ARM { self.to_string() } else { self.os.name().into() }
    }

    /// Rust's targets, when it is built from Linux.
    pub fn targets(self) -> &'static [&'static str] {
        match self.os {
            Os::Linux if self == Self::LINUX_ARM => &["aarch64-unknown-linux-gnu"],
            Os::Linux => &["x86_64-unknown-linux-gnu"],
            Os::Windows => &["x86_64-pc-windows-gnu"],
            Os::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    pub fn shared_library(self, name: &str) -> String {
        match self.os {
            Os::Linux => format!("lib{name}.so"),
            Os::Windows => format!("{name}.dll"),
            Os::Macos => format!("lib{name}.dylib"),
        }
    }

    /// Windows has none: MSVC cannot link what MinGW builds.
    pub fn static_library(self) -> Option<&'static str> {
        (self.os != Os::Windows).then_some("libgroundwork.a")
    }

    /// What a program links in place of the shared library.
    pub fn import_library(self) -> Option<&'static str> {
        (self.os == Os::Windows).then_some("groundwork.dll.lib")
    }

    pub fn command(self) -> &'static str {
        if self.os == Os::Windows { "groundwork.exe" } else { "groundwork" }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.os.name(), self.arch)
    }
}
