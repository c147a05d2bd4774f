//! The ways in which people type a field, derived from its schema and from a valid value.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use crate::knowledge;
use crate::meaning::{instant, is_mac};
use crate::model::{Field, Kind, Source};

/// Longer texts are keys, hashes and data, which nobody types.
const LONGEST_TYPED: usize = 60;

/// Variants of one style can share an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Hyphen,
    Upper,
    LastDot,
    /// A network with host bits, or a time with an offset.
    Spelling,
    /// An address where a network was.
    Bare,
    Ipv6,
    Zero,
    Reordered,
    Empty,
    /// The example at that place in `values.yaml`.
    Example(usize),
    RemovedInside,
    Removed,
}

/// One field, typed in one way.
#[derive(Clone)]
pub struct Variant {
    pub style: Style,
    /// The field of `spec.resource` that it is, or is inside.
    pub top: &'static Field,
    pub field: &'static Field,
    /// `rules.portRange.min`
    pub name: String,
    pub pointer: String,
    /// What the field has to hold first, if not what the full spec has.
    pub before: Option<Value>,
    /// `None` removes the field.
    pub value: Option<Value>,
}

impl Style {
    /// What `values.yaml` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hyphen => "hyphen",
            Self::Upper => "upper",
            Self::LastDot => "dot",
            Self::Spelling => "spelling",
            Self::Bare => "bare",
            Self::Ipv6 => "ipv6",
            Self::Zero => "zero",
            Self::Reordered => "reordered",
            Self::Empty => "empty",
            Self::Example(_) => "example",
            Self::RemovedInside | Self::Removed => "removed",
        }
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{} = {value} ({})", self.name, self.style.name()),
            None => write!(f, "{} removed", self.name),
        }
    }
}

/// Every variant of `spec`, whose schema is `schema`.
pub fn of(kind: &'static Kind, schema: &Value, spec: &Value) -> Vec<Variant> {
    let mut found = Vec::new();
    // A part of the path names something that has to exist, as a reference does.
    for top in kind.fields.iter().filter(|top| !kind.collection.parents.contains(&top.wire)) {
        let (name, pointer) = (top.name(), top.pointer());
        let seed = Variant {
            style: Style::Removed,
            top,
            field: top,
            name,
            pointer,
            before: None,
            value: None,
        };
        collect(kind, &seed, schema, spec, &mut found);
    }
    found
}

/// Adds the variants of the field that `seed` removes, and of the fields inside it.
fn collect(kind: &Kind, seed: &Variant, outer: &Value, spec: &Value, found: &mut Vec<Variant>) {
    let (field, schema) = (seed.field, seed.field.schema(outer));
    // What a Secret holds is not typed here, and the cloud does not show it.
    if schema.is_null() || field.source == Source::Secret {
        return;
    }
    let with = |style, value| Variant { style, value: Some(value), ..seed.clone() };
    let (current, examples) =
        (spec.pointer(&seed.pointer), knowledge::examples(&kind.name, &seed.name));
    found.extend(
        examples.iter().enumerate().map(|(index, it)| with(Style::Example(index), it.clone())),
    );
    // To remove an object's only field is to remove the object.
    let beside =
        seed.pointer.rsplit_once('/').and_then(|(outer, _)| spec.pointer(outer)?.as_object());
    let is_alone = seed.style == Style::RemovedInside && beside.is_some_and(|it| it.len() == 1);
    if seed.top.route.is_some() && !is_alone && (current.is_some() || !examples.is_empty()) {
        found.push(Variant {
            before: examples.first().filter(|_| current.is_none()).cloned(),
            ..seed.clone()
        });
    }
    let Some(current) = current else { return };

    if current.is_array() || (current.is_object() && field.fields.is_empty()) {
        found.push(with(Style::Empty, if current.is_array() { json!([]) } else { json!({}) }));
    }
    if let Some(mut items) = several(field, current) {
        let before = Some(items.clone().into());
        items.reverse();
        found.push(Variant { before, ..with(Style::Reordered, items.into()) });
    }
    // An enum's spelling is the CRD's to choose, and a reference is a name in Kubernetes.
    let item_schema = schema.get("items").unwrap_or(schema);
    let is_typed = item_schema.get("enum").is_none() && !seed.name.ends_with("Ref");
    if is_typed && field.source != Source::Reference && field.fields.is_empty() {
        found.extend(retyped(field, current).into_iter().map(|(style, value)| with(style, value)));
    }
    for inner in &field.fields {
        let first = if current.is_array() { "/0" } else { "" };
        let seed = Variant {
            style: Style::RemovedInside,
            field: inner,
            name: format!("{}.{}", seed.name, inner.name()),
            pointer: format!("{}{first}{}", seed.pointer, inner.pointer()),
            ..seed.clone()
        };
        collect(kind, &seed, item_schema, spec, found);
    }
}

/// The distinct items of a list and of its other valid values, if there are several.
fn several(field: &Field, current: &Value) -> Option<Vec<Value>> {
    let mut items = current.as_array().filter(|_| field.pair_key().is_none())?.clone();
    for item in field.values.iter().filter_map(Value::as_array).flatten() {
        if !items.contains(item) {
            items.push(item.clone());
        }
    }
    (items.len() > 1).then_some(items)
}

/// `value` in each style that applies to it: of a list its first item, of a map its first key and value.
fn retyped(field: &Field, value: &Value) -> Vec<(Style, Value)> {
    let entry = |key: &str, value: &Value| {
        let values = retyped(field, value);
        let of_style = move |style| values.iter().find(|it| it.0 == style).map(|it| it.1.clone());
        let keys = respellings(key).into_iter();
        keys.map(|(style, key)| (style, key, of_style(style).unwrap_or_else(|| value.clone())))
            .collect::<Vec<_>>()
    };
    match (value, field.pair_key()) {
        (Value::String(text), _) => {
            respellings(text).into_iter().map(|(style, it)| (style, it.into())).collect()
        }
        (Value::Number(_), _) => vec![(Style::Zero, 0.into())],
        (Value::Array(_), Some(name)) => {
            let pairs =
                entry(value[0][name].as_str().unwrap_or_default(), &value[0]["value"]).into_iter();
            pairs.map(|(style, key, value)| (style, json!([{name: key, "value": value}]))).collect()
        }
        // Items of free form, such as a mapping's rules, have a grammar of their own.
        (Value::Array(items), _) if !value[0].is_object() => {
            let list = |first| [first].into_iter().chain(items.iter().skip(1).cloned()).collect();
            retyped(field, &value[0])
                .into_iter()
                .map(|(style, first)| (style, list(first)))
                .collect()
        }
        (Value::Object(entries), _) => {
            let pairs = entries.iter().take(1).flat_map(|(key, value)| entry(key, value));
            pairs.map(|(style, key, value)| (style, json!({key: value}))).collect()
        }
        _ => Vec::new(),
    }
}

fn respellings(text: &str) -> Vec<(Style, String)> {
    let (address, length) = text.split_once('/').unwrap_or((text, ""));
    let mut found = if let Ok(address) = address.parse::<Ipv4Addr>() {
        let host = Ipv4Addr::from_bits(address.to_bits() + 5);
        match length {
            "" => vec![(Style::Ipv6, "2001:DB8:0:0::A".to_owned())],
            _ => vec![
                (Style::Spelling, format!("{host}/{length}")),
                (Style::Bare, host.to_string()),
                (Style::Ipv6, "2001:DB8:0:0::/64".to_owned()),
            ],
        }
    } else if is_mac(text) {
        vec![(Style::Upper, text.to_uppercase()), (Style::Hyphen, text.replace(':', "-"))]
    } else if instant(text).is_some() {
        vec![(Style::Spelling, format!("{}T02:00:00.000+02:00", &text[..10]))]
    } else if text.len() <= LONGEST_TYPED {
        let dotted = text.strip_suffix('.').map_or_else(|| format!("{text}."), str::to_owned);
        vec![
            (Style::Hyphen, hyphenated(text)),
            (Style::Upper, text.to_uppercase()),
            (Style::LastDot, dotted),
        ]
    } else {
        Vec::new()
    };
    found.retain(|(_, other)| other != text);
    found
}

/// `text` with a hyphen in the middle of its longest word.
fn hyphenated(text: &str) -> String {
    let longest = text.split(|it: char| !it.is_ascii_alphabetic()).max_by_key(|word| word.len());
    let Some(word) = longest.filter(|word| word.len() > 1) else { return text.to_owned() };
    let (left, right) = word.split_at(word.len() / 2);
    text.replacen(word, &format!("{left}-{right}"), 1)
}
