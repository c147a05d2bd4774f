//! Adds to a schema the earlier names of its fields, and makes its rules hold for every name.
//!
//! A field's value is that of the first name which an object has, starting with today's.

use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::{Node, Validation};
use crate::naming;
use crate::stages::model::kind::{Kind, Renamed, Section};

/// `node` is the schema of `part`.
pub fn add(node: &mut Node, kind: &Kind, part: Section) {
    // Inner fields go first, so that the copy of an outer one has their earlier names too.
    for renamed in kind.renamed.iter().rev().filter(|it| it.part == part) {
        below(node, renamed, &renamed.within);
    }
}

/// The rule, for the object that has it, that a field keeps its value under whichever name.
pub fn unchanged(renamed: &Renamed) -> String {
    let value = |root: &str| {
        let of = |name: &str| {
            let (is_there, field) = reach(root, &renamed.within, name);
            format!("{is_there} ? [{field}] : ")
        };
        format!("({}[])", names(renamed).map(of).collect::<String>())
    };
    format!("{} == {}", value("dyn(self)"), value("dyn(oldSelf)"))
}

/// Whether `root` has the field under any of its names.
pub fn has(root: &str, renamed: &Renamed) -> String {
    let is_there = |name| reach(&format!("dyn({root})"), &renamed.within, name).0;
    Vec::from_iter(names(renamed).map(is_there)).join(" || ")
}

fn names(renamed: &Renamed) -> impl Iterator<Item = &str> {
    [&renamed.to].into_iter().chain(&renamed.from).map(String::as_str)
}

/// Whether `root` has the field `name` in the object that `within` leads to, and that field.
fn reach(root: &str, within: &[String], name: &str) -> (String, String) {
    let (mut field, mut tests) = (root.to_owned(), Vec::new());
    for key in within.iter().map(String::as_str).chain([name]) {
        field = format!("{field}.{}", naming::cel(key));
        tests.push(format!("has({field})"));
    }
    (tests.join(" && "), field)
}

/// `rest` leads from `node` to the object that has the field.
fn below(node: &mut Node, renamed: &Renamed, rest: &[String]) {
    let node = node.leaf();
    if !renamed.is_in_list {
        // That rule knows every name already.
        let unchanged = unchanged(renamed);
        for validation in node.validations.iter_mut().filter(|it| it.rule != unchanged) {
            for root in ["self", "oldSelf"] {
                validation.rule = for_every_name(&validation.rule, root, rest, renamed);
            }
        }
    }
    match rest.split_first() {
        Some((key, rest)) => {
            node.properties.get_mut(key).into_iter().for_each(|it| below(it, renamed, rest));
        }
        None => beside(node, renamed),
    }
}

/// `rule`, wherever it reads the field through `root`.
fn for_every_name(rule: &str, root: &str, within: &[String], renamed: &Renamed) -> String {
    // A field may also be selected as optional, with `.?`.
    let outer: String = within.iter().map(|key| format!(r"\.\??{}", naming::cel(key))).collect();
    let own = naming::cel(&renamed.to);
    let pattern = format!(r"(has\()?((?:\bdyn\({root}\)|\b{root}){outer}\.\??){own}\b(\))?");
    let pattern = Regex::new(&pattern).expect("the pattern is valid");
    let is_test = |found: &Captures| found.get(1).is_some() && found.get(3).is_some();
    let spelt = |found: &Captures, name: &str| {
        let group = |index| found.get(index).map_or("", |it| it.as_str());
        [group(1), group(2), &naming::cel(name), group(3)].concat()
    };
    if pattern.captures_iter(rule).all(|found| is_test(&found)) {
        let any = |found: &Captures| {
            format!(
                "({})",
                names(renamed).map(|it| spelt(found, it)).collect::<Vec<_>>().join(" || ")
            )
        };
        return pattern.replace_all(rule, any).into_owned();
    }
    // The names have types of their own, so each gets its own copy of the rule.
    let copy = |name: &str| pattern.replace_all(rule, |found: &Captures| spelt(found, name));
    let names: Vec<_> = names(renamed).collect();
    let (last, others) = names.split_last().expect("a field has a name");
    let branch = |name: &&str| format!("{} ? ({}) : ", reach(root, within, name).0, copy(name));
    format!("{}({})", others.iter().map(branch).collect::<String>(), copy(last))
}

/// Puts the earlier names into the object that has the field.
fn beside(object: &mut Node, renamed: &Renamed) {
    let Some((index, _, field)) = object.properties.get_full_mut(&renamed.to) else {
        return;
    };
    // On today's name, a default would be filled in over the value that an object has stored.
    let default = field.default.take();
    let description = format!("Deprecated: use `{}`.", renamed.to);
    let copy = Node { description, ..field.clone() };
    if let Some(default) = &default {
        field.description = format!("{} Defaults to `{default}`.", field.description);
    }
    for (number, old) in renamed.from.iter().enumerate() {
        let default = default.clone().filter(|_| number + 1 == renamed.from.len());
        let node = Node { default, ..copy.clone() };
        object.properties.shift_insert(index + 1 + number, old.clone(), node);
    }
    if renamed.part == Section::Status {
        return;
    }

    let names: Vec<_> = names(renamed).collect();
    let having = |names: &[&str]| Node {
        required: names.iter().map(|name| (*name).to_owned()).collect(),
        ..Node::default()
    };
    // Not every field has a type in CEL, and two fields never have the same type of object.
    let select = |name: &str| format!("dyn(self).{}", naming::cel(name));
    let was_required = object.required.contains(&renamed.to);
    object.required.retain(|name| *name != renamed.to);
    if was_required && default.is_none() {
        if renamed.is_in_list {
            let any_of = names.iter().map(|name| having(&[name])).collect();
            object.all_of.push(Node { any_of, ..Node::default() });
        } else {
            let given: Vec<_> = names.iter().map(|name| format!("has({})", select(name))).collect();
            let message = format!("{} must be specified", renamed.to);
            object.validations.push(Validation::new(&given.join(" || "), &message));
        }
    }
    for (at, old) in names.iter().enumerate().skip(1) {
        let default = default.as_ref().filter(|_| at + 1 == names.len());
        for newer in &names[..at] {
            match (renamed.is_in_list, default) {
                // In a list a CEL rule would cost too much, and a schema cannot compare.
                (true, None) => {
                    let not = Some(Box::new(having(&[newer, old])));
                    object.all_of.push(Node { not, ..Node::default() });
                }
                (true, Some(_)) => {}
                // What the API server fills in may not equal the default as it is written.
                (false, Some(default)) if !is_plain(default, &copy) => {}
                (false, _) => {
                    let (newer_field, old_field) = (select(newer), select(old));
                    let default = default.map(|it| format!("dyn({it})"));
                    let others = [newer_field.clone()].into_iter().chain(default);
                    let others: Vec<_> =
                        others.map(|it| format!("[{old_field}] == [{it}]")).collect();
                    let rule = format!(
                        "!has({newer_field}) || !has({old_field}) || {}",
                        others.join(" || ")
                    );
                    let message = format!("{old} is an earlier name of {newer}: remove {old}");
                    object.validations.push(Validation::new(&rule, &message));
                }
            }
        }
    }
}

/// Whether CEL reads the value of `field` as JSON does, and not as a time, say.
fn is_plain(value: &Value, field: &Node) -> bool {
    value.is_boolean() || value.is_i64() || (value.is_string() && field.format.is_none())
}
