//! JSON values as Rust source.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use serde_json::Value;

use super::print::ident;
use crate::stages::model::kind::shape::Shape;

/// An object or array that is longer than this is spread over several lines.
const INLINE_WIDTH: usize = 64;

/// What the `recursion_limit` of the generated tests leaves for `json!`.
const MAX_RECURSION: usize = 480;

/// A single value of this shape. A string is a `&str`.
pub fn scalar<F>(shape: &Shape<F>, value: &Value) -> TokenStream {
    let literal = match (shape, value) {
        (Shape::Enum(choices), Value::String(text)) => {
            let variant = choices
                .variants
                .iter()
                .find(|(value, _)| value == text)
                .map(|(_, name)| ident(name));
            let ty = ident(&choices.type_name);
            return quote!(types::#ty::#variant);
        }
        (_, Value::Bool(flag)) => return quote!(#flag),
        (Shape::Integer(_), _) => Literal::i64_unsuffixed(value.as_i64().unwrap_or_default()),
        (Shape::Number(_), _) => Literal::f64_unsuffixed(value.as_f64().unwrap_or_default()),
        _ => Literal::string(value.as_str().unwrap_or_default()),
    };
    quote!(#literal)
}

/// `json!(...)`, laid out for people. A value that is too long for the macro is parsed instead.
pub fn json_macro(value: &Value) -> String {
    if recursion(value) <= MAX_RECURSION {
        return format!("json!({})", json(value));
    }
    format!("{}.parse::<orc_runtime::Json>().unwrap()", raw(&format!("{value:#}")))
}

/// A raw string, which may have quotes in it.
pub fn raw(text: &str) -> String {
    let hashes = text.split('"').map(|rest| rest.len() - rest.trim_start_matches('#').len());
    let fence = "#".repeat(hashes.max().unwrap_or(0) + 1);
    format!("r{fence}\"{text}\"{fence}")
}

/// How deep `json!` recurses for `value`: it takes one entry after another, in up to three steps.
fn recursion(value: &Value) -> usize {
    let entries = value.as_object().into_iter().flat_map(|map| map.values());
    let inner = entries.chain(value.as_array().into_iter().flatten()).enumerate();
    inner.map(|(index, value)| 3 * index + 4 + recursion(value)).max().unwrap_or(0)
}

fn json(value: &Value) -> String {
    let (open, parts, close): (_, Vec<_>, _) = match value {
        Value::Array(items) => ("[", items.iter().map(json).collect(), "]"),
        Value::Object(map) if map.is_empty() => return "{}".to_owned(),
        Value::Object(map) => (
            "{ ",
            map.iter().map(|(key, value)| format!("{key:?}: {}", json(value))).collect(),
            " }",
        ),
        Value::String(text) => return format!("{text:?}"),
        Value::Number(n) if n.as_i64().is_some_and(|n| i32::try_from(n).is_err()) => {
            return format!("{n}_i64");
        }
        other => return other.to_string(),
    };
    let inline = format!("{open}{}{close}", parts.join(", "));
    if inline.len() <= INLINE_WIDTH && !inline.contains('\n') {
        return inline;
    }
    let lines: Vec<_> =
        parts.iter().map(|part| format!("    {},", part.replace('\n', "\n    "))).collect();
    format!("{}\n{}\n{}", open.trim(), lines.join("\n"), close.trim())
}
