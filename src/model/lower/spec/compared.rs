//! Picks test values that a reply can show, for fields that replies have in another type.

use serde_json::{Value, json};

use crate::stages::api::{Schema, Type};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::lower::types;
use crate::stages::model::resource::Subject;

/// For the top-level `input` and the fields inside it.
pub fn decide(subject: &Subject<'_>, input: &mut Input) {
    let place = input.echo.as_ref().filter(|echo| echo.inner.is_none() && subject.is_inferred());
    if let Some(shown) = place.and_then(|echo| subject.resource.response.get(&echo.outer)) {
        field(subject, input, "", shown);
    }
}

fn field(subject: &Subject<'_>, input: &mut Input, prefix: &str, shown: &Schema) {
    let path = format!("{prefix}{}", input.wire);
    if input.source != Source::Literal || subject.field(&path).test_values.is_some() {
        return;
    }
    if let Some(values) = (1..=2).map(|n| value(&input.shape, shown, n)).collect::<Option<Vec<_>>>()
    {
        let fits = |value: &Value| types::is_within_limits(&input.shape, value);
        let is_wanted = input.required || !matches!(input.shape.leaf(), Shape::Any | Shape::Map(_));
        input.test_values = Some(values.into_iter().filter(|it| is_wanted && fits(it)).collect());
    }
    let is_doubtful = matches!(
        (input.shape.leaf(), shown.leaf()),
        (Shape::Enum(_) | Shape::Boolean, Type::Integer | Type::Number)
            | (Shape::Enum(_) | Shape::Integer(_) | Shape::Number(_), Type::Boolean)
    );
    if is_doubtful {
        input.test_values = Some(Vec::new());
    }
    let leaf = match &mut input.shape {
        Shape::List(list) => &mut list.item,
        other => other,
    };
    if let (Shape::Object(object), Some(shown)) = (leaf, shown.fields()) {
        for inner in &mut object.fields {
            if let Some(shown) = shown.get(&inner.wire) {
                field(subject, inner, &format!("{path}."), shown);
            }
        }
    }
}

/// The `n`th value that both types have, unless any of `sent` will do.
pub(super) fn value(sent: &Shape<Input>, shown: &Schema, n: u8) -> Option<Value> {
    Some(match (sent, &shown.ty) {
        (Shape::String(_), Type::Integer | Type::Number) => n.to_string().into(),
        (Shape::String(_), Type::Boolean) => (n == 1).to_string().into(),
        (Shape::Any, Type::Integer | Type::Number) => n.into(),
        (Shape::Any, Type::Boolean) => (n == 1).into(),
        (Shape::Any, Type::List(_)) => json!([]),
        (Shape::Any, Type::Map(_) | Type::Object(_)) => json!({}),
        (Shape::Map(_), Type::Object(fields)) if !fields.is_empty() => json!({}),
        (Shape::Map(inner), Type::Map(shown)) => json!({ "example": value(inner, shown, n)? }),
        (Shape::List(list), Type::List(shown)) => {
            vec![value(&list.item, shown, n)?; list.min_items.unwrap_or(1).min(64) as usize].into()
        }
        _ => return None,
    })
}
