//! Writes all that takes room into `.orc/`, before any of the crate's files is touched.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};

use super::folder::{Found, parents};
use super::journal::{Move, pending};
use super::{Action, BASES, CONFIG, Folder, JOURNAL, NEXT_RENDERS, PENDING, Plan, Step};
use crate::problem::Problem;
use crate::{parallel, permissions};

/// The files of one folder. Threads that create files in the same folder only wait for each other.
enum Batch<'a> {
    Bases,
    Dir(&'a str, Vec<&'a Step<'a>>),
}

impl Folder {
    /// Writes the bases, the pending files and, last, the journal.
    pub(super) fn prepare(
        &self,
        plan: &Plan,
        moves: &[&Step],
        is_repair: bool,
    ) -> Result<(), Problem> {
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
            Batch::Bases if plan.bases.are(&plan.wanted) && !is_repair => Ok(()),
            Batch::Bases => self.store_bases(NEXT_RENDERS, &plan.bases.print(&plan.wanted)),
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
            if step.is_executable {
                file.set_permissions(permissions::executable(file.metadata()?.permissions()))?;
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

    /// The file arrives whole or not at all.
    pub(super) fn store_bases(&self, path: &str, text: &str) -> Result<(), Problem> {
        self.create_dirs(BASES)?;
        let staged = self.path(&waiting(path));
        _ = fs::remove_file(&staged);
        let written = File::create_new(staged).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| self.failure("write", path, &error))?;
        self.rename(&waiting(path), path)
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
