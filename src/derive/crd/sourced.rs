//! The rules between a field and those that can stand in for it.

use super::Validation;
use crate::stages::derive::cel::{has, select};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind};

/// Those of `spec.resource`.
pub(super) fn rules(kind: &Kind) -> Vec<Validation> {
    let mut rules = Vec::new();
    let has_others =
        |input: &&Input| kind.sourced(input).is_some() || kind.waivers.contains_key(&input.wire);
    for input in kind.inputs.iter().filter(has_others) {
        let others = kind.stand_ins(input);
        let all = || [input].into_iter().chain(&others);
        let names = Vec::from_iter(all().map(|it| it.name.to_string())).join(" or ");
        let at_the_field = |rule: &str, message: &str| Validation {
            field_path: Some(format!(".{}", input.name)),
            ..Validation::new(rule, message)
        };
        if input.required {
            // The API server then words it as it does for any field that is required.
            let (mut rule, mut names) = (given(kind, input), names.clone());
            for other in kind.waived_by(input) {
                rule += &format!(" || {}", is_on(other));
                names += &format!(" or {}", other.name);
            }
            let rule = at_the_field(&rule, &format!("{names} must be specified"));
            rules.push(Validation { reason: Some("FieldValueRequired"), ..rule });
        } else if is_swapped(kind, input) {
            let (now, before) = (has("self", input), has("oldSelf", input));
            let either = ["self", "oldSelf"].map(|root| has(root, &others[0])).join(" || ");
            let message = format!("{} is immutable", input.name);
            rules.push(at_the_field(&format!("{now} == {before} || {either}"), &message));
        }
        if !input.shape.is_list() && !others.is_empty() {
            let pairs =
                all().enumerate().flat_map(|(at, a)| all().skip(at + 1).map(move |b| (a, b)));
            let apart = pairs.map(|(a, b)| format!("!({} && {})", has("self", a), has("self", b)));
            let message = format!("only one of {names} may be specified");
            rules.push(Validation::new(&Vec::from_iter(apart).join(" && "), &message));
        }
    }
    rules
}

/// Whether the spec has `input`, other than as `false`.
fn is_on(input: &Input) -> String {
    match input.shape {
        Shape::Boolean => format!("({} && {})", has("self", input), select("self", input)),
        _ => has("self", input),
    }
}

/// Whether the spec has `input`, or a field in its place.
pub(super) fn given(kind: &Kind, input: &Input) -> String {
    let others = kind.stand_ins(input);
    let all = Vec::from_iter([input].into_iter().chain(&others).map(|it| has("self", it)));
    if others.is_empty() { all.concat() } else { format!("({})", all.join(" || ")) }
}

/// Whether it is immutable, and may still give way to its sources or they to it.
pub(super) fn is_swapped(kind: &Kind, input: &Input) -> bool {
    input.update.is_none() && kind.sourced(input).is_some_and(|it| it.replace)
}
