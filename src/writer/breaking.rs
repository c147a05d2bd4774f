//! Finds the changes to CRDs that objects already stored in a cluster would not survive.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::problem::Problem;

#[derive(Deserialize)]
struct Crd {
    spec: Spec,
}

#[derive(Deserialize)]
struct Spec {
    group: String,
    names: Names,
    versions: Vec<Version>,
}

#[derive(Deserialize)]
struct Names {
    kind: String,
    plural: String,
}

#[derive(Deserialize)]
struct Version {
    name: String,
    schema: Validation,
}

#[derive(Deserialize)]
struct Validation {
    #[serde(rename = "openAPIV3Schema")]
    root: Schema,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    r#type: Option<String>,
    properties: IndexMap<String, Schema>,
    required: Vec<String>,
    items: Option<Box<Schema>>,
    additional_properties: Option<Additional>,
    r#enum: Vec<Value>,
    default: Option<Value>,
    format: Option<String>,
    pattern: Option<String>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    min_length: Option<f64>,
    max_length: Option<f64>,
    min_items: Option<f64>,
    max_items: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Additional {
    Schema(Box<Schema>),
    Flag(serde::de::IgnoredAny),
}

/// One problem for each kind that has a CRD among the YAML texts on both sides, and is broken.
pub fn changes<S: AsRef<str>>(
    before: impl Iterator<Item = S>,
    after: impl Iterator<Item = impl AsRef<str>>,
) -> Vec<Problem> {
    let before = crds(before);
    if before.is_empty() {
        return Vec::new();
    }
    let problem = |(kind, new): (String, Spec)| {
        let by_name = || before.iter().find(|(_, old)| old.name() == new.name());
        let (kind, old) = before.get_key_value(&kind).or_else(by_name)?;
        let found = compare_crds(old, &new);
        let list = found.iter().flat_map(|change| ["\n- ", change]).collect::<String>();
        (!found.is_empty()).then(|| {
            Problem::new(format!("this would break stored {kind} objects:{list}"))
                .help("pass `--force` if none are stored, or once they are migrated")
        })
    };
    crds(after).into_iter().filter_map(problem).collect()
}

fn crds(texts: impl Iterator<Item = impl AsRef<str>>) -> BTreeMap<String, Spec> {
    texts
        .filter(|text| text.as_ref().contains("kind: CustomResourceDefinition"))
        .flat_map(|text| serde_saphyr::from_multiple::<Crd>(text.as_ref()).unwrap_or_default())
        .map(|crd| (crd.spec.names.kind.clone(), crd.spec))
        .collect()
}

fn compare_crds(old: &Spec, new: &Spec) -> Vec<String> {
    let mut found = Vec::new();
    if old.name() != new.name() {
        found.push(format!("the CRD `{}` becomes `{}`", old.name(), new.name()));
    } else if old.names.kind != new.names.kind {
        found.push(format!(
            "the CRD `{}` is for {}, which the API server refuses until the old one is deleted",
            new.name(),
            new.names.kind
        ));
    }
    for version in &old.versions {
        match new.versions.iter().find(|new| new.name == version.name) {
            Some(new) => compare("", &version.schema.root, &new.schema.root, &mut found),
            None => found.push(format!("the version `{}` is removed", version.name)),
        }
    }
    found
}

fn compare(path: &str, old: &Schema, new: &Schema, found: &mut Vec<String>) {
    let (was, is) = (old.r#type.as_deref().unwrap_or("any type"), new.r#type.as_deref());
    if let Some(is) = is.filter(|is| *is != was) {
        return found.push(format!("`{path}` changes from {was} to {is}"));
    }
    if !new.r#enum.is_empty() {
        let kept: HashSet<_> = new.r#enum.iter().collect();
        let lost = old.r#enum.iter().filter(|value| !kept.contains(value));
        found.extend(lost.map(|value| format!("`{path}` no longer accepts {value}")));
    }
    if new.is_tighter_than(old) {
        found.push(format!("`{path}` has tighter limits"));
    }
    let field = |name: &str| {
        if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
    };
    for (name, old) in &old.properties {
        match new.properties.get(name) {
            Some(new) => compare(&field(name), old, new, found),
            None => found.push(format!("`{}` is removed", field(name))),
        }
    }
    let has_default =
        |name: &String| new.properties.get(name).is_some_and(|schema| schema.default.is_some());
    let required =
        new.required.iter().filter(|name| !old.required.contains(name) && !has_default(name));
    found.extend(required.map(|name| format!("`{}` is newly required", field(name))));
    if let (Some(old), Some(new)) = (old.element(), new.element()) {
        compare(&format!("{path}[]"), old, new, found);
    }
}

impl Spec {
    fn name(&self) -> String {
        format!("{}.{}", self.names.plural, self.group)
    }
}

impl Schema {
    fn is_tighter_than(&self, old: &Self) -> bool {
        let least = |schema: &Self| [schema.minimum, schema.min_length, schema.min_items];
        let most = |schema: &Self| [schema.maximum, schema.max_length, schema.max_items];
        let raised = |(new, old): (Option<f64>, Option<f64>)| {
            new.is_some_and(|new| old.is_none_or(|old| new > old))
        };
        let lowered = |(new, old): (Option<f64>, Option<f64>)| {
            new.is_some_and(|new| old.is_none_or(|old| new < old))
        };
        least(self).into_iter().zip(least(old)).any(raised)
            || most(self).into_iter().zip(most(old)).any(lowered)
            || (self.format.as_ref().is_some_and(|it| it != "int64") && self.format != old.format)
            || (self.pattern.is_some() && self.pattern != old.pattern)
            || (!self.r#enum.is_empty() && old.r#enum.is_empty())
    }

    /// A list's items or a map's values.
    fn element(&self) -> Option<&Self> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => self.items.as_deref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crd(group: &str, spec: &str) -> String {
        format!(
            "kind: CustomResourceDefinition\nspec:\n  group: {group}\n  names: {{kind: Pool, plural: pools}}\n  \
             versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        properties:\n          spec: {spec}\n"
        )
    }

    #[track_caller]
    fn check(before: &str, after: &str, expected: &[&str]) {
        let found = changes([crd("a.b", before)].iter(), [crd("a.b", after)].iter());
        let lines: Vec<_> =
            found.iter().flat_map(|problem| problem.message.split("\n- ").skip(1)).collect();
        assert_eq!(lines, expected);
    }

    #[test]
    fn removing_retyping_requiring_and_narrowing_break() {
        check("{properties: {a: {}}}", "{}", &["`spec.a` is removed"]);
        check(
            "{items: {type: string}}",
            "{items: {type: integer}}",
            &["`spec[]` changes from string to integer"],
        );
        check(
            "{additionalProperties: {properties: {a: {}}}}",
            "{additionalProperties: {}}",
            &["`spec[].a` is removed"],
        );
        check("{}", "{required: [a], properties: {a: {}}}", &["`spec.a` is newly required"]);
        for (before, after) in [
            ("{maxLength: 9}", "{maxLength: 3}"),
            ("{}", "{minimum: 1}"),
            ("{}", "{pattern: a}"),
            ("{}", "{format: ipv4}"),
            ("{format: int64}", "{format: int32}"),
            ("{}", "{enum: [A]}"),
        ] {
            check(before, after, &["`spec` has tighter limits"]);
            check(after, before, &[]);
        }
        check("{enum: [A, B]}", "{enum: [A]}", &["`spec` no longer accepts \"B\""]);
    }

    #[test]
    fn adding_and_loosening_do_not() {
        check("{required: [a], enum: [A]}", "{properties: {b: {required: [c]}}}", &[]);
        check("{}", "{required: [a], properties: {a: {default: 1}}}", &[]);
    }

    #[test]
    fn a_crd_cannot_change_its_kind() {
        let renamed = crd("a.b", "{}").replace("Pool", "Pond");
        let found = changes([crd("a.b", "{}")].iter(), [renamed].iter());
        assert!(found[0].message.contains("the CRD `pools.a.b` is for Pond"));
    }

    #[test]
    fn another_group_is_another_crd() {
        let found = changes([crd("a.b", "{}")].iter(), [crd("c.d", "{}")].iter());
        assert!(found[0].message.ends_with("the CRD `pools.a.b` becomes `pools.c.d`"));
    }
}
