//! What server-side apply needs of a spec from which it removes fields.
//!
//! It leaves null, or nothing at all, where it has removed the last field of an object.

use serde::Serialize;

use super::{Node, Validation, immutable_message, is_frozen, renamed, renamed_input};
use crate::stages::config::Layout;
use crate::stages::derive::cel::has;
use crate::stages::model::kind::{Input, Kind};

/// How a CRD takes a `spec.resource` that an update leaves empty.
#[derive(Debug, Serialize)]
pub struct Emptying {
    /// The rules on `spec` that keep its immutable fields, whose own rules are then skipped.
    rules: Vec<Validation>,
}

/// Nothing for a kind whose `spec.resource` always has a field.
pub fn emptying(kind: &Kind) -> Option<Emptying> {
    let needs_a_field = kind.inputs.iter().any(|input| input.required)
        || !kind.one_of.is_empty()
        || !kind.exactly_one_of.is_empty()
        || kind.choices.unions.contains_key("");
    if needs_a_field || is_frozen(kind) || kind.layout == Layout::Bare {
        return None;
    }
    let rule = |input: &Input| {
        let has = |root| match renamed_input(kind, input) {
            Some(names) => renamed::has(root, names),
            None => has(root, input),
        };
        let (now, before) = (has("self.resource"), has("oldSelf.resource"));
        let rule = format!(
            "has(self.resource) == has(oldSelf.resource) || !(has(self.resource) ? {now} : {before})"
        );
        let rule = Validation::new(&rule, &immutable_message(kind, input)?);
        Some(Validation { field_path: Some(".resource".to_owned()), ..rule })
    };
    Some(Emptying { rules: kind.inputs.iter().filter_map(rule).collect() })
}

/// Has each object inside `node` that may be empty applied as a whole. Lists are so already.
pub(super) fn keep_whole(node: &mut Node) {
    for inner in node.properties.values_mut().filter(|it| it.ty == Some("object")) {
        match inner.required.is_empty() {
            true => inner.map_type = Some("atomic"),
            false => keep_whole(inner),
        }
    }
}
