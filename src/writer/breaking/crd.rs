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
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    pub is_free_form: bool,
    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub not: Option<Box<Schema>>,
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
            (Some(old), Some(rest)) => {
                let (old, field) =
                    old.items.as_deref().zip(field.items.as_deref()).unwrap_or((old, field));
                let is_there = self.required.contains(name);
                old.always_has(rest, field).filter(|has| is_there || !has)
            }
            (_, None) if field.default.is_some() || self.required.contains(name) => Some(true),
            (None, _) if field.default.is_none() => Some(false),
            _ => None,
        }
    }

    /// Its rules, with their messages. `allOf` is what stands in for some inside a list.
    pub fn conditions(&self) -> Vec<(String, String)> {
        let rules = self.rules.iter().filter(|it| !it.freezes() && it.field_path.is_none());
        let rules =
            rules.map(|it| (it.rule.clone(), it.message.as_ref().unwrap_or(&it.rule).clone()));
        rules.chain(self.all_of.iter().map(|it| (it.as_rule(), it.as_rule()))).collect()
    }

    /// What the `enum` of each required text says, as a rule.
    pub fn choices(&self) -> Vec<String> {
        let rule = |name: &String| {
            let values = self.properties.get(name)?.r#enum.iter().map(Value::as_str);
            let tests = values.map(|it| Some(format!("self.{} == '{}'", naming::cel(name), it?)));
            Some(tests.collect::<Option<Vec<_>>>()?.join(" || ")).filter(|it| !it.is_empty())
        };
        self.required.iter().filter_map(rule).collect()
    }

    fn as_rule(&self) -> String {
        let has = self.required.iter().map(|name| format!("has(self.{})", naming::cel(name)));
        let any = Vec::from_iter(self.any_of.iter().map(Self::as_rule)).join(" || ");
        let any = (!any.is_empty()).then(|| format!("({any})"));
        let not = self.not.as_ref().map(|it| format!("!({})", it.as_rule()));
        Vec::from_iter(has.chain(any).chain(not)).join(" && ")
    }

    /// Whether it keeps keys that it does not name, and `new` drops or types them.
    pub fn is_closed_by(&self, new: &Self) -> bool {
        let is_map = |it: &Self| it.additional_properties.is_some();
        !new.is_free_form && (self.is_free_form || (is_map(self) && !is_map(new)))
    }

    /// A field whose default `new` has on another field that was there before. Stored objects have
    /// it filled in, so it would count as their value.
    pub fn moved_default<'a>(&'a self, new: &Self) -> Option<&'a String> {
        let changes = self.properties.iter().filter_map(|(name, old)| {
            Some((name, &old.default, &new.properties.get(name)?.default))
        });
        let changes: Vec<_> =
            changes.filter(|(_, old, new)| old.is_some() != new.is_some()).collect();
        let is_taken = |value| changes.iter().any(|(_, _, new)| *new == value);
        changes.iter().find(|(_, old, _)| old.is_some() && is_taken(*old)).map(|(name, ..)| *name)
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
