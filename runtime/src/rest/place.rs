//! Where fields sit in a request, and resources in a reply.

use serde_json::Value;

use crate::cloud::CloudError;
use crate::field_path::{FieldPath, MissingKey};

/// A path into a body, which may lead through one list: `toy`, `toys[]`, `toys[].toy`, `toys{}`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    /// Leads to the holder.
    pub outer: FieldPath<'static>,
    pub holder: Holder,
    /// Leads on from each of the holder's items.
    pub inner: FieldPath<'static>,
}

/// What a [`Place`] finds at the end of its outer path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holder {
    /// The one item.
    Itself,
    /// `[]`
    List,
    /// `{}`: an object that has each item under its ID.
    ById,
}

impl Place {
    /// The body itself.
    pub const WHOLE: Self = Self::under("");

    /// One item at a dotted path.
    pub const fn under(path: &'static str) -> Self {
        Self::of(path, Holder::Itself, "")
    }

    pub const fn of(outer: &'static str, holder: Holder, inner: &'static str) -> Self {
        Self {
            outer: FieldPath::new(outer),
            holder,
            inner: FieldPath::new(inner),
        }
    }

    pub const fn parse(text: &'static str) -> Self {
        let mut at = 0;
        while at < text.len() {
            let (holder, length) = match text.as_bytes().split_at(at).1 {
                [b'[', b']', b'.', ..] => (Holder::List, 3),
                [b'[', b']'] => (Holder::List, 2),
                [b'{', b'}', b'.', ..] => (Holder::ById, 3),
                [b'{', b'}'] => (Holder::ById, 2),
                _ => {
                    at += 1;
                    continue;
                }
            };
            return Self::of(text.split_at(at).0, holder, text.split_at(at + length).1);
        }
        Self::under(text)
    }

    /// The body that has `item` here, and nothing else.
    pub fn wrap(self, item: Value) -> Value {
        match self.holder {
            Holder::Itself => self.outer.wrap(item),
            Holder::List | Holder::ById => self.wrap_all([item]),
        }
    }

    /// The body that has a list of `items` here.
    pub fn wrap_all(self, items: impl IntoIterator<Item = Value>) -> Value {
        let items = items.into_iter().map(|item| self.inner.wrap(item));
        self.outer.wrap(items.collect())
    }

    /// The item that `body` has here, or the first of several.
    pub fn unwrap(self, mut body: Value) -> Result<Value, CloudError> {
        let mut item = match (self.holder, self.take_holder(&mut body)?) {
            (Holder::Itself, item) => item,
            (_, items) => items.get(0).cloned().unwrap_or_default(),
        };
        self.inner.take(&mut item).map_err(lacking)
    }

    /// The item that `body` has here. Of several, that is the only one that `is_meant`.
    pub fn pick(
        self,
        mut body: Value,
        is_meant: impl Fn(&Value) -> bool,
    ) -> Result<Value, CloudError> {
        let holder = self.outer.get(&body).and_then(Value::as_array);
        let count = holder.map_or(0, Vec::len);
        if self.holder != Holder::List || count < 2 {
            return self.unwrap(body);
        }
        let mut meant = self.take_all(&mut body, "")?.into_iter().filter(is_meant);
        meant
            .next()
            .filter(|_| meant.next().is_none())
            .ok_or_else(|| {
                let message =
                    format!("the reply has {count} resources, and does not show which is ours");
                CloudError::unknown_outcome(message)
            })
    }

    /// Every item that a listing has here, with `id_field` set where its key was its ID. The rest
    /// of `body` stays, since it may lead to the next page.
    ///
    /// A reply of another shape is an error. Read as an empty list, it would lead to a create.
    pub fn take_all(self, body: &mut Value, id_field: &str) -> Result<Vec<Value>, CloudError> {
        let inside = |mut item: Value| match item {
            // Some listings have only the IDs.
            Value::String(_) | Value::Number(_) => Ok(item),
            _ => self.inner.take(&mut item).map_err(lacking),
        };
        let keyed = |(id, item): (String, Value)| match inside(item)? {
            Value::Object(mut fields) => {
                fields.insert(id_field.to_owned(), id.into());
                Ok(fields.into())
            }
            _ => Err(not_a_list()),
        };
        match self.take_holder(body)? {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => {
                let present = items.into_iter().filter(|item| !item.is_null());
                present.map(inside).collect()
            }
            Value::Object(by_id) if self.holder == Holder::ById => {
                by_id.into_iter().map(keyed).collect()
            }
            _ => Err(not_a_list()),
        }
    }

    fn take_holder(self, body: &mut Value) -> Result<Value, CloudError> {
        self.outer.take(body).map_err(lacking)
    }
}

/// The text of a value that APIs give as a string or as a number, such as an ID.
pub(super) fn text_at(path: FieldPath<'_>, value: &Value) -> Option<String> {
    match path.get(value)? {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn lacking(MissingKey(key): MissingKey<'_>) -> CloudError {
    CloudError::unknown_outcome(format!("the reply has no {key:?} field"))
}

fn not_a_list() -> CloudError {
    CloudError::unknown_outcome("the reply is not a list")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_wrapped_is_found_there() {
        for (text, body) in [
            ("", json!(1)),
            ("a.b", json!({"a": {"b": 1}})),
            ("[]", json!([1])),
            ("größen[]", json!({"größen": [1]})),
            ("a.b[].c.d", json!({"a": {"b": [{"c": {"d": 1}}]}})),
        ] {
            assert_eq!(Place::parse(text).wrap(json!(1)), body, "{text}");
            assert_eq!(Place::parse(text).unwrap(body).unwrap(), 1, "{text}");
        }
    }

    #[test]
    fn a_listing_is_a_list_or_an_object_by_id_and_nothing_else() {
        let all = |text, mut body| Place::parse(text).take_all(&mut body, "id");
        let toys = [json!({"id": "a"})];
        let wrapped = json!({"toys": [{"toy": {"id": "a"}}, null]});
        assert_eq!(all("toys[].toy", wrapped).unwrap(), toys);
        assert_eq!(all("toys{}", json!({"toys": {"a": {}}})).unwrap(), toys);
        assert!(all("toys[]", json!({"toys": {"a": {}}})).is_err());
        assert!(all("toys{}", json!({"toys": {"count": 0}})).is_err());
        assert!(all("toys[]", json!({})).is_err());
    }
}
