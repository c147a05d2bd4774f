//! The schemas and messages of a kind's CRD, for the view of a kind.

use indexmap::IndexMap;

use super::kind::{Input, Kind};
use crate::compat::View;
use crate::stages::derive::crd as real;
pub use crate::stages::derive::crd::Node;

pub fn resource(kind: &Kind) -> Node {
    real::resource(&kind.real())
}

pub fn filter(kind: &Kind) -> Node {
    real::filter(&kind.real())
}

pub fn status(kind: &Kind) -> Node {
    real::status(&kind.real())
}

pub fn notes(kind: &Kind) -> IndexMap<&str, Node> {
    kind.notes.keys().map(String::as_str).zip(real::notes(&kind.real()).into_values()).collect()
}

pub fn immutable_message(kind: &Kind, input: &Input) -> Option<String> {
    real::immutable_message(&kind.real(), input)
}

pub fn one_of_message(kind: &Kind) -> Option<String> {
    real::one_of_message(&kind.real())
}

pub fn exactly_one_of_messages(kind: &Kind) -> impl Iterator<Item = String> {
    Vec::from_iter(real::exactly_one_of_messages(&kind.real())).into_iter()
}
