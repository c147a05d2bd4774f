//! The places at which a spec chooses among several forms.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::Value;

/// What a spec's types alone do not say about its forms.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    /// The objects that have variants, by their dotted wire paths. That of the whole spec is empty.
    pub unions: IndexMap<String, Union>,
    /// The untyped fields, or lists, that take integers and strings only.
    pub integer_or_string: BTreeSet<String>,
}

/// An object that must be one of several variants.
#[derive(Debug, Clone)]
pub struct Union {
    /// For each variant, what makes the object one. None is without conditions.
    pub variants: Vec<Vec<Condition>>,
    /// What an object that is none of them is told.
    pub message: String,
}

/// What a variant asks of a field, which is given by its wire name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The field is there.
    Has(String),
    /// The field belongs to other variants.
    Lacks(String),
    /// The field has one of these values, if it is there.
    Among(String, Vec<Value>),
}

impl Condition {
    /// Whether it asks for its field to be there.
    pub fn is_need(&self) -> bool {
        matches!(self, Self::Has(_))
    }

    /// The field that it is about.
    pub fn wire(&self) -> &str {
        let (Self::Has(wire) | Self::Lacks(wire) | Self::Among(wire, _)) = self;
        wire
    }
}
