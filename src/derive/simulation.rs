//! What the simulator has to be told of a kind, beyond its actuator's calls.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::stages::config::Encoding;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{
    self, Criterion, Filter, FilterTest, Input, Kind, Output, Route, Send, TagRule,
};

/// The runtime's `simulator::Resource`, as its template prints it. All names are the wire's.
#[derive(Debug, Serialize)]
pub struct Simulation<'a> {
    numbered: bool,
    /// A create needs one field of each.
    required: Vec<Vec<&'a str>>,
    hidden: Vec<&'a str>,
    lists: Vec<&'a str>,
    /// The list's parameters that are named after their fields.
    filters: Vec<String>,
    /// Its other parameters, each with its field.
    renamed_filters: Vec<(String, String)>,
    /// The fields of requests that replies have elsewhere, each with that place.
    places: IndexSet<(&'a str, String)>,
    /// The values that the server chooses, each with a variant of `Fill`.
    fills: IndexMap<String, &'static str>,
    /// The resources that the crate's tests import.
    seeds: IndexSet<Value>,
    /// Each place that holds an ID, and its kind.
    references: Vec<(String, &'a str)>,
    states: Option<States<'a>>,
    tags: Option<String>,
    /// For each field with calls of its own, by its name: the builder and the reply's field.
    parts: IndexMap<String, (&'static str, String)>,
    /// The catalog's Rust for what the kind's builtin code calls.
    code: Option<&'static str>,
}

#[derive(Debug, Serialize)]
struct States<'a> {
    field: &'a str,
    creating: Option<&'a String>,
    ready: &'a str,
    updating: Option<&'a String>,
    deleting: Option<&'a String>,
    failed: Option<&'a String>,
}

/// For each kind's name, the crate's kinds that refer to it or take its values.
pub struct Users<'a>(HashMap<&'a str, Vec<&'a Kind>>);

impl<'a> Users<'a> {
    pub fn of(kinds: &'a [Kind]) -> Self {
        let mut users = HashMap::<_, Vec<_>>::new();
        for kind in kinds {
            let givers = kind.sourced.iter().flat_map(|it| &it.givers).map(|it| &it.target);
            for target in kind.targets().chain(givers) {
                users.entry(target.name.as_str()).or_default().push(kind);
            }
        }
        Self(users)
    }
}

impl<'a> Simulation<'a> {
    pub fn of(kind: &'a Kind, users: &Users<'_>) -> Self {
        let users = users.0.get(kind.name()).map_or(&[][..], Vec::as_slice);
        let operations = kind.collection.operations();
        let mut writes = operations.create.iter().chain(&operations.update);
        let is_form = writes.any(|it| it.encoding == Encoding::Form);
        let wires = |is_it: &dyn Fn(&Input) -> bool| {
            Vec::from_iter(kind.inputs.iter().filter(|it| is_it(it)).map(|it| it.wire.as_str()))
        };
        let is_hidden = |input: &Input| {
            input.is_sent() && input.echo.is_none() && kind.output(&input.wire).is_none()
        };
        let is_held = |input: &&Input| {
            input.is_sent() || input.echo.is_some() || kind.collection.parents.contains(&input.wire)
        };
        let required = wires(&|input| is_needed(kind, input)).into_iter().map(|wire| vec![wire]);
        let one_of = Some(Vec::from_iter(kind.one_of.iter().map(String::as_str)));
        let is_sent = |wire: &&str| kind.input(wire).is_some_and(|it| it.create != Send::Never);
        let one_of = one_of.filter(|any| !any.is_empty() && any.iter().all(is_sent));
        let (filters, renamed_filters) =
            filters(kind).into_iter().partition::<Vec<_>, _>(|(parameter, at)| parameter == at);
        let id = Output::along(&kind.outputs, &kind.collection.id_field);
        Self {
            numbered: id.and_then(|mut it| it.pop()).is_some_and(is_a_number),
            required: required.chain(one_of).collect(),
            hidden: wires(&is_hidden),
            lists: wires(&|input| is_form && input.shape.is_list()),
            filters: filters.into_iter().map(|(parameter, _)| parameter).collect(),
            renamed_filters,
            places: kind.inputs.iter().flat_map(|it| places(kind, it)).collect(),
            fills: (kind.outputs.iter())
                .filter_map(|it| Some((it.wire.clone(), fill(kind, it, users)?)))
                .chain(secrets(kind).map(|path| (path, "Uuid")))
                .collect(),
            seeds: seeds(kind, users),
            references: (kind.inputs.iter().filter(is_held))
                .flat_map(|it| references(it, place(it)))
                .collect(),
            states: kind.states.as_ref().and_then(States::of),
            tags: kind.tags_step().map(place),
            parts: (kind.inputs.iter())
                .filter_map(|it| Some((it.wire.clone(), part(kind, it)?)))
                .collect(),
            code: kind.simulated,
        }
    }
}

impl<'a> States<'a> {
    fn of(states: &'a kind::States) -> Option<Self> {
        let busy = |word| states.busy.iter().find(|it| it.to_lowercase().contains(word));
        let updating = busy("updat");
        Some(Self {
            field: &states.field,
            creating: busy("creat").or(states.busy.iter().find(|it| Some(*it) != updating)),
            ready: states.ready.first()?,
            updating,
            deleting: states.deleting.first(),
            failed: states.failed.first(),
        })
    }
}

/// Whether every create has `input`. An empty list is left out.
fn is_needed(kind: &Kind, input: &Input) -> bool {
    input.required
        && input.create != Send::Never
        && !input.shape.is_collection()
        && !kind.waivers.contains_key(&input.wire)
        && (kind.sourced(input).is_none() || input.reference().is_none())
}

fn is_a_number(output: &Output) -> bool {
    matches!(output.shape, Shape::Integer(_) | Shape::Number(_))
}

fn filters(kind: &Kind) -> IndexMap<String, String> {
    let asked = |it: &Criterion| Some((it.parameter.clone()?, it.field.to_string()));
    let of_import = kind.filters.iter().filter_map(|filter| match &filter.test {
        FilterTest::Equals(criterion) => asked(criterion),
        FilterTest::Tags { rule, server: true } => {
            let parameter = match rule {
                TagRule::All => "tags",
                TagRule::Any => "tags-any",
                TagRule::NotAll => "not-tags",
                TagRule::NotAny => "not-tags-any",
            };
            Some((parameter.to_owned(), parameter.to_owned()))
        }
        _ => None,
    });
    of_import.chain(kind.adoption_key.iter().filter_map(|(_, it)| asked(it))).collect()
}

/// Where a resource has the value of a top-level `input`.
fn place(input: &Input) -> String {
    input.echo.as_ref().map_or_else(|| input.wire.clone(), ToString::to_string)
}

fn places<'a>(kind: &Kind, input: &'a Input) -> Vec<(&'a str, String)> {
    let in_update = match input.route() {
        Some(Route::Body(name)) => Some(name),
        _ => None,
    };
    let is_sent = input.create != Send::Never || kind.actions.contains_key(&input.wire);
    let names = is_sent.then_some(&input.wire).into_iter().chain(in_update);
    let moved = names.filter(|name| **name != place(input) && !input.flatten);
    moved.map(|name| (name.as_str(), place(input))).collect()
}

fn references(input: &Input, path: String) -> Vec<(String, &str)> {
    if let Some(to) = input.reference() {
        let is_an_id = to.by.is_none() && to.owns.is_none();
        return Vec::from_iter(is_an_id.then_some((path, to.kind.as_str())));
    }
    let each = if input.shape.is_list() { "[]" } else { "" };
    let inner = input.shape.fields().iter();
    inner.flat_map(|it| references(it, format!("{path}{each}.{}", it.wire))).collect()
}

/// What the server has to make up for `output`: a time to order by, or a value that other objects wait for.
fn fill(kind: &Kind, output: &Output, users: &[&Kind]) -> Option<&'static str> {
    let name = output.status.as_ref()?.to_string();
    let is_text = matches!(output.shape, Shape::String(_));
    if !is_text || kind.input(&output.wire).is_some_and(|it| it.update.is_some()) {
        return None;
    }
    let is_referred_by = |other: &&Kind| {
        let is_it = |it: &kind::Dependency| it.target.as_ref() == Some(&kind.target);
        other.dependencies.iter().any(|it| it.by.as_ref() == Some(&name) && is_it(it))
    };
    let is_given = |other: &&Kind| {
        let addresses = other.sourced.iter().filter(|it| it.addresses.is_some());
        let mut givers = addresses.flat_map(|it| &it.givers);
        givers.any(|it| it.target == kind.target && it.paths.contains(&name))
    };
    if kind.newest_by.as_ref() == Some(&name) || name == "createdAt" {
        Some("Now")
    } else if users.iter().any(is_given) {
        Some("Address")
    } else {
        users.iter().any(is_referred_by).then_some("Uuid")
    }
}

/// Where replies have the secrets that the server makes.
fn secrets(kind: &Kind) -> impl Iterator<Item = String> {
    let is_sure = |(_, key): &(_, &str)| kind.secrecy.unsure.iter().all(|it| it != key);
    let kept = Output::kept(&kind.outputs).into_iter().filter(is_sure);
    kept.map(|(way, _)| Vec::from_iter(way.iter().map(|it| it.wire.as_str())).join("."))
}

/// The least resource that each `test-object` with a filter would find.
fn seeds(kind: &Kind, users: &[&Kind]) -> IndexSet<Value> {
    let inputs = users.iter().flat_map(|other| &other.inputs).flat_map(Input::flattened);
    let references = inputs.filter_map(Input::reference).filter(|to| to.kind == kind.name());
    let seed = |filter: &Map<String, Value>| {
        let field = |it: &Filter| match &it.test {
            FilterTest::Equals(at) => {
                Some((at.field.outer.clone(), filter.get(&it.name.json)?.clone()))
            }
            _ => None,
        };
        Value::from_iter(kind.filters.iter().filter_map(field))
    };
    references.filter_map(|to| to.test_object.as_ref()?.filter.as_ref()).map(seed).collect()
}

fn part(kind: &Kind, input: &Input) -> Option<(&'static str, String)> {
    if let Some(action) = kind.actions.get(&input.wire) {
        let state = kind.states.as_ref().filter(|_| action.is_of_state());
        return Some(("action", state.map_or(&input.wire, |it| &it.field).clone()));
    }
    let builder = match (input.route()?, &input.shape) {
        (Route::Items(_), _) if kind.changes.contains_key(&input.wire) => "changes",
        (Route::Items(_), Shape::Map(_)) => "entries",
        (Route::Items(_), _) => "items",
        _ => return None,
    };
    Some((builder, input.echo.as_ref().map_or(&input.wire, |it| &it.outer).clone()))
}
