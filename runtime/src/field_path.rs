//! Dotted paths into JSON values.

use std::fmt;

use serde_json::{Value, json};

/// Where something is in a JSON value: `name`, `metadata.name`, `addresses[].subnetRef`.
///
/// Dots lead into objects, and the empty path is the value itself. A last key may hold dots of its
/// own, as `@odata.nextLink` does, so a reader first tries the rest of the path as one key.
/// `[]` stands for each item of a list, and only [`all`](Self::all) follows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FieldPath<'p>(&'p str);

/// The key at which a path left the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct MissingKey<'p>(pub &'p str);

impl<'p> FieldPath<'p> {
    pub const fn new(path: &'p str) -> Self {
        Self(path)
    }

    /// What `value` has at this path.
    pub fn get(self, value: &Value) -> Option<&Value> {
        match self.step(value) {
            None => Some(value),
            Some((key, rest)) => rest.get(value.get(key)?),
        }
    }

    /// Like [`get`](Self::get), and says which key is missing.
    pub fn get_mut(self, value: &mut Value) -> Result<&mut Value, MissingKey<'p>> {
        match self.step(value) {
            None => Ok(value),
            Some((key, rest)) => rest.get_mut(value.get_mut(key).ok_or(MissingKey(key))?),
        }
    }

    /// Moves out what `value` has at this path, and leaves null there.
    pub fn take(self, value: &mut Value) -> Result<Value, MissingKey<'p>> {
        self.get_mut(value).map(Value::take)
    }

    /// Sets what `value` has at this path. Whatever is in the way becomes an object.
    pub fn put(self, value: &mut Value, inner: Value) {
        let Some((key, rest)) = self.step(value) else {
            return *value = inner;
        };
        if !value.is_object() {
            *value = json!({});
        }
        rest.put(&mut value[key], inner);
    }

    /// Takes away the last key of this path.
    pub fn remove(self, value: &mut Value) {
        match (self.step(value), value) {
            (Some((key, Self(""))), Value::Object(fields)) => drop(fields.remove(key)),
            (Some((key, rest)), value) => value
                .get_mut(key)
                .into_iter()
                .for_each(|it| rest.remove(it)),
            (None, _) => {}
        }
    }

    /// The least value that has `inner` at this path.
    pub fn wrap(self, inner: Value) -> Value {
        let keys = self.0.rsplit('.').filter(|_| !self.0.is_empty());
        keys.fold(inner, |inner, key| json!({ key: inner }))
    }

    /// Everything that `value` has at this path, in order. A missing field counts as null, and a
    /// missing list as empty.
    pub fn all(self, value: &Value) -> Vec<&Value> {
        let Some((step, rest)) = self.step(value) else {
            return vec![value];
        };
        let mut found = vec![&value[step.trim_end_matches("[]")]];
        for _ in step.matches("[]") {
            let lists = found.into_iter().filter_map(Value::as_array);
            found = lists.flatten().collect();
        }
        found.into_iter().flat_map(|it| rest.all(it)).collect()
    }

    /// Calls `change` with all that `value` has at this path, which passes through lists unmarked.
    pub fn visit(self, value: &mut Value, change: &mut impl FnMut(&mut Value)) {
        match (self.step(value), value) {
            (None, value) => change(value),
            (_, Value::Array(items)) => items.iter_mut().for_each(|it| self.visit(it, change)),
            (Some((key, rest)), value) => {
                if let Some(inner) = value.get_mut(key) {
                    rest.visit(inner, change);
                }
            }
        }
    }

    /// The first key to follow in `value` and the path from there, unless this path is empty.
    fn step(self, value: &Value) -> Option<(&'p str, Self)> {
        if self.0.is_empty() {
            return None;
        }
        let nested = self.0.split_once('.');
        let nested = nested.filter(|_| value.get(self.0).is_none());
        let (key, rest) = nested.unwrap_or((self.0, ""));
        Some((key, Self(rest)))
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_lead_into_objects_unless_a_key_has_them() {
        let value = json!({"a": {"b": 1, "c.d": 2}, "@odata.nextLink": 3});
        let get = |path| FieldPath::new(path).get(&value);
        assert_eq!(get(""), Some(&value));
        assert_eq!(get("a.b"), Some(&json!(1)));
        assert_eq!(get("a.c.d"), Some(&json!(2)));
        assert_eq!(get("@odata.nextLink"), Some(&json!(3)));
        assert_eq!(get("a.b.c"), None);
    }

    #[test]
    fn what_is_wrapped_can_be_taken() {
        let path = FieldPath::new("a.b");
        let mut value = path.wrap(json!(1));
        assert_eq!(value, json!({"a": {"b": 1}}));
        assert_eq!(path.take(&mut value), Ok(json!(1)));
        assert_eq!(value, json!({"a": {"b": null}}));
        let missing = FieldPath::new("a.x.y").take(&mut value);
        assert_eq!(missing, Err(MissingKey("x")));
        assert_eq!(FieldPath::new("").wrap(json!(1)), json!(1));
    }

    #[test]
    fn all_crosses_lists() {
        let value = json!({"items": [{"a": 1}, {}, {"a": 2}], "rows": [[1], [2, 3]]});
        let all = |path| json!(FieldPath::new(path).all(&value));
        assert_eq!(all("items[].a"), json!([1, null, 2]));
        assert_eq!(all("rows[][]"), json!([1, 2, 3]));
        assert_eq!(all("absent[].a"), json!([]));
        assert_eq!(all("absent.a"), json!([null]));
    }
}
