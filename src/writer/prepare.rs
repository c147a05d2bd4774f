//! Writes all that takes room into `.orc/`, before any of the crate's files is touched.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};

use super::folder::{Found, parents};
use super::journal::{Move, pending};
use super::{Action, BASES, CONFIG, Folder, JOURNAL, PENDING, Plan, Step};
use crate::parallel;
use crate::problem::Problem;

/// The files of one folder. Threads that create files in the same folder only wait for each other.
enum Batch<'a> {
    Bases,
    Dir(&'a str, Vec<&'a Step<'a>>),
}

impl Folder {
    /// Writes the bases, the pending files and, last, the journal.
    pub(super) fn prepare(&self, plan: &Plan, moves: &[&Step]) -> Result<(), Problem> {
        self.create_dirs(PENDING)?;
        for (number, input) in plan.inputs.iter().enumerate() {
            self.stage(input, &waiting(&number.to_string()))?;
        }
        let mut by_dir: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &step in moves.iter().filter(|step| step.text.is_some()) {
            by_dir
                .entry(parents(&step.path).next_back().unwrap_or_default())
                .or_default()
                .push(step);
        }
        let dirs = by_dir.into_iter().map(|(dir, steps)| Batch::Dir(dir, steps));
        let batches: Vec<_> = [Batch::Bases].into_iter().chain(dirs).collect();
        let results = parallel::map(&batches, |batch| match batch {
            Batch::Bases => self.store_bases(plan),
            Batch::Dir(dir, steps) => {
                self.create_dirs(&pending(dir))?;
                steps.iter().try_for_each(|step| self.stage(step, &pending(&step.path)))
            }
        });
        results.into_iter().collect::<Result<(), _>>()?;

        let entry = |step: &&Step| Move {
            path: step.path.clone(),
            entry: plan.new.0.get(&step.path).copied(),
        };
        serde_json::to_vec(&moves.iter().map(entry).collect::<Vec<_>>())
            .map_err(io::Error::from)
            .and_then(|journal| fs::write(self.path(&waiting(JOURNAL)), journal))
            .map_err(|error| self.failure("write", JOURNAL, &error))?;
        self.rename(&waiting(JOURNAL), JOURNAL)
    }

    /// Writes a step's new text to `at`, with the line ends and permissions of the file it replaces.
    pub(super) fn stage(&self, step: &Step, at: &str) -> Result<(), Problem> {
        let Some(text) = &step.text else {
            return Ok(());
        };
        let write = || -> io::Result<()> {
            let mut file = File::create_new(self.path(at))?;
            if let Found::Text(old) = &step.found {
                file.write_all(&old.style.encode(text))?;
                file.set_permissions(old.permissions.clone())?;
            } else {
                file.write_all(text.as_bytes())?;
            }
            // What cannot be rendered again must outlast a power cut, too.
            if step.action == Action::Merge || step.path == CONFIG {
                file.sync_all()
            } else {
                Ok(())
            }
        };
        write().map_err(|error| self.failure("write", &step.path, &error))
    }

    /// Each base arrives whole or not at all.
    fn store_bases(&self, plan: &Plan) -> Result<(), Problem> {
        let staged = waiting(BASES);
        self.create_dirs(&staged)?;
        for (hash, text) in &plan.bases {
            fs::write(self.path(&format!("{staged}/{hash}")), text)
                .map_err(|error| self.failure("write", &format!("{BASES}/{hash}"), &error))?;
        }
        if !self.path(BASES).exists() {
            return self.rename(&staged, BASES);
        }
        let put = |hash| self.rename(&format!("{staged}/{hash}"), &format!("{BASES}/{hash}"));
        plan.bases.keys().try_for_each(put)
    }

    pub(super) fn create_dirs(&self, dir: &str) -> Result<(), Problem> {
        fs::create_dir_all(self.path(dir)).map_err(|error| self.failure("create", dir, &error))
    }
}

/// Where the new form of one of the writer's own files waits. An input goes by its number.
pub fn waiting(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    format!("{PENDING}/{name}.new")
}
