//! The structural schemas of a kind's spec, filter and status.

pub mod actions;
mod applying;
mod choices;
mod renamed;
mod size;
mod sourced;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Number, Value};

pub use self::applying::{Emptying, emptying};
pub use self::size::{apply_command, too_large};
use super::cel::{self, has};
use crate::stages::api::Limits;
use crate::stages::config::{Form, Layout};
use crate::stages::model::kind::shape::{self, Name, Property, Shape};
use crate::stages::model::kind::{FilterTest, Input, Kind, Output, Renamed, Section};
use crate::stages::model::lower::limits::format;
use crate::stages::model::lower::{docs, types};

/// A node of a CRD's schema, with Kubernetes's own keywords.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maximum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_items: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_items: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_properties: Option<u64>,
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "Option::is_none")]
    list_type: Option<&'static str>,
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "Option::is_none")]
    map_type: Option<&'static str>,
    #[serde(
        rename = "x-kubernetes-preserve-unknown-fields",
        skip_serializing_if = "std::ops::Not::not"
    )]
    untyped: bool,
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "std::ops::Not::not")]
    int_or_string: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_properties: Option<Box<Node>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    properties: IndexMap<String, Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    all_of: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    any_of: Vec<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not: Option<Box<Node>>,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    validations: Vec<Validation>,
}

/// A CEL rule.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Validation {
    rule: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    field_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

/// A named node on its way into an object.
struct Member {
    node: Node,
    required: bool,
}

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

fn object<'a>(members: impl IntoIterator<Item = (&'a Name, Member)>) -> Node {
    let mut node = Node::of("object");
    for property in shape::properties(members) {
        match property {
            Property::Field(name, member) => node.add(&name.json, member),
            Property::Group(name, members) => {
                let mut group = Node { description: docs::group(name), ..Node::of("object") };
                let required = members.iter().any(|(_, member)| member.required);
                members.into_iter().for_each(|(name, member)| group.add(&name.json, member));
                node.add(name, Member { node: group, required });
            }
        }
    }
    node
}

fn node<F>(shape: &Shape<F>, fields: &dyn Fn(&[F]) -> Node) -> Node {
    match shape {
        Shape::String(limits) => Node::limited("string", limits),
        Shape::Integer(limits) => Node::limited("integer", limits),
        Shape::Number(limits) => Node::limited("number", limits),
        Shape::Boolean => Node::of("boolean"),
        Shape::Enum(choices) => {
            let values = choices.variants.iter().map(|(value, _)| value.as_str().into());
            Node { values: values.collect(), ..Node::of("string") }
        }
        Shape::List(list) => Node {
            items: Some(Box::new(node(&list.item, fields))),
            min_items: list.min_items,
            max_items: list.max_items,
            list_type: Some(if list.set { "set" } else { "atomic" }),
            ..Node::of("array")
        },
        Shape::Map(value) if matches!(**value, Shape::Any) => {
            Node { untyped: true, ..Node::of("object") }
        }
        Shape::Map(value) => Node {
            additional_properties: Some(Box::new(node(value, fields))),
            ..Node::of("object")
        },
        Shape::Object(object) => fields(&object.fields),
        Shape::Any => Node { untyped: true, ..Node::default() },
    }
}

impl Node {
    fn of(ty: &'static str) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    fn limited(ty: &'static str, limits: &Limits) -> Self {
        let Limits { format, values, minimum, maximum, min_length, max_length, pattern, .. } =
            limits.clone();
        let format = format.filter(|format| ty != "string" || format::is_checked(format));
        Self { format, values, minimum, maximum, min_length, max_length, pattern, ..Self::of(ty) }
    }

    fn in_form(self, form: Option<Form>) -> Self {
        let list = |item| Self {
            items: Some(Box::new(item)),
            list_type: Some("atomic"),
            ..Self::of("array")
        };
        if let Some(key) = form.and_then(Form::pair_key) {
            let mut pair = Self::of("object");
            pair.add(key, Member { node: Self::of("string"), required: true });
            pair.add("value", Member { node: Self::of("string"), required: false });
            return list(pair);
        }
        if form == Some(Form::OneItem) { Self { max_items: Some(1), ..list(self) } } else { self }
    }

    fn add(&mut self, name: &str, member: Member) {
        self.required.extend(member.required.then(|| name.to_owned()));
        self.properties.insert(name.to_owned(), member.node);
    }
}

impl Validation {
    fn new(rule: &str, message: &str) -> Self {
        Self { rule: rule.to_owned(), message: message.to_owned(), field_path: None, reason: None }
    }
}
