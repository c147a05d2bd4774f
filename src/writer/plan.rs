//! What a run would do to a folder.

use std::collections::{BTreeMap, BTreeSet};

use super::bases::{Bases, Wanted};
use super::branches::Branches;
use super::decide::{decide, with_header};
use super::folder::{Found, parents};
use super::follow::follow_moves;
use super::lock::{Entry, Hash, Lock, Recorded};
use super::refuse::{breaking_changes, downgrade};
use super::{Action, CONFIG, DOCUMENT, Folder, LOCK, PENDING, Record, State, Step, journal};
use crate::output::Files;
use crate::parallel;
use crate::problem::{Problem, Problems};

/// What a run would do to a folder.
#[derive(Debug)]
pub struct Plan<'a> {
    /// One step for each file that is rendered or once was, sorted by path.
    pub(super) files: Vec<Step<'a>>,
    /// The steps that change the crate's inputs: a document, `orc.toml`, and then what that no longer needs.
    pub(super) inputs: Vec<Step<'a>>,
    pub(super) lock: Step<'a>,
    /// What `orc.lock` should say as things stand, which after an interrupted run it does not.
    pub(super) old: Lock,
    pub(super) new: Lock,
    /// The renders that are stored, and those that are to be.
    pub(super) bases: Bases,
    pub(super) wanted: Vec<Wanted<'a>>,
    /// The files that an interrupted run removed.
    removed_earlier: Vec<String>,
    refusals: Vec<Problem>,
    forced: Vec<Problem>,
}

/// What is known of the rendered files beside their texts.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    /// The paths of those that are programs.
    pub executable: BTreeSet<String>,
    /// Whether they start with a licence header.
    pub have_header: bool,
}

/// What to plan beside the rendered files.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// A new text for `orc.toml`.
    pub config: Option<&'a str>,
    /// A new text for the crate's copy of an OpenAPI document.
    pub document: Option<&'a str>,
    /// Whether to break stored objects, to undo a later release's work, and to do without our files
    /// where others are in their place.
    pub force: bool,
    /// Deleted files, or folders of them, to write again.
    pub restore: &'a [String],
}

impl Folder {
    /// Compares `files` with the folder. Writes nothing.
    ///
    /// # Errors
    ///
    /// A file cannot be read, `orc.lock` is damaged, or a path to restore names no deleted file.
    pub fn plan<'a>(&self, files: &'a Files, options: Options<'a>) -> Result<Plan<'a>, Problems> {
        let document = options.document.map(|text| (DOCUMENT.to_owned(), text));
        let record = Record { files: document.into_iter().collect(), places: Vec::new() };
        self.plan_with(&record, files, &Traits::default(), options)
    }

    /// Like [`Folder::plan`], with `record` in place of the `document` of `options`.
    pub(crate) fn plan_with<'a>(
        &self,
        record: &Record<'a>,
        files: &'a Files,
        traits: &Traits,
        options: Options<'a>,
    ) -> Result<Plan<'a>, Problems> {
        let lock_file = self.read(LOCK)?.into_input()?;
        let name = self.path(LOCK).display().to_string();
        let recorded = lock_file.as_ref().map(|input| Recorded::parse(&name, &input.text));
        let recorded = recorded.transpose()?.unwrap_or_default();
        let (mut old, mut bases) = (recorded.lock.clone(), self.bases());
        let branches = Branches::meet(self, &recorded, &mut old, &mut bases);
        let mut removed_earlier = journal::catch_up(self, &mut old)?;
        // The journal is no reason to reach through a link.
        removed_earlier.retain(|path| {
            !files.contains_key(path) && parents(path).all(|dir| self.obstacle_in(dir).is_none())
        });

        let paths: BTreeSet<_> = files.keys().chain(old.0.keys()).map(String::as_str).collect();
        let paths: Vec<_> = paths.into_iter().collect();
        let dirs: BTreeSet<_> = paths.iter().flat_map(|path| parents(path)).collect();
        let obstacles: BTreeMap<_, _> =
            dirs.into_iter().filter_map(|dir| Some((dir, self.obstacle_in(dir)?))).collect();
        let plan_one = |path: &&str| -> Result<_, Problem> {
            let found = match parents(path).find_map(|dir| obstacles.get(dir)) {
                Some(why) => Found::Other(why.clone()),
                None => self.read(path)?,
            };
            let restore =
                found == Found::Nothing && options.restore.iter().any(|given| covers(given, path));
            let entry = old.0.get(*path).copied().filter(|_| !restore);
            let (file, text) = (files.get(*path), found.text());
            let unedited = text.and_then(|text| branches.unedited(path, text));
            let merged = text.zip(file).filter(|_| unedited.is_none());
            let decision = merged
                .and_then(|(text, file)| branches.decide(path, entry, text, file, &bases))
                .or_else(|| with_header(entry?, text?, file.filter(|_| traits.have_header)?))
                .unwrap_or_else(|| decide(unedited.or(entry), &found, file, |it| bases.text(it)));
            let step = Step::new(path, decision.state, decision.action, found);
            Ok((Step { text: decision.text, ..step }, decision.entry))
        };
        let (mut steps, mut new, mut problems) = (Vec::new(), Lock::default(), Vec::new());
        for result in parallel::map(&paths, plan_one) {
            match result {
                Ok((step, entry)) => {
                    new.set(&step.path, entry);
                    steps.push(step);
                }
                Err(problem) => problems.push(problem),
            }
        }
        problems
            .extend(options.restore.iter().filter_map(|given| nothing_to_restore(given, &steps)));
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        follow_moves(&mut steps, files, &bases, &branches, &old, &mut new);
        steps.iter_mut().for_each(Step::doubt_merge);
        for step in steps.iter_mut().filter(|step| traits.executable.contains(&step.path)) {
            step.make_executable(files[&step.path].owner);
        }

        let (mut inputs, unneeded) = self.plan_record(record)?;
        if let Some(text) = options.config {
            inputs.push(Step::replace(CONFIG, self.read(CONFIG)?, text.into()));
        }
        inputs.extend(unneeded);
        let is_recorded = lock_file.is_some() && recorded.theirs.is_none() && recorded.lock == new;
        let mut lock = Step::replace(
            LOCK,
            lock_file.map_or(Found::Nothing, Found::Text),
            new.to_string().into(),
        );
        if is_recorded {
            (lock.state, lock.action, lock.text) = (State::Current, Action::Keep, None);
        }
        let wanted = steps.iter().flat_map(|step| wanted(step, &new, files, &bases, &branches));
        let wanted = wanted.collect();
        let (refusals, forced) = Default::default();
        let mut plan = Plan {
            files: steps,
            inputs,
            lock,
            old,
            new,
            bases,
            wanted,
            removed_earlier,
            refusals,
            forced,
        };
        plan.refusals = self.obstacles(&plan);
        let mut risks = breaking_changes(&plan, &branches, files);
        let writes = plan.has_changes() || self.path(PENDING).exists();
        risks.extend(recorded.later_release.filter(|_| writes).map(downgrade));
        if options.force {
            plan.forced = risks;
        } else {
            plan.refusals.extend(self.foreign_files(&plan));
            plan.refusals.extend(risks);
        }
        Ok(plan)
    }
}

/// The renders of a step's file that a later merge may need.
fn wanted<'a>(
    step: &Step,
    lock: &Lock,
    files: &'a Files,
    bases: &Bases,
    branches: &Branches,
) -> Vec<Wanted<'a>> {
    let Some(&Entry::Rendered(hash)) = lock.0.get(&step.path) else {
        return Vec::new();
    };
    let line = |hash, text| Wanted { path: step.path.clone(), hash, text };
    let is_put_off = step.state == State::Conflicted && step.action == Action::Keep;
    let Some(file) = files.get(&step.path).filter(|_| !is_put_off) else {
        let rivals = Some(branches.rivals(&step.path)).filter(|it| is_put_off && !it.is_empty());
        // Another file may bring a render that has been lost.
        let twin = |hash: Hash| {
            let twins = lock.0.iter().filter(|(_, entry)| **entry == Entry::Rendered(hash));
            let mut texts = twins.filter_map(|(path, _)| Some(files.get(path)?.text.as_str()));
            texts.find(|text| Hash::of(text) == hash)
        };
        let kept = |&hash: &Hash| match bases.has(hash) {
            true => Some(line(hash, None)),
            false => Some(line(hash, Some(twin(hash)?))),
        };
        return rivals.unwrap_or(&[hash]).iter().filter_map(kept).collect();
    };
    // A search and replace over the whole crate may spoil the base of a file that it edits.
    let is_spoilt = step.state == State::Edited && bases.text(hash).is_none();
    vec![line(hash, (is_spoilt || !bases.has(hash)).then_some(&file.text))]
}

impl Plan<'_> {
    /// Every step, in the order in which they are taken.
    pub fn steps(&self) -> impl Iterator<Item = &Step<'_>> {
        self.inputs.iter().chain(&self.files).chain([&self.lock])
    }

    /// Why the plan cannot be applied, if it cannot.
    #[must_use]
    pub fn refusals(&self) -> &[Problem] {
        &self.refusals
    }

    /// The harm for which it would have been refused without `force`.
    #[must_use]
    pub fn forced(&self) -> &[Problem] {
        &self.forced
    }

    /// Whether any file has, or would get, conflict markers.
    #[must_use]
    pub fn has_conflicts(&self) -> bool {
        self.steps().any(|step| step.state == State::Conflicted)
    }

    /// The files that this run removes, and those that an interrupted one before it did.
    pub fn removed(&self) -> impl Iterator<Item = &str> {
        let now = self.files.iter().filter(|step| step.action == Action::Remove);
        now.map(|step| &step.path).chain(&self.removed_earlier).map(String::as_str)
    }

    /// Whether applying it would change a file. The bases do not count: they may be left out.
    #[must_use]
    pub fn has_changes(&self) -> bool {
        self.steps().any(|step| step.action != Action::Keep)
    }
}

/// Whether `path` is `given`, or inside it.
fn covers(given: &str, path: &str) -> bool {
    let given = given.trim_start_matches("./").trim_end_matches('/');
    matches!(given, "" | ".") || path == given || parents(path).any(|dir| dir == given)
}

fn nothing_to_restore(given: &str, steps: &[Step]) -> Option<Problem> {
    if steps.iter().any(|step| step.action == Action::Create && covers(given, &step.path)) {
        return None;
    }
    let deleted = steps.iter().filter(|step| step.state == State::Deleted).map(|step| &step.path);
    let problem =
        Problem::new(format!("`--restore {given}` names no generated file that was deleted"));
    Some(problem.help("to drop your edits to a file, delete it first").suggest(given, deleted))
}
