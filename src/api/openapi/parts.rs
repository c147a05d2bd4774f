//! What the keywords of several schemas say about one value, when all of them hold.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ptr;

use indexmap::IndexSet;
use serde_json::{Number, Value};

use super::choices::Choice;
use super::document::{elements, entries};
use crate::stages::api::{Limits, Schema, Type};

/// The schemas that all apply to one value, the most specific first.
#[derive(Clone, Default)]
pub struct Parts<'d> {
    pub nodes: Vec<&'d Value>,
    /// The choices from which no arm has been taken yet.
    pub choices: Vec<Choice<'d>>,
}

/// The JSON Schema keyword `type`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl<'d> Parts<'d> {
    pub fn all(&self, keyword: &str) -> impl Iterator<Item = &'d Value> {
        self.nodes.iter().filter_map(move |node| node.get(keyword))
    }

    /// The values of `keyword`, each after the part that has it.
    pub fn children(&self, keyword: &str) -> Vec<(&'d Value, &'d Value)> {
        self.nodes.iter().filter_map(|&node| Some((node, node.get(keyword)?))).collect()
    }

    fn text(&self, keyword: &str) -> Option<String> {
        self.all(keyword).find_map(Value::as_str).map(str::to_owned)
    }

    fn flag(&self, keyword: &str) -> bool {
        self.all(keyword).any(|value| *value == true)
    }

    /// Whether it is a password, or has a true extension such as `x-sensitive`.
    fn is_marked_secret(&self) -> bool {
        let is_mark = |key: &str| {
            key.starts_with("x-")
                && !key.ends_with("-case-sensitive")
                && ["-encrypted", "-secret", "-sensitive"].iter().any(|end| key.ends_with(end))
        };
        let mut keywords = self.nodes.iter().filter_map(|node| node.as_object()).flatten();
        keywords.any(|(key, value)| *value == true && is_mark(key))
            || self.all("format").any(|format| format == "password")
    }

    /// The kinds that every part allows, or `None` if nothing says.
    pub fn kinds(&self) -> Option<BTreeSet<Kind>> {
        let declared = self.all("type").map(|names| {
            let names = elements(names).chain([names]).filter_map(Value::as_str);
            BTreeSet::from_iter(names.filter_map(Kind::named))
        });
        let declared = declared.filter(|kinds| !kinds.is_empty()).reduce(|a, b| {
            BTreeSet::from_iter(a.iter().flat_map(|a| b.iter().filter_map(|b| a.intersect(*b))))
        });
        let has =
            |keywords: &[&str]| keywords.iter().any(|keyword| self.all(keyword).next().is_some());
        let mut kinds = match declared {
            Some(kinds) => kinds,
            None if has(&["properties", "additionalProperties", "patternProperties"]) => {
                [Kind::Object].into()
            }
            None if has(&["items"]) => [Kind::Array].into(),
            None if has(&["enum", "const"]) => {
                BTreeSet::from_iter(self.values().into_iter().map(Kind::of))
            }
            None => return None,
        };
        if kinds.contains(&Kind::Number) {
            kinds.remove(&Kind::Integer);
        }
        Some(kinds)
    }

    /// The values that the most specific `const` or `enum` lists.
    fn values(&self) -> Vec<&'d Value> {
        match self.all("const").next() {
            Some(value) => vec![value],
            None => self.all("enum").take(1).flat_map(elements).collect(),
        }
    }

    /// Whether its `enum` has booleans, so that any strings in it are ways to write those.
    pub fn lists_spellings(&self) -> bool {
        let values = self.values();
        [true, false].iter().all(|it| values.iter().any(|value| *value == it))
            && self.all("type").any(|names| elements(names).any(|name| name == "boolean"))
    }

    /// The tightest limits that apply to a value of `kind`.
    pub fn limits(&self, kind: Kind) -> Limits {
        let counts = |keyword| self.all(keyword).filter_map(Value::as_u64);
        let mut limits = Limits::default();
        match kind {
            Kind::String => {
                limits.min_length = counts("minLength").max().filter(|least| *least > 0);
                limits.max_length = counts("maxLength").min();
                limits.pattern = self.text("pattern");
            }
            Kind::Integer | Kind::Number => {
                limits.minimum =
                    self.bounds(kind, "minimum", "exclusiveMinimum", 1).max_by(compare);
                limits.maximum =
                    self.bounds(kind, "maximum", "exclusiveMaximum", -1).min_by(compare);
            }
            Kind::Array => {
                limits.min_items = counts("minItems").max().filter(|least| *least > 0);
                limits.max_items = counts("maxItems").min();
                let list_type = self.text("x-kubernetes-list-type");
                let is_set = self.flag("uniqueItems") || list_type.is_some_and(|it| it != "atomic");
                limits.format = is_set.then(|| Schema::SET.to_owned());
                return limits;
            }
            Kind::Null | Kind::Boolean | Kind::Object => return limits,
        }
        limits.format = self.text("format");
        let values: IndexSet<_> =
            self.values().into_iter().filter(|value| !value.is_null()).collect();
        // An enum of several types lists spellings, such as `1`, `"1"` and `"on"`, not values.
        if values.iter().all(|value| kind.admits(value)) {
            limits.values = values.into_iter().cloned().collect();
        }
        limits
    }

    /// Each part's bounds on one side. An exclusive bound moves `inward` on whole numbers; on
    /// others it is taken as inclusive.
    fn bounds(
        &self,
        kind: Kind,
        inclusive: &str,
        exclusive: &str,
        inward: i64,
    ) -> impl Iterator<Item = Number> {
        let step = move |bound: &Number| {
            let next = bound.as_i64().filter(|_| kind == Kind::Integer);
            next.map_or_else(|| bound.clone(), |next| next.saturating_add(inward).into())
        };
        self.nodes
            .iter()
            .flat_map(move |node| {
                let bound = node[inclusive].as_number();
                match &node[exclusive] {
                    Value::Bool(true) => [bound.map(step), None],
                    other => [bound.cloned(), other.as_number().map(step)],
                }
            })
            .flatten()
    }

    /// Adds what does not depend on the type.
    pub fn annotate(&self, schema: &mut Schema) {
        schema.nullable |= self.flag("nullable") || self.flag("x-nullable");
        schema.read_only |= self.flag("readOnly");
        schema.write_only |= self.flag("writeOnly");
        schema.sensitive |= self.is_marked_secret();
        schema.description = self.text("description").or(schema.description.take());
        let kind = match schema.ty {
            Type::Boolean => Kind::Boolean,
            Type::Integer => Kind::Integer,
            Type::Number => Kind::Number,
            Type::String => Kind::String,
            Type::List(_) => Kind::Array,
            Type::Object(_) | Type::Map(_) => Kind::Object,
            Type::Any => return,
        };
        let default = self.all("default").find(|value| kind.admits(value));
        schema.default = default.cloned().or(schema.default.take());
        let mut examples = self.all("example").chain(self.all("examples").flat_map(elements));
        let example = examples.find(|value| kind != Kind::Object && kind.admits(value));
        schema.example = example.cloned().or(schema.example.take());
    }
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => return None,
        })
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    fn intersect(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Integer, Self::Number) | (Self::Number, Self::Integer) => Some(Self::Integer),
            _ => (self == other).then_some(self),
        }
    }

    fn admits(self, value: &Value) -> bool {
        let kind = Self::of(value);
        self.intersect(kind) == Some(kind)
    }
}

/// Orders numbers by value.
pub fn compare(a: &Number, b: &Number) -> Ordering {
    a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal)
}

/// Whether `node` itself, and not just its like, is among `nodes`.
pub fn contains(nodes: &[&Value], node: &Value) -> bool {
    nodes.iter().any(|other| ptr::eq(*other, node))
}

/// What reading and copying the keywords of `node` costs, in schemas.
pub fn weight(node: &Value) -> usize {
    fn bytes(node: &Value) -> usize {
        let children = entries(node).map(|(key, child)| key.len() + bytes(child));
        32 + node.as_str().map_or(0, str::len)
            + children.chain(elements(node).map(bytes)).sum::<usize>()
    }
    let copied = [
        "description",
        "default",
        "example",
        "examples",
        "enum",
        "const",
        "pattern",
        "format",
        "required",
        "type",
        "$ref",
    ];
    entries(node)
        .filter(|(key, _)| copied.contains(key))
        .map(|(_, value)| bytes(value))
        .sum::<usize>()
        / 512
}
