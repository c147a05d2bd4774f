//! The scenario in which the API server rejects what the CRD forbids. It makes no cloud call.

use serde_json::{Value, json};

use super::Examples;
use super::object::{Family, Object};
use super::step::{Case, Command, Script};
use super::values::{self, Round, Values};
use crate::stages::config::Layout;
use crate::stages::derive::crd;
use crate::stages::model::kind::choices::Condition;
use crate::stages::model::kind::{Input, Kind, Source};

pub fn validation<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    // These rules are the standard envelope's, and the object needs credentials to lack.
    if kind.layout == Layout::Bare {
        return None;
    }
    let mut script = Script::new(kind, "validation");
    let mut family = Family::new(examples, &script.name, &script.name);
    let subject = family.object(kind, &script.name, |_| false);
    let subject = Object { credentials: "absent".to_owned(), ..subject };

    let step = script.step("A valid object is accepted.");
    step.waits(&subject, "Waiting for Secret/absent to be created");
    step.resources.push(subject.clone());

    let step = script.step("Each invalid change is rejected, with a message that says why.");
    step.waits(&subject, "Waiting for Secret/absent to be created");
    let mut lines = vec![preamble(&subject)];
    let mut rejected = |spec: &Value, messages: &[&str]| {
        let words: Vec<_> = messages.iter().map(|message| quoted(message)).collect();
        let gap = if words.len() > 1 { " \\\n  " } else { " " };
        lines.push(format!("rejected {}{gap}{}", quoted(&spec.to_string()), words.join(gap)));
    };
    // Where server-side apply may empty it, only a new object needs one.
    if crd::emptying(kind).is_none() {
        let message = "resource must be specified when policy is managed";
        rejected(&json!({ "resource": null }), &[message]);
    }
    rejected(
        &json!({ "import": {} }),
        &[
            "should have at least 1 properties",
            "import may not be specified when policy is managed",
        ],
    );
    rejected(
        &json!({ "managementPolicy": "unmanaged", "managedOptions": {} }),
        &[
            "managementPolicy is immutable",
            "resource may not be specified when policy is unmanaged",
            "import must be specified when policy is unmanaged",
            "managedOptions may only be provided when policy is managed",
        ],
    );
    for input in kind.inputs.iter().filter(|input| input.required) {
        let message = format!("spec.resource.{}: Required value", input.name);
        rejected(&change([(input, Value::Null)]), &[&message]);
    }
    if let Some(message) = crd::one_of_message(kind) {
        let alternatives = kind.one_of.iter().filter_map(|wire| kind.input(wire));
        rejected(&change(alternatives.map(|input| (input, Value::Null))), &[&message]);
    }
    for (group, message) in kind.exactly_one_of.iter().zip(crd::exactly_one_of_messages(kind)) {
        let alternatives = group.iter().filter_map(|wire| kind.input(wire));
        rejected(&change(alternatives.map(|input| (input, Value::Null))), &[&message]);
    }
    let needs_a_field = |variant: &Vec<Condition>| variant.iter().any(Condition::is_need);
    if let Some(union) =
        kind.choices.unions.get("").filter(|it| it.variants.iter().all(needs_a_field))
    {
        let needed = union.variants.iter().flatten().filter(|it| it.is_need());
        let needed = needed.filter_map(|it| kind.input(it.wire()));
        rejected(&change(needed.map(|input| (input, Value::Null))), &[&union.message]);
    }
    for input in &kind.inputs {
        let other = |round| match input.source {
            Source::Reference(_) if input.shape.is_list() => Some(json!(["other"])),
            Source::Reference(_) | Source::Secret { .. } => Some(json!("other")),
            _ => family.with_maker("other", |maker| maker.value(input, round)),
        };
        let mut others = [Round::First, Round::Second].into_iter().filter_map(other);
        let locked = kind.switch_of(input).map(|it| crd::actions::locked_message(input, it));
        if let Some(message) = crd::immutable_message(kind, input).or(locked)
            && let Some(value) = others.find(|value| Some(value) != subject.value(input).as_ref())
        {
            rejected(&change([(input, value)]), &[&message]);
        }
    }
    step.step.commands.push(Command::Script { script: lines.join("\n") });
    Some(script.finish())
}

fn change<'a>(fields: impl IntoIterator<Item = (&'a Input, Value)>) -> Value {
    let mut resource = Values::new();
    fields.into_iter().for_each(|(input, value)| values::put(&mut resource, &input.name, value));
    json!({ "resource": resource })
}

/// Declares `rejected SPEC MESSAGE...`.
fn preamble(object: &Object<'_>) -> String {
    let name = object.kubectl_name();
    format!(
        r#"rejected() {{
  said=$(kubectl --namespace "$NAMESPACE" patch {name} \
    --dry-run=server --type=merge --patch "{{\"spec\":$1}}" 2>&1)
  shift
  for message; do
    case $said in *"$message"*) ;; *) echo "expected '$message' in: $said"; exit 1 ;; esac
  done
}}"#
    )
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
