//! Finds the settings that would give manifests which a cluster refuses, or misreads.

use std::collections::BTreeMap;

use regex_lite::Regex;

use super::whole_crate::{is_dns_label, is_label};
use crate::output::check_path;
use crate::problem::Problem;
use crate::stages::config::{Config, RoleRule};
use crate::stages::model::kind::Kind;

/// The labels that generated manifests set, and select pods by.
const OWN_LABELS: [&str; 5] = [
    "app.kubernetes.io/component",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/name",
    "pod-security.kubernetes.io/enforce",
    "pod-security.kubernetes.io/warn",
];

const VERBS: [&str; 16] = [
    "*",
    "approve",
    "attest",
    "bind",
    "create",
    "delete",
    "deletecollection",
    "escalate",
    "get",
    "impersonate",
    "list",
    "patch",
    "sign",
    "update",
    "use",
    "watch",
];

/// Problems with what `[crate]` and `[external]` put into manifests.
pub fn settings(config: &Config) -> Vec<Problem> {
    let package = &config.package;
    let mut problems = versions(config);
    problems.extend(package.labels.iter().filter_map(|(key, value)| label(key, value)));
    problems.extend(package.rbac.iter().enumerate().flat_map(|(index, it)| rule(index, it)));
    let is_odd =
        |c: char| (c.is_control() && !"\n\t".contains(c)) || "\u{2028}\u{2029}".contains(c);
    if package.header.as_ref().is_some_and(|header| header.contains(is_odd)) {
        problems.push(Problem::new("the header has a control character").at(["crate", "header"]));
    }
    if let Some(path) = &package.workspace_member
        && check_path(path).is_err()
    {
        let help = "write the crate's path from the workspace's root, like `crates/my-controller`";
        let problem =
            Problem::new(format!("`{path}` is no plain path inside the workspace")).help(help);
        problems.push(problem.at(["crate", "workspace-member"]));
    }
    problems
}

/// Problems with the names by which `kubectl` finds the kinds.
pub fn names(kinds: &[Kind]) -> Vec<Problem> {
    let own =
        kinds.iter().flat_map(|it| [it.slug(), it.target.plural.clone()].map(|name| (name, it)));
    let mut taken: BTreeMap<_, _> = own.collect();
    let mut problems = Vec::new();
    for kind in kinds {
        let short = kind.short_names.iter().map(|name| ("short-names", name));
        for (key, name) in short.chain(kind.categories.iter().map(|name| ("categories", name))) {
            let problem = if !is_label(name) {
                Problem::new(format!("`{name}` is no valid name"))
                    .help("use lower-case letters, digits and dashes, starting with a letter")
            } else if key == "short-names"
                && let Some(other) = taken.insert(name.clone(), kind)
            {
                Problem::new(format!("`{name}` is a name of {} already", other.name()))
            } else {
                continue;
            };
            problems.push(problem.at(["kinds", kind.name(), key, name]));
        }
    }
    problems
}

fn versions(config: &Config) -> Vec<Problem> {
    let served = &config.package.served_versions;
    let stored = config.package.api_version.iter().map(|it| (it, vec!["crate", "api-version"]));
    let further = served.iter().map(|it| (it, vec!["crate", "served-versions", it]));
    let external = config.external.iter().filter_map(|(kind, it)| {
        Some((it.api_version.as_ref()?, vec!["external", kind, "api-version"]))
    });
    let valid = Regex::new(r"^v[1-9]\d{0,8}((alpha|beta)[1-9]\d{0,8})?$").expect("it is valid");
    let problem = |(version, keys): (&String, Vec<&str>)| {
        let problem = if !valid.is_match(version) {
            Problem::new(format!("`{version}` is no API version"))
                .help("write one like `v1`, `v1beta1` or `v2alpha1`")
        } else if keys[1] == "served-versions"
            && served.iter().filter(|it| *it == version).count() > 1
        {
            Problem::new(format!("`{version}` is listed twice"))
        } else {
            return None;
        };
        Some(problem.at(keys))
    };
    let mut problems: Vec<_> = stored.chain(further).chain(external).filter_map(problem).collect();
    problems.dedup();
    problems
}

fn label(key: &str, value: &str) -> Option<Problem> {
    let is_name = |text: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric();
        text.len() <= 63
            && text.starts_with(is_plain)
            && text.ends_with(is_plain)
            && text.chars().all(|c| is_plain(c) || "-_.".contains(c))
    };
    let is_key = match key.split_once('/') {
        Some((domain, name)) => is_domain(domain) && is_name(name),
        None => is_name(key),
    };
    let help = "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";
    let problem = if !is_key {
        Problem::new(format!("`{key}` is no valid key for a label"))
            .help(format!("{help}, perhaps after `example.com/`"))
    } else if !value.is_empty() && !is_name(value) {
        Problem::new(format!("`{value}` is no valid value for a label")).help(help)
    } else if OWN_LABELS.contains(&key) {
        Problem::new(format!("the generated manifests set `{key}` themselves"))
    } else {
        return None;
    };
    Some(problem.at(["crate", "labels", key]))
}

fn rule(index: usize, rule: &RoleRule) -> Vec<Problem> {
    type Test = fn(&str) -> bool;
    let index = index.to_string();
    let is_resource = |name: &str| name.split('/').all(|part| part == "*" || is_dns_label(part));
    // Helm would take braces for its own.
    let is_name =
        |name: &str| !name.is_empty() && !name.contains(|c: char| c.is_control() || c == '{');
    let lists: [(_, _, Test, _); 4] = [
        ("api-groups", &rule.api_groups, |it| matches!(it, "" | "*") || is_domain(it), "API group"),
        ("resources", &rule.resources, is_resource, "lower-case plural of a resource"),
        ("resource-names", &rule.resource_names, is_name, "name of an object"),
        ("verbs", &rule.verbs, |it| VERBS.contains(&it), "verb"),
    ];
    let mut problems = Vec::new();
    for (key, list, is_valid, what) in lists {
        if list.is_empty() && key != "resource-names" {
            let problem = Problem::new(format!("a rule needs at least one of `{key}`"));
            problems.push(problem.at(["crate", "rbac", &index, key]));
        }
        problems.extend(list.iter().filter(|it| !is_valid(it)).map(|given| {
            let problem = Problem::new(format!("`{given}` is no {what}"));
            let problem = if key == "verbs" { problem.suggest(given, VERBS) } else { problem };
            problem.at(["crate", "rbac", &index, key, given])
        }));
    }
    problems
}

fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_label)
}
