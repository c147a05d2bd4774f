//! The references between a document's kinds that nobody asked for, and the cycles among them.

use std::collections::{BTreeMap, BTreeSet};

use super::lookup::directory::Directory;
use super::{Identity, Kind};
use crate::stages::config::{DependencySpec, Edition, KindSettings};

/// One such reference.
#[derive(Debug)]
pub struct Link {
    pub from: Identity,
    /// The field's dotted wire path.
    pub path: String,
    /// The kind that it names.
    pub to: String,
    /// Whether it fills a parameter of the path.
    is_parent: bool,
    /// Whether it counts towards a cycle.
    binds: bool,
}

/// Those of `kind`, which has the user's `settings`.
pub fn of(
    identity: &Identity,
    kind: &Kind,
    settings: &KindSettings,
    directory: &Directory<'_>,
) -> Vec<Link> {
    if !kind.conventions.are_inferred() {
        return Vec::new();
    }
    let resolved = |spec: &DependencySpec| directory.resolve(&spec.kind, &identity.client);
    let asked: BTreeSet<_> =
        settings.dependencies().filter_map(resolved).map(|it| it.kind).collect();
    let service = directory.catalog.service(&identity.client);
    let entry = service.and_then(|service| service.entry(&identity.resource));
    // The first edition let a kind require one of its own.
    let is_settled = entry.is_none_or(|entry| entry.edition == Edition::First);
    let links = kind.dependencies.iter().filter(|it| !it.filter).filter_map(|dependency| {
        let to = &dependency.target.as_ref()?.name;
        let is_stated =
            settings.fields.get(&dependency.wire).is_some_and(|it| it.refers_to.is_some());
        (!is_stated && !asked.contains(to)).then(|| Link {
            from: identity.clone(),
            path: dependency.wire.clone(),
            to: to.clone(),
            is_parent: dependency.parent,
            binds: dependency.guard
                && (*to != identity.kind || (dependency.required && !is_settled)),
        })
    });
    links.collect()
}

/// The links to do without, so that the rest form no cycle. A parent is the surest sort of link, so
/// it is given up only where cycles have no other. The order of `links` has no say.
pub fn circular<'a>(links: &[&'a Link]) -> Vec<&'a Link> {
    let mut links: Vec<_> = links.iter().copied().filter(|link| link.binds).collect();
    let ring = rings(&links);
    links.retain(|link| ring[link.from.kind.as_str()] == ring[link.to.as_str()]);
    if links.iter().any(|link| !link.is_parent) {
        links.retain(|link| !link.is_parent);
    }
    links
}

/// For each kind, one that stands for all that both lead to it and are reached from it. These are
/// the strongly connected components, by Kosaraju's algorithm.
fn rings<'a>(links: &[&'a Link]) -> BTreeMap<&'a str, &'a str> {
    let (mut onward, mut back) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for link in links {
        let (from, to) = (link.from.kind.as_str(), link.to.as_str());
        onward.entry(from).or_default().push(to);
        back.entry(to).or_default().push(from);
    }
    let (mut seen, mut finished) = (BTreeSet::new(), Vec::new());
    let mut stack: Vec<_> = onward.keys().map(|kind| (*kind, false)).collect();
    while let Some((kind, is_finished)) = stack.pop() {
        if is_finished {
            finished.push(kind);
        } else if seen.insert(kind) {
            stack.push((kind, true));
            stack.extend(onward.get(kind).into_iter().flatten().map(|next| (*next, false)));
        }
    }
    let mut ring = BTreeMap::new();
    let mut stack: Vec<_> = finished.into_iter().map(|kind| (kind, kind)).collect();
    while let Some((kind, first)) = stack.pop() {
        if !ring.contains_key(kind) {
            ring.insert(kind, first);
            stack.extend(back.get(kind).into_iter().flatten().map(|earlier| (*earlier, first)));
        }
    }
    ring
}
