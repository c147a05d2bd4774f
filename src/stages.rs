//! The generator proper: from settings to files in memory.
//!
//! These modules are private, so their types can grow. The public modules of the same names are
//! [`compat`](crate::compat)'s, which is why these are mounted here and not in the crate's root.

#[path = "api/mod.rs"]
pub mod api;
#[path = "catalog/mod.rs"]
pub mod catalog;
#[path = "config/mod.rs"]
pub mod config;
#[path = "derive/mod.rs"]
pub mod derive;
#[path = "model/mod.rs"]
pub mod model;
#[path = "render/mod.rs"]
pub mod render;

use std::collections::BTreeSet;

use self::catalog::Catalog;
use self::config::Config;
use self::model::Fallbacks;
use self::render::engine::Templates;
use crate::output::Files;
use crate::problem::Problems;

/// A crate, decided and rendered.
#[derive(Debug)]
pub struct Generated {
    /// What was decided.
    pub model: model::Crate,
    /// Every file but `orc.toml`, `orc.lock` and those under `.orc/`.
    pub files: Files,
    /// The paths of those that are programs.
    pub executable: BTreeSet<String>,
    /// What is amiss in the folders of templates.
    pub warnings: Vec<String>,
}

/// Renders the crate that `config` describes, in memory. `catalog` is the built-in one, or the one
/// that is inferred from the crate's OpenAPI document.
pub fn generate(
    catalog: &Catalog,
    config: &Config,
    templates: &Templates,
) -> Result<Generated, Problems> {
    generate_with(catalog, config, templates, &mut Fallbacks::default())
}

/// Like [`generate`]. `fallbacks` says what the crate may do without, and learns what it does.
pub fn generate_with(
    catalog: &Catalog,
    config: &Config,
    templates: &Templates,
    fallbacks: &mut Fallbacks,
) -> Result<Generated, Problems> {
    let (model, output) = fallbacks.build(catalog, config, |it| render::render(it, templates))?;
    let render::engine::Output { files, executable, warnings } = output;
    Ok(Generated { model, files, executable, warnings })
}
