//! Reads replies into plain structs, forgiving the ways in which servers stray from their types.
//!
//! - `""` is `None`, or an empty list or map.
//! - `"true"`, `"True"` and `"5"` are a boolean and a number where one is expected.
//! - A number or a boolean is text where text is expected.
//! - `null` items of a list and `null` values of an object are skipped.
//!
//! A field with any other mismatch is left out, and logged without its value, which may be a
//! secret. That fails the reply only if the struct cannot do without the field.

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Unexpected,
    Visitor,
};
use serde_json::{Map, Number, Value, map};

use super::json;
use super::mismatch::{Mismatch, Step};
use crate::cloud::{CloudError, Response};

/// Each field that is left out costs another attempt. After so many, top-level fields go whole.
const SINGLE_FIELDS: usize = 64;

impl Response {
    /// Decodes the body as JSON, as leniently as an [`Api`](super::Api) decodes a resource.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, CloudError> {
        decode(self.value()?)
    }

    pub(super) fn value(&self) -> Result<Value, CloudError> {
        json::parse(&self.body)
            .map_err(|error| CloudError::unknown_outcome(format!("the reply is not JSON: {error}")))
    }
}

/// Decodes part of a reply.
pub(crate) fn decode<T: DeserializeOwned>(value: Value) -> Result<T, CloudError> {
    let mut decoded = None;
    retry(value, &mut |value| {
        decoded = Some(T::deserialize(Lenient(value))?);
        Ok(())
    })?;
    Ok(decoded.expect("an attempt has succeeded"))
}

/// Leaves out what does not fit until `attempt` succeeds. This is not compiled for each type.
fn retry(
    mut value: Value,
    attempt: &mut dyn FnMut(&Value) -> Result<(), Mismatch>,
) -> Result<(), CloudError> {
    let mut left_out: Vec<Mismatch> = Vec::new();
    loop {
        let mismatch = match attempt(&value) {
            Ok(()) => {
                for mismatch in left_out {
                    tracing::warn!("left an unreadable field of a reply out: {mismatch}");
                }
                return Ok(());
            }
            Err(mismatch) => mismatch,
        };
        let removed = if left_out.len() < SINGLE_FIELDS {
            mismatch.remove_innermost(&mut value)
        } else {
            mismatch.remove_outermost(&mut value)
        };
        if !removed {
            let cause = left_out
                .iter()
                .find(|earlier| mismatch.follows_from(earlier));
            let cause = cause.unwrap_or(&mismatch);
            return Err(CloudError::unknown_outcome(format!(
                "unexpected reply: {cause}"
            )));
        }
        left_out.push(mismatch);
    }
}

struct Lenient<'v>(&'v Value);

impl Lenient<'_> {
    fn is_blank(&self) -> bool {
        self.0.is_null() || *self.0 == ""
    }

    fn mismatch(&self, expected: &dyn Expected) -> Mismatch {
        let found = match self.0 {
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
        match self.0 {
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

impl<'de> Deserializer<'de> for Lenient<'_> {
    type Error = Mismatch;

    /// Untyped fields come this way, and are kept as they are.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => visit_number(number, visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Value::Object(fields) => visitor.visit_map(Fields::all(fields)),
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
        match self.0 {
            Value::String(text) if text.eq_ignore_ascii_case("true") => visitor.visit_bool(true),
            Value::String(text) if text.eq_ignore_ascii_case("false") => visitor.visit_bool(false),
            number if number == 0 || number == 1 => visitor.visit_bool(number == 1),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Bool(_) | Value::Number(_) => visitor.visit_string(self.0.to_string()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_string(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let items = match self.0 {
            Value::Array(items) => items.as_slice(),
            _ if self.is_blank() => &[],
            _ => return Err(self.mismatch(&visitor)),
        };
        let present = items.iter().enumerate().filter(|(_, item)| !item.is_null());
        visitor.visit_seq(Items(present))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let fields = match self.0 {
            Value::Object(fields) => Some(fields),
            _ if self.is_blank() => None,
            // Not `deserialize_any`: a derived struct would fill its fields from a list by position.
            _ => return Err(self.mismatch(&visitor)),
        };
        visitor.visit_map(Fields::without_nulls(fields))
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
        let decoded = self.0.clone().deserialize_enum(name, variants, visitor);
        decoded.map_err(|_| de::Error::custom(format_args!("expected a variant of {name}")))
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

impl<'de, 'v, I: Iterator<Item = (usize, &'v Value)>> de::SeqAccess<'de> for Items<I> {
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
            .map_err(|error| error.below(Step::Item(index)))
    }
}

struct Fields<'v> {
    rest: Option<map::Iter<'v>>,
    has_nulls: bool,
    current: (&'v str, &'v Value),
}

impl<'v> Fields<'v> {
    fn without_nulls(fields: Option<&'v Map<String, Value>>) -> Self {
        Self {
            rest: fields.map(Map::iter),
            has_nulls: false,
            current: ("", &Value::Null),
        }
    }

    fn all(fields: &'v Map<String, Value>) -> Self {
        Self {
            has_nulls: true,
            ..Self::without_nulls(Some(fields))
        }
    }

    /// Moves to the next field, and gives its key.
    fn advance(&mut self) -> Option<&'v str> {
        let rest = self.rest.as_mut()?;
        let (key, value) = rest.find(|(_, value)| self.has_nulls || !value.is_null())?;
        self.current = (key, value);
        Some(key)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some(key) = self.advance() else {
            return Ok(None);
        };
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let (key, value) = self.current;
        seed.deserialize(Lenient(value))
            .map_err(|error| error.below(Step::Field(key.to_owned())))
    }
}
