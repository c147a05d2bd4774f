//! The call that a change to a field with an action must cause.

use serde_json::Value;

use super::object::Object;
use super::values::{Maker, Round, Values};
use super::wire::{self, Call};
use crate::stages::config::{Action, Method};
use crate::stages::model::kind::{Input, Operation};

/// For the first field whose action is one call with its value: the changed field, and that call.
pub fn first(object: &Object<'_>, maker: &Maker<'_>, id: &str) -> Option<(Values, Vec<Call>)> {
    let kind = object.kind;
    let is_simple = |(input, action): &(&Input, &Action)| {
        let is_plain = action.confirm.is_none() && action.allowed_by.is_none();
        is_plain && action.values.is_empty() && input.echo.is_some() && !input.resolves()
    };
    kind.inputs_with_actions().filter(is_simple).find_map(|(input, action)| {
        let (old, new) = (object.value(input)?, maker.value(input, Round::Second)?);
        if old == new || (action.grows_only && new.as_f64() < old.as_f64()) {
            return None;
        }
        let mut changed = object.clone();
        changed.set(input, new.clone());
        let body = filled(&action.body.as_ref()?.0, &wire::value(input, &new), &changed);
        let operation = Operation::new(
            action.verb.unwrap_or(Method::Post),
            action.path.trim_start_matches('/'),
        );
        let mut fields = changed.values().clone();
        fields.retain(|key, value| object.values().get(key) != Some(value));
        Some((fields, vec![Call { body, ..Call::of(kind, &operation, id) }]))
    })
}

fn filled(template: &Value, value: &Value, object: &Object<'_>) -> Option<Value> {
    let fill = |part| filled(part, value, object);
    Some(match template {
        Value::String(text) if text == "{value}" => value.clone(),
        Value::String(text) => match text.strip_prefix("{.").and_then(|it| it.strip_suffix('}')) {
            Some(wire) => object.value(object.kind.input(wire)?)?,
            None => template.clone(),
        },
        Value::Array(items) => items.iter().filter_map(fill).collect(),
        Value::Object(fields) => {
            Values::from_iter(fields.iter().filter_map(|(key, it)| Some((key.clone(), fill(it)?))))
                .into()
        }
        other => other.clone(),
    })
}
