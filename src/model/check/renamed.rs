//! Finds the earlier names of fields that a CRD cannot keep.

use std::collections::BTreeSet;

use super::Checker;
use crate::naming;
use crate::stages::config::KindSettings;
use crate::stages::model::kind::shape::Name;
use crate::stages::model::kind::{Input, Kind, Output, Renamed, Section};

/// Each one doubles the rules that read the field's value.
const MOST_NAMES: usize = 4;

const KEY: &str = "renamed-from";

impl Checker<'_> {
    pub(super) fn renamed(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        for (path, field) in &settings.fields {
            let Some(earlier) = &field.renamed_from else { continue };
            let Some(renamed) = kind.renamed.iter().find(|it| it.wire == *path) else {
                let help = "it names nothing, or the CRD does not have the field";
                self.report_idle(path, KEY, help);
                continue;
            };
            let group = super::field::find(&kind.inputs, path).map(|input| &input.name.group);
            let problem = |old: &String| problem(old, group.and_then(Option::as_ref));
            let too_many = (earlier.0.len() > MOST_NAMES).then(|| {
                (
                    format!("a field has at most {MOST_NAMES} earlier names"),
                    "drop the oldest".into(),
                )
            });
            let found = earlier.0.iter().find_map(problem).or(too_many);
            if let Some((message, help)) = found.or_else(|| self.out_of_reach(renamed)) {
                self.report(&["fields", path, KEY], message, &help);
            }
        }
        self.taken_names();
    }

    fn taken_names(&mut self) {
        let kind = self.kind;
        if kind.renamed.is_empty() {
            return;
        }
        let mut reported = BTreeSet::new();
        for part in [Section::Spec, Section::Filter, Section::Status] {
            let mut taken = paths(kind, part);
            for renamed in kind.renamed.iter().filter(|it| it.part == part) {
                for old in renamed.from.iter().filter(|old| !taken.insert(renamed.path(old))) {
                    let help = if *old == renamed.to {
                        "give it its new name with `rename`"
                    } else {
                        "a name can stand for only one field"
                    };
                    if reported.insert(&renamed.wire) {
                        let message = format!("{} still has a field called `{old}`", kind.name());
                        self.report(&["fields", &renamed.wire, KEY], message, help);
                    }
                }
            }
        }
    }

    /// Rules reach the items of a list by variables of their own, which cannot be followed.
    fn out_of_reach(&self, renamed: &Renamed) -> Option<(String, String)> {
        if renamed.part != Section::Spec || !renamed.is_in_list {
            return None;
        }
        let selected = format!(".{}", naming::cel(&renamed.to));
        let is_named = |rule: &str| {
            let mut rests = rule.split(&selected).skip(1);
            rests.any(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
        };
        let rule = self.kind.rules.iter().find(|rule| is_named(&rule.rule)).map(|it| &it.message);
        let holder = renamed.wire.rsplit_once('.').map(|(holder, _)| holder);
        let union = holder.and_then(|it| self.kind.choices.unions.get(it)).map(|it| &it.message);
        let message = format!("the rule \"{}\" would not see the earlier name", rule.or(union)?);
        Some((message, "inside a list, a field that a rule reads can have only one name".into()))
    }
}

/// The path of every field and group in a part of the CRD.
fn paths(kind: &Kind, part: Section) -> BTreeSet<String> {
    fn named(name: &Name, inner: Vec<String>) -> Vec<String> {
        let inner = inner.into_iter().map(|path| format!("{name}.{path}"));
        name.group.iter().cloned().chain([name.to_string()]).chain(inner).collect()
    }
    fn inputs(fields: &[Input]) -> Vec<String> {
        fields.iter().flat_map(|it| named(&it.name, inputs(it.shape.fields()))).collect()
    }
    fn outputs(fields: &[Output]) -> Vec<String> {
        let shown = |it: &Output| Some(named(it.status.as_ref()?, outputs(it.shape.fields())));
        fields.iter().filter_map(shown).flatten().collect()
    }
    match part {
        Section::Spec => inputs(&kind.inputs).into_iter().collect(),
        Section::Filter => kind.filters.iter().flat_map(|it| named(&it.name, Vec::new())).collect(),
        Section::Status => {
            let derived = kind.derived_status().into_iter().flat_map(|it| named(&it.0, Vec::new()));
            derived.chain(outputs(&kind.outputs)).collect()
        }
    }
}

/// What is wrong with `old` as an earlier name of a field in `group`, and what would help.
fn problem(old: &str, group: Option<&String>) -> Option<(String, String)> {
    let name = Name::parse(old);
    if !name.keys().all(naming::is_field) {
        let help = format!("write it as the CRD had it, such as `{}`", naming::field(old));
        Some((format!("`{old}` is no valid name for a field"), help))
    } else if name.group.as_ref() != group {
        let help = match group {
            Some(group) => format!("if it was in `{group}` before, write `{group}.{}`", name.json),
            None => "both names must be in the same object".to_owned(),
        };
        Some(("a field cannot keep its earlier name in another group".to_owned(), help))
    } else {
        None
    }
}
