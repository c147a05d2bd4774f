//! Maintenance tasks for this repository: `cargo xtask --help`.

mod catalog;
mod layout;
mod surface;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Maintenance tasks for this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Distil OpenStack's OpenAPI documents into catalog/facts/
    Catalog {
        /// Write nothing, and exit with 1 if the files are out of date
        #[arg(long)]
        check: bool,
    },
    /// Guard the Rust API of the last release
    #[group(required = true, multiple = false)]
    Surface {
        /// Exit with 1 if a feature gives less than it did, or a new public type cannot grow
        #[arg(long)]
        check: bool,
        /// Write tests/compat/surface/ from the source of a release
        #[arg(long, value_name = "FOLDER")]
        freeze: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let outcome = surface::stand_in_for_rustdoc().unwrap_or_else(|| match Task::parse() {
        Task::Catalog { check: true } => catalog::check(),
        Task::Catalog { check: false } => catalog::refresh(),
        Task::Surface { freeze: Some(release), .. } => surface::freeze(&release),
        Task::Surface { freeze: None, .. } => surface::check(),
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
