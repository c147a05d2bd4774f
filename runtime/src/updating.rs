//! Runs the update steps of an actuator and its hooks, and tells the tracker how each went.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::actuator::{Actuator, Spec};
use crate::context::Context;
use crate::error::Result;
use crate::field::{self, Tracker};
use crate::hooks::Hooks;
use crate::likeness::is_empty;
use crate::rest::{Change, FromSpec};

/// Runs every update step, and gives the result of each.
pub(crate) async fn all<A: Actuator, H: Hooks<A>>(
    cx: &Context,
    spec: &Spec<A>,
    remote: &A::Remote,
) -> Vec<Result<Change>> {
    let mut results = vec![fields::<A, H>(cx, spec, remote).await];
    let steps = H::steps(cx, spec, remote).await;
    cx.fields.end_step(steps.iter().any(is_sent));
    results.extend(steps);
    cx.fields.begin_hook();
    let hooked = H::step(cx, spec, remote).await;
    cx.fields.end_step(is_sent(&hooked));
    results.push(hooked);
    results
}

/// Sends the fields that the update call takes, if any differ.
pub(crate) async fn fields<A: Actuator, H: Hooks<A>>(
    cx: &Context,
    spec: &Spec<A>,
    remote: &A::Remote,
) -> Result<Change> {
    let send = async {
        let mut request = A::update_request(cx, spec, remote)?;
        H::before_update(cx, spec, remote, &mut request)?;
        cx.aside(H::prepare_update(cx, spec, remote, &mut request))
            .await?;
        // A request that cannot be serialised is sent, which reports the error.
        if let Ok(body) = serde_json::to_value(&request)
            && is_needless(cx, &body, &|| create_body::<A, H>(cx, spec, true))
        {
            return Ok(Change::None);
        }
        cx.fields.admit_step()?;
        // Code that compares by itself would go on finding the keys that are spared.
        if cx.session.conventions().hides_fields && cx.fields.has_differences() {
            cx.from_spec.lock().stated = stated_body::<A>(cx, remote).unwrap_or_default();
        }
        let create = |cx: &Context| {
            let mut request = A::create_request(cx, spec)?;
            H::before_create(cx, spec, &mut request)?;
            Ok(json(&request))
        };
        let update = |cx: &Context| Ok(json(&A::update_request(cx, spec, remote)?));
        cx.from_spec.lock().resent = resent(cx, &create, &update)?;
        cx.from_spec.lock().is_repeat = cx.fields.is_repeating();
        H::update(cx, remote, &request).await?;
        Ok(Change::Sent)
    };
    let result = send.await;
    *cx.from_spec.lock() = FromSpec::default();
    cx.fields.end_step(is_sent(&result));
    result
}

/// Reports the immutable fields in which the resource that was last read differs from `spec`.
pub(crate) fn check_fixed<A: Actuator, H: Hooks<A>>(cx: &Context, spec: &Spec<A>) {
    if !A::FIXED.is_empty() {
        let hooked = || create_body::<A, H>(cx, spec, true);
        field::check_fixed(cx, A::FIXED, &create_body::<A, H>(cx, spec, false), &hooked);
    }
}

fn is_needless(cx: &Context, body: &Value, created: &dyn Fn() -> Value) -> bool {
    let reply = cx.last_reply.lock().clone();
    let may_hide = cx.session.conventions().hides_fields && reply.is_object();
    is_empty(body) || (may_hide && cx.fields.is_hidden(body, &reply, created))
}

/// What a create would send now, as far as that can be known. Null if nothing can.
pub(crate) fn create_body<A: Actuator, H: Hooks<A>>(
    cx: &Context,
    spec: &Spec<A>,
    is_hooked: bool,
) -> Value {
    let cx = &cx.for_a_dry_run();
    let build = || {
        let mut request = A::create_request(cx, spec).ok()?;
        if is_hooked {
            H::before_create(cx, spec, &mut request).ok()?;
        }
        json(&request)
    };
    build().unwrap_or_default()
}

/// An update with all that the spec has stated and that has not been undone.
fn stated_body<A: Actuator>(cx: &Context, remote: &A::Remote) -> Option<Value> {
    let spec = Deserialize::deserialize(&cx.fields.all_stated()).ok()?;
    let mut cx = cx.for_a_dry_run();
    cx.fields = Arc::new(Tracker::finding_all_changed());
    json(&A::update_request(&cx, &spec, remote).ok()?)
}

/// The values that the spec has for the fields which every update resends. `create` and `update`
/// make those requests' bodies, so that this is not compiled for each kind.
fn resent(
    cx: &Context,
    create: &dyn Fn(&Context) -> Result<Option<Value>>,
    update: &dyn Fn(&Context) -> Result<Option<Value>>,
) -> Result<Map<String, Value>> {
    let all = cx.collection.habits.resends.iter().copied();
    let fields = Vec::from_iter(all.filter(|(_, path)| !cx.fields.is_ignored(path)));
    if fields.is_empty() {
        return Ok(Map::new());
    }
    let mut dry = cx.for_a_dry_run();
    let paths = fields.iter().map(|(_, path)| *path);
    dry.references = cx.references.only_in(paths.collect());
    let created = create(&dry)?.unwrap_or_default();
    // It has those that no create takes, and also what would undo the ones that the spec lacks.
    dry.fields = Arc::new(Tracker::finding_all_changed());
    let updated = update(&dry)?.unwrap_or_default();
    let value = |(field, _): (&str, _)| {
        let value = created.get(field).filter(|it| !it.is_null());
        let value = value.or(updated.get(field).filter(|it| !is_empty(it)))?;
        Some((field.to_owned(), value.clone()))
    };
    Ok(fields.into_iter().filter_map(value).collect())
}

fn json(request: &impl Serialize) -> Option<Value> {
    serde_json::to_value(request).ok()
}

fn is_sent(result: &Result<Change>) -> bool {
    matches!(result, Ok(Change::Sent))
}
