//! `templates export`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;

use super::Status;
use super::args::Format;
use super::terminal::{self, count, shell_word};
use crate::problem::{Problem, Problems};
use crate::stages::render::engine::Templates;

#[derive(Default, Serialize)]
struct Exported<'a> {
    written: Vec<&'a str>,
    /// Already there, and perhaps edited.
    kept: Vec<&'a str>,
}

pub fn export(dir: &Path, only: &[String], format: Format) -> Result<Status, Problems> {
    let templates = Templates::builtin();
    let names = || templates.iter().map(|(name, _)| name);
    if let Some(part) = only.iter().find(|part| !names().any(|name| name.contains(*part))) {
        let problem = Problem::new(format!("no template has `{part}` in its path"));
        return Err(problem.suggest(part, names().flat_map(|name| name.split(['/', '.']))).into());
    }
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    let mut exported = Exported::default();
    for (name, text) in templates.iter().filter(|(name, _)| is_wanted(name)) {
        let path = dir.join(name);
        let failed = |error| Problem::new(format!("cannot write `{}`: {error}", path.display()));
        fs::create_dir_all(path.parent().unwrap_or(dir)).map_err(failed)?;
        match create(&path, text) {
            Ok(()) => exported.written.push(name),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => exported.kept.push(name),
            Err(error) => return Err(failed(error).into()),
        }
    }
    if format == Format::Json {
        terminal::print_json(&exported)?;
        return Ok(Status::Done);
    }
    let dir = shell_word(&dir.display().to_string());
    let kept = match exported.kept.len() {
        0 => String::new(),
        kept => format!(", and kept the {kept} already there"),
    };
    terminal::print_lines(&[
        format!("Wrote {} to {dir}{kept}.", count(exported.written.len(), "template")),
        "Delete those that you do not change, so that they follow new releases.".to_owned(),
        format!("\nNext:\n  orc-scaffold regenerate --templates {dir} --watch"),
    ])?;
    Ok(Status::Done)
}

/// Half a template must not be left behind, as the next export would keep it.
fn create(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}
