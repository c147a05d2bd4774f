//! Sees an action through: sends it once, waits for it, confirms it, and notices if it did nothing.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::Field;
use super::change::FieldChange;
use super::shown::Shown;
use super::tracker::Stance;
use crate::cloud::Outcome;
use crate::error::{Error, Poll, Problem, Result};
use crate::field_path::FieldPath;
use crate::rest::{Action, ActionCall, Change, Standing};
use crate::stated::{Attempt, Stage};

/// How long a resource is given to show that it is at work on an action.
const TO_BEGIN: Duration = Duration::from_secs(10);
/// How long the action itself is given, if no reply tells whether it is still running.
const TO_FINISH: Duration = Duration::from_secs(300);
/// How often an action is sent whose reply is lost, and that shows no effect.
const MOST_TRIES: u8 = 3;

impl Field<'_> {
    /// Sends `action` if the resource `id` has `actual` and not `desired`, and follows it over the
    /// next passes. A field that the spec lacks keeps its value.
    ///
    /// `desired` may be the wait for a reference, which counts only if the action is called for. An
    /// action that is accepted and has no effect is not sent again until the spec changes.
    pub async fn act(
        self,
        action: &Action,
        id: &str,
        desired: Result<impl Serialize>,
        actual: &impl Serialize,
    ) -> Result<Change> {
        let desired = desired.map(|it| (Shown::of(&it).value, None));
        Run::new(self, action, id, actual).go(desired).await
    }

    /// [`act`](Self::act) for a value that replies spell otherwise: `desired` has it as it is sent,
    /// and as it is shown.
    pub async fn act_shown_as(
        self,
        action: &Action,
        id: &str,
        desired: Result<(String, String)>,
        actual: &impl Serialize,
    ) -> Result<Change> {
        let desired = desired.map(|(sent, shown)| (sent.into(), Some(shown.into())));
        Run::new(self, action, id, actual).go(desired).await
    }
}

/// One pass's go at one action.
struct Run<'a> {
    field: Field<'a>,
    action: &'a Action,
    id: &'a str,
    actual: Shown,
}

/// What the spec asks for.
struct Wish {
    call: ActionCall,
    sent: Value,
    shown: Shown,
}

impl<'a> Run<'a> {
    fn new(field: Field<'a>, action: &'a Action, id: &'a str, actual: &impl Serialize) -> Self {
        let actual = Shown::of(actual);
        Self {
            field,
            action,
            id,
            actual,
        }
    }

    async fn go(self, desired: Result<(Value, Option<Value>)>) -> Result<Change> {
        let (fields, path) = (&self.field.cx.fields, self.field.path);
        let result = self.decide(desired).await;
        match result {
            Ok(Change::None) => {
                fields.note_attempt(path, None);
                fields.agree(path);
            }
            _ => fields.keep_open(path),
        }
        result
    }

    async fn decide(&self, desired: Result<(Value, Option<Value>)>) -> Result<Change> {
        let attempt = self.field.cx.fields.attempt(self.field.path);
        // What has been begun is seen through, whatever the spec says by now.
        if let Some(attempt) = attempt
            && let Some(change) = self.follow(attempt).await?
        {
            return Ok(change);
        }
        let Some(wish) = self.wish(desired)? else {
            return Ok(Change::None);
        };
        let generation = self.field.cx.fields.generation();
        let attempt = attempt.filter(|it| it.generation == generation && it.to == wish.shown.value);
        match attempt.map(|it| (it.stage, it.tries)) {
            // What replies lack cannot be judged.
            Some((Stage::Accepted, _)) if self.is_unshown() => Ok(Change::None),
            Some((Stage::Accepted | Stage::Confirmed, _)) => Err(self.give_up(&wish, "accepted")),
            Some((Stage::Unanswered, MOST_TRIES..)) => Err(self.give_up(&wish, "never answered")),
            _ => self.send(&wish, attempt).await,
        }
    }

    /// Waits for `attempt`, or confirms it. `None` if it is over.
    async fn follow(&self, attempt: &Attempt) -> Result<Option<Change>> {
        let (action, fields) = (self.action, &self.field.cx.fields);
        let (standing, has_arrived) = (self.standing().await?, self.has(&attempt.to));
        let is_unsent = attempt.stage == Stage::Planned;
        if let Some((state, call)) = action.confirm
            && standing.state.as_deref() == Some(state)
            && standing.task.is_none()
            && has_arrived
            && attempt.stage != Stage::Confirmed
        {
            self.call(call, &attempt.to).await?;
            self.note(&attempt.to, Stage::Confirmed, attempt.tries);
            return Ok(Some(Change::Sent));
        }
        let patience = match action.is_watchable() {
            true => TO_BEGIN,
            false => TO_FINISH,
        };
        let may_begin = !is_unsent && !has_arrived && fields.since(attempt.at) < patience;
        if may_begin || action.obstacle(&standing).is_some() {
            let message = format!("Waiting for the {} to finish", action.name);
            return Err(Error::waiting(message, Poll::Soon));
        }
        Ok(None)
    }

    /// What the spec asks for, if that calls for the action.
    fn wish(&self, desired: Result<(Value, Option<Value>)>) -> Result<Option<Wish>> {
        let (action, fields, path) = (self.action, &self.field.cx.fields, self.field.path);
        if self.field.stance() == Stance::Foreign {
            return Ok(None);
        }
        let is_on = |switch| FieldPath::new(switch).get(&fields.spec) == Some(&Value::Bool(true));
        let is_asked = action.allowed_by.is_none_or(is_on)
            && (!action.on_edit_only || fields.is_revised(path));
        let is_out_of_sight =
            |error: &Error| (error.cloud()).is_none_or(|it| matches!(it.status(), Some(403 | 404)));
        let (sent, shown) = match desired {
            Ok((Value::Null, _)) => return Ok(None),
            Err(error) if !is_asked && is_out_of_sight(&error) => return Ok(None),
            desired => desired?,
        };
        let Some((call, usual)) = action.call_for(&sent) else {
            return Err(Error::terminal(format!("no call makes {path} {sent}")));
        };
        let shown = Shown::of(&shown.unwrap_or(usual));
        if self.has(&shown.value) || (!is_asked && self.is_unshown()) {
            return Ok(None);
        }
        let numbers = shown.value.as_f64().zip(self.actual.value.as_f64());
        if !is_asked || (action.grows_only && numbers.is_some_and(|(to, from)| to < from)) {
            fields.mismatch_of_action(path, &shown, &self.actual);
            return Ok(None);
        }
        Ok(Some(Wish { call, sent, shown }))
    }

    async fn send(&self, wish: &Wish, attempt: Option<&Attempt>) -> Result<Change> {
        let (action, cx, path) = (self.action, self.field.cx, self.field.path);
        let (name, to) = (action.name, &wish.shown.value);
        if let Some(obstacle) = action.obstacle(&self.standing().await?) {
            let message = format!("Waiting to send the {name}, since the resource is {obstacle}");
            return Err(Error::waiting(message, Poll::Soon));
        }
        if !cx.is_preview() {
            // The state that was read no longer holds once another action has been sent.
            if !cx.fields.take_turn_to_act() {
                let message = format!("Waiting to send the {name} after another action");
                return Err(Error::waiting(message, Poll::Soon));
            }
            // Only this record tells the object's action from someone else's, so it is stored first.
            if action.confirm.is_some() && attempt.is_none() {
                self.note(to, Stage::Planned, 0);
                return Err(Error::waiting(format!("Starting the {name}"), Poll::Now));
            }
        }
        cx.fields.differ(path, &wish.shown, &self.actual);
        let result = self.call(wish.call, &wish.sent).await;
        let tries = attempt.map_or(0, |it| it.tries).saturating_add(1);
        let outcome = result.as_ref().err().map(Error::cloud);
        match outcome.map(|error| error.map(|it| it.outcome())) {
            None => self.note(to, Stage::Accepted, tries),
            Some(Some(Outcome::Unknown)) => self.note(to, Stage::Unanswered, tries),
            Some(_) => {}
        }
        if let Some((_, call)) = action.confirm.filter(|_| cx.is_preview()) {
            self.call(call, to).await?;
        }
        result.map(|()| Change::Sent)
    }

    async fn call(&self, call: ActionCall, value: &Value) -> Result<()> {
        let cx = self.field.cx;
        let result = cx
            .api()
            .send_action(self.id, call, value, &cx.fields.spec)
            .await;
        cx.fields.end_step(result.is_ok());
        Ok(result?)
    }

    /// From the reply that the pass began with, unless that was a listing.
    async fn standing(&self) -> Result<Standing> {
        let cx = self.field.cx;
        let mut reply = cx.last_reply.lock().clone();
        if self.action.is_watchable() && cx.collection.id_of(&reply).as_deref() != Some(self.id) {
            reply = cx.api().get(self.id).await?;
        }
        Ok(self.action.standing(&reply))
    }

    fn has(&self, value: &Value) -> bool {
        let actual = &self.actual.value;
        // The value for which a call is listed is a text, even that of a boolean.
        let is_spelt_so = value
            .as_str()
            .and_then(|it| it.parse().ok())
            .map(Value::Bool)
            .as_ref()
            == Some(actual);
        !actual.is_null() && (self.field.likeness.matches(value, actual) || is_spelt_so)
    }

    fn is_unshown(&self) -> bool {
        self.actual.value.is_null() && self.action.on_edit_only
    }

    fn note(&self, to: &Value, stage: Stage, tries: u8) {
        let fields = &self.field.cx.fields;
        let attempt = Attempt {
            to: to.clone(),
            stage,
            tries,
            at: fields.now(),
            generation: fields.generation(),
        };
        fields.note_attempt(self.field.path, Some(attempt));
    }

    /// `fate` is what the cloud did with the request.
    fn give_up(&self, wish: &Wish, fate: &str) -> Error {
        let cx = self.field.cx;
        let mismatch = FieldChange::new(self.field.path, &wish.shown, &self.actual).as_mismatch();
        let hint = self
            .action
            .hint
            .map(|it| format!(" {it}").replace("{id}", self.id));
        Problem::Unrecoverable(format!(
            "{mismatch}: the {} was {fate}, and had no effect.{} It is not sent again until the \
             spec or the annotation {} changes",
            self.action.name,
            hint.unwrap_or_default(),
            cx.kind.annotation("reconcile-at"),
        ))
        .into()
    }
}
