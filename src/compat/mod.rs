//! The library as release 0.1 exported it. Nothing outside this module uses it.
//!
//! A struct whose fields are all public cannot gain one. So the generator works on the private types
//! of [`stages`], and this module keeps the old ones at their old paths, in two ways:
//!
//! - A type that has not had to change is re-exported. It must stay as it is.
//! - Any other is a *view*: a struct with 0.1's fields, which converts from and to the real type.
//!   The old functions convert their arguments, call the real function, and convert its result.
//!
//! To let a re-exported struct grow, replace its `pub use` with a [`view!`], and mark the fields of
//! other views that hold it with `as view`.

#![allow(missing_docs, reason = "hidden from the docs; the real items have the descriptions")]

#[macro_use]
mod view;

pub mod api;
pub mod catalog;
pub mod config;
pub mod model;
#[cfg(test)]
mod tests;

use self::view::View;
use crate::output::Files;
use crate::problem::Problems;
use crate::stages;
use crate::stages::render::engine::Templates;

pub mod render {
    use super::{Files, Problems, Templates, View, model, stages};

    pub mod engine {
        pub use crate::stages::render::engine::{Templates, render, runtime_files, to_yaml};
    }

    pub fn render(model: &model::Crate, templates: &Templates) -> Result<Files, Problems> {
        Ok(stages::render::render(&model.real(), templates)?.files)
    }
}

#[derive(Debug)]
pub struct Generated {
    pub model: model::Crate,
    pub files: Files,
}

pub fn generate(
    catalog: &catalog::Catalog,
    config: &config::Config,
    templates: &Templates,
) -> Result<Generated, Problems> {
    let generated = stages::generate(&catalog.real(), &config.real(), templates)?;
    Ok(Generated { model: View::of(&generated.model), files: generated.files })
}
