//! Writes a request's fields as a form.

use serde_json::Value;
use url::form_urlencoded::Serializer;

use crate::cloud::Request;

/// The media type of a form.
const FORM: &str = "application/x-www-form-urlencoded";

/// How a request writes its fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Json,
    /// A list repeats its key, and an object is JSON text.
    Form,
    /// Brackets lead into objects and lists: `a[b][0]`.
    DeepForm,
}

impl Encoding {
    /// `request` with its JSON body in this encoding.
    pub(super) fn apply(self, mut request: Request) -> Request {
        let is_form = |body: &mut Value| self != Self::Json && body.is_object();
        let Some(mut body) = request.body.take_if(is_form) else {
            return request;
        };
        // The same order whether or not some crate switches on serde_json's `preserve_order`.
        body.sort_all_objects();
        let mut form = Serializer::new(String::new());
        for (key, value) in body.as_object().into_iter().flatten() {
            match (self, value) {
                (Self::DeepForm, _) => spread(key, value, &mut form),
                (_, Value::Array(items)) if items.is_empty() => _ = form.append_pair(key, ""),
                (_, Value::Array(items)) => {
                    _ = form.extend_pairs(items.iter().map(|it| (key, text(it))))
                }
                _ => _ = form.append_pair(key, &text(value)),
            }
        }
        request.content_type = FORM;
        request.body(form.finish().into())
    }
}

/// What is null or empty gets the empty text, which clears it.
fn spread(key: &str, value: &Value, form: &mut Serializer<'_, String>) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (name, value) in fields {
                spread(&format!("{key}[{name}]"), value, form);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, value) in items.iter().enumerate() {
                spread(&format!("{key}[{index}]"), value, form);
            }
        }
        Value::Object(_) | Value::Array(_) => _ = form.append_pair(key, ""),
        single => _ = form.append_pair(key, &text(single)),
    }
}

/// A value as a form or a query has it: a string without quotes, and nothing for `null`.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::cloud::Method;

    fn sent(encoding: Encoding, body: Value) -> String {
        let request = encoding.apply(Request::new(Method::POST, "toys").body(body));
        let payload = text(&request.body.unwrap());
        payload.replace("%5B", "[").replace("%5D", "]")
    }

    #[test]
    fn a_form_repeats_a_lists_key_and_has_objects_as_json() {
        let body = json!({"a": ["x y", "&"], "b": {"c": 1}, "d": null, "e": [], "f": true});
        let expected = "a=x+y&a=%26&b=%7B%22c%22%3A1%7D&d=&e=&f=true";
        assert_eq!(sent(Encoding::Form, body), expected);
        assert_eq!(sent(Encoding::Json, json!({"a": 1})), r#"{"a":1}"#);
    }

    #[test]
    fn a_deep_form_has_brackets_and_keeps_a_lists_order() {
        let body = json!({"a": {"b": 1, "c": null}, "d": [{"e": "x"}], "f": {}, "g": []});
        let expected = "a[b]=1&a[c]=&d[0][e]=x&f=&g=";
        assert_eq!(sent(Encoding::DeepForm, body), expected);
        let long = sent(Encoding::DeepForm, json!({"n": Vec::from_iter(0..11)}));
        assert!(long.ends_with("n[9]=9&n[10]=10"), "{long}");
    }
}
