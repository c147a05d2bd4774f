//! The type and limits of a value, reduced to what a structural schema can say.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

/// An object's fields by wire name.
pub type Fields = IndexMap<String, Schema>;

/// One field, list item or map value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Schema {
    /// What kind of value it is.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether the enclosing object must have it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Whether it may be `null`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
    /// Whether requests must leave it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    /// Whether replies leave it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub write_only: bool,
    /// Whether the description marks it as a secret, in any of its forms.
    #[serde(skip)]
    pub sensitive: bool,
    /// What the server assumes when it is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// The description's own words. The built-in catalog has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The description's example. The built-in catalog has none.
    #[serde(skip)]
    pub example: Option<Value>,
    /// The values that it may take.
    #[serde(skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
    /// How the type differs from what the description says.
    #[serde(skip)]
    pub caveat: Option<Caveat>,
    /// The variants of the enclosing object that have this field. Empty if it has no variants.
    #[serde(skip)]
    pub variants: Vec<InVariant>,
}

/// How a type differs from what a description says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    /// It was left untyped since it recurs or is too large, so nothing is known of what it holds.
    CutOff,
    /// It is one of several forms that a request may have.
    OneForm,
    /// It is [`Type::Any`], and stands for an integer or a string.
    IntegerOrString,
    /// It is [`Type::Any`], and stands for an integer or an object.
    IntegerOrObject,
    /// It is [`Type::Any`]: the enclosing object requires it, but does not describe it.
    Undeclared,
}

/// What one variant of an object says about a field.
#[derive(Debug, Clone, PartialEq)]
pub struct InVariant {
    /// The variant's number, counted from 0.
    pub variant: usize,
    /// Whether the variant must have the field.
    pub required: bool,
    /// The values that the variant allows. Empty for any.
    pub values: Vec<Value>,
    /// Whether a value of this variant cannot be of another too.
    pub exclusive: bool,
}

/// A kind of JSON value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    /// Text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A list of values of one type.
    List(Box<Schema>),
    /// An object with known keys.
    Object(Fields),
    /// An object with free keys and values of one type.
    Map(Box<Schema>),
    /// Anything: the description does not say, or allows several of the above.
    #[default]
    Any,
}

/// Restrictions on a value, named as in JSON Schema.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each field is the JSON Schema keyword of its name")]
pub struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<u64>,
}

impl Limits {
    /// Whether every value of the type is allowed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl From<Type> for Schema {
    fn from(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }
}

impl Schema {
    /// The `format` of a list whose order means nothing.
    pub(crate) const SET: &str = "set";

    /// Whether it is such a list.
    pub(crate) fn is_set(&self) -> bool {
        self.limits.format.as_deref() == Some(Self::SET)
    }

    /// Whether it is a list of RFC 6902 operations.
    pub(crate) fn is_json_patch(&self) -> bool {
        let Type::List(step) = &self.ty else { return false };
        matches!(&step.ty, Type::Object(it) if it.contains_key("op") && it.contains_key("path"))
    }

    /// An object that is left untyped.
    pub(crate) fn cut_off() -> Self {
        Self { caveat: Some(Caveat::CutOff), ..Type::Map(Box::default()).into() }
    }

    /// Whether it, or what this list or map holds, has `caveat`.
    pub(crate) fn has(&self, caveat: Caveat) -> bool {
        self.caveat == Some(caveat)
            || matches!(&self.ty, Type::List(inner) | Type::Map(inner) if inner.has(caveat))
    }

    /// The items of this list, or else itself.
    pub(crate) fn leaf_mut(&mut self) -> &mut Self {
        match self.ty {
            Type::List(ref mut item) => item,
            _ => self,
        }
    }

    /// The fields of this object.
    pub(crate) fn object(&self) -> Option<&Fields> {
        self.fields().filter(|_| matches!(self.ty, Type::Object(_)))
    }

    /// The fields of this object, or of the objects in this list.
    pub fn fields(&self) -> Option<&Fields> {
        match &self.ty {
            Type::Object(fields) => Some(fields),
            Type::List(item) => item.fields(),
            _ => None,
        }
    }

    /// The type of this value, or of the items of this list.
    pub fn leaf(&self) -> &Type {
        match &self.ty {
            Type::List(item) => &item.ty,
            ty => ty,
        }
    }

    /// Like [`Schema::fields`], for changing them.
    pub fn fields_mut(&mut self) -> Option<&mut Fields> {
        match &mut self.ty {
            Type::Object(fields) => Some(fields),
            Type::List(item) => item.fields_mut(),
            _ => None,
        }
    }
}

/// Puts the fields of the object under `key` in its place. An outer field wins over its namesake.
pub(crate) fn lift(fields: &mut Fields, key: &str) {
    if let Some(Type::Object(inner)) = fields.get(key).map(|wrapper| wrapper.ty.clone()) {
        fields.shift_remove(key);
        inner.into_iter().for_each(|(name, schema)| _ = fields.entry(name).or_insert(schema));
    }
}
