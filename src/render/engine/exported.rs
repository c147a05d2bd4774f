//! Lets an exported template follow later releases.
//!
//! The folder records the built-in text that each of its templates was copied from. What a release
//! has changed since is merged into the user's text, as a new render is into a hand-edited file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Templates, layout};
use crate::problem::Problem;
use crate::text;
use crate::writer::{Bases, Hash, Merged, Wanted, merge};

/// What was exported to a folder.
pub(crate) struct Exported {
    dir: PathBuf,
    bases: Bases,
    /// The hashes of each template's bases, by its name.
    hashes: BTreeMap<String, Vec<Hash>>,
}

impl Exported {
    /// The record's name in the folder.
    pub const RECORD: &str = ".orc-bases";

    /// A folder without a record has had nothing exported to it.
    pub fn to(dir: &Path) -> Self {
        let record = fs::read_to_string(dir.join(Self::RECORD)).unwrap_or_default();
        let bases = Bases::parse(&text::normalize(&record));
        let hashes = bases.by_path().into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
        Self { dir: dir.to_owned(), bases, hashes }
    }

    /// `text` with the changes to the built-in template `name`. Nothing if it follows none, or if
    /// there are none.
    pub fn merged(&self, name: &str, text: &str, builtin: &Templates) -> Option<Merged> {
        let (now, hash) = (builtin.text(name)?, *self.hashes.get(name)?.last()?);
        // One that is switched off, or builds on another, is no copy any more.
        let names_itself =
            layout::named_templates(text).into_iter().any(|at| text[at].ends_with(name));
        let is_copy = !text.trim().is_empty() && !layout::extends(text) && !names_itself;
        let base = self.bases.text(hash).filter(|base| is_copy && base != now)?;
        Some(merge(Some(&base), text, now))
    }

    /// The text to render in place of the template's own.
    pub fn up_to_date(
        &self,
        name: &str,
        text: String,
        builtin: &Templates,
    ) -> Result<String, Problem> {
        match self.merged(name, &text, builtin) {
            None if self.is_damaged(name) => {
                let record = self.dir.join(Self::RECORD);
                Err(Problem::new(format!("`{}` is damaged at `{name}`", record.display()))
                    .help("restore it from version control, or delete that line"))
            }
            None => Ok(text),
            Some(Merged::Clean(text)) => Ok(text),
            Some(Merged::Conflict(_)) => {
                let (dir, file) = (self.dir.display(), self.dir.join(name));
                let message =
                    format!("this release changes lines that you changed in `{}`", file.display());
                Err(Problem::new(message).help(format!(
                    "`orc-scaffold templates export '{dir}' '{name}'` marks the conflicts in it"
                )))
            }
        }
    }

    fn is_damaged(&self, name: &str) -> bool {
        self.hashes.get(name).into_iter().flatten().any(|hash| self.bases.text(*hash).is_none())
    }

    /// Whether the template was exported, and has not been written by hand.
    pub fn has(&self, name: &str) -> bool {
        self.hashes.contains_key(name)
    }

    /// The record once the templates `current` descend from today's built-in ones. Those that have
    /// been deleted are forgotten.
    pub fn record(&self, current: &[&str], builtin: &Templates) -> String {
        let stays = |line: &Wanted| {
            !current.contains(&line.path.as_str()) && self.dir.join(&line.path).is_file()
        };
        let today = |name: &&str| {
            let text = builtin.text(name)?;
            Some(Wanted { path: (*name).to_owned(), hash: Hash::of(text), text: Some(text) })
        };
        let mut lines: Vec<Wanted> = self.bases.all().into_iter().filter(stays).collect();
        lines.extend(current.iter().filter_map(today));
        lines.sort_by(|a, b| a.path.cmp(&b.path));
        self.bases.print(&lines)
    }
}
