//! The copies of an API's description that a crate keeps under `.orc/`.

use std::collections::BTreeMap;

use walkdir::WalkDir;

use super::folder::{Found, parents};
use super::{Action, Folder, State, Step};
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
                    let (state, action) = (State::Orphaned, Action::Remove);
                    removed.push(Step {
                        path,
                        state,
                        action,
                        found,
                        text: None,
                        gives_edits: false,
                    });
                }
            }
        }
        Ok((written, removed))
    }
}
