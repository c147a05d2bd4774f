//! The CRD takes what the server takes, the object settles, and the cloud holds what was asked for.

use std::collections::BTreeMap;

use orc_faults::{Call, Reply};
use serde_json::Value;

use crate::Findings;
use crate::judge::Judge;
use crate::knowledge::VALUES;
use crate::model::{Source, put, text};
use crate::remote::Remote;
use crate::subject::{End, Outcome, Subject, describe, is_refused};
use crate::variants::{self, Variant};

struct Run<'a> {
    subject: &'a Subject<'a>,
    judge: Judge<'a>,
    /// The full spec, from which every variant departs.
    base: Value,
    findings: &'a mut Findings,
    /// What the CRD or the manager refused without asking the server, and in what words.
    refused: Vec<(Variant, String)>,
}

/// How a variant reaches the cloud.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Edit,
    NewObject,
}

pub async fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let mut base = subject.full();
    for name in subject.kind.fields.iter().filter(|field| field.source == Source::Name) {
        // A name that can change differs from the object's, so that its removal shows.
        let value = if name.route.is_some() { name.values.last() } else { name.values.first() };
        put(&mut base, &name.pointer(), value.cloned());
    }
    let creation = subject.create(&base).await.expect("an object with every field").writes;
    let first = Remote::of(subject);
    let judge = Judge::new(subject, findings).await;
    let mut run = Run { subject, judge, base, findings, refused: Vec::new() };

    let mut packs = BTreeMap::<_, Vec<_>>::new();
    for variant in variants::of(subject.kind, &subject.schema, &run.base) {
        let way = if variant.top.route.is_some() { Way::Edit } else { Way::NewObject };
        match subject.refusal(&run.spec(std::slice::from_ref(&variant))).await {
            None => packs.entry((way, variant.style)).or_default().push(variant),
            Some(message) => run.refused.push((variant, format!("the CRD refuses it ({message})"))),
        }
    }
    let mut packs: Vec<_> = packs.into_iter().rev().map(|((way, _), pack)| (way, pack)).collect();
    while let Some((way, pack)) = packs.pop() {
        packs.extend(run.try_pack(way, pack).await);
        // A server may refuse to delete what a variant has made of the resource, such as an enabled domain.
        if way == Way::Edit && packs.last().is_none_or(|(next, _)| *next != way) {
            subject.edit(&run.base).await;
        }
    }
    run.ask_server(&creation, &first.id()).await;
}

impl Run<'_> {
    fn spec(&self, pack: &[Variant]) -> Value {
        let mut spec = self.base.clone();
        pack.iter().for_each(|variant| put(&mut spec, &variant.pointer, variant.value.clone()));
        spec
    }

    fn report(&mut self, variant: &Variant, finding: Option<String>) {
        if let Some(finding) = finding {
            self.subject.stage.note(&format!("FOUND {variant}: {finding}"));
            self.findings.push(format!("{variant}: {finding}"));
        }
    }

    /// Tries variants together. If they do not settle, returns them in smaller packs.
    async fn try_pack(&mut self, way: Way, mut pack: Vec<Variant>) -> Vec<(Way, Vec<Variant>)> {
        let subject = self.subject;
        subject.stage.note(&pack.iter().map(Variant::to_string).collect::<Vec<_>>().join(", "));
        let spec = self.spec(&pack);
        let mut earlier = None;
        let mut outcome = match way {
            Way::NewObject => subject.create(&spec).await,
            Way::Edit => match self.prepare(&pack).await {
                Some(failed) => failed,
                None => {
                    earlier = Some(subject.stored());
                    subject.edit(&spec).await
                }
            },
        };
        if outcome.is_settled() {
            let again = subject.edit(&spec).await;
            let write = again.writes.first().map(describe);
            outcome.end = write.map_or(again.end, End::Endless);
        }
        if outcome.is_settled() {
            let resource = Remote::of(subject).read().await;
            for variant in &pack {
                let finding = self.judge.settled(variant, earlier.as_ref(), &resource).await;
                self.report(variant, finding);
            }
        } else if pack.len() > 1 {
            // The message is only a hint at where to cut.
            let said = outcome.to_string().to_lowercase();
            let is_blamed = |it: &Variant| {
                let value = it.value.as_ref().map(|value| text(value.get(0).unwrap_or(value)));
                said.contains(&it.field.wire.to_lowercase())
                    || value.is_some_and(|value| {
                        value.len() > 3 && said.contains(&value.to_lowercase())
                    })
            };
            let others = match pack.iter().filter(|it| is_blamed(it)).count() {
                blamed if blamed == 0 || blamed == pack.len() => pack.split_off(pack.len() / 2),
                _ => pack.extract_if(.., |it| is_blamed(it)).collect(),
            };
            return vec![(way, pack), (way, others)];
        } else if way == Way::Edit && matches!(outcome.end, End::Invalid(_)) {
            // A rule of the CRD's forbids this change, though a new object may have the value.
            return Vec::from_iter(pack[0].value.is_some().then_some((Way::NewObject, pack)));
        } else {
            self.unsettled(pack.remove(0), earlier.as_ref(), &outcome).await;
        }
        Vec::new()
    }

    /// Brings the object to where the variants start. Returns the outcome if it does not get there.
    async fn prepare(&self, pack: &[Variant]) -> Option<Outcome> {
        let subject = self.subject;
        let is_back = subject.get().await.is_some() && subject.edit(&self.base).await.is_settled();
        if !is_back {
            subject.create(&self.base).await.expect("an object with every field");
        }
        let mut spec = self.base.clone();
        for variant in pack.iter().filter(|variant| variant.before.is_some()) {
            put(&mut spec, &variant.pointer, variant.before.clone());
        }
        if spec == self.base {
            return None;
        }
        Some(subject.edit(&spec).await).filter(|outcome| !outcome.is_settled())
    }

    async fn unsettled(&mut self, variant: Variant, earlier: Option<&Value>, outcome: &Outcome) {
        let finding = match &outcome.end {
            End::Unsettled(_) if outcome.writes.iter().any(is_refused) => {
                let way = self.judge.way_to_clear(&variant, earlier).await;
                way.map(|way| format!("{outcome}, though the server takes {way}"))
            }
            End::Unsettled(_) if outcome.writes.is_empty() && variant.value.is_some() => {
                return self.refused.push((variant, format!("the manager refuses it ({outcome})")));
            }
            // The server took the value, and then failed.
            End::Unsettled(object)
                if object.condition("Available")["status"] != "True"
                    && object.reason() != "Progressing" =>
            {
                None
            }
            End::Unsettled(object)
                if [&variant.top.name(), &variant.top.wire]
                    .iter()
                    .any(|name| object.message().contains(*name)) =>
            {
                let is_needless = self.judge.holds(&variant, earlier).await;
                is_needless.then(|| format!("the cloud holds it, but the object says {outcome}"))
            }
            _ => Some(outcome.to_string()),
        };
        self.report(&variant, finding);
    }

    /// Reports each refused value that the server takes. `creation` made the resource `first_id`.
    async fn ask_server(&mut self, creation: &[Call], first_id: &str) {
        let mut refused = std::mem::take(&mut self.refused);
        refused.retain(|(it, _)| {
            let reason = VALUES.refused.reason(&self.subject.kind.name, &it.name, it.style.name());
            it.value.is_some() && reason.is_none()
        });
        // Those that need no object come last.
        refused.sort_by_key(|(variant, _)| variant.top.route.is_none());
        for (variant, refusal) in refused {
            let status = self.send(&variant, creation, first_id).await.map(|reply| reply.status);
            self.subject.stage.note(&format!("{variant}: {refusal}; the server says {status:?}"));
            let finding = match status {
                Some(300..) => None,
                Some(_) => Some(format!("the server takes it, but {refusal}")),
                None => Some(format!("{refusal}, and no call carries it; see values.yaml")),
            };
            self.report(&variant, finding);
        }
    }

    /// Sends a variant past the manager: in an update, or else in a copy of one of the manager's calls.
    async fn send(&self, variant: &Variant, creation: &[Call], first_id: &str) -> Option<Reply> {
        let (subject, top) = (self.subject, variant.top);
        if top.route.is_some() {
            self.prepare(&[]).await;
            let spec = self.spec(std::slice::from_ref(variant));
            let whole = top.to_wire(spec.pointer(&top.pointer())?, &subject.family);
            if let Some(reply) = Remote::of(subject).write(top, whole).await {
                return Some(reply);
            }
        }
        let (index, call) = self.carrier(variant, creation, first_id)?;
        if index == 0 {
            // The parents' IDs come from an object's status.
            if !subject.has_resource() {
                subject.create(&self.base).await.expect("an object with every field");
            }
            subject.remove().await;
            return Some(Remote::of(subject).create_with(&call).await);
        }
        self.prepare(&[]).await;
        let remote = Remote::of(subject);
        let request = format!("{} {}", call.method, call.path.replace(first_id, &remote.id()));
        Some(remote.line.call(&request, call.body).await)
    }

    /// The call of `creation` that carries the variant's field, with the variant's value, and its place.
    fn carrier(
        &self,
        variant: &Variant,
        creation: &[Call],
        first_id: &str,
    ) -> Option<(usize, Call)> {
        let (api, wire) = (&self.subject.kind.collection, &variant.field.wire);
        let value = variant.field.to_wire(variant.value.as_ref()?, &self.subject.family);
        for (index, call) in creation.iter().enumerate() {
            if let Some(body) = replaced(&call.body, wire, &value) {
                return Some((index, Call { body, ..call.clone() }));
            }
        }
        let mut create = creation.first().filter(|_| variant.name == variant.top.name())?.clone();
        if *wire == api.id_field
            && (create.method == "PUT" || create.path.ends_with(&format!("/{first_id}")))
        {
            create.path = format!("{}/{}", create.path.rsplit_once('/')?.0, text(&value));
        } else {
            let envelope =
                self.subject.kind.request_key().map(|key| format!("/{key}")).unwrap_or_default();
            create.body.pointer_mut(&envelope)?.as_object_mut()?.insert(wire.clone(), value);
        }
        Some((0, create))
    }
}

/// `body` with `value` under the first `key` at any depth, if it has that key.
fn replaced(body: &Value, key: &str, value: &Value) -> Option<Value> {
    fn place<'a>(body: &'a mut Value, key: &str) -> Option<&'a mut Value> {
        if body.get(key).is_some() {
            return body.get_mut(key);
        }
        match body {
            Value::Object(entries) => entries.values_mut().find_map(|it| place(it, key)),
            Value::Array(items) => items.iter_mut().find_map(|it| place(it, key)),
            _ => None,
        }
    }
    let mut body = body.clone();
    *place(&mut body, key)? = value.clone();
    Some(body)
}
