//! Valid values for a kind's fields.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::naming;
use crate::stages::api::Limits;
use crate::stages::config::{Form, OnRemove};
use crate::stages::model::kind::shape::{Name, Shape};
use crate::stages::model::kind::{Input, Kind, Reference, Source};
use crate::stages::model::lower::limits::text::{self, hash, shortened};
use crate::stages::model::lower::types;

/// An object of a CRD: `spec.resource`, a filter or a status.
pub type Values = Map<String, Value>;

/// Which of a field's values to take. Where a field has only one, both are that one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Round {
    First,
    Second,
}

/// Makes the values of one object.
pub struct Maker<'a> {
    /// What `{case}` stands for: a text that all objects of one test share.
    pub case: &'a str,
    /// What `{name}` stands for: the object's name.
    pub name: &'a str,
    /// What `{family}` stands for: what the names of the object's dependencies start with.
    pub family: &'a str,
    /// The object that a reference should name, if the test can have one.
    pub refer: &'a dyn Fn(&Input, &Reference) -> Option<String>,
}

impl Maker<'_> {
    /// What a create cannot do without, and the top-level inputs that `also` picks.
    pub fn spec(
        &self,
        kind: &Kind,
        also: impl Fn(&Input) -> bool,
        round: impl Fn(&Input) -> Round,
    ) -> Values {
        let chosen = |input: &&Input| {
            input.required || kind.test.always.contains(&input.wire) || also(input)
        };
        let has_value = |input: &&Input| self.value(input, Round::First).is_some();
        let needed =
            |input: &Input, round| self.value(&Input { required: true, ..input.clone() }, round);
        let is_given = |input: &&Input| input.required || input.default.is_some();
        let pick_from = |group: &[String]| {
            let all = || group.iter().filter_map(|wire| kind.input(wire));
            let easy = || all().filter(has_value);
            let picked =
                all().find(is_given).or_else(|| easy().find(chosen)).or_else(|| easy().next());
            let hard = || all().find(|input| needed(input, Round::First).is_some());
            picked.or_else(hard).map(|input| &input.wire)
        };
        let (mut spec, one) = (Values::new(), pick_from(&kind.one_of));
        for input in &kind.inputs {
            let exclusive = kind.exactly_one_of.iter().find(|group| group.contains(&input.wire));
            // What `require-one-of` needs must be the one that its exclusive group has.
            let is_open = |group: &&Vec<String>| {
                one.is_none_or(|one| !group.contains(one))
                    || group.iter().filter_map(|wire| kind.input(wire)).any(|it| is_given(&it))
            };
            let picked = exclusive.filter(is_open).map_or(one, |group| pick_from(group));
            let is_picked = picked == Some(&input.wire);
            let value = match input.source {
                _ if exclusive.is_some() && !is_picked => None,
                Source::Name => Some(self.cloud_name(input, self.name))
                    .filter(|name| is_picked || input.default.is_some() || name != self.name)
                    .map(Value::from),
                _ if is_picked => {
                    self.value(input, round(input)).or_else(|| needed(input, round(input)))
                }
                _ if chosen(&input) => self.value(input, round(input)),
                _ => None,
            };
            if let Some(value) = value {
                put(&mut spec, &input.name, value);
            }
        }
        for [a, b] in kind.given_together() {
            let lacks = |input: &Input| !spec.contains_key(&input.name.json);
            let missing =
                [(a, b), (b, a)].into_iter().find(|(it, other)| lacks(it) && !lacks(other));
            if let Some((input, _)) = missing
                && let Some(value) = needed(input, round(input))
            {
                put(&mut spec, &input.name, value);
            }
        }
        spec
    }

    /// A name that the cloud accepts, made from `name`.
    pub fn cloud_name(&self, input: &Input, name: &str) -> String {
        let template =
            input.test_values.iter().flatten().find_map(Value::as_str).unwrap_or("{name}");
        let room = input
            .limits()
            .and_then(|limits| limits.max_length)
            .and_then(|max| usize::try_from(max).ok());
        let room =
            room.map(|max| max.saturating_sub(template.len().saturating_sub("{name}".len())));
        let wish = Maker { name: &shortened(name, room), ..*self }.filled(template);
        let unmet = input.limits().filter(|limits| !text::fits(limits, &wish));
        let n = 1 + hash(name) as usize % 99;
        unmet.and_then(|limits| text::made_up(limits, name, n)).unwrap_or(wish)
    }

    /// A value for `input`, unless tests must leave it out.
    pub fn value(&self, input: &Input, round: Round) -> Option<Value> {
        self.nth(input, usize::from(round == Round::Second))
    }

    /// Like [`Maker::value`], for as many values as a list needs.
    fn nth(&self, input: &Input, index: usize) -> Option<Value> {
        if input.is_left_out_of_tests() {
            return None;
        }
        match &input.source {
            Source::Reference(reference) => {
                let name = (self.refer)(input, reference)?;
                Some(if input.shape.is_list() { json!([name]) } else { name.into() })
            }
            Source::Secret { key, .. } => {
                Some(format!("{}-{}", self.name, naming::kebab(key)).into())
            }
            Source::Name | Source::Literal => {
                let given = pick(input.test_values.as_deref().unwrap_or_default(), index)
                    .map(|value| within_limits(self.filled_value(value), input))
                    .filter(|value| types::is_within_limits(&input.shape, value));
                let value = given.or_else(|| self.derived(input, &input.shape, index))?;
                Some(into_form(input.form, value))
            }
        }
    }

    /// What a Secret should hold for `input`.
    pub fn secret(&self, input: &Input) -> String {
        self.filled(
            input
                .test_values
                .iter()
                .flatten()
                .find_map(Value::as_str)
                .unwrap_or("Not-a-real-secret-1"),
        )
    }

    fn derived(&self, input: &Input, shape: &Shape<Input>, index: usize) -> Option<Value> {
        match shape {
            Shape::String(limits) if limits.pattern.is_some() && !input.required => None,
            Shape::String(limits) => {
                text::made_up(limits, &format!("{}-{}", self.case, index + 1), index + 1)
                    .map(Value::from)
            }
            Shape::Enum(choices) => {
                pick(&choices.variants, index).map(|(value, _)| value.as_str().into())
            }
            Shape::Integer(limits) | Shape::Number(limits) => {
                Some(pick(&limits.values, index).cloned().unwrap_or_else(|| number(limits, index)))
            }
            Shape::Boolean => {
                let on_remove = input.update.as_ref().map(|update| &update.on_remove);
                let usually = on_remove == Some(&OnRemove::Set(true.into()))
                    || input.default == Some(true.into());
                Some((usually == (index % 2 == 1)).into())
            }
            Shape::List(list) => {
                let count = list.min_items.map_or(1, |least| least as usize);
                let item = |index| self.derived(input, &list.item, index);
                if !list.set {
                    return (index..index + count).map(item).collect();
                }
                let distinct: IndexSet<_> = (index..index + 4 * count).map_while(item).collect();
                (!distinct.is_empty()).then(|| distinct.into_iter().take(count).collect())
            }
            Shape::Map(value) if matches!(**value, Shape::Any) => input.required.then(|| json!({})),
            Shape::Map(value) => Some(json!({ "example": self.derived(input, value, index)? })),
            Shape::Object(object) => {
                let mut values = Values::new();
                for field in &object.fields {
                    match self.nth(field, index) {
                        Some(value) => put(&mut values, &field.name, value),
                        None if field.required => return None,
                        None => {}
                    }
                }
                (input.required || !values.is_empty()).then_some(values.into())
            }
            Shape::Any => input.required.then(|| "example".into()),
        }
    }

    fn filled(&self, template: &str) -> String {
        let shouted = self.name.to_uppercase().replace('-', "_");
        template
            .replace("{case}", self.case)
            .replace("{name}", self.name)
            .replace("{family}", self.family)
            .replace("{number}", &self.number().to_string())
            .replace("{NAME}", &shouted)
    }

    /// What `{number}` stands for. Objects rarely share one, and it suits a port or a VLAN.
    fn number(&self) -> u32 {
        1025 + hash(self.name) % 3061
    }

    /// `template` with its placeholders filled in.
    pub fn filled_value(&self, template: &Value) -> Value {
        match template {
            Value::String(text) if text == "{number}" => self.number().into(),
            Value::String(text) => self.filled(text).into(),
            Value::Array(items) => items.iter().map(|item| self.filled_value(item)).collect(),
            Value::Object(map) => {
                map.iter().map(|(key, value)| (key.clone(), self.filled_value(value))).collect()
            }
            other => other.clone(),
        }
    }
}

/// A value as the CRD spells it.
pub fn into_form(form: Option<Form>, value: Value) -> Value {
    match (form.and_then(Form::pair_key), value) {
        (Some(key), Value::Object(mut map)) => {
            map.sort_keys();
            map.into_iter().map(|(name, value)| json!({ key: name, "value": value })).collect()
        }
        (_, value) if form == Some(Form::OneItem) => json!([value]),
        (_, value) => value,
    }
}

/// The reverse of [`into_form`].
pub fn out_of_form(form: Option<Form>, value: &Value) -> Value {
    match form.and_then(Form::pair_key) {
        Some(key) => items(value)
            .iter()
            .filter_map(|it| Some((it[key].as_str()?, it["value"].clone())))
            .collect(),
        None if form == Some(Form::OneItem) => value[0].clone(),
        None => value.clone(),
    }
}

/// The value under `name`.
pub fn get<'a>(values: &'a Values, name: &Name) -> Option<&'a Value> {
    match &name.group {
        Some(group) => values.get(group)?.get(&name.json),
        None => values.get(&name.json),
    }
}

/// Sets the value under `name`.
pub fn put(values: &mut Values, name: &Name, value: Value) {
    match &name.group {
        Some(group) => values.entry(group).or_insert_with(|| json!({}))[&name.json] = value,
        None => drop(values.insert(name.json.clone(), value)),
    }
}

/// The value itself, or its items if it is a list.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Every input that `spec` sets, at any depth, with its value.
pub fn set_inputs<'a, 'v>(inputs: &'a [Input], spec: &'v Values) -> Vec<(&'a Input, &'v Value)> {
    let mut found = Vec::new();
    for (input, value) in inputs.iter().filter_map(|input| Some((input, get(spec, &input.name)?))) {
        found.push((input, value));
        for inner in items(value).iter().filter_map(Value::as_object) {
            found.extend(set_inputs(input.shape.fields(), inner));
        }
    }
    found
}

fn pick<T>(values: &[T], index: usize) -> Option<&T> {
    values.get(index).or(values.first())
}

/// A small whole number, or else the greatest.
fn number(limits: &Limits, index: usize) -> Value {
    let least = limits.minimum.as_ref().and_then(serde_json::Number::as_f64);
    let whole = least.map_or(1, |least| (least.ceil() as i64).max(1)) + index as i64;
    let is_lower =
        |most: &&serde_json::Number| most.as_f64().is_some_and(|most| most < whole as f64);
    limits.maximum.as_ref().filter(is_lower).map_or(whole.into(), |most| most.clone().into())
}

/// The catalog's values know nothing of a user's tighter `max-length`.
fn within_limits(value: Value, input: &Input) -> Value {
    let room = input.limits().and_then(|limits| usize::try_from(limits.max_length?).ok());
    match value {
        Value::String(text) if room.is_some_and(|room| text.chars().count() > room) => {
            shortened(&text, room).into()
        }
        Value::Array(items) => items.into_iter().map(|item| within_limits(item, input)).collect(),
        other => other,
    }
}
