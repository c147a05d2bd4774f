//! Works out which endpoints belong to one resource, and which call each of them is.

mod singleton;

use std::collections::HashMap;

use super::super::endpoint::Endpoint;
use super::glance::Glance;
use super::intent::{self, Intent};
use super::paths::{self, Paths, Segment, Shape, with};
use crate::naming::{self, noun};
use crate::stages::api::Calls;
use crate::stages::config::Method::{Delete, Get, Patch, Post, Put};

/// Last segments that only say which call a path is for.
const CREATES: &[&str] = &["create", "new", "add"];
const READS: &[&str] = &["json", "detail", "inspect"];
const LISTS: &[&str] = &["json", "list"];
const UPDATES: &[&str] = &["update", "edit", "tune"];
const DELETES: &[&str] = &["delete", "remove"];

/// Whether a last segment only says which call on an item a path is for.
pub fn names_a_call(word: &str) -> bool {
    [READS, UPDATES, DELETES].iter().any(|words| words.contains(&word))
}

/// The endpoints of one resource.
pub struct Group<'d> {
    /// The shape of its collection's path, or of a singleton's own.
    pub shape: Shape<'d>,
    /// The shape of an item's path. A singleton has none.
    pub item: Option<Shape<'d>>,
    pub calls: Calls<Endpoint<'d>>,
    /// The field that lists the items, if `calls.list` is their parent's read.
    pub in_parent: Option<&'d str>,
    /// Whether nothing but its place says that `calls.create` is one.
    pub is_create_guessed: bool,
}

/// Why the endpoints at a path are no resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    Create,
    /// Its `PUT` or `POST` is described as an update.
    OnlyUpdate,
    ReadOrList,
    Delete,
    Write,
    /// What is written is a list or a switch, and no object.
    Object,
    /// Its delete must be told what to take away.
    PlainDelete,
    /// Its parameter stands for the paths of resources of any sort.
    OneSort,
}

pub struct Finder<'a, 'd> {
    paths: &'a Paths<'d>,
    /// The reads of items, by the name of the schema that they reply with, and by their path up to
    /// their last parent.
    reads: HashMap<(&'d str, Shape<'d>), Endpoint<'d>>,
}

impl<'a, 'd> Finder<'a, 'd> {
    pub fn new(paths: &'a Paths<'d>) -> Self {
        let named = paths.shapes().filter_map(|shape| {
            let (_, above) = shape.split_last().filter(|(last, _)| last.word().is_none())?;
            let scope = above.iter().rposition(|it| it.word().is_none()).map_or(0, |at| at + 1);
            let read = paths.find(Get, shape)?;
            Some(((Glance::reply(read).unwrapped().name()?, above[..scope].to_vec()), read))
        });
        Self { paths, reads: Vec::from_iter(named).into_iter().rev().collect() }
    }

    /// The resource that the path with this `shape` leads to, as an item's or a singleton's does.
    /// Nothing if it is only part of another's.
    pub fn at(&self, shape: &Shape<'d>) -> Option<Result<Group<'d>, Lack>> {
        let (last, rest) = shape.split_last()?;
        let found = match last.word() {
            None => self.collection(rest, shape),
            Some(_) if self.paths.has(&with(shape, Segment::Any)) => return None,
            Some(_) => self.made_elsewhere(shape).map_or_else(|| self.singleton(shape), Ok),
        };
        Some(found.map(|mut group| {
            group.calls.job = group.calls.create.and_then(|create| self.job(create, &group.calls));
            group
        }))
    }

    fn collection(&self, shape: &[Segment<'d>], item: &Shape<'d>) -> Result<Group<'d>, Lack> {
        if self.spans_segments(shape, item) {
            return Err(Lack::OneSort);
        }
        if self.holds_many(item) {
            return Err(Lack::Object);
        }
        let group = self.made(shape, item)?;
        if group.calls.delete.ok_or(Lack::Delete)?.needs_body().unwrap_or(false) {
            return Err(Lack::PlainDelete);
        }
        if group.calls.read.is_none() && group.calls.list.is_none() {
            return Err(Lack::ReadOrList);
        }
        Ok(group)
    }

    /// Whether the parameter of `/v1/{name}` holds a whole path, such as `sheds/{shed}/toys/{toy}`.
    fn spans_segments(&self, shape: &[Segment<'d>], item: &Shape<'d>) -> bool {
        let calls = self.paths.all(item);
        let shows_a_path = |parameter: &serde_json::Value| {
            let said = parameter["description"].as_str().unwrap_or_default();
            said.contains("/{") || said.contains("/*") || said.contains("/[")
        };
        let says_so = |it: &Endpoint<'d>| {
            it.parameters("path").is_ok_and(|it| it.into_values().any(shows_a_path))
        };
        shape.iter().all(|it| it.word().is_some_and(naming::names_a_version))
            && (calls.iter().any(|it| it.path != calls[0].path) || calls.iter().any(says_so))
    }

    /// Like [`Self::around`], with the create.
    pub fn made(&self, shape: &[Segment<'d>], item: &Shape<'d>) -> Result<Group<'d>, Lack> {
        let mut group = self.around(shape, item);
        let on_collection = self.paths.find(Post, shape).filter(|post| {
            self.is_collection(shape)
                && !matches!(Intent::of(*post), Intent::Changes | Intent::Asks)
        });
        let by_put = || {
            self.paths.find(Put, shape).filter(|put| {
                Intent::of(*put) == Intent::Makes
                    && Glance::request(*put).has_fields()
                    && Glance::request(*put).listed().is_none()
            })
        };
        group.calls.create = on_collection.or_else(|| self.paths.below(Post, shape, CREATES));
        if group.calls.create.is_none() {
            match self.at_its_own_path(item, &group.calls) {
                Ok(create) => {
                    group.is_create_guessed = Intent::of(create) != Intent::Makes;
                    group.calls.create = Some(create);
                    // Beside a real update, a call that makes is no more than that.
                    if group.calls.updates.len() > 1
                        || create.replies_with("409")
                        || intent::only_makes(create)
                    {
                        group
                            .calls
                            .updates
                            .retain(|it| it.method != create.method || it.method == Put);
                    }
                }
                Err(lack) => group.calls.create = Some(by_put().ok_or(lack)?),
            }
        }
        Ok(group)
    }

    /// Whether the calls at `shape` are about the items below it. A path that ends in a parameter and
    /// can be deleted is an item itself, and has its own.
    fn is_collection(&self, shape: &[Segment<'d>]) -> bool {
        let is_item = || self.paths.find(Delete, shape).is_some() && !self.holds_many(shape);
        shape.last().is_some_and(|it| it.word().is_some() || !is_item())
    }

    /// Whether a `POST` to `shape` adds one to many, which its `GET` lists. Its `DELETE` would then
    /// take others too.
    fn holds_many(&self, shape: &[Segment<'d>]) -> bool {
        let Some((read, add)) = self.paths.find(Get, shape).zip(self.paths.find(Post, shape))
        else {
            return false;
        };
        let reply = Glance::reply(read);
        let below = self.paths.find(Get, &with(shape, Segment::Any));
        let lists_those = |item: Glance<'d>| {
            below.is_some_and(|it| Glance::reply(it).unwrapped().is_like(&item))
                && !Glance::request(add).is_like(&reply)
        };
        let is_said_to = !reply.has_fields() && intent::lists(read) && intent::only_makes(add);
        is_said_to || reply.listed().is_some_and(lists_those)
    }

    /// Every call but the create, for the items at `item` of the collection at `shape`.
    pub fn around(&self, shape: &[Segment<'d>], item: &Shape<'d>) -> Group<'d> {
        let paths = self.paths;
        let is_collection = self.is_collection(shape);
        let list = (paths.below(Get, shape, &["detail"]))
            .or_else(|| paths.find(Get, shape).filter(|_| is_collection))
            .or_else(|| paths.below(Get, shape, LISTS));
        let in_parent = list.is_none().then(|| self.in_parent(shape)).flatten();
        let is_update = |write: &Endpoint<'_>| match Intent::of(*write) {
            _ if write.method != Post => true,
            Intent::Changes | Intent::Sets | Intent::Makes | Intent::Unknown => {
                Glance::request(*write).has_fields()
            }
            Intent::Asks => false,
        };
        let on_item = [Patch, Put, Post].into_iter().filter_map(|method| paths.find(method, item));
        let below =
            [Patch, Put, Post].into_iter().filter_map(|method| paths.below(method, item, UPDATES));
        let calls = Calls {
            read: paths.find(Get, item).or_else(|| paths.below(Get, item, READS)),
            list: list.or(in_parent.map(|(read, _)| read)),
            updates: on_item.chain(below).filter(is_update).collect(),
            delete: paths.find(Delete, item).or_else(|| paths.below(Post, item, DELETES)),
            ..Calls::default()
        };
        let in_parent = in_parent.map(|(_, key)| key);
        Group {
            shape: shape.to_vec(),
            item: Some(item.clone()),
            calls,
            in_parent,
            is_create_guessed: false,
        }
    }

    /// The parent's read, if it has a list of objects that is named after the collection.
    fn in_parent(&self, shape: &[Segment<'d>]) -> Option<(Endpoint<'d>, &'d str)> {
        let (last, parent) = shape.split_last()?;
        let wanted = noun(last.word()?);
        let read = self.paths.find(Get, parent).filter(|_| parent.last() == Some(&Segment::Any))?;
        let reply = Glance::reply(read).unwrapped();
        let key = reply.keys().into_iter().find(|key| noun(key) == wanted)?;
        reply.field(key).items().filter(Glance::has_fields).map(|_| (read, key))
    }

    /// The call that makes an item by writing to its path. An update is never taken for that.
    fn at_its_own_path(
        &self,
        item: &Shape<'d>,
        calls: &Calls<Endpoint<'d>>,
    ) -> Result<Endpoint<'d>, Lack> {
        let writes =
            Vec::from_iter([Post, Put].into_iter().filter_map(|it| self.paths.find(it, item)));
        let has_the_servers_id = |write: Endpoint<'d>| {
            let name = paths::parameters(write.path).last().unwrap_or_default();
            let is_id = naming::words(name)
                .last()
                .is_some_and(|word| ["id", "uuid"].contains(&word.as_str()));
            let reply = calls.read.map(|read| Glance::reply(read).unwrapped());
            let parameter = write.parameters("path").unwrap_or_default().get(name).copied();
            let said = parameter.and_then(|it| it["description"].as_str()).unwrap_or_default();
            let is_given =
                |it: Glance<'_>| it.field("id").is_the_servers() || it.field(name).is_the_servers();
            (is_id && reply.is_some_and(is_given))
                || naming::words(said).iter().any(|it| it == "existing")
        };
        let makes = |write: &&Endpoint<'d>| Intent::of(**write) == Intent::Makes;
        let may_make = |write: &&Endpoint<'d>| {
            matches!(Intent::of(**write), Intent::Sets | Intent::Unknown)
                && !has_the_servers_id(**write)
        };
        let found = writes.iter().find(makes).or_else(|| writes.iter().find(may_make));
        let found =
            *found.ok_or(if writes.is_empty() { Lack::Create } else { Lack::OnlyUpdate })?;
        // Such a path holds a set, to which a write adds.
        Glance::request(found).items().map_or(Ok(found), |_| Err(Lack::Object))
    }

    /// Items may live outside their parent: `/shops/{shop}/toys` makes `/toys/{id}`, or
    /// `/toys/{shop}/{id}`. That both reply with the same shows it, unless the call only puts an item
    /// that is there already among a parent's. A delete would then take much more than it gave.
    fn made_elsewhere(&self, shape: &Shape<'d>) -> Option<Group<'d>> {
        let create = self.paths.find(Post, shape)?;
        let (&noun, above) = shape.split_last()?;
        let (sent, made) = (Glance::request(create).unwrapped(), Glance::reply(create).unwrapped());
        if self.paths.find(Delete, shape).is_some()
            || made.items().is_some()
            || sent.items().is_some()
        {
            return None;
        }
        let listed = self.paths.find(Get, shape).and_then(|list| Glance::reply(list).listed());
        let shows_one = made.has_fields();
        let shown = Vec::from_iter([made].into_iter().chain(listed));
        let homes = (0..above.len()).rev().flat_map(|length| {
            let item = [&above[..length], &[noun, Segment::Any]].concat();
            [item.clone(), with(&item, Segment::Any)]
        });
        let mut groups =
            homes.filter(|item| self.paths.has(item)).map(|item| self.around(shape, &item));
        let mut group = groups.find(|group| {
            let Calls { read, list, updates, delete, .. } = &group.calls;
            let read = read.or(list.and(updates.first().copied()));
            let read = read.map(|read| Glance::reply(read).unwrapped());
            delete.is_some() && read.is_some_and(|read| shown.iter().any(|it| it.is_like(&read)))
        })?;
        let home = group.item.as_ref()?.split_last()?.1;
        let is_link =
            intent::links(create) && (!shows_one || self.paths.find(Post, home).is_some());
        group.calls.create = Some(create);
        let may_make = match Intent::of(create) {
            Intent::Makes | Intent::Sets => true,
            Intent::Unknown => sent.has_fields(),
            Intent::Changes | Intent::Asks => false,
        };
        (may_make && !is_link).then_some(group)
    }

    /// The read of what `create` answers with, if that is not the resource.
    fn job(&self, create: Endpoint<'d>, calls: &Calls<Endpoint<'d>>) -> Option<Endpoint<'d>> {
        let (name, shape) = (Glance::reply(create).unwrapped().name()?, paths::shape(create));
        let read =
            *(0..shape.len()).find_map(|at| self.reads.get(&(name, shape[..at].to_vec())))?;
        calls.iter().all(|own| own.path != read.path).then_some(read)
    }
}
