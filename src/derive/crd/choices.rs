//! Adds to a spec's schema the rules that each of its unions is one variant.
//!
//! A rule is CEL, which has a message. Inside a list it is an `anyOf`: the API server would multiply
//! a CEL rule's cost by the million items that fit into a request, and refuse the CRD.

use std::collections::HashMap;

use serde_json::Value;

use super::{Node, Validation};
use crate::stages::derive::cel;
use crate::stages::model::kind::choices::{Choices, Condition, Union};
use crate::stages::model::kind::{Input, Kind};

/// `node` is the schema of `spec.resource`.
pub fn add(node: &mut Node, kind: &Kind) {
    if !(kind.choices.unions.is_empty() && kind.choices.integer_or_string.is_empty()) {
        object(node, &kind.inputs, &kind.choices, "", false);
    }
}

fn object(node: &mut Node, inputs: &[Input], choices: &Choices, path: &str, is_in_list: bool) {
    if let Some(union) = choices.unions.get(path) {
        let inputs = inputs.iter().map(|input| (input.wire.as_str(), input)).collect();
        if is_in_list {
            node.any_of = union.variants.iter().map(|it| schema(it, &inputs)).collect();
        } else {
            node.validations.push(Validation::new(&rule(union, &inputs), &union.message));
        }
    }
    for input in inputs {
        let path =
            if path.is_empty() { input.wire.clone() } else { format!("{path}.{}", input.wire) };
        let field =
            input.name.keys().try_fold(&mut *node, |node, key| node.properties.get_mut(key));
        let Some(leaf) = field.map(Node::leaf) else { continue };
        if leaf.ty.is_none() && choices.integer_or_string.contains(&path) {
            (leaf.untyped, leaf.int_or_string) = (false, true);
        } else if input.shape.object().is_some() {
            object(leaf, input.shape.fields(), choices, &path, is_in_list || input.is_crd_list());
        }
    }
}

type Inputs<'a> = HashMap<&'a str, &'a Input>;

fn rule(union: &Union, inputs: &Inputs<'_>) -> String {
    let variant = |conditions: &Vec<Condition>| {
        let term = |condition: &Condition| {
            let input = inputs[condition.wire()];
            let has = cel::has("self", input);
            match condition {
                Condition::Has(_) => has,
                Condition::Lacks(_) => format!("!{has}"),
                Condition::Among(wire, values) => {
                    let test = format!(
                        "{} in {}",
                        cel::select("self", input),
                        Value::from(values.clone())
                    );
                    let is_there =
                        input.required || conditions.contains(&Condition::Has(wire.clone()));
                    if is_there { test } else { format!("(!{has} || {test})") }
                }
            }
        };
        format!("({})", conditions.iter().map(term).collect::<Vec<_>>().join(" && "))
    };
    union.variants.iter().map(variant).collect::<Vec<_>>().join(" || ")
}

fn schema(conditions: &[Condition], inputs: &Inputs<'_>) -> Node {
    let (mut node, mut foreign) = (Node::default(), Vec::new());
    for condition in conditions {
        let name = inputs[condition.wire()].name.json.clone();
        match condition {
            Condition::Has(_) => node.required.push(name),
            Condition::Lacks(_) => foreign.push(Node { required: vec![name], ..Node::default() }),
            Condition::Among(_, values) => {
                node.properties.insert(name, Node { values: values.clone(), ..Node::default() });
            }
        }
    }
    node.not = (!foreign.is_empty()).then(|| Box::new(Node { any_of: foreign, ..Node::default() }));
    node
}

impl Node {
    /// Its items, or else itself.
    pub(super) fn leaf(&mut self) -> &mut Self {
        match self.items {
            Some(ref mut items) => items,
            None => self,
        }
    }
}
