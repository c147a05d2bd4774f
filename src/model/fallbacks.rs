//! What a crate does without, so that one kind of a document cannot stop the others.
//!
//! A kind is *dispensable* if nobody asked for it by name: a preset offered it, or a reference led
//! to it. If such a kind fails it is left out, and a reference to it that nobody asked for becomes
//! a plain value. Each attempt at the crate learns of all its failures at once.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::links::{self, Link};
use super::report::Report;
use super::{Crate, Identity, Level, Notice};
use crate::problem::{Place, Problem, Problems};
use crate::stages::catalog::Catalog;
use crate::stages::config::{Config, KindSettings};

/// The most causes that are shown when no kind can be generated.
const FEW: usize = 8;

/// Problems, by the kind that has them.
type Failures = BTreeMap<String, Vec<Problem>>;

/// The kinds and references that a crate does without.
#[derive(Debug, Default)]
pub struct Fallbacks {
    /// The keys of `orc.toml` that a preset added.
    offered: BTreeSet<String>,
    /// Why each dispensable kind failed.
    unfit: Failures,
    /// By kind, and then by the field's wire path.
    plain: BTreeMap<String, BTreeMap<String, PlainValue>>,
}

/// A field that holds another kind's ID as it is.
#[derive(Debug)]
pub struct PlainValue {
    /// The kind that has it.
    pub kind: Identity,
    /// Its dotted wire path.
    pub path: String,
    /// Why it is no reference, as a clause.
    pub reason: String,
    /// That, with what can be done about it.
    note: String,
}

/// What an attempt at the crate found out, whether or not it succeeded.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// The references of inferred kinds that nobody asked for.
    pub links: Vec<Link>,
    /// The inferred kinds that only references led to.
    pub unasked: BTreeSet<String>,
    /// The problems that each kind has by itself.
    pub failures: Failures,
}

impl Fallbacks {
    /// For a crate that may do without these kinds of its `orc.toml`.
    pub fn offering(kinds: impl IntoIterator<Item = String>) -> Self {
        Self { offered: kinds.into_iter().collect(), ..Self::default() }
    }

    /// The crate that `config` describes, and what `finish` makes of it. A problem of `finish` that
    /// is placed in a kind's table counts as a failure of that kind.
    pub fn build<T>(
        &mut self,
        catalog: &Catalog,
        config: &Config,
        finish: impl Fn(&Crate) -> Result<T, Problems>,
    ) -> Result<(Crate, T), Problems> {
        loop {
            let (model, mut findings) = super::attempt(catalog, config, self);
            // What is wrong between kinds may go away with what is wrong with each, and with cycles.
            if self.learn(take(&mut findings.failures), &findings) {
                continue;
            }
            let mut model = match model {
                Ok(model) => model,
                Err(problems) if self.learn(by_kind(&problems), &findings) => continue,
                Err(problems) => return Err(problems),
            };
            if model.kinds.is_empty() {
                return Err(self.nothing_left());
            }
            let served: BTreeSet<_> = model.kinds.iter().map(|kind| kind.name()).collect();
            self.plain.retain(|kind, _| served.contains(kind.as_str()));
            model.notices.splice(..0, self.plain_values().map(PlainValue::notice));
            match finish(&model) {
                Ok(finished) => return Ok((model, finished)),
                Err(problems) if self.learn(by_kind(&problems), &findings) => {}
                Err(problems) => return Err(problems),
            }
        }
    }

    /// The offered kinds that cannot be generated, and why.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, &[Problem])> {
        let offered = self.unfit.iter().filter(|(kind, _)| self.offered.contains(*kind));
        offered.map(|(kind, problems)| (kind.as_str(), problems.as_slice()))
    }

    /// The fields that would have been references.
    pub fn plain_values(&self) -> impl Iterator<Item = &PlainValue> {
        self.plain.values().flat_map(BTreeMap::values)
    }

    pub(super) fn is_offered(&self, key: &str) -> bool {
        self.offered.contains(key)
    }

    pub(super) fn is_left_out(&self, key: &str) -> bool {
        self.is_offered(key) && self.unfit.contains_key(key)
    }

    /// The user's `settings` of a kind, with those that make its plain values so.
    pub(super) fn settings<'a>(
        &self,
        kind: &str,
        settings: &'a KindSettings,
    ) -> Cow<'a, KindSettings> {
        let mut settings = Cow::Borrowed(settings);
        for path in self.plain.get(kind).into_iter().flat_map(BTreeMap::keys) {
            let field = settings.to_mut().fields.entry(path.clone()).or_default();
            field.refers_to = Some(String::new());
        }
        settings
    }

    /// Whether there is anything more to do without, and so a reason to try again.
    fn learn(&mut self, failures: Failures, findings: &Findings) -> bool {
        let known = |it: &Self| it.unfit.len() + it.plain_values().count();
        let before = known(self);
        for (kind, problems) in failures {
            if self.offered.contains(&kind) || findings.unasked.contains(&kind) {
                self.unfit.entry(kind).or_insert(problems);
            }
        }

        let links = findings.links.iter().filter(|link| !self.unfit.contains_key(&link.from.kind));
        let (broken, sound): (Vec<_>, Vec<_>) =
            links.partition(|link| self.unfit.contains_key(&link.to));
        let broken = broken.into_iter().map(|link| PlainValue::of_failure(link, &self.unfit));
        let circular = links::circular(&sound).into_iter().map(PlainValue::of_cycle);
        for value in broken.chain(circular) {
            let fields = self.plain.entry(value.kind.kind.clone()).or_default();
            fields.entry(value.path.clone()).or_insert(value);
        }
        known(self) > before
    }

    fn nothing_left(&self) -> Problems {
        let mut problem = Problem::new("none of the document's kinds can be generated as it is");
        let causes: Vec<_> = self.left_out().flat_map(|(_, problems)| problems).collect();
        if causes.len() > FEW {
            problem = problem.help(format!(
                "these are {FEW} of {} causes; `orc-scaffold list --skipped` gives all",
                causes.len()
            ));
        }
        Problems([problem].into_iter().chain(causes.into_iter().take(FEW).cloned()).collect())
    }
}

impl PlainValue {
    fn of_failure(link: &Link, unfit: &Failures) -> Self {
        let Link { path, to, .. } = link;
        let cause = unfit[to].first().map_or("", |problem| cause(to, problem));
        let reason = format!("{to} could not be generated");
        let note = format!(
            "`{path}` is a plain value, since {reason}: {cause}. `explain {to}` says what it needs, \
             and then `fields.{path}.refers-to = \"{to}\"` makes this a reference"
        );
        Self { kind: link.from.clone(), path: path.clone(), reason, note }
    }

    fn of_cycle(link: &Link) -> Self {
        let Link { path, to, .. } = link;
        let reason = format!("a reference to {to} would be part of a cycle");
        let note = format!(
            "`{path}` is a plain value, since {reason}, whose first object could never be created; \
             `fields.{path}.refers-to = \"{to}\"` makes it one"
        );
        Self { kind: link.from.clone(), path: path.clone(), reason, note }
    }

    fn notice(&self) -> Notice {
        Notice { level: Level::Note, kind: Some(self.kind.kind.clone()), text: self.note.clone() }
    }
}

impl Findings {
    /// Takes in what deciding one `kind` had to say.
    pub fn blame(&mut self, kind: &str, own: &Report) {
        if !own.problems.is_empty() {
            self.failures.insert(kind.to_owned(), own.problems.clone());
        }
    }
}

/// Those of `problems` that are placed in a kind's table.
fn by_kind(problems: &Problems) -> Failures {
    let mut failures = Failures::new();
    for problem in &problems.0 {
        if let Place::Setting(keys) = &problem.place
            && let [table, kind, ..] = keys.as_slice()
            && table == "kinds"
        {
            failures.entry(kind.clone()).or_default().push(problem.clone());
        }
    }
    failures
}

/// The message of a problem of `kind`, for a place that names the kind already.
pub fn cause<'a>(kind: &str, problem: &'a Problem) -> &'a str {
    let rest = problem.message.strip_prefix(kind).and_then(|rest| rest.strip_prefix(": "));
    rest.unwrap_or(&problem.message)
}
