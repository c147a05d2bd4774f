//! What a step asserts about an object.

use serde_json::{Value, json};

use super::object::Object;
use super::secrets;
use super::step::{Draft, ObjectRef};
use super::values::{self, Values};
use crate::naming;
use crate::stages::config::Layout;
use crate::stages::model::OUTPUT_SECRET;
use crate::stages::model::kind::shape::{Name, Shape};
use crate::stages::model::kind::{Input, Kind, Output, Source};

impl<'a> Draft<'a> {
    /// `object` is Available and up to date, and its status shows what its spec asks for.
    pub fn settles(&mut self, object: &Object<'a>) {
        self.settles_like(object, object);
    }

    /// `object` is Available and up to date, and its status shows what `model`'s spec asks for.
    pub fn settles_like(&mut self, object: &Object<'a>, model: &Object<'a>) {
        let kind = object.kind;
        let variable = self.variable(object.reference());
        self.step.checks.push(match kind.layout {
            Layout::NoId => format!("!has({variable}.status.id)"),
            _ => format!("{variable}.status.id != ''"),
        });
        if object.name == model.name {
            self.has_secrets(object, &variable);
        }
        self.step.checks.push(format!(
            "{variable}.status.conditions.all(c, c.observedGeneration == {variable}.metadata.generation)"
        ));
        let mut resource = Values::new();
        let mut mirror = Mirror { draft: self, kind };
        for (input, value) in
            kind.inputs.iter().filter_map(|input| Some((input, model.value(input)?)))
        {
            let is_parent = kind.collection.parents.contains(&input.wire);
            // An import by ID names no parent.
            if is_parent && !object.values().is_empty() {
                mirror.value(
                    input,
                    &Shape::Any,
                    &value,
                    &format!("{variable}.status.parentIDs['{}']", input.wire),
                );
            } else if let Some((name, shape)) = shown(kind, input)
                && let Some(part) = mirror.value(
                    input,
                    &shape,
                    &value,
                    &select(&format!("{variable}.status.resource"), name),
                )
            {
                values::put(&mut resource, name, part);
            }
        }
        let mut status = json!({ "conditions": [
            { "type": "Available", "status": "True", "reason": "Success" },
            { "type": "Progressing", "status": "False", "reason": "Success" },
        ] });
        // kuttl compares lists by length, and the kind's own code may add to this one.
        if kind.builtin.has("CONDITIONS") {
            status = json!({});
            self.step
                .checks
                .push(format!("{variable}.status.conditions.all(c, c.reason == 'Success')"));
        }
        let resource = secrets::filled(kind, resource);
        if !resource.is_empty() {
            status["resource"] = resource.into();
        }
        self.step.asserts.push(object.reference().manifest("status", status));
    }

    /// The cloud has been sent the Secrets that the spec names, and has given those that it keeps.
    fn has_secrets(&mut self, object: &Object<'a>, variable: &str) {
        let kind = object.kind;
        let named = |wire: &str| Some(object.value(kind.input(wire)?)?.as_str()?.to_owned());
        for dependency in &kind.dependencies {
            if let (Some(field), Some(name)) = (&dependency.applied, named(&dependency.wire)) {
                self.step.checks.push(format!("{variable}.status.resource.{field} == '{name}'"));
            }
        }
        let is_sure = |key: &&str| kind.secrecy.unsure.iter().all(|unsure| unsure != key);
        let keys = Output::kept(&kind.outputs).into_iter().map(|(_, key)| key);
        let keys: Vec<_> = keys.filter(is_sure).collect();
        if let Some(name) = named(OUTPUT_SECRET).filter(|_| !keys.is_empty()) {
            let secret = self.variable(ObjectRef::secret(&name));
            for key in keys {
                self.step.checks.push(format!("{secret}.data['{key}'] != ''"));
            }
        }
    }

    /// The status of `object` does not show `input`, which another step sets to `value`.
    pub fn lacks(&mut self, object: &Object<'a>, input: &Input, value: Option<&Value>) {
        let Some((name, shape)) = shown(object.kind, input) else { return };
        let resource = format!("{}.status.resource", self.variable(object.reference()));
        let absent = is_absent(&resource, name);
        // A document's server may keep keys of its own in a map, and the controller leaves those.
        if object.kind.conventions.are_inferred() && matches!(shape, Shape::Map(_)) {
            let field = select(&resource, name);
            for key in value.and_then(Value::as_object).into_iter().flat_map(|map| map.keys()) {
                self.step.checks.push(format!("{absent} || !({} in {field})", json!(key)));
            }
        } else {
            self.step.checks.push(absent);
        }
    }

    /// The status of `object` does not show `input`, or shows something other than `value`.
    pub fn has_lost(&mut self, object: &Object<'a>, input: &Input, value: &Value) {
        if let Some((name, _)) = shown(object.kind, input) {
            let resource = format!("{}.status.resource", self.variable(object.reference()));
            let (absent, field) = (is_absent(&resource, name), select(&resource, name));
            self.step.checks.push(format!("{absent} || {field} != {value}"));
        }
    }

    /// `object` waits, and says exactly `message` on both conditions.
    pub fn waits(&mut self, object: &Object<'a>, message: &str) {
        self.conditions(object, "True", "Progressing", message);
    }

    /// `object` has stopped, and says exactly `message` on both conditions.
    pub fn fails(&mut self, object: &Object<'a>, message: &str) {
        self.conditions(object, "False", "InvalidConfiguration", message);
    }

    /// `object` is being deleted, and `referrer` keeps it.
    pub fn is_held(&mut self, object: ObjectRef, referrer: &Kind, suffix: Option<&str>) {
        let suffix = suffix.or((object.kind == referrer.name()).then_some("ref"));
        let ending = suffix.map(|suffix| format!("-{suffix}")).unwrap_or_default();
        let finalizer = format!("{}/{}{ending}", referrer.target.group, referrer.slug());
        let variable = self.variable(object);
        self.step.checks.push(format!("has({variable}.metadata.deletionTimestamp)"));
        self.step.checks.push(format!("'{finalizer}' in {variable}.metadata.finalizers"));
    }

    /// The IDs of two objects compare as `operator` says.
    pub fn compare_ids(&mut self, left: &Object<'a>, operator: &str, right: &Object<'a>) {
        let part = if left.kind.layout == Layout::NoId { "resource" } else { "id" };
        let (left, right) = (self.variable(left.reference()), self.variable(right.reference()));
        self.step.checks.push(format!("{left}.status.{part} {operator} {right}.status.{part}"));
    }

    fn conditions(&mut self, object: &Object<'a>, progressing: &str, reason: &str, message: &str) {
        let conditions = json!([
            { "type": "Available", "status": "False", "reason": reason, "message": message },
            { "type": "Progressing", "status": progressing, "reason": reason, "message": message },
        ]);
        self.step
            .asserts
            .push(object.reference().manifest("status", json!({ "conditions": conditions })));
    }
}

/// Where the status shows a top-level input, and as what.
fn shown<'a>(kind: &'a Kind, input: &Input) -> Option<(&'a Name, Shape<Output>)> {
    let path = input.echo.as_ref()?;
    if path.inner.is_some() {
        let echo = kind.echoes.iter().find(|echo| echo.wire == input.wire)?;
        return Some((&echo.status, echo.shape()));
    }
    let output = kind.output(&path.outer)?;
    let is_filled = |name: &&Name| !kind.secrecy.unfilled.contains(&name.to_string());
    Some((output.status.as_ref().filter(is_filled)?, output.shape.clone()))
}

/// Turns a spec's values into assertions on a status.
struct Mirror<'d, 'a> {
    draft: &'d mut Draft<'a>,
    kind: &'d Kind,
}

impl Mirror<'_, '_> {
    /// Returns the part that kuttl can match as it is, and adds checks for the rest. `at` is the
    /// value's place in CEL.
    fn value(
        &mut self,
        input: &Input,
        shape: &Shape<Output>,
        value: &Value,
        at: &str,
    ) -> Option<Value> {
        match (&input.source, value) {
            (Source::Secret { .. }, _) => None,
            (Source::Reference(to), _) => {
                let mut targets = self.kind.dependencies.iter().filter_map(|d| d.target.as_ref());
                let target = targets.find(|target| target.name == to.kind)?;
                let api_version = self.kind.versions.api_version(target);
                for name in values::items(value).iter().filter_map(Value::as_str) {
                    let object = ObjectRef {
                        api_version: api_version.clone(),
                        kind: to.kind.clone(),
                        name: name.to_owned(),
                    };
                    let part =
                        to.by.as_ref().map_or("id".to_owned(), |field| format!("resource.{field}"));
                    let id = format!("{}.status.{part}", self.draft.variable(object));
                    self.draft.step.checks.push(if value.is_array() {
                        format!("{id} in {at}")
                    } else {
                        format!("{at} == {id}")
                    });
                }
                None
            }
            _ if !input.shape.is_like(shape) => None,
            (_, Value::Array(items)) if input.shape.object().is_some() => {
                let item =
                    |(index, item)| self.object(input, shape, item, &format!("{at}[{index}]"));
                Some(items.iter().enumerate().map(item).collect())
            }
            (_, Value::Object(_)) if input.shape.object().is_some() => {
                Some(self.object(input, shape, value, at))
            }
            (_, Value::Array(items))
                if items.len() > 1 && !input.update.as_ref().is_some_and(|u| u.exact) =>
            {
                let count = items.len();
                self.draft
                    .step
                    .checks
                    .push(format!("size({at}) == {count} && {value}.all(item, item in {at})"));
                None
            }
            // A status leaves out what is empty.
            _ => Some(value.clone())
                .filter(|value| ![json!(""), json!([]), json!({})].contains(value)),
        }
    }

    fn object(&mut self, input: &Input, shape: &Shape<Output>, value: &Value, at: &str) -> Value {
        let mut part = Values::new();
        for field in input.shape.fields() {
            if let Some(value) = value.as_object().and_then(|spec| values::get(spec, &field.name))
                && let Some(output) = shape.fields().iter().find(|output| output.wire == field.wire)
                && let Some(name) = &output.status
                && let Some(inner) = self.value(field, &output.shape, value, &select(at, name))
            {
                values::put(&mut part, name, inner);
            }
        }
        part.into()
    }
}

fn is_absent(resource: &str, name: &Name) -> String {
    match &name.group {
        Some(group) => {
            format!("!('{group}' in {resource}) || !('{}' in {resource}['{group}'])", name.json)
        }
        None if naming::cel(&name.json) == name.json => format!("!has({resource}.{name})"),
        None => format!("!('{name}' in {resource})"),
    }
}

fn select(from: &str, name: &Name) -> String {
    let step = |key: &str| {
        if naming::cel(key) == key { format!(".{key}") } else { format!("['{key}']") }
    };
    from.to_owned() + &name.keys().map(step).collect::<String>()
}
