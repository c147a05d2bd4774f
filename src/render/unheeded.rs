//! Finds the settings that an override of a template passes over, as one from an earlier release does.

use crate::naming;
use crate::output::Files;
use crate::problem::Problem;
use crate::stages::model::{Crate, Kind};

const UPDATE: &str =
    "bring your override up to date; `orc-scaffold templates export` gives today's";

/// A setting, a file, and whether that file shows the setting's effect.
struct Trace<'a> {
    keys: Vec<&'a str>,
    path: String,
    is_in: Box<dyn Fn(&str) -> bool + 'a>,
}

/// Those without which the manager would do harm, or the crate would not build.
pub fn problems(model: &Crate, files: &Files) -> Vec<Problem> {
    let mut traces = Vec::new();
    if model.workspace_member.is_some() {
        let is_in = Box::new(|text: &str| !text.lines().any(|line| line == "[workspace]"));
        traces.push(Trace {
            keys: vec!["crate", "workspace-member"],
            path: "Cargo.toml".into(),
            is_in,
        });
    }
    for kind in &model.kinds {
        let (name, crd) = (kind.name(), crd(kind));
        let code = |file: &str| format!("src/kinds/{}/{file}.rs", naming::snake(name));
        if kind.collection.stated.is_some() {
            traces.push(trace(&["kinds", name, "operations"], code("actuator"), ".operations("));
        }
        if let Some(renamed) = kind.renamed.first() {
            let keys = ["kinds", name, "fields", &renamed.wire, "renamed-from"];
            traces.push(trace(&keys, code("types"), "const RENAMED"));
        }
        for version in &kind.versions.further {
            traces.push(trace(&["crate", "served-versions"], crd.clone(), version));
        }
        for target in kind.targets().filter(|it| kind.versions.of(it) != kind.versions.stored) {
            let version = format!("{:?}", kind.versions.of(target));
            traces.push(trace(&["crate", "api-version"], code("dependencies"), &version));
        }
    }
    let problem = |it: Trace| Problem::new(it.message()).help(UPDATE).at(it.keys);
    let mut problems: Vec<_> = missing(traces, files).map(problem).collect();
    problems.dedup();
    problems
}

/// The others, once for each setting.
pub fn warnings(model: &Crate, files: &Files) -> Vec<String> {
    let (mut traces, trimmings) = (Vec::new(), &model.trimmings);
    if let Some(label) = trimmings.labels.keys().next() {
        let paths =
            ["config/manager/deployment.yaml", "config/rbac/manager.yaml", "chart/values.yaml"];
        let paths = paths.map(str::to_owned).into_iter().chain(model.kinds.iter().map(crd));
        traces.extend(paths.map(|path| trace(&["labels"], path, label)));
    }
    for resource in trimmings.rbac.iter().flat_map(|rule| &rule.resources) {
        let paths = ["config/rbac/manager.yaml", "chart/templates/role.yaml"];
        traces.extend(paths.map(|path| trace(&["rbac"], path.to_owned(), resource)));
    }
    if files.contains_key("simulator/main.rs") {
        traces.push(trace(&["simulator"], "Cargo.toml".into(), "/simulator\""));
    }
    for kind in &model.kinds {
        traces.extend(
            kind.short_names.first().map(|_| trace(&["short-names"], crd(kind), "shortNames")),
        );
        let actuator = format!("src/kinds/{}/actuator.rs", naming::snake(kind.name()));
        traces.extend(kind.actions.first().map(|_| trace(&["action"], actuator, "Action::new(")));
        let actuator = format!("src/kinds/{}/actuator.rs", naming::snake(kind.name()));
        traces
            .extend(kind.newest_by.as_ref().map(|_| trace(&["newest-by"], actuator, "NEWEST_BY")));
        let path = || format!("src/kinds/{}/dependencies.rs", naming::snake(kind.name()));
        traces.extend(kind.sourced.first().map(|_| trace(&["from"], path(), "_FROM_")));
        traces.extend(kind.mutual.first().map(|_| trace(&["mutual"], path(), ".mutual()")));
        traces.extend(kind.categories.iter().map(|name| trace(&["categories"], crd(kind), name)));
    }
    let mut found: Vec<_> = missing(traces, files).collect();
    found.sort_by(|a, b| a.keys.cmp(&b.keys));
    found.dedup_by(|a, b| a.keys == b.keys);
    found.iter().map(|trace| format!("{}; {UPDATE}", trace.message())).collect()
}

fn crd(kind: &Kind) -> String {
    format!("config/crd/{}.yaml", kind.target.plural)
}

fn trace<'a>(keys: &[&'a str], path: String, sign: &str) -> Trace<'a> {
    let sign = sign.to_owned();
    Trace { keys: keys.to_vec(), path, is_in: Box::new(move |text| text.contains(&sign)) }
}

/// A file that is switched off misses nothing.
fn missing<'a>(traces: Vec<Trace<'a>>, files: &Files) -> impl Iterator<Item = Trace<'a>> {
    traces.into_iter().filter(|it| files.get(&it.path).is_some_and(|file| !(it.is_in)(&file.text)))
}

impl Trace<'_> {
    fn message(&self) -> String {
        let setting = self.keys.last().copied().unwrap_or_default();
        format!("the template of {} does not use `{setting}`", self.path)
    }
}
