//! The command line, tested through the real binary.

mod actions;
mod branches;
mod browse;
mod changes;
mod check;
#[cfg(unix)]
mod company;
mod costs;
mod custom;
mod ecosystem;
mod exports;
mod fallbacks;
mod fields;
mod git;
mod go;
mod graph;
mod histories;
mod input;
mod logins;
mod manifests;
mod merges;
mod newcomers;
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
mod versions;
