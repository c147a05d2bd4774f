//! Finds values for tests and samples that a real server is likelier to take than made-up ones.

use serde_json::{Value, json};

use super::compared;
use crate::naming;
use crate::stages::api::{Caveat, Schema, Type};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::lower::types;
use crate::stages::model::resource::{Subject, corrections};

/// The values of the field at `path`, unless they are left to be derived from its type.
pub fn decide(
    subject: &Subject<'_>,
    path: &str,
    schema: &Schema,
    (source, shape): (&Source, &Shape<Input>),
) -> Option<Vec<Value>> {
    let settings = subject.field(path);
    let is_open = settings.test_values.as_ref().is_none_or(Vec::is_empty);
    let takes_anything = matches!(shape, Shape::Any) && !schema.has(Caveat::IntegerOrString);
    if is_open && schema.required && *source == Source::Literal && takes_anything {
        let shown = corrections::lookup(&subject.resource.response, path);
        let shown = shown.filter(|_| subject.is_inferred());
        if let Some(value) = shown.and_then(|shown| compared::value(shape, shown, 1)) {
            return Some(vec![value]);
        }
    }
    if settings.test_values.is_some() {
        return settings.test_values.clone();
    }
    if *source != Source::Name && !schema.required && is_left_out(subject, path) {
        return Some(Vec::new());
    }
    let fits = |value: &Value| types::admits(shape, value) && types::is_within_limits(shape, value);
    let about = schema.description.as_deref().unwrap_or_default();
    let states = &subject.settings.states;
    match source {
        // With any other state the resource would never become available.
        Source::Literal if subject.is_inferred() && states.field.as_deref() == Some(path) => {
            let ready = states.ready.iter().flatten().take(1).map(|state| json!(state));
            Some(ready.filter(|state| schema.required && fits(state)).collect())
        }
        Source::Secret { .. } if subject.is_inferred() && schema.ty != Type::String => {
            let empty = if matches!(schema.ty, Type::List(_)) { "[]" } else { "{}" };
            Some(schema.required.then(|| empty.into()).into_iter().collect())
        }
        Source::Literal if subject.is_parent(path) && settings.default.is_some() => {
            settings.default.clone().map(|value| vec![value])
        }
        Source::Literal => match example(schema, shape).filter(fits) {
            Some(value) => Some(vec![value]),
            None if subject.is_inferred() => {
                by_name(path, about, shape).filter(|values| values.iter().all(fits))
            }
            None => None,
        },
        Source::Name if subject.is_inferred() && is_free(shape) => {
            let example = schema.example.as_ref().and_then(Value::as_str);
            domain(example, about).map(|domain| vec![format!("{{name}}.{domain}").into()])
        }
        Source::Secret { .. } if about.to_lowercase().contains("base64") => {
            Some(vec!["Tm90LWEtcmVhbC1zZWNyZXQtMQ==".into()])
        }
        _ => None,
    }
}

/// Whether `test.only` leaves a top-level field out.
fn is_left_out(subject: &Subject<'_>, path: &str) -> bool {
    let test = &subject.settings.test;
    let is_in = |list: &Option<Vec<String>>| list.iter().flatten().any(|wire| wire == path);
    test.only.is_some()
        && subject.writable.contains_key(path)
        && !subject.is_parent(path)
        && ![&test.only, &test.always, &test.as_dependency].into_iter().any(is_in)
}

/// The description's example, where a made-up value would be least likely to do.
fn example(schema: &Schema, shape: &Shape<Input>) -> Option<Value> {
    let is_hard = matches!(shape.leaf(), Shape::String(limits) if schema.required || limits.pattern.is_some());
    schema.example.clone().filter(|_| is_hard)
}

fn is_free(shape: &Shape<Input>) -> bool {
    matches!(shape, Shape::String(limits) if limits.format.is_none() && limits.pattern.is_none())
}

/// Two values for a text, or a list of texts, whose name or description tells its format.
fn by_name(path: &str, about: &str, shape: &Shape<Input>) -> Option<Vec<Value>> {
    let item = match shape {
        Shape::List(list) => &list.item,
        other => other,
    };
    let name = naming::kebab(path.rsplit('.').next()?);
    let spell: fn(u8) -> String = match name.rsplit('-').next()? {
        _ if !is_free(item) => return None,
        "email" | "emails" => |n| format!("user{n}-{{number}}@example.com"),
        "url" | "urls" | "uri" | "uris" => |n| format!("https://example.com/{n}"),
        "cidr" | "cidrs" => |n| format!("10.{n}.0.0/24"),
        "ip" | "ips" => |n| format!("192.0.2.{n}"),
        _ if about.to_lowercase().contains("list of ip addresses") => |n| format!("192.0.2.{n}"),
        _ => return None,
    };
    let value = |n| if shape.is_list() { json!([spell(n)]) } else { json!(spell(n)) };
    Some(vec![value(1), value(2)])
}

/// The domain that a name's example is, or that its description quotes. Only those that are kept
/// for examples count, since a test puts names below it.
fn domain<'a>(example: Option<&'a str>, about: &'a str) -> Option<&'a str> {
    let mut texts = example.into_iter().chain(about.split(['"', '\'', '`', '“', '”']));
    texts.find(|text| {
        ["example.com", "example.net", "example.org"].contains(&text.trim_end_matches('.'))
    })
}
