//! The scenario in which the API server rejects what the CRD forbids. It makes no cloud call.

use serde_json::{Value, json};

use super::Examples;
use super::object::{Family, Object};
use super::step::{Case, Command, Draft, Script};
use super::values::{self, Round, Values};
use crate::model::crd;
use crate::model::kind::{Input, Kind, Source};

pub fn validation<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "validation");
    let mut family = Family::new(examples, &script.name, &script.name);
    let subject = family.object(kind, &script.name, |_| false);
    let subject = Object { credentials: "absent".to_owned(), ..subject };

    let step = script.step("A valid object is accepted.");
    step.waits(&subject, "Waiting for Secret/absent to be created");
    step.resources.push(subject.clone());

    let step = script.step("Each invalid change is rejected, with a message that says why.");
    step.waits(&subject, "Waiting for Secret/absent to be created");
    let import = if kind.is_nested() {
        json!({})
    } else {
        json!({ "id": "00000000-0000-4000-8000-000000000000" })
    };
    let unmanaged = json!({ "managementPolicy": "unmanaged", "managedOptions": {} });
    for (change, message) in [
        (&json!({ "resource": null }), "resource must be specified when policy is managed"),
        (&json!({ "import": {} }), "should have at least 1 properties"),
        (&unmanaged, "managementPolicy is immutable"),
        (&unmanaged, "resource may not be specified when policy is unmanaged"),
        (&unmanaged, "import must be specified when policy is unmanaged"),
        (&unmanaged, "managedOptions may only be provided when policy is managed"),
        (&json!({ "import": import }), "import may not be specified when policy is managed"),
    ] {
        rejects(step, &subject, change, message);
    }
    for input in kind.inputs.iter().filter(|input| input.required) {
        let message = format!("spec.resource.{}: Required value", input.name);
        rejects(step, &subject, &change([(input, Value::Null)]), &message);
    }
    if let Some(message) = crd::one_of_message(kind) {
        let alternatives = kind.one_of.iter().filter_map(|wire| kind.input(wire));
        rejects(step, &subject, &change(alternatives.map(|input| (input, Value::Null))), &message);
    }
    for input in &kind.inputs {
        let other = |round| match input.source {
            Source::Reference(_) if input.shape.is_list() => Some(json!(["other"])),
            Source::Reference(_) | Source::Secret { .. } => Some(json!("other")),
            _ => family.with_maker("other", |maker| maker.value(input, round)),
        };
        let mut others = [Round::First, Round::Second].into_iter().filter_map(other);
        if let Some(message) = crd::immutable_message(kind, input)
            && let Some(value) = others.find(|value| Some(value) != subject.value(input).as_ref())
        {
            rejects(step, &subject, &change([(input, value)]), &message);
        }
    }
    Some(script.finish())
}

fn change<'a>(fields: impl IntoIterator<Item = (&'a Input, Value)>) -> Value {
    let mut resource = Values::new();
    fields.into_iter().for_each(|(input, value)| values::put(&mut resource, &input.name, value));
    json!({ "resource": resource })
}

fn rejects(step: &mut Draft<'_>, object: &Object<'_>, spec: &Value, message: &str) {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let (name, patch) = (object.kubectl_name(), quoted(&json!({ "spec": spec }).to_string()));
    let script = format!(
        "kubectl --namespace \"$NAMESPACE\" patch {name} --dry-run=server --type=merge \\\n  \
         --patch {patch} 2>&1 |\n  grep -F {}\n",
        quoted(message),
    );
    step.step.commands.push(Command::Script { script });
}
