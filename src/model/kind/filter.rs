//! The fields of an import filter, and how each narrows a listing.

use super::shape::{Name, Shape};
use super::{EchoPath, Input, Reference};

/// A field of the import filter.
#[derive(Debug, Clone)]
pub struct Filter {
    /// The wire name of the field that it selects by.
    pub wire: String,
    /// Its name in the filter.
    pub name: Name,
    /// What it means.
    pub doc: String,
    /// Its type.
    pub shape: Shape<Input>,
    /// The kind that it names, if it is a reference.
    pub reference: Option<Reference>,
    /// How it narrows a listing.
    pub test: FilterTest,
}

/// How a filter field narrows a listing.
#[derive(Debug, Clone, PartialEq)]
pub enum FilterTest {
    /// It names the parent whose children are listed, and is required.
    Parent,
    /// A field must equal it.
    Equals(Criterion),
    /// The tags must stand to it as `rule` says.
    Tags {
        /// What must hold.
        rule: TagRule,
        /// Whether the API applies it too.
        server: bool,
    },
}

/// How to ask for a field's value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Criterion {
    /// The listing's query parameter, if the API has one.
    pub parameter: Option<String>,
    /// Where replies have the value.
    pub field: EchoPath,
}

/// How a resource's tags must stand to a filter's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TagRule {
    /// It has all of them.
    All,
    /// It has at least one.
    Any,
    /// It lacks at least one.
    NotAll,
    /// It has none.
    NotAny,
}
