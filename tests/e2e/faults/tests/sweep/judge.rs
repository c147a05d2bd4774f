//! Holds the cloud against one variant of a spec.

use serde_json::{Value, json};

use crate::Findings;
use crate::knowledge::VALUES;
use crate::meaning::{Likeness, is_empty, likeness, sorted};
use crate::model::{Field, Source};
use crate::remote::Remote;
use crate::subject::Subject;
use crate::variants::{Style, Variant};

pub struct Judge<'a> {
    subject: &'a Subject<'a>,
    /// The resource of the full spec.
    full: Value,
}

impl<'a> Judge<'a> {
    /// Starts from a settled object with every field, and judges those.
    pub async fn new(subject: &'a Subject<'a>, findings: &mut Findings) -> Self {
        let judge = Self { subject, full: Remote::of(subject).read().await };
        let stored = subject.stored();
        for field in &subject.kind.fields {
            let Some(asked) = judge.wire(field, &stored) else { continue };
            let is_excused =
                VALUES.means_otherwise.reason(&subject.kind.name, &field.name(), "full").is_some();
            match field.read(&judge.full).filter(|_| !is_excused) {
                Some(held) if likeness(&asked, &held) == Likeness::Different => {
                    findings.push(format!(
                        "{} = {asked} (full): Success, but the cloud has {held}",
                        field.name()
                    ));
                }
                Some(_) => {}
                None => subject.stage.note(&format!("not judged: {}", field.name())),
            }
        }
        judge
    }

    /// What `spec` asks of a field, in the API's terms.
    fn wire(&self, field: &Field, spec: &Value) -> Option<Value> {
        let value = spec.pointer(&field.pointer()).filter(|_| field.source != Source::Secret)?;
        Some(field.to_wire(value, &self.subject.family))
    }

    /// What is wrong with `resource`, now that its object has settled. An edit started from `earlier`.
    pub async fn settled(
        &self,
        variant: &Variant,
        earlier: Option<&Value>,
        resource: &Value,
    ) -> Option<String> {
        let (kind, top, style) = (&self.subject.kind.name, variant.top, variant.style.name());
        let is_shown = top.read(&self.full).is_some();
        let held = top.read(resource).or(is_shown.then_some(Value::Null))?;
        if VALUES.means_otherwise.reason(kind, &variant.name, style).is_some() {
            return None;
        }
        let (asked, old) =
            (self.wire(top, &self.subject.stored()), earlier.and_then(|it| self.wire(top, it)));
        if variant.value.is_none()
            && asked != old
            && old.as_ref().is_some_and(|old| remains(variant, old, &held))
        {
            if top.keeps && VALUES.kept.reason(kind, &variant.name, style).is_some() {
                return None;
            }
            let stays = format!("Success, but the cloud still has {held}");
            return match top.update_wire {
                Some(_) => Some(format!(
                    "{stays}, and the server takes {}",
                    self.way_to_clear(variant, earlier).await?
                )),
                None => Some(stays),
            };
        }
        let asked = asked?;
        match self.compare(variant, &asked, old.as_ref(), &held) {
            Likeness::Same => None,
            Likeness::Different => Some(format!("Success, but the cloud has {held}")),
            // The spelling is the server's own, unless it stores ours when it is sent.
            Likeness::Respelt => {
                let remote = Remote::of(self.subject);
                remote.write(top, asked).await?;
                let now = remote.shown(top).await;
                (sorted(&now) != sorted(&held)).then(|| {
                    format!("Success, but the cloud has {held}, and stores {now} when that is sent")
                })
            }
        }
    }

    /// Whether the cloud holds what the variant asks for, in any spelling.
    pub async fn holds(&self, variant: &Variant, earlier: Option<&Value>) -> bool {
        let (top, held) = (variant.top, Remote::of(self.subject).shown(variant.top).await);
        let old = earlier.and_then(|it| self.wire(top, it));
        match self.wire(top, &self.subject.stored()) {
            Some(asked) => {
                self.compare(variant, &asked, old.as_ref(), &held) != Likeness::Different
            }
            None => !old.is_some_and(|old| remains(variant, &old, &held)),
        }
    }

    fn compare(
        &self,
        variant: &Variant,
        asked: &Value,
        old: Option<&Value>,
        held: &Value,
    ) -> Likeness {
        let is_ordered =
            VALUES.ordered.contains(&format!("{}.{}", self.subject.kind.name, variant.top.name()));
        let in_order = match (asked, held) {
            (Value::Array(asked), Value::Array(held)) if is_ordered => asked
                .iter()
                .zip(held)
                .all(|(asked, held)| likeness(asked, held) != Likeness::Different),
            _ => true,
        };
        let Some(entries) = asked.as_object().filter(|_| variant.top.fields.is_empty()) else {
            return if in_order { likeness(asked, held) } else { Likeness::Different };
        };
        // A map may have keys that the server adds, but none that the spec has dropped.
        let dropped = old.and_then(Value::as_object).into_iter().flat_map(|old| old.keys());
        let lingers =
            dropped.filter(|key| !entries.contains_key(*key)).any(|key| held.get(key).is_some());
        if lingers || entries.keys().any(|key| held.get(key).is_none()) {
            return Likeness::Different;
        }
        if entries.is_empty() { Likeness::Same } else { likeness(asked, held) }
    }

    /// A value with which an update undoes what the variant removes or empties, if the server has one.
    pub async fn way_to_clear(&self, variant: &Variant, earlier: Option<&Value>) -> Option<Value> {
        let (top, remote) = (variant.top, Remote::of(self.subject));
        let old = self.wire(top, earlier?)?;
        let empty = match old {
            Value::Array(_) => json!([]),
            Value::Object(_) => json!({}),
            _ => json!(""),
        };
        let candidates = match variant.style {
            Style::RemovedInside => Vec::from_iter(self.wire(top, &self.subject.stored())),
            Style::Removed | Style::Empty if variant.name == top.name() => {
                [Value::Null, empty].into_iter().chain(top.removed_value.clone()).collect()
            }
            _ => Vec::new(),
        };
        for candidate in candidates {
            let reply = remote.write(top, candidate.clone()).await?;
            if reply.status < 300 && !remains(variant, &old, &remote.shown(top).await) {
                return Some(candidate);
            }
        }
        None
    }
}

/// Whether the cloud still holds the `old` value of the variant's outermost field, or any part of a removed one.
fn remains(variant: &Variant, old: &Value, held: &Value) -> bool {
    let is_like = |old, held| likeness(old, held) != Likeness::Different;
    match (old, held) {
        _ if is_empty(held) => false,
        _ if variant.style == Style::RemovedInside => is_like(old, held),
        (Value::Array(old), Value::Array(held)) => {
            old.iter().any(|old| held.iter().any(|held| is_like(old, held)))
        }
        (Value::Object(old), Value::Object(held)) => {
            old.iter().any(|(key, old)| held.get(key).is_some_and(|held| is_like(old, held)))
        }
        _ => is_like(old, held),
    }
}
