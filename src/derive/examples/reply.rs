//! What a value that was sent looks like in a reply, whose field may have another type.

use serde_json::Value;

use crate::stages::model::kind::Output;
use crate::stages::model::kind::shape::Shape;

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
