//! Turns the model into files. Nothing is decided here.

mod context;
pub mod engine;
mod own_status;
mod provider;
mod rust;
mod test_context;

use crate::naming;
use crate::output::Files;
use crate::problem::{Problem, Problems};
use crate::stages::model::{Crate, Kind};

/// Every file of the crate, its copy of the runtime included.
pub fn render(model: &Crate, templates: &engine::Templates) -> Result<Files, Problems> {
    let mut files = engine::render(templates, context::Root::new(model)?)?;
    let ignored = model.kinds.iter().filter_map(|kind| ignored_operations(kind, &files));
    let problems: Vec<_> = ignored.collect();
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    if model.runtime_path.is_none() {
        files.extend(engine::runtime_files());
    }
    Ok(files)
}

/// An actuator template from before `operations` would call a usual collection in their place.
fn ignored_operations(kind: &Kind, files: &Files) -> Option<Problem> {
    kind.collection.stated.as_ref()?;
    let path = format!("src/kinds/{}/actuator.rs", naming::snake(kind.name()));
    let actuator = files.get(&path).filter(|file| !file.text.contains(".operations("));
    actuator.map(|_| {
        Problem::new(format!("the template of {path} does not use these operations"))
            .help("bring your override up to date; `orc-scaffold templates export` gives today's")
            .at(["kinds", kind.name(), "operations"])
    })
}
