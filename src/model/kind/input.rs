//! The fields of a spec, and what requests make of them.

use serde_json::Value;

use super::shape::{Name, Shape};
use super::{EchoPath, Reference};
use crate::stages::api::Limits;
use crate::stages::config::{Form, Items, Normalize, OnRemove};

/// A field of the spec, and of requests.
#[derive(Debug, Clone)]
pub struct Input {
    /// Its name on the wire.
    pub wire: String,
    /// Its name in request structs.
    pub wire_rust: String,
    /// Its name in the spec.
    pub name: Name,
    /// What it means.
    pub doc: String,
    /// Its type in the spec.
    pub shape: Shape<Input>,
    /// How the CRD or a request spells it, if not as its type does.
    pub form: Option<Form>,
    /// Whether its entries go among the other fields of a request.
    pub flatten: bool,
    /// Whether the CRD accepts changes that nothing applies.
    pub ignores_changes: bool,
    /// Whether the spec must give it.
    pub required: bool,
    /// What the CRD fills in.
    pub default: Option<Value>,
    /// Where its value on the wire comes from.
    pub source: Source,
    /// How a create sends it.
    pub create: Send,
    /// How a change is applied. Without one it is immutable. Nested fields follow the outermost.
    pub update: Option<Update>,
    /// Where a reply has its value.
    pub echo: Option<EchoPath>,
    /// What the server does to its value.
    pub normalize: Option<Normalize>,
    /// Valid values, if they were given rather than left to be derived from its type.
    pub test_values: Option<Vec<Value>>,
    /// Whether only an administrator may set it.
    pub test_admin: bool,
}

/// Where an input's value on the wire comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// The spec has it.
    Literal,
    /// The spec has it, or else it is the object's name.
    Name,
    /// The spec names an object; its ID is sent.
    Reference(Reference),
    /// The spec names a Secret; the value under `key` is sent.
    Secret {
        /// The dependency's constant.
        constant: String,
        /// The key in the Secret.
        key: String,
    },
}

/// How a create sends an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Send {
    /// It does not: an update follows, or the value is part of the path.
    Never,
    /// When the spec has it.
    IfSet,
    /// Even as an empty list.
    Always,
}

/// How a change to an input is applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Update {
    /// What carries it.
    pub route: Route,
    /// What removing it from the spec does.
    pub on_remove: OnRemove,
    /// Whether a list's order, or a map's extra keys, count as a difference.
    pub exact: bool,
}

/// What carries a change to the cloud.
#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    /// An update's body, under this name.
    Body(String),
    /// The tags endpoint.
    Tags,
    /// Calls that add and remove its items.
    Items(Box<Items>),
    /// A hook or `builtin.rs`.
    Code,
}

impl Input {
    /// What carries a change to it, if it can change.
    pub fn route(&self) -> Option<&Route> {
        self.update.as_ref().map(|update| &update.route)
    }

    /// Whether generated code puts it in some request.
    pub fn is_sent(&self) -> bool {
        self.create != Send::Never || self.route().is_some_and(|route| *route != Route::Code)
    }

    /// Whether samples and tests give it no value.
    pub(crate) fn is_left_out_of_tests(&self) -> bool {
        !self.required && self.test_values.as_ref().is_some_and(Vec::is_empty)
    }

    /// Whether the CRD has it as a list.
    pub fn is_crd_list(&self) -> bool {
        self.shape.is_list() || self.form.is_some_and(Form::is_of_crd)
    }
    /// The other kind that it names, if any.
    pub fn reference(&self) -> Option<&Reference> {
        match &self.source {
            Source::Reference(reference) => Some(reference),
            _ => None,
        }
    }

    /// Whether it, or a field inside it, names an object or a Secret.
    pub fn resolves(&self) -> bool {
        matches!(self.source, Source::Reference(_) | Source::Secret { .. })
            || self.shape.fields().iter().any(Self::resolves)
    }

    /// Whether it, or a field inside it, names a Secret.
    pub(crate) fn holds_a_secret(&self) -> bool {
        matches!(self.source, Source::Secret { .. })
            || self.shape.fields().iter().any(Self::holds_a_secret)
    }

    /// It and every field inside it.
    pub fn flattened(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.shape.fields().iter().flat_map(Self::flattened)).collect()
    }

    /// The limits of its value, or of its items.
    pub fn limits(&self) -> Option<&Limits> {
        self.shape.leaf().limits()
    }
}
