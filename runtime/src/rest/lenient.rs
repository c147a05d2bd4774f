//! Reads replies into plain structs, forgiving the ways in which servers stray from their types.
//!
//! - `""` is `None`, or an empty list or map.
//! - `"true"`, `"True"` and `"5"` are a boolean and a number where one is expected.
//! - A number or a boolean is text where text is expected.
//! - `null` items of a list and `null` values of an object are skipped.
//!
//! Any other mismatch is an error that names the field. It never quotes the value, which may be
//! a secret.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Unexpected,
    Visitor,
};
use serde_json::{Number, Value};

use crate::cloud::{CloudError, Response};

impl Response {
    /// Decodes the body as JSON, as leniently as an [`Api`](super::Api) decodes a resource.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, CloudError> {
        decode(self.value()?)
    }

    pub(super) fn value(&self) -> Result<Value, CloudError> {
        serde_json::from_slice(&self.body)
            .map_err(|error| CloudError::unknown_outcome(format!("the reply is not JSON: {error}")))
    }
}

/// Decodes part of a reply.
pub(crate) fn decode<T: DeserializeOwned>(value: Value) -> Result<T, CloudError> {
    T::deserialize(Lenient(value)).map_err(Mismatch::into_cloud_error)
}

#[derive(Debug)]
struct Mismatch {
    path: String,
    problem: String,
}

impl Mismatch {
    fn below(mut self, step: fmt::Arguments<'_>) -> Self {
        self.path = format!("{step}{}", self.path);
        self
    }

    fn into_cloud_error(self) -> CloudError {
        CloudError::unknown_outcome(format!("unexpected reply: {self}"))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.trim_start_matches('.') {
            "" => f.write_str(&self.problem),
            path => write!(f, "field {path}: {}", self.problem),
        }
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self {
            path: String::new(),
            problem: problem.to_string(),
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "a number",
            Unexpected::Str(_) => "a string",
            Unexpected::Seq => "a list",
            Unexpected::Map => "an object",
            Unexpected::Unit => "null",
            _ => "something else",
        };
        Self::custom(format_args!("expected {expected}, found {found}"))
    }
}

struct Lenient(Value);

impl Lenient {
    fn is_blank(&self) -> bool {
        self.0.is_null() || self.0 == ""
    }

    fn mismatch(&self, expected: &dyn Expected) -> Mismatch {
        let found = match &self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(number) => Unexpected::Float(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }

    fn number(&self) -> Option<Number> {
        match &self.0 {
            Value::Number(number) => Some(number.clone()),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        }
    }
}

macro_rules! read_as_number {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            match self.number() {
                Some(number) => visit_number(&whole(number), visitor),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Mismatch;

    /// Untyped fields come this way, and are kept as they are.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(flag),
            Value::Number(number) => visit_number(&number, visitor),
            Value::String(text) => visitor.visit_string(text),
            Value::Array(items) => visitor.visit_seq(Items(items.into_iter().enumerate())),
            Value::Object(fields) => visitor.visit_map(Fields::new(fields.into_iter())),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.is_blank() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.0 {
            Value::String(text) if text.eq_ignore_ascii_case("true") => visitor.visit_bool(true),
            Value::String(text) if text.eq_ignore_ascii_case("false") => visitor.visit_bool(false),
            number if number == 0 || number == 1 => visitor.visit_bool(number == 1),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.0 {
            Value::Bool(_) | Value::Number(_) => visitor.visit_string(self.0.to_string()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_string(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let items = match self.0 {
            Value::Array(items) => items,
            _ if self.is_blank() => Vec::new(),
            _ => return Err(self.mismatch(&visitor)),
        };
        let present = items
            .into_iter()
            .enumerate()
            .filter(|(_, item)| !item.is_null());
        visitor.visit_seq(Items(present))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let fields = match self.0 {
            Value::Object(fields) => fields,
            _ if self.is_blank() => serde_json::Map::new(),
            // Not `deserialize_any`: a derived struct would fill its fields from a list by position.
            _ => return Err(self.mismatch(&visitor)),
        };
        visitor.visit_map(Fields::new(
            fields.into_iter().filter(|(_, value)| !value.is_null()),
        ))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.0
            .deserialize_enum(name, variants, visitor)
            .map_err(de::Error::custom)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    read_as_number! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_f32 deserialize_f64
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

/// Turns `5.0` into `5`, which both integer and float fields accept.
fn whole(number: Number) -> Number {
    let text = number.to_string();
    let integer = text
        .strip_suffix(".0")
        .and_then(|digits| digits.parse().ok());
    integer.unwrap_or(number)
}

fn visit_number<'de, V: Visitor<'de>>(number: &Number, visitor: V) -> Result<V::Value, Mismatch> {
    match (number.as_u64(), number.as_i64()) {
        (Some(number), _) => visitor.visit_u64(number),
        (_, Some(number)) => visitor.visit_i64(number),
        _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
    }
}

struct Items<I>(I);

impl<'de, I: Iterator<Item = (usize, Value)>> de::SeqAccess<'de> for Items<I> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some((index, item)) = self.0.next() else {
            return Ok(None);
        };
        let item = seed.deserialize(Lenient(item));
        item.map(Some)
            .map_err(|error| error.below(format_args!("[{index}]")))
    }
}

struct Fields<I> {
    rest: I,
    current: (String, Value),
}

impl<I> Fields<I> {
    fn new(rest: I) -> Self {
        Self {
            rest,
            current: Default::default(),
        }
    }
}

impl<'de, I: Iterator<Item = (String, Value)>> de::MapAccess<'de> for Fields<I> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some(field) = self.rest.next() else {
            return Ok(None);
        };
        self.current = field;
        seed.deserialize(self.current.0.as_str().into_deserializer())
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let (key, value) = std::mem::take(&mut self.current);
        seed.deserialize(Lenient(value))
            .map_err(|error| error.below(format_args!(".{key}")))
    }
}
