//! Recognises a list whose items each say what change they make.

use super::{Draft, Topic, places};
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::{Call, Fields, Schema, Type};
use crate::stages::config::Changes;

/// A plain `action` or `operation` is as likely to be what a stored rule does.
const ACTIONS: &[&str] = &["changetype", "changeaction"];
const PUTS: &[&str] = &["upsert", "replace", "set", "put"];
const REMOVALS: &[&str] = &["delete", "remove"];

impl Draft<'_> {
    /// Each such list that replies show. `writes` are all the calls that could be the update.
    pub(super) fn lists_of_changes(&self, writes: &[Call]) -> Vec<(String, Changes)> {
        let shown = self.resource.response.iter().filter(|(_, field)| items(field).is_some());
        shown.filter_map(|(name, _)| Some((name.clone(), changes(name, writes)?))).collect()
    }

    /// Takes the `lists` out of the update, which would otherwise repeat them.
    pub(super) fn send_as_changes(&mut self, lists: Vec<(String, Changes)>) {
        for (name, changes) in lists {
            let resource = &mut *self.resource;
            let updated = resource.update.as_mut().and_then(|it| it.fields.shift_remove(&name));
            if let Some(list) = updated {
                resource
                    .create
                    .fields
                    .entry(name.clone())
                    .or_insert(Schema { required: false, ..list });
            } else if !resource.create.fields.contains_key(&name) {
                continue;
            }
            let text = format!(
                "`{name}` is taken to be changed by a {} of the items that differ, which are told apart by {}",
                changes.verb,
                quoted(&changes.key, "and")
            );
            self.assume(Topic::Setting(format!("fields.{name}.changes")), text);
            self.field(&format!("{name}.{}", changes.action)).drop = Some(true);
            self.field(&name).changes = Some(changes);
        }
    }
}

/// How the list `name` is changed: by the call whose summary names it, or else by the first that takes it.
fn changes(name: &str, writes: &[Call]) -> Option<Changes> {
    let takers = writes
        .iter()
        .filter_map(|call| Some((call, items(places::object(call.body()?)?.get(name)?)?)));
    let (call, item) = takers
        .min_by_key(|(call, _)| !naming::folded(&call.summary).contains(&naming::folded(name)))?;
    let texts = item.iter().filter(|(_, field)| field.required && field.ty == Type::String);
    let (actions, key): (Vec<_>, Vec<_>) =
        texts.partition(|(name, _)| ACTIONS.contains(&naming::folded(name).as_str()));
    let [(action, field)] = actions[..] else { return None };
    let key = Vec::from_iter(key.into_iter().map(|(name, _)| name.clone()));
    let (put, remove) = (value(field, PUTS)?, value(field, REMOVALS)?);
    (!key.is_empty()).then(|| Changes {
        verb: call.method,
        key,
        action: action.clone(),
        put,
        remove,
    })
}

fn items(list: &Schema) -> Option<&Fields> {
    let Type::List(item) = &list.ty else { return None };
    places::object(item)
}

/// The first of `words` that `field` takes, as its `enum` spells it, or as its description does in capitals.
fn value(field: &Schema, words: &[&str]) -> Option<String> {
    let mut values = Vec::from_iter(field.limits.values.iter().filter_map(|it| it.as_str()));
    if values.is_empty() {
        let said = field.description.as_deref()?.split(|it: char| !it.is_alphabetic());
        values.extend(said.filter(|word| word.chars().all(char::is_uppercase)));
    }
    let found =
        words.iter().find_map(|word| values.iter().find(|it| it.eq_ignore_ascii_case(word)));
    found.map(|it| (*it).to_owned())
}
