//! A node of a CRD's schema, and the node that stands for a shape.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Number, Value};

use crate::stages::api::Limits;
use crate::stages::config::Form;
use crate::stages::model::kind::shape::{self, Name, Property, Shape};
use crate::stages::model::lower::docs;
use crate::stages::model::lower::limits::format;

/// A node of a CRD's schema, with Kubernetes's own keywords.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) description: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub(super) ty: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) format: Option<String>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub(super) values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) minimum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) maximum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) min_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) min_items: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_items: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) min_properties: Option<u64>,
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "Option::is_none")]
    pub(super) list_type: Option<&'static str>,
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "Option::is_none")]
    pub(super) map_type: Option<&'static str>,
    #[serde(
        rename = "x-kubernetes-preserve-unknown-fields",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub(super) untyped: bool,
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "std::ops::Not::not")]
    pub(super) int_or_string: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) items: Option<Box<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) additional_properties: Option<Box<Node>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(super) properties: IndexMap<String, Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) all_of: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) any_of: Vec<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) not: Option<Box<Node>>,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    pub(super) validations: Vec<Validation>,
}

/// A CEL rule.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Validation {
    pub(super) rule: String,
    pub(super) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) field_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<&'static str>,
}

/// A named node on its way into an object.
pub(super) struct Member {
    pub(super) node: Node,
    pub(super) required: bool,
}

pub(super) fn object<'a>(members: impl IntoIterator<Item = (&'a Name, Member)>) -> Node {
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

pub(super) fn node<F>(shape: &Shape<F>, fields: &dyn Fn(&[F]) -> Node) -> Node {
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
    pub(super) fn of(ty: &'static str) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    fn limited(ty: &'static str, limits: &Limits) -> Self {
        let Limits { format, values, minimum, maximum, min_length, max_length, pattern, .. } =
            limits.clone();
        let format = format.filter(|format| ty != "string" || format::is_checked(format));
        Self { format, values, minimum, maximum, min_length, max_length, pattern, ..Self::of(ty) }
    }

    pub(super) fn in_form(self, form: Option<Form>) -> Self {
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

    pub(super) fn add(&mut self, name: &str, member: Member) {
        self.required.extend(member.required.then(|| name.to_owned()));
        self.properties.insert(name.to_owned(), member.node);
    }
}

impl Validation {
    pub(super) fn new(rule: &str, message: &str) -> Self {
        Self { rule: rule.to_owned(), message: message.to_owned(), field_path: None, reason: None }
    }
}
