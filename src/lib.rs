//! Generates finished Kubernetes controllers in the style of the OpenStack Resource Controller.
//!
//! Data flows one way, and only the two ends touch the disk: a [`config::Config`] and the
//! [`catalog`] make a [`model::Crate`]; [`render`] makes [`output::Files`] of that; the [`writer`]
//! merges those into a folder.

pub mod api;
pub mod catalog;
pub mod cli;
pub mod config;
pub mod derive;
pub mod model;
pub mod naming;
pub mod output;
mod parallel;
pub mod problem;
pub mod render;
mod text;
pub mod writer;

use catalog::Catalog;
use config::Config;
use problem::Problems;
use render::engine::Templates;

/// A crate, decided and rendered.
#[derive(Debug)]
pub struct Generated {
    /// What was decided.
    pub model: model::Crate,
    /// Every file but `orc.toml`, `orc.lock` and those under `.orc/`.
    pub files: output::Files,
}

/// Renders the crate that `config` describes, in memory. `catalog` is the built-in one, or the one
/// that is inferred from the crate's OpenAPI document.
pub fn generate(
    catalog: &Catalog,
    config: &Config,
    templates: &Templates,
) -> Result<Generated, Problems> {
    let model = model::build(catalog, config)?;
    let files = render::render(&model, templates)?;
    Ok(Generated { model, files })
}
