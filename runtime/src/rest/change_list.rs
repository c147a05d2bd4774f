//! Lists that are changed by a list of changes, each of which puts or removes one item.

use serde_json::{Map, Value, json};

use super::api::{Api, Change};
use super::operation::Operation;
use super::path::fill;
use crate::cloud::CloudError;
use crate::likeness::{Likeness, Text};

/// How the items of one field are changed, where one call takes any number of changes.
///
/// Such a list is shared: an item whose key the spec has never stated is someone else's.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ChangeList {
    pub(crate) operation: Operation,
    pub(crate) field: &'static str,
    pub(crate) key: &'static [&'static str],
    pub(crate) action: &'static str,
    pub(crate) put: &'static str,
    pub(crate) remove: &'static str,
}

/// What it takes to make the stated items of a field those that are desired.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct ChangePlan {
    /// The keys of the items to remove.
    pub(crate) remove: Vec<Value>,
    pub(crate) put: Vec<Value>,
    /// The items that those will remove or replace.
    pub(crate) found: Vec<Value>,
}

impl ChangePlan {
    pub(crate) fn is_empty(&self) -> bool {
        self.remove.is_empty() && self.put.is_empty()
    }
}

impl ChangeList {
    /// `operation` carries the changes under `field`. An item replaces the one that agrees with it
    /// in the fields of `key`. A change's field `action` is `put` or `remove`.
    pub const fn new(
        operation: Operation,
        field: &'static str,
        key: &'static [&'static str],
        [action, put, remove]: [&'static str; 3],
    ) -> Self {
        Self {
            operation,
            field,
            key,
            action,
            put,
            remove,
        }
    }

    /// `stated` has all that the spec has had. After an edit, an item that had another form there is
    /// put even if it matches, since a comparison cannot see that a part was taken out.
    pub(crate) fn plan(
        &self,
        likeness: Likeness,
        [desired, stated, actual]: [&Value; 3],
        is_edited: bool,
    ) -> ChangePlan {
        let [desired, stated, actual] =
            [desired, stated, actual].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
        let mut plan = ChangePlan::default();
        for wanted in desired {
            let was_other = || self.namesakes(stated, wanted).any(|it| it != wanted);
            let rest = self.without_key(wanted);
            let is_held = self
                .namesakes(actual, wanted)
                .any(|found| likeness.matches(&rest, found));
            if !is_held || (is_edited && was_other()) {
                plan.put.push(wanted.clone());
                plan.found.extend(self.namesakes(actual, wanted).cloned());
            }
        }
        for former in stated {
            let is_in = |items| self.namesakes(items, former).next().is_some();
            let key = self.key_of(former);
            if is_in(actual) && !is_in(desired) && !plan.remove.contains(&key) {
                plan.remove.push(key);
                plan.found.extend(self.namesakes(actual, former).cloned());
            }
        }
        plan
    }

    /// The `items` that have the key of `item`, which a server may have respelt.
    fn namesakes<'a>(
        &'a self,
        items: &'a [Value],
        item: &'a Value,
    ) -> impl Iterator<Item = &'a Value> {
        let likeness = Likeness {
            text: Text::Any,
            ..Likeness::USUAL
        };
        items.iter().filter(move |other| {
            let agrees = |field: &&str| likeness.matches(&item[field], &other[field]);
            self.key.iter().all(agrees)
        })
    }

    fn key_of(&self, item: &Value) -> Value {
        let entry = |field: &&str| Some(((*field).to_owned(), item.get(field)?.clone()));
        Value::Object(self.key.iter().filter_map(entry).collect::<Map<_, _>>())
    }

    fn without_key(&self, item: &Value) -> Value {
        let mut item = item.clone();
        if let Some(fields) = item.as_object_mut() {
            fields.retain(|field, _| !self.key.contains(&field.as_str()));
        }
        item
    }

    /// Removals come first, since an item may not be allowed beside the one that it succeeds.
    fn body(&self, plan: ChangePlan) -> Value {
        let removals = plan.remove.into_iter().map(|key| (key, self.remove));
        let puts = plan.put.into_iter().map(|item| (item, self.put));
        let changes = removals.chain(puts).map(|(mut change, action)| {
            if let Some(fields) = change.as_object_mut() {
                fields.insert(self.action.to_owned(), action.into());
            }
            change
        });
        json!({ self.field: changes.collect::<Vec<_>>() })
    }
}

impl Api<'_> {
    /// Sends all of `plan` in one call.
    pub(crate) async fn send_changes(
        &self,
        id: &str,
        changes: ChangeList,
        plan: ChangePlan,
    ) -> Result<Change, CloudError> {
        let path = fill(&changes.operation.path.to_string(), self.parents, Some(id))?;
        let request = changes.operation.carrying(path, changes.body(plan));
        self.call(request).await.map(|_| Change::Sent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIGNS: ChangeList = ChangeList::new(
        Operation::patch("roads/{id}"),
        "signs",
        &["at"],
        ["do", "SET", "DROP"],
    );

    fn sent(desired: Value, stated: Value, actual: Value, is_edited: bool) -> Value {
        let plan = SIGNS.plan(Likeness::USUAL, [&desired, &stated, &actual], is_edited);
        SIGNS.body(plan)["signs"].take()
    }

    #[test]
    fn an_item_that_was_never_stated_stays() {
        let ours = json!({"at": "a", "text": "stop"});
        let actual = json!([{"at": "a", "text": "stop", "lit": false}, {"at": "b"}]);
        assert_eq!(sent(json!([ours]), json!([ours]), actual, false), json!([]));
    }

    #[test]
    fn a_key_that_the_server_has_respelt_is_no_difference() {
        let ours = json!([{"at": "A", "text": "stop"}]);
        let actual = json!([{"at": "a", "text": "stop"}]);
        assert_eq!(sent(ours.clone(), ours, actual, false), json!([]));
    }

    #[test]
    fn a_changed_item_is_replaced_and_a_dropped_one_is_removed_by_its_key() {
        let new = json!({"at": "a", "text": "go"});
        let old = json!([{"at": "a", "text": "stop"}, {"at": "B", "text": "slow"}]);
        let actual = json!([old[0], {"at": "b", "text": "changed by another"}, {"at": "c"}]);
        assert_eq!(
            sent(json!([new]), json!([old[0], old[1], new]), actual, true),
            json!([{"at": "B", "do": "DROP"}, {"at": "a", "text": "go", "do": "SET"}])
        );
    }

    #[test]
    fn an_item_that_has_lost_a_part_is_put_once() {
        let (old, new) = (json!({"at": "a", "lit": true}), json!({"at": "a"}));
        let changes = |is_edited| sent(json!([new]), json!([old, new]), json!([old]), is_edited);
        assert_eq!(changes(true), json!([{"at": "a", "do": "SET"}]));
        assert_eq!(changes(false), json!([]));
    }
}
