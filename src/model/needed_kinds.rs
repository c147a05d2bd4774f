//! Follows references from the kinds that were asked for to all that the crate needs.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::lookup::directory::Directory;
use super::lower::{self, Lowered};
use super::resource::Subject;
use super::{Identity, Kind, Report, Requested};
use crate::parallel;
use crate::problem::Problem;
use crate::stages::config::KindSettings;

/// The kinds that the requested ones lead to.
#[derive(Default)]
pub(super) struct Reached {
    served: IndexMap<String, (Identity, Lowered)>,
    borrowed: IndexMap<String, (Identity, Lowered)>,
}

impl Reached {
    pub fn serve(
        &mut self,
        requested: &[Requested<'_>],
        directory: &Directory<'_>,
        report: &mut Report,
    ) {
        let asked: Vec<_> = requested.iter().map(|it| (&it.identity, it.settings)).collect();
        self.served.extend(lower_all(&asked, directory, report));
        let mut next = 0;
        while let Some((referrer, (identity, kind))) = self.served.get_index(next) {
            let referrer = referrer.clone();
            let mut needed = needs(identity, kind, directory);
            needed.retain(|(target, wanted)| directory.is_generated(target, *wanted));
            for (target, _) in needed {
                if !self.served.contains_key(&target.kind) {
                    let text = format!("generated too, since {referrer} refers to it");
                    report.note(&target.kind, text);
                    let unasked = [(&target, &KindSettings::default())];
                    self.served.extend(lower_all(&unasked, directory, report));
                }
            }
            next += 1;
        }
    }

    /// Tests and samples need objects of the kinds that other managers serve.
    pub fn borrow(&mut self, directory: &Directory<'_>, report: &mut Report) {
        let needs = |(identity, kind): &(Identity, Lowered)| needs(identity, kind, directory);
        let mut needed: Vec<_> = self.served.values().flat_map(needs).collect();
        let mut seen: BTreeSet<_> = self.served.keys().cloned().collect();
        let (mut quiet, settings) = (Report::default(), KindSettings::default());
        while !needed.is_empty() {
            let new = needed.iter().filter(|(target, _)| seen.insert(target.kind.clone()));
            let new: Vec<_> = new.map(|(target, _)| (target, &settings)).collect();
            let found = lower_all(&new, directory, &mut quiet);
            needed = found.iter().flat_map(|(_, kind)| needs(kind)).collect();
            self.borrowed.extend(found);
        }
        report.problems.extend(quiet.problems);
    }

    /// References that would end at another resource, since two kinds have one name.
    pub fn namesakes(&self, directory: &Directory<'_>) -> Vec<Problem> {
        let mut problems = BTreeMap::new();
        for (referrer, lowered) in self.served.values().chain(self.borrowed.values()) {
            let is_built_in = !lowered.kind.custom && !lowered.kind.conventions.are_inferred();
            for (target, _) in needs(referrer, lowered, directory) {
                let name = &target.kind;
                let Some((taken, ours)) = self.served.get(name).or(self.borrowed.get(name)) else {
                    continue;
                };
                let is_further = ours.kind.custom || ours.kind.conventions.are_inferred();
                let listed = || directory.catalog.entries().find(|entry| entry.kind == *name);
                let listed = (is_built_in && is_further).then(listed).flatten();
                let meant = listed.map_or(target.clone(), Into::into);
                if !meant.same_resource(taken) {
                    let message = format!(
                        "{} refers to the {name} at `{}` in {}, but this crate's {name} is `{}` in {}",
                        referrer.kind, meant.resource, meant.client, taken.resource, taken.client
                    );
                    let problem =
                        Problem::new(message).help("give one of the two kinds another name");
                    problems.entry(name.clone()).or_insert(problem.at(["kinds", name]));
                }
            }
        }
        problems.into_values().collect()
    }

    /// Puts every kind and reference in the group where it is served.
    pub fn place(self, directory: &Directory<'_>) -> (Vec<Kind>, Vec<Kind>) {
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

/// Each of `kinds` that has a resource, under its name.
fn lower_all(
    kinds: &[(&Identity, &KindSettings)],
    directory: &Directory<'_>,
    report: &mut Report,
) -> Vec<(String, (Identity, Lowered))> {
    let results = parallel::map(kinds, |(identity, settings)| {
        let mut own = Report::default();
        let lowered = Subject::new(directory.catalog, identity, settings)
            .map(|subject| lower::lower(&subject, directory, &mut own));
        (lowered, own)
    });
    let mut found = Vec::new();
    for (&(identity, _), (lowered, own)) in kinds.iter().zip(results) {
        report.problems.extend(own.problems);
        report.notices.extend(own.notices);
        match lowered {
            Ok(lowered) => found.push((identity.kind.clone(), (identity.clone(), lowered))),
            Err(problem) => report.problems.push(problem),
        }
    }
    found
}
