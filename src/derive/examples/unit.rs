//! What a kind's actuator must send and report, for tests that need no cluster.
//!
//! The answers are worked out from the model, not from the generated code, so that a broken
//! template shows. The names follow `orc_runtime::testing::Rig`.

use serde::Serialize;
use serde_json::{Value, json};

use super::object::{Body, Object};
use super::values::{self, Maker, Round, Values};
use super::{Examples, imports, wire};
use crate::naming;
use crate::stages::api::Verb;
use crate::stages::config::ItemVerb;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{
    EchoPath, FilterTest, Input, Kind, Output, Reference, Route, Send, Source,
};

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
    /// What it puts into the output Secret.
    pub secrets: Values,
    /// The call that creates it, unless `builtin.rs` has a hand in that.
    pub create: Option<Call>,
    /// For each field whose items have calls of their own: its name in replies, and the call that
    /// puts its item back.
    pub additions: Vec<(String, Call)>,
    /// Changes to the spec: what the test is called, the changed fields, and the calls that follow.
    pub updates: Vec<(&'static str, Values, Vec<Call>)>,
    /// A filter that matches it.
    pub filter: Value,
    /// For each field of that filter, what makes a resource differ in that field alone.
    pub decoys: Vec<Values>,
}

/// A request.
#[derive(Debug, Clone, Serialize)]
pub struct Call {
    /// Its method.
    pub method: Verb,
    /// Its path.
    pub path: String,
    /// Its body.
    pub body: Option<Value>,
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
        let maker = Maker { case: OBJECT, name: OBJECT, family: OBJECT, refer: &refer };
        let mut object = Object::new(
            kind,
            OBJECT,
            Body::Resource(maker.spec(kind, Input::is_sent, |_| Round::First)),
        );
        for (parameter, _) in &collection.path_fields {
            kind.input(parameter)
                .into_iter()
                .for_each(|input| object.set(input, "parent-id".into()));
        }
        let sent: Vec<_> = kind
            .inputs
            .iter()
            .filter_map(|i| Some((i, wire::value(i, &object.value(i)?))))
            .collect();

        let mut remote = remote(kind, &sent);
        let mut secrets = Values::new();
        for output in &kind.outputs {
            if let Some(key) = &output.output_key {
                remote.insert(output.wire.clone(), format!("the-{key}").into());
                secrets.insert(key.clone(), format!("the-{key}").into());
            }
        }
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
            if let Some(value) = value.or_else(empty) {
                wire::put(&mut body, &input.wire, input, value);
            }
        }
        let path = if collection.create_verb == Verb::Put {
            item_path.clone()
        } else {
            filled(kind, &collection.path)
        };
        let (filter, decoys) = search(&object, &remote);
        let is_adjusted = |input: &Input| {
            !input.is_sent() && input.default.is_none() && object.value(input).is_some()
        };
        let by_code = kind.builtin.has("create")
            || (kind.builtin.has("before_create") && kind.inputs.iter().any(is_adjusted));
        let create =
            Call { method: collection.create_verb, path, body: wire::create_body(kind, body) };
        UnitTests {
            spec: object.values().clone().into(),
            status: status(kind, &remote),
            secrets,
            create: (!by_code).then_some(create),
            additions: sent
                .iter()
                .filter_map(|(input, value)| addition(kind, input, value, &id))
                .collect(),
            updates: updates(&object, &maker, &item_path, &remote),
            filter: filter.into(),
            decoys,
            remote: remote.into(),
            id,
            item_path,
        }
    }
}

fn addition(kind: &Kind, input: &Input, value: &Value, id: &str) -> Option<(String, Call)> {
    let Some(Route::Items(items)) = input.route() else { return None };
    let mut item = match value {
        Value::Array(items) if items.len() == 1 => items[0].clone(),
        Value::Object(entries) if entries.len() == 1 => value.clone(),
        _ => return None,
    };
    let call = &items.add;
    if let (Some(field), true) = (&call.owner_field, item.is_object()) {
        item[field] = id.into();
    }
    let method = match call.verb {
        ItemVerb::Post => Verb::Post,
        ItemVerb::Put => Verb::Put,
        ItemVerb::Delete => return None,
    };
    let body = wire::wrapped(&call.envelope, if call.in_list { json!([item]) } else { item });
    let path =
        Some(filled(kind, &call.path).replace("{id}", id)).filter(|path| !path.contains('{'))?;
    Some((input.echo.as_ref()?.outer.clone(), Call { method, path, body: Some(body) }))
}

fn remote(kind: &Kind, sent: &[(&Input, Value)]) -> Values {
    let mut remote = Values::new();
    remote.insert(kind.collection.id_field.clone(), format!("{OBJECT}-id").into());
    for (input, value) in sent {
        let Some(path) = &input.echo else { continue };
        let is_same_type = |output: &Output| {
            let is_near = kind.provider.plain.is_some()
                && crate::stages::model::lower::types::admits(&output.shape, value);
            is_near || output.shape.describe() == input.shape.describe()
        };
        if kind.output(&path.outer).is_some_and(is_same_type) || path.inner.is_some() {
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
            let value = value.map(|value| values::into_form(output.form, value));
            let value = value.filter(|value| ![json!(""), json!([]), json!({})].contains(value));
            if let Some((name, value)) =
                output.status.as_ref().zip(value.or(output.status_default.clone()))
            {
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
    remote: &Values,
) -> Vec<(&'static str, Values, Vec<Call>)> {
    let kind = object.kind;
    let refer = |_: &Input, to: &Reference| Some(format!("other-{}", naming::kebab(&to.constant)));
    let other = |input: &Input| match input.source {
        Source::Name => Some(maker.cloud_name(input, "renamed").into()),
        Source::Secret { .. } => Some("other".into()),
        _ => Maker { refer: &refer, ..*maker }.value(input, Round::Second),
    };
    let mutable = kind
        .inputs
        .iter()
        .filter(|input| matches!(input.route(), Some(Route::Body(_) | Route::Tags)));
    let changes = mutable.filter_map(|input| {
        Some((input, other(input).filter(|new| Some(new) != object.value(input).as_ref())?))
    });
    let changes: Vec<_> = changes.collect();
    let test = |name, changes: &[(&Input, Value)]| {
        let update = wire::update_body(kind, changes, remote).map(|body| Call {
            method: kind.collection.update_verb,
            path: item_path.to_owned(),
            body: Some(body),
        });
        let (mut changed, mut calls) = (object.clone(), Vec::from_iter(update));
        for (input, value) in changes {
            changed.set(input, value.clone());
            if input.route() == Some(&Route::Tags) {
                let mut tags: Vec<_> = values::items(value).iter().map(text).collect();
                tags.sort();
                let body = Some(json!({ "tags": tags }));
                calls.push(Call { method: Verb::Put, path: format!("{item_path}/tags"), body });
            }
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

fn filled(kind: &Kind, path: &str) -> String {
    let parents = kind.collection.parents.iter();
    parents
        .fold(path.to_owned(), |path, parent| path.replace(&format!("{{{parent}}}"), "parent-id"))
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
