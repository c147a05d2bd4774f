//! Maintenance tasks for this repository: `cargo xtask --help`.

mod catalog;
mod layout;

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
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Catalog { check: true } => catalog::check(),
        Task::Catalog { check: false } => catalog::refresh(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
