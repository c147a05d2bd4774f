//! Works out the rule that an object is one of its variants.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use crate::stages::api::{Fields, InVariant};
use crate::stages::model::kind::choices::{Condition, Union};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Source};
use crate::stages::model::lower::{docs, types};
use crate::stages::model::resource::Subject;

/// The most pairs of a variant and a field of another that one rule forbids.
const MAX_FOREIGN: usize = 400;

/// The most conditions of one rule. The API server takes no expression over 100,000 characters.
const MAX_CONDITIONS: usize = 1_000;

/// The most variants that a message describes.
const MAX_DESCRIBED: usize = 8;

/// What the variants of one object say about its inputs.
pub struct Variants<'a> {
    pub count: usize,
    pub members: Vec<Member<'a>>,
}

/// An input that belongs to some of the variants, or to all.
pub struct Member<'a> {
    /// Its place among the object's inputs.
    pub index: usize,
    pub variants: &'a [InVariant],
    /// Whether it is there, or not, for reasons other than the variant.
    pub is_settled: bool,
}

impl<'a> Variants<'a> {
    pub fn of(subject: &Subject<'_>, inputs: &[Input], fields: &'a Fields, prefix: &str) -> Self {
        let member = |(index, input): (usize, &Input)| {
            let variants = fields.get(&input.wire).map(|it| it.variants.as_slice())?;
            let settings = subject.user.fields.get(&format!("{prefix}{}", input.wire));
            let is_exempt = settings.is_some_and(|it| it.required.is_some() || it.values.is_some());
            let is_settled =
                input.required || input.default.is_some() || input.source == Source::Name;
            let is_member = !variants.is_empty() && !is_exempt && input.name.group.is_none();
            is_member.then_some(Member { index, variants, is_settled })
        };
        let numbers = fields.values().flat_map(|field| &field.variants).map(|it| it.variant + 1);
        Self {
            count: numbers.max().unwrap_or(0),
            members: inputs.iter().enumerate().filter_map(member).collect(),
        }
    }

    /// The rule, unless it would allow everything, and whether it is too lax about mixing variants.
    pub fn union(&self, inputs: &[Input]) -> Option<(Union, bool)> {
        let mut own = vec![Vec::new(); self.count];
        for member in &self.members {
            let input = &inputs[member.index];
            for variant in member.variants {
                let conditions = &mut own[variant.variant];
                let is_needed = variant.required && !member.is_settled;
                conditions.extend(is_needed.then(|| Condition::Has(input.wire.clone())));
                conditions.extend(
                    values(input, variant).map(|it| Condition::Among(input.wire.clone(), it)),
                );
            }
        }
        let optional = || self.members.iter().filter(|member| !member.is_settled);
        let foreign: usize =
            optional().map(|it| self.count.saturating_sub(it.variants.len())).sum();
        let is_exclusive = self.is_exclusive(inputs);
        if is_exclusive && foreign <= MAX_FOREIGN {
            for (number, conditions) in own.iter_mut().enumerate() {
                let others = optional().filter(|member| member.part_in(number).is_none());
                conditions.extend(others.map(|it| Condition::Lacks(inputs[it.index].wire.clone())));
            }
        }
        let size: usize = own.iter().map(Vec::len).sum();
        if own.is_empty() || own.iter().any(Vec::is_empty) || size > MAX_CONDITIONS {
            return None;
        }
        let described =
            own.iter().enumerate().map(|(number, it)| self.describe(number, it, inputs));
        let mut described = Vec::from_iter(described.collect::<IndexSet<_>>());
        if described.len() > MAX_DESCRIBED {
            let more = described.split_off(MAX_DESCRIBED).len();
            described.push(format!("{more} more"));
        }
        let is_unmixed = own.iter().flatten().any(|it| matches!(it, Condition::Lacks(_)));
        let alone = if is_unmixed { ", with no field of another" } else { "" };
        let message = format!("must be one of these variants{alone}: {}", described.join("; "));
        let variants = own.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        Some((
            Union { variants, message: docs::one_line(&message) },
            is_exclusive && foreign > MAX_FOREIGN,
        ))
    }

    /// Whether no value is of two variants: the document says so, or one field tells them apart.
    fn is_exclusive(&self, inputs: &[Input]) -> bool {
        let is_tag = |member: &Member<'_>| {
            let mut seen = HashSet::new();
            let is_new = |variant| {
                let values = values(&inputs[member.index], variant);
                values.is_some_and(|values| values.into_iter().all(|value| seen.insert(value)))
            };
            member.variants.len() == self.count && member.variants.iter().all(is_new)
        };
        self.members.iter().flat_map(|member| member.variants).all(|it| it.exclusive)
            || self.members.iter().any(is_tag)
    }

    /// `type S3, bucket`: the values and the fields that make a variant.
    fn describe(&self, number: usize, conditions: &[Condition], inputs: &[Input]) -> String {
        let (mut tags, mut needed, mut optional) = (Vec::new(), Vec::new(), Vec::new());
        for member in self.members.iter().filter(|member| member.part_in(number).is_some()) {
            let input = &inputs[member.index];
            match conditions.iter().rfind(|it| it.wire() == input.wire) {
                Some(Condition::Among(_, values)) => {
                    let text =
                        |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
                    let values: Vec<_> = values.iter().map(text).collect();
                    tags.push(format!("{} {}", input.name, values.join("/")));
                }
                Some(_) => needed.push(input.name.to_string()),
                None if member.variants.len() < self.count => optional.push(input.name.to_string()),
                None => {}
            }
        }
        tags.extend(needed);
        match (tags.is_empty(), optional.is_empty()) {
            (false, _) => tags.join(" and "),
            (true, false) => format!("any of {}", optional.join(", ")),
            (true, true) => "only the common fields".to_owned(),
        }
    }
}

impl<'a> Member<'a> {
    /// What the variant `number` says about it, if it has it.
    pub fn part_in(&self, number: usize) -> Option<&'a InVariant> {
        let found = self.variants.binary_search_by_key(&number, |it| it.variant);
        found.ok().map(|at| &self.variants[at])
    }
}

/// The values to which `variant` narrows `input`, if it does.
pub fn values(input: &Input, variant: &InVariant) -> Option<Vec<Value>> {
    let all = match &input.shape {
        Shape::Enum(choices) => choices.variants.len(),
        Shape::String(limits) | Shape::Integer(limits) => limits.values.len(),
        _ => return None,
    };
    let fits = |value: &Value| {
        types::admits(&input.shape, value) && types::is_within_limits(&input.shape, value)
    };
    let own = &variant.values;
    let is_narrower = !own.is_empty() && own.len() != all && own.len() <= MAX_CONDITIONS / 10;
    (input.source == Source::Literal && is_narrower && own.iter().all(fits)).then(|| own.clone())
}
