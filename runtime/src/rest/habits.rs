//! The ways in which an API's replies, listings and updates depart from the usual.

use super::collection::Collection;
use super::paging::End;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Habits {
    pub lift: Option<&'static str>,
    pub replies_lack_id: bool,
    pub list_key_optional: bool,
    pub resends: &'static [(&'static str, &'static str)],
    pub(crate) paging_end: Option<End>,
}

impl Habits {
    pub const USUAL: Self = Self {
        lift: None,
        replies_lack_id: false,
        list_key_optional: false,
        resends: &[],
        paging_end: None,
    };
}

impl Collection {
    /// Replies have some of a resource's fields in the object under `key`. Those count as its own,
    /// unless it has others of the same names.
    pub const fn lift(mut self, key: &'static str) -> Self {
        self.habits.lift = Some(key);
        self
    }

    /// A read need not repeat the ID, and may be a 204. The resource has the ID that was asked for.
    pub const fn replies_lack_id(mut self) -> Self {
        self.habits.replies_lack_id = true;
        self
    }

    /// Like [`Self::update_repeats`], for fields that a read lacks or masks. They are sent as the
    /// spec has them. Each pair is a field of the request, and its path in `spec.resource`.
    pub const fn update_resends(mut self, fields: &'static [(&'static str, &'static str)]) -> Self {
        self.habits.resends = fields;
        self
    }

    /// An empty listing may lack the key of its items.
    pub const fn list_key_optional(mut self) -> Self {
        self.habits.list_key_optional = true;
        self
    }

    /// This field of a listing is false, 0, null or empty on the last page, and on no other.
    ///
    /// With this and the next three, a listing that has more than its [paging](Self::paging)
    /// leads to is an error.
    pub const fn paging_more(self, field: &'static str) -> Self {
        self.ending(End::More(field))
    }

    /// This field of a listing has the number of its pages.
    pub const fn paging_pages(self, field: &'static str) -> Self {
        self.ending(End::Pages(field))
    }

    /// This field of a listing has the number of items on all its pages.
    pub const fn paging_total(self, field: &'static str) -> Self {
        self.ending(End::Total(field))
    }

    /// The server cuts a page off at this many items.
    pub const fn paging_size(self, items: usize) -> Self {
        self.ending(End::Size(items))
    }

    const fn ending(mut self, end: End) -> Self {
        self.habits.paging_end = Some(end);
        self
    }
}
