//! What an object's spec has stated, and how far the cloud has followed.
//!
//! A spec alone cannot tell a field that was removed, which has to be undone, from one that it
//! never had, which is someone else's. This record can. It is kept in `status.stated`.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cluster::Key;
use crate::dependency::Dependency;
use crate::reference::{Reference, is_inside};
use crate::watching::Seen;

/// The most IDs that are kept of what hooks have made.
const MOST_MADE: usize = 256;
/// Enough for the name of any object, as JSON.
const LONGEST_ORIGIN: usize = 256;

/// Each key of `progress` and `hidden` is a key of `spec.resource`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Stated {
    /// The last generation of the spec that has been taken in.
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<i64>,
    /// `spec.resource`, and whatever earlier ones had that has not been undone yet.
    #[serde(skip_serializing_if = "Map::is_empty")]
    resource: Map<String, Value>,
    /// The `spec.import` that found the resource.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub import: Value,
    /// The fields that have not been seen in the cloud as the spec has them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    progress: BTreeMap<String, Progress>,
    /// Those of them that an edit has changed, which is more than to differ from a new resource.
    /// Each has the value from before, if that is short.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    revised: BTreeMap<String, String>,
    /// The actions that are under way or have had no effect, by the path of their field.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, Attempt>,
    /// The fields that the cloud has been sent, and does not show.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hidden: BTreeSet<String>,
    /// The `ignoreFields` of the last spec.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
    /// The IDs of the latest resources that a hook's step has made. They are no stranger's children.
    /// It also has the items that the object has put into a list that others add to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    made: Vec<String>,
    /// The resourceVersion of each Secret whose value the cloud has, by the path of its reference.
    /// Unlike a hash, it tells nothing of the value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub secret_versions: BTreeMap<String, u64>,
    /// The fields whose values come from other objects.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub taken: BTreeMap<String, Taken>,
    /// The resource is being deleted for the sake of such a value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_replaced: bool,
    /// The immutable fields, as a create has them, in which `prepare_create` overruled the spec.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub prepared: BTreeSet<String>,
    /// The resource has been seen gone, and only the hooks' clean-up is left. Whatever has its ID
    /// by now is someone else's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_gone: bool,
    /// The resource was taken over, so a name that the spec leaves out is not the object's name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_adopted: bool,
    /// The object comes from a backup, so what it owned may have lost its owner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_restored: bool,
    /// The digest of the open create's request, if others with the same one need not wait for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// Only stored here. A pass keeps it apart, since an object has it before it has a resource.
    #[serde(skip_serializing_if = "Seen::is_empty")]
    pub watched: Seen,
}

/// A value that other objects have given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Taken {
    pub value: Value,
    /// Those objects as `Kind/name`, if the resource is deleted ahead of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
}

/// How far a field's value has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Progress {
    /// The resource was created with it, if a create takes it.
    Creating,
    /// It has changed, or is gone from the spec, and no update has been accepted since.
    Edited,
    /// An update has been accepted.
    Sent,
}

/// An action on one field.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    /// The value that it leads to, as replies show it.
    pub to: Value,
    pub stage: Stage,
    /// How often it has been sent, as far as the cloud may have had it.
    pub tries: u8,
    /// When it reached its stage.
    pub at: Timestamp,
    /// The generation of the spec that asked for it.
    pub generation: Option<i64>,
}

/// How far an action has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It is about to be sent, or was sent by a manager that then died.
    Planned,
    /// It has been sent, and the reply was lost.
    Unanswered,
    Accepted,
    /// Its confirmation has been accepted too.
    Confirmed,
}

impl Taken {
    /// The references of `referrer` to the sources, whether or not its spec still has them.
    pub fn references(&self, referrer: &Key, dependencies: &[Dependency]) -> Vec<Reference> {
        let reference = |source: &String| {
            let mut givers = dependencies.iter().filter(|it| it.gives.is_some());
            givers.find_map(|it| Some(Reference::new(referrer, it, it.unqualified(source)?)))
        };
        self.sources.iter().filter_map(reference).collect()
    }
}

impl Stated {
    /// The record of an object whose whole `spec` has come as far as `progress`, or all the way.
    pub fn of(spec: &Value, generation: Option<i64>, progress: Option<Progress>) -> Self {
        let resource = spec["resource"].as_object().cloned().unwrap_or_default();
        let each = |key: &String| Some((key.clone(), progress?));
        Self {
            generation,
            progress: resource.keys().filter_map(each).collect(),
            resource,
            import: spec["import"].clone(),
            ignored: ignored_by(spec),
            ..Self::default()
        }
    }

    /// Takes in the `spec.resource` of `generation`, and marks what has changed.
    pub fn take_in(&mut self, resource: &Value, generation: Option<i64>) {
        if std::mem::replace(&mut self.generation, generation) == generation {
            return;
        }
        let stated = resource.as_object().into_iter().flat_map(Map::keys);
        let keys: BTreeSet<_> = stated.chain(self.resource.keys()).cloned().collect();
        for key in keys {
            if *self.resource.entry(&key).or_insert(Value::Null) != resource[&key] {
                self.revise(&key, &resource[&key]);
            }
        }
        // An edit that is taken back before it has had an action is no edit.
        let has_action = |key: &str| self.actions.keys().any(|path| is_inside(path, key));
        let is_back =
            |key: &str, origin: &str| origin.parse().is_ok_and(|it: Value| it == resource[key]);
        (self.revised).retain(|key, origin| has_action(key) || !is_back(key, origin));
    }

    fn revise(&mut self, key: &str, now: &Value) {
        let kept = self.resource.entry(key).or_insert(Value::Null);
        let origin = Some(kept.to_string()).filter(|it| it.len() <= LONGEST_ORIGIN);
        (self.revised.entry(key.to_owned())).or_insert(origin.unwrap_or_default());
        unite(kept, now);
        self.progress.insert(key.to_owned(), Progress::Edited);
    }

    /// Takes in what other objects give for `key`. A new value counts as an edit.
    pub fn take_value(&mut self, key: &str, now: Taken) {
        if self.taken.get(key).is_some_and(|it| it.value != now.value) {
            self.revise(key, &now.value);
        }
        self.taken.insert(key.to_owned(), now);
    }

    /// Forgets the fields that were being ignored and that `spec` lacks. They are not to be undone,
    /// even if `spec` has stopped ignoring them.
    pub fn forget_ignored(&mut self, spec: &Value) {
        for key in std::mem::replace(&mut self.ignored, ignored_by(spec)) {
            let is_absent = spec["resource"].get(&key).is_none();
            if is_absent && self.progress(&key) != Some(Progress::Creating) {
                self.confirm(&key, &spec["resource"]);
            }
        }
    }

    /// Counts `key` as stated by the create, so that what the server put there is undone.
    pub fn claim(&mut self, key: &str) {
        self.resource.entry(key).or_insert(Value::Array(Vec::new()));
        self.progress.insert(key.to_owned(), Progress::Creating);
    }

    /// All that has been stated and not undone, as a `spec.resource`.
    pub fn resource(&self) -> &Map<String, Value> {
        &self.resource
    }

    pub fn progress(&self, key: &str) -> Option<Progress> {
        self.progress.get(key).copied()
    }

    pub fn generation(&self) -> Option<i64> {
        self.generation
    }

    pub fn is_revised(&self, key: &str) -> bool {
        self.revised.contains_key(key)
    }

    /// The keys that have some way to go.
    pub fn unconfirmed(&self) -> Vec<String> {
        self.progress.keys().cloned().collect()
    }

    /// Whether there are any.
    pub fn is_unconfirmed(&self) -> bool {
        !self.progress.is_empty()
    }

    pub fn made(&self) -> &[String] {
        &self.made
    }

    pub fn add_made(&mut self, ids: Vec<String>) {
        self.made.retain(|id| !ids.contains(id));
        self.made.extend(ids);
        self.made.drain(..self.made.len().saturating_sub(MOST_MADE));
    }

    pub fn is_hidden(&self, key: &str) -> bool {
        self.hidden.contains(key)
    }

    /// Notes that an update of `key` has been accepted.
    pub fn sent(&mut self, key: &str) {
        if let Some(progress) = self.progress.get_mut(key) {
            *progress = Progress::Sent;
        }
    }

    /// Notes that nothing is left to do about `key` of the spec's `resource`.
    pub fn confirm(&mut self, key: &str, resource: &Value) {
        self.progress.remove(key);
        self.revised.remove(key);
        self.hidden.remove(key);
        match resource.get(key) {
            Some(value) => self.resource.insert(key.to_owned(), value.clone()),
            None => self.resource.remove(key),
        };
    }

    /// [`Self::confirm`] for a value that has been sent and cannot be seen.
    pub fn hide(&mut self, key: &str, resource: &Value) {
        self.confirm(key, resource);
        self.hidden.insert(key.to_owned());
    }
}

fn ignored_by(spec: &Value) -> Vec<String> {
    Vec::deserialize(&spec["managedOptions"]["ignoreFields"]).unwrap_or_default()
}

/// Adds `new` to `kept`. An object keeps its other keys, and a list its other items.
fn unite(kept: &mut Value, new: &Value) {
    match (kept, new) {
        (_, Value::Null) => {}
        (Value::Object(kept), Value::Object(new)) => {
            for (key, value) in new {
                unite(kept.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(kept), Value::Array(new)) => {
            let known: BTreeSet<_> = new.iter().map(Value::to_string).collect();
            kept.retain(|item| !known.contains(&item.to_string()));
            kept.extend(new.iter().cloned());
        }
        (kept, new) => *kept = new.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_was_stated_stays_until_it_is_confirmed_gone() {
        let first = json!({"note": "a", "size": 1, "ports": [22, 80], "keys": {"x": 1}});
        let mut stated = Stated::of(&json!({"resource": first}), Some(1), None);
        stated.take_in(
            &json!({"size": 1, "ports": [443], "keys": {"y": 2}}),
            Some(2),
        );
        let last = json!({"size": 1, "ports": [80]});
        stated.take_in(&last, Some(3));

        let all = json!({"note": "a", "size": 1, "ports": [22, 443, 80], "keys": {"x": 1, "y": 2}});
        assert_eq!(json!(stated.resource()), all);
        assert_eq!(stated.unconfirmed(), ["keys", "note", "ports"]);

        stated.sent("ports");
        stated.take_in(&last, Some(3));
        assert_eq!(stated.progress("ports"), Some(Progress::Sent));
        for key in stated.unconfirmed() {
            stated.confirm(&key, &last);
        }
        assert_eq!(json!(stated), json!({"generation": 3, "resource": last}));
    }
}
