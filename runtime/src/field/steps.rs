//! The fields that are changed by calls of their own.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Field;
use super::shown::Shown;
use super::tracker::Stance;
use crate::error::{Error, Poll, Result};
use crate::rest::{Change, ChangeList, Items};
use crate::stated::Progress;

impl Field<'_> {
    /// Makes the tags of the resource `id` those that are `desired`, with `PUT <item>/tags`.
    pub async fn sync_tags(
        self,
        id: &str,
        desired: &[String],
        actual: &[String],
    ) -> Result<Change> {
        if !self.differs(&desired, &actual) {
            return Ok(Change::None);
        }
        let send = async { Ok(self.cx.api().replace_tags(id, desired, actual).await?) };
        self.step(send).await
    }

    /// Adds the `desired` items that the resource `id` lacks, and removes its other `actual` ones.
    ///
    /// An item that another object manages is spared.
    pub async fn sync_items(
        self,
        id: &str,
        calls: Items,
        desired: &impl Serialize,
        actual: &impl Serialize,
    ) -> Result<Change> {
        self.sync_own_items(id, calls, desired, &(), actual).await
    }

    /// [`sync_items`](Self::sync_items) for `calls` that may [keep others](Items::keep_others). They
    /// still remove what the spec has `stated`, as made from [`Self::as_stated`].
    pub async fn sync_own_items(
        self,
        id: &str,
        calls: Items,
        desired: &impl Serialize,
        stated: &impl Serialize,
        actual: &impl Serialize,
    ) -> Result<Change> {
        let values = [Shown::of(desired), Shown::of(stated), Shown::of(actual)];
        self.follow(id, calls, values).await
    }

    /// Puts the `desired` items that the resource `id` lacks or has in another form, and removes
    /// those that are only `stated`, as made from [`Self::as_stated`]. Its other items stay.
    pub async fn sync_changes(
        self,
        id: &str,
        changes: ChangeList,
        desired: &impl Serialize,
        stated: &impl Serialize,
        actual: &impl Serialize,
    ) -> Result<Change> {
        let values = [Shown::of(desired), Shown::of(stated), Shown::of(actual)];
        let values = values.each_ref().map(|it| &it.value);
        let (fields, plan) = (
            &self.cx.fields,
            changes.plan(self.likeness, values, self.is_edited()),
        );
        if self.stance() == Stance::Foreign || plan.is_empty() {
            fields.agree(self.path);
            return Ok(Change::None);
        }
        let [mut put, found] = [&plan.put, &plan.found].map(Shown::of);
        put.is_secret = Shown::of(desired).is_secret;
        fields.differ_in_items(self.path, &put, &found);
        let send = async { Ok(self.cx.api().send_changes(id, changes, plan).await?) };
        self.step(send).await
    }

    /// Removes all items of the resource `id`, which is about to be deleted. Those of a field that
    /// is not the object's stay, unless it has `managedOptions.cascade`.
    pub async fn clear_items(self, id: &str, calls: Items, actual: &impl Serialize) -> Result<()> {
        if self.is_ours() || self.cx.fields.options.cascade == Some(true) {
            self.cx.api().sync_items(id, calls, &(), actual).await?;
        }
        Ok(())
    }

    /// The spec as it would be if this field still had all the items that it has had, as far as
    /// their removal has not been seen through.
    pub fn as_stated<S: DeserializeOwned>(self) -> Option<S> {
        serde_json::from_value(self.cx.fields.with_former(self.path)?).ok()
    }

    async fn follow(self, id: &str, calls: Items, values: [Shown; 3]) -> Result<Change> {
        let (fields, is_secret) = (&self.cx.fields, values[0].is_secret);
        let [desired, stated, actual] = values.each_ref().map(|it| &it.value);
        let mut plan = calls.plan(self.likeness, desired, stated, actual);
        let undecided = self.spare_neighbours(id, calls, &mut plan.surplus);
        if self.stance() == Stance::Foreign || plan.is_empty() {
            fields.agree(self.path);
            return Ok(Change::None);
        }
        // Surplus items have IDs of the server's, which would make each try look like a new one.
        let [mut missing, going] = [&plan.missing, &plan.going(actual)].map(Shown::of);
        missing.is_secret = is_secret;
        fields.differ_in_items(self.path, &missing, &going);
        // Nothing uses a new resource yet, and it must not look complete while it has defaults.
        plan.removes_first |= fields.progress(self.path) == Some(Progress::Creating);
        if undecided {
            plan.surplus.clear();
        }
        let send = async {
            let change = self.cx.api().follow_plan(id, calls, plan).await?;
            let path = self.path;
            let message = format!("Waiting for another object to finish adding to {path}");
            match undecided {
                true => Err(Error::waiting(message, Poll::Soon)),
                false => Ok(change),
            }
        };
        self.step(send).await
    }

    /// Takes other objects' resources out of `surplus`. Returns whether any of the rest may be one
    /// whose ID its object has yet to learn.
    fn spare_neighbours(self, id: &str, calls: Items, surplus: &mut Vec<Value>) -> bool {
        let Some(neighbours) = self.cx.neighbours.as_ref().filter(|_| !surplus.is_empty()) else {
            return false;
        };
        let path = calls.collection_path();
        // In this order, since each object goes from creating to owning.
        let is_creating = neighbours.is_creating(&path, id);
        surplus.retain(|item| Items::id_of(item).is_none_or(|id| !neighbours.owns(&path, &id)));
        is_creating && !surplus.is_empty()
    }

    async fn step(self, send: impl Future<Output = Result<Change>>) -> Result<Change> {
        let fields = &self.cx.fields;
        let result = match fields.admit_step() {
            Ok(()) => send.await,
            Err(error) => Err(error),
        };
        fields.count_accepted();
        fields.end_step(matches!(result, Ok(Change::Sent)));
        result
    }
}
