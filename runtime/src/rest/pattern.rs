//! Which resources a kind's settings single out.

use serde_json::Value;

use super::form::text;
use crate::field_path::FieldPath;

/// Dotted paths, each with the text that it must lead to. An absent field has the text `""`. A `*`
/// after a text stands for any end, and `{field}` for a field of a resource that the caller chooses.
pub(crate) type Pattern = &'static [(&'static str, &'static str)];

/// Whether `resource` fits `pattern`, whose placeholders are its own fields.
pub(crate) fn fits(pattern: Pattern, resource: &Value) -> bool {
    fits_with(pattern, resource, |field| text(&resource[field]))
}

/// [`fits`] with the text that `fill` has for each placeholder.
pub(super) fn fits_with(pattern: Pattern, resource: &Value, fill: impl Fn(&str) -> String) -> bool {
    pattern.iter().all(|(path, wanted)| {
        let is_wanted = |found: String| match (placeholder(wanted), wanted.strip_suffix('*')) {
            (Some(field), _) => found == fill(field),
            (_, Some(start)) if !start.is_empty() => found.starts_with(start),
            _ => found == *wanted,
        };
        let found = FieldPath::new(path).all(resource).into_iter();
        found.map(text).any(is_wanted)
    })
}

/// The `field` of `{field}`.
pub(super) fn placeholder(value: &str) -> Option<&str> {
    value.strip_prefix('{')?.strip_suffix('}')
}
