//! The further names of a CRD. The API server serves no CRD that shares a name with another.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::stages::model::Kind;

/// The names of a CRD beside its kind and its plural.
#[derive(Debug, Serialize)]
pub struct Aliases {
    list_kind: String,
    singular: String,
}

/// The kinds and plurals of a crate.
pub struct Taken<'a>(BTreeSet<&'a str>);

impl<'a> Taken<'a> {
    pub fn new(kinds: &'a [Kind]) -> Self {
        Self(kinds.iter().flat_map(|kind| [kind.name(), &kind.target.plural]).collect())
    }

    /// The usual names, unless another kind has them. No kind's name has a dash.
    pub fn aliases(&self, kind: &Kind) -> Aliases {
        let (name, slug) = (kind.name(), kind.slug());
        let list_kind = format!("{name}List");
        let is_free = |name: &str| name == kind.target.plural || !self.0.contains(name);
        Aliases {
            list_kind: if is_free(&list_kind) { list_kind } else { format!("{name}-List") },
            singular: if is_free(&slug) { slug } else { format!("{slug}-object") },
        }
    }
}
