//! What one pass finds out about the fields, and what it does about them.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value};

use super::change::FieldChange;
use super::repeats::{MOST_REPEATS, Repeats, Write};
use super::shown::{Shown, abridged};
use super::tracker::{Tracker, key_of};
use crate::cloud::{CloudError, Request, Response, Sensitive};
use crate::error::{Error, Result};
use crate::likeness::{Keys, Likeness};
use crate::rest::Items;
use crate::stated::{Progress, Stated};

#[derive(Default)]
pub(super) struct State {
    /// By key of `spec.resource`.
    verdicts: BTreeMap<&'static str, Verdict>,
    /// What the step under way is about to mend.
    differences: Vec<Difference>,
    /// That mending as a whole.
    mending: Option<Write>,
    /// The requests of that step which the cloud has accepted.
    accepted: Vec<Write>,
    repeats: Repeats,
    claims: Vec<&'static str>,
    /// The IDs in the replies to the hook's step, once that has begun.
    made: Option<Vec<String>>,
    /// What the spec has in lists that others add to.
    given: Vec<String>,
    updated: Vec<FieldChange>,
    mismatches: Vec<FieldChange>,
}

/// Where a field stands after a pass. Of the verdicts on one key, the last variant wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Agrees,
    Hidden,
    Sent,
    Differs,
}

struct Difference {
    change: FieldChange,
    is_only_order: bool,
}

/// What a pass's update steps leave behind.
pub(crate) struct Outcome {
    pub stated: Option<Stated>,
    pub repeats: Repeats,
    /// A write has been sent again because the last one showed no effect.
    pub has_repeated: bool,
    /// The fields that have been sent.
    pub updated: Vec<FieldChange>,
    /// The differences that no update can mend.
    pub mismatches: Vec<FieldChange>,
}

impl Tracker {
    /// Carries on counting where the last pass stopped.
    pub fn recall(&self, repeats: Repeats) {
        self.state.lock().repeats = repeats;
    }

    /// The keys that the building of a create has claimed.
    pub fn claims(&self) -> Vec<&'static str> {
        self.state.lock().claims.clone()
    }

    /// `is_whole` says that no step has failed, so that every field has had its turn.
    pub fn outcome(&self, is_whole: bool) -> Outcome {
        let state = &mut *self.state.lock();
        let mut stated = self.stated.clone();
        if let Some(stated) = &mut stated {
            stated.add_made(std::mem::take(&mut state.given));
            stated.add_made(state.made.take().unwrap_or_default());
            self.attempts.lock().store_in(stated);
            for key in stated.unconfirmed() {
                if is_whole && !state.verdicts.contains_key(key.as_str()) {
                    stated.confirm(&key, &self.spec);
                }
            }
            for (key, verdict) in &state.verdicts {
                match verdict {
                    Verdict::Agrees => stated.confirm(key, &self.spec),
                    Verdict::Hidden => stated.hide(key, &self.spec),
                    Verdict::Sent => stated.sent(key),
                    Verdict::Differs => {}
                }
            }
        }
        Outcome {
            stated,
            repeats: state.repeats.for_next_pass(),
            has_repeated: state.repeats.has_repeated(),
            updated: std::mem::take(&mut state.updated),
            mismatches: std::mem::take(&mut state.mismatches),
        }
    }

    // What the pass finds

    pub(super) fn claim(&self, path: &'static str) {
        self.state.lock().claims.push(key_of(path));
    }

    pub(super) fn agree(&self, path: &'static str) {
        self.state.lock().judge(path, Verdict::Agrees);
    }

    /// Notes that there is more to do about the field.
    pub(super) fn keep_open(&self, path: &'static str) {
        self.state.lock().judge(path, Verdict::Differs);
    }

    pub(super) fn differ(&self, path: &'static str, desired: &Shown, actual: &Shown) {
        self.state.lock().differences.push(Difference {
            change: FieldChange::new(path, desired, actual),
            is_only_order: desired.value.is_array()
                && Likeness::USUAL.matches(&desired.value, &actual.value),
        });
    }

    /// [`Self::differ`] for the items of a field that are to come, and those that are to go.
    pub(super) fn differ_in_items(&self, path: &'static str, missing: &Shown, surplus: &Shown) {
        let mut change = FieldChange::new(path, missing, surplus);
        change.is_of_items = true;
        self.state.lock().differences.push(Difference {
            change,
            is_only_order: false,
        });
    }

    pub(super) fn excuse(&self, path: &'static str) {
        self.state
            .lock()
            .differences
            .retain(|it| it.change.field != path);
    }

    /// Notes that the value of a Secret is about to be sent for the field at `path`.
    pub fn resend(&self, path: &'static str, secret: &Sensitive) {
        let secret = Shown::of(secret);
        self.differ(path, &secret, &secret);
    }

    pub(super) fn mismatch(&self, path: &'static str, desired: &Shown, actual: &Shown) {
        if !self.is_ignored(path) {
            let change = FieldChange::new(path, desired, actual);
            self.state.lock().mismatches.push(change);
        }
    }

    /// [`Self::mismatch`] for a field whose action is not sent, or cannot mend it.
    pub(super) fn mismatch_of_action(&self, path: &'static str, desired: &Shown, actual: &Shown) {
        let mut change = FieldChange::new(path, desired, actual);
        change.is_editable = true;
        self.state.lock().mismatches.push(change);
    }

    /// Whether the step under way has found a field to differ.
    pub fn has_differences(&self) -> bool {
        !self.state.lock().differences.is_empty()
    }

    // What the pass does

    /// Whether the update `body` has nothing but values that the cloud has been sent, and that the
    /// `reply` does not show. If so, that settles them. `created` gives the body of the create.
    pub fn is_hidden(&self, body: &Value, reply: &Value, created: impl FnOnce() -> Value) -> bool {
        let (Some(stated), Some(body)) = (&self.stated, body.as_object()) else {
            return false;
        };
        let keys = Keys::Shown;
        let is_unshown = |(key, value): (&String, &Value)| {
            let agrees = |shown| {
                Likeness {
                    keys,
                    ..Likeness::USUAL
                }
                .matches(value, shown)
            };
            let differs = |shown| !Likeness::USUAL.matches(value, shown);
            reply
                .get(key)
                .is_none_or(|shown| agrees(shown) && differs(shown))
        };
        let paths: Vec<_> = self
            .state
            .lock()
            .differences
            .iter()
            .map(|it| it.change.field)
            .collect();
        let was_sent = |path: &&'static str| match self.progress(path) {
            Some(progress) => progress != Progress::Edited,
            None => stated.is_hidden(key_of(path)),
        };
        if paths.len() != body.len() || !paths.iter().all(was_sent) || !body.iter().all(is_unshown)
        {
            return false;
        }
        let is_new = |path: &&'static str| self.progress(path) == Some(Progress::Creating);
        let lacks_one = |created: Value| body.keys().any(|key| created.get(key).is_none());
        if paths.iter().any(is_new) && lacks_one(created()) {
            return false;
        }
        self.state.lock().close(Verdict::Hidden);
        true
    }

    /// Fails if mending the differences of the step under way has been tried often enough.
    pub fn admit_step(&self) -> Result<()> {
        let state = &mut *self.state.lock();
        let asked = state
            .differences
            .iter()
            .map(|it| (it.change.field, &it.change.new));
        let write = Write::of(&asked.collect::<Vec<_>>());
        if state.differences.is_empty() || state.repeats.allows(write) {
            state.mending = Some(write);
            return Ok(());
        }
        let lines = state.differences.iter().map(Difference::to_string);
        Err(Error::transient(lines.collect::<Vec<_>>().join("\n")))
    }

    /// Whether the step that was just admitted has been accepted before, to no effect.
    pub fn is_repeating(&self) -> bool {
        let state = self.state.lock();
        state
            .mending
            .is_some_and(|write| state.repeats.was_accepted(write))
    }

    /// [`Self::admit_step`] for one request, which is all that is known of code that does not use fields.
    pub fn admit_request(&self, request: &Request) -> Result<Write, CloudError> {
        let Request {
            method,
            path,
            query,
            body,
            headers,
            ..
        } = request;
        let write = Write::of(&(method, path, query, body, headers));
        if self.state.lock().repeats.allows(write) {
            return Ok(write);
        }
        let fields = body.as_ref().map(unwrapped).and_then(Value::as_object);
        let names =
            fields.map(|fields| Vec::from_iter(fields.keys().map(String::as_str)).join(", "));
        let fields = names.map(|names| format!(" with {names}"));
        Err(CloudError::not_sent(format!(
            "{method} {path}{} was accepted {MOST_REPEATS} times and is still called for. It is not \
             sent again until the spec changes",
            fields.unwrap_or_default()
        )))
    }

    /// From here on, whatever a request makes belongs to the object.
    pub fn begin_hook(&self) {
        self.state.lock().made = Some(Vec::new());
    }

    pub(super) fn note_given(&self, items: &[String]) {
        self.state.lock().given.extend_from_slice(items);
    }

    pub fn note_accepted(&self, request: Write, reply: &Response) {
        let state = &mut *self.state.lock();
        state.accepted.push(request);
        if let (Some(made), Ok(body)) = (&mut state.made, reply.json::<Value>()) {
            made.extend(Items::id_of(unwrapped(&body)));
        }
    }

    /// Counts what the step under way has had accepted, even if it fails. Other steps may need a
    /// request again after a later one has failed, or make one only in order to read.
    pub(super) fn count_accepted(&self) {
        let state = &mut *self.state.lock();
        for request in std::mem::take(&mut state.accepted) {
            state.repeats.accepted(request);
        }
    }

    /// Ends the step under way, which has done all that it set out to do if `is_sent`.
    pub fn end_step(&self, is_sent: bool) {
        let state = &mut *self.state.lock();
        let (mending, accepted) = (state.mending.take(), std::mem::take(&mut state.accepted));
        if !is_sent {
            return state.close(Verdict::Differs);
        }
        for write in accepted.into_iter().chain(mending) {
            state.repeats.accepted(write);
        }
        for Difference { change, .. } in std::mem::take(&mut state.differences) {
            let path = change.field;
            state.updated.push(change);
            // One that is ignored gets no second try.
            let is_done = self.is_ignored(path);
            state.judge(
                path,
                if is_done {
                    Verdict::Agrees
                } else {
                    Verdict::Sent
                },
            );
        }
    }
}

impl State {
    fn judge(&mut self, path: &'static str, verdict: Verdict) {
        let so_far = self.verdicts.entry(key_of(path)).or_insert(verdict);
        *so_far = verdict.max(*so_far);
    }

    fn close(&mut self, verdict: Verdict) {
        for difference in std::mem::take(&mut self.differences) {
            self.judge(difference.change.field, verdict);
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FieldChange {
            field, old, new, ..
        } = &self.change;
        let (desired, actual) = (abridged(new), abridged(old));
        write!(
            f,
            "{field} was sent as {desired} and came back as {actual}, {MOST_REPEATS} times. It is \
             not sent again until the spec changes"
        )?;
        if self.is_only_order {
            f.write_str(". If the order means nothing, set `ordered = false` for it in orc.toml")?;
        }
        Ok(())
    }
}

/// A body without its envelopes.
fn unwrapped(body: &Value) -> &Value {
    match Vec::from_iter(body.as_object().into_iter().flat_map(Map::values))[..] {
        [inner] if inner.is_object() => unwrapped(inner),
        _ => body,
    }
}
