//! Tells cargo which folders are compiled into the generator, so that it notices new files.

use std::path::Path;

/// `cargo package` leaves out `runtime/`, which is a package of its own, but follows this link.
const RUNTIME_LINK: &str = "embedded/runtime-src";

fn main() {
    for folder in ["catalog", "templates", RUNTIME_LINK] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if !Path::new(RUNTIME_LINK).is_dir() {
        println!(
            "cargo::error={RUNTIME_LINK} must be a symbolic link to runtime/src, but was checked \
             out as a plain file; clone again with `git clone -c core.symlinks=true`"
        );
    }
}
