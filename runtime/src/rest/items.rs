//! Lists and maps whose items are added and removed by calls of their own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::api::{Api, Change};
use super::operation::Operation;
use super::path::fill;
use super::place::{Holder, text_at};
use crate::cloud::{CloudError, Outcome, Request};
use crate::field_path::FieldPath;
use crate::likeness::Likeness;

/// How the items of one field are changed.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Items {
    pub(crate) add: ItemCall,
    pub(crate) remove: ItemCall,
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
    pub(crate) operation: Operation,
    pub(crate) owner_field: Option<&'static str>,
}

/// What it takes to make the items of a field those that are desired.
#[derive(Debug, Default)]
pub(crate) struct ItemPlan {
    pub(crate) surplus: Vec<Value>,
    pub(crate) missing: Vec<Value>,
    /// Nothing is added until all that is surplus has gone.
    pub(crate) removes_first: bool,
}

impl ItemPlan {
    pub(crate) fn is_empty(&self) -> bool {
        self.surplus.is_empty() && self.missing.is_empty()
    }

    /// What goes of `actual`. Of a map, that is each entry that is removed or replaced.
    pub(crate) fn going(&self, actual: &Value) -> Vec<Value> {
        let Some(entries) = actual.as_object() else {
            return self.surplus.clone();
        };
        let replaced = self.missing.iter().filter_map(Value::as_object);
        let replaced = replaced.flat_map(Map::keys).map(String::as_str);
        let keys = self
            .surplus
            .iter()
            .filter_map(Value::as_str)
            .chain(replaced);
        keys.filter_map(|key| Some(json!({ key: entries.get(key)? })))
            .collect()
    }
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
        let plan = self.plan(
            Likeness::LOOSE,
            &json!(desired),
            &Value::Null,
            &json!(actual),
        );
        !plan.is_empty()
    }

    /// The path at which items are added.
    pub(crate) fn collection_path(&self) -> String {
        self.add.operation.path.to_string()
    }

    /// The ID of an item that is a resource of its own.
    pub(crate) fn id_of(item: &Value) -> Option<String> {
        text_at(FieldPath::new("id"), item)
    }

    /// Items that have been `stated` are not among the others, which may be kept.
    pub(crate) fn plan(
        &self,
        likeness: Likeness,
        desired: &Value,
        stated: &Value,
        actual: &Value,
    ) -> ItemPlan {
        if desired.is_object() || actual.is_object() {
            return self.plan_entries(likeness, desired, stated, actual);
        }
        let [desired, stated, actual] =
            [desired, stated, actual].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
        let fits = |wanted: &Value, found: &Value| {
            let agrees =
                |field: &&str| likeness.under(field).matches(&wanted[field], &found[field]);
            likeness.matches(wanted, found) && self.strict.iter().all(agrees)
        };
        let mut plan = ItemPlan::default();
        for wanted in desired {
            if !actual
                .iter()
                .chain(&plan.missing)
                .any(|it| fits(wanted, it))
            {
                plan.missing.push(wanted.clone());
            }
        }
        let is_among = |items: &[Value], found: &Value| items.iter().any(|it| fits(it, found));
        let surplus = actual.iter().filter(|found| {
            !is_among(desired, found) && (!self.keep_others || is_among(stated, found))
        });
        plan.surplus = surplus.cloned().collect();
        plan
    }

    fn plan_entries(
        &self,
        likeness: Likeness,
        desired: &Value,
        stated: &Value,
        actual: &Value,
    ) -> ItemPlan {
        let keys = actual.as_object().into_iter().flat_map(Map::keys);
        let surplus = keys.filter(|key| {
            desired.get(key).is_none() && (!self.keep_others || stated.get(key).is_some())
        });
        let entries = desired.as_object().into_iter().flatten();
        let missing = entries.filter(|(key, wanted)| {
            actual
                .get(key)
                .is_none_or(|found| !likeness.matches(wanted, found))
        });
        ItemPlan {
            surplus: surplus.map(|key| json!(key)).collect(),
            missing: missing.map(|(key, value)| json!({ key: value })).collect(),
            removes_first: false,
        }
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
        let text = |value: &Value| text_at(FieldPath::new(""), value);
        names.extend(text(&item).map(|text| ("item".to_owned(), text)));
        for (field, value) in item.as_object().into_iter().flatten() {
            names.extend(text(value).map(|text| (format!("item.{field}"), text)));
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
    /// Adds the `desired` items that are missing, and removes the other `actual` ones.
    ///
    /// Adding comes first, so that an item which is being replaced is never absent. Where the API
    /// refuses that, it is tried again after the removals. One item that is refused does not hold
    /// up the others.
    pub async fn sync_items(
        &self,
        id: &str,
        items: Items,
        desired: &impl Serialize,
        actual: &impl Serialize,
    ) -> Result<Change, CloudError> {
        let invalid = |error| CloudError::not_sent(format!("invalid request: {error}"));
        let desired = serde_json::to_value(desired).map_err(invalid)?;
        let actual = serde_json::to_value(actual).map_err(invalid)?;
        let plan = items.plan(Likeness::LOOSE, &desired, &Value::Null, &actual);
        self.follow_plan(id, items, plan).await
    }

    pub(crate) async fn follow_plan(
        &self,
        id: &str,
        items: Items,
        plan: ItemPlan,
    ) -> Result<Change, CloudError> {
        if plan.is_empty() {
            return Ok(Change::None);
        }
        let removal = |item: &Value| {
            let request = items.remove.request(id, self.parents.clone(), item.clone());
            request.ok().map(|request| (request.path, request.body))
        };
        // Removing the old form of an item would take the new one with it.
        let removals: Vec<_> = plan.surplus.iter().filter_map(removal).collect();
        let shares_a_name = |item: &Value| removal(item).is_some_and(|it| removals.contains(&it));
        let (mut later, first): (Vec<_>, Vec<_>) =
            (plan.missing.into_iter()).partition(|item| plan.removes_first || shares_a_name(item));

        let mut failures = self.call_each(id, items.add, first).await;
        if failures.iter().any(|(_, error)| !is_refusal(error)) || plan.surplus.is_empty() {
            later.retain(|_| plan.surplus.is_empty());
        } else {
            let failed = self.call_each(id, items.remove, plan.surplus).await;
            later.extend(failures.drain(..).map(|(item, _)| item));
            later.retain(|_| failed.is_empty() || !plan.removes_first);
            failures = failed;
        }
        failures.extend(self.call_each(id, items.add, later).await);
        let first_failure = failures.into_iter().next();
        first_failure.map_or(Ok(Change::Sent), |(_, error)| Err(error))
    }

    /// Makes `call` for each of `items`, and returns those for which it failed.
    async fn call_each(
        &self,
        id: &str,
        call: ItemCall,
        items: Vec<Value>,
    ) -> Vec<(Value, CloudError)> {
        let mut failures = Vec::new();
        for item in items {
            let sent = match call.request(id, self.parents.clone(), item.clone()) {
                Ok(request) => self.call(request).await,
                Err(error) => Err(error),
            };
            failures.extend(sent.err().map(|error| (item, error)));
        }
        failures
    }
}

/// Whether the server turned the item itself down, as opposed to failing or being busy.
fn is_refusal(error: &CloudError) -> bool {
    error.outcome() == Outcome::Refused && !matches!(error.status(), Some(401 | 429))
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

    fn plan(items: Items, desired: Value, stated: Value, actual: Value) -> Value {
        let plan = items.plan(Likeness::USUAL, &desired, &stated, &actual);
        json!({"remove": plan.surplus, "add": plan.missing})
    }

    #[test]
    fn an_item_that_leaves_out_a_strict_field_is_another_item() {
        let any = json!({"ip": 4});
        let tcp = json!({"id": "t", "ip": 4, "protocol": "tcp"});
        let found = plan(RULES, json!([any, any]), Value::Null, json!([tcp]));
        assert_eq!(found, json!({"remove": [tcp], "add": [any]}));
        let filled_in = json!([{"id": "a", "ip": 4, "protocol": null, "note": "x"}]);
        let found = plan(RULES, json!([any]), Value::Null, filled_in);
        assert_eq!(found, json!({"remove": [], "add": []}));
    }

    #[test]
    fn a_map_is_changed_by_key() {
        let actual = json!({"a": "1", "b": "1", "c": "3"});
        let found = plan(
            RULES,
            json!({"a": "1", "b": "2"}),
            Value::Null,
            actual.clone(),
        );
        assert_eq!(found, json!({"remove": ["c"], "add": [{"b": "2"}]}));
        let edit = RULES.plan(
            Likeness::USUAL,
            &json!({"a": "1", "b": "2"}),
            &Value::Null,
            &actual,
        );
        assert_eq!(edit.going(&actual), [json!({"c": "3"}), json!({"b": "1"})]);
        let cleared = plan(RULES, Value::Null, Value::Null, actual);
        assert_eq!(cleared, json!({"remove": ["a", "b", "c"], "add": []}));
    }

    #[test]
    fn others_are_kept_and_what_was_stated_is_not() {
        let rules = RULES.keep_others(true);
        let found = plan(rules, json!([80]), json!([22, 80]), json!([22, 80, 443]));
        assert_eq!(found, json!({"remove": [22], "add": []}));
        let found = plan(rules, json!({}), json!({"a": 1}), json!({"a": 1, "b": 2}));
        assert_eq!(found, json!({"remove": ["a"], "add": []}));
    }

    #[test]
    fn calls_carry_the_item_in_their_body_or_path() {
        let request = |call: ItemCall, item| call.request("g", BTreeMap::new(), item).unwrap();
        let added = request(RULES.add, json!({"ip": 4}));
        assert_eq!(added.body, Some(json!({"rule": {"ip": 4, "group": "g"}})));
        let removed = request(RULES.remove, json!({"id": "r 1"}));
        assert_eq!((removed.path.as_str(), removed.body), ("rules/r%201", None));
        assert_eq!(request(RULES.remove, json!({"id": 7})).path, "rules/7");
        assert_eq!(request(ItemCall::delete("n/{item}"), json!(7)).path, "n/7");
        let nested = request(
            ItemCall::put("{id}/act").envelope("add.hosts").in_list(),
            json!("h"),
        );
        assert_eq!(nested.body, Some(json!({"add": {"hosts": ["h"]}})));
    }
}
