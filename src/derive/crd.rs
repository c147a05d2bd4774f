//! The structural schemas of a kind's spec, filter and status.

pub mod actions;
mod applying;
mod choices;
mod node;
mod renamed;
mod size;
mod sourced;

use indexmap::IndexMap;

pub use self::applying::{Emptying, emptying};
use self::node::{Member, node, object};
pub use self::node::{Node, Validation};
pub use self::size::{apply_command, too_large};
use super::cel::{self, has};
use crate::stages::config::Layout;
use crate::stages::model::kind::shape::Name;
use crate::stages::model::kind::{FilterTest, Input, Kind, Output, Renamed, Section};
use crate::stages::model::lower::{docs, types};

/// The schema of `spec.resource`.
pub fn resource(kind: &Kind) -> Node {
    let frozen = is_frozen(kind);
    let is_thawed = is_fixed(kind) && !frozen;
    let mut presence = Vec::new();
    let fields = kind.spec_fields();
    let unchanged = cel::unchanged(fields.iter().filter(|input| input.update.is_none()));
    let members = fields.iter().map(|input| {
        let mut member = input_member(input);
        member.node.description =
            format!("{} {}", input.doc, docs::changes(kind, input)).trim_end().to_owned();
        // The one rule of a frozen spec also holds the fields that have no type.
        let message = immutable_message(kind, input).or_else(|| {
            (is_thawed && input.update.is_none()).then(|| format!("{} is immutable", input.name))
        });
        if let Some(message) = message.filter(|_| !frozen) {
            let around = if let Some(renamed) = renamed_input(kind, input) {
                Some(renamed::unchanged(renamed))
            } else if cel::is_typed(input) {
                member.node.validations.push(Validation::new(unchanged, &message));
                // That rule is skipped when the field is added or removed.
                ((!input.required || input.name.group.is_some())
                    && !sourced::is_swapped(kind, input))
                .then(|| format!("{} == {}", has("self", input), has("oldSelf", input)))
            } else {
                Some(cel::unchanged_inside(input))
            };
            presence.extend(around.map(|rule| Validation {
                field_path: Some(format!(".{}", input.name)),
                ..Validation::new(&rule, &message)
            }));
        }
        (&input.name, member)
    });
    let mut node = object(members.collect::<Vec<_>>());
    node.description = "The desired state of a managed resource.".to_owned();
    node.validations.extend(one_of(kind).into_iter().chain(exactly_one_of(kind)));
    node.validations
        .extend(kind.rules.iter().map(|rule| Validation::new(&rule.rule, &rule.message)));
    choices::add(&mut node, kind);
    node.validations.extend(presence);
    node.validations.extend(sourced::rules(kind));
    node.validations.extend(actions::of_resource(kind));
    renamed::add(&mut node, kind, Section::Spec);
    applying::keep_whole(&mut node);
    if kind.layout == Layout::Bare {
        let description = "How often to look for changes made from outside, like `10m`.".to_owned();
        node.add(
            "resyncPeriod",
            Member { node: Node { description, ..Node::of("string") }, required: false },
        );
    }
    if frozen {
        node.validations.push(Validation::new("self == oldSelf", &frozen_message(kind)));
    }
    node
}

/// The schemas of the fields directly under `status` that the kind's own code keeps.
pub fn notes(kind: &Kind) -> IndexMap<&str, Node> {
    let described = kind.notes.iter().map(|(name, note)| {
        let node = node(&types::plain(&note.ty.0.clone().into()), &outputs);
        (name.as_str(), Node { description: note.doc.clone(), ..node })
    });
    described.collect()
}

/// The schema of `spec.import.filter`.
pub fn filter(kind: &Kind) -> Node {
    let members = kind.filters.iter().map(|filter| {
        let node = Node { description: filter.doc.clone(), ..node(&filter.shape, &inputs) };
        (&filter.name, Member { node, required: filter.test == FilterTest::Parent })
    });
    let newest = kind.newest();
    let members = members.chain(newest.iter().map(|(name, doc, shape)| {
        let node = Node { description: doc.clone(), ..node(shape, &inputs) };
        (name, Member { node, required: false })
    }));
    let description =
        "Selects the resource to import. It must end up matching exactly one.".to_owned();
    // A singleton needs no criterion.
    let min_properties = (!kind.is_singleton()).then_some(1);
    let mut node = Node { description, min_properties, ..object(members) };
    renamed::add(&mut node, kind, Section::Filter);
    node
}

/// The schema of `status.resource`.
pub fn status(kind: &Kind) -> Node {
    let derived = kind.derived_status();
    let echoes = derived.iter().map(|(name, doc, shape)| {
        let node = Node { description: doc.clone(), ..node(shape, &outputs) };
        (name, Member { node, required: false })
    });
    let description = "The resource as it was last read.".to_owned();
    let mut node = Node { description, ..object(output_members(&kind.outputs).chain(echoes)) };
    renamed::add(&mut node, kind, Section::Status);
    node
}

/// What the API server says to a change of a top-level input, if it rejects one.
pub fn immutable_message(kind: &Kind, input: &Input) -> Option<String> {
    if input.update.is_some() || kind.ignores_changes_to(input) {
        return None;
    }
    Some(if is_frozen(kind) {
        frozen_message(kind)
    } else {
        format!("{} is immutable", input.name)
    })
}

/// What the API server says when none of the alternative inputs is given.
pub fn one_of_message(kind: &Kind) -> Option<String> {
    one_of(kind).map(|rule| rule.message)
}

/// What the API server says when a group of exclusive inputs has none or several.
pub fn exactly_one_of_messages(kind: &Kind) -> impl Iterator<Item = String> {
    exactly_one_of(kind).map(|rule| rule.message)
}

fn exactly_one_of(kind: &Kind) -> impl Iterator<Item = Validation> {
    kind.exactly_one_of.iter().map(|group| {
        let inputs: Vec<_> = group.iter().filter_map(|wire| kind.input(wire)).collect();
        let given: Vec<_> = inputs
            .iter()
            .map(|input| format!("({} ? 1 : 0)", sourced::given(kind, input)))
            .collect();
        let listed: Vec<_> = inputs.iter().map(|input| input.name.to_string()).collect();
        let message = format!("exactly one of {} must be specified", listed.join(" or "));
        Validation::new(&format!("{} == 1", given.join(" + ")), &message)
    })
}

fn renamed_input<'a>(kind: &'a Kind, input: &Input) -> Option<&'a Renamed> {
    kind.renamed.iter().find(|it| it.part == Section::Spec && it.wire == input.wire)
}

/// One rule for the whole spec would keep an object from moving to a field's new name, or to another source.
fn is_frozen(kind: &Kind) -> bool {
    let is_plain =
        |input| renamed_input(kind, input).is_none() && !sourced::is_swapped(kind, input);
    is_fixed(kind) && kind.inputs.iter().all(is_plain)
}

fn is_fixed(kind: &Kind) -> bool {
    let is_fixed = |input: &Input| input.update.is_none() && !input.ignores_changes;
    kind.layout != Layout::Bare && kind.inputs.iter().all(is_fixed)
}

fn frozen_message(kind: &Kind) -> String {
    format!("{}ResourceSpec is immutable", kind.name())
}

fn one_of(kind: &Kind) -> Option<Validation> {
    let inputs: Vec<_> = kind.one_of.iter().filter_map(|wire| kind.input(wire)).collect();
    if inputs.iter().any(|input| input.required) {
        return None;
    }
    let rule: Vec<_> = inputs.iter().map(|input| sourced::given(kind, input)).collect();
    let names: Vec<_> = inputs.iter().map(|input| input.name.to_string()).collect();
    let message = match names.split_last()? {
        (only, []) => format!("{only} must be specified"),
        (last, others) => {
            format!("at least one of {} or {last} must be specified", others.join(", "))
        }
    };
    Some(Validation::new(&rule.join(" || "), &message))
}

fn input_member(input: &Input) -> Member {
    let node = Node {
        description: input.doc.clone(),
        default: input.default.clone(),
        ..node(&input.shape, &inputs).in_form(input.form)
    };
    Member { node, required: input.required }
}

fn inputs(fields: &[Input]) -> Node {
    object(fields.iter().map(|input| (&input.name, input_member(input))))
}

fn output_members(fields: &[Output]) -> impl Iterator<Item = (&Name, Member)> {
    fields.iter().filter_map(|output| {
        let node = Node {
            description: output.doc.clone(),
            ..node(&output.shape, &outputs).in_form(output.form)
        };
        Some((output.status.as_ref()?, Member { node, required: false }))
    })
}

fn outputs(fields: &[Output]) -> Node {
    object(output_members(fields))
}
