//! What values that were sent look like in a reply, whose fields may have other types, and in the status.

use serde_json::{Value, json};

use super::values::{self, Values};
use super::{secrets, wire};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{EchoPath, Input, Kind, Output};

/// The resource `id`, as the API returns it after these values were `sent`.
pub fn remote(kind: &Kind, id: &str, sent: &[(&Input, Value)]) -> Values {
    let mut remote = Values::new();
    remote.insert(kind.collection.id_field.clone(), id.into());
    for (input, value) in sent {
        let Some(path) = &input.echo else { continue };
        let value = &wire::normalized(input, value);
        let value = &secrets::compared(kind, input, value);
        let shown = match kind.output(&path.outer) {
            _ if path.inner.is_some() => Some(echoed(path, value)),
            Some(output) if kind.conventions.are_inferred() => held(&output.shape, value),
            output => {
                output.filter(|output| output.shape.is_like(&input.shape)).map(|_| value.clone())
            }
        };
        remote.extend(shown.map(|shown| (path.outer.clone(), shown)));
    }
    if let Some(states) = &kind.states
        && !remote.contains_key(&states.field)
        && let Some((way, ready)) =
            Output::along(&kind.outputs, &states.field).zip(states.ready.first())
    {
        secrets::put(&mut remote, &way, ready);
    }
    remote
}

/// A status has the number that is an ID, or each of a list, as text.
fn as_text(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.to_string().into(),
        Value::Array(items) => items.iter().map(as_text).collect(),
        _ => value.clone(),
    }
}

/// `value` as the outer field of `path` holds it.
pub fn echoed(path: &EchoPath, value: &Value) -> Value {
    match &path.inner {
        Some(inner) if path.in_list => {
            values::items(value).iter().map(|item| json!({ inner: item })).collect()
        }
        Some(inner) => json!({ inner: value }),
        None => value.clone(),
    }
}

/// What `status.resource` shows of it.
pub fn status(kind: &Kind, remote: &Values) -> Value {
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
                (Shape::String(_), _) => as_text(value),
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
            .map(as_text)
            .collect();
        if let Some(first) = found.first() {
            values::put(
                &mut status,
                &echo.status,
                if echo.many { found.clone().into() } else { first.clone() },
            );
        }
    }
    secrets::filled(kind, status).into()
}

/// `sent` as a value of `shape`, if the runtime takes the two for the same.
pub fn held(shape: &Shape<Output>, sent: &Value) -> Option<Value> {
    let parsed = || sent.as_str().map_or(Some(sent.clone()), |text| text.parse().ok());
    match (shape, sent) {
        (Shape::Any, _) | (Shape::String(_) | Shape::Enum(_), Value::String(_)) => {
            Some(sent.clone())
        }
        (Shape::String(_), Value::Number(_) | Value::Bool(_)) => Some(sent.to_string().into()),
        (Shape::Integer(_), Value::Number(number)) if number.is_i64() => Some(sent.clone()),
        (Shape::Integer(_), _) => {
            parsed()?.as_f64().filter(|it| it.fract() == 0.0).map(|it| (it as i64).into())
        }
        (Shape::Number(_), _) => parsed().filter(Value::is_number),
        (Shape::Boolean, _) => parsed().filter(Value::is_boolean),
        (Shape::List(list), Value::Array(items)) => {
            items.iter().map(|item| held(&list.item, item)).collect()
        }
        (Shape::Map(inner), Value::Object(map)) => {
            map.iter().map(|(key, value)| Some((key, held(inner, value)?))).collect()
        }
        (Shape::Object(object), Value::Object(map)) => {
            let field = |(key, value): (&String, &Value)| match object
                .fields
                .iter()
                .find(|field| field.wire == *key)
            {
                Some(field) => Some((key.clone(), held(&field.shape, value)?)),
                None => Some((key.clone(), value.clone())),
            };
            Some(map.iter().filter_map(field).collect())
        }
        _ => None,
    }
}
