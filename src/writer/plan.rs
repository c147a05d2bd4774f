//! What a run would do to a folder.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::decide::decide;
use super::folder::{Found, parents};
use super::lock::{Entry, Hash, Lock};
use super::refuse::{breaking_changes, downgrade};
use super::{CONFIG, DOCUMENT, Folder, LOCK, PENDING, Record, journal};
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
    /// The renders to store, as `.orc/base` lacks them.
    pub(super) bases: BTreeMap<Hash, &'a str>,
    /// The files that an interrupted run removed.
    removed_earlier: Vec<String>,
    refusals: Vec<Problem>,
    forced: Vec<Problem>,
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

/// What becomes of one file.
#[derive(Debug)]
pub struct Step<'a> {
    /// Its path in the crate.
    pub path: String,
    /// How it stands.
    pub state: State,
    /// What is done about that.
    pub action: Action,
    pub(super) found: Found,
    pub(super) text: Option<Cow<'a, str>>,
    /// Whether hand edits leave it for other files, which must therefore be written first.
    pub(super) gives_edits: bool,
}

/// How a file stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// There is nothing to say of it.
    Current,
    /// It is rendered for the first time.
    New,
    /// Its render has changed.
    Stale,
    /// It has hand edits and is otherwise up to date.
    Edited,
    /// Its user deleted it.
    Deleted,
    /// It has conflict markers, or the merge gives it some.
    Conflicted,
    /// It is no longer rendered.
    Orphaned,
    /// We would write it, but someone else has.
    Foreign,
}

/// What is done to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Nothing.
    Keep,
    /// It is written for the first time.
    Create,
    /// It is replaced, having no hand edits.
    Update,
    /// It gets the new render merged with hand edits: its own, or those of a file that has moved here.
    Merge,
    /// It is removed, having no hand edits or having passed them on.
    Remove,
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
        self.plan_with_record(&record, files, options)
    }

    /// Like [`Folder::plan`], with `record` in place of the `document` of `options`.
    pub(crate) fn plan_with_record<'a>(
        &self,
        record: &Record<'a>,
        files: &'a Files,
        options: Options<'a>,
    ) -> Result<Plan<'a>, Problems> {
        let lock_file = self.read(LOCK)?.into_input()?;
        let name = self.path(LOCK).display().to_string();
        let parsed = lock_file.as_ref().map(|input| Lock::parse(&name, &input.text)).transpose()?;
        let (recorded, later_release) = parsed.unzip();
        let mut old = recorded.clone().unwrap_or_default();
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
            let decision = decide(entry, &found, files.get(*path), |hash| self.base(hash));
            let step = Step {
                path: (*path).to_owned(),
                state: decision.state,
                action: decision.action,
                found,
                text: decision.text,
                gives_edits: false,
            };
            Ok((step, decision.entry))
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
        self.follow_moves(&mut steps, files, &old, &mut new);

        let (mut inputs, unneeded) = self.plan_record(record)?;
        if let Some(text) = options.config {
            inputs.push(Step::replace(CONFIG, self.read(CONFIG)?, text.into()));
        }
        inputs.extend(unneeded);
        let mut lock = Step::replace(
            LOCK,
            lock_file.map_or(Found::Nothing, Found::Text),
            new.to_string().into(),
        );
        if recorded.as_ref() == Some(&new) {
            (lock.state, lock.action, lock.text) = (State::Current, Action::Keep, None);
        }
        let bases = self.lacking_bases(&steps, &new, files);
        let (refusals, forced) = Default::default();
        let mut plan =
            Plan { files: steps, inputs, lock, old, new, bases, removed_earlier, refusals, forced };
        plan.refusals = self.obstacles(&plan);
        let mut risks = breaking_changes(self, &plan, files);
        let writes = plan.has_changes() || self.path(PENDING).exists();
        risks.extend(later_release.flatten().filter(|_| writes).map(downgrade));
        if options.force {
            plan.forced = risks;
        } else {
            plan.refusals.extend(self.foreign_files(&plan));
            plan.refusals.extend(risks);
        }
        Ok(plan)
    }

    fn lacking_bases<'a>(
        &self,
        steps: &[Step],
        lock: &Lock,
        files: &'a Files,
    ) -> BTreeMap<Hash, &'a str> {
        let stored = self.stored_bases();
        let lacking = |step: &Step| {
            let Entry::Rendered(hash) = *lock.0.get(&step.path)? else {
                return None;
            };
            // A search and replace over the whole crate edits a file and spoils its base at once.
            let is_spoilt = step.state == State::Edited && self.base(hash).is_none();
            let is_put_off = step.state == State::Conflicted && step.action == Action::Keep;
            let text = files.get(&step.path)?.text.as_str();
            ((is_spoilt || !stored.contains(&hash)) && !is_put_off).then_some((hash, text))
        };
        steps.iter().filter_map(lacking).collect()
    }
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

impl<'a> Step<'a> {
    /// The step that gives one of the writer's own files a new text.
    pub(super) fn replace(path: &str, found: Found, text: Cow<'a, str>) -> Self {
        let (state, action) = match &found {
            Found::Nothing => (State::New, Action::Create),
            Found::Text(input) if input.text == text => (State::Current, Action::Keep),
            _ => (State::Stale, Action::Update),
        };
        Self {
            path: path.to_owned(),
            state,
            action,
            found,
            text: (action != Action::Keep).then_some(text),
            gives_edits: false,
        }
    }

    /// Whether the file is `orc.lock`, which changes with any other and is not for reading.
    #[must_use]
    pub fn is_lock(&self) -> bool {
        self.path == LOCK
    }

    /// What the step changes, as a unified diff.
    #[must_use]
    pub fn diff(&self) -> Option<String> {
        if self.action == Action::Keep {
            return None;
        }
        let (before, after) = (self.before(), self.text.as_deref());
        let name = |side, text: Option<&str>| {
            text.map_or("/dev/null".to_owned(), |_| format!("{side}/{}", self.path))
        };
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(name("a", before)).set_modified_filename(name("b", after));
        Some(
            options.create_patch(before.unwrap_or_default(), after.unwrap_or_default()).to_string(),
        )
    }

    pub(super) fn before(&self) -> Option<&str> {
        match &self.found {
            Found::Text(input) => Some(&input.text),
            _ => None,
        }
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
