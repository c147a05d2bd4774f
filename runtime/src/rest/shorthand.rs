//! The operations that a [`Collection`]'s builders stand for.

use super::collection::{Collection, Verb};
use super::operation::{Operation, Operations, Template};
use super::place::{Holder, Place};

/// How a collection departs from the usual five calls. An empty key wraps nothing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shorthand {
    pub item_path: Option<&'static str>,
    pub list_path: Option<&'static str>,
    pub list_query: &'static [(&'static str, &'static str)],
    pub envelope: &'static str,
    pub bare_requests: bool,
    pub list_key: &'static str,
    pub list_by_id: bool,
    pub list_item_envelope: &'static str,
    pub update_verb: Verb,
    pub create_by_put: bool,
    pub create_in_list: bool,
    pub read_by_list: bool,
    pub may_overwrite: bool,
}

impl Collection {
    /// The operations, whichever way they were given.
    pub(crate) fn calls(&self) -> Operations {
        match self.stated {
            Some(operations) => *operations,
            None => self.shorthand.operations(self.path),
        }
    }
}

impl Shorthand {
    pub const USUAL: Self = Self {
        item_path: None,
        list_path: None,
        list_query: &[],
        envelope: "",
        bare_requests: false,
        list_key: "",
        list_by_id: false,
        list_item_envelope: "",
        update_verb: Verb::Put,
        create_by_put: false,
        create_in_list: false,
        read_by_list: false,
        may_overwrite: false,
    };

    /// The path of one item of the collection at `path`.
    pub fn item(&self, path: &'static str) -> Template {
        self.item_path
            .map_or(Template::ItemOf(path), Template::Whole)
    }

    /// The calls of the collection at `path`.
    fn operations(&self, path: &'static str) -> Operations {
        let item = self.item(path);
        let reply = Place::under(self.envelope);
        let request = if self.bare_requests {
            Place::WHOLE
        } else {
            reply
        };
        let on_item = |method| Operation {
            request,
            reply,
            ..Operation::new(method, item)
        };

        let mut create = on_item("PUT");
        if self.create_in_list {
            create.reply = Place::of(self.list_key, Holder::List, "");
        }
        if !self.create_by_put {
            (create.method, create.path) = ("POST", Template::Whole(path));
            if self.create_in_list {
                create.request = create.reply;
            }
        }
        let holder = if self.list_by_id {
            Holder::ById
        } else {
            Holder::List
        };
        let list = Operation {
            reply: Place::of(self.list_key, holder, self.list_item_envelope),
            ..Operation::get(self.list_path.unwrap_or(path)).query(self.list_query)
        };
        Operations {
            create: Some(create),
            read: (!self.read_by_list).then(|| on_item("GET")),
            list: Some(list),
            update: Some(on_item(match self.update_verb {
                Verb::Post => "POST",
                Verb::Put => "PUT",
                Verb::Patch => "PATCH",
            })),
            delete: Some(on_item("DELETE")),
            may_overwrite: self.may_overwrite,
        }
    }
}
