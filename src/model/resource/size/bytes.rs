//! Estimates the size of a kind's CRD, and shortens its descriptions to suit `kubectl apply`.

use super::plan::typed;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::model::lower::docs::MAX_LENGTH;
use crate::stages::model::resource::Subject;

/// What the fields may take, so that the rules and the rest still fit into `kubectl apply`'s 256 KiB.
const TARGET: usize = 200 << 10;

/// The lengths to which descriptions are shortened, until one is short enough.
const LENGTHS: [usize; 3] = [300, 150, 80];

/// About how many bytes of JSON the fields take, with descriptions of at most `length`.
pub fn estimate(subject: &Subject<'_>, length: usize) -> usize {
    let length = length.min(MAX_LENGTH);
    let limits = |schema: &Schema| {
        let limits = match &schema.ty {
            Type::List(item) => &item.limits,
            _ => &schema.limits,
        };
        let values = limits.values.iter().map(|it| it.as_str().map_or(2, |text| text.len() + 3));
        values.sum::<usize>() + limits.pattern.as_ref().map_or(0, String::len)
    };
    let in_spec = |schema: &Schema, text: &str| {
        (!schema.read_only).then(|| text.len().min(length) + limits(schema))
    };
    let mut bytes = sum(subject, &subject.writable, "", &in_spec);
    for (name, schema) in &subject.resource.response {
        // The status has only the first sentence about a field of the spec.
        let is_written = subject.writable.contains_key(name);
        let in_status = |schema: &Schema, text: &str| {
            let end = text.find(". ").filter(|_| is_written).unwrap_or(text.len());
            (!schema.write_only).then_some(end.min(length))
        };
        bytes += field(subject, name, schema, "", &in_status);
    }
    bytes
}

/// The bytes that a field with this description takes beyond its name and type, if it is there.
type Extra<'a> = &'a dyn Fn(&Schema, &str) -> Option<usize>;

fn sum(subject: &Subject<'_>, fields: &Fields, prefix: &str, extra: Extra<'_>) -> usize {
    fields.iter().map(|(name, schema)| field(subject, name, schema, prefix, extra)).sum()
}

fn field(
    subject: &Subject<'_>,
    name: &str,
    schema: &Schema,
    prefix: &str,
    extra: Extra<'_>,
) -> usize {
    let path = format!("{prefix}{name}");
    let composed = || format!("The {name} (`{name}` in the API).");
    let own = extra(schema, &schema.description.clone().unwrap_or_else(composed));
    let Some(own) = own.filter(|_| !subject.is_dropped(&path)) else { return 0 };
    let inner = typed(schema).map_or(0, |inner| sum(subject, inner, &format!("{path}."), extra));
    r#""":{"description":"","type":"string"},"#.len() + name.len() + own + inner
}

pub fn shorten_descriptions(subject: &mut Subject<'_>) -> Option<String> {
    let fits = |length: &usize| estimate(subject, *length) <= TARGET;
    if fits(&MAX_LENGTH) {
        return None;
    }
    let [.., shortest] = LENGTHS;
    let length = LENGTHS.into_iter().find(fits).unwrap_or(shortest);
    let mut is_any_cut = false;
    super::visit(subject, &mut |_, schema| {
        if let Some(text) = schema.description.as_mut().filter(|text| text.len() > length) {
            let end = text.floor_char_boundary(length);
            text.replace_range(text[..end].rfind(' ').unwrap_or(end).., "...");
            is_any_cut = true;
        }
    });
    is_any_cut.then(|| format!("descriptions are cut at {length} bytes, to keep the CRD small"))
}
