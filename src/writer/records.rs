//! The copies of an API's description, and of the schema of `orc.toml`, that a crate keeps under `.orc/`.

use std::collections::BTreeMap;
use std::fs;

use walkdir::WalkDir;

use super::folder::{Found, parents};
use super::{Action, Folder, OWN, State, Step};
use crate::problem::Problem;
use crate::text;

/// The copy of one document that a crate is to have.
#[derive(Debug, Default)]
pub(crate) struct Record<'a> {
    /// The text of each file, by its path in the crate.
    pub files: BTreeMap<String, &'a str>,
    /// The files and folders where an earlier copy may be. What else they hold is removed.
    pub places: Vec<String>,
}

impl Folder {
    /// Keeps a file directly under `.orc/` up to date. Nothing depends on it, so no plan has it.
    pub(crate) fn provide(&self, path: &str, text: &str) -> Result<(), Problem> {
        match self.read(path)? {
            Found::Other(why) => Err(Problem::new(format!("cannot write: {why}"))),
            found if found.text() == Some(text) => Ok(()),
            _ => {
                self.create_dirs(OWN)?;
                fs::write(self.path(path), text)
                    .map_err(|error| self.failure("write", path, &error))
            }
        }
    }

    /// The steps that write the record's files, and those that remove what is left of an earlier one.
    pub(super) fn plan_record<'a>(
        &self,
        record: &Record<'a>,
    ) -> Result<(Vec<Step<'a>>, Vec<Step<'a>>), Problem> {
        let (mut written, mut removed) = (Vec::new(), Vec::new());
        for (path, text) in &record.files {
            let found = match parents(path).find_map(|dir| self.obstacle_in(dir)) {
                Some(why) => Found::Other(why),
                None => self.read(path)?,
            };
            written.push(Step::replace(path, found, (*text).into()));
        }
        for place in &record.places {
            let root = self.path(place);
            let entries = WalkDir::new(&root).follow_root_links(false).sort_by_file_name();
            for entry in entries.into_iter().flatten().filter(|it| it.file_type().is_file()) {
                let below = text::slashed(entry.path().strip_prefix(&root).unwrap_or(&root));
                let path =
                    if below.is_empty() { place.clone() } else { format!("{place}/{below}") };
                if !record.files.contains_key(&path)
                    && let found @ Found::Text(_) = self.read(&path)?
                {
                    removed.push(Step::new(&path, State::Orphaned, Action::Remove, found));
                }
            }
        }
        Ok((written, removed))
    }
}
