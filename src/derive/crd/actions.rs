//! The rules for fields whose action cannot, or may not, make every change.

use super::{Validation, renamed_input};
use crate::naming;
use crate::stages::config::Layout;
use crate::stages::derive::cel::{has, select, unchanged_inside};
use crate::stages::model::kind::{Input, Kind};

/// Those on `spec.resource`.
pub(super) fn of_resource(kind: &Kind) -> Vec<Validation> {
    let mut rules = Vec::new();
    for (input, action) in kind.inputs_with_actions() {
        let at = |rule: String, message: String| Validation {
            field_path: Some(format!(".{}", input.name)),
            ..Validation::new(&rule, &message)
        };
        if let Some(switch) = kind.switch_of(input) {
            let (is_set, is_on) = (has("self", switch), select("self", switch));
            let rule = format!("({is_set} && {is_on}) || ({})", unchanged_inside(input));
            rules.push(at(rule, locked_message(input, switch)));
        }
        if action.grows_only && shown_size(kind, input).is_none() {
            rules.push(at(has_not_shrunk(input, "self", "oldSelf"), shrink_message(input)));
        }
    }
    rules
}

/// Those on the whole object. They see the status, so an object can take back a growth that the
/// cloud has refused.
pub fn of_object(kind: &Kind) -> Vec<Validation> {
    let rule = |input: &Input| {
        let (is_shown, shown) = shown_size(kind, input)?;
        let (new, old) = ("self.spec.resource", "oldSelf.spec.resource");
        let rule = format!(
            "!has({new}) || !has({old}) || {} || ({is_shown} && {} >= {shown})",
            has_not_shrunk(input, new, old),
            select(new, input),
        );
        let field_path = Some(format!(".spec.resource.{}", input.name));
        Some(Validation { field_path, ..Validation::new(&rule, &shrink_message(input)) })
    };
    let growing = kind.inputs_with_actions().filter(|(_, action)| action.grows_only);
    growing.filter_map(|(input, _)| rule(input)).collect()
}

/// What the API server says to a change of `input` while `switch` is off.
pub fn locked_message(input: &Input, switch: &Input) -> String {
    format!("{} is immutable, unless {} is true", input.name, switch.name)
}

/// What it says to a smaller number.
pub fn shrink_message(input: &Input) -> String {
    format!("{} cannot shrink", input.name)
}

fn has_not_shrunk(input: &Input, new: &str, old: &str) -> String {
    let (is_set, was_set) = (has(new, input), has(old, input));
    format!("!{is_set} || !{was_set} || {} >= {}", select(new, input), select(old, input))
}

/// Whether the stored status has the number, and that number.
fn shown_size(kind: &Kind, input: &Input) -> Option<(String, String)> {
    let echo = input.echo.as_ref().filter(|echo| echo.inner.is_none())?;
    let output = kind.output(&echo.outer)?;
    let is_alike = input.shape.is_like(&output.shape);
    if !is_alike || kind.layout == Layout::Bare || renamed_input(kind, input).is_some() {
        return None;
    }
    let (mut field, mut tests) = ("oldSelf".to_owned(), Vec::new());
    for key in ["status", "resource"].into_iter().chain(output.status.as_ref()?.keys()) {
        field = format!("{field}.{}", naming::cel(key));
        tests.push(format!("has({field})"));
    }
    Some((tests.join(" && "), field))
}
