//! What a CRD allows, as far as stored objects depend on it.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::naming;

#[derive(Deserialize)]
pub struct Crd {
    pub spec: Spec,
}

#[derive(Deserialize)]
pub struct Spec {
    pub group: String,
    pub names: Names,
    pub versions: Vec<Version>,
}

#[derive(Deserialize)]
pub struct Names {
    pub kind: String,
    pub plural: String,
}

#[derive(Deserialize)]
pub struct Version {
    pub name: String,
    pub schema: Validation,
}

#[derive(Deserialize)]
pub struct Validation {
    #[serde(rename = "openAPIV3Schema")]
    pub root: Schema,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    pub r#type: Option<String>,
    pub properties: IndexMap<String, Schema>,
    pub required: Vec<String>,
    pub items: Option<Box<Schema>>,
    pub additional_properties: Option<Additional>,
    pub r#enum: Vec<Value>,
    pub default: Option<Value>,
    pub format: Option<String>,
    pub pattern: Option<String>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub min_length: Option<f64>,
    pub max_length: Option<f64>,
    pub min_items: Option<f64>,
    pub max_items: Option<f64>,
    #[serde(rename = "x-kubernetes-validations")]
    pub rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub rule: String,
    pub message: Option<String>,
    pub field_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Additional {
    Schema(Box<Schema>),
    Flag(serde::de::IgnoredAny),
}

impl Spec {
    pub fn name(&self) -> String {
        format!("{}.{}", self.names.plural, self.group)
    }
}

/// The paths below a value that cannot change, as CEL spells them. An empty one is the value itself.
#[derive(Default)]
pub struct Held(Vec<Vec<String>>);

impl Held {
    /// A rule holds the value that it is on, or the fields that it compares with those before.
    pub fn with_rules_of(&self, schema: &Schema) -> Self {
        let whole = schema.rules.iter().any(Rule::freezes).then(Vec::new);
        let rules = schema.rules.iter().filter(|it| it.field_path.is_some());
        let compared = rules.flat_map(|it| it.rule.split("[dyn(oldSelf).").skip(1));
        let paths = compared.filter_map(|rest| rest.split(']').next());
        let paths = paths.map(|path| path.split('.').map(str::to_owned).collect());
        Self(self.0.iter().cloned().chain(whole).chain(paths).collect())
    }

    pub fn field(&self, name: &str) -> Self {
        let key = naming::cel(name);
        let inside = self.0.iter().filter(|path| path.first().is_none_or(|first| *first == key));
        Self(inside.map(|path| path.iter().skip(1).cloned().collect()).collect())
    }

    pub fn is_whole(&self) -> bool {
        self.0.iter().any(Vec::is_empty)
    }
}

impl Rule {
    pub fn freezes(&self) -> bool {
        matches!(self.rule.as_str(), "self == oldSelf" | "[self] == [oldSelf]")
    }
}

impl Schema {
    /// Whether a stored object has the field at a CEL path once `new` is its schema, if that is certain.
    pub fn always_has(&self, path: &str, new: &Self) -> Option<bool> {
        let (key, rest) =
            path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let (name, field) = new.properties.iter().find(|(name, _)| naming::cel(name) == key)?;
        match (self.properties.get(name), rest) {
            (Some(old), Some(rest)) => old.always_has(rest, field),
            (_, None) if field.default.is_some() || self.required.contains(name) => Some(true),
            (None, _) if field.default.is_none() => Some(false),
            _ => None,
        }
    }

    pub fn is_tighter_than(&self, old: &Self) -> bool {
        let least = |schema: &Self| [schema.minimum, schema.min_length, schema.min_items];
        let most = |schema: &Self| [schema.maximum, schema.max_length, schema.max_items];
        let raised = |(new, old): (Option<f64>, Option<f64>)| {
            new.is_some_and(|new| old.is_none_or(|old| new > old))
        };
        let lowered = |(new, old): (Option<f64>, Option<f64>)| {
            new.is_some_and(|new| old.is_none_or(|old| new < old))
        };
        least(self).into_iter().zip(least(old)).any(raised)
            || most(self).into_iter().zip(most(old)).any(lowered)
            || (self.format.as_ref().is_some_and(|it| it != "int64") && self.format != old.format)
            || (self.pattern.is_some() && self.pattern != old.pattern)
            || (!self.r#enum.is_empty() && old.r#enum.is_empty())
    }

    /// A list's items or a map's values.
    pub fn element(&self) -> Option<&Self> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => self.items.as_deref(),
        }
    }
}
