//! Follows references from the kinds that were asked for to all that the crate needs.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;

use super::fallbacks::{Fallbacks, Findings};
use super::kind::Versions;
use super::lookup::directory::Directory;
use super::lower::{self, Lowered};
use super::resource::Subject;
use super::{Identity, Kind, Report, Requested, givers, links};
use crate::parallel;
use crate::problem::Problem;
use crate::stages::config::Config;
use crate::stages::config::KindSettings;

/// The kinds that the requested ones lead to.
#[derive(Default)]
pub(super) struct Reached {
    served: IndexMap<String, (Identity, Lowered)>,
    borrowed: IndexMap<String, (Identity, Lowered)>,
}

impl Reached {
    /// Decides the `requested` kinds, and those that the crate must serve for their sake.
    pub fn serve(
        &mut self,
        requested: &[Requested<'_>],
        directory: &Directory<'_>,
        fallbacks: &Fallbacks,
        report: &mut Report,
    ) -> Findings {
        let (mut findings, defaults) = (Findings::default(), KindSettings::default());
        let mut seen: BTreeSet<_> = requested.iter().map(|it| it.identity.kind.clone()).collect();
        let mut wave: Vec<_> =
            requested.iter().map(|it| (it.identity.clone(), it.settings, None)).collect();
        while !wave.is_empty() {
            let results = parallel::map(&wave, |(identity, settings, _)| {
                lower_one(identity, &fallbacks.settings(&identity.kind, settings), directory)
            });
            for ((identity, settings, note), (lowered, own)) in
                take(&mut wave).into_iter().zip(results)
            {
                let name = identity.kind.clone();
                note.into_iter().for_each(|text| report.note(&name, text));
                findings.blame(&name, &own);
                report.problems.extend(own.problems);
                report.notices.extend(own.notices);
                let Some(lowered) = lowered else { continue };
                findings.links.extend(links::of(&identity, &lowered.kind, settings, directory));
                for (target, wanted) in needs(&identity, &lowered, directory) {
                    if directory.is_generated(&target, wanted) && seen.insert(target.kind.clone()) {
                        if directory.catalog.is_inferred(&target.client) {
                            findings.unasked.insert(target.kind.clone());
                        }
                        let note = format!("generated too, since {name} refers to it");
                        wave.push((target, &defaults, Some(note)));
                    }
                }
                self.served.insert(name, (identity, lowered));
            }
        }
        findings
    }

    /// Tests and samples need objects of the kinds that other managers serve.
    pub fn borrow(&mut self, directory: &Directory<'_>, report: &mut Report) {
        let needs = |(identity, kind): &(Identity, Lowered)| needs(identity, kind, directory);
        let mut needed: Vec<_> = self.served.values().flat_map(needs).collect();
        let mut seen: BTreeSet<_> = self.served.keys().cloned().collect();
        let settings = KindSettings::default();
        while !needed.is_empty() {
            let mut new: Vec<_> = take(&mut needed).into_iter().map(|(target, _)| target).collect();
            new.retain(|target| seen.insert(target.kind.clone()));
            let results = parallel::map(&new, |target| lower_one(target, &settings, directory));
            for (target, (lowered, own)) in new.into_iter().zip(results) {
                report.problems.extend(own.problems);
                if let Some(found) = lowered.map(|lowered| (target, lowered)) {
                    needed.extend(needs(&found));
                    self.borrowed.insert(found.0.kind.clone(), found);
                }
            }
        }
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
    pub fn place(mut self, directory: &Directory<'_>, config: &Config) -> (Vec<Kind>, Vec<Kind>) {
        let elsewhere = self
            .borrowed
            .iter()
            .map(|(name, (identity, _))| (name.clone(), directory.target(identity, false)));
        let elsewhere: BTreeMap<_, _> = elsewhere.collect();
        let served: BTreeSet<_> = self.served.keys().cloned().collect();
        for (_, lowered) in self.served.values_mut().chain(self.borrowed.values_mut()) {
            givers::place(&mut lowered.kind, directory, |name| served.contains(name));
        }
        let givers = self.served.values().flat_map(|(_, lowered)| lowered.kind.givers());
        let givers = givers.map(|it| &it.name).filter(|name| !served.contains(*name));
        let versions = Arc::new(Versions::new(config, elsewhere.keys().chain(givers)));
        let finish = |kinds: IndexMap<String, (Identity, Lowered)>| {
            let mut kinds: Vec<_> = kinds.into_values().map(|(_, lowered)| lowered.kind).collect();
            for kind in &mut kinds {
                kind.versions = Arc::clone(&versions);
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
    let wanted = lowered.kind.sourced.iter().filter(|it| it.wanted).flat_map(|it| &it.givers);
    let givers = wanted.filter_map(|it| directory.resolve(&it.target.name, &identity.client));
    let bound = bindings.map(|binding| (binding.target.clone(), binding.wanted));
    bound.chain(beside).chain(givers.map(|giver| (giver, true))).collect()
}

/// The kind, if it has a resource, and what there is to say of it.
fn lower_one(
    identity: &Identity,
    settings: &KindSettings,
    directory: &Directory<'_>,
) -> (Option<Lowered>, Report) {
    let mut own = Report::default();
    let subject = Subject::new(directory.catalog, identity, settings);
    let subject = subject.map_err(|problem| own.problems.push(problem)).ok();
    (subject.map(|subject| lower::lower(&subject, directory, &mut own)), own)
}
