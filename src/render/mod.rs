//! Turns the model into files. Nothing is decided here.

mod context;
pub mod engine;
mod header;
mod own_status;
mod provider;
mod rust;
mod test_context;

use self::engine::Output;
use crate::naming;
use crate::output::Files;
use crate::problem::{Problem, Problems};
use crate::stages::model::{Crate, Kind};

const UPDATE: &str =
    "bring your override up to date; `orc-scaffold templates export` gives today's";

/// Every file of the crate, its copy of the runtime included.
pub fn render(model: &Crate, templates: &engine::Templates) -> Result<Output, Problems> {
    let mut output = engine::run(templates, context::Root::new(model)?)?;
    let files = &mut output.files;
    let ignored = model.kinds.iter().filter_map(|kind| ignored_operations(kind, files));
    let problems: Vec<_> = ignored.chain(ignored_names(model, files)).collect();
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    if model.runtime_path.is_none() {
        let RuntimePackage { name, version } = RuntimePackage::of(model);
        files.extend(engine::runtime_files_as(&name, &version));
    }
    if let Some(header) = &model.trimmings.header {
        for (path, file) in files {
            if let Some(text) = header::with_header(header, path, &file.text) {
                file.text = text;
            }
        }
    }
    Ok(output)
}

/// How cargo knows the runtime that a crate uses.
#[derive(Debug, serde::Serialize)]
struct RuntimePackage {
    name: String,
    version: String,
}

impl RuntimePackage {
    /// The copies of two crates must differ in version to share a lock file, and in name to share a
    /// workspace.
    fn of(model: &Crate) -> Self {
        let (name, version) = ("orc-runtime".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        match (&model.runtime_path, &model.workspace_member) {
            (Some(_), _) => Self { name, version },
            (None, None) => Self { name, version: format!("{version}+{}", model.name) },
            (None, Some(_)) => Self { name: format!("{}-runtime", model.name), version },
        }
    }
}

/// With a template from before `renamed-from`, the manager would undo a field that has an earlier name.
fn ignored_names(model: &Crate, files: &Files) -> Vec<Problem> {
    let problem = |kind: &Kind| {
        let renamed = kind.renamed.first()?;
        let path = format!("src/kinds/{}/types.rs", naming::snake(kind.name()));
        files.get(&path).filter(|file| !file.text.contains("const RENAMED"))?;
        let problem = Problem::new(format!("the template of {path} does not use earlier names"));
        Some(problem.help(UPDATE).at([
            "kinds",
            kind.name(),
            "fields",
            &renamed.wire,
            "renamed-from",
        ]))
    };
    model.kinds.iter().filter_map(problem).collect()
}

/// An actuator template from before `operations` would call a usual collection in their place.
fn ignored_operations(kind: &Kind, files: &Files) -> Option<Problem> {
    kind.collection.stated.as_ref()?;
    let path = format!("src/kinds/{}/actuator.rs", naming::snake(kind.name()));
    let actuator = files.get(&path).filter(|file| !file.text.contains(".operations("));
    actuator.map(|_| {
        Problem::new(format!("the template of {path} does not use these operations"))
            .help(UPDATE)
            .at(["kinds", kind.name(), "operations"])
    })
}
