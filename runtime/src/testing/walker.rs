//! A deserializer whose input is a schema.
//!
//! A derived `Deserialize` tells its deserializer what it expects: a struct's fields, an enum's
//! variants, an integer's width. The walker compares that with the schema, and answers with a
//! sample so that the type goes on to ask for its next part.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde_json::{Error, Result, Value};

const UNTYPED: &str = "x-kubernetes-preserve-unknown-fields";

/// The one field that a CRD may lack.
const IMPORT_ID: &str = "spec.import.id";

#[derive(Default)]
pub(super) struct Findings {
    pub problems: Vec<String>,
    /// The properties that both sides have.
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub path: String,
    pub required: bool,
    pub has_default: bool,
}

pub(super) struct Walker<'a> {
    path: String,
    schema: &'a Value,
    /// The path of a property to leave out of the sample.
    omit: Option<&'a str>,
    findings: &'a RefCell<Findings>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        path: &str,
        schema: &'a Value,
        omit: Option<&'a str>,
        findings: &'a RefCell<Findings>,
    ) -> Self {
        Self {
            path: path.to_owned(),
            schema,
            omit,
            findings,
        }
    }

    fn child(&self, step: &str, schema: &'a Value) -> Self {
        Self {
            path: format!("{}{step}", self.path),
            schema,
            ..*self
        }
    }

    fn report(&self, problem: &str) {
        self.findings
            .borrow_mut()
            .problems
            .push(format!("{} {problem}", self.path));
    }

    /// Whether the schema has the type that Rust asks for. If not, that is reported.
    fn expect_type(&self, rust: &str) -> bool {
        let crd = self.schema["type"].as_str().unwrap_or("untyped");
        if crd != rust {
            self.report(&format!("is {crd} in the CRD and {rust} in Rust"));
        }
        crd == rust
    }

    fn strings(&self, keyword: &str) -> BTreeSet<&'a str> {
        let items = self.schema[keyword].as_array().into_iter().flatten();
        items.filter_map(Value::as_str).collect()
    }
}

macro_rules! scalars {
    ($($type:literal, $visit:ident($sample:expr): $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.expect_type($type);
            visitor.$visit($sample)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Walker<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.schema[UNTYPED] != true && self.schema["x-kubernetes-int-or-string"] != true {
            self.report(&format!(
                "is untyped in Rust, and lacks {UNTYPED} in the CRD"
            ));
        }
        visitor.visit_unit()
    }

    scalars! {
        "boolean", visit_bool(true): deserialize_bool;
        "integer", visit_u8(1): deserialize_i8 deserialize_i16 deserialize_i64
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        "number", visit_f64(1.0): deserialize_f32 deserialize_f64;
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.schema["format"] == "int64" {
            self.report("is int64 in the CRD and i32 in Rust");
        }
        self.deserialize_i64(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.expect_type("string") && !self.schema["enum"].is_null() {
            self.report("is an enum in the CRD and any string in Rust");
        }
        // A sample that suits timestamps too.
        visitor.visit_str("2000-01-01T00:00:00Z")
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_string(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let (crd, rust) = (
            self.strings("enum"),
            variants.iter().copied().collect::<BTreeSet<_>>(),
        );
        if self.expect_type("string") && crd != rust {
            self.report(&format!(
                "has the values {crd:?} in the CRD and {rust:?} in Rust"
            ));
        }
        visitor.visit_enum(
            variants
                .first()
                .copied()
                .unwrap_or_default()
                .into_deserializer(),
        )
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let item = self
            .expect_type("array")
            .then(|| self.child("[]", &self.schema["items"]));
        visitor.visit_seq(SeqDeserializer::new(item.into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let values = match &self.schema["additionalProperties"] {
            _ if !self.expect_type("object") => None,
            values @ Value::Object(_) => Some(values),
            _ if self.schema[UNTYPED] == true => Some(self.schema),
            _ => {
                self.report("is a map in Rust, and lacks additionalProperties in the CRD");
                None
            }
        };
        let entry = values.map(|schema| ("key", self.child(".*", schema)));
        visitor.visit_map(MapDeserializer::new(entry.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.expect_type("object");
        let (properties, required) = (&self.schema["properties"], self.strings("required"));
        let declared = properties
            .as_object()
            .into_iter()
            .flat_map(|map| map.keys());
        let names: BTreeSet<&str> = declared
            .map(String::as_str)
            .chain(fields.iter().copied())
            .collect();

        let mut sample = Vec::new();
        for name in names.union(&required).copied() {
            let child = self.child(&format!(".{name}"), &properties[name]);
            if !fields.contains(&name) {
                child.report("is only in the CRD");
            } else if child.schema.is_null() {
                if child.path != IMPORT_ID {
                    child.report("is only in Rust");
                }
            } else if self.omit != Some(&child.path) {
                self.findings.borrow_mut().properties.push(Property {
                    path: child.path.clone(),
                    required: required.contains(name),
                    has_default: child.schema.get("default").is_some(),
                });
                sample.push((name, child));
            }
        }
        visitor.visit_map(MapDeserializer::new(sample.into_iter()))
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Walker<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
