//! Which resource a kind's name stands for.

use serde::Serialize;

use super::custom;
use crate::naming;
use crate::problem::{Problem, quoted};
use crate::stages::catalog::{Catalog, Entry, Habits, Login, Service};
use crate::stages::config::KindSettings;

/// A kind and the resource that it stands for, in canonical spelling.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Identity {
    /// `LoadBalancer`
    pub kind: String,
    /// `load-balancer`
    pub client: String,
    /// The collection's path.
    pub resource: String,
}

impl Identity {
    /// Whether both stand for one resource, under whatever names.
    pub fn same_resource(&self, other: &Self) -> bool {
        self.client == other.client && self.resource == other.resource
    }
}

impl From<&Entry> for Identity {
    fn from(entry: &Entry) -> Self {
        Self {
            kind: entry.kind.clone(),
            client: entry.client.clone(),
            resource: entry.resource.clone(),
        }
    }
}

/// Finds the resource that someone means by a kind, and perhaps a client and a resource.
pub fn identify(
    catalog: &Catalog,
    kind: &str,
    client: Option<&str>,
    resource: Option<&str>,
) -> Result<Identity, Vec<Problem>> {
    let service = client.map(|client| (client, catalog.service(client)));
    let services = match service {
        Some((_, Some(service))) => vec![service],
        _ => catalog.services().iter().collect(),
    };
    let found = check_name(kind).and_then(|()| match resource {
        Some(resource) => by_resource(catalog, kind, resource, &services),
        None => by_name(catalog, kind, &services),
    });
    let Some((client, None)) = service else {
        return found.map_err(|problem| vec![problem]);
    };
    // In a service that is known to lack kinds, no name is a mistake of its own.
    let also = found.err().filter(|_| Habits::find(client).is_none());
    Err(also.into_iter().chain([unknown_client(catalog, kind, client)]).collect())
}

/// Like [`identify`], for a kind that has these settings. Where they state the path of a read or a
/// list, that path says which resource is meant, even one that nothing describes.
pub fn identify_listed(
    catalog: &Catalog,
    kind: &str,
    settings: &KindSettings,
) -> Result<Identity, Vec<Problem>> {
    if settings.is_custom() {
        return custom::identify(catalog, kind, settings).map_err(|problem| vec![problem]);
    }
    if catalog.provider.login == Login::Client {
        return Err(vec![custom::mixed(catalog, kind)]);
    }
    let (client, resource) = (settings.client.as_deref(), settings.resource.as_deref());
    let stated =
        settings.operations.resource().filter(|path| resource.is_none_or(|it| it == *path));
    let Some(path) = stated else {
        return identify(catalog, kind, client, resource);
    };
    let services = catalog.services().iter();
    let is_described = |it: &&Service| it.entry(path).is_some() || it.paths().contains(&path);
    let service = match client {
        Some(client) => catalog.service(client),
        None => only(services.clone()).or_else(|| only(services.filter(is_described))),
    };
    match (service, client) {
        (Some(service), _) => {
            check_name(kind).map_err(|problem| vec![problem])?;
            Ok(named(kind, service, service.entry(path).map_or(path, |entry| &entry.resource)))
        }
        (None, Some(client)) => Err(vec![unknown_client(catalog, kind, client)]),
        (None, None) => {
            let problem = Problem::new(format!("it is not clear which service has `{path}`"));
            Err(vec![problem.help("name it in `client`").at(["kinds", kind])])
        }
    }
}

pub(super) fn unknown_client(catalog: &Catalog, kind: &str, client: &str) -> Problem {
    let services = catalog.services().iter();
    let names = services.flat_map(|s| [s.name.clone(), s.project.to_lowercase()]);
    let problem = match Habits::find(client).and_then(|(_, habits)| habits.project.as_ref()) {
        Some(project) => Problem::new(format!("the catalog has no kinds of {project}")),
        None => Problem::new(format!("unknown client `{client}`")).suggest(client, names),
    };
    problem.further(other_ways(catalog)).at(["kinds", kind, "client"])
}

/// What to do about a name that is right, though the catalog lacks it.
fn other_ways(catalog: &Catalog) -> &'static str {
    match catalog.provider.login {
        Login::Keystone => {
            "if the catalog lacks it, use `--custom --client SERVICE --resource PATH`, \
             `--client SERVICE --openapi FILE` or `--client-crate NAME`"
        }
        Login::Key { .. } | Login::Client => {
            "`list --skipped` shows the paths that gave no kind; if the document lacks it, use \
             `--custom --resource PATH`"
        }
    }
}

pub(super) fn check_name(kind: &str) -> Result<(), Problem> {
    let Some(fault) = naming::fault_of_kind(kind) else {
        return Ok(());
    };
    let longer = format!("Cloud{}", naming::canonical_kind(kind));
    let help = match kind.starts_with(char::is_alphabetic)
        && naming::fault_of_kind(&longer).is_none()
    {
        true => format!("put a word before it, as in `{longer}`"),
        false => "a kind is a name of letters and digits that starts with a letter, like `MyThing`"
            .to_owned(),
    };
    Err(Problem::new(format!("`{}` {fault}", kind.escape_debug())).help(help).at(["kinds", kind]))
}

fn by_name<'a>(
    catalog: &Catalog,
    kind: &str,
    services: &[&'a Service],
) -> Result<Identity, Problem> {
    let entries = || services.iter().flat_map(|service| &service.entries);
    let entry = entries().find(|entry| entry.is_named(kind));
    let local = || only(entries().filter(|entry| entry.is_locally_named(kind)));
    let former = || entries().find(|entry| entry.was_named(kind));
    if let Some(entry) = entry.or_else(former).or_else(local) {
        return Ok(called(kind, entry));
    }
    if let (Some(entry), [service]) = (catalog.entries().find(|e| e.is_named(kind)), services) {
        let message = format!("client `{}` has no kind `{}`", service.name, entry.kind);
        let help = format!("`{}` belongs to the client `{}`", entry.kind, entry.client);
        return Err(Problem::new(message).help(help).at(["kinds", kind, "client"]));
    }
    let aliased = |service: &&'a Service| {
        let entries = service
            .entries
            .iter()
            .filter(|entry| entry.assumptions.is_some() && entry.is_locally_named(kind));
        entries.map(|entry| (*service, entry.resource.as_str())).collect::<Vec<_>>()
    };
    let mut found: Vec<_> = services.iter().flat_map(aliased).collect();
    if found.is_empty() {
        found = matching(&naming::plural(&naming::folded(kind)), services);
    }
    match found.as_slice() {
        [(service, path)] => Ok(named(kind, service, path)),
        [] => Err(Problem::new(format!("unknown kind `{kind}`"))
            .suggest(kind, entries().map(|entry| &entry.kind))
            .further(other_ways(catalog))
            .at(["kinds", kind])),
        several => Err(ambiguous(kind, several).at(["kinds", kind])),
    }
}

fn by_resource(
    catalog: &Catalog,
    kind: &str,
    resource: &str,
    services: &[&Service],
) -> Result<Identity, Problem> {
    let found = matching(resource, services);
    let skipped = services.iter().filter_map(|service| {
        Some(named(kind, service, service.skipped_at(resource, !found.is_empty())?))
    });
    if let Some(identity) = only(skipped) {
        return Ok(identity);
    }
    let is_named = |(service, path): &&(&Service, &str)| {
        service.entry(path).is_some_and(|entry| entry.is_locally_named(kind))
    };
    let problem = match only(found.iter()).or_else(|| only(found.iter().filter(is_named))) {
        Some((service, path)) => return Ok(named(kind, service, path)),
        None if found.is_empty() => {
            let paths = services.iter().flat_map(|service| paths(service));
            let whole = resource.contains('/');
            let known = paths.map(|path| if whole { path } else { last_segment(path) });
            Problem::new(format!(
                "`{resource}` is no resource that can be listed, created, read and deleted"
            ))
            .suggest(resource, known)
            .further(other_ways(catalog))
        }
        None => ambiguous(resource, &found),
    };
    Err(problem.at(["kinds", kind, "resource"]))
}

fn named(kind: &str, service: &Service, path: &str) -> Identity {
    match service.entry(path).filter(|entry| entry.is_locally_named(kind)) {
        Some(entry) => called(kind, entry),
        None => Identity {
            kind: naming::canonical_kind(kind),
            client: service.name.clone(),
            resource: path.to_owned(),
        },
    }
}

/// The catalog's names are settled. An inferred one gives way to the user's.
fn called(kind: &str, entry: &Entry) -> Identity {
    match entry.assumptions.is_some() && !entry.is_named(kind) {
        true => Identity { kind: naming::canonical_kind(kind), ..entry.into() },
        false => entry.into(),
    }
}

/// The resources whose path is, or ends with, the segments of `wanted`.
fn matching<'a>(wanted: &str, services: &[&'a Service]) -> Vec<(&'a Service, &'a str)> {
    let listed = services.iter().find_map(|s| Some((*s, s.entry(wanted)?.resource.as_str())));
    if let (Some(found), [_]) = (listed, services) {
        return vec![found];
    }
    let all = services.iter().flat_map(|&service| paths(service).map(move |path| (service, path)));
    let (exact, others): (Vec<_>, Vec<_>) = all.partition(|(_, path)| *path == wanted);
    if !exact.is_empty() {
        return exact;
    }
    let segments = |path: &str| -> Vec<String> {
        let fixed = path.split('/').filter(|s| !s.is_empty() && !s.starts_with('{'));
        fixed.map(naming::noun).collect()
    };
    let wanted = segments(wanted);
    let ends_so = |(_, path): &(_, &str)| !wanted.is_empty() && segments(path).ends_with(&wanted);
    others.into_iter().filter(ends_so).collect()
}

/// The paths that a service's description has, and those that only its corrections have.
fn paths(service: &Service) -> impl Iterator<Item = &str> {
    let described = service.paths().into_iter();
    let listed = service.entries.iter().map(|entry| entry.resource.as_str());
    listed.chain(described.filter(|path| service.entry(path).is_none()))
}

fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn ambiguous(name: &str, found: &[(&Service, &str)]) -> Problem {
    let choices = found.iter().map(|(s, path)| match s.types.is_empty() {
        true => format!("--resource {path}"),
        false => format!("--client {} --resource {path}", s.name),
    });
    Problem::new(format!("`{name}` fits several resources"))
        .help(format!("choose one with {}", quoted(choices, "or")))
}

pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
