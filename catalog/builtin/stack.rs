use std::collections::BTreeMap;

use orc_runtime::diff::Patch;
use orc_runtime::{Context, Draft, Json, Method, Request, Result, Search, json};

use super::{types, wire};

/// What Heat shows for a parameter that the template calls `hidden`.
const MASK: &str = "******";

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let made: wire::Remote = cx.api().create(request).await?;
    // The ID must not be lost to a read that fails.
    Ok(with_inputs(cx, made.clone()).await.unwrap_or(made))
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    with_inputs(cx, cx.api().get(id).await?).await
}

/// A listing has only summaries, and an administrator's has the stacks of every project.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let mut stacks = Vec::new();
    for summary in cx.api().list::<wire::Remote>(search).await? {
        if summary.project.is_none() || summary.project == cx.scope().project {
            stacks.push(get(cx, &summary.id).await?);
        }
    }
    Ok(stacks)
}

/// Every update makes Heat go through the stack, so none is sent for what it only hides or keeps.
pub fn before_update(cx: &Context, spec: &types::StackResourceSpec, remote: &wire::Remote, request: &mut wire::Update) -> Result<()> {
    let agrees = |(name, found): (&String, &String)| found == MASK || spec.parameters.get(name) == Some(found);
    let has_all = spec.parameters.keys().eq(remote.parameters.keys());
    if has_all && remote.parameters.iter().all(agrees) && !cx.field("parameters").is_edited() {
        request.parameters = Patch::Keep;
        cx.field("parameters").excuse();
    }
    if spec.files.iter().all(|(name, content)| remote.files.get(name) == Some(content)) {
        request.files = Patch::Keep;
        cx.field("files").excuse();
    }
    Ok(())
}

/// A PATCH keeps the parameters that it leaves out, unless it names them.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    let mut body = json!(request);
    if let Patch::Set(wanted) = &request.parameters {
        body["clear_parameters"] = remote.parameters.keys().filter(|name| !wanted.contains_key(*name)).cloned().collect();
    }
    cx.api().call(Request::new(Method::PATCH, path(cx, remote)?).body(body)).await?;
    Ok(())
}

/// The status lacks what a stack is made from.
pub async fn export(_cx: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    draft.resource["template"] = json!(remote.template);
    if !remote.files.is_empty() {
        draft.resource["files"] = json!(remote.files);
    }
    if remote.parameters.values().any(|value| value == MASK) {
        draft.note("some of its parameters are hidden, so the spec has none, and the stack keeps them all");
    } else if !remote.parameters.is_empty() {
        draft.resource["parameters"] = json!(remote.parameters);
    }
    Ok(())
}

/// Adds the template and the files, and leaves of the parameters those that were given.
async fn with_inputs(cx: &Context, mut stack: wire::Remote) -> Result<wire::Remote> {
    if stack.stack_status.as_deref().is_some_and(|state| state == "DELETE_COMPLETE") {
        return Ok(stack);
    }
    let path = path(cx, &stack)?;
    let read = |part: &str| Request::new(Method::GET, format!("{path}/{part}"));
    stack.template = cx.api().call(read("template")).await?.json()?;
    stack.files = texts(&cx.api().call(read("files")).await?.json()?);
    let environment: Json = cx.api().call(read("environment")).await?.json()?;
    let mut given = texts(&environment["parameters"]);
    for (name, value) in &mut given {
        if stack.parameters.get(name).is_some_and(|shown| shown == MASK) {
            MASK.clone_into(value);
        }
    }
    stack.parameters = given;
    Ok(stack)
}

/// The entries of an object, with JSON for each value that is no text.
fn texts(object: &Json) -> BTreeMap<String, String> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), text(value))).collect()
}

/// A stack's whole path has its name too. The shorter one only redirects, and not for every part.
fn path(cx: &Context, stack: &wire::Remote) -> Result<String> {
    let name = stack.stack_name.as_deref().unwrap_or_default();
    Ok(format!("{}/{}", cx.api().item_path(name)?, stack.id))
}
