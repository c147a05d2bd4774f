//! The API's calls and their bodies. Any other call or body is a mistake.

use orc_faults::{Call, Reply};
use serde_json::{Value, json};

use super::Refusal::{self, Mistake};
use super::store::singleton_path;
use super::{Store, TOKEN};
use crate::kind::Kind::{self, *};

/// How many items a page of a paged listing has.
const PAGE: usize = 2;

pub(super) type Answer = Result<Reply, Refusal>;

pub(super) fn route(store: &mut Store, call: &Call) -> Answer {
    if call.headers.get("authorization").is_none_or(|it| *it != format!("Bearer {TOKEN}")) {
        return Err(Mistake(401, "it lacks the token".into()));
    }
    let path = Vec::from_iter(call.path.split('/').skip(1));
    let ["v1", path @ ..] = &path[..] else { return no_route() };
    let method = call.method.as_str();
    check_query(call, path)?;
    if matches!(method, "GET" | "DELETE") && !call.body.is_null() {
        return Err(Mistake(400, "it has a body".into()));
    }
    let fields = |envelope, names| fields(call, envelope, names);
    match (method, path) {
        ("GET", ["sheds"]) => ok(json!({"sheds": list(store, Shed, None)})),
        ("POST", ["sheds"]) => {
            made(json!({"shed": store.create(Shed, None, fields("/shed", &["name"])?)?}))
        }
        ("GET", ["sheds", id]) => ok(json!({"shed": store.read(Shed, id)?.fields})),
        ("DELETE", ["sheds", id]) => empty(store.delete(Shed, id)),
        (_, ["sheds", shed, rest @ ..]) => in_shed(store, call, shed, rest),

        ("GET", ["toys"]) => ok(list(store, Toy, None).into()),
        ("POST", ["toys", "create"]) => {
            made(json!({"toy": store.create(Toy, None, fields("/toy", &["name", "colour"])?)?}))
        }
        ("GET", ["toys", id]) => ok(json!({"toy": store.read(Toy, id)?.fields})),
        ("POST", ["toys", id, "remove"]) => empty(store.delete(Toy, id)),

        ("GET", ["banner"]) => ok(json!({"data": store.read(Banner, "banner")?.fields})),
        ("POST", ["banner"]) => {
            empty(store.update(Banner, "banner", fields("/banner", &["text", "shown"])?))
        }

        ("GET", ["keys"]) => {
            let after = number(call, "after")?.unwrap_or_default();
            let mut keys = list(store, Key, None);
            keys.retain(|key| key["id"].as_u64() > Some(after));
            let after = (keys.len() > PAGE).then(|| keys[PAGE - 1]["id"].to_string());
            keys.truncate(PAGE);
            ok(json!({"keys": keys, "more": {"after": after}}))
        }
        ("POST", ["keys"]) => made(store.create(Key, None, fields("", &["name", "label"])?)?),
        ("DELETE", ["keys", id]) => empty(store.delete(Key, id)),

        ("POST", ["notes"]) => made(store.create(Note, None, fields("", &["name", "text"])?)?),
        ("GET", ["notes", id]) => ok(store.read(Note, id)?.fields.clone()),
        ("PATCH", ["notes", id]) => empty(store.update(Note, id, fields("", &["text"])?)),
        ("DELETE", ["notes", id]) => empty(store.delete(Note, id)),

        ("POST", ["tickets"]) => {
            let ticket = store.create(Ticket, None, fields("/data/ticket", &["name", "text"])?)?;
            made(json!({"data": {"ticket": ticket}}))
        }
        ("GET", ["tickets", id]) => ok(json!({"data": {"ticket": store.read(Ticket, id)?.fields}})),
        ("PUT", ["tickets", id]) => {
            empty(store.update(Ticket, id, fields("/data/ticket", &["text"])?))
        }
        ("DELETE", ["tickets", id]) => empty(store.delete(Ticket, id)),

        ("GET", ["boats"]) => ok(list(store, Boat, None).into()),
        ("POST", ["boats"]) => {
            Ok(Reply::new(202, store.start_job(Boat, None, fields("", &["name", "colour"])?)))
        }
        ("GET", ["boats", id]) => ok(store.read(Boat, id)?.fields.clone()),
        ("DELETE", ["boats", id]) => empty(store.delete(Boat, id)),
        ("GET", ["jobs", job]) => ok(store.poll_job(Boat, job)?),
        ("GET", ["tasks", job]) => ok(store.poll_job(Raft, job)?),
        (_, ["fences", rest @ ..]) => super::fences::route(store, call, rest),
        _ => no_route(),
    }
}

fn in_shed(store: &mut Store, call: &Call, shed: &str, path: &[&str]) -> Answer {
    store.read(Shed, shed)?;
    let shed = Some(shed);
    let [alarm, sign] = [Alarm, Sign].map(|kind| singleton_path(kind, shed));
    if let ["rafts", id] = path
        && store.get(Raft, id).is_some_and(|raft| raft.shed.as_deref() != shed)
    {
        return Err(Mistake(404, "the raft is in another shed".into()));
    }
    let fields = |envelope, names| fields(call, envelope, names);
    match (call.method.as_str(), path) {
        ("GET", ["alarm"]) => ok(store.read(Alarm, &alarm)?.fields.clone()),
        ("PUT", ["alarm"]) => empty(store.update(Alarm, &alarm, fields("", &["volume", "tone"])?)),
        ("DELETE", ["alarm"]) => empty(store.delete(Alarm, &alarm)),

        ("GET", ["sign"]) => ok(json!({"sign": store.read(Sign, &sign)?.fields})),
        ("PUT", ["sign"]) => {
            made(json!({"sign": store.create(Sign, shed, fields("/sign", &["text"])?)?}))
        }
        ("PATCH", ["sign"]) => empty(store.update(Sign, &sign, fields("/sign", &["text"])?)),
        ("DELETE", ["sign"]) => empty(store.delete(Sign, &sign)),

        ("GET", ["toys"]) => ok(json!({"toys": list(store, ShedToy, shed)})),
        ("POST", ["action"]) if call.body.get("stow").is_some() => {
            let toy = fields("/stow", &["toy"])?["toy"].take();
            store.read(Toy, toy.as_str().unwrap_or_default())?;
            empty(store.create(ShedToy, shed, json!({"toy_id": toy})).map(drop))
        }
        ("POST", ["action"]) => {
            let toy = fields("/fetch", &["toy"])?["toy"].take();
            empty(store.delete(ShedToy, toy.as_str().unwrap_or_default()))
        }

        ("GET", ["rafts"]) => {
            let before = number(call, "page")?.unwrap_or(1).saturating_sub(1) as usize * PAGE;
            let page = list(store, Raft, shed).into_iter().skip(before).take(PAGE);
            ok(json!({"rafts": Vec::from_iter(page.map(|raft| json!({"raft": raft})))}))
        }
        ("POST", ["rafts"]) => {
            let fields = fields("/rafts/0", &["name", "colour"])?;
            Ok(Reply::new(202, store.start_job(Raft, shed, fields)))
        }
        ("GET", ["rafts", id]) => ok(json!({"raft": store.read(Raft, id)?.fields})),
        ("PATCH", ["rafts", id]) => empty(store.update(Raft, id, fields("/raft", &["colour"])?)),
        ("DELETE", ["rafts", id]) if call.parameter("force") == Some("true") => {
            empty(store.delete(Raft, id))
        }
        _ => no_route(),
    }
}

fn check_query(call: &Call, path: &[&str]) -> Result<(), Refusal> {
    let allowed = match (call.method.as_str(), path) {
        ("GET", ["keys"]) => Some("after"),
        ("GET", [.., "rafts"]) => Some("page"),
        ("DELETE", [.., "rafts", _]) => Some("force"),
        _ => None,
    };
    match call.query.iter().find(|(name, _)| Some(name.as_str()) != allowed) {
        Some((name, _)) => Err(Mistake(400, format!("it takes no parameter {name}"))),
        None => Ok(()),
    }
}

fn number(call: &Call, parameter: &str) -> Result<Option<u64>, Refusal> {
    let number = call.parameter(parameter).map(str::parse).transpose();
    number.map_err(|_| Mistake(400, format!("{parameter} is not a number")))
}

/// The object at the JSON pointer `envelope`, with nothing beside it. It may have only the fields
/// `names`, and has to have a `name` if that is among them.
fn fields(call: &Call, envelope: &str, names: &[&str]) -> Result<Value, Refusal> {
    let wrong = |why: String| Err(Mistake(400, why));
    if call.headers.get("content-type").is_none_or(|it| it != "application/json") {
        return wrong("it is not sent as JSON".into());
    }
    let wrap =
        |inner: Value, key: &str| if key == "0" { json!([inner]) } else { json!({key: inner}) };
    let keys = envelope.rsplit('/').filter(|key| !key.is_empty());
    let fields = call.body.pointer(envelope).cloned().unwrap_or_default();
    let Some(given) = fields.as_object().filter(|_| keys.fold(fields.clone(), wrap) == call.body)
    else {
        return wrong(format!("the fields belong at {envelope:?}"));
    };
    for (name, value) in given {
        let has_its_type = match name.as_str() {
            "volume" => value.is_i64(),
            "shown" => value.is_boolean(),
            _ => value.is_string(),
        };
        if !has_its_type || !names.contains(&name.as_str()) {
            return wrong(format!("it cannot take {name}: {value}"));
        }
    }
    if names.contains(&"name") && !given.contains_key("name") {
        return wrong("it lacks a name".into());
    }
    Ok(fields)
}

fn list(store: &Store, kind: Kind, shed: Option<&str>) -> Vec<Value> {
    let listed = store.all(kind).into_iter().filter(|it| it.shed.as_deref() == shed);
    listed.map(|it| it.fields).collect()
}

pub(super) fn ok(body: Value) -> Answer {
    Ok(Reply::new(200, body))
}

pub(super) fn made(body: Value) -> Answer {
    Ok(Reply::new(201, body))
}

pub(super) fn empty(result: Result<(), Refusal>) -> Answer {
    result.map(|()| Reply::new(204, Value::Null))
}

pub(super) fn no_route() -> Answer {
    Err(Mistake(405, "the API has no such call".into()))
}
