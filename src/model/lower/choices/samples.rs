//! Keeps samples and tests to one variant of a union.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::variants::{self, Variants};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::lower::limits::text;
use crate::stages::model::resource::Subject;

/// The variant that best fits the user's settings for tests, or else the `usual` one.
pub fn choose(
    subject: &Subject<'_>,
    variants: &Variants<'_>,
    inputs: &[Input],
    prefix: &str,
    usual: usize,
) -> usize {
    let test = &subject.user.test;
    let (mut wishes, mut is_blocked) = (vec![0; variants.count], vec![false; variants.count]);
    for member in &variants.members {
        let input = &inputs[member.index];
        let path = format!("{prefix}{}", input.wire);
        let given = subject.user.fields.get(&path).and_then(|it| it.test_values.as_ref());
        let wished = given.and_then(|it| it.first()).or(input.default.as_ref());
        let is_listed = test.always.iter().chain(&test.only).flatten().any(|it| *it == path);
        // The cluster may lack a kind that nobody has asked for.
        let is_unusable =
            given.is_some_and(Vec::is_empty) || input.reference().is_some_and(|to| !to.wanted);
        for variant in member.variants {
            let is_allowed = |value| variant.values.is_empty() || variant.values.contains(value);
            wishes[variant.variant] += usize::from(wished.map_or(is_listed, is_allowed));
            is_blocked[variant.variant] |= variant.required && is_unusable;
        }
    }
    let rank = |number: &usize| (Reverse(wishes[*number]), is_blocked[*number], *number != usual);
    (0..variants.count).min_by_key(rank).unwrap_or(0)
}

/// Gives `inputs` the test values of the variant `chosen`. Returns the optional ones that it needs.
pub fn keep_to(chosen: usize, variants: &Variants<'_>, inputs: &mut [Input]) -> Vec<String> {
    let mut needed = Vec::new();
    for member in &variants.members {
        let input = &mut inputs[member.index];
        let Some(variant) = member.part_in(chosen) else {
            if !member.is_settled {
                input.test_values = Some(Vec::new());
            }
            continue;
        };
        if variant.required && !member.is_settled {
            insist_on(input);
            needed.push(input.wire.clone());
        }
        let is_tested = !input.is_left_out_of_tests();
        if let Some(allowed) = variants::values(input, variant).filter(|_| is_tested) {
            let mut given = input.test_values.take().unwrap_or_default();
            given.retain(|value| allowed.contains(value));
            input.test_values = Some(if given.is_empty() { allowed } else { given });
        }
    }
    needed
}

/// Makes sure that tests have a value for an optional input.
fn insist_on(input: &mut Input) {
    input.test_values.take_if(|values| values.is_empty());
    if input.source != Source::Literal || input.test_values.is_some() {
        return;
    }
    let is_tested =
        |field: &&mut Input| !field.is_left_out_of_tests() && field.reference().is_none();
    if input.shape.fields().iter().any(|field| field.required) {
        return;
    }
    match input.shape.fields_mut().and_then(|fields| fields.iter_mut().find(is_tested)) {
        Some(first) => insist_on(first),
        None => input.test_values = least(&input.shape).map(|value| vec![value]),
    }
}

/// A value of a shape for which tests make none up unless they must.
fn least(shape: &Shape<Input>) -> Option<Value> {
    match shape {
        Shape::String(limits) if limits.pattern.is_some() => {
            text::made_up(limits, "example-1", 1).map(Value::from)
        }
        Shape::List(list) => {
            Some(vec![least(&list.item)?; list.min_items.unwrap_or(1) as usize].into())
        }
        // An empty one would not be sent.
        Shape::Map(value) => Some(json!({ "example": least(value)? })),
        Shape::Object(_) => Some(json!({})),
        Shape::Any => Some("example".into()),
        _ => None,
    }
}
