//! Every decision: names, which fields go where, what can change, what each dependency fills, and
//! the values that tests use. All mistakes in the input are found here, and reported together.

mod bind;
mod builtin;
mod calls;
mod check;
mod correct;
pub mod crd;
mod describe;
mod directory;
pub(crate) mod docs;
pub mod examples;
mod explain;
mod filters;
mod identity;
mod inputs;
pub mod kind;
mod lower;
mod names;
mod outputs;
mod package;
pub mod shape;
mod slots;
mod subject;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

pub use builtin::Builtin;
pub use explain::{Candidate, Explanation, FieldRow, explain, rows};
pub use identity::{Identity, identify};
pub use kind::{Kind, Target};

use crate::catalog::{Catalog, Provider};
use crate::config::{Config, KindSettings};
use crate::problem::{Problem, Problems, quoted};
use directory::Directory;
use lower::Lowered;
use subject::Subject;

/// The API group of Go ORC, and of a crate that names no other.
pub const DEFAULT_GROUP: &str = "openstack.k-orc.cloud";

/// The one version of every CRD.
pub const API_VERSION: &str = "v1alpha1";

/// The wire name of the spec's field that names the Secret for a resource's own secrets.
const OUTPUT_SECRET: &str = "output_secret_ref";

/// The wire name of the field that falls back to the object's name, unless a setting names another.
const NAME: &str = "name";

/// The wire name of the field that has the four tag filters.
const TAGS: &str = "tags";

/// A whole crate, ready to be rendered.
#[derive(Debug, Clone)]
pub struct Crate {
    /// The package's name.
    pub name: String,
    /// The API that it calls.
    pub provider: Provider,
    /// The API group of its kinds.
    pub group: String,
    /// Where `orc-runtime` is, unless the crate has its own copy.
    pub runtime_path: Option<String>,
    /// Whether it has a Helm chart.
    pub helm: bool,
    /// The kinds that it serves, by name.
    pub kinds: Vec<Kind>,
    /// The kinds that it refers to and another manager serves.
    pub external: Vec<Target>,
    /// The kinds that it does not serve but that its tests and samples need objects of.
    pub borrowed: Vec<Kind>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Something that is no mistake, but that the user should know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Notice {
    /// How much it matters.
    pub level: Level,
    /// The kind that it is about.
    pub kind: Option<String>,
    /// What it is.
    pub text: String,
}

/// How much a [`Notice`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// A decision that was made for the user.
    Note,
    /// Something that can go wrong.
    Warning,
}

/// A kind that `orc.toml` lists.
#[derive(Debug)]
struct Requested<'a> {
    /// Its key in `orc.toml`.
    key: &'a str,
    identity: Identity,
    settings: &'a KindSettings,
}

/// What one run has to say.
#[derive(Debug, Default)]
struct Report {
    problems: Vec<Problem>,
    notices: Vec<Notice>,
}

/// Decides everything about the crate that `config` describes.
pub fn build(catalog: &Catalog, config: &Config) -> Result<Crate, Problems> {
    let mut report = Report { problems: package::settings(config), notices: Vec::new() };
    let requested = requested(catalog, config, &mut report);
    let directory = Directory::new(catalog, config, &requested);
    let mut reached = Reached::default();
    reached.serve(&requested, &directory, &mut report);
    reached.borrow(&directory, &mut report);
    let (kinds, borrowed) = reached.place(&directory);

    let served: BTreeSet<_> = kinds.iter().map(Kind::name).collect();
    let targets = kinds.iter().flat_map(Kind::targets).cloned();
    let external: BTreeSet<_> =
        targets.filter(|target| !served.contains(target.name.as_str())).collect();
    for name in
        config.external.keys().filter(|name| !external.iter().any(|target| target.name == **name))
    {
        let problem = Problem::new(format!(
            "`{name}` is no kind that the crate refers to without serving it"
        ));
        report
            .problems
            .push(problem.suggest(name, external.iter().map(|t| &t.name)).at(["external", name]));
    }
    report.problems.extend(package::kinds(&kinds));
    if !report.problems.is_empty() {
        return Err(report.into_problems(&requested));
    }
    report.mention_other_managers(&kinds, &borrowed, &external);
    Ok(Crate {
        name: config.package.name.clone(),
        provider: catalog.provider.clone(),
        group: config.package.group.clone().unwrap_or_else(|| DEFAULT_GROUP.to_owned()),
        runtime_path: config.package.runtime_path.clone(),
        helm: config.package.helm,
        kinds,
        external: external.into_iter().collect(),
        borrowed,
        notices: report.notices,
    })
}

fn requested<'a>(catalog: &Catalog, config: &'a Config, report: &mut Report) -> Vec<Requested<'a>> {
    let mut keys = BTreeMap::new();
    let mut requested = Vec::new();
    for (key, settings) in &config.kinds {
        match identify(catalog, key, settings.client.as_deref(), settings.resource.as_deref()) {
            Ok(identity) => match keys.insert(identity.kind.clone(), key) {
                None => requested.push(Requested { key, identity, settings }),
                Some(other) => {
                    let problem = Problem::new(format!(
                        "`{other}` and `{key}` are both the kind {}",
                        identity.kind
                    ));
                    report.problems.push(problem.help("merge the two tables").at(["kinds", key]));
                }
            },
            Err(problems) => report.problems.extend(problems),
        }
    }
    requested
}

/// The kinds that the requested ones lead to.
#[derive(Default)]
struct Reached {
    served: IndexMap<String, (Identity, Lowered)>,
    borrowed: IndexMap<String, (Identity, Lowered)>,
}

impl Reached {
    fn serve(
        &mut self,
        requested: &[Requested<'_>],
        directory: &Directory<'_>,
        report: &mut Report,
    ) {
        for Requested { identity, settings, .. } in requested {
            self.served.extend(lowered(identity, settings, directory, report));
        }
        let mut next = 0;
        while let Some((referrer, (identity, kind))) = self.served.get_index(next) {
            let referrer = referrer.clone();
            let mut needed = needs(identity, kind, directory);
            needed.retain(|(target, wanted)| directory.is_generated(target, *wanted));
            for (target, _) in needed {
                if !self.served.contains_key(&target.kind) {
                    report.note(
                        &target.kind,
                        format!("generated too, since {referrer} refers to it"),
                    );
                    self.served.extend(lowered(
                        &target,
                        &KindSettings::default(),
                        directory,
                        report,
                    ));
                }
            }
            next += 1;
        }
    }

    /// Tests and samples need objects of the kinds that other managers serve.
    fn borrow(&mut self, directory: &Directory<'_>, report: &mut Report) {
        let needs = |(identity, kind): &(Identity, Lowered)| needs(identity, kind, directory);
        let mut pending: Vec<_> = self.served.values().flat_map(needs).collect();
        let mut quiet = Report::default();
        while let Some((target, _)) = pending.pop() {
            if !self.served.contains_key(&target.kind) && !self.borrowed.contains_key(&target.kind)
            {
                let found = lowered(&target, &KindSettings::default(), directory, &mut quiet);
                pending.extend(found.iter().flat_map(|(_, kind)| needs(kind)));
                self.borrowed.extend(found);
            }
        }
        report.problems.extend(quiet.problems);
    }

    /// Puts every kind and reference in the group where it is served.
    fn place(self, directory: &Directory<'_>) -> (Vec<Kind>, Vec<Kind>) {
        let elsewhere = self
            .borrowed
            .iter()
            .map(|(name, (identity, _))| (name.clone(), directory.target(identity, false)));
        let elsewhere: BTreeMap<_, _> = elsewhere.collect();
        let finish = |kinds: IndexMap<String, (Identity, Lowered)>| {
            let mut kinds: Vec<_> = kinds.into_values().map(|(_, lowered)| lowered.kind).collect();
            for kind in &mut kinds {
                let referred = kind.dependencies.iter_mut().filter_map(|d| d.target.as_mut());
                for target in referred.chain(&mut kind.owned).chain([&mut kind.target]) {
                    if let Some(placed) = elsewhere.get(&target.name) {
                        target.clone_from(placed);
                    }
                }
            }
            kinds.sort_by(|a, b| a.name().cmp(b.name()));
            kinds
        };
        (finish(self.served), finish(self.borrowed))
    }
}

/// The kinds that a kind and its tests refer to, and whether each is more than an offer.
fn needs(
    identity: &Identity,
    lowered: &Lowered,
    directory: &Directory<'_>,
) -> Vec<(Identity, bool)> {
    let bindings = lowered.bindings.resource.values().chain(lowered.bindings.filter.values());
    let inputs = lowered.kind.inputs.iter().flat_map(|input| input.flattened());
    let beside = inputs.filter_map(|input| input.reference()).flat_map(|reference| {
        let kinds = reference
            .test_needs
            .iter()
            .chain(&reference.owns)
            .filter_map(|kind| directory.resolve(kind, &identity.client));
        kinds.map(|kind| (kind, reference.wanted))
    });
    bindings.map(|binding| (binding.target.clone(), binding.wanted)).chain(beside).collect()
}

fn lowered(
    identity: &Identity,
    settings: &KindSettings,
    directory: &Directory<'_>,
    report: &mut Report,
) -> Option<(String, (Identity, Lowered))> {
    let subject = Subject::new(directory.catalog, identity, settings)
        .map_err(|problem| report.problems.push(problem))
        .ok()?;
    Some((identity.kind.clone(), (identity.clone(), lower::lower(&subject, directory, report))))
}

impl Report {
    fn note(&mut self, kind: &str, text: String) {
        let notice = Notice { level: Level::Note, kind: Some(kind.to_owned()), text };
        if !self.notices.iter().rev().take_while(|n| n.kind == notice.kind).any(|n| *n == notice) {
            self.notices.push(notice);
        }
    }

    fn mention_other_managers(
        &mut self,
        kinds: &[Kind],
        borrowed: &[Kind],
        external: &BTreeSet<Target>,
    ) {
        let catalog = Catalog::builtin();
        let in_orc = |kind: &&Kind| {
            kind.provider.plain.is_none()
                && kind.target.group == DEFAULT_GROUP
                && catalog.entries().any(|e| e.orc && e.kind == kind.name())
        };
        let shared: Vec<_> = kinds.iter().filter(in_orc).map(Kind::name).collect();
        if !shared.is_empty() {
            let text = format!(
                "Go ORC serves {} in {DEFAULT_GROUP} too; two managers must not serve one kind in one group",
                quoted(shared, "and"),
            );
            self.notices.push(Notice { level: Level::Warning, kind: None, text });
        }
        let is_wanted = |target: &&Target| {
            let inputs =
                kinds.iter().flat_map(|kind| &kind.inputs).flat_map(|input| input.flattened());
            inputs.filter_map(|input| input.reference()).any(|r| r.wanted && r.kind == target.name)
        };
        let awaited: Vec<_> = borrowed
            .iter()
            .map(|kind| &kind.target)
            .filter(|t| external.contains(t))
            .filter(is_wanted)
            .collect();
        if !awaited.is_empty() {
            let text = format!(
                "another manager, such as Go ORC, must serve {}; `--with-dependencies` generates what is referred to",
                quoted(awaited.iter().map(|target| &target.name), "and"),
            );
            self.notices.push(Notice { level: Level::Note, kind: None, text });
        }
    }

    /// Places each problem under the key that `orc.toml` has for its kind.
    fn into_problems(mut self, requested: &[Requested<'_>]) -> Problems {
        for problem in &mut self.problems {
            if let crate::problem::Place::Setting(keys) = &mut problem.place
                && let [table, kind, ..] = keys.as_mut_slice()
                && let Some(own) =
                    requested.iter().find(|own| table == "kinds" && own.identity.kind == *kind)
            {
                own.key.clone_into(kind);
            }
        }
        Problems(self.problems)
    }
}
