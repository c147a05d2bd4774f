//! Says why a path gave no resource, and what `orc.toml` can state to make one of it.

use super::finder::Lack;
use super::paths::{self, Paths, Segment, Shape, with};
use crate::stages::config::Method::{self, Delete, Get, Patch, Post, Put};

/// A path of a document that belongs to no resource.
#[derive(Debug, Clone)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
    /// The settings that would help.
    pub help: String,
}

impl Skipped {
    pub(super) fn new(paths: &Paths<'_>, shape: &Shape<'_>, path: &str, lack: Lack) -> Self {
        let (reason, further) = match lack {
            Lack::Create => ("nothing makes one", "`create.path`, if another call makes one"),
            Lack::OnlyUpdate => (
                "nothing makes one: what is written to its path is described as an update",
                "`create.verb` and `create.path`, if some call makes one",
            ),
            Lack::ReadOrList => (
                "nothing reads it or lists it",
                "`read.path` or `list.path`, if another call shows it",
            ),
            Lack::Delete => {
                ("nothing deletes one", "`delete.verb` and `delete.path`, if another call does")
            }
            Lack::Write => {
                ("it can only be read", "`update.path` or `create.path`, if another call writes it")
            }
            Lack::Object => {
                ("it is not read and written as one JSON object", "`api.fields`, if it can be")
            }
            Lack::PlainDelete => (
                "its delete needs a body",
                "`delete.verb` and `delete.path`, if another call needs none",
            ),
        };
        let stated = stated(paths, shape, lack).join(", ");
        let help =
            format!("in a kind's table, state `operations = {{ {stated} }}` and add {further}");
        Self { path: path.to_owned(), reason: reason.to_owned(), help }
    }

    /// A path that a generated crate could not hold as it is.
    pub(super) fn unspeakable(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            reason: "it has characters that a path of a kind cannot have".to_owned(),
            help: "state `operations` and `api.fields`, with a query in each operation's `query`"
                .to_owned(),
        }
    }
}

/// The calls that are there, as entries of an `operations` table.
fn stated<'d>(paths: &Paths<'d>, shape: &Shape<'d>, lack: Lack) -> Vec<String> {
    let is_item = shape.last() == Some(&Segment::Any);
    let is_collection = is_item || lack == Lack::Delete || paths.has(&with(shape, Segment::Any));
    let collection = &shape[..shape.len() - usize::from(is_item)];
    let item = if is_collection { with(collection, Segment::Any) } else { shape.clone() };
    let first = |methods: &[Method], shape: &[Segment<'d>]| {
        methods.iter().find_map(|it| paths.find(*it, shape))
    };
    let calls = [
        ("create", first(&[Post], collection).filter(|_| is_collection), false),
        ("read", first(&[Get], &item), is_collection),
        ("list", first(&[Get], collection).filter(|_| is_collection), false),
        ("update", first(&[Patch, Put, Post], &item), is_collection),
        ("delete", first(&[Delete], &item).filter(|_| lack != Lack::PlainDelete), is_collection),
    ];
    let parents = calls
        .iter()
        .find_map(|(_, call, _)| Some(paths::parent_names(call.as_ref()?.path)))
        .unwrap_or_default();
    let entry = |(role, call, has_id): (&str, Option<super::Endpoint<'_>>, bool)| {
        let call = call?;
        let count = paths::parameters(call.path).count() - usize::from(has_id);
        let path =
            paths::spelt(call.path, parents.iter().map(String::as_str).take(count).chain(["id"]));
        let verb =
            if role == "update" { format!("verb = \"{}\", ", call.method) } else { String::new() };
        Some(format!("{role} = {{ {verb}path = {path:?} }}"))
    };
    calls.into_iter().filter_map(entry).collect()
}
