//! Finds what is wrong with a crate as a whole.

use std::collections::{BTreeMap, BTreeSet};

use crate::naming;
use crate::problem::{Problem, quoted};
use crate::stages::config::Config;
use crate::stages::model::DEFAULT_GROUP;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Dependency, Kind, Renamed, Section, Target};

/// Leaves room for the longest ending that names of Kubernetes objects get.
const MAX_NAME: usize = 48;

/// Crates that a generated one depends on or comes with, and its binary.
const TAKEN_NAMES: &[&str] = &[
    "alloc",
    "core",
    "manager",
    "orc-runtime",
    "proc-macro",
    "serde",
    "serde-json",
    "std",
    "test",
    "tokio",
];

/// Problems with the `[crate]` and `[external]` tables.
pub fn settings(config: &Config) -> Vec<Problem> {
    let mut problems = Vec::new();
    let name = &config.package.name;
    if !is_label(name) || name.len() > MAX_NAME {
        let help = format!(
            "use up to {MAX_NAME} lower-case letters, digits and dashes, starting with a letter"
        );
        problems.push(
            Problem::new(format!("`{name}` is no valid name for the crate"))
                .help(help)
                .at(["crate", "name"]),
        );
    } else if TAKEN_NAMES.contains(&name.as_str()) || naming::is_keyword(&name.replace('-', "_")) {
        let problem = Problem::new(format!("the crate cannot be called `{name}`"));
        problems.push(problem.help(format!("try `{name}-controller`")).at(["crate", "name"]));
    }
    problems.extend(
        config.package.group.as_deref().and_then(fault_of_group).map(|p| p.at(["crate", "group"])),
    );
    problems.extend(api(config));
    for (kind, external) in &config.external {
        problems.extend(
            fault_of_group(&external.group).map(|problem| problem.at(["external", kind, "group"])),
        );
    }
    if config.kinds.is_empty() {
        problems.push(
            Problem::new("the crate has no kinds")
                .help("a crate needs at least one; `scaffold --kind` adds it")
                .at(["kinds"]),
        );
    }
    problems
}

/// Problems with settings that suit only some APIs.
fn api(config: &Config) -> Vec<Problem> {
    let mut problems = Vec::new();
    let clients =
        || config.kinds.iter().filter_map(|(kind, it)| Some((kind, it.client_crate.as_ref()?)));
    let other_api = match (&config.openapi, clients().next()) {
        (Some(_), _) => Some(vec!["openapi"]),
        (None, Some((kind, _))) => Some(vec!["kinds", kind, "client-crate"]),
        (None, None) => None,
    };
    if let Some(keys) = other_api {
        if config.package.group.as_ref().is_none_or(|group| group == DEFAULT_GROUP) {
            let problem = Problem::new("an API other than OpenStack needs an API group of its own");
            let help = "pass `--group` with a domain name of your own, like `cloud.example.com`";
            problems.push(problem.help(help).at(keys));
        }
        if !config.services.is_empty() {
            let problem = Problem::new("only a crate for OpenStack has further services");
            problems.push(problem.at(["services"]));
        }
    }
    if config.package.api.is_some() && clients().next().is_none() {
        let problem = Problem::new("`api` has no effect").help("no kind has a `client-crate`");
        problems.push(problem.at(["crate", "api"]));
    }
    let mut versions = BTreeMap::new();
    for (kind, client) in clients() {
        let name = client.name.replace('_', "-");
        let (first, version) = *versions.entry(name.clone()).or_insert((kind, &client.version));
        let problem = if *version != client.version {
            Problem::new(format!(
                "{first} and {kind} ask for different versions of {}",
                client.name
            ))
            .help(format!("give both the same, such as `{}@{version}`", client.name))
        } else if name == config.package.name || TAKEN_NAMES.contains(&name.as_str()) {
            Problem::new(format!("the generated crate has another use for the name `{name}`"))
        } else {
            continue;
        };
        problems.push(problem.at(["kinds", kind, "client-crate"]));
    }
    problems
}

/// The `[external]` tables that name none of the kinds which other managers serve.
pub fn external(config: &Config, external: &BTreeSet<Target>) -> Vec<Problem> {
    let known = || external.iter().map(|target| &target.name);
    let problem = |name: &String| {
        Problem::new(format!("`{name}` is no kind that the crate refers to without serving it"))
            .suggest(name, known())
            .at(["external", name])
    };
    config.external.keys().filter(|name| !known().any(|it| it == *name)).map(problem).collect()
}

/// Problems between the kinds that the crate serves.
pub fn kinds(kinds: &[Kind]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut taken = BTreeMap::new();
    for kind in kinds {
        for key in [format!("plural `{}`", kind.target.plural), format!("name `{}`", kind.slug())] {
            if let Some(other) = taken.insert(key.clone(), kind.name()) {
                let message = format!("the kinds {other} and {} share the {key}", kind.name());
                problems.push(
                    Problem::new(message).help("rename or remove one").at(["kinds", kind.name()]),
                );
            }
        }
    }
    problems.extend(cycle(kinds));
    problems
}

/// The references whose `refers-by` names no text of the other kind's status. What the status of an
/// `[external]` kind has is not known.
pub fn referred_fields(config: &Config, kinds: &[Kind], borrowed: &[Kind]) -> Vec<Problem> {
    let known = kinds.iter().chain(borrowed).filter(|it| !config.external.contains_key(it.name()));
    let known: BTreeMap<_, _> = known.map(|kind| (kind.name(), kind)).collect();
    let problem = |kind: &Kind, dependency: &Dependency| {
        let by = dependency.by.as_ref()?;
        let other = known.get(dependency.target.as_ref()?.name.as_str())?;
        let shown =
            other.outputs.iter().filter_map(|it| Some((it.status.clone()?, it.shape.clone())));
        let derived = other.derived_status().into_iter().map(|(name, _, shape)| (name, shape));
        let texts: Vec<_> = shown
            .chain(derived)
            .filter(|(name, shape)| name.group.is_none() && matches!(shape, Shape::String(_)))
            .map(|(name, _)| name.json)
            .collect();
        let is_shown = |it: &&Renamed| it.part == Section::Status && it.within.is_empty();
        let mut renamed = other.renamed.iter().filter(is_shown);
        let by = renamed.find(|it| it.from.contains(by)).map_or(by, |it| &it.to);
        (!texts.contains(by)).then(|| {
            Problem::new(format!("`status.resource` of {} has no text `{by}`", other.name()))
                .suggest(by, &texts)
                .at(["kinds", kind.name(), "fields", &dependency.wire, "refers-by"])
        })
    };
    let all = kinds.iter().flat_map(|kind| kind.dependencies.iter().map(move |it| (kind, it)));
    all.filter_map(|(kind, dependency)| problem(kind, dependency)).collect()
}

/// Whether `text` is a DNS label that starts with a letter.
pub fn is_label(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase()) && is_dns_label(text)
}

pub fn is_dns_label(text: &str) -> bool {
    (1..=63).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
        && !text.starts_with('-')
        && !text.ends_with('-')
}

/// Why a crate cannot have this API group, if it cannot.
pub fn fault_of_group(group: &str) -> Option<Problem> {
    // A field manager is `<group>/<kind>controller/finalizer`, and has at most 128 characters.
    const MAX_GROUP: usize = 59;
    let is_under = |domain: &&str| group == *domain || group.ends_with(&format!(".{domain}"));
    let message = if !group.contains('.') || !group.split('.').all(is_dns_label) {
        format!("`{group}` is no valid API group")
    } else if group.len() > MAX_GROUP {
        format!("the group `{group}` is longer than {MAX_GROUP} characters")
    } else {
        let domain = ["k8s.io", "kubernetes.io"].into_iter().find(is_under)?;
        format!("groups under `{domain}` are reserved for Kubernetes")
    };
    Some(
        Problem::new(message)
            .help("use a lower-case domain name of your own, like `cloud.example.com`"),
    )
}

/// Objects that guard each other could not be deleted one by one, unless an edit can part them.
fn cycle(kinds: &[Kind]) -> Option<Problem> {
    let mut edges: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
    for kind in kinds {
        let guarded = kind.dependencies.iter().filter(|it| {
            it.guard && (it.required || !it.mutable) && !kind.mutual.contains(&it.wire)
        });
        let targets =
            guarded.filter_map(|d| Some((d.target.as_ref()?.name.as_str(), d.wire.as_str())));
        edges.insert(kind.name(), targets.filter(|(target, _)| *target != kind.name()).collect());
    }
    // Peel off kinds that guard nothing that is left. What remains leads into a cycle.
    loop {
        let is_leaf = |targets: &Vec<(&str, &str)>| {
            targets.iter().all(|(target, _)| !edges.contains_key(target))
        };
        let leaves: Vec<_> =
            edges.iter().filter(|(_, targets)| is_leaf(targets)).map(|(kind, _)| *kind).collect();
        if leaves.is_empty() {
            break;
        }
        leaves.iter().for_each(|leaf| drop(edges.remove(leaf)));
    }
    let mut walk: Vec<(&str, &str)> = Vec::new();
    let mut kind = *edges.keys().next()?;
    while !walk.iter().any(|(seen, _)| *seen == kind) {
        let &(next, wire) =
            edges.get(kind)?.iter().find(|(target, _)| edges.contains_key(target))?;
        walk.push((kind, wire));
        kind = next;
    }
    let ring = &walk[walk.iter().position(|(seen, _)| *seen == kind)?..];
    let names: Vec<_> = ring.iter().map(|(kind, _)| *kind).chain([kind]).collect();
    let tables = ring.iter().map(|(kind, wire)| format!("[kinds.{kind}.fields.{wire}]"));
    Some(
        Problem::new(format!("guarded references form a cycle: {}", names.join(" -> ")))
            .help(format!("set `guard = false` in {}", quoted(tables, "or")))
            .at(["kinds", kind]),
    )
}
