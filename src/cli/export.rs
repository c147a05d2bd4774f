//! `templates export`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Format;
use super::terminal::{self, count, shell_word};
use super::{Status, watch};
use crate::problem::{Problem, Problems};
use crate::stages::render::engine::{Exported, Templates};
use crate::writer::markers;
use crate::{paths, text};

#[derive(Default, Serialize)]
struct Outcome<'a> {
    written: Vec<&'a str>,
    /// Already there, and perhaps edited.
    kept: Vec<&'a str>,
    /// Exported by an earlier release, and now brought up to date.
    merged: Vec<&'a str>,
    conflicted: Vec<&'a str>,
}

pub fn export(dir: &Path, only: &[String], format: Format) -> Result<Status, Problems> {
    let builtin = Templates::builtin();
    let names = || builtin.iter().map(|(name, _)| name);
    if let Some(part) = only.iter().find(|part| !names().any(|name| name.contains(*part))) {
        let problem = Problem::new(format!("no template has `{part}` in its path"));
        return Err(problem.suggest(part, names().flat_map(|name| name.split(['/', '.']))).into());
    }
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    let (exported, mut outcome, mut current) = (Exported::to(dir), Outcome::default(), Vec::new());
    let mut export_one = |(name, text)| {
        let path = dir.join(name);
        let found = match fs::read(&path) {
            Ok(bytes) => text::decode(bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                write(&path, str::as_bytes(text))?;
                outcome.written.push(name);
                current.push(name);
                return Ok(());
            }
            Err(error) => {
                return Err(Problem::new(format!("cannot read `{}`: {error}", path.display())));
            }
        };
        match found {
            Some((theirs, _)) if markers::are_in(&theirs) => outcome.conflicted.push(name),
            Some((theirs, style)) if exported.has(name) || theirs == text => {
                match exported.merged(name, &theirs, &builtin) {
                    Some(merged) => {
                        let is_clean = merged.is_clean();
                        write(&path, &style.encode(&merged.into_text()))?;
                        if is_clean { &mut outcome.merged } else { &mut outcome.conflicted }
                            .push(name);
                    }
                    None => outcome.kept.push(name),
                }
                current.push(name);
            }
            _ => outcome.kept.push(name),
        }
        Ok(())
    };
    // What has been written is recorded even if a later file fails.
    let result = builtin.iter().filter(|(name, _)| is_wanted(name)).try_for_each(&mut export_one);
    let (path, record) = (dir.join(Exported::RECORD), exported.record(&current, &builtin));
    if fs::read_to_string(&path).unwrap_or_default() != record {
        write(&path, record.as_bytes())?;
    }
    result?;

    match format {
        Format::Json => terminal::print_json(&outcome)?,
        Format::Text => terminal::print_lines(&outcome.lines(dir))?,
    }
    Ok(if outcome.conflicted.is_empty() { Status::Done } else { Status::Unsettled })
}

impl Outcome<'_> {
    fn lines(&self, dir: &Path) -> Vec<String> {
        let row = |word: &str, name: &&str| format!("{word:>10}  {}", dir.join(name).display());
        let merged = self.merged.iter().map(|name| row("merged", name));
        let conflicted = self.conflicted.iter().map(|name| row("conflicted", name));
        let mut lines: Vec<_> = merged.chain(conflicted).collect();
        // The flag replaces the crate's folders, so the command has to name them again.
        let mut folders = watch::remembered_templates(&paths::here()).unwrap_or_default();
        if !folders.iter().any(|it| paths::real(it) == paths::real(dir)) {
            folders.push(dir.to_owned());
        }
        let flag =
            |dir: &PathBuf| format!(" --templates {}", shell_word(&dir.display().to_string()));
        let flags: String = folders.iter().map(flag).collect();
        let dir = shell_word(&dir.display().to_string());
        let kept = match self.kept.len() {
            0 => String::new(),
            kept => format!(", and kept the {kept} already there"),
        };
        lines.push(format!("Wrote {} to {dir}{kept}.", count(self.written.len(), "template")));
        lines.push(match self.conflicted.len() {
            0 => format!(
                "Commit {} too: with it, later releases merge into your copies.",
                Exported::RECORD
            ),
            files => format!("Resolve the conflict markers in {}.", count(files, "file")),
        });
        lines.push(format!("\nNext:\n  orc-scaffold regenerate{flags} --watch"));
        lines
    }
}

/// A file arrives whole, with the permissions of the one that it replaces.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let path = &paths::real(path);
    let staged = path.with_added_extension("new~");
    let written = (|| {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::write(&staged, bytes)?;
        path.metadata()
            .ok()
            .map(|old| fs::set_permissions(&staged, old.permissions()))
            .transpose()?;
        fs::rename(&staged, path)
    })();
    written.map_err(|error| {
        _ = fs::remove_file(&staged);
        Problem::new(format!("cannot write `{}`: {error}", path.display()))
    })
}
