//! The scenarios of managed objects: create, update, and waiting for dependencies.

use serde_json::Value;

use super::Examples;
use super::object::{Family, Object};
use super::step::{Case, ObjectRef, Script};
use super::values::{self, Round};
use crate::naming;
use crate::stages::config::{Layout, OnRemove};
use crate::stages::model::kind::{Dependency, Input, Kind, Source};

pub fn create_minimal<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "create-minimal");
    let mut family = Family::new(examples, &script.name, &script.name);
    let subject = family.object(kind, &script.name, |_| false);

    let step = script.step("An object with only what is required settles.");
    step.dependencies = family.members();
    step.settles(&subject);
    step.resources.push(subject);

    if kind.layout != Layout::Bare {
        let step = script.step("The credentials Secret cannot go while the object uses it.");
        step.kubectl(&format!("delete secret {} --wait=false", kind.provider.secret));
        step.is_held(ObjectRef::secret(&kind.provider.secret), kind, None);
    }
    Some(script.finish())
}

pub fn create_full<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "create-full");
    let mut family = Family::new(examples, &script.name, &script.name);
    let mut subject = family.object(kind, &script.name, |_| true);
    rename(&family, &mut subject, "override");

    let step = script.step("An object with every field settles, and its status mirrors its spec.");
    step.dependencies = family.members();
    step.settles(&subject);
    step.resources.push(subject);
    Some(script.finish())
}

pub fn update<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "update");
    let mut family = Family::new(examples, &script.name, &script.name);
    let original = family.object(kind, &script.name, |_| false);
    // The first manifest could not be put back after a growth, so that comes last.
    let grows = |input: &&Input| kind.actions.get(&input.wire).is_some_and(|it| it.grows_only);
    let mutable = || {
        let undoable = kind.inputs.iter().filter(|input| !grows(input));
        undoable.filter_map(|input| Some((input, input.update.as_ref()?)))
    };
    let mut grown = original.clone();
    for input in kind.inputs.iter().filter(grows) {
        let larger = family.with_maker(&original.name, |maker| maker.value(input, Round::Second));
        let least = original.value(input).and_then(|it| it.as_f64());
        larger.filter(|it| it.as_f64() > least).into_iter().for_each(|it| grown.set(input, it));
    }
    let has_grown = grown.values() != original.values();

    let mut spec = original.values().clone();
    for (input, _) in mutable().filter(|(input, _)| input.source != Source::Name) {
        let round =
            if values::get(&spec, &input.name).is_some() { Round::Second } else { Round::First };
        // Another Secret, or the first one.
        let name = match input.source {
            Source::Secret { .. } => format!("{}-updated", original.name),
            _ => original.name.clone(),
        };
        if let Some(value) = family.with_maker(&name, |maker| maker.value(input, round)) {
            values::put(&mut spec, &input.name, value);
        }
    }
    let mut updated = family.adopt(kind, &original.name, spec);
    if kind.name_input().is_some_and(|name| name.update.is_some()) {
        rename(&family, &mut updated, "updated");
    }
    if updated.values() == original.values() && !has_grown {
        return None;
    }

    // What the cloud has once the additions are taken out of the spec again.
    let mut reverted = original.clone();
    let (mut cleared, mut reset) = (Vec::new(), Vec::new());
    for (input, update) in mutable().filter(|(input, _)| original.value(input).is_none()) {
        match (&update.on_remove, updated.value(input)) {
            (OnRemove::Keep, Some(value)) => reverted.set(input, value),
            (OnRemove::Set(value), Some(_)) => reverted.set(input, value.clone()),
            (_, value) if kind.is_reset_by_null(input) && input.shape.object().is_none() => {
                reset.extend(value.map(|value| (input, value)));
            }
            (OnRemove::Empty | OnRemove::Null, value) => cleared.push((input, value)),
            (OnRemove::Keep | OnRemove::Set(_), None) => {}
        }
    }

    let step = script.step("An object with only what is required settles.");
    step.dependencies = family.members();
    step.resources.push(original.clone());
    step.settles(&original);
    cleared.iter().for_each(|(input, value)| step.lacks(&original, input, value.as_ref()));

    let step = script.step("Every mutable field is changed, and the status follows.");
    step.settles(&updated);
    step.resources.push(updated);

    let step = script.step("The first manifest replaces the object, and the changes are undone.");
    step.kubectl("replace -f 00-resources.yaml");
    step.settles(&reverted);
    reset.iter().for_each(|(input, value)| step.has_lost(&original, input, value));
    cleared.iter().for_each(|(input, value)| step.lacks(&original, input, value.as_ref()));

    if has_grown {
        let step = script.step("What can only grow is made larger.");
        step.settles(&grown);
        step.resources.push(grown);
    }
    Some(script.finish())
}

/// An object for which one dependency is missing.
struct Waiter<'a> {
    dependency: &'a Dependency,
    subject: Object<'a>,
    missing: Object<'a>,
    family: Family<'a>,
}

pub fn dependency<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "dependency");
    let case = script.name.clone();
    let references = kind.dependencies.iter().filter(|dependency| !dependency.filter);
    let waiters: Vec<_> =
        references.filter_map(|dependency| waiter(examples, kind, &case, dependency)).collect();
    if waiters.is_empty() {
        return None;
    }
    let name = format!("{case}-no-secret");
    let mut family = Family::new(examples, &case, &name);
    let locked_out = Object { credentials: case.clone(), ..family.object(kind, &name, |_| false) };
    let locked_out = Some(locked_out).filter(|_| kind.layout != Layout::Bare);
    let subjects = || waiters.iter().map(|waiter| &waiter.subject).chain(&locked_out);

    let step = script.step("Each object lacks one dependency, and says which.");
    for waiter in &waiters {
        let present =
            waiter.family.members().into_iter().filter(|member| member.name != waiter.missing.name);
        step.dependencies.extend(present);
        step.waits(&waiter.subject, &waiter.message());
    }
    step.resources.extend(subjects().cloned());
    if let Some(locked_out) = &locked_out {
        step.dependencies.extend(family.members());
        step.waits(locked_out, &format!("Waiting for Secret/{case} to be created"));
    }

    let step = script.step("What was missing is created, and all settle.");
    step.create_credentials(&kind.provider, &case);
    step.dependencies.extend(waiters.iter().map(|waiter| waiter.missing.clone()));
    subjects().for_each(|subject| step.settles(subject));

    let guarded = || waiters.iter().filter(|waiter| waiter.dependency.guard);
    let step = script.step("The dependencies and the Secret cannot go while they are in use.");
    for waiter in guarded() {
        step.kubectl(&format!("delete {} --wait=false", waiter.missing.kubectl_name()));
        step.is_held(waiter.missing.reference(), kind, waiter.dependency.guard_suffix.as_deref());
    }
    step.kubectl(&format!("delete secret {case} --wait=false"));
    if locked_out.is_some() {
        step.is_held(ObjectRef::secret(&case), kind, None);
    }

    let step = script.step("Their users are deleted, and so they go.");
    step.step.delete.extend(subjects().map(Object::reference));
    for Waiter { missing, family, .. } in guarded() {
        let users =
            family.members().into_iter().rev().filter(|member| family.leads_to(member, missing));
        step.step.delete.extend(users.map(|user| user.reference()));
        step.step.absent.push(missing.reference());
    }
    step.step.absent.push(ObjectRef::secret(&case));
    Some(script.finish())
}

fn waiter<'a>(
    examples: &'a Examples<'a>,
    kind: &'a Kind,
    case: &str,
    dependency: &'a Dependency,
) -> Option<Waiter<'a>> {
    let is_it =
        |input: &Input| input.reference().is_some_and(|to| to.constant == dependency.constant);
    let name = format!("{case}-no-{}", naming::kebab(&dependency.constant));
    let mut family = Family::new(examples, case, &name);
    let subject = family.object(kind, &name, |top| top.flattened().into_iter().any(is_it));
    let target = subject.references().find(|(input, _)| is_it(input))?.1;
    let missing = family.member(target)?.clone();
    Some(Waiter { dependency, subject, missing, family })
}

impl Waiter<'_> {
    /// One line for the missing object, and one for each that waits for it in turn.
    fn message(&self) -> String {
        let mut lines = Vec::new();
        for dependency in &self.subject.kind.dependencies {
            let set = self.subject.references().find(|(_, to)| to.constant == dependency.constant);
            let Some(member) = set.and_then(|(_, to)| self.family.member(to)) else {
                continue;
            };
            let event = match member.name == self.missing.name {
                true => "created",
                false if self.family.leads_to(member, &self.missing) => "ready",
                false => continue,
            };
            let line = format!("Waiting for {}/{} to be {event}", member.kind.name(), member.name);
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        let is_named = |name: &Value| self.subject.values().values().any(|it| it == name);
        if let Some(Value::String(name)) = self.missing.output_secret().filter(is_named) {
            lines.push(format!("Waiting for Secret/{name} to be created"));
        }
        lines.join("\n")
    }
}

/// Gives the resource another name than its object's.
fn rename(family: &Family<'_>, object: &mut Object<'_>, ending: &str) {
    let is_free = |name: &&Input| !is_quoted(object, name) && !is_excluded(object, name);
    if let Some(input) = object.kind.name_input().filter(is_free) {
        let name = family.with_maker(&object.name, |maker| {
            maker.cloud_name(input, &format!("{}-{ending}", object.name))
        });
        object.set(input, name.into());
    }
}

/// Whether the spec has another field of a group of which it may have only one.
fn is_excluded(object: &Object<'_>, name: &Input) -> bool {
    values::get(object.values(), &name.name).is_none()
        && object.kind.exactly_one_of.iter().flatten().any(|wire| *wire == name.wire)
}

/// Whether the spec gives the name, and has it in another value too, as a zone's records do.
fn is_quoted(object: &Object<'_>, name: &Input) -> bool {
    let given = values::get(object.values(), &name.name).and_then(|it| it.as_str());
    let holders =
        |text| object.values().values().filter(|it| it.to_string().contains(text)).count();
    given.is_some_and(|text| holders(text) > 1)
}
