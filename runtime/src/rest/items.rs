//! Lists and maps whose items are added and removed by calls of their own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::api::{Api, Change};
use super::operation::Operation;
use super::path::fill;
use super::place::Holder;
use crate::cloud::{CloudError, Request};
use crate::diff;
use crate::field_path::FieldPath;

/// How the items of one field are changed.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Items {
    add: ItemCall,
    remove: ItemCall,
    strict: &'static [&'static str],
    keep_others: bool,
}

/// The call that adds or removes one item.
///
/// In its path, `{id}` is the resource's ID, `{item}` the item or its key, and `{item.x}` a field
/// of the item. Its body, unless it is a `DELETE`, is the item. A map's entry is added as
/// `{key: value}`, and removed as its key.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ItemCall {
    operation: Operation,
    owner_field: Option<&'static str>,
}

impl Items {
    /// Items that are changed by these two calls.
    pub const fn new(add: ItemCall, remove: ItemCall) -> Self {
        Self {
            add,
            remove,
            strict: &[],
            keep_others: false,
        }
    }

    /// Fields that have to be empty in the cloud where the spec leaves them out. Others may then
    /// have any value.
    pub const fn strict(mut self, fields: &'static [&'static str]) -> Self {
        self.strict = fields;
        self
    }

    /// Whether to leave alone the items that the spec does not list.
    pub const fn keep_others(mut self, keep: bool) -> Self {
        self.keep_others = keep;
        self
    }

    /// Whether [`Api::sync_items`] would make a call.
    pub fn would_change(&self, desired: &impl Serialize, actual: &impl Serialize) -> bool {
        let (surplus, missing) = self.plan(json!(desired), json!(actual));
        !missing.is_empty() || !(surplus.is_empty() || self.keep_others)
    }

    /// The items to remove, and those to add.
    fn plan(&self, desired: Value, actual: Value) -> (Vec<Value>, Vec<Value>) {
        if let (Value::Object(desired), Value::Object(actual)) = (&desired, &actual) {
            let surplus = actual.keys().filter(|key| !desired.contains_key(*key));
            let missing = desired
                .iter()
                .filter(|(key, value)| actual.get(*key) != Some(value));
            let entries = missing.map(|(key, value)| json!({ key: value }));
            return (surplus.map(|key| json!(key)).collect(), entries.collect());
        }
        let [desired, mut actual] = [desired, actual].map(|list| match list {
            Value::Array(items) => items,
            _ => Vec::new(),
        });
        let fits = |wanted: &Value, found: &Value| {
            let agrees = |field: &&str| diff::matches(&wanted[field], &found[field]);
            diff::matches(wanted, found) && self.strict.iter().all(agrees)
        };
        let mut missing = Vec::new();
        for wanted in &desired {
            if !actual.iter().any(|found| fits(wanted, found)) && !missing.contains(wanted) {
                missing.push(wanted.clone());
            }
        }
        actual.retain(|found| !desired.iter().any(|wanted| fits(wanted, found)));
        (actual, missing)
    }
}

impl ItemCall {
    /// A `POST` to `path`.
    pub const fn post(path: &'static str) -> Self {
        Self::of(Operation::post(path))
    }

    /// A `PUT` to `path`.
    pub const fn put(path: &'static str) -> Self {
        Self::of(Operation::put(path))
    }

    /// A `DELETE` of `path`.
    pub const fn delete(path: &'static str) -> Self {
        Self::of(Operation::delete(path))
    }

    /// The key that wraps the body. Dots make it several keys deep.
    pub const fn envelope(mut self, key: &'static str) -> Self {
        self.operation.request.outer = FieldPath::new(key);
        self
    }

    /// The item is sent as a list of one.
    pub const fn in_list(mut self) -> Self {
        self.operation.request.holder = Holder::List;
        self
    }

    /// The item's field that takes the resource's ID.
    pub const fn owner_field(mut self, field: &'static str) -> Self {
        self.owner_field = Some(field);
        self
    }

    const fn of(operation: Operation) -> Self {
        Self {
            operation,
            owner_field: None,
        }
    }

    fn request(
        &self,
        id: &str,
        mut names: BTreeMap<String, String>,
        mut item: Value,
    ) -> Result<Request, CloudError> {
        names.extend(
            item.as_str()
                .map(|text| ("item".to_owned(), text.to_owned())),
        );
        for (field, value) in item.as_object().into_iter().flatten() {
            names.extend(
                value
                    .as_str()
                    .map(|text| (format!("item.{field}"), text.to_owned())),
            );
        }
        let path = fill(&self.operation.path.to_string(), &names, Some(id))?;
        if self.operation.method == "DELETE" {
            return Ok(self.operation.bare(path));
        }
        if let (Some(field), Some(fields)) = (self.owner_field, item.as_object_mut()) {
            fields.insert(field.to_owned(), id.into());
        }
        Ok(self.operation.carrying(path, item))
    }
}

impl Api<'_> {
    /// Removes the `actual` items that are not `desired`, then adds those that are missing.
    ///
    /// One item that is refused does not hold up the others.
    pub async fn sync_items(
        &self,
        id: &str,
        items: Items,
        desired: &impl Serialize,
        actual: &impl Serialize,
    ) -> Result<Change, CloudError> {
        let invalid = |error| CloudError::not_sent(format!("invalid request: {error}"));
        let desired = serde_json::to_value(desired).map_err(invalid)?;
        self.sync_values(
            id,
            items,
            desired,
            serde_json::to_value(actual).map_err(invalid)?,
        )
        .await
    }

    async fn sync_values(
        &self,
        id: &str,
        items: Items,
        desired: Value,
        actual: Value,
    ) -> Result<Change, CloudError> {
        let (surplus, missing) = items.plan(desired, actual);
        let removals = surplus.into_iter().filter(|_| !items.keep_others);
        let removals = removals.map(|item| (items.remove, item));
        let calls: Vec<_> = removals
            .chain(missing.into_iter().map(|item| (items.add, item)))
            .collect();
        let mut result = Ok(Change::None);
        for (call, item) in calls {
            let sent = self
                .call(call.request(id, self.parents.clone(), item)?)
                .await;
            result = result.and(sent.map(|_| Change::Sent));
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: Items = Items::new(
        ItemCall::post("rules")
            .envelope("rule")
            .owner_field("group"),
        ItemCall::delete("rules/{item.id}"),
    )
    .strict(&["protocol"]);

    #[test]
    fn an_item_that_leaves_out_a_strict_field_is_another_item() {
        let (any, tcp) = (
            json!({"ip": 4}),
            json!({"id": "t", "ip": 4, "protocol": "tcp"}),
        );
        let plan = RULES.plan(json!([any, any]), json!([tcp]));
        assert_eq!(plan, (vec![tcp], vec![any.clone()]));
        let filled_in = json!([{"id": "a", "ip": 4, "protocol": null, "note": "x"}]);
        assert_eq!(RULES.plan(json!([any]), filled_in), (vec![], vec![]));
    }

    #[test]
    fn a_map_is_changed_by_key() {
        let plan = RULES.plan(
            json!({"a": "1", "b": "2"}),
            json!({"a": "1", "b": "1", "c": "3"}),
        );
        assert_eq!(plan, (vec![json!("c")], vec![json!({"b": "2"})]));
    }

    #[test]
    fn calls_carry_the_item_in_their_body_or_path() {
        let request = |call: ItemCall, item| call.request("g", BTreeMap::new(), item).unwrap();
        let added = request(RULES.add, json!({"ip": 4}));
        assert_eq!(added.body, Some(json!({"rule": {"ip": 4, "group": "g"}})));
        let removed = request(RULES.remove, json!({"id": "r 1"}));
        assert_eq!((removed.path.as_str(), removed.body), ("rules/r%201", None));
        let nested = request(
            ItemCall::put("{id}/act").envelope("add.hosts").in_list(),
            json!("h"),
        );
        assert_eq!(nested.body, Some(json!({"add": {"hosts": ["h"]}})));
    }
}
