//! Says why a path gave no resource, and keeps its calls for the settings that make one of it.

use super::super::endpoint::Endpoint;
use super::finder::{self, Finder, Group, Lack};
use super::glance::Glance;
use super::outline::Outline;
use super::paths::{self, Paths, Segment, with};
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::Calls;
use crate::stages::config::Method::{Delete, Get, Patch, Post, Put};
use crate::stages::config::{OperationsSettings, Role, Stated};

/// A path of a document that belongs to no resource.
#[derive(Debug, Clone)]
pub struct Skipped {
    pub path: String,
    /// The calls that are there. Its path is what a kind's `resource` says.
    pub outline: Outline,
    cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Cause {
    Lacks(Lack),
    /// It is another resource again, with an optional scope in its path.
    Repeats,
    /// A generated crate could not hold it as it is.
    Unspeakable,
    /// Its entry is a reference that cannot be followed, for this reason.
    Unreadable(String),
}

impl Skipped {
    /// The path of `endpoint`, whose resource has this `lack` if any was looked for there.
    pub(super) fn new<'d>(
        finder: &Finder<'_, 'd>,
        paths: &Paths<'d>,
        endpoint: Endpoint<'d>,
        lack: Option<Lack>,
    ) -> Self {
        if !naming::is_path(endpoint.path) {
            return Self::unspeakable(endpoint.path);
        }
        let shape = paths::shape(endpoint);
        let mut group = calls_at(finder, paths, &shape);
        group.calls.delete.take_if(|it| it.needs_body().unwrap_or(false));
        let is_written = |shape: &[Segment<'d>]| {
            [Post, Put, Patch, Delete].into_iter().any(|it| paths.find(it, shape).is_some())
        };
        let is_written = is_written(&shape)
            || is_written(&group.shape)
            || group.item.as_deref().is_some_and(is_written);
        let Calls { create, read, list, .. } = &group.calls;
        let lack = match lack.unwrap_or(Lack::Create) {
            Lack::OneSort => {
                return Self {
                    cause: Cause::Lacks(Lack::OneSort),
                    ..Self::unspeakable(endpoint.path)
                };
            }
            _ if !is_written && create.is_none() => Lack::Write,
            _ if read.is_none() && list.is_none() => Lack::ReadOrList,
            Lack::Delete if group.item.is_none() => Lack::Object,
            Lack::OnlyUpdate => Lack::OnlyUpdate,
            Lack::Object if group.item.as_ref().is_some_and(|it| paths.has(it)) => Lack::Object,
            _ if group.item.is_some() && create.is_none() => Lack::Create,
            Lack::Object if group.item.is_some() => Lack::Delete,
            lack => lack,
        };
        let mut outline = Outline::near(&group, endpoint.path);
        if group.item.is_some() {
            outline.id_parameter.get_or_insert_with(|| "id".to_owned());
        }
        if outline.path.is_empty() {
            endpoint.path.clone_into(&mut outline.path);
        }
        Self { path: endpoint.path.to_owned(), outline, cause: Cause::Lacks(lack) }
    }

    pub(super) fn repeating(outline: Outline) -> Self {
        Self { path: outline.path.clone(), outline, cause: Cause::Repeats }
    }

    pub(super) fn unspeakable(path: &str) -> Self {
        let outline = Outline { path: path.to_owned(), ..Outline::default() };
        Self { path: path.to_owned(), outline, cause: Cause::Unspeakable }
    }

    pub(super) fn unreadable(path: &str, problem: &Problem) -> Self {
        Self { cause: Cause::Unreadable(problem.message.clone()), ..Self::unspeakable(path) }
    }

    pub fn reason(&self) -> &'static str {
        match self.cause {
            Cause::Lacks(Lack::Create) => "nothing makes one",
            Cause::Lacks(Lack::OnlyUpdate) => {
                "nothing makes one: what is written to it is described as an update"
            }
            Cause::Lacks(Lack::ReadOrList) => "nothing reads it or lists it",
            Cause::Lacks(Lack::Delete) => "nothing deletes one",
            Cause::Lacks(Lack::Write) => "it can only be read",
            Cause::Lacks(Lack::Object) => "it is not read and written as one JSON object",
            Cause::Lacks(Lack::PlainDelete) => "its delete needs a body",
            Cause::Lacks(Lack::OneSort) => "its parameter stands for a whole path",
            Cause::Repeats => "it is another resource again, with a scope in its path",
            Cause::Unspeakable => "it has characters that a kind's path cannot have",
            Cause::Unreadable(_) => "its entry is a `$ref` that cannot be followed",
        }
    }

    /// The command that makes a `kind` of it, and when each of its settings is right.
    pub fn help(&self, kind: &str) -> String {
        let (outline, calls) = (&self.outline, &self.outline.calls);
        let is_collection = outline.id_parameter.is_some();
        let set = |setting: &str, when: &str| format!("`--set operations.{setting}` {when}");
        let other_create = || set("create.path=PATH", "if another call makes one");
        let is_adoptable = is_collection && calls.read.is_some() && !calls.updates.is_empty();
        let adoption =
            is_adoptable.then(|| set("create=false", "to take charge of one that is there"));
        let mut writes = calls.updates.iter();
        let ways = match &self.cause {
            Cause::Lacks(Lack::Create) => vec![Some(other_create()), adoption],
            Cause::Lacks(Lack::OnlyUpdate) => {
                let write = writes.find(|it| it.address.method != Patch);
                let setting = write.map(|it| match it.address.method {
                    Put => "create.verb=PUT".to_owned(),
                    _ => format!("create.path={}", it.path),
                });
                let upsert = setting.map(|it| set(&it, "if that call also makes one"));
                vec![upsert, Some(other_create()), adoption]
            }
            Cause::Lacks(Lack::ReadOrList) => vec![
                Some(set("read.path=PATH", "if another call shows one")),
                is_collection.then(|| set("list.path=PATH", "if one lists them")),
            ],
            Cause::Lacks(Lack::Delete | Lack::PlainDelete) => vec![
                Some(set("delete=false", "to leave the resource when its object goes")),
                Some(set("delete.path=PATH", "and its `verb` if a call with no body deletes one")),
            ],
            Cause::Lacks(Lack::Write | Lack::Object) if is_collection => vec![Some(other_create())],
            Cause::Lacks(Lack::Write) => {
                vec![Some(set("update.path=PATH", "and its `verb` if another call writes it"))]
            }
            Cause::Lacks(Lack::Object) => {
                let verb = writes.next().map_or(Put, |it| it.address.method);
                let when = "if it is, and `api.fields` for fields that the document lacks";
                vec![Some(set(&format!("update.verb={verb}"), when))]
            }
            Cause::Repeats => Vec::new(),
            Cause::Unreadable(why) => {
                return format!(
                    "{why}; supply that, or state a kind's `operations` and `api.fields`"
                );
            }
            Cause::Lacks(Lack::OneSort) => {
                return "state a kind's `operations` with that path written out, and its `api.fields`".to_owned();
            }
            Cause::Unspeakable => {
                return "state a kind's `operations` with paths of letters, digits, `-._~:` and \
                        `{parameters}`, and what follows a `?` in each one's `query`"
                    .to_owned();
            }
        };
        let ways = Vec::from_iter(ways.into_iter().flatten());
        let with = if ways.is_empty() { "" } else { " with " };
        let ways = ways.join(", or with ");
        format!("run `scaffold --kind {kind} --resource {}`{with}{ways}", outline.path)
    }

    /// Its resource, once a user has stated these `operations`. Nothing if they say too little.
    pub fn rescued(&self, operations: &OperationsSettings) -> Option<Outline> {
        let has_no_calls = matches!(
            self.cause,
            Cause::Unspeakable | Cause::Unreadable(_) | Cause::Lacks(Lack::OneSort)
        );
        if has_no_calls || operations.is_empty() && self.cause != Cause::Repeats {
            return None;
        }
        let mut outline = self.outline.clone();
        if operations.get(Role::Create) == Some(&Stated::Absent) {
            take_charge(&mut outline);
        }
        if operations.table(Role::Read).is_some_and(|it| it.path.is_some() && !it.has_id()) {
            (outline.id_parameter, outline.calls.list) = (None, None);
        }
        Some(outline)
    }
}

/// Makes a singleton of an item, which the spec then picks as it does a parent. What was not made
/// is not deleted.
fn take_charge(outline: &mut Outline) {
    let read = outline.calls.read.as_ref().filter(|_| outline.id_parameter.is_some());
    let Some(name) = read.and_then(|it| paths::parent_names(&it.address.path).pop()) else {
        return;
    };
    let Calls { read, updates, .. } = std::mem::take(&mut outline.calls);
    outline.calls = Calls { read, updates, ..Calls::default() };
    for call in outline.calls.iter_mut() {
        call.path = call.path.replace("{id}", &format!("{{{name}}}"));
    }
    (outline.id_parameter, outline.in_parent) = (None, None);
}

/// The calls that a resource at `shape` would have, whatever it lacks.
fn calls_at<'d>(finder: &Finder<'_, 'd>, paths: &Paths<'d>, shape: &[Segment<'d>]) -> Group<'d> {
    let find = |method| paths.find(method, shape);
    let collection = match shape.split_last() {
        Some((last, above)) if last.word().is_none() => Some(above),
        _ if paths.has(&with(shape, Segment::Any)) => Some(shape),
        Some((Segment::Word(word), [above @ .., Segment::Any])) if finder::names_a_call(word) => {
            Some(above)
        }
        // A list that is replaced as a whole has no items of its own.
        _ if find(Post).is_none() && find(Put).or(find(Patch)).is_some() => None,
        _ => find(Get).map_or(find(Post).is_some(), |get| is_listing(get, shape)).then_some(shape),
    };
    if let Some(collection) = collection {
        let item = with(collection, Segment::Any);
        return finder.made(collection, &item).unwrap_or_else(|_| finder.around(collection, &item));
    }
    let updates = [Patch, Put, Post].into_iter().filter_map(find).collect();
    let calls = Calls { read: find(Get), updates, delete: find(Delete), ..Calls::default() };
    Group { shape: shape.to_vec(), item: None, calls, in_parent: None, is_create_guessed: false }
}

/// Whether `get` lists items, though they have no path of their own.
fn is_listing(get: Endpoint<'_>, shape: &[Segment<'_>]) -> bool {
    let noun = shape.last().and_then(|it| it.word()).map(naming::folded).unwrap_or_default();
    let reply = Glance::reply(get);
    reply.items().is_some() || reply.listed().is_some() && naming::singular(&noun) != noun
}
