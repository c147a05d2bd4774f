//! What a kind's actuator must send and report, for tests that need no cluster.
//!
//! The answers are worked out from the model, not from the generated code, so that a broken
//! template shows. The names follow `orc_runtime::testing::Rig`.

use serde::Serialize;
use serde_json::{Value, json};

use super::Examples;
use super::imports;
use super::object::{Body, Object};
use super::values::{self, Maker, Round, Values};
use crate::api::Verb;
use crate::model::kind::{EchoPath, FilterTest, Input, Kind, Output, Reference, Send, Source};
use crate::model::shape::Shape;
use crate::naming;

const OBJECT: &str = "example";

/// The inputs and right answers of one kind's Rust tests.
#[derive(Debug, Clone)]
pub struct UnitTests {
    /// A spec with every field.
    pub spec: Value,
    /// The resource that matches it, as the API returns it.
    pub remote: Value,
    /// That resource's ID.
    pub id: String,
    /// Its path.
    pub item_path: String,
    /// Its status.
    pub status: Value,
    /// The call that creates it.
    pub create: Call,
    /// Changes to the spec: what the test is called, the changed fields, and the calls that follow.
    pub updates: Vec<(&'static str, Values, Vec<Call>)>,
    /// A filter that matches it.
    pub filter: Value,
    /// For each field of that filter, what makes a resource differ in that field alone.
    pub decoys: Vec<Values>,
}

/// A request with a body.
#[derive(Debug, Clone, Serialize)]
pub struct Call {
    /// Its method.
    pub method: Verb,
    /// Its path.
    pub path: String,
    /// Its body.
    pub body: Value,
}

impl Examples<'_> {
    /// The Rust tests of `kind`.
    pub fn unit_tests(&self, kind: &Kind) -> UnitTests {
        let collection = &kind.collection;
        let refer = |input: &Input, to: &Reference| {
            Some(if collection.parents.contains(&input.wire) {
                "parent".to_owned()
            } else {
                naming::kebab(&to.constant)
            })
        };
        let maker = Maker { case: OBJECT, name: OBJECT, refer: &refer };
        let object =
            Object::new(kind, OBJECT, Body::Resource(maker.spec(kind, |_| true, |_| Round::First)));
        let sent: Vec<_> =
            kind.inputs.iter().filter_map(|i| Some((i, on_wire(i, &object.value(i)?)))).collect();

        let remote = remote(kind, &sent);
        let id = remote.get(&collection.id_field).map_or(String::new(), text);
        let item_path = filled(kind, &collection.item_path).replace("{id}", &id);
        let mut body = Values::new();
        for input in kind.inputs.iter().filter(|input| input.create != Send::Never) {
            let empty = || {
                (input.create == Send::Always)
                    .then(|| if input.shape.is_list() { json!([]) } else { json!({}) })
            };
            let value = sent
                .iter()
                .find(|(sent, _)| sent.wire == input.wire)
                .map(|(_, value)| value.clone());
            body.extend(value.or_else(empty).map(|value| (input.wire.clone(), value)));
        }
        let path = if collection.create_verb == Verb::Put {
            item_path.clone()
        } else {
            filled(kind, &collection.path)
        };
        let (filter, decoys) = search(&object, &remote);
        UnitTests {
            spec: object.values().clone().into(),
            status: status(kind, &remote),
            create: Call { method: collection.create_verb, path, body: wrapped(kind, body) },
            updates: updates(&object, &maker, &item_path),
            filter: filter.into(),
            decoys,
            remote: remote.into(),
            id,
            item_path,
        }
    }
}

fn on_wire(input: &Input, value: &Value) -> Value {
    match (&input.source, value) {
        (_, Value::Array(items)) => items.iter().map(|item| on_wire(input, item)).collect(),
        (Source::Reference(_), Value::String(name)) => format!("{name}-id").into(),
        (Source::Secret { key, .. }, Value::String(name)) => format!("{name}-{key}").into(),
        (_, Value::Number(number)) if matches!(input.shape.leaf(), Shape::Number(_)) => {
            number.as_f64().into()
        }
        (_, Value::Object(spec)) if input.shape.object().is_some() => {
            let set = input
                .shape
                .fields()
                .iter()
                .filter_map(|field| Some((field, values::get(spec, &field.name)?)));
            set.map(|(field, value)| (field.wire.clone(), on_wire(field, value))).collect()
        }
        _ => value.clone(),
    }
}

fn remote(kind: &Kind, sent: &[(&Input, Value)]) -> Values {
    let mut remote = Values::new();
    remote.insert(kind.collection.id_field.clone(), format!("{OBJECT}-id").into());
    for (input, value) in sent {
        let Some(path) = &input.echo else { continue };
        let alike =
            kind.output(&path.outer).is_some_and(|o| o.shape.describe() == input.shape.describe());
        if alike || path.inner.is_some() {
            remote.insert(path.outer.clone(), echoed(path, value));
        }
    }
    remote.extend(
        kind.states
            .iter()
            .filter_map(|s| Some((s.field.clone(), s.ready.first()?.as_str().into()))),
    );
    remote
}

fn echoed(path: &EchoPath, value: &Value) -> Value {
    match &path.inner {
        Some(inner) if path.in_list => {
            values::items(value).iter().map(|item| json!({ inner: item })).collect()
        }
        Some(inner) => json!({ inner: value }),
        None => value.clone(),
    }
}

fn status(kind: &Kind, remote: &Values) -> Value {
    fn shown(outputs: &[Output], remote: &Values) -> Values {
        fn converted(shape: &Shape<Output>, value: &Value) -> Value {
            match (shape, value) {
                (Shape::List(list), Value::Array(items)) => {
                    items.iter().map(|item| converted(&list.item, item)).collect()
                }
                (Shape::Object(object), Value::Object(remote)) => {
                    shown(&object.fields, remote).into()
                }
                (Shape::Number(_), Value::Number(number)) => number.as_f64().into(),
                _ => value.clone(),
            }
        }
        let mut status = Values::new();
        for output in outputs {
            let value = remote.get(&output.wire).map(|value| converted(&output.shape, value));
            let value = value.filter(|value| ![json!(""), json!([]), json!({})].contains(value));
            if let (Some(name), Some(value)) = (&output.status, value) {
                values::put(&mut status, name, value);
            }
        }
        status
    }
    let mut status = shown(&kind.outputs, remote);
    for echo in &kind.echoes {
        let holders = remote.get(&echo.path.outer).map(values::items).unwrap_or_default();
        let found: Vec<_> = holders
            .iter()
            .filter_map(|holder| holder.get(echo.path.inner.as_ref()?))
            .cloned()
            .collect();
        if let Some(first) = found.first() {
            values::put(
                &mut status,
                &echo.status,
                if echo.many { found.clone().into() } else { first.clone() },
            );
        }
    }
    status.into()
}

/// A change to the first mutable field, and a change to all of them.
fn updates(
    object: &Object<'_>,
    maker: &Maker<'_>,
    item_path: &str,
) -> Vec<(&'static str, Values, Vec<Call>)> {
    let kind = object.kind;
    let refer = |_: &Input, to: &Reference| Some(format!("other-{}", naming::kebab(&to.constant)));
    let other = |input: &Input| match input.source {
        Source::Name => Some(maker.cloud_name(input, "renamed").into()),
        _ => Maker { refer: &refer, ..*maker }.value(input, Round::Second),
    };
    let mutable = kind.inputs.iter().filter(|input| input.update.is_some());
    let changes = mutable.filter_map(|input| {
        Some((input, other(input).filter(|new| Some(new) != object.value(input).as_ref())?))
    });
    let changes: Vec<_> = changes.collect();
    let test = |name, changes: &[(&Input, Value)]| {
        let (mut changed, mut body, mut calls) = (object.clone(), Values::new(), Vec::new());
        for (input, value) in changes {
            changed.set(input, value.clone());
            if kind.tags_step().is_some_and(|tags| tags.wire == input.wire) {
                let mut tags: Vec<_> = values::items(value).iter().map(text).collect();
                tags.sort();
                calls.push(Call {
                    method: Verb::Put,
                    path: format!("{item_path}/tags"),
                    body: json!({ "tags": tags }),
                });
            } else {
                body.insert(input.wire.clone(), on_wire(input, value));
            }
        }
        if !body.is_empty() {
            calls.insert(
                0,
                Call {
                    method: kind.collection.update_verb,
                    path: item_path.to_owned(),
                    body: update_body(kind, body),
                },
            );
        }
        let mut changed = changed.values().clone();
        changed.retain(|key, value| object.values().get(key) != Some(value));
        (name, changed, calls)
    };
    let one = changes.get(..1).map(|first| test("one_field", first));
    one.into_iter()
        .chain((changes.len() > 1).then(|| test("every_mutable_field", &changes)))
        .collect()
}

fn search(object: &Object<'_>, remote: &Values) -> (Values, Vec<Values>) {
    let kind = object.kind;
    let mut filter = imports::filter(object, |field| {
        kind.input(&field.wire).is_some_and(|i| i.update.is_some() || i.create != Send::Never)
            || field.test == FilterTest::Parent
    });
    let mut decoys = Vec::new();
    for field in &kind.filters {
        let FilterTest::Equals(criterion) = &field.test else {
            continue;
        };
        let spec_value = kind.input(&field.wire).and_then(|input| object.value(input));
        let Some(value) = spec_value.filter(|_| remote.contains_key(&criterion.field.outer)) else {
            continue;
        };
        let different = match &value {
            Value::Bool(flag) => (!flag).into(),
            Value::Number(number) => number.as_i64().map_or(0, |n| n ^ 1).into(),
            other => format!("{}-not-this-one", text(other)).into(),
        };
        values::put(&mut filter, &field.name, value);
        decoys.push(Values::from_iter([(
            criterion.field.outer.clone(),
            echoed(&criterion.field, &different),
        )]));
    }
    if let Some(tags) =
        kind.filters.iter().find(|field| matches!(field.test, FilterTest::Tags { .. }))
        && let Some(own) = remote.get(&tags.wire)
    {
        let with_forbidden = [values::items(own), &[json!("absent")]].concat();
        decoys.extend(
            [json!([]), with_forbidden.into()]
                .map(|list| Values::from_iter([(tags.wire.clone(), list)])),
        );
    }
    (filter, decoys)
}

fn update_body(kind: &Kind, body: Values) -> Value {
    if kind.collection.json_patch.is_none() {
        return wrapped(kind, body);
    }
    let pointer = |name: &str| format!("/{}", name.replace('~', "~0").replace('/', "~1"));
    body.into_iter()
        .map(|(name, value)| json!({ "op": "add", "path": pointer(&name), "value": value }))
        .collect()
}

fn wrapped(kind: &Kind, body: Values) -> Value {
    match &kind.collection.envelope {
        Some(envelope) => json!({ envelope: body }),
        None => body.into(),
    }
}

fn filled(kind: &Kind, path: &str) -> String {
    let parents = kind.collection.parents.iter();
    parents
        .fold(path.to_owned(), |path, parent| path.replace(&format!("{{{parent}}}"), "parent-id"))
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
