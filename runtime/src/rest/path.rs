//! Fills in the templates of paths, queries and bodies, so that no ID can lead elsewhere.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::cloud::CloudError;

/// Everything but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

type Fill<'a> = &'a dyn Fn(&str) -> Result<Option<Value>, CloudError>;

/// Replaces each `{name}` in `template` with the ID of that name.
pub(super) fn fill(
    template: &str,
    parents: &BTreeMap<String, String>,
    id: Option<&str>,
) -> Result<String, CloudError> {
    let mut path = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        let value = value_of(name, template, parents, id)?;
        let value = in_url(value, before).unwrap_or(value);
        // Some servers decode `%2F` before they resolve dots, so escaping alone is not enough.
        if value
            .split(['/', '\\'])
            .any(|part| matches!(part, "" | "." | ".."))
        {
            return Err(CloudError::not_sent(format!("{value:?} is not a valid ID")));
        }
        path.push_str(before);
        path.extend(utf8_percent_encode(value, ESCAPED));
        rest = after;
    }
    Ok(path + rest)
}

/// [`fill`] for a value of a query, which is escaped later. Other braces, such as JSON's, stay.
pub(super) fn fill_text(
    template: &str,
    parents: &BTreeMap<String, String>,
    id: Option<&str>,
) -> Result<String, CloudError> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:@".contains(c);
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}') {
            Some((name, rest)) if !name.is_empty() && name.chars().all(is_plain) => {
                // Servers take an empty filter for none, and would answer for every parent.
                match value_of(name, template, parents, id)? {
                    "" => return Err(CloudError::not_sent("\"\" is not a valid ID")),
                    value => text.extend([value, rest]),
                }
            }
            _ => text.extend(["{", part]),
        }
    }
    Ok(text)
}

/// The JSON `template`, with [`fill_text`] done to each of its texts.
pub(super) fn fill_json(
    template: &str,
    parents: &BTreeMap<String, String>,
    id: Option<&str>,
) -> Result<Value, CloudError> {
    map_texts(template, &|text| {
        Ok(Some(fill_text(text, parents, id)?.into()))
    })
}

/// The JSON `template`, with what `fill` makes of each of its texts. Where that is nothing, the
/// text's key or item is left out.
pub(super) fn map_texts(template: &str, fill: Fill<'_>) -> Result<Value, CloudError> {
    let template = serde_json::from_str(template)
        .map_err(|error| CloudError::not_sent(format!("invalid request: {error}")))?;
    Ok(mapped(template, fill)?.unwrap_or_default())
}

fn mapped(part: Value, fill: Fill<'_>) -> Result<Option<Value>, CloudError> {
    let item = |item| mapped(item, fill).transpose();
    let field = |(key, value): (String, _)| Some(item(value)?.map(|value| (key, value)));
    match part {
        Value::String(text) => fill(&text),
        Value::Array(items) => items
            .into_iter()
            .filter_map(item)
            .collect::<Result<_, _>>()
            .map(Some),
        Value::Object(fields) => fields
            .into_iter()
            .filter_map(field)
            .collect::<Result<_, _>>()
            .map(Some),
        other => Ok(Some(other)),
    }
}

/// What `segment` has in place of the `{id}` of `template`, where that has more: `{id}.json`.
pub(super) fn id_in_segment<'a>(template: &str, segment: &'a str) -> &'a str {
    let pattern = template.split('/').find_map(|it| it.split_once("{id}"));
    let id = pattern.and_then(|(before, after)| segment.strip_prefix(before)?.strip_suffix(after));
    id.unwrap_or(segment)
}

fn value_of<'a>(
    name: &str,
    template: &str,
    parents: &'a BTreeMap<String, String>,
    id: Option<&'a str>,
) -> Result<&'a str, CloudError> {
    let own = id.filter(|_| name == "id");
    own.or(parents.get(name).map(String::as_str))
        .ok_or_else(|| CloudError::not_sent(format!("no ID is known for {{{name}}} in {template}")))
}

/// The end of an ID that is the URL of an item in `collection`, as in `https://host/v1/secrets/7`.
/// Its host is never used: requests go to the service's endpoint.
fn in_url<'a>(id: &'a str, collection: &str) -> Option<&'a str> {
    let (rest, end) = id.split_once("://")?.1.rsplit_once('/')?;
    let noun = collection.trim_end_matches('/').rsplit('/').next()?;
    (rest.rsplit_once('/')?.1 == noun).then_some(end)
}
