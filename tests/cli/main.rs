//! The command line, tested through the real binary.

mod browse;
mod changes;
mod check;
#[cfg(unix)]
mod costs;
mod custom;
mod fallbacks;
mod fields;
mod go;
mod histories;
mod input;
mod logins;
mod notices;
mod openapi;
#[cfg(unix)]
mod prompts;
mod regenerate;
#[cfg(unix)]
mod safety;
mod scaffold;
mod schemas;
mod several_files;
mod skipped;
mod support;
mod templates;
