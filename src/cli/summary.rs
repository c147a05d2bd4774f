//! Says what a run did, would do, or found.

use std::collections::BTreeSet;
use std::path::Path;

use clap::builder::styling::Style;
use serde::Serialize;

use super::Status;
use super::args::Format;
use super::diagnostics;
use super::managed::{self, Managed};
use super::run::{Mode, Run};
use super::skipped::{self, Skipped};
use super::terminal::{self, BAD, BOLD, GOOD, NOTE, WARNING, count, shell_word};
use crate::output::Files;
use crate::problem::Problem;
use crate::stages::Generated;
use crate::stages::derive::crd;
use crate::stages::model::{Level, Notice};
use crate::writer::{Action, Plan, State, Step};

/// The most files or kinds that a summary of finished work lists.
const FEW: usize = 12;

/// The most notes that it lists. What is assumed of one custom kind fits.
const FEW_NOTES: usize = 24;

/// The most kinds whose paths it lists. All of OpenStack's fit.
const MANY_KINDS: usize = 100;

pub struct Summary<'a> {
    out: &'a Path,
    mode: Mode,
    is_new: bool,
    /// The command that installs the CRDs of a new crate.
    install: Option<String>,
    kinds: Vec<&'a str>,
    resources: Vec<Managed<'a>>,
    plan: &'a Plan<'a>,
    rendered: &'a Files,
    notices: &'a [Notice],
    left_out: &'a [Skipped],
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'a str,
    written: bool,
    out: String,
    kinds: &'a [&'a str],
    resources: &'a [Managed<'a>],
    files: Vec<JsonFile<'a>>,
    notices: &'a [Notice],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    skipped: &'a [Skipped],
    problems: Vec<diagnostics::Json<'a>>,
}

#[derive(Serialize)]
struct JsonFile<'a> {
    path: &'a str,
    state: State,
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl<'a> Summary<'a> {
    pub fn new(
        run: &'a Run,
        generated: &'a Generated,
        plan: &'a Plan,
        notices: &'a [Notice],
    ) -> Self {
        Self {
            out: run.out,
            mode: run.mode,
            is_new: run.before.is_none(),
            install: run
                .before
                .is_none()
                .then(|| format!("{} -k config/crd", crd::apply_command(&generated.model.kinds))),
            kinds: generated.model.kinds.iter().map(|kind| kind.name()).collect(),
            resources: generated.model.kinds.iter().map(Managed::new).collect(),
            plan,
            rendered: &generated.files,
            notices,
            left_out: &[],
        }
    }

    /// Adds the kinds that a preset had to do without.
    pub fn leaving_out(self, left_out: &'a [Skipped]) -> Self {
        Self { left_out, ..self }
    }

    /// Prints the summary, and gives the run's exit status.
    pub fn show(&self, format: Format) -> Result<Status, Problem> {
        match format {
            Format::Text => terminal::print_lines(&self.lines())?,
            Format::Json => terminal::print_json(&self.json())?,
        }
        let is_unsettled = match self.mode {
            Mode::Write => self.plan.has_conflicts(),
            Mode::Check | Mode::StrictCheck => {
                self.plan.has_conflicts() || self.plan.has_changes() || self.forbidden() > 0
            }
            Mode::DryRun => false,
        };
        Ok(if is_unsettled { Status::Unsettled } else { Status::Done })
    }

    fn notable(&self) -> impl Iterator<Item = &Step<'_>> {
        self.plan.steps().filter(|step| step.state != State::Current)
    }

    /// Whether a strict check fails for the file, although no other would.
    fn is_forbidden(&self, step: &Step) -> bool {
        let is_by_hand = !matches!(step.state, State::Current | State::Conflicted);
        self.mode == Mode::StrictCheck && step.action == Action::Keep && is_by_hand
    }

    fn forbidden(&self) -> usize {
        self.notable().filter(|step| self.is_forbidden(step)).count()
    }

    /// What a check shows of a file.
    fn diff(&self, step: &Step) -> Option<String> {
        if self.is_forbidden(step) && step.state == State::Edited {
            return Some(step.diff_from(&self.rendered.get(&step.path)?.text));
        }
        (self.mode.is_check() && !step.is_lock()).then(|| step.diff())?
    }

    fn json(&self) -> Json<'_> {
        let status = match (self.plan.has_conflicts(), self.plan.has_changes()) {
            (true, _) => "conflicted",
            (false, true) if self.mode != Mode::Write => "stale",
            (false, _) if self.forbidden() > 0 => "edited",
            (false, _) => "current",
        };
        Json {
            status,
            written: self.mode == Mode::Write && self.plan.has_changes(),
            out: self.out.display().to_string(),
            kinds: &self.kinds,
            resources: &self.resources,
            files: self
                .notable()
                .map(|step| JsonFile {
                    path: &step.path,
                    state: step.state,
                    action: step.action,
                    diff: self.diff(step),
                })
                .collect(),
            notices: self.notices,
            skipped: self.left_out,
            problems: self.plan.refusals().iter().map(Into::into).collect(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let refusal = |problem| diagnostics::report(problem, annotate_snippets::Level::WARNING);
        let refusals = self.plan.refusals().iter().map(refusal).collect();
        let parts = [
            self.diffs(),
            if self.kinds.len() > MANY_KINDS {
                Vec::new()
            } else {
                managed::table(&self.resources)
            },
            self.files(),
            self.notices(),
            skipped::summary(self.left_out),
            refusals,
            self.verdict(),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        parts.join(&String::new())
    }

    fn diffs(&self) -> Vec<String> {
        let coloured = |line: &str| {
            let style = match line.as_bytes() {
                [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => BOLD,
                [b'+', ..] => GOOD,
                [b'-', ..] => BAD,
                [b'@', ..] => NOTE,
                _ => Style::new(),
            };
            format!("{style}{line}{style:#}")
        };
        let diffs = self.notable().filter_map(|step| self.diff(step));
        diffs.flat_map(|diff| diff.lines().map(coloured).collect::<Vec<_>>()).collect()
    }

    fn files(&self) -> Vec<String> {
        if self.mode != Mode::Write {
            return self.notable().map(|step| self.row(step)).collect();
        }
        // After the work, only what needs a look is always listed.
        let is_routine = |step: &&Step| {
            matches!(step.action, Action::Create | Action::Update | Action::Remove)
                || step.state == State::Deleted
        };
        let is_news = |step: &&Step| !step.is_lock() && step.state != State::Edited;
        let is_few = self.notable().filter(is_news).filter(is_routine).count() <= FEW;
        let listed = self.notable().filter(is_news).filter(|step| is_few || !is_routine(step));
        listed.map(|step| self.row(step)).collect()
    }

    fn row(&self, step: &Step) -> String {
        // How the file stands, what is to be done, and what was done.
        let (words, style, remark) = match (step.state, step.action) {
            (State::Conflicted, Action::Keep) => {
                (["conflicted"; 3], BAD, "it has conflict markers")
            }
            (State::Conflicted, _) => (
                ["conflicted", "conflict", "conflicted"],
                BAD,
                "your edits and the new render overlap",
            ),
            (_, Action::Create) => (["missing", "create", "created"], GOOD, ""),
            (_, Action::Update) => (["stale", "update", "updated"], GOOD, ""),
            (_, Action::Merge) => (["stale", "merge", "merged"], GOOD, "with your edits"),
            (_, Action::Remove) => (["orphaned", "remove", "removed"], WARNING, ""),
            (State::Orphaned, Action::Keep) => {
                (["orphaned", "keep", "kept"], WARNING, "no longer generated, but edited")
            }
            (State::Foreign, Action::Keep) => {
                (["foreign", "keep", "kept"], WARNING, "not written by orc-scaffold")
            }
            (State::Deleted, Action::Keep) => (["deleted"; 3], NOTE, "`--restore` brings it back"),
            (_, Action::Keep) => (["edited"; 3], NOTE, ""),
        };
        let word = match self.mode {
            Mode::Check | Mode::StrictCheck => words[0],
            Mode::DryRun => words[1],
            Mode::Write => words[2],
        };
        let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
        format!("{style}{word:>10}{style:#}  {}{remark}", step.path)
    }

    fn notices(&self) -> Vec<String> {
        let line = |notice: &Notice| {
            let (style, level) =
                if notice.level == Level::Warning { (WARNING, "warning") } else { (NOTE, "note") };
            let kind = notice.kind.as_ref().map(|kind| format!("{kind}: ")).unwrap_or_default();
            format!("{style}{level}{style:#}: {kind}{}", notice.text)
        };
        let (warnings, notes): (Vec<&Notice>, Vec<_>) =
            self.notices.iter().partition(|notice| notice.level == Level::Warning);
        let (of_kinds, general): (Vec<_>, Vec<_>) =
            warnings.into_iter().partition(|notice| notice.kind.is_some());
        let mut lines = Vec::new();
        for notices in [notes, of_kinds] {
            lines.extend(notices.iter().copied().take(FEW_NOTES).map(line));
            if let Some(next) = notices.get(FEW_NOTES) {
                let text = format!("{} more; `--format json` lists all", notices.len() - FEW_NOTES);
                lines.push(line(&Notice { level: next.level, kind: None, text }));
            }
        }
        lines.extend(general.into_iter().map(line));
        lines
    }

    fn verdict(&self) -> Vec<String> {
        let is_here = self.out == Path::new(".");
        let out = shell_word(&self.out.display().to_string());
        let name = if is_here { "The crate" } else { &out };
        let regenerate = format!(
            "orc-scaffold regenerate{}",
            if is_here { String::new() } else { format!(" --out {out}") }
        );
        let conflicts = self.notable().filter(|step| step.state == State::Conflicted).count();
        let (verdict, next) = match self.mode {
            Mode::DryRun => (
                format!(
                    "Nothing was written. The plan: {}.{}",
                    self.tally(["to create", "to update", "to merge", "to remove"]),
                    match conflicts {
                        0 => String::new(),
                        _ => format!(" That leaves conflicts in {}.", count(conflicts, "file")),
                    }
                ),
                vec![],
            ),
            Mode::Check | Mode::StrictCheck if self.plan.has_changes() => {
                (format!("{name} is out of date."), vec![regenerate])
            }
            _ if conflicts > 0 => (
                format!(
                    "Conflict markers are in {}. Resolve them, then run `{regenerate}`.",
                    count(conflicts, "file")
                ),
                vec![],
            ),
            _ if self.forbidden() > 0 => (
                format!(
                    "`--strict` allows no hand edits, and finds them in {}.",
                    count(self.forbidden(), "file")
                ),
                vec![],
            ),
            _ if !self.plan.has_changes() => (format!("{name} is up to date."), vec![]),
            _ => {
                let kinds = if self.kinds.len() > FEW || self.kinds.is_empty() {
                    count(self.kinds.len(), "kind")
                } else {
                    self.kinds.join(", ")
                };
                let tally = self.tally(["created", "updated", "merged", "removed"]);
                let enter = (!is_here).then(|| format!("cd {out}"));
                let commands = self.install.iter().flat_map(|it| ["cargo test", it, "cargo run"]);
                let next =
                    enter.filter(|_| self.is_new).into_iter().chain(commands.map(str::to_owned));
                (format!("{name} serves {kinds}. Files: {tally}."), next.collect())
            }
        };
        let left_out: BTreeSet<_> = self.left_out.iter().map(|it| &it.kind).collect();
        let verdict = match left_out.len() {
            0 => verdict,
            number => format!("{verdict} Left out: {}.", count(number, "kind")),
        };
        let heading = (!next.is_empty()).then(|| "\nNext:".to_owned());
        let next = next.iter().map(|command| format!("  {command}"));
        [format!("{BOLD}{verdict}{BOLD:#}")].into_iter().chain(heading).chain(next).collect()
    }

    /// `3 created, 1 merged`
    fn tally(&self, words: [&str; 4]) -> String {
        let actions = [Action::Create, Action::Update, Action::Merge, Action::Remove];
        // orc.lock changes with any other file, and counts only by itself.
        let changed = || self.plan.steps().filter(|step| step.action != Action::Keep);
        let is_counted = |step: &&Step| !step.is_lock() || changed().count() == 1;
        let counts = actions.map(|action| {
            changed().filter(is_counted).filter(|step| step.action == action).count()
        });
        let parts: Vec<_> = counts
            .iter()
            .zip(words)
            .filter(|(count, _)| **count > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        if parts.is_empty() { "no change".to_owned() } else { parts.join(", ") }
    }
}
