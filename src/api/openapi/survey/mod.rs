//! Finds the resources of a user's document, whatever their shapes, and describes each on demand.
//!
//! Finding them looks only at paths and at the top of a few schemas. So a run pays for the kinds
//! that it needs, and a fault in one resource's schemas stops no other.

mod expand;
mod finder;
mod glance;
mod intent;
mod lexicon;
mod outline;
mod paths;
mod skipped;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use self::finder::Finder;
pub use self::lexicon::Lexicon;
use self::outline::Spelt;
pub use self::outline::{Outline, PlainName};
use self::paths::{Paths, Segment};
pub use self::skipped::Skipped;
use super::document::Document;
use super::endpoint::{self, Address};
use super::routes::Routes;
use super::schema::Expander;
use super::security;
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::{Api, Call, Calls, Resource};
use crate::stages::config::{Edition, Method, OperationsSettings, Role, Stated};

/// What a document has.
pub struct Survey {
    document: Arc<Document>,
    pub edition: Edition,
    /// What it says of the API as a whole. It has no resources.
    pub api: Api,
    /// Its resources, ordered by path.
    pub outlines: Vec<Outline>,
    pub skipped: Vec<Skipped>,
    pub lexicon: Lexicon,
    /// Every endpoint, by its method and its path without the parameters' names.
    addresses: HashMap<(String, String), Vec<Address>>,
    /// Why the resource at a path without the parameters' names may have calls that are not known.
    incomplete: HashMap<String, Problem>,
}

/// A resource with its schemas.
pub enum Found {
    Plain(Box<Resource>),
    Shaped(Box<Calls<Call>>),
}

impl Survey {
    /// # Errors
    ///
    /// A path has too many segments, or no path's entry can be read.
    pub fn new(document: Arc<Document>, edition: Edition) -> Result<Self, Problem> {
        let endpoints = endpoint::all(&document)?;
        let paths = Paths::new(&endpoints);
        let finder = Finder::new(&paths);
        let (mut outlines, mut used, mut lacks) = (Vec::new(), HashSet::new(), HashMap::new());
        let mut plain_names = HashMap::new();
        for collection in Routes::new(&endpoints).collections() {
            plain_names.insert(unnamed(collection.list.path), PlainName::of(&collection));
            if edition.is_first() || collection.get.object_type().is_some() {
                used.extend(collection.endpoints().map(paths::shape));
                outlines.push(Outline::plain(&collection));
            }
        }
        let settled = used.clone();
        let mut groups = Vec::new();
        for shape in paths.shapes() {
            match finder.at(shape) {
                Some(Ok(group)) if settled.contains(&group.shape) => {}
                Some(Ok(group)) => groups.push(group),
                Some(Err(lack)) => _ = lacks.insert(shape, lack),
                None => {}
            }
        }
        let made: HashSet<_> =
            groups.iter().map(|group| group.shape.clone()).chain(settled).collect();
        let mut skipped = Vec::new();
        for group in &groups {
            used.extend(group.calls.iter().map(|it| paths::shape(*it)));
            let outline = Outline::of(group);
            if is_scoped_again(&group.shape, &made, &paths) {
                skipped.push(Skipped::repeating(outline));
            } else {
                let plain_name = plain_names.remove(&unnamed(&outline.path));
                outlines.push(Outline { plain_name, ..outline });
            }
        }
        outlines.retain(|outline| {
            let mut all = outline.calls.iter().map(|it| &it.path).chain([&outline.path]);
            let is_fit = all.all(|path| naming::is_path(path));
            skipped.extend((!is_fit).then(|| Skipped::unspeakable(&outline.path)));
            is_fit
        });
        outlines.sort_by(|a, b| a.path.cmp(&b.path));

        let mut addresses = HashMap::<_, Vec<_>>::new();
        for &endpoint in &endpoints {
            let key = (endpoint.method.to_string(), unnamed(endpoint.path));
            addresses.entry(key).or_default().push(endpoint.address());
            let shape = paths::shape(endpoint);
            if !shape.is_empty() && used.insert(shape.clone()) {
                let of_items = || lacks.get(&paths::with(&shape, Segment::Any));
                let lack = lacks.get(&shape).or_else(of_items).copied();
                skipped.push(Skipped::new(&finder, &paths, endpoint, lack));
            }
        }
        // A path that a kind leaves unused still belongs to it.
        let listed: HashSet<_> = outlines.iter().map(|it| unnamed(&it.path)).collect();
        skipped.retain(|it| !listed.contains(&unnamed(&it.outline.path)));
        // A stated call has its query apart from its path. The usual use of a path comes first.
        for endpoint in &endpoints {
            if let Some((path, _)) = endpoint.path.split_once(['?', '#']) {
                let key = (endpoint.method.to_string(), unnamed(path));
                addresses.entry(key).or_default().push(endpoint.address());
            }
        }
        let mut incomplete = HashMap::new();
        for (path, problem) in endpoint::unreadable(&document) {
            if endpoints.is_empty() {
                return Err(problem);
            }
            skipped.push(Skipped::unreadable(path, &problem));
            incomplete.extend(owners(path).map(|owner| (owner, problem.clone())));
        }
        let (mut api, lexicon) = (super::about(&document), Lexicon::new(&document, &endpoints));
        if !edition.is_first() && api.key_header.is_none() && api.security.key_query.is_none() {
            api.key_header = security::usual_key(&endpoints, "header");
            api.security.key_query = security::usual_key(&endpoints, "query");
        }
        Ok(Self { document, edition, api, outlines, skipped, lexicon, addresses, incomplete })
    }

    /// The conventions by which the resource with this `outline` is read.
    pub fn edition_of(&self, outline: &Outline) -> Edition {
        if outline.plain.is_some() { self.edition } else { Edition::LATEST }
    }

    /// `outline` with the document's calls for the `operations` that a user states. Without one,
    /// that of the resource at `path` which has only those calls, if the document has any of them.
    pub fn restated(
        &self,
        outline: Option<&Outline>,
        path: &str,
        operations: &OperationsSettings,
    ) -> Option<Outline> {
        if outline.is_none() && self.edition.is_first() {
            return None;
        }
        let mut outline = outline
            .cloned()
            .unwrap_or_else(|| Outline { path: path.to_owned(), ..Outline::default() });
        let own_path = |role| Some(outline.calls.get(role)?.path.clone());
        let item = (operations.path(Role::Read).map(str::to_owned))
            .or_else(|| own_path(Role::Read).or_else(|| own_path(Role::Delete)))
            .unwrap_or_else(|| format!("{}/{{id}}", path.trim_end_matches('/')));
        for role in Role::ALL {
            let table = match operations.get(role) {
                None => continue,
                Some(Stated::Present(table)) => table,
                Some(Stated::Absent) => {
                    outline.calls.set(role, None);
                    continue;
                }
            };
            let known = outline.calls.get(role);
            if known.is_some() && table.verb.is_none() && table.path.is_none() {
                continue;
            }
            let usual = match role {
                Role::Create => Method::Post,
                Role::Read | Role::List => Method::Get,
                Role::Update => Method::Put,
                Role::Delete => Method::Delete,
            };
            let method = table.verb.or(known.map(|it| it.address.method)).unwrap_or(usual);
            let is_on_collection =
                role == Role::List || (role == Role::Create && method == Method::Post);
            let kept = known.filter(|it| role != Role::Create || it.address.method == method);
            let path =
                (table.path.clone().or(kept.map(|it| it.path.clone()))).unwrap_or_else(|| {
                    if is_on_collection { outline.path.clone() } else { item.clone() }
                });
            if let Some(address) = self.address(method, &path, &item) {
                if role == Role::List {
                    outline.in_parent = None;
                }
                if path.contains("{id}") && outline.id_parameter.is_none() {
                    outline.id_parameter =
                        paths::parameters(&address.path).last().map(str::to_owned);
                }
                outline.calls.set(role, Some(Spelt { address: address.clone(), path }));
            }
        }
        (outline.plain.is_some() || outline.calls.iter().next().is_some()).then_some(outline)
    }

    /// Of endpoints whose paths differ only in their parameters' names, the one most like `like`.
    fn address(&self, method: Method, path: &str, like: &str) -> Option<&Address> {
        let found = self.addresses.get(&(method.to_string(), unnamed(path)))?;
        let agreeing = |address: &&Address| {
            paths::parameters(&address.path)
                .zip(paths::parameters(like))
                .filter(|(a, b)| a == b)
                .count()
        };
        found.iter().rev().max_by_key(agreeing)
    }

    /// # Errors
    ///
    /// The resource needs a `$ref` that cannot be followed.
    pub fn describe(&self, outline: &Outline) -> Result<Found, Problem> {
        if let Some(problem) = self.incomplete.get(&unnamed(&outline.path)) {
            return Err(problem.clone());
        }
        let edition = self.edition_of(outline);
        if let Some(collection) = &outline.plain {
            return Ok(Found::Plain(Box::new(super::plain(&self.document, collection, edition)?)));
        }
        let mut expander = Expander::new(&self.document, edition);
        let calls = &outline.calls;
        let replying = [&calls.create, &calls.read, &calls.list, &calls.job];
        let expanded = calls.try_map(|spelt| {
            let needs_reply = replying.into_iter().flatten().any(|it| std::ptr::eq(it, spelt));
            expand::call(
                spelt.address.open(&self.document)?,
                &spelt.path,
                needs_reply,
                &mut expander,
            )
        });
        Ok(Found::Shaped(Box::new(expanded?)))
    }
}

impl std::fmt::Debug for Survey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Survey").field("outlines", &self.outlines).finish_non_exhaustive()
    }
}

/// `path` without what documents spell in several ways.
fn unnamed(path: &str) -> String {
    let segments = paths::segments(path).map(|it| naming::parameter(it).map_or(it, |_| "{}"));
    segments.flat_map(|segment| ["/", segment]).collect()
}

/// The [`unnamed`] paths of the resources that a call at `path` could belong to.
fn owners(path: &str) -> impl Iterator<Item = String> {
    let above = |path: &String| {
        let (above, last) = path.rsplit_once('/')?;
        let is_own = last == "{}" || !above.ends_with("{}") || finder::names_a_call(last);
        is_own.then(|| above.to_owned())
    };
    std::iter::successors(Some(unnamed(path)), above).take(3)
}

/// Whether this is another resource again with an optional scope put in, as `/v1/{tenant}/toys` is
/// `/v1/toys`. A scope, unlike a parent, is not there to be read or deleted, and follows no noun.
fn is_scoped_again<'d>(
    shape: &[Segment<'d>],
    made: &HashSet<Vec<Segment<'d>>>,
    paths: &Paths<'d>,
) -> bool {
    let mut parameters = (0..shape.len()).filter(|&at| shape[at] == Segment::Any);
    parameters.any(|at| {
        let follows_noun = at > 0 && shape[at - 1].word().is_some_and(|it| !naming::is_version(it));
        !follows_noun
            && !paths.has(&shape[..=at])
            && made.contains(&[&shape[..at], &shape[at + 1..]].concat())
    })
}
