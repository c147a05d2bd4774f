//! Carries a plan out, in an order that is safe to stop at any point.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;

use super::folder::{Found, parents};
use super::journal::pending;
use super::lock::Lock;
use super::prepare::waiting;
use super::{Action, BASES, Folder, JOURNAL, LOCK, NEXT_RENDERS, PENDING, Plan, RENDERS, Step};
use crate::problem::{Problem, Problems};

impl Folder {
    /// Carries out a plan that was made for this folder, which must have been opened for writing.
    ///
    /// # Errors
    ///
    /// The plan has refusals, and nothing is written. Or writing fails part of the way: every file
    /// is then whole, no edit is lost, and the next run does the rest.
    pub fn apply(&self, plan: &Plan) -> Result<(), Problems> {
        if !plan.refusals().is_empty() {
            return Err(Problems(plan.refusals().to_vec()));
        }
        self.carry_out(plan)
            .map_err(|problem| problem.help("no edit was lost; run again to finish").into())
    }

    fn carry_out(&self, plan: &Plan) -> Result<(), Problem> {
        let was_interrupted = [PENDING, NEXT_RENDERS].iter().any(|it| self.path(it).exists());
        if was_interrupted {
            self.create_dirs(PENDING)?;
            // Keep what an interrupted run's journal says before it makes way for ours.
            if self.path(JOURNAL).exists() {
                self.write_lock(&plan.old)?;
            }
            if self.path(NEXT_RENDERS).exists() {
                self.store_bases(RENDERS, &plan.bases.print(&plan.bases.all()))?;
            }
            self.clear_pending()?;
        } else if !plan.has_changes() && plan.bases.are(&plan.wanted) {
            return self.remove_single_bases();
        }

        // All that takes room comes first, so a full disk stops the run before the crate is touched.
        let mut moves: Vec<_> =
            plan.files.iter().filter(|step| step.action != Action::Keep).collect();
        moves.sort_by_key(|step| step.gives_edits);
        if let Err(problem) = self.prepare(plan, &moves, was_interrupted) {
            _ = self.clear_pending();
            return Err(problem);
        }
        // With the inputs first, `regenerate` is enough to finish an interrupted `scaffold`.
        let inputs = plan.inputs.iter().enumerate();
        for (number, input) in inputs.filter(|(_, step)| step.action != Action::Keep) {
            parents(&input.path).next_back().map(|dir| self.create_dirs(dir)).transpose()?;
            self.put(input, &waiting(&number.to_string()))?;
        }
        let mut dirs = BTreeMap::new();
        for step in moves {
            if step.found != Found::Nothing || !self.put_with_dir(step, &mut dirs)? {
                self.put(step, &pending(&step.path))?;
            }
        }
        if was_interrupted || plan.has_changes() {
            self.write_lock(&plan.new)?;
        }
        if self.path(NEXT_RENDERS).exists() {
            self.rename(NEXT_RENDERS, RENDERS)?;
        }
        self.remove_empty_dirs(plan);
        self.clear_pending()?;
        self.remove_single_bases()
    }

    /// Moves the outermost folder that a new file lacks into place, with all that waits in it.
    /// False if it lacks none. `dirs` has those met so far, and whether each came that way.
    fn put_with_dir<'a>(
        &self,
        step: &'a Step,
        dirs: &mut BTreeMap<&'a str, bool>,
    ) -> Result<bool, Problem> {
        for dir in parents(&step.path) {
            if !dirs.contains_key(dir) {
                if let Some(why) = self.obstacle_in(dir) {
                    return Err(Problem::new(why));
                }
                let is_new = !self.path(dir).exists();
                if is_new {
                    // This fails if the folder has been made and filled meanwhile.
                    self.rename(&pending(dir), dir)?;
                }
                dirs.insert(dir, is_new);
            }
            if dirs[dir] {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves the text that waits at `from` into place, or removes the file.
    fn put(&self, step: &Step, from: &str) -> Result<(), Problem> {
        let target = self.path(&step.path);
        if self.read(&step.path)? != step.found {
            return Err(Problem::new(format!("`{}` changed during the run", target.display())));
        }
        match step.action {
            Action::Remove => {
                fs::remove_file(target).map_err(|error| self.failure("remove", &step.path, &error))
            }
            _ => self.rename(from, &step.path),
        }
    }

    fn write_lock(&self, lock: &Lock) -> Result<(), Problem> {
        let step = Step::replace(LOCK, self.read(LOCK)?, lock.to_string().into());
        if step.action == Action::Keep {
            return Ok(());
        }
        let at = waiting(LOCK);
        self.remove_if_there(&at)?;
        self.stage(&step, &at)?;
        self.put(&step, &at)
    }

    pub(super) fn rename(&self, from: &str, to: &str) -> Result<(), Problem> {
        fs::rename(self.path(from), self.path(to))
            .map_err(|error| self.failure("write", to, &error))
    }

    /// The journal goes first: beside it, a pending file that is gone would count as arrived.
    fn clear_pending(&self) -> Result<(), Problem> {
        self.remove_if_there(JOURNAL)?;
        fs::remove_dir_all(self.path(PENDING))
            .map_err(|error| self.failure("remove", PENDING, &error))
    }

    fn remove_empty_dirs(&self, plan: &Plan) {
        let inputs = plan.inputs.iter().filter(|step| step.action == Action::Remove);
        let removed = plan.removed().chain(inputs.map(|step| step.path.as_str()));
        let dirs: BTreeSet<_> = removed.flat_map(parents).collect();
        for dir in dirs.into_iter().rev() {
            // This fails for a folder that still holds something, as it should.
            _ = fs::remove_dir(self.path(dir));
        }
    }

    /// Those that are still needed are in [`RENDERS`] by now.
    fn remove_single_bases(&self) -> Result<(), Problem> {
        let remove = |hash| self.remove_if_there(&format!("{BASES}/{hash}"));
        self.single_bases().into_iter().try_for_each(remove)
    }

    fn remove_if_there(&self, path: &str) -> Result<(), Problem> {
        match fs::remove_file(self.path(path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(self.failure("remove", path, &error))
            }
            _ => Ok(()),
        }
    }
}
