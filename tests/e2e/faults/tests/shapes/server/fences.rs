//! Fences. A `PUT` replaces all that it may set, and many values are kept in another form.

use orc_faults::Call;
use serde_json::{Value, json};

use super::Refusal::{Missing, Mistake};
use super::routes::{Answer, empty, made, no_route, ok};
use super::{Store, Verb};
use crate::kind::Kind::Fence;

const WRITABLE: [&str; 8] = ["name", "motto", "plan", "due", "gates", "paints", "labels", "size"];

pub(super) fn route(store: &mut Store, call: &Call, path: &[&str]) -> Answer {
    match (call.method.as_str(), path) {
        ("GET", []) => ok(store.all(Fence).into_iter().map(|it| it.fields).collect()),
        ("POST", []) => {
            let mut fence = kept(&call.body);
            fence["serial"] = u64::MAX.into();
            (fence["posts"], fence["stickers"]) = (json!([]), json!({}));
            made(store.create(Fence, None, fence)?)
        }
        ("GET", [id]) => ok(store.read(Fence, id)?.fields.clone()),
        ("PUT", [id]) => empty(store.update(Fence, id, kept(&call.body))),
        ("DELETE", [id]) if store.read(Fence, id)?.fields["stickers"] != json!({}) => {
            Err(Mistake(409, "the fence has stickers".into()))
        }
        ("DELETE", [id]) => empty(store.delete(Fence, id)),
        ("GET", [id, "vines"]) => {
            ok(store.read(Fence, id)?.fields.get("vines").cloned().unwrap_or(json!([])))
        }
        (method, [id, field, item @ ..]) => {
            store.writes.push((Fence, Verb::Update, call.body.clone()));
            let number = store.writes.len();
            match (method, &mut store.read(Fence, id)?.fields[field], item) {
                ("POST", Value::Array(posts), []) => {
                    posts.push(json!({"id": number, "wood": call.body["wood"]}));
                }
                ("DELETE", Value::Array(posts), [post]) => {
                    let at = posts.iter().position(|it| it["id"].as_u64() == post.parse().ok());
                    posts.remove(at.ok_or(Missing("post".into()))?);
                }
                ("POST", Value::Object(stickers), []) => {
                    stickers.extend(call.body.as_object().cloned().unwrap_or_default());
                }
                ("DELETE", Value::Object(stickers), [key]) => {
                    stickers.remove(*key).ok_or(Missing("sticker".into()))?;
                }
                _ => return no_route(),
            }
            empty(Ok(()))
        }
        _ => no_route(),
    }
}

/// What the server makes of a request. It takes `codes` too, and never shows them.
fn kept(sent: &Value) -> Value {
    let mut fence = Value::from_iter(WRITABLE.map(|name| (name, sent[name].clone())));
    if let Some(motto) = sent["motto"].as_str() {
        fence["motto"] = motto.replace(' ', "_").into();
    }
    if let Some(Ok(plan)) = sent["plan"].as_str().map(str::parse::<Value>) {
        fence["plan"] = format!("{plan:#}").into();
    }
    if let Some(due) = sent["due"].as_str().filter(|due| !due.contains('.')) {
        fence["due"] = due.replace('Z', ".000Z").into();
    }
    if let Some(paints) = fence["paints"].as_array_mut() {
        paints.sort_by_key(Value::to_string);
    }
    fence["labels"]["origin"] = "api".into();
    fence
}
