//! Valid values for a kind's fields.

use serde_json::{Map, Value, json};

use crate::naming;
use crate::stages::api::Limits;
use crate::stages::config::{Form, OnRemove};
use crate::stages::model::kind::shape::{Name, Shape};
use crate::stages::model::kind::{Input, Kind, Reference, Source};

/// The most items that are made up for a list.
const MOST_ITEMS: u64 = 3;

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
        let pick_from = |group: &[String]| {
            let alternatives =
                || group.iter().filter_map(|wire| kind.input(wire)).filter(has_value);
            alternatives().find(chosen).or_else(|| alternatives().next()).map(|input| &input.wire)
        };
        let mut spec = Values::new();
        for input in &kind.inputs {
            let wanted = match kind.exactly_one_of.iter().find(|group| group.contains(&input.wire))
            {
                Some(group) => pick_from(group) == Some(&input.wire),
                None => chosen(&input) || pick_from(&kind.one_of) == Some(&input.wire),
            };
            let value = match input.source {
                Source::Name => Some(self.cloud_name(input, self.name))
                    .filter(|name| name != self.name)
                    .map(Value::from),
                _ => self.value(input, round(input)).filter(|_| wanted),
            };
            if let Some(value) = value {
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
        Maker { name: &shortened(name, room), ..*self }.filled(template)
    }

    /// A value for `input`, unless tests must leave it out.
    pub fn value(&self, input: &Input, round: Round) -> Option<Value> {
        if input.test_values.as_ref().is_some_and(Vec::is_empty) && !input.required {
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
                let value = match pick(input.test_values.as_deref().unwrap_or_default(), round) {
                    Some(value) => within_limits(self.filled_value(value), input),
                    None => self.derived(input, &input.shape, round)?,
                };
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

    fn derived(&self, input: &Input, shape: &Shape<Input>, round: Round) -> Option<Value> {
        let second = round == Round::Second;
        match shape {
            Shape::String(limits) if limits.pattern.is_some() && !input.required => None,
            Shape::String(limits) => Some(self.text(limits, second).into()),
            Shape::Enum(choices) => {
                pick(&choices.variants, round).map(|(value, _)| value.as_str().into())
            }
            Shape::Integer(limits) | Shape::Number(limits) => {
                Some(pick(&limits.values, round).cloned().unwrap_or_else(|| number(limits, second)))
            }
            Shape::Boolean => {
                let on_remove = input.update.as_ref().map(|update| &update.on_remove);
                let usually = on_remove == Some(&OnRemove::Set(true.into()))
                    || input.default == Some(true.into());
                Some((usually == second).into())
            }
            Shape::List(list) => {
                let rounds = if second {
                    [Round::Second, Round::First]
                } else {
                    [Round::First, Round::Second]
                };
                let count = list.min_items.map_or(1, |least| least.clamp(1, MOST_ITEMS)) as usize;
                rounds
                    .into_iter()
                    .cycle()
                    .take(count)
                    .map(|round| self.derived(input, &list.item, round))
                    .collect()
            }
            Shape::Map(value) if matches!(**value, Shape::Any) => input.required.then(|| json!({})),
            Shape::Map(value) => Some(json!({ "example": self.derived(input, value, round)? })),
            Shape::Object(object) => {
                let mut values = Values::new();
                for field in &object.fields {
                    match self.value(field, round) {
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

    fn text(&self, limits: &Limits, second: bool) -> String {
        let n = 1 + u8::from(second);
        match limits.format.as_deref().unwrap_or_default() {
            "byte" => ["b25l", "dHdv"][usize::from(second)].to_owned(),
            "cidr" => format!("10.{n}.0.0/24"),
            "date" => format!("209{n}-01-01"),
            "date-time" => format!("209{n}-01-01T00:00:00Z"),
            "duration" => format!("{n}m"),
            "email" => format!("user{n}@example.com"),
            "hostname" => format!("host{n}.example.com"),
            "ipv4" => format!("192.0.2.{n}"),
            "ipv6" => format!("2001:db8::{n}"),
            "mac" => format!("fa:16:3e:00:00:0{n}"),
            "uri" => format!("https://example.com/{n}"),
            "uuid" => format!("00000000-0000-4000-8000-00000000000{n}"),
            _ => {
                let room = limits.max_length.and_then(|max| usize::try_from(max).ok());
                let least = limits.min_length.and_then(|min| usize::try_from(min.min(1024)).ok());
                let text = shortened(&format!("{}-{n}", self.case), room);
                format!("{text:x<width$}", width = least.unwrap_or(0))
            }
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

fn pick<T>(values: &[T], round: Round) -> Option<&T> {
    values.get(usize::from(round == Round::Second)).or(values.first())
}

fn number(limits: &Limits, second: bool) -> Value {
    let least = limits.minimum.as_ref().and_then(serde_json::Number::as_f64);
    let whole =
        least.map_or(1, |least| (least.ceil() as i64).max(1)).saturating_add(i64::from(second));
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

/// `text` in at most `room` bytes. Texts that differ still differ, bar a rare chance.
fn shortened(text: &str, room: Option<usize>) -> String {
    const DIGITS: usize = 6;
    let Some(room) = room.filter(|room| text.len() > *room) else {
        return text.to_owned();
    };
    let digits = format!("{:06x}", hash(text) & 0x00ff_ffff);
    text.chars().take(room.saturating_sub(DIGITS)).chain(digits.chars().rev()).take(room).collect()
}

fn hash(text: &str) -> u32 {
    text.bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}
