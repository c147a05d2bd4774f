//! What a kind's actuator must send and report, for tests that need no cluster.
//!
//! The answers are worked out from the model, not from the generated code, so that a broken
//! template shows. The names follow `orc_runtime::testing::Rig`.

use serde_json::{Value, json};

use super::Examples;
use super::object::{Body, Object};
use super::reply;
use super::searches::{self, SearchTest};
use super::secrets;
use super::values::{Maker, Round, Values};
use super::wire::{self, Call, text};
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::config::{Holder, ItemVerb, Job, Method, Place};
use crate::stages::derive::crd;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind, Operation, Output, Reference, Route, Send, Source};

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
    /// The call that shows it: the read, or else the list.
    pub read: Option<Call>,
    /// The call that deletes it.
    pub delete: Option<Call>,
    /// The job that creates it.
    pub job: Option<JobTest>,
    /// The search for what its create makes, if the API allows one.
    pub lookalikes: Option<SearchTest>,
    /// A filter that matches it.
    pub filter: Value,
    /// The search that the filter stands for.
    pub import: SearchTest,
    /// The fields of `spec.resource` in which the CRD accepts a change.
    pub changeable: Vec<String>,
}

/// A create's job, as polls show it.
#[derive(Debug, Clone)]
pub struct JobTest {
    /// The poll.
    pub poll: Call,
    /// The job while it runs.
    pub running: Value,
    /// The job once it has made the resource.
    pub done: Value,
    /// The job once it has failed for the reason `no room`, and the reason that is then reported.
    pub failed: Option<(Value, String)>,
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
        // The API server would fill these in.
        for input in kind.inputs.iter().filter(|input| input.is_sent() && input.default.is_some()) {
            object.value(input).into_iter().for_each(|value| object.set(input, value));
        }
        if let Some(id) = kind.input(&collection.id_field)
            && matches!(id.shape, Shape::String(_))
            && object.value(id).is_some_and(|value| !wire::fits_a_path(&text(&value)))
        {
            object.set(id, "example-id".into());
        }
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

        let mut remote = reply::remote(kind, &format!("{OBJECT}-id"), &sent);
        let secrets = secrets::put_into(kind, &mut remote);
        if kind.is_singleton() {
            let path = wire::filled(kind, &collection.item_path, "");
            remote.insert(collection.id_field.clone(), path.into());
        }
        let id = remote.get(&collection.id_field).map_or(String::new(), text);
        let item_path = wire::filled(kind, &collection.item_path, &id);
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
        let (filter, import) = searches::import(&object, &remote, &id);
        let is_adjusted = |input: &Input| {
            !input.is_sent() && input.default.is_none() && object.value(input).is_some()
        };
        let lacks_id = collection.operations().create.is_some_and(|it| it.has_id())
            && !body.contains_key(&collection.id_field);
        let by_code = kind.builtin.has("create")
            || lacks_id
            || (kind.builtin.has("before_create") && kind.inputs.iter().any(is_adjusted));
        let operations = collection.operations();
        let create = operations.create.as_ref().map(|create| wire::create(kind, create, body, &id));
        let call = |operation: &Operation| Call::of(kind, operation, &id);
        let is_changeable = |input: &&Input| crd::immutable_message(kind, input).is_none();
        UnitTests {
            spec: object.values().clone().into(),
            status: reply::status(kind, &remote),
            secrets,
            lookalikes: (create.is_some() && kind.finds_lost_creates())
                .then(|| searches::lookalikes(kind, &sent, &remote, &id)),
            create: create.filter(|_| !by_code),
            read: operations.read.as_ref().or(operations.list.as_ref()).map(call),
            delete: operations.delete.as_ref().map(|it| call(it).with_read(&remote)),
            job: operations.job().map(|job| job_test(kind, job, &id)),
            changeable: kind
                .spec_fields()
                .iter()
                .filter(is_changeable)
                .map(|it| it.name.to_string())
                .collect(),
            additions: sent
                .iter()
                .filter_map(|(input, value)| addition(kind, input, value, &id))
                .collect(),
            updates: match kind.builtin.has("update") {
                true => Vec::new(),
                false => updates(&object, &maker, &id, &remote),
            },
            filter: filter.into(),
            import,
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
    if let Some((operation, changes)) = kind.changes_to(&input.wire) {
        item[&changes.action] = changes.put.into();
        let body = Some(wire::placed(&operation.request, json!({ &input.wire: [item] })));
        let call = Call { body, ..Call::of(kind, &operation, id) };
        return Some((input.echo.as_ref()?.outer.clone(), call));
    }
    let call = &items.add;
    if let (Some(field), true) = (&call.owner_field, item.is_object()) {
        item[field] = id.into();
    }
    let method = match call.verb {
        ItemVerb::Post => Method::Post,
        ItemVerb::Put => Method::Put,
        ItemVerb::Delete => return None,
    };
    let holder = if call.in_list { Holder::List } else { Holder::Itself };
    let body = Some(wire::placed(&Place::new(call.envelope.as_deref(), holder, None), item));
    let call = Call { body, ..Call::of(kind, &Operation::new(method, &call.path), id) };
    (!call.path.contains('{')).then_some((input.echo.as_ref()?.outer.clone(), call))
}

fn job_test(kind: &Kind, job: &Job, id: &str) -> JobTest {
    let showing = |state: &str, (field, value): (&Option<String>, &str)| {
        let mut shown = wire::wrapped(&job.state, state.into());
        field.iter().for_each(|field| merge(&mut shown, wire::wrapped(field, value.into())));
        shown
    };
    let failed = |state: &String| {
        let reason = if job.error.is_some() { "no room" } else { state };
        (showing(state, (&job.error, reason)), reason.to_owned())
    };
    let path = job.path.replace("{job}", "job-id");
    JobTest {
        poll: Call::of(kind, &Operation::new(Method::Get, &path), id),
        running: showing("unheard of", (&job.resource_id, id)),
        done: showing(job.done.first().map_or("", String::as_str), (&job.resource_id, id)),
        failed: job.failed.first().map(failed),
    }
}

fn merge(into: &mut Value, other: Value) {
    match (into, other) {
        (Value::Object(into), Value::Object(other)) => {
            for (key, value) in other {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, other) => *into = other,
    }
}

/// Whether the example's reply has a state or a secret inside `input`. Only the record of an
/// object, which these tests lack, tells a merge patch to spare that.
fn holds_the_servers(kind: &Kind, input: &Input) -> bool {
    let state = kind.states.iter().map(|states| FieldPath::new(&states.field).first());
    let kept = Output::kept(&kind.outputs).into_iter().map(|(way, _)| way[0].wire.as_str());
    input.shape.object().is_some() && state.chain(kept).any(|outer| outer == input.wire)
}

/// A change to the first mutable field, and a change to all of them.
fn updates(
    object: &Object<'_>,
    maker: &Maker<'_>,
    id: &str,
    remote: &Values,
) -> Vec<(&'static str, Values, Vec<Call>)> {
    let kind = object.kind;
    let refer = |_: &Input, to: &Reference| Some(format!("other-{}", naming::kebab(&to.constant)));
    let other = |input: &Input| match input.source {
        Source::Name => Some(maker.cloud_name(input, "renamed").into()),
        Source::Secret { .. } => Some("other".into()),
        _ if input.holds_a_secret() => {
            Maker { refer: &refer, name: "other", ..*maker }.value(input, Round::Second)
        }
        _ => Maker { refer: &refer, ..*maker }.value(input, Round::Second),
    };
    let mutable = kind
        .inputs
        .iter()
        .filter(|input| matches!(input.route(), Some(Route::Body(_) | Route::Tags)))
        .filter(|input| !(kind.collection.merge_patch && holds_the_servers(kind, input)));
    let changes = mutable.filter_map(|input| {
        let is_seen = |new: &Value| secrets::is_a_change(kind, input, object.value(input), new);
        Some((input, other(input).filter(is_seen)?))
    });
    let changes: Vec<_> = changes.collect();
    let test = |name, changes: &[(&Input, Value)]| {
        let update = wire::update(kind, changes, &wire::with_resent(object, remote.clone()), id);
        let (mut changed, mut calls) = (object.clone(), Vec::from_iter(update));
        for (input, value) in changes {
            changed.set(input, value.clone());
            if input.route() == Some(&Route::Tags) {
                let put =
                    Operation::new(Method::Put, &format!("{}/tags", kind.collection.item_path));
                let body = Some(json!({ "tags": wire::sorted_texts(value) }));
                calls.push(Call { body, ..Call::of(kind, &put, id) });
            }
        }
        let mut changed = changed.values().clone();
        changed.retain(|key, value| object.values().get(key) != Some(value));
        (name, changed, calls)
    };
    let one = changes.get(..1).map(|first| test("one_field", first));
    let action = super::actions::first(object, maker, id);
    one.into_iter()
        .chain(action.map(|(changed, calls)| ("a_field_with_an_action", changed, calls)))
        .chain((changes.len() > 1).then(|| test("every_mutable_field", &changes)))
        .collect()
}
