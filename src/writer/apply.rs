//! Carries a plan out, in an order that is safe to stop at any point.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};

use super::folder::{Found, parents};
use super::journal::{Move, pending};
use super::lock::Lock;
use super::{Action, BASES, CONFIG, Folder, JOURNAL, LOCK, PENDING, Plan, Step};
use crate::parallel;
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
        if self.path(PENDING).exists() {
            // Keep what an interrupted run's journal says before it makes way for ours.
            if self.path(JOURNAL).exists() {
                self.write_lock(&plan.old)?;
            }
            self.clear_pending()?;
        } else if !plan.has_changes() && plan.bases.is_empty() {
            return self.remove_unused_bases(&plan.new);
        }

        // All that takes room comes first, so a full disk stops the run before the crate is touched.
        let moves: Vec<_> = plan.files.iter().filter(|step| step.action != Action::Keep).collect();
        if let Err(problem) = self.prepare(plan, &moves) {
            _ = self.clear_pending();
            return Err(problem);
        }
        // With the inputs first, `regenerate` is enough to finish an interrupted `scaffold`.
        for input in plan.inputs.iter().filter(|step| step.action != Action::Keep) {
            self.put(input, &waiting(&input.path))?;
        }
        let mut made = BTreeSet::new();
        for (number, step) in moves.into_iter().enumerate() {
            if step.action == Action::Create {
                parents(&step.path)
                    .filter(|dir| made.insert(*dir))
                    .try_for_each(|dir| self.make_dir(dir))?;
            }
            self.put(step, &pending(number))?;
        }
        self.write_lock(&plan.new)?;
        self.clear_pending()?;
        self.remove_empty_dirs(plan);
        self.remove_unused_bases(&plan.new)
    }

    /// Writes the bases, the pending files and, last, the journal.
    fn prepare(&self, plan: &Plan, moves: &[&Step]) -> Result<(), Problem> {
        for dir in [PENDING, BASES] {
            fs::create_dir_all(self.path(dir))
                .map_err(|error| self.failure("create", dir, &error))?;
        }
        let bases: Vec<_> = plan.bases.iter().collect();
        let store = |(hash, text): &(_, &&str)| self.replace(&format!("{BASES}/{hash}"), text);
        parallel::map(&bases, store).into_iter().collect::<Result<(), _>>()?;

        let numbered = moves.iter().enumerate().map(|(number, step)| (*step, pending(number)));
        let staged: Vec<_> =
            numbered.chain(plan.inputs.iter().map(|step| (step, waiting(&step.path)))).collect();
        parallel::map(&staged, |(step, at)| self.stage(step, at))
            .into_iter()
            .collect::<Result<(), _>>()?;

        let entry = |step: &&Step| Move {
            path: step.path.clone(),
            entry: plan.new.0.get(&step.path).copied(),
        };
        let journal = serde_json::to_string(&moves.iter().map(entry).collect::<Vec<_>>());
        self.replace(
            JOURNAL,
            &journal.map_err(|error| self.failure("write", JOURNAL, &error.into()))?,
        )
    }

    /// Writes a step's new text to `at`, with the line ends and permissions of the file it replaces.
    fn stage(&self, step: &Step, at: &str) -> Result<(), Problem> {
        let Some(text) = &step.text else {
            return Ok(());
        };
        let write = || -> io::Result<()> {
            let mut file = File::create_new(self.path(at))?;
            let Found::Text(old) = &step.found else {
                return file.write_all(text.as_bytes());
            };
            file.write_all(&old.style.encode(text))?;
            file.set_permissions(old.permissions.clone())?;
            // What cannot be rendered again must outlast a power cut, too.
            if step.action == Action::Merge || step.path == CONFIG {
                file.sync_all()
            } else {
                Ok(())
            }
        };
        write().map_err(|error| self.failure("write", &step.path, &error))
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
            _ => fs::rename(self.path(from), target)
                .map_err(|error| self.failure("write", &step.path, &error)),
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

    /// Writes one of our own files in `.orc/`, whole or not at all.
    fn replace(&self, path: &str, text: &str) -> Result<(), Problem> {
        let at = self.path(&waiting(path));
        File::create_new(&at)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .and_then(|()| fs::rename(&at, self.path(path)))
            .map_err(|error| self.failure("write", path, &error))
    }

    fn make_dir(&self, dir: &str) -> Result<(), Problem> {
        match fs::create_dir(self.path(dir)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.obstacle_in(dir).map_or(Ok(()), |why| Err(Problem::new(why)))
            }
            result => result.map_err(|error| self.failure("create", dir, &error)),
        }
    }

    /// The journal goes first: beside it, a pending file that is gone would count as arrived.
    fn clear_pending(&self) -> Result<(), Problem> {
        self.remove_if_there(JOURNAL)?;
        fs::remove_dir_all(self.path(PENDING))
            .map_err(|error| self.failure("remove", PENDING, &error))
    }

    fn remove_empty_dirs(&self, plan: &Plan) {
        let removed = plan.files.iter().filter(|step| step.action == Action::Remove);
        let dirs: BTreeSet<_> = removed.flat_map(|step| parents(&step.path)).collect();
        for dir in dirs.into_iter().rev() {
            // This fails for a folder that still holds something, as it should.
            _ = fs::remove_dir(self.path(dir));
        }
    }

    fn remove_unused_bases(&self, lock: &Lock) -> Result<(), Problem> {
        let used = lock.bases().collect();
        self.stored_bases()
            .difference(&used)
            .try_for_each(|hash| self.remove_if_there(&format!("{BASES}/{hash}")))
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

/// Where the new text of one of the writer's own files waits.
fn waiting(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    format!("{PENDING}/{name}.new")
}
