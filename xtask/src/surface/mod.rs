//! Guards the Rust API of the last release.
//!
//! [`freeze`] turns a release's rustdoc JSON into the witness in `tests/compat/surface/`: a crate
//! that compiles only while each public item is as it was. [`check`] judges the two things that the
//! compiler cannot, namely cargo features and the marking of new types.

mod cargo;
mod inventory;
mod library;
mod package;
mod syntax;
#[cfg(test)]
mod tests;
mod witness;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use self::cargo::stand_in_for_rustdoc;
use self::inventory::Inventory;
use self::package::Package;
use crate::Result;

const WITNESS: &str = "tests/compat/surface";
const INVENTORY: &str = "inventory.json";

/// Writes the witness of the release whose source is in the folder `release`.
pub fn freeze(release: &Path) -> Result<ExitCode> {
    let release = &std::path::absolute(release)?;
    let target = cargo::target_folder(&repository())?;
    let libraries = cargo::document(release, &target)?;
    let mut package = Package::new(&libraries)?;
    package.settle(release, &target)?;

    let folder = repository().join(WITNESS);
    package.write(&folder, Path::new("../../.."), "[lints]\nworkspace = true")?;
    let inventory = serde_json::to_string_pretty(&Inventory::of(&libraries))?;
    fs::write(folder.join(INVENTORY), inventory + "\n")?;
    println!("wrote {WITNESS}");
    Ok(ExitCode::SUCCESS)
}

/// Compares today's features and types with the release's inventory.
pub fn check() -> Result<ExitCode> {
    let root = repository();
    let text = fs::read_to_string(root.join(WITNESS).join(INVENTORY))
        .map_err(|error| format!("{WITNESS}/{INVENTORY}: {error}"))?;
    let release: Inventory = serde_json::from_str(&text)?;
    let today = cargo::document(&root, &cargo::target_folder(&root)?)?;

    let faults = release.faults(&today);
    for fault in &faults {
        eprintln!("error: {fault}");
    }
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}
