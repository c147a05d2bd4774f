//! Finds the changes to CRDs that objects already stored in a cluster would not survive.

mod crd;
mod rules;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;

use self::crd::{Crd, Held, Schema, Spec};
use crate::problem::Problem;

/// One problem for each kind that has a CRD among the YAML texts on both sides, and is broken. Of
/// several earlier ones, as two branches have, only what breaks all counts.
pub fn changes<S: AsRef<str>>(
    before: impl Iterator<Item = S>,
    after: impl Iterator<Item = impl AsRef<str>>,
) -> Vec<Problem> {
    let before = crds(before);
    if before.is_empty() {
        return Vec::new();
    }
    let problem = |(kind, new): (String, Vec<Spec>)| {
        let new = new.last()?;
        let by_name = || before.iter().find(|(_, old)| old[0].name() == new.name());
        let (kind, old) = before.get_key_value(&kind).or_else(by_name)?;
        let found = old.iter().map(|old| IndexSet::<_>::from_iter(compare_crds(old, new)));
        let found = found.reduce(|a, b| &a & &b).filter(|found| !found.is_empty())?;
        let list = found.iter().flat_map(|change| ["\n- ", change]).collect::<String>();
        let remedies = [
            ("`spec.", "a field with a new name keeps its old one with `renamed-from`; "),
            ("the version", "list the old version in `served-versions`; "),
        ];
        let removed = || found.iter().filter(|change| change.ends_with("` is removed"));
        let fits = |(start, _): &(&str, &str)| removed().any(|change| change.starts_with(start));
        let help: String = remedies.into_iter().filter(fits).map(|(_, remedy)| remedy).collect();
        Some(
            Problem::new(format!("this would break stored {kind} objects:{list}"))
                .help(help + "pass `--force` if none are stored, or once they are migrated"),
        )
    };
    crds(after).into_iter().filter_map(problem).collect()
}

fn crds(texts: impl Iterator<Item = impl AsRef<str>>) -> BTreeMap<String, Vec<Spec>> {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for text in texts.filter(|text| text.as_ref().contains("kind: CustomResourceDefinition")) {
        for Crd { spec } in serde_saphyr::from_multiple(text.as_ref()).unwrap_or_default() {
            by_kind.entry(spec.names.kind.clone()).or_default().push(spec);
        }
    }
    by_kind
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
            Some(new) => compare(
                "",
                &version.schema.root,
                &new.schema.root,
                [&Held::default(); 2],
                &mut found,
            ),
            None => found.push(format!("the version `{}` is removed", version.name)),
        }
    }
    found
}

fn compare(path: &str, old: &Schema, new: &Schema, held: [&Held; 2], found: &mut Vec<String>) {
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
    let held = [held[0].with_rules_of(old), held[1].with_rules_of(new)];
    if held[1].is_whole() && !held[0].is_whole() && old.properties.is_empty() {
        return found.push(format!("`{path}` becomes immutable"));
    }
    if old.is_closed_by(new) && new.r#type.is_some() {
        found.push(format!("`{path}` no longer takes any key and value"));
    }
    let (before, choices) = (old.conditions(), old.choices());
    let before = before.iter().map(|(rule, _)| rule).chain(&choices);
    let before = Vec::from_iter(before.map(String::as_str));
    for (rule, message) in new.conditions() {
        if !rules::follows(&rule, &before, |path| old.always_has(path, new)) {
            found.push(format!("`{path}` has a new rule: {message}"));
        }
    }
    let field = |name: &str| {
        if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
    };
    for (name, field_before) in &old.properties {
        let held = held.each_ref().map(|held| held.field(name));
        match new.properties.get(name) {
            Some(new) => compare(&field(name), field_before, new, held.each_ref(), found),
            None => found.push(format!("`{}` is removed", field(name))),
        }
    }
    let moved = old.moved_default(new).map(|name| field(name));
    found.extend(moved.map(|name| format!("the default of `{name}` moves to another name")));
    let has_default =
        |name: &String| new.properties.get(name).is_some_and(|schema| schema.default.is_some());
    let required =
        new.required.iter().filter(|name| !old.required.contains(name) && !has_default(name));
    found.extend(required.map(|name| format!("`{}` is newly required", field(name))));
    if let (Some(old), Some(new)) = (old.element(), new.element()) {
        compare(&format!("{path}[]"), old, new, held.each_ref(), found);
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
    fn a_new_rule_or_a_newly_immutable_field_breaks() {
        let rules = |rule: &str| format!("x-kubernetes-validations: [{{rule: '{rule}'}}]");
        let frozen = rules("self == oldSelf");
        let open = "{properties: {a: {}}}";
        let [field, whole] = [
            format!("{{properties: {{a: {{{frozen}}}}}}}"),
            format!("{{properties: {{a: {{}}}}, {frozen}}}"),
        ];
        for held in [&field, &whole] {
            check(open, held, &["`spec.a` becomes immutable"]);
            check(held, open, &[]);
        }
        check(&field, &whole, &[]);
        check(&whole, &field, &[]);

        let ruled = |rule| format!("{{properties: {{a: {{}}, b: {{}}}}, {}}}", rules(rule));
        check(open, &ruled("has(self.a)"), &["`spec` has a new rule: has(self.a)"]);
        check(open, &ruled("!has(self.b) || has(self.a)"), &[]);
    }

    #[test]
    fn closing_an_object_or_moving_a_default_breaks() {
        let free = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
        let map = "{type: object, additionalProperties: {type: string}}";
        let closed = "{type: object, properties: {a: {}}}";
        for (before, after) in [(free, map), (free, closed), (map, closed)] {
            check(before, after, &["`spec` no longer takes any key and value"]);
        }
        check(map, free, &[]);
        check(
            "{properties: {a: {default: 1}, b: {}}}",
            "{properties: {a: {}, b: {default: 1}}}",
            &["the default of `spec.a` moves to another name"],
        );
        let either =
            "{properties: {a: {}, b: {}}, allOf: [{anyOf: [{required: [a]}, {required: [b]}]}]}";
        check("{properties: {a: {}}, required: [a]}", either, &[]);
        check(
            "{properties: {a: {}}}",
            either,
            &["`spec` has a new rule: (has(self.a) || has(self.b))"],
        );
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
