//! The fields that only a create can set, and whether the resource still has them.

use serde_json::Value;

use super::shown::Shown;
use crate::context::Context;
use crate::field_path::FieldPath;
use crate::likeness::{Keys, Likeness, Lists, Text};

/// Stands for the value of a reference that cannot be relied on.
pub(crate) const UNKNOWN: &str = "\u{fffc}";

/// No update follows from a difference, so only one that is beyond doubt is worth reporting.
const FORGIVING: Likeness = Likeness {
    text: Text::Any,
    lists: Lists::Among,
    keys: Keys::Shown,
};

/// An immutable field that replies show. A resource in which it differs is not up to date.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Fixed {
    path: &'static str,
    pub(super) sent_as: &'static str,
    shown_at: &'static str,
}

impl Fixed {
    /// The field at `path` in `spec.resource`, which a create and a reply have under `key`.
    pub const fn new(path: &'static str, key: &'static str) -> Self {
        Self {
            path,
            sent_as: key,
            shown_at: key,
        }
    }

    /// Where a reply has it, if not under that key: `image.id`, `owners[].id`.
    pub const fn shown_at(mut self, path: &'static str) -> Self {
        self.shown_at = path;
        self
    }

    /// What was asked for and what is there, if they can be compared and differ.
    fn difference<'a>(&self, request: &'a Value, reply: &Value) -> Option<(&'a Value, Value)> {
        let sent = request.get(self.sent_as).filter(|sent| is_known(sent))?;
        let shown = match self.shown_at.split_once("[]") {
            None => FieldPath::new(self.shown_at).get(reply)?.clone(),
            Some((list, _)) => {
                reply.get(list)?;
                let items = FieldPath::new(self.shown_at)
                    .all(reply)
                    .into_iter()
                    .cloned();
                let mut items: Vec<_> = items.collect();
                if sent.is_array() {
                    items.into()
                } else {
                    let at = items.iter().position(|item| FORGIVING.matches(sent, item));
                    items
                        .get_mut(at.unwrap_or_default())
                        .map_or(Value::Null, Value::take)
                }
            }
        };
        // A reply may have an empty text for a switch that is off.
        let is_off = *sent == false && shown == "";
        (!is_off && is_comparable(sent, &shown) && !FORGIVING.matches(sent, &shown))
            .then(|| (sent, cut_to(sent, shown)))
    }
}

/// Reports each of `fields` in which the last reply differs from the create `request`, unless
/// `hooked`, that request after the hooks, shows that a hook has its own idea of the field.
pub(crate) fn check_fixed(
    cx: &Context,
    fields: &[Fixed],
    request: &Value,
    hooked: &dyn Fn() -> Value,
) {
    let reply = cx.last_reply.lock().clone();
    let differing = |field: &Fixed| Some((*field, field.difference(request, &reply)?));
    let fields = fields
        .iter()
        .filter(|it| !cx.fields.was_prepared(it.sent_as))
        // A request has values that the spec only implies, such as a name.
        .filter(|it| !cx.fields.is_adopted() || cx.fields.is_stated(it.path));
    let differing: Vec<_> = fields.filter_map(differing).collect();
    if differing.is_empty() {
        return;
    }
    let hooked = hooked();
    for (field, (sent, shown)) in differing {
        if hooked[field.sent_as] == *sent {
            cx.fields
                .mismatch(field.path, &Shown::of(sent), &Shown::of(&shown));
        }
    }
}

fn is_known(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => text != UNKNOWN,
        Value::Array(items) => items.iter().all(is_known),
        Value::Object(fields) => fields.values().all(|it| it.is_null() || is_known(it)),
        Value::Bool(_) | Value::Number(_) => true,
    }
}

/// A value that comes back in another shape, such as an object for a name, says nothing.
fn is_comparable(sent: &Value, shown: &Value) -> bool {
    match (sent, shown) {
        (_, Value::Null) | (Value::Object(_), Value::Object(_)) => true,
        (Value::Array(sent), Value::Array(shown)) => {
            let firsts = sent.first().zip(shown.first());
            firsts.is_none_or(|(sent, shown)| is_comparable(sent, shown))
        }
        _ => [sent, shown]
            .iter()
            .all(|it| !it.is_array() && !it.is_object()),
    }
}

/// `shown` with no key that `sent` lacks: the rest of a reply may be secret.
fn cut_to(sent: &Value, shown: Value) -> Value {
    match shown {
        Value::Object(fields) => {
            let kept = |(key, value): (String, Value)| {
                let value = cut_to(sent.get(&key)?, value);
                Some((key, value))
            };
            Value::Object(fields.into_iter().filter_map(kept).collect())
        }
        Value::Array(items) => items.into_iter().map(|it| cut_to(&sent[0], it)).collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(field: Fixed, sent: Value, reply: Value) -> Option<Value> {
        let request = json!({ "x": sent });
        field.difference(&request, &reply).map(|(_, shown)| shown)
    }

    #[test]
    fn only_a_plain_difference_counts() {
        let x = Fixed::new("x", "x");
        for (sent, reply) in [
            (json!(1), json!({})),
            (json!(false), json!({"x": ""})),
            (json!("TCP"), json!({"x": "tcp"})),
            (json!("Example.com"), json!({"x": "example.com."})),
            (json!("ams"), json!({"x": {"slug": "ams"}})),
            (
                json!([{"ip": "a"}]),
                json!({"x": [{"ip": "b"}, {"ip": "a", "n": 1}]}),
            ),
            (json!([UNKNOWN]), json!({"x": ["a"]})),
        ] {
            assert_eq!(found(x, sent.clone(), reply), None, "{sent}");
        }
        assert_eq!(found(x, json!(1), json!({"x": 2})), Some(json!(2)));
        assert_eq!(found(x, json!("a"), json!({"x": null})), Some(Value::Null));
        let reply = json!({"x": {"a": 2, "password": "p"}});
        assert_eq!(found(x, json!({"a": 1}), reply), Some(json!({"a": 2})));
    }

    #[test]
    fn a_value_is_found_inside_a_list() {
        let x = Fixed::new("x", "x").shown_at("owners[].id");
        let owners = json!({"owners": [{"id": "a"}, {"id": "b"}]});
        assert_eq!(found(x, json!("b"), owners.clone()), None);
        assert_eq!(found(x, json!(["b"]), owners.clone()), None);
        assert_eq!(found(x, json!("c"), owners), Some(json!("a")));
        assert_eq!(
            found(x, json!("c"), json!({"owners": []})),
            Some(Value::Null)
        );
        assert_eq!(found(x, json!("c"), json!({})), None);
    }
}
