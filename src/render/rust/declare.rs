//! What the CRD's types and the wire's types have in common.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::print::{doc, ident};
use crate::stages::config::Form;
use crate::stages::model::kind::shape::{Object, Shape};

/// The module that a type is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// `types.rs`, in camel case.
    Crd,
    /// `wire.rs`, in the API's spelling.
    Wire,
}

/// Whether a field is always there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// It may be absent, and is left out when written.
    Optional,
    /// It may be absent, and is only ever read.
    Tolerated,
    /// It is part of an update.
    Patched,
}

/// A field of a struct.
pub struct Field<'a> {
    pub rust: &'a str,
    pub serialized: &'a str,
    pub doc: &'a str,
    pub ty: TokenStream,
    /// Whether its type is a list or a map, which is empty rather than absent.
    pub collection: Option<&'static str>,
    pub presence: Presence,
    /// Further options for serde.
    pub options: Vec<TokenStream>,
}

impl Field<'_> {
    pub fn tokens(&self, side: Side) -> TokenStream {
        let Self { serialized, ty, .. } = self;
        let bare = self.rust.trim_start_matches("r#");
        let implied = if side == Side::Crd { bare.to_lower_camel_case() } else { bare.to_owned() };
        let mut options = Vec::new();
        let is_flat = self.options.iter().any(|option| option.to_string() == "flatten");
        if implied != *serialized && !is_flat {
            options.push(quote!(rename = #serialized));
        }
        let ty = match (self.presence, self.collection) {
            (Presence::Required, _) => ty.clone(),
            (Presence::Patched, _) => {
                options.push(quote!(skip_serializing_if = "Patch::is_keep"));
                quote!(Patch<#ty>)
            }
            (Presence::Optional, Some(collection)) => {
                let is_empty = format!("{collection}::is_empty");
                options.extend((side == Side::Crd).then(|| quote!(default)));
                options.push(quote!(skip_serializing_if = #is_empty));
                ty.clone()
            }
            (Presence::Optional, None) => {
                options.push(quote!(skip_serializing_if = "Option::is_none"));
                quote!(Option<#ty>)
            }
            (Presence::Tolerated, Some(_)) => {
                options.push(quote!(default));
                ty.clone()
            }
            (Presence::Tolerated, None) => quote!(Option<#ty>),
        };
        options.extend(self.options.iter().cloned());
        let (doc, name) = (doc(self.doc), ident(self.rust));
        let serde = (!options.is_empty()).then(|| quote!(#[serde(#(#options),*)]));
        quote!(#doc #serde pub #name: #ty)
    }
}

/// The options that give a field of the CRD its form.
pub fn form_options(form: Option<Form>) -> Vec<TokenStream> {
    match form {
        Some(Form::NameValue) => vec![quote!(with = "orc_runtime::form::name_value")],
        Some(Form::KeyValue) => vec![quote!(with = "orc_runtime::form::key_value")],
        Some(Form::OneItem) => vec![quote!(default), quote!(with = "orc_runtime::form::one_item")],
        Some(Form::IdObjects | Form::IdNumbers) | None => Vec::new(),
    }
}

/// The Rust type of a shape.
pub fn ty<F>(shape: &Shape<F>, side: Side) -> TokenStream {
    match shape {
        Shape::String(_) => quote!(String),
        Shape::Enum(choices) => {
            let name = ident(&choices.type_name);
            if side == Side::Crd { quote!(#name) } else { quote!(types::#name) }
        }
        Shape::Integer(limits) if limits.format.as_deref() == Some("int32") => quote!(i32),
        Shape::Integer(_) => quote!(i64),
        Shape::Number(_) => quote!(f64),
        Shape::Boolean => quote!(bool),
        Shape::List(list) => {
            let item = ty(&list.item, side);
            quote!(Vec<#item>)
        }
        Shape::Map(value) => {
            let value = ty(value, side);
            quote!(BTreeMap<String, #value>)
        }
        Shape::Object(Object { type_name, wire_type_name, .. }) => {
            let name = ident(if side == Side::Crd { type_name } else { wire_type_name });
            quote!(#name)
        }
        Shape::Any => quote!(Json),
    }
}

/// The name of a shape's Rust type, if it is a collection.
pub fn collection<F>(shape: &Shape<F>) -> Option<&'static str> {
    match shape {
        Shape::List(_) => Some("Vec"),
        Shape::Map(_) => Some("BTreeMap"),
        _ => None,
    }
}

/// Whether a shape's Rust type is `Copy`.
pub fn is_copy<F>(shape: &Shape<F>) -> bool {
    shape.is_scalar() && !matches!(shape, Shape::String(_))
}

/// The type of a group of fields inside the type `holder`.
pub fn group_type(holder: &str, group: &str) -> String {
    format!("{holder}{}", crate::naming::rust_type(group))
}
