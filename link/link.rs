//! The build script of each crate that ships: the linker's arguments that Cargo has no setting for.

use std::env;

/// `library` names the crate's shared library, if it has one.
pub fn configure(library: Option<&str>) {
    println!("cargo::rerun-if-env-changed=GROUNDWORK_GLIBC");
    if let Ok(prefix) = env::var("GROUNDWORK_GLIBC") {
        link_old_glibc(&prefix);
    }
    // Without a name of its own, a library is looked for at the path where it was linked.
    let naming = match (library, env::var("CARGO_CFG_TARGET_OS").as_deref()) {
        (Some(name), Ok("linux")) => format!("-Wl,-soname,lib{name}.so"),
        // Apple's compiler and a bare LLD both take this form.
        (Some(name), Ok("macos")) => format!("-install_name @rpath/lib{name}.dylib"),
        _ => return,
    };
    naming.split(' ').for_each(|argument| println!("cargo::rustc-link-arg-cdylib={argument}"));
}

/// A binary needs the glibc that it was linked against, so the tasks fetch an old one.
fn link_old_glibc(prefix: &str) {
    let sysroot = format!("{prefix}/x86_64-conda-linux-gnu/sysroot");
    pass(&format!("--sysroot={sysroot}"));
    // GCC would look beside itself first, and find the system's start files and libraries.
    pass(&format!("-B{sysroot}/usr/lib64"));
    pass(&format!("-L{prefix}/lib"));
    // A function that the old glibc lacks then fails the build, and not a player's launch.
    pass("-Wl,--no-undefined");
}

fn pass(argument: &str) {
    println!("cargo::rustc-link-arg={argument}");
}
