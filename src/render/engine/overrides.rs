//! Reads one folder of a user's templates.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::Templates;
use super::exported::Exported;
use crate::problem::Problem;
use crate::writer::markers;
use crate::{permissions, text};

/// One of the folder's templates.
pub struct Override {
    pub name: String,
    /// What messages call it.
    pub file: String,
    pub text: String,
    pub is_executable: bool,
}

/// What a folder holds.
#[derive(Default)]
pub struct Found {
    pub overrides: Vec<Override>,
    pub ignored: Vec<String>,
    pub problems: Vec<Problem>,
}

/// `overridden` gives the template, if any, whose output has the same path as a file's would.
pub fn read<'a>(
    dir: &Path,
    builtin: &Templates,
    overridden: impl Fn(&str) -> Option<&'a String>,
) -> Found {
    let mut found = Found::default();
    if !dir.is_dir() {
        let message = format!("there is no folder of templates at `{}`", dir.display());
        let help = "`orc-scaffold templates export DIR` makes one";
        found.problems.push(Problem::new(message).help(help));
        return found;
    }
    let exported = Exported::to(dir);
    // Editors keep their locks beside a file as `.#name`, and macOS its attributes as `._name`.
    let is_lock = |path: &Path| {
        path.file_name().is_some_and(|name| {
            [".#", "._"].iter().any(|it| name.to_string_lossy().starts_with(it))
        })
    };
    let walk = WalkDir::new(dir).follow_links(true).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let file = match entry {
            Ok(entry) if entry.file_type().is_file() && !is_lock(entry.path()) => entry.into_path(),
            Err(error) if !error.path().is_some_and(is_lock) => {
                found.problems.push(Problem::new(format!("cannot read the templates: {error}")));
                continue;
            }
            _ => continue,
        };
        let name = text::slashed(file.strip_prefix(dir).unwrap_or(&file));
        if is_template(&name) {
            match template(name, &file, &exported, builtin) {
                Ok(it) => found.overrides.push(it),
                Err(problem) => found.problems.push(problem),
            }
        } else if is_the_folders_own(&name) {
        } else if let Some(meant) = overridden(&name) {
            let message =
                format!("`{}` overrides nothing: templates end in `.tera`", file.display());
            found.problems.push(Problem::new(message).help(format!("name it `{meant}`")));
        } else {
            found.ignored.push(file.display().to_string());
        }
    }
    found
}

pub fn is_template(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension == "tera")
}

/// What a repository of templates has for itself, and what editors and file managers leave.
fn is_the_folders_own(name: &str) -> bool {
    let last = name.rsplit('/').next().unwrap_or(name);
    ["README.md", ".gitignore", ".gitattributes", Exported::RECORD].contains(&name)
        || name.starts_with(".github/")
        || [".DS_Store", "Thumbs.db", ".gitkeep"].contains(&last)
        || ["~", ".swp", "#"].iter().any(|end| last.ends_with(end))
}

fn template(
    name: String,
    path: &Path,
    exported: &Exported,
    builtin: &Templates,
) -> Result<Override, Problem> {
    let file = path.display().to_string();
    let failed = |error| Problem::new(format!("cannot read `{file}`: {error}"));
    let text = text::normalize(&fs::read_to_string(path).map_err(failed)?).into_owned();
    if markers::are_in(&text) {
        return Err(Problem::new(format!("`{file}` has conflict markers")).help("resolve them"));
    }
    let text = exported.up_to_date(&name, text, builtin)?;
    let is_executable = permissions::is_marked(&path.metadata().map_err(failed)?.permissions());
    Ok(Override { name, file, text, is_executable })
}
