//! Which resource a package of gophercloud, OpenStack's Go SDK, is for.

use super::{Catalog, Habits, Service};
use crate::naming::{self, folded};
use crate::problem::{Problem, quoted};

/// Words in the names of the SDK's types that say which call returns one, and not what it is.
const CALL_WORDS: [&str; 3] = ["created", "listed", "retrieved"];

/// An import path, such as `…/openstack/networking/v2/extensions/fwaas_v2/rules`.
#[derive(Debug)]
pub struct Package<'a> {
    /// `networking`
    pub service: Option<&'a str>,
    /// `v2`
    pub version: Option<&'a str>,
    /// `fwaas_v2`, `rules`
    words: Vec<&'a str>,
}

/// The names that a command line has for what it wants out of a package.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    pub kind: &'a str,
    pub type_name: Option<&'a str>,
}

/// The name of the service that the SDK calls `name`: `networking`, `NewContainerInfraV1`.
pub fn service_name(name: &str) -> Option<&'static str> {
    let name = constructed(name).0;
    let builtin = Catalog::builtin().service(name).map(|service| service.name.as_str());
    builtin.or_else(|| Some(Habits::find(name)?.0))
}

/// The service and the version in a constructor's name: `FooBar` and `1` in `sdk.NewFooBarV1`.
pub fn constructed(constructor: &str) -> (&str, Option<&str>) {
    let name = constructor.trim().rsplit('.').next().unwrap_or(constructor);
    let name = name.strip_prefix("New").unwrap_or(name);
    let is_number = |text: &str| text.parse::<u8>().is_ok();
    match name.rsplit_once('V').filter(|(_, version)| is_number(version)) {
        Some((service, version)) => (service, Some(version)),
        None => (name, None),
    }
}

impl<'a> Package<'a> {
    pub fn parse(path: &'a str) -> Self {
        let all: Vec<_> = path.trim().split('/').filter(|it| !it.is_empty()).collect();
        let inside = all.iter().rposition(|it| *it == "openstack").map(|at| &all[at + 1..]);
        let rest = inside.unwrap_or(&all);
        let (service, version, words) = match rest.iter().rposition(|it| naming::is_version(it)) {
            Some(at) => (rest[..at].last(), Some(rest[at]), &rest[at + 1..]),
            None if inside.is_some() && rest.len() > 1 => (rest.first(), None, &rest[1..]),
            None => (None, None, &rest[rest.len().saturating_sub(1)..]),
        };
        let words = words.iter().copied().filter(|word| *word != "extensions").collect();
        Self { service: service.copied(), version, words }
    }

    /// The path of the collection that is `wanted`, from the service's versioned root.
    ///
    /// A known one is taken only if all of the package's path agrees with it. Otherwise the path is
    /// assumed to be the package's.
    pub fn collection(&self, service: &Service, wanted: Wanted<'_>) -> Result<String, Problem> {
        let Some(last) = self.words.last() else {
            let help = "give the package of one resource, like `…/networking/v2/ports`";
            return Err(Problem::new("this module is a whole service").help(help));
        };
        let own = self.collections(service, wanted);
        let is_below = |path: &String| own.iter().any(|it| path.starts_with(&format!("{it}/{{")));
        let entries = service.entries.iter().map(|entry| service.relative(&entry.resource));
        let mut family = own.clone();
        family.extend(entries.filter(|path| is_below(path) && !own.contains(path)));

        // One package may hold several types: `pools` has `Member` too.
        let name = wanted.type_name.unwrap_or(wanted.kind);
        let kind_at = |path: &str| service.entry(&service.absolute(path)).map(|entry| &entry.kind);
        let closeness = |path: &&String| {
            let (name, kind) = (folded(name), kind_at(path).map(|kind| folded(kind)));
            let noun = noun(path.rsplit('/').next().unwrap_or(path));
            (kind == Some(folded(wanted.kind)), name.ends_with(&noun).then_some(noun.len()))
        };
        let best = family.iter().rev().max_by_key(closeness);
        if let Some(path) = best.filter(|path| closeness(path) != (false, None)) {
            let is_first = own.first() == Some(path);
            if !is_first || wanted.type_name.is_none_or(|name| self.is_about(path, name)) {
                return Ok(path.clone());
            }
        }
        let first = &own[0];
        let is_main = own.len() == 1 || first.rsplit('/').next().map(noun) == Some(noun(last));
        let agrees = match wanted.type_name {
            Some(name) => self.is_about(first, name),
            None => !self.names_another(first, wanted.kind),
        };
        if is_main && agrees {
            return Ok(first.clone());
        }
        let known = family.iter().map(|path| kind_at(path).unwrap_or(path));
        Err(Problem::new(format!("it is not clear which resource of `{last}` is `{name}`")).help(format!(
            "the module is known to have {}. Name the one that you mean in `-gophercloud-type`, or give the path of any other in `--resource`",
            quoted(known, "and")
        )))
    }

    /// Whether the name of a `kind` ends in something that the collection at `path` is not, and is
    /// more than a name of the user's own: `FlavorAccess` or `Subport`, but not `Tenant`.
    fn names_another(&self, path: &str, kind: &str) -> bool {
        let Some(end) = naming::words(kind).pop().filter(|end| !self.is_about(path, end)) else {
            return false;
        };
        let mut ends =
            Catalog::builtin().entries().filter_map(|entry| naming::words(&entry.kind).pop());
        let start = naming::words(kind).into_iter().next().filter(|start| *start != end);
        start.is_some_and(|start| self.is_about(path, &start))
            || self.words.last().is_some_and(|last| folded(kind).contains(&noun(last)))
            || ends.any(|known| end.ends_with(&known))
    }

    /// The collections that the package is for: at least one.
    fn collections(&self, service: &Service, wanted: Wanted<'_>) -> Vec<String> {
        let habits = service.habits();
        if let Some(listed) = habits.and_then(|habits| habits.modules.get(&self.words.join("/"))) {
            return listed.clone();
        }
        let prefix = habits.and_then(|habits| habits.prefix.as_deref());
        let words: String = self.words.iter().map(|word| noun(word)).collect();
        let agrees = |path: &&str| {
            let own = service.relative(path.rsplit('}').next().unwrap_or(path));
            let nouns = own.split('/').filter(|segment| Some(*segment) != prefix).map(noun);
            nouns.collect::<String>() == words
                || service.entry(path).is_some_and(|entry| folded(&entry.kind) == words)
        };
        let listed = service.entries.iter().map(|entry| entry.resource.as_str());
        let known = listed.chain(service.paths()).filter(agrees);
        match known.min_by_key(|path| path.matches('{').count()) {
            Some(path) => vec![service.relative(path)],
            None => vec![self.assumed(prefix, wanted)],
        }
    }

    /// A package's name has no separators, but its type's shows where they go.
    fn assumed(&self, prefix: Option<&str>, wanted: Wanted<'_>) -> String {
        let spelt = naming::plural(&naming::snake(wanted.type_name.unwrap_or(wanted.kind)));
        let segments = self.words.iter().map(|word| match word.rsplit_once('_') {
            Some((name, version)) if naming::is_version(version) => name,
            _ if folded(word) == folded(&spelt) => &spelt,
            _ => word,
        });
        prefix.into_iter().chain(segments).collect::<Vec<_>>().join("/")
    }

    /// Whether each word of a type's name is in the package's path or the collection's.
    fn is_about(&self, path: &str, type_name: &str) -> bool {
        let segments = self.words.iter().copied().chain(path.split('/'));
        let text: String = segments.flat_map(|it| [folded(it), noun(it)]).collect();
        let words = naming::words(type_name);
        words.iter().all(|word| text.contains(word) || CALL_WORDS.contains(&word.as_str()))
    }
}

/// What a segment of a path is the plural of, without case or separators.
fn noun(segment: &str) -> String {
    naming::noun(segment.trim_start_matches("os-"))
}
