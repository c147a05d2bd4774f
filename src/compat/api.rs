//! Resources and their schemas as release 0.1 showed them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::View;
use crate::stages::api::{self as real, Caveat};
pub use crate::stages::api::{Limits, ObjectType, Verb};

pub mod openapi {
    use super::{Api, View, real};
    use crate::problem::Problem;
    pub use crate::stages::api::openapi::{MAX_BYTES, MAX_DEPTH, MAX_EXPANSION, too_large};

    pub fn read(name: &str, text: &str) -> Result<Api, Problem> {
        Ok(Api::of(&real::openapi::read(name, text)?))
    }
}

view! {
    #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
    Api for real::Api {
        title: String,
        version: String,
        #[serde(skip)]
        base_path: String,
        #[serde(skip)]
        key_header: Option<String>,
        resources: Vec<Resource> as view,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, rename_all = "kebab-case")]
    Resource for real::Resource {
        path: String,
        item_path: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        list_path: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        envelope: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        list_key: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        list_item_envelope: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        id_field: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        microversion: Option<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        tags_endpoint: bool,
        create: Operation as view,
        #[serde(skip_serializing_if = "Option::is_none")]
        update: Option<Operation> as view,
        response: Fields as view,
        filters: Fields as view,
        #[serde(skip)]
        spec_only: Fields as view,
        #[serde(skip)]
        clues: Clues as view,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, rename_all = "kebab-case")]
    Operation for real::Operation {
        verb: Verb,
        #[serde(skip_serializing_if = "Option::is_none")]
        json_patch: Option<String>,
        fields: Fields as view,
    }
    ..Default::default()
}

view! {
    #[derive(Debug, Clone, Default, PartialEq)]
    Clues for real::Clues {
        schema_name: Option<String>,
        description: Option<String>,
        id_parameter: String,
        id_type: Type as view,
        bare_create: Fields as view,
        bare_update: Fields as view,
        opaque_create: bool,
        created: Fields as view,
        listed: Option<Fields> as view,
        required_headers: Vec<String>,
        required_query: Vec<String>,
        merge_patch: bool,
        list_parameters: Fields as view,
        list_extras: Fields as view,
        link_header: bool,
        object_type: Option<ObjectType>,
    }
    ..Default::default()
}

pub type Fields = IndexMap<String, Schema>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Schema {
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub write_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip)]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
}

impl View for Schema {
    type Real = real::Schema;

    fn of(schema: &real::Schema) -> Self {
        Self {
            ty: View::of(&schema.ty),
            required: schema.required,
            nullable: schema.nullable,
            read_only: schema.read_only,
            // The view has no other way to keep it out of a status.
            write_only: schema.write_only || schema.has(Caveat::CutOff),
            default: schema.default.clone(),
            description: schema.description.clone(),
            example: schema.example.clone(),
            limits: schema.limits.clone(),
        }
    }

    fn real(&self) -> real::Schema {
        real::Schema {
            required: self.required,
            nullable: self.nullable,
            read_only: self.read_only,
            write_only: self.write_only,
            default: self.default.clone(),
            description: self.description.clone(),
            example: self.example.clone(),
            limits: self.limits.clone(),
            ..self.ty.real().into()
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    String,
    Integer,
    Number,
    Boolean,
    List(Box<Schema>),
    Object(Fields),
    Map(Box<Schema>),
    #[default]
    Any,
}

impl View for Type {
    type Real = real::Type;

    fn of(ty: &real::Type) -> Self {
        match ty {
            real::Type::String => Self::String,
            real::Type::Integer => Self::Integer,
            real::Type::Number => Self::Number,
            real::Type::Boolean => Self::Boolean,
            real::Type::List(item) => Self::List(Box::new(Schema::of(item))),
            real::Type::Object(fields) => Self::Object(View::of(fields)),
            real::Type::Map(value) => Self::Map(Box::new(Schema::of(value))),
            real::Type::Any => Self::Any,
        }
    }

    fn real(&self) -> real::Type {
        match self {
            Self::String => real::Type::String,
            Self::Integer => real::Type::Integer,
            Self::Number => real::Type::Number,
            Self::Boolean => real::Type::Boolean,
            Self::List(item) => real::Type::List(Box::new(item.real())),
            Self::Object(fields) => real::Type::Object(fields.real()),
            Self::Map(value) => real::Type::Map(Box::new(value.real())),
            Self::Any => real::Type::Any,
        }
    }
}

impl From<Type> for Schema {
    fn from(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }
}

impl Clues {
    pub fn id_field(&self, item: &Fields) -> Option<String> {
        self.real().id_field(&item.real())
    }
}

// A method that lends out part of a view cannot go through the real type.
impl Resource {
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
    }
}

impl Schema {
    pub fn fields(&self) -> Option<&Fields> {
        match &self.ty {
            Type::Object(fields) => Some(fields),
            Type::List(item) => item.fields(),
            _ => None,
        }
    }

    pub fn leaf(&self) -> &Type {
        match &self.ty {
            Type::List(item) => &item.ty,
            ty => ty,
        }
    }

    pub fn fields_mut(&mut self) -> Option<&mut Fields> {
        match &mut self.ty {
            Type::Object(fields) => Some(fields),
            Type::List(item) => item.fields_mut(),
            _ => None,
        }
    }
}
