//! The types and names that fields have in a CRD.

use indexmap::IndexMap;

use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::Limits;
use crate::stages::config::Form;

/// The type of a field. `F` is the kind of field that its objects hold.
///
/// An object is never deeper than directly inside one list: beyond that it is [`Shape::Any`].
#[derive(Debug, Clone)]
pub enum Shape<F> {
    /// Text.
    String(Limits),
    /// One of a fixed set of strings.
    Enum(Enum),
    /// A whole number. Its format says whether it has 32 or 64 bits.
    Integer(Limits),
    /// Any number.
    Number(Limits),
    /// `true` or `false`.
    Boolean,
    /// A list.
    List(Box<List<F>>),
    /// An object with free keys.
    Map(Box<Shape<F>>),
    /// An object with known keys.
    Object(Object<F>),
    /// Any JSON.
    Any,
}

/// A fixed set of strings.
#[derive(Debug, Clone)]
pub struct Enum {
    /// Its name in Rust.
    pub type_name: String,
    /// Each string, and its variant's name.
    pub variants: Vec<(String, String)>,
}

/// A list's items and size.
#[derive(Debug, Clone)]
pub struct List<F> {
    /// The type of its items.
    pub item: Shape<F>,
    /// The fewest items that it may have.
    pub min_items: Option<u64>,
    /// The most items that it may have.
    pub max_items: Option<u64>,
    /// Whether items are unique and their order means nothing.
    pub set: bool,
}

/// An object with known keys.
#[derive(Debug, Clone)]
pub struct Object<F> {
    /// Its name in Rust, on the CRD's side.
    pub type_name: String,
    /// Its name in Rust, on the wire's side.
    pub wire_type_name: String,
    /// Its fields.
    pub fields: Vec<F>,
}

/// A field's name in a CRD.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// The object that holds it in the CRD though the wire has it beside its siblings.
    pub group: Option<String>,
    /// Its own name.
    pub json: String,
}

/// A property of an object in a CRD.
#[derive(Debug)]
pub enum Property<'a, T> {
    /// One field.
    Field(&'a Name, T),
    /// Fields that were put under one name.
    Group(&'a str, Vec<(&'a Name, T)>),
}

impl<F> Shape<F> {
    /// The type of its items if it is a list, or else itself.
    pub fn leaf(&self) -> &Self {
        match self {
            Self::List(list) => &list.item,
            _ => self,
        }
    }

    /// The object that it is, or is a list of.
    pub fn object(&self) -> Option<&Object<F>> {
        match self.leaf() {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The fields of [`Shape::object`], if any.
    pub fn fields(&self) -> &[F] {
        self.object().map_or(&[], |object| &object.fields)
    }

    /// Likewise, for changing them.
    pub(crate) fn fields_mut(&mut self) -> Option<&mut [F]> {
        match self {
            Self::List(list) => list.item.fields_mut(),
            Self::Object(object) => Some(&mut object.fields),
            _ => None,
        }
    }

    /// The limits of a string or number.
    pub fn limits(&self) -> Option<&Limits> {
        match self {
            Self::String(limits) | Self::Integer(limits) | Self::Number(limits) => Some(limits),
            _ => None,
        }
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// Whether it is a list or a map, for which absent and empty are the same.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    /// Whether it is a single string, number or boolean.
    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Map(_) | Self::Object(_) | Self::Any)
    }

    /// Whether both hold the same sort of JSON, whatever their limits and their objects' fields.
    pub(crate) fn is_like<G>(&self, other: &Shape<G>) -> bool {
        match (self, other) {
            (Self::List(own), Shape::List(other)) => own.item.is_like(&other.item),
            (Self::Map(own), Shape::Map(other)) => own.is_like(other),
            (Self::String(_) | Self::Enum(_), Shape::String(_) | Shape::Enum(_))
            | (Self::Integer(_), Shape::Integer(_))
            | (Self::Number(_), Shape::Number(_))
            | (Self::Boolean, Shape::Boolean)
            | (Self::Object(_), Shape::Object(_))
            | (Self::Any, Shape::Any) => true,
            _ => false,
        }
    }

    /// Whether a value of this type can be spelt in `form`.
    pub(crate) fn takes(&self, form: Form) -> bool {
        match form {
            Form::NameValue | Form::KeyValue => {
                matches!(self, Self::Map(value) if matches!(**value, Self::String(_)))
            }
            Form::OneItem => matches!(self, Self::Object(_)),
            Form::IdObjects => self.is_list(),
            Form::IdNumbers => matches!(self.leaf(), Self::String(_)),
        }
    }

    /// What to call it in documentation: `list of string`.
    pub fn describe(&self) -> String {
        match self {
            Self::String(_) | Self::Enum(_) => "string".to_owned(),
            Self::Integer(_) => "integer".to_owned(),
            Self::Number(_) => "number".to_owned(),
            Self::Boolean => "boolean".to_owned(),
            Self::List(list) => format!("list of {}", list.item.describe()),
            Self::Map(value) => format!("map of {}", value.describe()),
            Self::Object(_) => "object".to_owned(),
            Self::Any => "any".to_owned(),
        }
    }
}

impl Name {
    /// Reads `name` or `group.name`.
    pub fn parse(text: &str) -> Self {
        match FieldPath::new(text).split() {
            Some((group, json)) => {
                Self { group: Some(group.to_owned()), json: json.as_str().to_owned() }
            }
            None => Self { group: None, json: text.to_owned() },
        }
    }

    /// The keys that lead to it.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.group.as_deref().into_iter().chain([self.json.as_str()])
    }

    /// Its own name in Rust.
    pub fn rust(&self) -> String {
        naming::rust_field(&self.json)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.group.iter().try_for_each(|group| write!(f, "{group}."))?;
        f.write_str(&self.json)
    }
}

/// Arranges named things as an object's properties. A group stands where its first member does.
pub fn properties<'a, T>(named: impl IntoIterator<Item = (&'a Name, T)>) -> Vec<Property<'a, T>> {
    let mut properties = IndexMap::new();
    for (name, item) in named {
        let Some(group) = name.group.as_deref() else {
            properties.insert(name.json.as_str(), Property::Field(name, item));
            continue;
        };
        let entry = properties.entry(group).or_insert_with(|| Property::Group(group, Vec::new()));
        if let Property::Group(_, members) = entry {
            members.push((name, item));
        }
    }
    properties.into_values().collect()
}

/// A list of any size.
pub fn list<F>(item: Shape<F>) -> Shape<F> {
    Shape::List(Box::new(List { item, min_items: None, max_items: None, set: false }))
}
