//! Finds the resources of which a parent has one, with no ID of its own.

use indexmap::IndexSet;

use super::super::glance::Glance;
use super::super::intent::{self, Intent};
use super::super::paths::Shape;
use super::{Endpoint, Finder, Group, Lack};
use crate::naming;
use crate::stages::api::Calls;
use crate::stages::config::Method::{self, Delete, Get, Patch, Post, Put};

impl<'d> Finder<'_, 'd> {
    pub(super) fn singleton(&self, shape: &Shape<'d>) -> Result<Group<'d>, Lack> {
        let find = |method: Method| self.paths.find(method, shape);
        let mut updates = Vec::from_iter([Patch, Put, Post].into_iter().filter_map(find));
        let (read, delete) = (find(Get), find(Delete));
        let read = read.ok_or(if updates.is_empty() { Lack::Create } else { Lack::ReadOrList })?;
        let reply = Glance::reply(read);
        let keys = |glance: Glance<'d>| glance.unwrapped().keys().into_iter().map(naming::folded);
        let shown = IndexSet::<_>::from_iter(keys(reply.clone()));
        if updates.is_empty() {
            return Err(Lack::Write);
        }
        let is_listing = reply.items().is_some()
            || self.holds_many(shape)
            || reply.listed().is_some_and(|item| {
                let listed = IndexSet::<_>::from_iter(keys(item));
                let count = |known: &IndexSet<_>| {
                    updates
                        .iter()
                        .flat_map(|it| keys(Glance::request(*it)))
                        .filter(|key| known.contains(key))
                        .count()
                };
                count(&listed) > count(&shown)
            });
        if is_listing {
            return Err(if delete.is_some() { Lack::Object } else { Lack::Delete });
        }
        if delete.is_some_and(|it| it.needs_body().unwrap_or(true)) {
            return Err(Lack::PlainDelete);
        }
        // A write with no body makes something be there. A read with fields says that it always is.
        let is_mark = |write: &Endpoint<'d>| {
            !write.takes_body().unwrap_or(true) && delete.is_some() && shown.is_empty()
        };
        let sets_it = |write: &Endpoint<'d>| {
            let request = Glance::request(*write);
            let intent = Intent::of(*write);
            let is_meant = delete.is_some()
                || write.method != Post
                || matches!(intent, Intent::Sets | Intent::Changes);
            let is_shown = shown.is_empty()
                || delete.is_some()
                || keys(request.clone()).any(|key| shown.contains(&key));
            // A read that only says yes or no belongs to an action, such as a merge.
            let has_content = !shown.is_empty() || !read.replies_with("204");
            is_meant && is_shown && has_content && request.has_fields() && intent != Intent::Asks
        };
        let is_described =
            read.object_type().is_none() && !read.replies_otherwise().unwrap_or(true);
        updates.retain(|write| is_described && (is_mark(write) || sets_it(write)));
        if updates.is_empty() {
            return Err(if delete.is_none() && find(Post).is_some() {
                Lack::Delete
            } else {
                Lack::Object
            });
        }
        let create = delete.and_then(|_| self.first_write(shape, read, &updates));
        if let Some(create) = create.filter(|it| {
            it.method == Post && (updates.len() > 1 || intent::only_makes(*it)) || is_mark(it)
        }) {
            updates.retain(|write| write.method != create.method);
        }
        let is_create_guessed = create.is_some_and(|it| Intent::of(it) != Intent::Makes);
        let calls = Calls { create, read: Some(read), updates, delete, ..Calls::default() };
        Ok(Group { shape: shape.clone(), item: None, calls, in_parent: None, is_create_guessed })
    }

    /// The write that brings a singleton about, unless it is always there.
    fn first_write(
        &self,
        shape: &Shape<'d>,
        read: Endpoint<'d>,
        writes: &[Endpoint<'d>],
    ) -> Option<Endpoint<'d>> {
        let write = *writes.iter().rfind(|it| it.method != Patch)?;
        // One that has only fields of its parent is another way to reach those.
        let (_, parent) = shape.split_last()?;
        let request = Glance::request(write).keys();
        let mut of_parent = [Post, Put].into_iter().filter_map(|it| self.paths.find(it, parent));
        let is_part = !request.is_empty()
            && of_parent.any(|it| request.is_subset(&Glance::request(it).keys()));
        let may_be_absent = match (write.method, Intent::of(write)) {
            (_, Intent::Makes) => return Some(write),
            (Post, intent) => intent != Intent::Changes,
            _ => read.replies_with("404") || request.is_empty(),
        };
        (may_be_absent && !is_part).then_some(write)
    }
}
