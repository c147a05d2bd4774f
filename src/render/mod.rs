//! Turns the model into files. Nothing is decided here.

mod context;
pub mod engine;
mod header;
mod own_status;
mod provider;
mod rust;
mod sourced;
mod test_context;
mod unheeded;

use self::engine::Output;
use crate::parallel;
use crate::problem::Problems;
use crate::stages::model::Crate;

/// Every file of the crate, its copy of the runtime included.
pub fn render(model: &Crate, templates: &engine::Templates) -> Result<Output, Problems> {
    let runtime = || {
        let RuntimePackage { name, version } = RuntimePackage::of(model);
        model.runtime_path.is_none().then(|| engine::runtime_files_as(&name, &version))
    };
    let (output, runtime) =
        parallel::join(|| engine::run(templates, context::Root::new(model)?), runtime);
    let mut output = output?;
    let files = &mut output.files;
    let problems = unheeded::problems(model, files);
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    output.warnings.extend(unheeded::warnings(model, files));
    files.extend(runtime.unwrap_or_default());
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
