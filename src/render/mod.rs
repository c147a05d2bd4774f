//! Turns the model into files. Nothing is decided here.

mod context;
pub mod engine;
mod rust;

use crate::output::Files;
use crate::problem::Problems;
use crate::stages::model::Crate;

/// Every file of the crate, its copy of the runtime included.
pub fn render(model: &Crate, templates: &engine::Templates) -> Result<Files, Problems> {
    let mut files = engine::render(templates, context::Root::new(model)?)?;
    if model.runtime_path.is_none() {
        files.extend(engine::runtime_files());
    }
    Ok(files)
}
