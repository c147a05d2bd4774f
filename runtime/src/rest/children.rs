//! The resources that a service deletes along with their parent.

use super::operation::Operation;
use super::paging::Paging;
use super::pattern::{Pattern, placeholder};

/// A listing of the children that a delete would take with it, or cut loose.
///
/// As a value of the query or of a pattern, `{id}` stands for the parent's ID, and any other
/// `{field}` for that field of the parent. In a pattern, a last `*` stands for any end.
///
/// ```
/// use orc_runtime::{Children, Operation};
///
/// const TOYS: Operation = Operation::get("toys").query(&[("shelf", "{id}")]).reply("toys[]");
/// const CHILDREN: &[Children] = &[Children::new("toy", TOYS)
///     .only(&[("shelf.id", "{id}")])
///     .except(&[&[("made_by", "system")]])];
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Children {
    pub(super) noun: &'static str,
    pub(crate) list: Operation,
    pub(super) id_field: &'static str,
    pub(super) paging: Option<Paging>,
    pub(super) only: Pattern,
    pub(super) except: &'static [Pattern],
    pub(super) unless: Pattern,
}

impl Children {
    /// The items of `list`, each of which a message calls `noun` and its `id`.
    pub const fn new(noun: &'static str, list: Operation) -> Self {
        Self {
            noun,
            list,
            id_field: "id",
            paging: None,
            only: &[],
            except: &[],
            unless: &[],
        }
    }

    /// The dotted path of what a message names a child by.
    pub const fn id_field(mut self, field: &'static str) -> Self {
        self.id_field = field;
        self
    }

    /// How the listing leads to its next page, if not as the parent's does.
    pub const fn paging(mut self, paging: Paging) -> Self {
        self.paging = Some(paging);
        self
    }

    /// Only items that have all these values count. A server may ignore a query that it does not
    /// know. `[]` in a path stands for any item of a list.
    pub const fn only(mut self, pattern: &'static [(&'static str, &'static str)]) -> Self {
        self.only = pattern;
        self
    }

    /// Items that fit one of these patterns do not count, such as those that the server makes.
    pub const fn except(
        mut self,
        patterns: &'static [&'static [(&'static str, &'static str)]],
    ) -> Self {
        self.except = patterns;
        self
    }

    /// Nothing counts under a parent that has all these values.
    pub const fn unless(mut self, pattern: &'static [(&'static str, &'static str)]) -> Self {
        self.unless = pattern;
        self
    }

    /// Whether the parent's ID is not enough to tell its children.
    pub(super) fn needs_parent(&self) -> bool {
        let patterns = [self.list.query, self.only]
            .into_iter()
            .chain(self.except.iter().copied());
        let mut fields = patterns
            .flatten()
            .filter_map(|(_, value)| placeholder(value));
        !self.unless.is_empty() || fields.any(|field| field != "id")
    }
}
