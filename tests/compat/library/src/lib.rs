//! A program that uses the library of orc-scaffold 0.1 in place of its command line.
//!
//! It is frozen with its tests. If one of them fails, a change has broken such programs: mend the
//! library and leave this crate as it is.

#![allow(deprecated, reason = "deprecating an item breaks nothing")]

use std::path::Path;

use orc_scaffold::api::{Api, openapi};
use orc_scaffold::catalog::Catalog;
use orc_scaffold::config::{Config, Reading, Source};
use orc_scaffold::output::Files;
use orc_scaffold::problem::{Problem, Problems};
use orc_scaffold::render::engine::Templates;
use orc_scaffold::writer::{self, Access, Action, Folder, Options, State};
use orc_scaffold::{Generated, generate};

/// Reads the text of an `orc.toml`, and accepts no mistake in it.
pub fn read(text: &str) -> Result<Config, Problems> {
    match (Source { name: writer::CONFIG, text }).read() {
        Reading { config: Some(config), problems } if problems.is_empty() => Ok(config),
        Reading { problems, .. } => Err(Problems(problems)),
    }
}

/// Generates a controller for OpenStack.
pub fn for_openstack(config: &Config) -> Result<Generated, Problems> {
    generate(Catalog::builtin(), config, &Templates::builtin())
}

/// Generates a controller for the API of a document, once `amend` has corrected that.
pub fn for_document(
    config: &Config,
    document: &str,
    amend: impl FnOnce(&mut Api),
) -> Result<Generated, Problems> {
    let settings = config.openapi.as_ref().ok_or_else(|| Problem::new("there is no [openapi]"))?;
    let mut api = openapi::read(&settings.document, document)?;
    amend(&mut api);
    generate(&Catalog::inferred(api, settings)?, config, &Templates::builtin())
}

/// Writes `files` and their `orc.toml` into `root`, and says what it did to which file.
pub fn write(
    root: &Path,
    files: &Files,
    config: &str,
) -> Result<Vec<(String, State, Action)>, Problems> {
    let folder = Folder::open(root, Access::Create, || {})?;
    let options = Options { config: Some(config), document: None, force: false, restore: &[] };
    let plan = folder.plan(files, options)?;
    if !plan.refusals().is_empty() {
        return Err(Problems(plan.refusals().to_vec()));
    }
    folder.apply(&plan)?;
    let done = plan.steps().filter(|step| step.action != Action::Keep && !step.is_lock());
    Ok(done.map(|step| (step.path.clone(), step.state, step.action)).collect())
}
